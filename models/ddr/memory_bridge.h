#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <deque>
#include <map>

#include "models/base/dram.h"
#include "models/ddr/memory_target.h"

namespace aiestall {

/// Puts the ports of one controller on a single TLM-2.0 socket, for a memory model of the user's.
class MemoryBridge final : public MemoryTarget {
public:
    tlm_utils::simple_initiator_socket<MemoryBridge> socket{"socket"};

    MemoryBridge(const sc_core::sc_module_name& name, unsigned ports, const Memory& memory);

    tlm::tlm_sync_enum nb_transport_fw(int port, tlm::tlm_generic_payload& payload,
                                       tlm::tlm_phase& phase, sc_core::sc_time& delay) override;
    /// It knows the bytes and the time with a request open, and nothing of rows or commands.
    [[nodiscard]] ControllerCounters close(Picoseconds end) override;

private:
    SC_HAS_PROCESS(MemoryBridge);

    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay);
    void send_next();
    void pass_back(tlm::tlm_generic_payload& payload, tlm::tlm_phase phase, sc_core::sc_time delay);
    /// Its response has come, as from `time`.
    void count(const tlm::tlm_generic_payload& payload, const sc_core::sc_time& time);

    const Memory& memory_;
    std::deque<tlm::tlm_generic_payload*> waiting_;
    std::map<const tlm::tlm_generic_payload*, int> ports_;  // Of those that have no response yet.
    const tlm::tlm_generic_payload* open_ = nullptr;        // The base protocol allows one request.
    sc_core::sc_time free_from_;
    sc_core::sc_event may_send_;
    ControllerCounters counters_;
    sc_core::sc_time busy_;
    sc_core::sc_time counted_until_;
};

}  // namespace aiestall
