#include "models/ddr/noc.h"

#include <utility>

#include "models/base/random.h"

namespace aiestall {
namespace {

// The read buffer is handed out in entries of two flits.
unsigned buffer_bytes(const Noc::Chop& chop, const NocShape& shape) {
    return chop.writes
               ? 0
               : std::min(round_up(chop.bytes, 2 * shape.flit_bytes), shape.read_buffer_bytes);
}

DdrAddress physical_address(const DdrTraffic& traffic, DdrAddress striped, const Memory& memory) {
    const DdrAddress local = traffic.local(striped);
    if (traffic.page_seed == 0) return local;
    std::uint64_t state = local / kPageBytes + (traffic.page_seed << 40U);
    const DdrAddress pages = std::max<DdrAddress>(memory.capacity() / kPageBytes, 1);
    return next_random(state) % pages * kPageBytes + local % kPageBytes;
}

/// Takes `flits` of two links in a row, from `now` on. Returns when the last has left the second.
Cycle book(Cycle& first, Cycle& second, unsigned flits, Cycle now) {
    first = std::max(first, now) + flits;
    second = std::max(second + flits, first);
    return second;
}

}  // namespace

Noc::Noc(const Image& image, Clients& clients)
    : image_(image),
      shape_(image.device.noc),
      clients_(clients),
      master_of_port_(image.io_ports.size()),
      turn_of_port_(image.io_ports.size()),
      outlets_(std::size_t{image.device.controllers.size()} * shape_.controller_ports),
      counters_(image.io_ports.size()),
      serials_(image.io_ports.size()) {
    // The GMIOs of a column share its master unit.
    std::map<int, std::size_t> by_column;
    std::size_t masters = 0;
    std::uint32_t turn = 0;
    for (const IoPortId id : image.ddr_ports()) {
        const IoPort& port = image.io_ports[id];
        turn_of_port_[id.index] = turn++;
        master_of_port_[id.index] =
            port.column ? by_column.try_emplace(*port.column, masters).first->second : masters;
        masters = std::max(masters, master_of_port_[id.index] + 1);
    }
    masters_.resize(masters);
}

void Noc::post(Event::Kind kind, ChopId id, Cycle clock) {
    events_.push({clock, kind, turn_of_port_[chops_[id].port.index], chops_[id].serial, id});
}

void Noc::submit(IoPortId port, std::uint64_t burst, DdrAddress address, unsigned bytes,
                 Picoseconds time) {
    const DdrTraffic& traffic = image_.io_ports[port].ddr;
    const DdrAddress boundary = traffic.controllers.size() > 1
                                    ? std::min<DdrAddress>(shape_.chop_bytes, traffic.interleave)
                                    : shape_.chop_bytes;
    const Cycle clock = edge_after(time);
    ++counters_[port.index].bursts;
    for (const DdrAddress end = address + bytes; address < end;) {
        const DdrAddress chop_end = std::min(end, round_up(address + 1, boundary));
        if (free_chops_.empty()) {
            free_chops_.push_back(static_cast<ChopId>(chops_.size()));
            chops_.emplace_back();
        }
        const ChopId id = free_chops_.back();
        free_chops_.pop_back();
        const ControllerId controller = traffic.controller_at(address);
        const std::size_t outlet = std::size_t{controller.index} * shape_.controller_ports +
                                   master_of_port_[port.index] % shape_.controller_ports;
        chops_[id] = {
            port,
            burst,
            serials_[port.index]++,
            outlet,
            controller,
            physical_address(traffic, address, image_.device.controllers[controller].memory),
            static_cast<unsigned>(chop_end - address),
            traffic.writes};
        post(Event::Kind::enter, id, clock);
        address = chop_end;
    }
}

void Noc::outlet_free(std::size_t outlet, Picoseconds time) {
    events_.push({edge_after(time), Event::Kind::free, 0, 0, static_cast<std::uint32_t>(outlet)});
}

void Noc::answered(ChopId id, Picoseconds time) { post(Event::Kind::answer, id, edge_after(time)); }

void Noc::step() {
    const Cycle now = events_.top().clock;
    while (!events_.empty() && events_.top().clock == now) {
        const Event event = events_.top();
        events_.pop();
        if (event.kind == Event::Kind::free) {
            outlets_[event.subject].is_taken = false;
            offer_next(outlets_[event.subject]);
            continue;
        }
        Chop& chop = chops_[event.subject];
        if (event.kind == Event::Kind::enter) {
            master_of(chop).waiting[chop.writes ? 1 : 0].push_back(event.subject);
            send(master_of(chop), chop.writes, now);
        } else if (event.kind == Event::Kind::arrive) {
            chop.arrived = now;
            outlets_[chop.outlet].waiting.push_back(event.subject);
            offer_next(outlets_[chop.outlet]);
        } else if (event.kind == Event::Kind::answer) {
            send_back(event.subject, now);
        } else {
            deliver(event.subject, now);
        }
    }
}

// A read is one flit out and its data back; a write is a header and its data out, and one flit
// back.
void Noc::send(Master& master, bool writes, Cycle now) {
    std::deque<ChopId>& waiting = master.waiting[writes ? 1 : 0];
    for (unsigned& in_flight = master.in_flight[writes ? 1 : 0];
         !waiting.empty() && in_flight < shape_.chops_in_flight; ++in_flight) {
        Chop& chop = chops_[waiting.front()];
        if (master.read_bytes + buffer_bytes(chop, shape_) > shape_.read_buffer_bytes) return;
        master.read_bytes += buffer_bytes(chop, shape_);
        chop.sent = now;
        const Cycle through = book(master.lanes.forward, outlets_[chop.outlet].lanes.forward,
                                   1 + (writes ? flits(chop) : 0), now);
        post(Event::Kind::arrive, waiting.front(), through + clocks_in(shape_.request_ns));
        waiting.pop_front();
    }
}

void Noc::offer_next(Outlet& outlet) {
    if (outlet.is_taken || outlet.waiting.empty()) return;
    outlet.is_taken = true;
    const ChopId id = outlet.waiting.front();
    outlet.waiting.pop_front();
    clients_.offer(id, chops_[id]);
}

void Noc::send_back(ChopId id, Cycle now) {
    const Chop& chop = chops_[id];
    counters_[chop.port.index].at_controller_ps += shape_.clock.time_of(now - chop.arrived);
    const Cycle through = book(outlets_[chop.outlet].lanes.back, master_of(chop).lanes.back,
                               chop.writes ? 1 : flits(chop), now);
    post(Event::Kind::deliver, id,
         through + clocks_in(chop.writes ? shape_.write_return_ns : shape_.read_return_ns));
}

void Noc::deliver(ChopId id, Cycle now) {
    const Chop chop = chops_[id];
    free_chops_.push_back(id);
    NocCounters& counters = counters_[chop.port.index];
    const DdrAddress column = image_.device.controllers[chop.controller].memory.column_bytes;
    const Picoseconds trip = shape_.clock.time_of(now - chop.sent);
    ++counters.chops;
    counters.bytes[chop.controller] += chop.bytes;
    counters.bus_bytes +=
        round_up(chop.address + chop.bytes, column) - chop.address / column * column;
    counters.round_trip_ps += trip;
    counters.longest_trip_ps = std::max(counters.longest_trip_ps, trip);
    Master& master = master_of(chop);
    --master.in_flight[chop.writes ? 1 : 0];
    master.read_bytes -= buffer_bytes(chop, shape_);
    send(master, chop.writes, now);
    clients_.deliver(chop, shape_.clock.time_of(now));
}

}  // namespace aiestall
