#pragma once

#include <map>
#include <vector>

#include "models/base/counters.h"
#include "models/base/ddr_counters.h"

namespace aiestall {

enum class Status : std::uint8_t { finished, deadlock, cycle_limit };

struct LockState {
    int value = 0;
    bool is_held = false;
    bool operator==(const LockState&) const = default;
};

/// The counters at the end of a run, by the Image's ids.
struct Outcome {
    Status status = Status::finished;
    Cycle cycles = 0;
    std::vector<KernelCounters> kernels;
    std::map<AgentId, AgentCounters> agents;
    std::vector<ConflictCount> conflicts;
    std::vector<unsigned> link_words;  ///< What each link still holds.
    std::vector<Words> link_delivered;
    std::vector<LockState> locks;
    std::map<ControllerId, ControllerCounters> controllers;  ///< Those in use.
    std::vector<NocCounters> noc;                            ///< By io port; empty with no DDR.

    bool operator==(const Outcome&) const = default;
};

}  // namespace aiestall
