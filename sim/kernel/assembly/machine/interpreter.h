#pragma once

#include "models/base/function.h"
#include "sim/kernel/assembly/machine/trace.h"
#include "sim/support/diagnostics.h"

namespace aiestall::assembly {

/// What was counted while code ran.
struct Profile {
    struct Loop {
        std::uint32_t first_bundle = 0;
        bool is_hardware = false;
        std::uint64_t passes = 0;
        std::uint64_t exits = 0;
        // Of the passes whose start is known.
        std::uint64_t timed_passes = 0;
        std::uint64_t timed_cycles = 0;
    };
    struct Use {
        std::array<std::uint64_t, kCoreUnits> by_unit{};
        std::uint64_t without_address = 0;
        // The bytes that accesses with an address have reached.
        std::int32_t lowest = INT32_MAX;
        std::int32_t end = INT32_MIN;
        std::uint64_t stray_loads = 0;
        /// The first bundle that stores outside it, or loads further than a pipeline reads ahead.
        std::optional<std::uint32_t> stray_bundle;
        bool stores_outside = false;

        [[nodiscard]] bool is_used() const { return by_unit != Use().by_unit; }
    };

    std::uint64_t cycles = 0;
    std::vector<std::uint64_t> executions;  ///< By bundle.
    std::map<std::uint32_t, Loop> loops;    ///< By their last bundle.
    std::vector<Use> uses;                  ///< By AreaId; 0 is for what lies in no known memory.
    std::vector<Unknown> unknowns;
    std::set<std::string> settled;  ///< The branches and routines of the Settlements that were met.
};

/// Thrown where the way through the code is lost because something could not be known. Unlike an
/// InputError, it does not mean that the code is wrong.
struct LostTrack {
    Location where;
    std::string reason;
};

/// Runs a Machine through its jumps and into the routines that it calls, and records and counts
/// what it does.
class Interpreter {
public:
    /// Both must outlive it.
    Interpreter(const Code& code, const Settlements& settlements, bool shifts_events);

    /// Sets `sp` to that offset of a new stack, which lies at `address` unless the code says where.
    AreaId add_stack(Bytes bytes, Bytes offset, std::uint32_t address);

    /// Runs the next bundle. Pass the result to `record`, and then call `follow_jump` if it has
    /// jumped.
    [[nodiscard]] const Issue& step();
    void record(const Issue& issue, bool with_lock);
    /// Stands in for a routine that has no code here, or whose cycles the user gave. Returns false
    /// once the outermost function has returned.
    [[nodiscard]] bool follow_jump();

    /// The limit on steps counts from here.
    void restart_count() { steps_ = 0; }

    /// Runs `task`. What goes wrong after a guess may be the guess's fault, and is a LostTrack.
    template <class Task>
    void guard(const Task& task) {
        try {
            task();
        } catch (const InputError& error) {
            blame_a_guess(error.diagnostics().front());
            throw;
        }
    }

    [[nodiscard]] Machine& machine() { return machine_; }
    [[nodiscard]] Recorder& recorder() { return recorder_; }
    [[nodiscard]] Profile& profile() { return profile_; }
    /// The profile, complete.
    [[nodiscard]] Profile finish();

private:
    void blame_a_guess(const Diagnostic& fault);
    void count_access(const MemoryAccess& access);
    void count_pass(const Issue& issue);
    void stand_in_for(const std::string& routine);

    const Code& code_;
    const Settlements& settlements_;
    Machine machine_;
    Recorder recorder_;
    Profile profile_;
    std::uint64_t steps_ = 0;
    std::uint32_t last_bundle_ = 0;
    std::vector<std::uint64_t> pass_starts_;  // By a loop's last bundle; 0 if none is running.
};

}  // namespace aiestall::assembly
