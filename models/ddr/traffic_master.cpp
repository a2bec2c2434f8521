#include "models/ddr/traffic_master.h"

namespace aiestall {

TrafficMaster::TrafficMaster(const Context& context, IoPortId id, NocEntry& noc)
    : Agent(AgentId::of(id)),
      context_(context),
      port_(context.image.io_ports[id]),
      ratio_(context.image.device.clock, port_.clock),
      window_(context.image, id, *this, noc),
      edge_(port_.ddr.start_ps == 0 ? 0 : port_.clock.edge_after(port_.ddr.start_ps - 1)),
      first_edge_(edge_) {
    context.scheduler.add(*this);
    context.scheduler.expect_finish();
}

Cycle TrafficMaster::commit(Cycle now) {
    if (counters().finished_at) return kNever;
    edge_ = std::max(edge_, ratio_.first_edge_from(now));
    if (now < ratio_.cycle_of(edge_)) return ratio_.cycle_of(edge_);
    const bool moved = port_.ddr.writes ? write(now) : read(now);
    tally().clocks = ++edge_ - first_edge_;
    if (window_.is_done() && kernel_bytes_ == port_.ddr.bytes) {
        work(now);
        tally().finished_at = now + 1;
        context_.scheduler.finish_one();
        return kNever;
    }
    wait_for(moved ? Resource{} : window_.awaited(), now);
    return moved ? ratio_.cycle_of(edge_) : kNever;
}

unsigned TrafficMaster::step_bytes() const {
    return static_cast<unsigned>(
        std::min<std::uint64_t>(port_.ddr.demand, port_.ddr.bytes - kernel_bytes_));
}

void TrafficMaster::count_step() {
    kernel_bytes_ += step_bytes();
    ++tally().active_clocks;
}

bool TrafficMaster::read(Cycle now) {
    const unsigned beat =
        held_ < step_bytes() ? std::min(window_.ready_bytes(now), port_.beat_bytes()) : 0;
    if (beat > 0) {
        window_.take(beat);
        held_ += beat;
        tally().count_beat(beat, edge_time());
    }
    const bool steps = held_ >= step_bytes();
    if (steps) {
        held_ -= step_bytes();
        count_step();
    }
    const bool asks = window_.can_send();
    if (asks) window_.send(now);
    return beat > 0 || steps || asks;
}

bool TrafficMaster::write(Cycle now) {
    if (window_.take_all(now)) tally().last_beat_ps = edge_time();
    const unsigned beat = std::min(window_.next_bytes() - gathered_, port_.beat_bytes());
    const bool steps = held_ < beat;
    if (steps) {
        held_ += step_bytes();
        count_step();
    }
    if (held_ < beat || !window_.can_send()) return steps;
    held_ -= beat;
    gathered_ += beat;
    tally().count_beat(beat, edge_time());
    if (gathered_ == window_.next_bytes()) {
        gathered_ = 0;
        window_.send(now);
    }
    return true;
}

}  // namespace aiestall
