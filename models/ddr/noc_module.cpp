#include "models/ddr/noc_module.h"

namespace aiestall {

NocModule::NocModule(const sc_core::sc_module_name& name, const Image& image,
                     ClockDomain& array_clock)
    : sc_module(name),
      image_(image),
      array_clock_(array_clock),
      timeline_(array_clock.timeline()),
      noc_(image, *this),
      sockets_(std::size_t{image.device.controllers.size()} * image.device.noc.controller_ports),
      windows_(image.io_ports.size()),
      data_(image.device.noc.chop_bytes),
      edge_(timeline_.add_alarm([this] {
          noc_.step();
          schedule();
      })) {}

void NocModule::connect(ControllerId controller, MemoryTarget& target) {
    const unsigned ports = image_.device.noc.controller_ports;
    for (unsigned port = 0; port < ports; ++port) {
        const unsigned outlet = controller.index * ports + port;
        sockets_[outlet] =
            std::make_unique<Socket>(("noc_outlet_" + std::to_string(outlet)).c_str());
        sockets_[outlet]->register_nb_transport_bw(this, &NocModule::nb_transport_bw,
                                                   static_cast<int>(outlet));
        sockets_[outlet]->bind(target.sockets[port]);
    }
}

void NocModule::submit(BurstWindow& window, std::uint64_t burst, DdrAddress address, unsigned bytes,
                       Cycle now) {
    windows_[window.port().index] = &window;
    noc_.submit(window.port(), burst, address, bytes, image_.device.clock.time_of(now));
    schedule();
}

void NocModule::offer(Noc::ChopId id, const Noc::Chop& chop) {
    if (spare_.empty()) {
        spare_.push_back(
            payloads_
                .emplace_back(std::make_unique<Payload>(static_cast<tlm::tlm_mm_interface*>(this)))
                .get());
        spare_.back()->set_extension(new PortExtension);  // The payload owns it.
    }
    Payload& payload = *spare_.back();
    spare_.pop_back();
    payload.acquire();
    payload.chop = id;
    payload.request_has_ended = false;
    payload.get_extension<PortExtension>()->port = chop.port;
    payload.set_command(chop.writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    payload.set_address(chop.address);
    payload.set_data_ptr(data_.data());
    payload.set_data_length(chop.bytes);
    payload.set_streaming_width(chop.bytes);
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);

    Socket& socket = *sockets_[chop.outlet];
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay;
    const tlm::tlm_sync_enum reply = socket->nb_transport_fw(payload, phase, delay);
    if (reply == tlm::TLM_ACCEPTED) return;
    const bool is_response = reply == tlm::TLM_COMPLETED || phase == tlm::BEGIN_RESP;
    if (reply == tlm::TLM_UPDATED && is_response) {
        phase = tlm::END_RESP;
        sc_core::sc_time end = delay;
        socket->nb_transport_fw(payload, phase, end);
    }
    note_phase(chop.outlet, payload, is_response, delay);
}

tlm::tlm_sync_enum NocModule::nb_transport_bw(int outlet, tlm::tlm_generic_payload& payload,
                                              tlm::tlm_phase& phase, sc_core::sc_time& delay) {
    const bool is_response = phase == tlm::BEGIN_RESP;
    note_phase(outlet, static_cast<Payload&>(payload), is_response, delay);
    schedule();
    return is_response ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
}

// In the base protocol a response also ends the request.
void NocModule::note_phase(std::size_t outlet, Payload& payload, bool is_response,
                           const sc_core::sc_time& delay) {
    const Picoseconds time = timeline_.now() + timeline_.in_picoseconds(delay);
    if (!std::exchange(payload.request_has_ended, true)) noc_.outlet_free(outlet, time);
    if (!is_response) return;
    if (!payload.is_response_ok())
        array_clock_.fail(std::make_exception_ptr(
            std::runtime_error("a memory model has answered " + payload.get_response_string())));
    noc_.answered(payload.chop, time);
    payload.release();
}

void NocModule::deliver(const Noc::Chop& chop, Picoseconds time) {
    BurstWindow& window = *windows_[chop.port.index];
    const Cycle cycle = image_.device.clock.edge_after(time);
    if (window.receive(chop.burst, chop.bytes, cycle))
        array_clock_.wake_from_outside(window.owner(), cycle);
}

}  // namespace aiestall
