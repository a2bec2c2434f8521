#pragma once

#include <deque>

#include "models/clock/context.h"
#include "models/clock/timeline.h"
#include "models/ddr/dram_controller.h"
#include "models/ddr/memory_target.h"

namespace aiestall {

/// The DDRMC. Its ports take turns to put a column into the queue; a request ends when its last
/// column is in, and is answered when the last has crossed the data bus.
class DdrmcModule final : public MemoryTarget {
public:
    DdrmcModule(const sc_core::sc_module_name& name, const Context& context, Timeline& timeline,
                ControllerId id);

    tlm::tlm_sync_enum nb_transport_fw(int port, tlm::tlm_generic_payload& payload,
                                       tlm::tlm_phase& phase, sc_core::sc_time& delay) override;
    [[nodiscard]] ControllerCounters close(Picoseconds end) override {
        return controller_.close(end / memory_.tck_ps);
    }

private:
    struct Transaction {
        tlm::tlm_generic_payload* payload = nullptr;
        unsigned port = 0;
        unsigned bytes_unserved = 0;
        DramClock data_end = 0;
    };
    /// The request that a port is taking apart.
    struct Intake {
        std::uint32_t tag = 0;
        DdrAddress next = 0;
        DdrAddress end = 0;
        DramClock from = kNever;
    };

    /// A port's responses that have yet to go, each with the end of its data.
    struct Responses {
        std::deque<std::pair<tlm::tlm_generic_payload*, Picoseconds>> waiting;
        bool is_one_open = false;
        Picoseconds free_from = 0;
    };

    void tick();
    void respond();
    void respond_on(std::size_t port);
    void take_a_column(DramClock now);
    void note_served(const DramChannel::Served& served, DramClock now);
    void end_request(const Transaction& transaction);
    void wake_at(DramClock clock);

    const Memory& memory_;
    ControllerId id_;
    Probe* probe_;
    DramController controller_;
    std::vector<Intake> intakes_;
    std::vector<Transaction> transactions_;
    std::vector<std::uint32_t> free_tags_;
    std::size_t last_port_ = 0;
    std::vector<Responses> responses_;
    Timeline& timeline_;
    Timeline::Alarm& edge_;
    Timeline::Alarm& respond_next_;
};

}  // namespace aiestall
