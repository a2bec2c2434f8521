#include "models/ddr/memory_bridge.h"

namespace aiestall {

MemoryBridge::MemoryBridge(const sc_core::sc_module_name& name, unsigned ports,
                           const Memory& memory)
    : MemoryTarget(name, ports), memory_(memory) {
    socket.register_nb_transport_bw(this, &MemoryBridge::nb_transport_bw);
    SC_METHOD(send_next);
    sensitive << may_send_;
    dont_initialize();
}

tlm::tlm_sync_enum MemoryBridge::nb_transport_fw(int port, tlm::tlm_generic_payload& payload,
                                                 tlm::tlm_phase& phase,
                                                 sc_core::sc_time& /*delay*/) {
    if (phase != tlm::BEGIN_REQ) return tlm::TLM_COMPLETED;
    if (ports_.empty()) counted_until_ = std::max(counted_until_, sc_core::sc_time_stamp());
    ports_[&payload] = port;
    waiting_.push_back(&payload);
    may_send_.notify(sc_core::SC_ZERO_TIME);
    return tlm::TLM_ACCEPTED;
}

void MemoryBridge::send_next() {
    if (open_ != nullptr || waiting_.empty()) return;
    if (free_from_ > sc_core::sc_time_stamp())
        return may_send_.notify(free_from_ - sc_core::sc_time_stamp());
    tlm::tlm_generic_payload& payload = *waiting_.front();
    waiting_.pop_front();
    open_ = &payload;
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay;
    const tlm::tlm_sync_enum reply = socket->nb_transport_fw(payload, phase, delay);
    if (reply == tlm::TLM_ACCEPTED) return;
    if (reply == tlm::TLM_UPDATED && phase == tlm::BEGIN_RESP) {
        tlm::tlm_phase end = tlm::END_RESP;
        sc_core::sc_time same = delay;
        socket->nb_transport_fw(payload, end, same);
    }
    pass_back(payload, reply == tlm::TLM_COMPLETED ? tlm::tlm_phase(tlm::BEGIN_RESP) : phase,
              delay);
}

tlm::tlm_sync_enum MemoryBridge::nb_transport_bw(tlm::tlm_generic_payload& payload,
                                                 tlm::tlm_phase& phase, sc_core::sc_time& delay) {
    pass_back(payload, phase, delay);
    return phase == tlm::BEGIN_RESP ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
}

void MemoryBridge::pass_back(tlm::tlm_generic_payload& payload, tlm::tlm_phase phase,
                             sc_core::sc_time delay) {
    const sc_core::sc_time time = sc_core::sc_time_stamp() + delay;
    if (open_ == &payload) {
        open_ = nullptr;
        free_from_ = time;
        may_send_.notify(delay);
    }
    const bool is_response = phase == tlm::BEGIN_RESP;
    const int port = ports_.at(&payload);
    if (is_response) count(payload, time);
    sockets[port]->nb_transport_bw(payload, phase, delay);
}

void MemoryBridge::count(const tlm::tlm_generic_payload& payload, const sc_core::sc_time& time) {
    (payload.is_write() ? counters_.write_bytes : counters_.read_bytes) +=
        payload.get_data_length();
    (payload.is_write() ? counters_.writes : counters_.reads) +=
        divide_up<std::uint64_t>(payload.get_data_length(), memory_.column_bytes);
    if (time > counted_until_) busy_ += time - std::exchange(counted_until_, time);
    ports_.erase(&payload);
}

ControllerCounters MemoryBridge::close(Picoseconds /*end*/) {
    counters_.is_outside = true;
    counters_.busy_clocks =
        memory_.channels *
        static_cast<DramClock>(
            busy_ / sc_core::sc_time(static_cast<double>(memory_.tck_ps), sc_core::SC_PS));
    return counters_;
}

}  // namespace aiestall
