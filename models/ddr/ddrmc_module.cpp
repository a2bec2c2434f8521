#include "models/ddr/ddrmc_module.h"

namespace aiestall {

DdrmcModule::DdrmcModule(const sc_core::sc_module_name& name, const Context& context,
                         Timeline& timeline, ControllerId id)
    : MemoryTarget(name, context.image.device.noc.controller_ports),
      memory_(context.image.device.controllers[id].memory),
      id_(id),
      probe_(context.probe),
      controller_(memory_),
      intakes_(sockets.size()),
      responses_(sockets.size()),
      timeline_(timeline),
      edge_(timeline.add_alarm([this] { tick(); })),
      respond_next_(timeline.add_alarm([this] { respond(); })) {}

tlm::tlm_sync_enum DdrmcModule::nb_transport_fw(int port, tlm::tlm_generic_payload& payload,
                                                tlm::tlm_phase& phase, sc_core::sc_time& delay) {
    const Picoseconds time = timeline_.now() + timeline_.in_picoseconds(delay);
    if (phase == tlm::END_RESP) {
        Responses& responses = responses_[port];
        responses.is_one_open = false;
        responses.free_from = time;
        respond_next_.set(time);
    }
    if (phase != tlm::BEGIN_REQ) return tlm::TLM_COMPLETED;
    if (free_tags_.empty()) {
        free_tags_.push_back(static_cast<std::uint32_t>(transactions_.size()));
        transactions_.emplace_back();
    }
    const std::uint32_t tag = free_tags_.back();
    free_tags_.pop_back();
    transactions_[tag] = {&payload, static_cast<unsigned>(port), payload.get_data_length()};
    // It takes effect at the next edge, whether or not this one has been stepped already.
    const DramClock from = time / memory_.tck_ps + 1;
    intakes_[port] = {tag, payload.get_address(), payload.get_address() + payload.get_data_length(),
                      from};
    wake_at(from);
    return tlm::TLM_ACCEPTED;
}

void DdrmcModule::wake_at(DramClock clock) {
    if (clock != kNever) edge_.set(clock * memory_.tck_ps);
}

void DdrmcModule::tick() {
    const DramClock now = timeline_.now() / memory_.tck_ps;
    controller_.issue(now, [&](const DramChannel::Served& served) { note_served(served, now); });
    take_a_column(now);
    DramClock next = controller_.next_command();
    for (const Intake& intake : intakes_) {
        if (intake.from != kNever && controller_.has_room_for(intake.next))
            next = std::min(next, std::max(intake.from, now + 1));
    }
    wake_at(next);
}

void DdrmcModule::take_a_column(DramClock now) {
    for (std::size_t turn = 1; turn <= intakes_.size(); ++turn) {
        const std::size_t port = (last_port_ + turn) % intakes_.size();
        Intake& intake = intakes_[port];
        if (intake.from > now || !controller_.has_room_for(intake.next)) continue;
        const Transaction& transaction = transactions_[intake.tag];
        const auto* origin = transaction.payload->get_extension<PortExtension>();
        const DdrAddress column_end =
            std::min(intake.end, round_up<DdrAddress>(intake.next + 1, memory_.column_bytes));
        controller_.accept(intake.next,
                           {.writes = transaction.payload->is_write(),
                            .bytes = static_cast<std::uint16_t>(column_end - intake.next),
                            .port = origin != nullptr ? origin->port : IoPortId{},
                            .tag = intake.tag,
                            .accepted = now});
        intake.next = column_end;
        last_port_ = port;
        if (intake.next < intake.end) return;
        intake.from = kNever;
        return end_request(transaction);
    }
}

void DdrmcModule::note_served(const DramChannel::Served& served, DramClock now) {
    if (probe_ != nullptr) probe_->ddr_column(now * memory_.tck_ps, id_, served.request.writes);
    Transaction& transaction = transactions_[served.request.tag];
    transaction.data_end = std::max(transaction.data_end, served.data_end);
    transaction.bytes_unserved -= served.request.bytes;
    if (transaction.bytes_unserved > 0) return;
    transaction.payload->set_response_status(tlm::TLM_OK_RESPONSE);
    responses_[transaction.port].waiting.emplace_back(transaction.payload,
                                                      transaction.data_end * memory_.tck_ps);
    respond_on(transaction.port);
    free_tags_.push_back(served.request.tag);
}

// The base protocol allows a socket one open response at a time (IEEE 1666, the exclusion rule).
void DdrmcModule::respond_on(std::size_t port) {
    Responses& responses = responses_[port];
    while (!responses.is_one_open && !responses.waiting.empty()) {
        const auto [payload, due] = responses.waiting.front();
        responses.waiting.pop_front();
        const Picoseconds now = timeline_.now();
        sc_core::sc_time delay = timeline_.span(std::max({due, responses.free_from, now}) - now);
        tlm::tlm_phase phase = tlm::BEGIN_RESP;
        const tlm::tlm_sync_enum reply = sockets[port]->nb_transport_bw(*payload, phase, delay);
        responses.is_one_open = reply == tlm::TLM_ACCEPTED;
        const Picoseconds end = now + timeline_.in_picoseconds(delay);
        if (end > due) responses.free_from = end;
    }
}

void DdrmcModule::respond() {
    for (std::size_t port = 0; port < responses_.size(); ++port) respond_on(port);
}

void DdrmcModule::end_request(const Transaction& transaction) {
    tlm::tlm_phase phase = tlm::END_REQ;
    sc_core::sc_time delay;
    sockets[transaction.port]->nb_transport_bw(*transaction.payload, phase, delay);
}

}  // namespace aiestall
