#include "sim/input/mlir/placer/tile_graph.h"

#include <fmt/format.h>

namespace aiestall::mlir {
namespace {

class TileGraphReader {
public:
    TileGraphReader(const ImageBuilder& builder, const Blocks& device) : builder_(builder) {
        walk(device, [&](const Op& op) {
            if (op.name == "aie.tile" || op.name == "aie.logicaltile") read_tile(op);
        });
        walk(device, [&](const Op& op) {
            const std::vector<FileTile*> named = tiles_in(op.terms);
            if (op.name == "aie.buffer" && !named.empty() && !op.results.empty())
                buffer_owners_.emplace(op.results.front(), named.front());
            if (op.name == "aie.objectfifo" && named.size() > 1) add_fifo(named);
            if (op.name == "aie.cascadeflow" && named.size() == 2)
                graph.cascades.emplace_back(named[0], named[1]);
            if (op.name == "aie.flow" && op.arguments().size() == 4)
                add_flow({{op.arguments()[0], op.arguments()[1]}},
                         {{op.arguments()[2], op.arguments()[3]}});
            if (op.name == "aie.packetflow" && !op.regions.empty()) add_packet_flow(op);
            if (op.name == "aie.core" && !named.empty() && !op.regions.empty())
                add_core(op, named.front());
        });
    }

    TileGraph graph;

private:
    /// A tile, and one of its ports.
    using Ends = std::vector<std::pair<Terms, Terms>>;

    void read_tile(const Op& op) {
        const std::vector<Terms> numbers = op.arguments();
        const Term* type = group_in(op.terms, '<');
        FileTile tile{&op, op.name != "aie.tile"};
        if (numbers.size() != 2 || op.results.empty() ||
            (tile.is_logical && (type == nullptr || type->children.empty())))
            op.malformed(tile.is_logical ? "%t = aie.logical_tile<CoreTile>(?, ?)"
                                         : "%t = aie.tile(0, 2)");
        const Device& device = builder_.image.device;
        const auto number = [&](Terms terms, unsigned most,
                                const char* what) -> std::optional<int> {
            if (tile.is_logical && !terms.empty() && terms.front().text == "?") return {};
            return static_cast<int>(integer_in(terms, 0, most, what, op));
        };
        tile.column = number(numbers[0], builder_.image.usable_columns() - 1, "a column");
        tile.row = number(numbers[1], device.memory_tile_rows + device.rows, "a row");
        if (tile.column && tile.row)
            tile.kind = tile.tile.emplace(device.tile_at(*tile.column, *tile.row)).kind;
        if (tile.is_logical) {
            const Term& name = type->children.front();
            const bool is_shim = name.is_word("ShimNOCTile") || name.is_word("ShimPLTile");
            if (!is_shim && !name.is_word("CoreTile") && !name.is_word("MemTile"))
                op.fail(fmt::format("unknown kind of tile '{}'", name.text),
                        "it is CoreTile, MemTile, ShimNOCTile or ShimPLTile");
            tile.kind = is_shim                   ? Tile::Kind::shim
                        : name.is_word("MemTile") ? Tile::Kind::memory
                                                  : Tile::Kind::compute;
            if (tile.tile ? tile.tile->kind != tile.kind : name.is_word("ShimPLTile"))
                op.fail(fmt::format("a {} cannot be placed at these coordinates", name.text),
                        "give the column and the row of a tile of that kind");
        }
        by_name_[op.results.front()] = &graph.tiles.emplace_back(std::move(tile));
    }

    [[nodiscard]] std::vector<FileTile*> tiles_in(Terms terms) const {
        std::vector<FileTile*> found;
        walk(terms, [&](const Term& term) {
            if (const auto tile = by_name_.find(term.text); tile != by_name_.end())
                found.push_back(tile->second);
        });
        return found;
    }

    static void add_fifo(const std::vector<FileTile*>& ends) {
        FileTile* producer = ends.front();
        const std::vector consumers(ends.begin() + 1, ends.end());
        bool needs_channel = false;
        for (FileTile* consumer : consumers) {
            consumer->flows.push_back({producer});
            if (!producer->is_logical_core() || !consumer->is_logical_core()) {
                ++consumer->channels[0];
                needs_channel = true;
            } else if (consumer != producer) {
                consumer->peers[0].push_back(producer);
                producer->peers[1].push_back(consumer);
            }
        }
        producer->flows.push_back(consumers);
        producer->channels[1] += needs_channel ? 1 : 0;
    }

    void add_flow(const Ends& sources, const Ends& sinks) {
        std::array<std::vector<FileTile*>, 2> sides;
        for (const std::size_t way : {0U, 1U}) {
            for (const auto& [name, port] : way == 0 ? sinks : sources) {
                for (FileTile* tile : tiles_in(name)) {
                    sides[way].push_back(tile);
                    if (!port.empty() && port.front().is_word("DMA") &&
                        seen_ports_.emplace(tile, way, literal(port.back()).value_or(0)).second)
                        ++tile->channels[way];
                }
            }
        }
        for (const std::size_t way : {0U, 1U}) {
            for (FileTile* tile : sides[way]) tile->flows.push_back(sides[1 - way]);
        }
    }

    void add_packet_flow(const Op& op) {
        Ends sources;
        Ends sinks;
        walk(op.regions.front(), [&](const Op& end) {
            const Term* brackets = group_in(end.terms, '<');
            const std::vector<Terms> parts =
                split(brackets != nullptr ? Terms(brackets->children) : Terms());
            if (parts.size() == 2)
                (end.name == "aie.packetsource" ? sources : sinks).emplace_back(parts[0], parts[1]);
        });
        if (sources.size() * sinks.size() <= limits::kBuffers) add_flow(sources, sinks);
    }

    void add_core(const Op& op, FileTile* core) {
        walk(op.regions.front(), [&](const Op& inner) {
            walk(Terms(inner.terms), [&](const Term& term) {
                const auto owner = buffer_owners_.find(term.text);
                if (owner != buffer_owners_.end() && owner->second != core)
                    graph.buffer_uses.emplace(core, owner->second);
            });
        });
    }

    const ImageBuilder& builder_;
    std::map<std::string_view, FileTile*> by_name_;
    std::map<std::string_view, FileTile*> buffer_owners_;
    std::set<std::tuple<FileTile*, std::size_t, std::int64_t>> seen_ports_;
};

}  // namespace

TileGraph read_tile_graph(const ImageBuilder& builder, const Blocks& device) {
    return std::move(TileGraphReader(builder, device).graph);
}

}  // namespace aiestall::mlir
