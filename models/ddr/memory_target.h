#pragma once

#include <tlm_utils/passthrough_target_socket.h>

#include <systemc>
#include <tlm>

#include "models/base/ddr_counters.h"

namespace aiestall {

/// Says which port a transaction comes from. A memory may ignore it.
struct PortExtension final : tlm::tlm_extension<PortExtension> {
    IoPortId port;

    [[nodiscard]] tlm::tlm_extension_base* clone() const override {
        return new PortExtension(*this);
    }
    void copy_from(const tlm::tlm_extension_base& other) override {
        port = static_cast<const PortExtension&>(other).port;
    }
};

/// A memory controller as the NoC sees it: TLM-2.0 sockets that speak the non-blocking base
/// protocol, with addresses from 0. Derive from it to plug in another DRAM model. It must schedule
/// no event while it is idle, or a deadlock would never end the run.
class MemoryTarget : public sc_core::sc_module {
public:
    sc_core::sc_vector<tlm_utils::passthrough_target_socket_tagged<MemoryTarget>> sockets;

    MemoryTarget(const sc_core::sc_module_name& name, unsigned ports)
        : sc_module(name), sockets("port", ports) {
        for (unsigned port = 0; port < ports; ++port)
            sockets[port].register_nb_transport_fw(this, &MemoryTarget::nb_transport_fw,
                                                   static_cast<int>(port));
    }

    virtual tlm::tlm_sync_enum nb_transport_fw(int port, tlm::tlm_generic_payload& payload,
                                               tlm::tlm_phase& phase, sc_core::sc_time& delay) = 0;
    /// Called once, after a run that lasted until `end`.
    [[nodiscard]] virtual ControllerCounters close(Picoseconds /*end*/) { return {}; }
};

}  // namespace aiestall
