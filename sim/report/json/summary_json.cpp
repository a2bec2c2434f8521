#include "sim/report/json/summary_json.h"

#include "sim/report/commands/ddr_report.h"
#include "sim/report/figures.h"
#include "sim/report/sentences/advice_sentences.h"
#include "sim/report/sentences/bottleneck_sentences.h"
#include "sim/report/sentences/findings.h"
#include "sim/report/sentences/hang_sentences.h"
#include "sim/report/sentences/pace_sentences.h"

namespace aiestall {
namespace {

template <class States>
void write_states(JsonWriter& json, const ByState& numbers, const States& states) {
    json.object([&] {
        for (const CoreState state : states) json.member(state_name(state), numbers[state]);
    });
}

/// What the user's file spells out also has its line.
void write_place(JsonWriter& json, Tile tile, const Location& where) {
    json.tile_members(tile);
    if (where.file) json.member("where", where.text());
}

void write_kernel(JsonWriter& json, const KernelResult& kernel) {
    const KernelCounters& counters = kernel.counters;
    write_place(json.member("function", kernel.function), kernel.tile, kernel.where);
    json.member("calls", counters.calls);
    json.member("cycles_per_call", kernel.cycles_per_call()).member("assumed", kernel.is_assumed);
    write_source(json, kernel);
    if (const std::optional<double> cycles = counters.mean_event_cycles())
        json.member("event_cycles", *cycles);
    if (kernel.is_idle) json.member("idle", true);
    if (const std::optional<ProfiledCalls>& theirs = kernel.profiled)
        json.key("profiled").object([&] {
            json.member("calls", theirs->calls)
                .member("bundles", theirs->bundles)
                .member("cycles", theirs->cycles);
        });
    write_states(json.key("stall_cycles"), counters.cycles, kStallStates);
    write_states(json.key("stall_count"), counters.stalls, kStallStates);
    write_states(json.key("cycles"), counters.cycles, kCoreStates);
    json.member("vector_cycles", counters.vector_cycles);
}

void write_conflict(JsonWriter& json, const Conflict& conflict) {
    if (conflict.kernel_id) json.member("kernel", conflict.kernel);
    json.tile_members(conflict.tile);
    json.member("bank", conflict.bank);
    json.key("buffers").values(conflict.buffers);
    json.key("physical_banks").values(conflict.physical_banks);
    json.member("against",
                std::array{"self", "core", "dma"}[static_cast<std::size_t>(conflict.against)]);
    if (!conflict.rival_kernel.empty()) json.member("rival", conflict.rival_kernel);
    json.member("conflict_cycles", conflict.conflict_cycles)
        .member("stall_cycles", conflict.stall_cycles)
        .member("curable", conflict.curable);
    if (conflict.is_guessed) json.member("assumed", true);
    json.key("parties").values(conflict.parties);
    if (conflict.first_cycle() != kNever) json.member("first_cycle", conflict.first_cycle());
    if (conflict.stall_cycles == 0) return;
    json.key("pointers").values(conflict.pointers);
    json.member("phase", std::array{"call_start", "loop",
                                    "after_loop"}[static_cast<std::size_t>(conflict.phase)]);
    json.member("where", conflict.where.text());
    if (conflict.pc) json.member("pc", *conflict.pc);
}

void write_transfers(JsonWriter& json, const Run& run) {
    const Result& result = run.result;
    json.key("io").by_name(result.io, [&](const IoResult& io) {
        if (io.column) json.member("column", *io.column);
        json.member("bytes", io.bytes).member("first_ps", io.first_ps);
        json.member("last_ps", io.last_ps).member("mb_per_s", rounded(io.mb_per_s));
        json.member("beat_to_beat_mb_per_s", rounded(io.beat_to_beat_mb_per_s));
        if (io.ddr) write_ddr_port(json, run, {static_cast<std::uint32_t>(&io - result.io.data())});
    });
    json.key("dma").objects(result.channels, [&](const ChannelResult& channel) {
        write_place(json.member("net", channel.net).member("port", channel.port), channel.tile,
                    channel.where);
        json.member("channel", channel.channel);
        json.member("bytes", channel.bytes)
            .member("lock_stall_count", channel.lock_stalls)
            .member("lock_stall_cycles", channel.lock_stall_cycles);
    });
    json.key("ddr").by_name(result.controllers, [&](const ControllerResult& controller) {
        write_controller(json, controller);
        json.key("bytes_by_port").object([&] {
            for (const auto& [port, bytes] : controller.bytes_by_port) json.member(port, bytes);
        });
    });
    json.member("ddr_window_ns", result.ddr_window_ns);
}

void write_pace(JsonWriter& json, const Result& result) {
    json.member("iteration_cycles", result.iteration_cycles)
        .member("steady_state", steady_state_name(result.steady_state));
    if (result.steady_state == SteadyState::settles ||
        result.steady_state == SteadyState::unsettled)
        json.member("steady_iterations", result.steady_iterations);
    const bool is_unknown = result.kernel_of_unknown_length() != nullptr ||
                            result.status == Status::deadlock ||
                            (result.status != Status::finished && !result.has_period);
    json.member("period_is", is_unknown                           ? "unknown"
                             : result.assumed_kernel() != nullptr ? "lower_bound"
                                                                  : "simulated");
    json.member("mb_per_s", rounded(result.mb_per_s));
    if (result.latency_cycles) json.member("latency_cycles", *result.latency_cycles);
    if (result.length_range)
        json.key("ddr_address_range")
            .values(std::array{rounded(result.length_range->first),
                               rounded(result.length_range->second)});
}

void write_choices(JsonWriter& json, const Run& run) {
    if (!run.configurations.empty()) {
        json.member("configuration", run.shown_configuration + 1);
        if (run.result.status == Status::finished) json.member("total_cycles", run.total_cycles());
        json.key("configurations").objects(run.configurations, [&](const Configuration& one) {
            json.member("name", one.name)
                .member("where", one.where.text())
                .member("times", one.times);
            if (one.cycles)
                json.member("cycles", *one.cycles).member("is_lower_bound", one.is_lower_bound);
        });
    }
    write_chosen_tiles(json, run.image);
}

void write_verdicts(JsonWriter& json, const Run& run) {
    const Result& result = run.result;
    json.member("bottleneck", result.bottleneck.name).member("root_cause", root_cause(run));
    if (!room_to_gain(run).empty())
        json.member("bottleneck_gain_percent", rounded(result.bottleneck.relief->gain_percent))
            .member("next_bottleneck", result.bottleneck.relief->next);
    json.key("causes").objects(word_causes(run), [&](const CauseText& cause) {
        json.member("waiter", cause.waiter)
            .member("on", cause.on)
            .member("waits_for", cause.waits_for);
        json.member("kind", cause.kind).member("cycles", cause.cycles);
    });
    json.key("advice").list(result.advice, [&](const Advice& advice) {
        json.value(word_advice(run, advice).sentences);
    });
    json.key("remedies").objects(result.advice, [&](const Advice& advice) {
        const SpeltAdvice spelt = word_advice(run, advice);
        json.key("set").values(spelt.settings);
        std::map<std::string, std::string> in_source{{"vitis", ""}};
        in_source[fold(run.language->terms.tool)] = spelt.in_source;
        for (const auto& [tool, text] : in_source) json.member(tool, text);
        if (advice.gain)
            json.member("gain_percent", rounded(advice.gain->percent))
                .member(
                    "gain_is",
                    std::array{"alone", "at_most"}[static_cast<std::size_t>(advice.gain->kind)]);
        const Conflict* conflict = conflict_of(result, advice);
        json.member("kernel", conflict != nullptr ? conflict->kernel : "");
        json.key("buffers").values(conflict != nullptr ? conflict->buffers
                                                       : std::vector<std::string>{});
    });
    write_findings(json, findings_of(run));
    write_deadlock(json, run);
}

}  // namespace

void write_buffers(JsonWriter& json, const Result& result) {
    const auto write_buffer = [&](const BufferResult& buffer) {
        write_place(json.member("name", buffer.name), buffer.tile, buffer.where);
        json.member("address", buffer.address).member("bytes", buffer.bytes);
        std::vector<unsigned> banks;
        for (unsigned bank = buffer.first_bank; bank <= buffer.last_bank; ++bank)
            banks.push_back(bank);
        json.key("banks").values(banks);
    };
    json.key("buffers").object([&] {
        for (const PortBuffers& port : result.buffers)
            json.key(port.name).objects(port.buffers, write_buffer);
        for (const BufferResult& part : result.statics)
            json.key(part.name).objects(std::array{part}, write_buffer);
    });
}

void write_source(JsonWriter& json, const KernelResult& kernel) {
    json.member("source", source_name(kernel.source));
    if (kernel.source == ProgramSource::compiled || kernel.length != Certainty::exact)
        json.member("certainty", certainty_name(kernel.length));
    if (kernel.has_unknown_banks) json.member("unknown_banks", true);
}

void write_findings(JsonWriter& json, const std::vector<Diagnostic>& findings) {
    json.key("findings").objects(findings, [&](const Diagnostic& finding) {
        json.member("rule", finding.rule)
            .member("severity", finding.severity == Severity::error ? "error" : "warning");
        json.member("message",
                    finding.problem + (finding.note.empty() ? "" : " (" + finding.note + ')'))
            .member("hint", finding.hint)
            .member("where", finding.where.text());
        json.key("buffers").values(finding.buffers);
        if (!finding.also.empty()) json.key("also").values(finding.also);
    });
}

void write_deadlock(JsonWriter& json, const Run& run) {
    json.key("deadlock").objects(run.result.deadlock.waits, [&](const Blockage& wait) {
        const WaitText text = word_wait(run, wait);
        json.member("waiter", text.waiter)
            .member("on", text.on)
            .member("waits_for", text.waits_for);
        json.member("kind", std::array{"ring", "input_dry", "ended",
                                       "behind"}[static_cast<std::size_t>(wait.kind)]);
        if (wait.net)
            json.member("net", run.image.name(wait.net))
                .member("words", wait.words)
                .member("depth", wait.depth);
        json.member("reason", text.reason);
        if (wait.where.file) json.member("where", wait.where.text());
    });
    json.key("also_blocked").values(bystander_names(run));
}

void write_json(JsonWriter& json, const Run& run) {
    const Result& result = run.result;
    json.object([&] {
        json.member("version", 1)
            .member("status", status_name(result.status))
            .member("device", result.device);
        json.member("iterations", result.iterations).member("cycles", result.cycles);
        const double period = result.clock.period_ps();
        if (period == std::floor(period)) {
            json.member("cycle_ps", static_cast<std::int64_t>(period));
        } else {
            json.member("cycle_ps", period);
        }
        write_pace(json, result);
        write_choices(json, run);
        json.key("kernels").by_name(
            result.kernels, [&](const KernelResult& kernel) { write_kernel(json, kernel); });
        write_buffers(json, result);
        const auto write = [&](const Conflict& conflict) { write_conflict(json, conflict); };
        json.key("conflicts").objects(result.conflicts, write);
        json.key("dma_conflicts").objects(result.dma_conflicts, write);
        write_transfers(json, run);
        write_verdicts(json, run);
    });
}

void write_chosen_tiles(JsonWriter& json, const Image& image) {
    if (image.chosen.tiles.empty()) return;
    json.key("placed").objects(image.chosen.tiles, [&](const std::pair<LabelId, Tile>& chosen) {
        json.member("name", image.name(chosen.first));
        json.tile_members(chosen.second);
    });
}

}  // namespace aiestall
