#include <fmt/format.h>

#include <algorithm>

#include "sim/input/graph/lowering/lowering.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

// Large enough that chance hits on an open row do not matter.
constexpr DdrAddress kScatteredSpan = DdrAddress{1} << 28U;

/// What a port takes of each of its controllers.
struct TakenRange {
    const DdrTraffic* traffic;
    DdrAddress start;
    DdrAddress end;
};

TakenRange range_of(const DdrTraffic& traffic) {
    const DdrAddress row = traffic.interleave * traffic.controllers.size();
    if (traffic.controllers.size() == 1)
        return {&traffic, traffic.address, traffic.address + traffic.span};
    return {&traffic, traffic.address / row * traffic.interleave,
            divide_up(traffic.address + traffic.span, row) * traffic.interleave};
}

DdrAddress capacity_of(const Device& device, const DdrTraffic& traffic) {
    DdrAddress smallest = ~DdrAddress{0};
    for (const ControllerId id : traffic.controllers)
        smallest = std::min(smallest, device.controllers[id].memory.capacity());
    return smallest * traffic.controllers.size();
}

DdrAddress natural_span(const IoPort& port) {
    const DdrTraffic& traffic = port.ddr;
    if (traffic.pattern == DdrTraffic::Pattern::random) return kScatteredSpan;
    if (traffic.pattern == DdrTraffic::Pattern::linear)
        return std::max<DdrAddress>(traffic.bytes, 1);
    const Wide reach =
        Wide{divide_up<DdrAddress>(traffic.bytes, port.access_bytes()) - 1} * traffic.stride +
        port.access_bytes();
    return static_cast<DdrAddress>(
        std::min<Wide>(reach, std::max(kScatteredSpan, 64 * traffic.stride)));
}

/// Sorts `in2` before `in10`.
std::tuple<std::string, std::size_t, std::string> natural_key(const std::string& name) {
    return {name.substr(0, name.find_last_not_of("0123456789") + 1), name.size(), name};
}

void place_after(DdrTraffic& traffic, const std::vector<TakenRange>& taken) {
    const DdrAddress alignment =
        traffic.controllers.size() == 1 ? kPageBytes : std::max(kPageBytes, traffic.interleave);
    for (bool moved = true; std::exchange(moved, false);) {
        for (const TakenRange& other : taken) {
            const TakenRange mine = range_of(traffic);
            if (mine.start >= other.end || other.start >= mine.end) continue;
            if (std::ranges::find_first_of(traffic.controllers, other.traffic->controllers) ==
                traffic.controllers.end())
                continue;
            traffic.address = round_up(other.end, alignment) * traffic.controllers.size();
            moved = true;
        }
    }
}

}  // namespace

void lower_ddr_ranges(Lowering& lowering) {
    Image& image = lowering.image;
    // By name, so that the order in which the user lists them decides nothing.
    std::vector<IoPortId> by_name = image.ddr_ports();
    std::ranges::sort(by_name, {}, [&](IoPortId id) {
        return natural_key(image.name(image.io_ports[id].label));
    });
    const std::size_t ports = by_name.size();
    for (std::size_t rank = 0; rank < ports; ++rank) image.io_ports[by_name[rank]].ddr.rank = rank;
    // The ports of an external buffer share its range.
    std::vector<std::optional<DdrAddress>> shared_addresses(
        lowering.design.external_buffers.size());
    std::map<std::size_t, std::optional<DdrAddress>*> shared_address_of;
    for (std::size_t buffer = 0; buffer < shared_addresses.size(); ++buffer) {
        for (const std::size_t io : lowering.design.external_buffers[buffer].ports)
            shared_address_of[io] = &shared_addresses[buffer];
    }
    // The length of one range then does not decide the DRAM banks in which the next one starts.
    const DdrAddress alignment = std::max<DdrAddress>(image.device.noc.range_alignment, 1);
    std::vector<TakenRange> taken;
    for (const bool given : {true, false}) {
        for (const IoPortId id : by_name) {
            IoPort& port = image.io_ports[id];
            const std::optional<Location>& given_at =
                lowering.design.ios[id.index].address_given_at;
            if (given_at.has_value() != given) continue;
            DdrTraffic& traffic = port.ddr;
            traffic.is_address_open = !given;
            traffic.page_seed = !given && image.device.noc.scatters_pages ? 1 : 0;
            if (port.kind == IoKind::gmio)
                traffic.bytes = static_cast<std::uint64_t>(
                    std::min<Wide>(Wide{*port.needed_words} * kWordBytes, Wide{1} << 62));
            const DdrAddress capacity = capacity_of(image.device, traffic);
            if (traffic.span == 0) {
                // Traffic that has no address of its own wraps within its share of the memory.
                const DdrAddress unit = std::max(
                    kPageBytes,
                    port.kind == IoKind::ddr_master ? 0 : alignment * traffic.controllers.size());
                const DdrAddress share = std::max(capacity / ports / unit, DdrAddress{2}) * unit -
                                         (ports > 1 ? unit : 0);
                const bool may_shrink = !given || traffic.pattern == DdrTraffic::Pattern::random;
                const DdrAddress room =
                    given && traffic.address < capacity ? capacity - traffic.address : share;
                traffic.span = may_shrink ? std::min(natural_span(port), room) : natural_span(port);
            }
            if (!given) place_after(traffic, taken);
            if (const auto shared = shared_address_of.find(id.index);
                shared != shared_address_of.end())
                *shared->second = traffic.address = shared->second->value_or(traffic.address);
            taken.push_back(range_of(traffic));
            if (!given && port.kind != IoKind::ddr_master)
                taken.back().end = round_up(taken.back().end, alignment);
            if (traffic.address + traffic.span <= capacity) continue;
            const Label& label = image.labels[port.label];
            lowering.diagnostics.add(
                {given_at.value_or(label.where),
                 fmt::format("'{}' goes past the memory's end: it uses addresses {:#x} to {:#x}",
                             label.name, traffic.address, traffic.address + traffic.span - 1),
                 fmt::format("its memory ends at {:#x}; lower its 'address', or move less",
                             capacity - 1),
                 Severity::error, "out_of_range"});
        }
    }
}

}  // namespace aiestall
