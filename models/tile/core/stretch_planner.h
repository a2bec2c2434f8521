#pragma once

#include <unordered_map>

#include "models/tile/core/stretch.h"

namespace aiestall {

/// Chooses the stretches that one core runs ahead through, and remembers the long ones for later
/// calls. Its choices cost or save time, and change no result.
class StretchPlanner {
public:
    explicit StretchPlanner(const Context& context)
        : scheduler_(context.scheduler), device_(context.image.device) {}

    /// The stretch from the bundle that `runner` has just fetched, its `fetched`-th of the call, if
    /// the core may begin it in cycle `start`. The runner is then at either end of the stretch,
    /// which lasts until the next call. If not, the runner is where it was.
    [[nodiscard]] const Stretch* plan(CallRunner& runner, KernelId kernel, std::uint64_t fetched,
                                      Cycle start);
    void note_success(const Stretch& stretch);
    /// The stretch was ended after so many `cycles`, or with 0 was of no use.
    void note_failure(Cycle cycles);
    /// The bundles to run as usual before the next try.
    [[nodiscard]] std::uint64_t pause() const { return pause_; }

private:
    static constexpr std::uint64_t kFirstTry = 32;

    [[nodiscard]] const Stretch& rehearse(CallRunner& runner, KernelId kernel,
                                          std::uint64_t fetched);

    Scheduler& scheduler_;
    const Device& device_;
    std::uint64_t pause_ = 0;
    std::uint64_t most_fetches_ = kFirstTry;  // What a failure would waste.
    Stretch latest_;
    std::unordered_map<std::uint64_t, Stretch> known_;  // By the hash of its start.
};

}  // namespace aiestall
