#include "sim/mapping/router.h"

#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "sim/design/wording.h"

namespace aiestall {
namespace {

/// Hands out the channels between the array and programmable logic.
class PlioColumns {
public:
    PlioColumns(Image& image, Diagnostics& diagnostics)
        : image_(image), diagnostics_(diagnostics) {}

    /// Takes the port's own column, or else the free one nearest to `near`.
    void assign(Plio& plio, int near) {
        const Device& device = image_.device;
        const unsigned capacity = plio.is_input ? device.plio_inputs : device.plio_outputs;
        const unsigned channels = divide_up(plio.beat_words, 2U);  // Each is 64 bits wide.
        const auto take = [&](int column) {
            unsigned& taken = taken_[{column, plio.is_input}];
            if (!device.has_plio(column) || taken + channels > capacity) return false;
            taken += channels;
            plio.column = column;
            return true;
        };
        const int furthest = plio.column ? 0 : static_cast<int>(device.columns);
        const int start = plio.column.value_or(near);
        for (int distance = 0; distance <= furthest; ++distance) {
            if (take(start + distance) || take(start - distance)) return;
        }
        const Label& label = image_.labels[plio.label];
        diagnostics_.add(
            {label.where,
             fmt::format("too many PLIO channels in {}: none is left for '{}'",
                         plio.column ? fmt::format("column {}", start) : "every column",
                         label.name),
             fmt::format("a column has {} in this direction, and a 128-bit port takes two",
                         capacity),
             Severity::error, "channels"});
    }

private:
    Image& image_;
    Diagnostics& diagnostics_;
    std::map<std::pair<int, bool>, unsigned> taken_;
};

std::optional<Tile> tile_of(const Image& image, Endpoint end) {
    if (end.agent.channel()) return image.channels[end.agent.channel()].tile;
    const std::optional<int> column = image.plios[end.agent.plio()].column;
    return column ? std::optional(Tile{*column, image.device.shim_row()}) : std::nullopt;
}

void add_link(Image& image, FlowId id) {
    const Device& device = image.device;
    const Flow& flow = image.flows[id];
    const Endpoint sink = flow.sinks.front();
    const Tile from = *tile_of(image, flow.source);
    const Tile to = *tile_of(image, sink);
    const auto hops =
        static_cast<unsigned>(std::abs(from.column - to.column) + std::abs(from.row - to.row));
    // Each switch has a port in and a port out; only the last may be a local one.
    const bool ends_locally = !sink.agent.plio();
    const unsigned ports = 2 * hops + (ends_locally ? 1 : 2);
    Link link{id,
              ports * device.switch_port_cycles + (ends_locally ? device.switch_local_cycles : 0),
              ports * device.switch_port_words + (ends_locally ? device.switch_local_words : 0),
              device.stream_words()};
    const LinkId link_id{image.links.size()};
    for (const Endpoint end : {flow.source, sink}) {
        if (const PlioId plio = end.agent.plio()) {
            link.latency += device.plio_crossing_cycles;
            link.depth += device.plio_fifo_beats * image.plios[plio].beat_words;
            image.plios[plio].link = link_id;
        } else {
            image.channels[end.agent.channel()].link = link_id;
        }
    }
    image.links.add(link);
}

}  // namespace

void route(Image& image, Diagnostics& diagnostics) {
    const std::size_t errors = diagnostics.error_count();
    PlioColumns columns(image, diagnostics);
    for (Plio& plio : image.plios) {
        if (plio.column) columns.assign(plio, 0);
    }
    for (const Flow& flow : image.flows) {
        const auto open = [&](Endpoint end, Endpoint other) {
            if (tile_of(image, end)) return;
            columns.assign(image.plios[end.agent.plio()],
                           tile_of(image, other).value_or(Tile{}).column);
        };
        open(flow.source, flow.sinks.front());
        open(flow.sinks.front(), flow.source);
    }
    if (diagnostics.error_count() != errors) return;
    for (const FlowId id : image.flows.ids()) add_link(image, id);
}

}  // namespace aiestall
