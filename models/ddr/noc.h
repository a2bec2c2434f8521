#pragma once

#include <array>
#include <deque>
#include <queue>

#include "models/base/ddr_counters.h"
#include "models/base/image.h"

namespace aiestall {

/// The NoC, in its own clock (PG313, "NoC Architecture"). A master unit chops bursts, and holds a
/// chop back while too many are in flight or its read buffer is spoken for. A chop takes flits of
/// its master's link and of its controller port's, each way, and a fixed latency between.
class Noc {
public:
    using ChopId = std::uint32_t;
    struct Chop {
        IoPortId port;
        std::uint64_t burst = 0;
        std::uint64_t serial = 0;  ///< Among its port's; it settles ties.
        std::size_t outlet = 0;
        ControllerId controller;
        DdrAddress address = 0;  ///< As its controller sees it.
        unsigned bytes = 0;
        bool writes = false;
        Cycle sent = 0;
        Cycle arrived = 0;
    };

    /// Where its work goes. An outlet is one port of one controller.
    class Clients {
    public:
        virtual ~Clients() = default;
        /// No other goes to that outlet until `outlet_free`.
        virtual void offer(ChopId id, const Chop& chop) = 0;
        virtual void deliver(const Chop& chop, Picoseconds time) = 0;
    };

    Noc(const Image& image, Clients& clients);

    // Each of these takes effect at the first edge after `time`.
    /// A port numbers its bursts from 0.
    void submit(IoPortId port, std::uint64_t burst, DdrAddress address, unsigned bytes,
                Picoseconds time);
    void outlet_free(std::size_t outlet, Picoseconds time);
    void answered(ChopId id, Picoseconds time);

    /// `kNever` if it is idle.
    [[nodiscard]] Picoseconds next_event() const {
        return events_.empty() ? kNever : shape_.clock.time_of(events_.top().clock);
    }
    /// Runs the clock of `next_event`.
    void step();

    [[nodiscard]] const std::vector<NocCounters>& counters() const { return counters_; }

private:
    struct Event {
        enum class Kind : std::uint8_t { deliver, enter, answer, arrive, free };
        Cycle clock = 0;
        Kind kind = Kind::enter;
        std::uint32_t port = 0;
        std::uint64_t serial = 0;
        std::uint32_t subject = 0;  // A chop or an outlet.
        auto operator<=>(const Event&) const = default;
    };
    /// The clocks from which a link is free, toward the controller and back.
    struct Lanes {
        Cycle forward = 0;
        Cycle back = 0;
    };
    struct Master {
        Lanes lanes;
        std::array<std::deque<ChopId>, 2> waiting;  // Reads, and writes.
        std::array<unsigned, 2> in_flight{};
        unsigned read_bytes = 0;
    };
    struct Outlet {
        Lanes lanes;
        std::deque<ChopId> waiting;
        bool is_taken = false;
    };

    [[nodiscard]] Cycle edge_after(Picoseconds time) const { return shape_.clock.edge_after(time); }
    [[nodiscard]] Cycle clocks_in(unsigned nanoseconds) const {
        return shape_.clock.cycles_in(Picoseconds{1000} * nanoseconds);
    }
    [[nodiscard]] unsigned flits(const Chop& chop) const {
        return divide_up(chop.bytes, shape_.flit_bytes);
    }
    [[nodiscard]] Master& master_of(const Chop& chop) {
        return masters_[master_of_port_[chop.port.index]];
    }
    void post(Event::Kind kind, ChopId id, Cycle clock);
    void send(Master& master, bool writes, Cycle now);
    void offer_next(Outlet& outlet);
    void send_back(ChopId id, Cycle now);
    void deliver(ChopId id, Cycle now);

    const Image& image_;
    const NocShape& shape_;
    Clients& clients_;
    std::vector<Master> masters_;
    std::vector<std::size_t> master_of_port_;
    std::vector<std::uint32_t> turn_of_port_;
    std::vector<Outlet> outlets_;
    std::vector<Chop> chops_;
    std::vector<ChopId> free_chops_;
    std::vector<NocCounters> counters_;
    std::vector<std::uint64_t> serials_;
    std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
};

}  // namespace aiestall
