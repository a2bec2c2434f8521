#include "sim/engine/ddr_system.h"

#include <algorithm>
#include <random>

#include "models/ddr/ddr_port_module.h"
#include "models/ddr/ddrmc_module.h"
#include "models/ddr/noc_module.h"

namespace aiestall {

DdrSystem::DdrSystem(const sc_core::sc_module_name& name, const Context& context,
                     ClockDomain& clock, ArrayModule& array, const RunOptions& options)
    : sc_module(name),
      image_(context.image),
      noc_(std::make_unique<NocModule>("noc", image_, clock)) {
    std::vector<IoPortId> ids = image_.ddr_ports();
    if (options.build_seed != 0)
        std::shuffle(ids.begin(), ids.end(), std::mt19937(options.build_seed));
    for (const IoPortId id : ids) {
        const IoPort& port = image_.io_ports[id];
        DdrPortModule& module = *ports_.emplace_back(std::make_unique<DdrPortModule>(
            ("port_" + std::to_string(id.index)).c_str(), context, id));
        module.noc(*noc_);
        if (port.link) module.stream(array.link(port.link));
        if (port.kind == IoKind::shim_dma) array.wire_shim(id, module, module.locks);
        for (const ControllerId controller : port.ddr.controllers) {
            std::shared_ptr<MemoryTarget>& target = controllers_[controller];
            if (target) continue;
            const std::string label = "ddrmc_" + std::to_string(controller.index);
            if (options.make_memory) target = options.make_memory(label.c_str(), controller);
            if (!target)
                target = std::make_shared<DdrmcModule>(label.c_str(), context, clock.timeline(),
                                                       controller);
            noc_->connect(controller, *target);
        }
    }
}

DdrSystem::~DdrSystem() = default;

void DdrSystem::collect(Outcome& outcome) const {
    outcome.noc = noc_->counters();
    for (const auto& [id, target] : controllers_) {
        const ControllerCounters& counters = outcome.controllers[id] =
            target->close(image_.device.clock.time_of(outcome.cycles));
        // As an agent, a controller works while it has requests, and waits for nobody.
        const Memory& memory = image_.device.controllers[id].memory;
        outcome.agents[AgentId::of(id)].finished_at =
            image_.device.clock.cycles_in(counters.busy_clocks / memory.channels * memory.tck_ps);
    }
}

}  // namespace aiestall
