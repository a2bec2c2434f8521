#pragma once

#include <memory>

#include "models/ddr/noc_interface.h"
#include "models/ddr/shim_channel.h"
#include "models/ddr/traffic_master.h"
#include "models/tile/tile_modules.h"

namespace aiestall {

/// A GMIO's shim DMA channel or, with no stream bound, a traffic master.
class DdrPortModule final : public sc_core::sc_module, public ChannelInterface {
public:
    sc_core::sc_port<NocInterface> noc{"noc"};
    MultiPort<LinkInterface> stream{"stream"};
    MultiPort<MemoryInterface> locks{"locks"};

    DdrPortModule(const sc_core::sc_module_name& name, const Context& context, IoPortId id)
        : sc_module(name), context_(context), id_(id) {}

    /// For a port that runs tasks, once it is bound.
    [[nodiscard]] TaskQueue& tasks() override {
        if (!channel_) {
            channel_.emplace(context_, id_, resolve(context_.image, AgentId::of(id_), locks),
                             stream->queue(), noc->entry());
        }
        return channel_->tasks();
    }

private:
    void end_of_elaboration() override {
        if (context_.image.io_ports[id_].kind == IoKind::shim_dma) {
            static_cast<void>(tasks());
        } else if (stream.size() > 0) {
            agent_ = std::make_unique<ShimDma>(context_, id_, stream->queue(), noc->entry());
        } else {
            agent_ = std::make_unique<TrafficMaster>(context_, id_, noc->entry());
        }
    }

    Context context_;
    IoPortId id_;
    std::unique_ptr<Agent> agent_;
    std::optional<ShimChannel> channel_;
};

}  // namespace aiestall
