#pragma once

#include "sim/analysis/result.h"

namespace aiestall {

/// A net's `fifo_depth`.
struct FifoDepth {
    std::vector<std::pair<std::string, Words>> by_receiver;
    std::optional<Words> on_every_branch;  ///< If one number does as well.

    /// As a design file has it: a number, or for branches that differ a map.
    [[nodiscard]] std::string text() const;
    /// As an argument of `--set`.
    [[nodiscard]] std::string setting(const std::string& net) const {
        return "nets." + net + ".fifo_depth=" + text();
    }
};

struct NetDepths {
    std::string name;
    FifoDepth minimum;
    FifoDepth full_throughput;
};

/// What `fifos` found, as plain data.
struct FifoResult {
    Status status = Status::finished;  ///< With the depths found; a deadlock if none helps.
    Status given_status = Status::cycle_limit;
    double given_period = 0;
    double minimum_period = 0;
    double full_period = 0;
    std::vector<NetDepths> nets;
    Deadlock deadlock;  ///< Of the design as given.
    Advice advice;      ///< If no depth helps.
    std::size_t simulations = 0;
};

}  // namespace aiestall
