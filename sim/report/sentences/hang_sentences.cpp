#include "sim/report/sentences/hang_sentences.h"

#include <fmt/format.h>

#include "sim/analysis/names.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

using Change = SourceChange::Kind;

/// An explicit core goes by itself, whatever it calls.
std::string waiter_name(const Run& run, const Peer& peer) {
    if (peer.agent.junction()) return phrase_for(run, peer);
    const std::string name = name_of(run.image, peer);
    return peer.agent.core() && is_explicit(run.image, peer.agent) ? name.substr(0, name.find('.'))
                                                                   : name;
}

class HangWords {
public:
    HangWords(const Run& run, const Blockage& wait)
        : run_(run),
          image_(run.image),
          wait_(wait),
          counters_(run.outcome.agents.at(wait.waiter.agent)),
          waiter_(waiter_name(run, wait.waiter)),
          target_(waiter_name(run, wait.target)) {}

    [[nodiscard]] WaitText text() const {
        if (!wait_.resource) {
            const std::string tile = tile_phrase(image_.tile_of(wait_.waiter.kernel));
            return {waiter_, tile, target_,
                    fmt::format("{} cannot start until {} returns, since they share {}", waiter_,
                                target_, tile)};
        }
        if (!wait_.where.file)
            return {waiter_, port_name(image_, wait_.waiter), target_, wait_of_a_port()};
        return {waiter_,
                is_lock()   ? image_.name(image_.locks[lock()].label)
                : wait_.net ? image_.name(wait_.net)
                            : target_,
                target_, wait_at_a_line()};
    }

    [[nodiscard]] AdviceText advice(const Deadlock& deadlock) const {
        const bool depth_may_help = deadlock.deepening != Deadlock::Deepening::fails;
        switch (deadlock.cause) {
            using enum Deadlock::Cause;
        case input_dry:
            return {fmt::format("The file of {} has run dry.", target_),
                    "Lengthen it, lower 'iterations', or remove 'file' for an endless supply."};
        case no_transfer:
            return {
                fmt::format("The wait in line {} has no transfer to wait for that issues a token.",
                            wait_.where.line),
                "Start one on that channel first, with issue_token = true, or remove the wait."};
        case queue_untended: return on_untended_queue();
        case lock_unreleased: return on_unreleased_lock(!deadlock.releases.empty());
        case unconnected:
            return {fmt::format("{} is connected to nothing at one of its ports.", waiter_),
                    "Add the flow, or the switch connection, that is missing."};
        case partner_ended: return on_ended_partner();
        case host_order:
            return {fmt::format(
                        "The host waits in line {} before it starts the transfer on '{}' that this "
                        "wait depends on.",
                        image_.labels[run_.outcome.agents.at(wait_.target.agent).site].where.line,
                        waiter_),
                    "Start that transfer before the wait."};
        case task_queue_full:
            return {
                fmt::format(
                    "The transfer in line {} does not fit its channel's task queue, and "
                    "the tasks before it cannot end until the host starts '{}'.",
                    image_.labels[run_.outcome.agents.at(wait_.target.agent).site].where.line,
                    waiter_),
                fmt::format("Start '{}' first, and wait for earlier transfers so that no channel "
                            "has over {} queued; or make them one transfer.",
                            waiter_, kTaskQueueEntries)};
        case packet_blocks:
            return {
                fmt::format("A packet blocks those behind it: {} holds {}, and cannot go on.",
                            packet_phrase(image_, counters_.open_packet), waiter_),
                fmt::format(
                    "Send the packets in the order in which they are taken, or give one of the "
                    "flows {} of its own.",
                    image_.junctions[wait_.waiter.agent.junction()].arbiter->number ? "an arbiter"
                                                                                    : "a channel")};
        case multicast_blocked: {
            const bool has_buffers = is_explicit(image_, deadlock.put_off_by.agent);
            return {
                fmt::format("{} {} stops for all its receivers, because {} {}.",
                            capitalised(run_.language->terms.multicast),
                            with_line(image_, wait_.net), port_name(image_, deadlock.put_off_by),
                            has_buffers ? "has no free buffer" : "takes no more"),
                has_buffers && depth_may_help
                    ? "Give that receiver a buffer for each object that it puts off."
                    : fmt::format("Give that receiver a source or a channel of its own{}.",
                                  depth_may_help
                                      ? ", or its branch a FIFO for all that it must put off"
                                      : ""),
                {Change::split_multicast}};
        }
        case net_full:
            return {fmt::format("Net {} cannot hold all that is written before {} is read.",
                                image_.name(wait_.net), port_name(image_, wait_.receiver)),
                    fmt::format("{} the kernels so that it is read while it is written.",
                                depth_may_help ? "Deepen its FIFO, or change" : "Change")};
        case locks: return on_ring_of_locks(deadlock);
        default:
            if (wait_.where.file)
                return {"The streams and cascades in the ring wait for one another.",
                        "One side must give before it takes: reorder the gets and puts."};
            return {"No stream in the ring is full, so no FIFO depth helps.",
                    "One of its kernels must give before it takes: reorder its gets, puts and "
                    "acquires, or make a buffer async or deeper."};
        }
    }

private:
    [[nodiscard]] bool is_lock() const { return wait_.resource.kind == Resource::Kind::lock; }
    [[nodiscard]] LockId lock() const { return {wait_.resource.index}; }
    [[nodiscard]] std::string lock_phrase(LockId id) const {
        return "lock " + with_line(image_, image_.locks[id].label);
    }
    [[nodiscard]] bool is_cascade() const {
        return image_.is_cascade(image_.links[wait_.last_link].flow);
    }

    [[nodiscard]] std::string wait_of_a_port() const {
        const AgentId target = wait_.target.agent;
        std::string text =
            fmt::format("{} cannot {} {}, and waits for {}", waiter_,
                        is_lock()                                     ? "lock"
                        : wait_.resource.kind == Resource::Kind::room ? "write"
                                                                      : "read",
                        port_name(image_, wait_.waiter), target ? target_ : "nobody");
        if (wait_.kind == Blockage::Kind::ended && target) text += ", whose run is over";
        if (wait_.kind == Blockage::Kind::input_dry)
            text += ", whose file has run dry after " +
                    counted(run_.outcome.agents.at(target).words, "word");
        if (!wait_.last_link) return text;
        const Label& net = image_.labels[wait_.net];
        const std::string receiver = port_name(image_, wait_.receiver);
        const std::string holder =
            is_cascade()         ? "cascade " + net.name
            : wait_.is_multicast ? fmt::format("multicast {} is held up by its branch to {}, which",
                                               net.name, receiver)
            : wait_.receiver.agent.junction() ? fmt::format("net {}, before it branches,", net.name)
                                              : fmt::format("net {} to {}", net.name, receiver);
        return fmt::format("{}; {} holds {} of {}{}", text, holder, wait_.words,
                           counted(wait_.depth, is_cascade() ? "transfer" : "word"),
                           net.origin.empty() ? "" : " (from " + net.origin + ')');
    }

    [[nodiscard]] std::string wait_at_a_line() const {
        const AgentId agent = wait_.waiter.agent;
        if (agent.host() && counters_.site && image_.name(counters_.site) == Host::kEndSite)
            return fmt::format(
                "{} has ended its sequence, but its transfer on '{}' from line {} never ends",
                waiter_, target_, wait_.where.line);
        if (counters_.is_at_full_queue)
            return fmt::format(
                "{} cannot queue the transfer at line {}: the task queue of '{}' has {} "
                "entries, and all are taken",
                waiter_, wait_.where.line, target_, kTaskQueueEntries);
        std::string subject = waiter_;
        if (agent.core() || agent.channel())
            subject += " in " + tile_text(agent.core() ? image_.cores[agent.core()].tile
                                                       : image_.channels[agent.channel()].tile);
        if (agent.io())
            subject += fmt::format(", a port of the shim {},",
                                   written_tile(image_.device.tile_at(
                                       image_.io_ports[agent.io()].column.value_or(0), 0)));
        const std::string what = is_lock()         ? lock_wait()
                                 : wait_.last_link ? link_wait()
                                 : wait_.resource.kind == Resource::Kind::orders
                                     ? "for a transfer that the host starts only later"
                                     : fmt::format("for the transfer on '{}'", target_);
        return fmt::format(
            "{} waits at line {} {}{}", subject, wait_.where.line, what,
            wait_.target.agent && !wait_.is_target_stuck ? ", which " + targets_fate() : "");
    }

    [[nodiscard]] std::string lock_wait() const {
        if (wait_.waiter.agent.host())
            return "for " + image_.name(image_.locks[lock()].label) + ", which no transfer issues";
        const LockState& state = run_.outcome.locks[lock().index];
        const bool is_binary = image_.device.lock_kind == LockKind::binary;
        return fmt::format(
            "for {}: {}, and {}", lock_phrase(lock()),
            is_binary && state.is_held
                ? "the lock is held"
                : fmt::format("it needs {}{} and finds {}", is_binary ? "the value " : "",
                              counters_.lock_value, state.value),
            wait_.target.agent   ? "the release is up to " + target_
            : wait_.has_releaser ? "nobody else releases it"
                                 : "nobody releases it");
    }

    [[nodiscard]] std::string link_wait() const {
        const char* what = is_cascade() ? "cascade" : "stream";
        if (!wait_.target.agent)
            return fmt::format("on a {} that {}", what,
                               wait_.is_full ? "leads nowhere" : "nothing feeds");
        const std::string held =
            counters_.open_packet
                ? fmt::format(", and {} holds it", packet_phrase(image_, counters_.open_packet))
                : "";
        return wait_.is_full ? fmt::format("for room on its full {} to {}{}", what, target_, held)
                             : fmt::format("for data from {}{}", target_, held);
    }

    [[nodiscard]] std::string targets_fate() const {
        const AgentId target = wait_.target.agent;
        if (target.core())
            return image_.cores[target.core()].loops_for_ever ? "loops for ever without a release"
                                                              : "has ended";
        if (target.host()) return "has done all that it does";
        const AgentCounters& done = run_.outcome.agents.at(target);
        if (done.descriptors == 0 && done.words == 0) return "is never started";
        return fmt::format("has ended after {} and {}", counted(done.descriptors, "descriptor"),
                           counted(done.words * kWordBytes, "byte"));
    }

    [[nodiscard]] AdviceText on_untended_queue() const {
        const LabelId name = image_.connections[wait_.queue.connection].label;
        const std::string never =
            fmt::format("{} {} is never {}: its {}", capitalised(run_.language->terms.connection),
                        with_line(image_, name), wait_.wants_room ? "emptied" : "filled",
                        wait_.wants_room ? "consumer" : "producer");
        const Tile tile = image_.locks[lock()].tile;
        if (wait_.waiter.agent.channel() &&
            std::ranges::count(image_.cores, tile, &Core::tile) == 0)
            return {fmt::format("{}, {}, has no core.", never, tile_phrase(tile)),
                    "Link that end to another, or give the tile a core.",
                    {Change::attend_fifo_end}};
        return {never + " releases no object.",
                "That core needs a release after each acquire.",
                {wait_.wants_room ? Change::release_consumed : Change::release_produced,
                 {},
                 image_.name(name)}};
    }

    [[nodiscard]] const Step* last_host_setting() const {
        const Step* last = nullptr;
        for (const Host& host : image_.hosts) {
            for (const Step& step : host.program.steps) {
                const auto* set = std::get_if<step::SetLock>(&step.action);
                if (set != nullptr && set->action.lock == lock()) last = &step;
            }
        }
        return last;
    }

    [[nodiscard]] AdviceText on_unreleased_lock(bool may_be_the_hosts) const {
        const std::uint64_t done = counters_.descriptors;
        if (!wait_.where.file)
            return {wait_of_a_port() + '.', "Its other end must release the buffer."};
        if (const Step* setting = last_host_setting())
            return {fmt::format("The host sets {} in line {}, but {} needs more of it in line {}.",
                                lock_phrase(lock()), image_.labels[setting->site].where.line,
                                waiter_, wait_.where.line),
                    "Setting a lock writes its value, and does not add to it. Set the whole "
                    "amount at once, or set it again after the core has taken it."};
        return {
            fmt::format("Nothing {} {}, so {} stops in line {}{}.",
                        done > 0 ? "replenishes" : "releases", lock_phrase(lock()), waiter_,
                        wait_.where.line, done > 0 ? " after " + counted(done, "descriptor") : ""),
            fmt::format("Release it where the other side is through with the buffer.{}",
                        may_be_the_hosts
                            ? " If a host program does that, list it under 'release' in an overlay:"
                            : "")};
    }

    [[nodiscard]] AdviceText on_ended_partner() const {
        if (!wait_.where.file)
            return {fmt::format("{} still needs {}, which has finished.", waiter_, target_),
                    "Make both move the same amount in an iteration: check the sizes, the loop "
                    "counts and 'repeat'."};
        const AgentId target = wait_.target.agent;
        const bool is_unused = !target.core() && run_.outcome.agents.at(target).words == 0;
        std::string problem =
            fmt::format("'{}' still needs '{}', which {}.", waiter_, target_, targets_fate());
        if (is_unused && wait_.resource.kind == Resource::Kind::words)
            problem = fmt::format("The stream {} is never filled: {}", with_line(image_, wait_.net),
                                  problem);
        if (target.io() && image_.ending.until == Ending::Until::sequence)
            return {problem,
                    is_unused
                        ? "Give it a transfer in the host sequence."
                        : "Make the host's transfers as long as what the array takes and gives."};
        if (target.host())
            return {
                problem,
                "Release the lock as often as it is acquired, and with the value that is awaited."};
        if (target.core())
            return {problem,
                    "Make both sides move the same amount: check the loop bounds, and that each "
                    "acquire has its release."};
        if (is_unused) return {problem, "Give that channel descriptors."};
        if (const Id<Connection> connection =
                target.channel() ? image_.channels[target.channel()].serves : Id<Connection>{}) {
            const LabelId label = image_.connections[connection].label;
            return {problem,
                    fmt::format("The {} {} stops after a fixed number of rounds through its "
                                "buffers. Allow it more.",
                                run_.language->terms.connection, with_line(image_, label)),
                    {Change::send_more_often, {}, image_.name(label)}};
        }
        return {
            problem, "Close its chain into a loop, or repeat it more often.", {Change::loop_chain}};
    }

    [[nodiscard]] AdviceText on_ring_of_locks(const Deadlock& deadlock) const {
        std::vector<std::string> locks;
        for (const Blockage& other : deadlock.waits) {
            if (other.kind == Blockage::Kind::ring && other.ring == wait_.ring &&
                other.resource.kind == Resource::Kind::lock)
                locks.push_back(lock_phrase({other.resource.index}));
        }
        return {fmt::format("Whoever could release {} is itself waiting.", join(locks, " or ", 4)),
                "Check the initial values, that each acquire has its release with the same count, "
                "and that a FIFO is as deep as the objects that are held at once."};
    }

    const Run& run_;
    const Image& image_;
    const Blockage& wait_;
    const AgentCounters& counters_;
    std::string waiter_;
    std::string target_;
};

}  // namespace

WaitText word_wait(const Run& run, const Blockage& wait) { return HangWords(run, wait).text(); }

std::vector<std::string> bystander_names(const Run& run) {
    std::vector<std::string> names;
    names.reserve(run.result.deadlock.bystanders.size());
    for (const Peer& peer : run.result.deadlock.bystanders) names.push_back(waiter_name(run, peer));
    return names;
}

AdviceText word_hang(const Run& run) {
    const Deadlock& deadlock = run.result.deadlock;
    if (deadlock.cause == Deadlock::Cause::nothing_started)
        return {"No DMA channel has a descriptor to run.",
                "Start one in the design, or from a host sequence.",
                {Change::start_channel}};
    if (deadlock.cause == Deadlock::Cause::unequal_rates) {
        const Diagnostic& mismatch =
            *std::ranges::find(run.warnings, "rate_mismatch", &Diagnostic::rule);
        return {"The rates do not match: " + mismatch.problem + '.',
                "No FIFO cures that; " + mismatch.hint + '.'};
    }
    AdviceText text = HangWords(run, deadlock.waits[deadlock.culprit]).advice(deadlock);
    if (deadlock.deepening == Deadlock::Deepening::fails)
        text.problem += " No FIFO that fits is deep enough.";
    if (deadlock.deepening == Deadlock::Deepening::undecided)
        text.cure += " 'aiestall fifos' finds the depth, if there is one.";
    if (deadlock.deepening != Deadlock::Deepening::cures) return text;
    return {text.problem, text.cure + " These depths make it finish."};
}

}  // namespace aiestall
