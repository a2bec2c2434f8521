#pragma once

#include <deque>

#include "sim/kernel/assembly/machine/machine.h"

namespace aiestall::assembly {

/// Jumps over the passes of a core's own loops, which may run for ever.
///
/// From the states at the ends of a few passes it guesses a period, and by how much each value
/// grows in one. It marks those values as drifting, and the next period runs as usual. Each
/// comparison in it shortens the horizon to the first period in which it would come out otherwise.
/// If the period ends in the state that was guessed, all periods up to the horizon are the same.
class LoopProver {
public:
    struct Repetition {
        std::size_t start = 0;      ///< The `position` at which the period began.
        std::uint64_t periods = 0;  ///< The one that was run included.
    };

    explicit LoopProver(Machine& machine) : machine_(machine) {}

    /// Call after the last bundle of each pass. `position` is the caller's own, in its record of
    /// the run. If a proof has come off, the machine is now at the end of its last period.
    [[nodiscard]] std::optional<Repetition> end_pass(const Issue& issue, std::size_t position);

private:
    struct State {
        std::vector<std::int64_t> layout;
        std::vector<Value> values;
    };
    struct Loop {
        std::deque<State> history;
        std::map<std::size_t, unsigned> failures;  ///< By period.
        std::set<std::size_t> surprises;  ///< The values that did not do as a proof had guessed.
        std::uint64_t passes = 0;
    };
    struct Proof {
        std::uint32_t loop = 0;
        std::size_t period = 0;
        std::size_t passes_left = 0;
        std::size_t start = 0;
        std::size_t level = 0;  ///< What its values have as their `proof`.
        State first;
    };

    [[nodiscard]] State copy_state();
    /// The values that did not grow evenly over the last two periods; nothing if there is no
    /// telling.
    [[nodiscard]] static std::optional<std::size_t> misfits(const Loop& loop, std::size_t period);
    /// Marks the values that drift, and returns the period; nothing if none is worth a try.
    [[nodiscard]] std::optional<std::size_t> guess_from_history(Loop& loop);
    /// The same from the loop's last proof, which most often holds again when it is entered anew.
    [[nodiscard]] std::optional<std::size_t> guess_as_before(std::uint32_t bundle,
                                                             const Loop& loop);
    void mark(Value& value, Value::Drift drift, std::int32_t slope) const;
    [[nodiscard]] bool holds(const Proof& proof, Loop& loop);
    /// Ends the innermost proof, `periods` after the one that was run.
    void end_proof(std::uint64_t periods);
    void abandon_proofs_from(std::size_t level);

    Machine& machine_;
    std::map<std::uint32_t, Loop> loops_;  // By their last bundle.
    std::vector<Proof> proofs_;
    std::map<std::uint32_t, Proof> last_proofs_;  // Those that came off.
};

}  // namespace aiestall::assembly
