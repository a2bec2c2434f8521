#pragma once

#include "models/tile/conflict_judge.h"
#include "models/tile/core/call_runner.h"
#include "models/tile/core/core_account.h"
#include "models/tile/core/core_streams.h"
#include "models/tile/core/sequencer.h"
#include "models/tile/core/stretch_planner.h"

namespace aiestall {

/// A VLIW core. It issues a bundle a cycle; a bundle needs its lock, its cascades, its streams and
/// then its banks, and the whole core stalls until it has them (UG1076, "Memory Stall Analysis").
/// While nobody else asks for its banks it runs ahead, a stretch at a time.
class CoreAgent final : public Agent, private Shortcut {
public:
    CoreAgent(const Context& context, CoreId id, Reach reach, const std::vector<LinkQueue*>& links);

    void request(Cycle now) override;
    void lock_won(Cycle now) override;
    Cycle commit(Cycle now) override;
    void close(Cycle end) override;
    [[nodiscard]] bool is_in_long_loop(Cycle now) const override;
    void describe(Snapshot& snapshot) override;

    /// A host's commit phase.
    void order(const step::ControlCore& control, Cycle now);

    [[nodiscard]] const std::vector<KernelCounters>& kernels() const { return account_.kernels(); }
    [[nodiscard]] const ConflictTable& conflicts() const { return judge_.table(); }

private:
    enum class Stage : std::uint8_t {
        issue,    // A bundle is about to take its addresses.
        streams,  // It needs words, or room, on its stream and cascade ports.
        banks,    // It has asked for its banks.
        held,     // The conflict of the bundle before keeps it from asking for them.
        lock,     // A bundle or the wrapper needs `lock_`.
        release,  // The wrapper lets go of `lock_` in this cycle.
        timer,    // Busy up to `last_busy_cycle_`, touching nothing.
        ahead,    // In `stretch_`, up to `last_busy_cycle_`.
        disabled,
        finished,
    };

    // These set up what the core does from cycle `start`, and return when to step it next.
    Cycle continue_call(Cycle start);
    Cycle take_up(Stepper::Next next, Cycle start);
    Cycle end_stretch(Cycle start);
    Cycle leave_bundles(Stepper::Next next, Cycle start);
    Cycle continue_main(Cycle start);
    Cycle after_timer(Cycle start);
    Cycle stay_busy(CoreState state, Cycle start, Cycle cycles);

    /// Begins a stretch, if it can.
    void review(Cycle now) override;
    void settle(Cycle now) override;
    /// Steps the cycles of the stretch that lie before `now`. Returns when to step it next.
    Cycle catch_up(Cycle now);

    [[gnu::noinline]] void obey(Cycle now);
    void begin_call(Cycle start);
    void want_lock(const LockUse& use, std::uint32_t ahead);
    void acquire_port(PortIndex port);
    [[gnu::noinline]] void request_other(Cycle now);
    void prepare_bundle(Cycle now);
    [[gnu::noinline]] void issue_behind_conflict(Cycle now);
    Cycle commit_held(Cycle now);
    void take_next_half(PortIndex port);
    void let_go(PortIndex port, Cycle now);
    void end_iteration(Cycle now);
    [[gnu::noinline]] Cycle commit_other(Cycle now);
    [[gnu::noinline]] void trace_requests(Cycle now);
    [[gnu::noinline]] void stall_on_banks(Cycle now);
    void describe_call(Snapshot& snapshot);
    void stall_on(CoreState kind, Resource resource, Cycle now);
    [[nodiscard]] Stall stall_of(CoreState kind, Resource resource) const;

    // What every cycle touches comes first.
    Stage stage_ = Stage::timer;
    bool in_call_ = false;
    bool follows_conflict_ = false;                   // The device may hold the next bundle.
    CoreState working_state_ = CoreState::executing;  // Of the call's bundles.
    std::uint64_t fetched_ = 0;                       // In this call.
    std::uint64_t next_try_ = 0;                      // When `fetched_` is this, it runs ahead.
    CoreAccount account_;
    CallRunner runner_;
    ConflictJudge judge_;

    Context context_;
    const Core& core_;
    Reach reach_;
    Sequencer sequencer_;
    const step::Call* call_ = nullptr;  // From its overhead to its last bundle.
    Cycle call_start_ = 0;
    Cycle last_busy_cycle_ = 0;
    std::optional<step::ControlCore> order_;
    Stage resumed_stage_ = Stage::timer;  // While it is disabled.
    LockHandle lock_;
    bool is_lock_in_bundle_ = false;
    RingId lock_ring_;
    RegionId lock_region_;
    CoreStreams streams_;
    CoreStreams::Blocker blocker_;
    Stall last_conflict_;  // As the probe was told it.
    const Stretch* stretch_ = nullptr;
    Cycle idled_in_ = kNever;  // The last cycle whose request phase found it ahead.
    StretchPlanner planner_;
};

}  // namespace aiestall
