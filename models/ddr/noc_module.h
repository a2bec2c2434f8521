#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <memory>

#include "models/clock/clock_domain.h"
#include "models/ddr/memory_target.h"
#include "models/ddr/noc.h"
#include "models/ddr/noc_interface.h"

namespace aiestall {

/// Gives the NoC its time, and speaks TLM-2.0 to the controllers.
class NocModule final : public sc_core::sc_module,
                        public NocInterface,
                        private NocEntry,
                        private Noc::Clients,
                        private tlm::tlm_mm_interface {
public:
    NocModule(const sc_core::sc_module_name& name, const Image& image, ClockDomain& array_clock);

    /// During construction, for each controller that a port uses.
    void connect(ControllerId controller, MemoryTarget& target);

    [[nodiscard]] NocEntry& entry() override { return *this; }
    [[nodiscard]] const std::vector<NocCounters>& counters() const { return noc_.counters(); }

private:
    using Socket = tlm_utils::simple_initiator_socket_tagged<NocModule>;

    struct Payload : tlm::tlm_generic_payload {
        using tlm_generic_payload::tlm_generic_payload;
        Noc::ChopId chop = 0;
        bool request_has_ended = false;
    };

    void submit(BurstWindow& window, std::uint64_t burst, DdrAddress address, unsigned bytes,
                Cycle now) override;
    void offer(Noc::ChopId id, const Noc::Chop& chop) override;
    void deliver(const Noc::Chop& chop, Picoseconds time) override;
    void free(tlm::tlm_generic_payload* payload) override {
        spare_.push_back(static_cast<Payload*>(payload));
    }

    tlm::tlm_sync_enum nb_transport_bw(int outlet, tlm::tlm_generic_payload& payload,
                                       tlm::tlm_phase& phase, sc_core::sc_time& delay);
    void note_phase(std::size_t outlet, Payload& payload, bool is_response,
                    const sc_core::sc_time& delay);
    void schedule() { edge_.set(noc_.next_event()); }

    const Image& image_;
    ClockDomain& array_clock_;
    Timeline& timeline_;
    Noc noc_;
    std::vector<std::unique_ptr<Socket>> sockets_;
    std::vector<BurstWindow*> windows_;
    std::vector<std::unique_ptr<Payload>> payloads_;
    std::vector<Payload*> spare_;
    std::vector<unsigned char> data_;  // Values are not modelled, so all payloads share it.
    Timeline::Alarm& edge_;
};

}  // namespace aiestall
