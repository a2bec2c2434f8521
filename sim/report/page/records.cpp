// The bulk of a page: its stall records and its excerpts, as packed lists of numbers.

#include <zlib.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "sim/analysis/names.h"
#include "sim/report/page/parts.h"
#include "sim/report/tables/stall_tables.h"
#include "sim/report/traces/trace_names.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

/// Unsigned numbers as LEB128, deflated, in base 64. web/src/packed.ts reads it.
class PackedNumbers {
public:
    void add(std::initializer_list<std::uint64_t> numbers) {
        for (std::uint64_t number : numbers) {
            for (; number >= 0x80; number >>= 7U)
                bytes_.push_back(static_cast<Bytef>(number | 0x80U));
            bytes_.push_back(static_cast<Bytef>(number));
        }
    }

    [[nodiscard]] std::string text() const {
        namespace iterators = boost::archive::iterators;
        using Base64 =
            iterators::base64_from_binary<iterators::transform_width<const Bytef*, 6, 8>>;
        uLongf size = compressBound(bytes_.size());
        std::vector<Bytef> deflated(size);
        if (compress2(deflated.data(), &size, bytes_.data(), bytes_.size(), Z_BEST_SPEED) != Z_OK)
            throw std::bad_alloc();
        return {Base64(deflated.data()), Base64(deflated.data() + size)};
    }

private:
    std::vector<Bytef> bytes_;
};

void write_shape(JsonWriter& json, const Image& image, const StallShape& shape,
                 const PageGraph& graph) {
    const Stall& stall = shape.stall;
    json.member("node", graph.node_of(Peer{stall.agent, stall.kernel}));
    json.member("farNode", graph.node_of(shape.far_end))
        .member("heldBy", graph.node_of(shape.held_by));
    if (const LinkId link = stall.resource.link())
        json.member("flow", image.links[link].flow.index);
    if (stall.kernel) json.member("kernel", stall.kernel.index);
    if (stall.agent.core() && (!stall.in_wrapper || stall.pc != 0)) json.member("pc", stall.pc);
    json.key("regions").list(stall.parties, [&](const Party& party) {
        if (party.region) json.value(party.region.index);
    });
}

/// AMD's tables call a static or the stack `system1+32`. The page adds the name that it has
/// elsewhere.
void name_system_parties(const Image& image, const Stall& stall, std::vector<std::string>& cells) {
    if (stall.kind != CoreState::memory) return;
    constexpr std::size_t kFirstBufferColumn = 7;
    for (std::size_t index = 0; index < stall.parties.size(); ++index) {
        const RegionId region = stall.parties[index].region;
        std::string& cell = cells[kFirstBufferColumn + index];
        if (region && cell != party_name(image, region))
            cell = fmt::format("{} ({})", party_name(image, region), cell);
    }
}

void write_excerpt(JsonWriter& json, const Excerpt& excerpt, const Lanes& lanes) {
    const auto number = [](KernelId kernel) { return kernel ? kernel.index + 1 : 0; };
    const Cycle from = excerpt.cycles_of_changes().from;
    if (excerpt.memory()) json.member("memory", tile_key(*excerpt.memory()));
    json.member("from", from).member("changesTo", excerpt.cycles_of_changes().to);
    json.member("accessesTo", excerpt.cycles_of_accesses().to);
    PackedNumbers changes;
    Cycle cycle = from;
    for (const StateChange& change : excerpt.changes) {
        changes.add({change.cycle - std::exchange(cycle, change.cycle), lanes.of(change.agent),
                     static_cast<std::uint64_t>(change.state), number(change.kernel)});
    }
    PackedNumbers accesses;
    cycle = from;
    for (const BankAccess& access : excerpt.accesses) {
        const Cycle step = access.cycle - cycle;
        cycle = access.cycle;
        accesses.add({step, lanes.of(access.agent), number(access.kernel), access.region.index,
                      access.address, access.pc, access.asked, access.refused, access.port,
                      access.served_last[0], access.served_last[1], access.writes ? 1U : 0U});
    }
    json.member("changes", changes.text()).member("accesses", accesses.text());
}

}  // namespace

void write_records(JsonWriter& json, const Image& image, const StallLog& log,
                   const PageGraph& graph) {
    const StallTables tables(image, log);
    const Lanes lanes(image);
    json.key("tables").objects(stall_tables(), [&](const StallTable& table) {
        json.member("kind", table.kind).member("prefix", table.prefix);
        json.member("startColumn", table.start_column)
            .member("relatedColumn", table.related_column);
        json.key("columns").values(table.columns);
    });
    json.key("regions").objects(image.regions.ids(), [&](RegionId id) {
        const BufferId buffer = image.regions[id].buffer;
        json.member("name", party_name(image, id)).member("buffer", image.name(buffer));
        json.member("tile", tile_key(image.buffers[buffer].tile)).member("node", graph.node_of(id));
    });
    json.key("shapes").objects(log.shapes(), [&](const StallShape& shape) {
        json.member("table", table_of(shape.stall)).member("lane", lanes.of(shape.stall.agent));
        std::vector<std::string> cells = tables.cells_of(shape);
        if (const Tile tile = tile_of(image, shape.stall.agent); tile.notation != nullptr)
            cells[1] = written_tile(tile);
        name_system_parties(image, shape.stall, cells);
        json.key("cells").values(cells);
        write_shape(json, image, shape, graph);
    });
    PackedNumbers records;
    Cycle start = 0;
    for (const StallRecord& record : log.stalls()) {
        const auto related = tables.related().of(record);
        records.add(
            {record.shape, record.start - start, record.end - record.start, related.size()});
        start = record.start;
        if (related.empty()) continue;
        // The distance to the first of them, with its sign in the lowest bit.
        const std::ptrdiff_t distance = related.front() - &record;
        records.add({static_cast<std::uint64_t>(2 * std::abs(distance) + (distance < 0 ? 1 : 0))});
    }
    json.member("recordCount", log.stalls().size()).member("records", records.text());
}

void write_excerpts(JsonWriter& json, const Image& image, const std::deque<Excerpt>& excerpts) {
    const Lanes lanes(image);
    json.key("lanes").objects(lanes.agents(), [&](AgentId agent) {
        json.member("tile", tile_key(tile_of(image, agent)))
            .member("name", lane_name(image, agent));
        json.member("subject", lane_subject(image, agent));
    });
    json.key("excerpts").objects(excerpts, [&](const Excerpt& excerpt) {
        write_excerpt(json, excerpt, lanes);
    });
}

}  // namespace aiestall
