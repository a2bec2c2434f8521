#pragma once

#include <map>

#include "models/clock/clock_domain.h"
#include "models/clock/context.h"
#include "sim/engine/earlier_runs.h"

namespace aiestall {

/// Splits an Image into islands, and gives each model the context of its own.
class Islands {
public:
    /// `common` has the scheduler for all that DDR can affect, or if they are `joined` for all.
    Islands(const Context& common, ClockDomain& clock, bool joined);

    [[nodiscard]] Context of(AgentId agent) const { return with(node_of(agent)); }
    [[nodiscard]] Context of(LinkId link) const { return with(first_link_ + link.index); }
    /// For a tile's banks and locks.
    [[nodiscard]] Context of(Tile memory) const;
    [[nodiscard]] IslandMap map(const ClockDomain& clock) const;

private:
    [[nodiscard]] std::size_t node_of(AgentId agent) const { return agents_.at(agent); }
    [[nodiscard]] Context with(std::size_t node) const {
        return {common_.image, *schedulers_[node], common_.probe, common_.tracer};
    }
    std::size_t add_agent(AgentId agent);
    void join_memory(std::size_t node, Tile memory);
    void join_link(std::size_t node, LinkId link);
    void join_task(std::size_t node, const Task& task);
    void join_program(std::size_t node, const MainProgram& program);

    Context common_;
    // Node 0 stands for DDR.
    std::size_t first_link_ = 1;
    std::size_t nodes_;
    std::map<AgentId, std::size_t> agents_;
    std::map<Tile, std::size_t> memories_;
    std::vector<std::pair<std::size_t, std::size_t>> joints_;
    std::vector<Scheduler*> schedulers_;
};

}  // namespace aiestall
