#include "sim/report/sentences/advice_sentences.h"

#include <fmt/format.h>

#include <filesystem>

#include "sim/analysis/names.h"
#include "sim/report/figures.h"
#include "sim/report/sentences/hang_sentences.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

using Change = SourceChange::Kind;

/// A visitor of the diagnoses.
class AdviceWords {
public:
    AdviceWords(const Run& run, const Advice& advice)
        : run_(run),
          image_(run.image),
          result_(run.result),
          advice_(advice),
          name_(run.result.bottleneck.name) {}

    AdviceText operator()(const diagnosis::Hang& /*hang*/) const { return word_hang(run_); }

    AdviceText operator()(const diagnosis::BankConflict& group) const {
        const Conflict& worst = result_.conflicts[group.worst];
        const std::uint64_t calls = result_.kernels[worst.kernel_id.index].counters.calls;
        const std::string cost =
            result_.status != Status::finished || calls == 0 || group.stall_cycles < calls
                ? counted(group.stall_cycles, "cycle") + " in all"
                : counted((group.stall_cycles + calls / 2) / calls, "cycle") + " a call";
        AdviceText text =
            worst.curable ? on_shared_bank(group, worst) : on_one_buffer(group, worst);
        text.problem =
            fmt::format("{} loses {}{}{}", worst.kernel, cost,
                        worst.phase == CallPhase::loop ? "" : ", outside its loops,", text.problem);
        if (worst.pc && worst.where.file)
            text.problem +=
                fmt::format(" Most of that is at PC {} ({}{}).", *worst.pc,
                            std::filesystem::path(*worst.where.file).filename().string(),
                            worst.where.line > 0 ? fmt::format(":{}", worst.where.line) : "");
        return text;
    }

    AdviceText operator()(const diagnosis::ManyConflicts& /*many*/) const {
        const auto stalled = std::ranges::count_if(result_.kernels, [](const KernelResult& kernel) {
            return !kernel.is_assumed && kernel.counters.cycles[CoreState::memory] > 0;
        });
        if (!advice_.edits.empty())
            return {fmt::format("Bank conflicts stall {}, and curing one leaves another as slow.",
                                counted(stalled, "kernel")),
                    "These moves end them together."};
        return {fmt::format("Bank conflicts stall {}, in more ways than are listed here.",
                            counted(stalled, "kernel")),
                "'aiestall place' searches for a placement that ends them together."};
    }

    AdviceText operator()(const diagnosis::CallOverhead& calls) const {
        return {fmt::format("The core of {} spends {:.0f} % of its work between calls: {:.0f} "
                            "cycles on locks and the call, for {:.0f} in the kernel.",
                            name_,
                            100 * calls.between_cycles / (calls.between_cycles + calls.call_cycles),
                            calls.between_cycles, calls.call_cycles),
                "Use larger buffers, so that each call does more; try twice the size.",
                {Change::enlarge_buffers}};
    }

    AdviceText operator()(const diagnosis::SlowHost& /*host*/) const {
        if (!image_.ending.has_fixed_work())
            return {"The host program sets the pace.",
                    "Move more iterations in each GMIO transfer, or update an RTP that is "
                    "synchronous sooner."};
        return {fmt::format("The host sequence sets the pace: each task takes it at least {}.",
                            counted(image_.device.host_task_cycles, "cycle")),
                "Move the data in fewer and longer transfers, or repeat one with repeat_count."};
    }

    AdviceText operator()(const diagnosis::ShortRuns& runs) const {
        const IoPort& port = image_.io_ports[advice_.ddr_port];
        return {fmt::format(
                    "The transfer of {} {} DDR in runs of only {}, where a burst could move {}{}.",
                    result_.io[advice_.ddr_port.index].name, port.is_input ? "reads" : "writes",
                    counted(runs.run_bytes, "byte"), port.ddr.burst,
                    runs.ports.size() > 1
                        ? fmt::format("; {} short runs too",
                                      counted(runs.ports.size() - 1, "other channel") +
                                          (runs.ports.size() > 2 ? " have" : " has"))
                        : ""),
                "Make the runs longer: put the longest contiguous dimension innermost.",
                {Change::lengthen_runs, {}, image_.name(port.label)}};
    }

    AdviceText operator()(const diagnosis::PausedInput& /*input*/) const {
        return {fmt::format("The file of {} has pauses, and the array waits for them.", name_),
                "Only a faster source helps."};
    }

    AdviceText operator()(const diagnosis::StalledOutput& /*output*/) const {
        const auto [every, cycles] =
            image_.io_ports[result_.bottleneck.culprit.agent.io()].back_pressure;
        return {fmt::format("The logic behind {} stalls for {} after every {}.", name_,
                            counted(cycles, "cycle"), counted(every, "beat")),
                "Let it take its data sooner, or give it a FIFO in the PL."};
    }

    AdviceText operator()(const diagnosis::OutsideLogic& /*logic*/) const {
        return {fmt::format("The array waits for your logic at {}.", name_),
                "Only a module that moves its beats sooner, or wider ones, helps."};
    }

    AdviceText operator()(const diagnosis::FastestPort& /*port*/) const {
        return {name_ + " is as fast as a port can be.",
                "For more throughput, split its data over two."};
    }

    AdviceText operator()(const diagnosis::SlowPorts& slow) const {
        return {fmt::format("{} moves only {}.", name_, word_rate(slow.cycles_a_word)),
                slow.all.size() > 1
                    ? fmt::format("Speed up {} together.", join(names_of(slow.all), " and ", 8))
                    : ""};
    }

    AdviceText operator()(const diagnosis::FullNet& /*net*/) const {
        if (is_explicit(image_, result_.bottleneck.culprit.agent))
            return {fmt::format("The stream of '{}' sets the pace.", name_),
                    "Split its data over two channels, or let neighbours share a buffer."};
        return {fmt::format("Net {} carries all that a stream can.", name_),
                "Split its data over two nets, or let neighbours share a buffer."};
    }

    AdviceText operator()(const diagnosis::SlowKernel& kernel) const {
        if (const CoreId core = result_.bottleneck.culprit.agent.core();
            !result_.has_fixed_work && image_.cores[core].kernels.size() > 1)
            return {fmt::format("The core that {} share sets the pace.", kernels_on(core)),
                    "Shorten them, or give them cores of their own."};
        if (kernel.rests)
            return {name_ + " is the busiest kernel, though it waits in each iteration too.",
                    "Shorten it, or share its work among more cores; 'aiestall fifos' says whether "
                    "a deeper FIFO helps."};
        const Peer& next = result_.bottleneck.chain.back().waiter;
        if (!next.agent.junction())
            return {name_ + " sets the pace.",
                    "Shorten it, or share its work among more cores; no FIFO helps."};
        return {fmt::format("{} is the slowest receiver of {} {}, and holds up the others.", name_,
                            run_.language->terms.multicast, name_of(image_, next)),
                "Shorten it, or give it a source of its own. A FIFO on its branch only rides out "
                "bursts."};
    }

    AdviceText operator()(const diagnosis::FullQueues& /*queues*/) const {
        return {
            fmt::format("Even {} waits in each iteration, while others wait for room in a FIFO.",
                        name_),
            "Deepen the FIFOs that are full; 'aiestall fifos' finds the least depths that do."};
    }

    AdviceText operator()(const diagnosis::UnevenCascade& cascade) const {
        const std::string other = name_of(image_, result_.bottleneck.chain.back().waiter);
        return {
            fmt::format("For each transfer on their cascade {} works {:.3g} cycles, and {} {:.3g}.",
                        name_, cascade.own_cycles, other, cascade.others_cycles),
            fmt::format("Move work from {} to {} until they match{}.", name_, other,
                        cascade.has_stream_too ? ", on their stream as well" : "")};
    }

    AdviceText operator()(const diagnosis::Slack& slack) const {
        const std::string problem =
            fmt::format("Nothing is busy all the time: even {} waits for {}.", name_,
                        phrase_for(run_, slack.awaited));
        switch (slack.kind) {
            using enum diagnosis::Slack::Kind;
        case latency:
            return {
                "Nothing is busy all the time: the stages take turns, or the run is too short to "
                "fill the pipeline.",
                fmt::format(
                    "{}tart transfers before waiting for earlier ones, or move more data in a run.",
                    slack.buffer.empty() ? "S" : "Give " + slack.buffer + " two buffers, s")};
        case stream_and_cascade:
            return {
                problem,
                "A stream and a cascade join the two. Make both kernels use them in the same order "
                "and at the same pace; 'aiestall fifos' says whether a deeper stream helps."};
        case cascade:
            return {problem, fmt::format("A cascade holds only {} transfers. Move the gets and "
                                         "puts so that they fall at the same points of both calls.",
                                         image_.device.cascade_depth)};
        case round_trip:
            return {problem,
                    "Each waits for the other's answer, so the round trip sets the pace and no "
                    "FIFO helps. Move them closer, or send more at a time."};
        case shared_core:
            return {fmt::format("Nothing is busy all the time: {} share a core, so they and their "
                                "transfers take turns.",
                                kernels_on(slack.awaited.agent.core())),
                    "Give them cores of their own: other tiles, or a runtime above 0.5."};
        case transfers:
            return {problem,
                    fmt::format(
                        "Transfers and calls take turns. Deepen the buffers, or see what 'aiestall "
                        "fifos' finds.{}",
                        advice_.edits.empty() ? "" : " A faster port shortens the transfers too.")};
        case locks:
            return {problem,
                    "Acquire async buffers late and release them early, deepen the buffers, or see "
                    "what 'aiestall fifos' finds."};
        case single_buffer:
            return {problem,
                    slack.buffer +
                        " is a single buffer, so its users take turns. Give its ports depth: 2.",
                    {Change::ping_pong}};
        default:
            return {
                problem,
                fmt::format("Spread the gets and puts evenly, or deepen a FIFO: 'aiestall fifos' "
                            "finds the depths.{}{}",
                            slack.kind == multicast
                                ? " On a multicast only the branch that fills needs one."
                                : "",
                            advice_.edits.empty() ? "" : " A faster port shortens the bursts too."),
                {Change::deepen_fifo}};
        }
    }

    AdviceText operator()(const diagnosis::SingleBuffer& buffer) const {
        return {fmt::format("{} is a single buffer, so it is never written and read at once.",
                            buffer.name),
                advice_.edits.size() > 1 ? "Others would only take its place." : ""};
    }

    AdviceText operator()(const diagnosis::PacketBlocking& /*blocking*/) const {
        return {"Other packets wait behind " +
                    packet_phrase(image_, result_.bottleneck.packet_holds.front().hold.flow) + '.',
                "A packet keeps the link until its last word. Send shorter ones, have a buffer "
                "ready at its receiver, or give the flow a channel of its own."};
    }

    AdviceText operator()(const diagnosis::DramThrash& thrash) const {
        const ControllerResult& controller = result_.controllers[thrash.controller.index];
        const bool moves_addresses =
            !advice_.edits.empty() && std::get<edit::Port>(advice_.edits.front()).address;
        return {fmt::format("{} thrash the DRAM banks of {}: {:.0f} % of its accesses open a row "
                            "that another has just closed.",
                            join(names_of(thrash.ports), " and ", 4), controller.name,
                            percent(thrash.reopened_rows,
                                    controller.counters.reads + controller.counters.writes)),
                moves_addresses ? "Start each in another bank."
                                : "In a long run other addresses would not help. Give them "
                                  "different controllers, or the "
                                  "controller an address map that keeps a stream in one bank."};
    }

    AdviceText operator()(const diagnosis::DdrSaturation& saturation) const {
        const ControllerResult& busiest = result_.controllers[saturation.busiest.index];
        if (busiest.counters.is_outside)
            return {
                fmt::format("Your model of {} holds the ports up.", busiest.name),
                "More outstanding bursts hide its latency, and nothing hides a lack of bandwidth."};
        std::vector<std::string> names;
        names.reserve(saturation.all.size());
        for (const ControllerId id : saturation.all)
            names.push_back(result_.controllers[id.index].name);
        return {fmt::format("{} {} saturated: while it has requests, {} moves {:.0f} % of its "
                            "peak, with {:.0f} % row hits.",
                            join(names), names.size() == 1 ? "is" : "are", busiest.name,
                            100 * busiest.percent_of_peak / busiest.busy_percent,
                            busiest.row_hit_percent),
                result_.has_fixed_work
                    ? "Move less through DDR: keep what is used again in the memory tiles, or use "
                      "narrower types."
                    : "More masters or faster ones would only wait longer; longer bursts and fewer "
                      "streams at a time use it better."};
    }

    AdviceText operator()(const diagnosis::DdrImbalance& imbalance) const {
        return {fmt::format("The controllers are out of balance: {} carries {:.0f} % of the "
                            "traffic, and there are {}.",
                            result_.controllers[imbalance.busiest.index].name,
                            100 * imbalance.share, result_.controllers.size()),
                imbalance.has_one_port ? "Stripe it over several." : "Share its ports out."};
    }

    AdviceText operator()(const diagnosis::ShortBursts& /*bursts*/) const {
        const IoResult& io = result_.io[advice_.ddr_port.index];
        return {fmt::format("{} has a burst size of 1, of {}: no two of its strided accesses are "
                            "adjacent, and it uses {:.0f} % of the bytes that they move.",
                            io.name, io.ddr->max_burst_beats, io.ddr->efficiency_percent),
                "Make the innermost loop run along consecutive addresses: transpose the data, or "
                "fetch whole rows into on-chip memory."};
    }

    AdviceText operator()(const diagnosis::DdrRoundTrip& /*trip*/) const {
        const IoResult& io = result_.io[advice_.ddr_port.index];
        const DdrTraffic& traffic = image_.io_ports[advice_.ddr_port].ddr;
        return {
            fmt::format(
                "{} waits for the round trip of {:.0f} ns, with only {} of {} bytes under way.",
                io.name, io.ddr->mean_latency_ns, counted(traffic.outstanding, "burst"),
                traffic.burst),
            advice_.edits.empty() ? "Split its data over more GMIOs." : "",
            {advice_.edits.empty() || io.ddr->is_master ? Change::none : Change::lengthen_bursts}};
    }

private:
    [[nodiscard]] std::string kernels_on(CoreId core) const {
        std::vector<std::string> names;
        for (const KernelId id : image_.cores[core].kernels) names.push_back(image_.name(id));
        return join(names, " and ", 4);
    }

    [[nodiscard]] std::vector<std::string> names_of(const std::vector<IoPortId>& ports) const {
        std::vector<std::string> names;
        names.reserve(ports.size());
        for (const IoPortId id : ports) names.push_back(result_.io[id.index].name);
        return names;
    }

    // The problems of these two go on from "K loses N cycles a call".
    [[nodiscard]] AdviceText on_one_buffer(const diagnosis::BankConflict& group,
                                           const Conflict& conflict) const {
        const std::string& name = image_.name(group.sets.front());
        if (conflict.against != Conflict::Rival::self)
            return {fmt::format(" to another user of {}.", name),
                    "Moving the buffer does not part them."};
        if (conflict.is_delayed)
            return {fmt::format(" because an access with delay= reaches {} together with that of a "
                                "later bundle.",
                                name),
                    "Moving the buffer does not help. Reorder the ops, or pad the pass, so that "
                    "the two fall in different cycles."};
        const bool in_system = image_.sets[group.sets.front()].kind == BufferSet::Kind::system;
        const bool are_several = conflict.pointers.size() > 1;
        return {
            fmt::format(" because {} {} {} {} twice in one bundle.",
                        are_several ? "pointers" : "pointer", join(conflict.pointers),
                        are_several ? "reach" : "reaches",
                        in_system ? fmt::format("{} ({})", name, join(conflict.parties)) : name),
            conflict.pc ? "Moving the buffer does not help."
                        : fmt::format("Moving the buffer does not help. In a schedule, give both "
                                      "accesses resource=a; otherwise split the bundle{}.",
                                      in_system ? ", or make a static a 'table'" : ""),
            {conflict.pc && in_system ? Change::unshare_a_static : Change::share_a_resource}};
    }

    [[nodiscard]] AdviceText on_shared_bank(const diagnosis::BankConflict& group,
                                            const Conflict& conflict) const {
        std::vector<std::string> parts = conflict.parties;
        std::erase_if(parts, [&](const std::string& party) {
            return std::ranges::count(conflict.buffers, party) > 0;
        });
        std::vector<std::string> names;
        names.reserve(group.sets.size());
        for (const BufferSetId set : group.sets)
            names.push_back(parts.empty() || image_.sets[set].kind != BufferSet::Kind::system
                                ? with_line(image_, image_.sets[set].names.front().label)
                                : fmt::format("{} ({})", image_.name(set), join(parts)));
        const bool is_own = conflict.against == Conflict::Rival::self;
        const std::string problem =
            fmt::format("{} because {}{} share a bank.",
                        is_own                                     ? ""
                        : conflict.against == Conflict::Rival::dma ? " to a DMA"
                                                                   : " to " + conflict.rival_kernel,
                        names.size() == 1 ? "the halves of " : "", join(names));
        const auto ties = std::ranges::find_if(image_.constraints, [&](const Constraint& one) {
            return one.rule.kind == Rule::Kind::together &&
                   std::ranges::all_of(group.sets, [&](BufferSetId set) {
                       return std::ranges::count(one.sets, set) > 0;
                   });
        });
        if (!group.has_room && ties != image_.constraints.end())
            return {
                problem,
                fmt::format("The 'together' constraint at {} keeps them there. Lift it, or give "
                            "them addresses at which they want different physical banks.",
                            ties->rule.where.text()),
                {}};
        if (!group.has_room)
            return {problem,
                    "No move was found that parts them; 'aiestall place' searches further. Else "
                    "shrink a buffer, or give the kernel idle neighbours.",
                    {Change::spread_out}};
        return {problem,
                advice_.edits.empty() ? "The other moves part them too." : "",
                {is_own ? Change::separate_buffers : Change::separate_rivals, group.sets}};
    }

    const Run& run_;
    const Image& image_;
    const Result& result_;
    const Advice& advice_;
    const std::string& name_;  // The bottleneck's.
};

std::string gain_sentence(const Result& result, const Advice& advice) {
    if (!advice.gain)
        return advice.edits.empty() || result.status != Status::finished
                   ? ""
                   : "Its gain was not simulated; 'run' does that, with enough --trial-runs.";
    const Gain& gain = *advice.gain;
    const char* length = length_phrase(result);
    if (gain.percent <= -Gain::kLeastPercent && gain.kind == Gain::Kind::alone)
        return fmt::format("Simulated, this gains nothing: {} is {} longer.", length,
                           percent_text(-gain.percent));
    if (!gain.matters())
        return fmt::format("Simulated, this gains nothing: {} stays as long.", length);
    const bool is_bound = gain.kind == Gain::Kind::at_most || result.assumed_kernel() != nullptr;
    return fmt::format("Simulated, this shortens {} by {}{}.", length, is_bound ? "up to " : "",
                       percent_text(gain.percent));
}

}  // namespace

SpeltAdvice word_advice(const Run& run, const Advice& advice) {
    const AdviceText text =
        std::visit(AdviceWords(advice.is_on_banks() ? run : run.paced(), advice), advice.diagnosis);
    SpeltAdvice spelt{text.problem,
                      text.cure,
                      run.language->arguments(advice.edits),
                      run.language->in_source(run.image, text.change, advice.edits),
                      gain_sentence(run.result, advice),
                      text.problem};
    if (!spelt.cure.empty()) spelt.sentences += ' ' + spelt.cure;
    if (!spelt.gain.empty()) spelt.sentences += ' ' + spelt.gain;
    if (!spelt.settings.empty()) spelt.sentences += " Try: " + command_line_of(spelt.settings);
    if (!spelt.in_source.empty())
        spelt.sentences += fmt::format(" (In {}: {})", run.language->terms.tool, spelt.in_source);
    return spelt;
}

const Conflict* conflict_of(const Result& result, const Advice& advice) {
    const auto* group = std::get_if<diagnosis::BankConflict>(&advice.diagnosis);
    return group != nullptr ? &result.conflicts[group->worst] : nullptr;
}

}  // namespace aiestall
