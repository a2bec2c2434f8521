#pragma once

#include <memory>

#include "models/ddr/noc_interface.h"
#include "models/ddr/shim_dma.h"
#include "models/ddr/traffic_master.h"
#include "models/stream/link_module.h"

namespace aiestall {

/// A GMIO's shim DMA channel or, with no stream bound, a traffic master.
class DdrPortModule final : public sc_core::sc_module {
public:
    sc_core::sc_port<NocInterface> noc{"noc"};
    MultiPort<LinkInterface> stream{"stream"};

    DdrPortModule(const sc_core::sc_module_name& name, const Context& context, IoPortId id)
        : sc_module(name), context_(context), id_(id) {}

private:
    void end_of_elaboration() override {
        if (stream.size() > 0) {
            agent_ = std::make_unique<ShimDma>(context_, id_, stream->queue(), noc->entry());
        } else {
            agent_ = std::make_unique<TrafficMaster>(context_, id_, noc->entry());
        }
    }

    Context context_;
    IoPortId id_;
    std::unique_ptr<Agent> agent_;
};

}  // namespace aiestall
