#pragma once

#include <map>
#include <memory>
#include <set>

#include "models/clock/clock_domain.h"
#include "models/stream/junction_module.h"
#include "models/stream/plio_module.h"
#include "models/tile/tile_modules.h"
#include "sim/engine/earlier_runs.h"
#include "sim/engine/islands.h"

namespace aiestall {

/// The part of the chip that an Image uses, built and wired.
class ArrayModule final : public sc_core::sc_module {
public:
    /// A `build_seed` other than 0 shuffles the order in which the parts are built. The PLIOs that
    /// are `outside` get no module here.
    ArrayModule(const sc_core::sc_module_name& name, const Image& image, const Islands& islands,
                unsigned build_seed, const std::set<IoPortId>& outside);

    /// Adds what the modules counted beside their agents' own counters, in a fixed order.
    void collect(RunRecord& record) const;

    [[nodiscard]] LinkModule& link(LinkId id) const { return *links_.at(id.index); }

    /// Joins a shim channel that runs tasks to its tile's locks, and to the hosts that use it.
    void wire_shim(IoPortId id, ChannelInterface& channel, MultiPort<MemoryInterface>& locks);

private:
    void wire_tiles();
    void wire_host(HostModule& host, const MainProgram& program);

    const Image& image_;
    std::vector<std::unique_ptr<LinkModule>> links_;
    std::map<Tile, std::unique_ptr<TileModule>> tiles_;
    std::vector<std::unique_ptr<PlioModule>> plios_;
    std::vector<std::unique_ptr<JunctionModule>> junctions_;
    std::vector<std::unique_ptr<HostModule>> hosts_;
    std::vector<DmaModule*> channels_;
};

}  // namespace aiestall
