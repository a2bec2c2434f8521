#include "sim/report/tables/stall_tables.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>

#include "sim/analysis/names.h"
#include "sim/report/sentences/phrases.h"
#include "sim/report/tables/csv.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

StallTable core_table(const char* kind, const char* prefix, const std::vector<std::string>& more,
                      std::size_t related_column) {
    StallTable table{
        kind,
        prefix,
        {"NAME", "Stalled Tile", "Stalled Kernel", "Start (ps)", "Duration (ps)", "PC"},
        3,
        related_column};
    table.columns.insert(table.columns.end(), more.begin(), more.end());
    return table;
}

/// The text of a row around what differs from record to record: before the start, before the
/// related stalls, and after them.
std::array<std::string, 3> fixed_text(const StallTable& table,
                                      const std::vector<std::string>& cells) {
    std::array<std::string, 3> parts;
    std::size_t part = 0;
    for (std::size_t column = 1; column < cells.size(); ++column) {
        if (column == table.start_column + 1) continue;
        parts[part] += ',' + csv_cell(cells[column]);
        if (column == table.start_column || column == table.related_column) ++part;
    }
    return parts;
}

/// The file's numbers for the stalled tile, and the lines of the lock, stream and buffers.
std::string source_cells(const Image& image, const Stall& stall) {
    std::vector<std::string> lines;
    const auto add = [&](LabelId label) {
        if (std::ranges::count(lines, with_line(image, label)) == 0)
            lines.push_back(with_line(image, label));
    };
    if (stall.resource.kind == Resource::Kind::lock)
        add(image.locks[LockId{stall.resource.index}].label);
    if (const LinkId link = stall.resource.link()) add(image.flows[image.links[link].flow].label);
    for (const Party& party : stall.parties) {
        if (party.region) add(image.buffers[image.regions[party.region].buffer].label);
    }
    return fmt::format(",{},{}", csv_cell(written_tile(tile_of(image, stall.agent))),
                       csv_cell(join(lines, ", ")));
}

}  // namespace

const std::vector<StallTable>& stall_tables() {
    static const std::vector<StallTable> tables{
        core_table("memory", "MS", {"Bank Conflict", "Buffer 1", "Buffer 2", "Buffer 3"}, 0),
        core_table("stream", "SS",
                   {"Stalled Port", "Related Stalls", "Full Destination Port", "Empty Source Port"},
                   7),
        core_table("cascade", "CS",
                   {"Stalled Port", "Related Stalls", "Full Destination", "Empty Source"}, 7),
        core_table("lock", "LS", {"Type", "Buffer", "Stalled Port", "Lock Holder", "Related Stall"},
                   10),
        {"dma",
         "DMALS",
         {"NAME", "TILE", "DMA CHANNEL", "STALLED INSTANCE", "STALLED PORT", "START (PS)",
          "DURATION (PS)", "RELATED STALLS", "BUFFER", "LOCK HOLDER"},
         5,
         7}};
    return tables;
}

std::size_t table_of(const Stall& stall) {
    if (stall.agent.channel()) return kStallStates.size();
    return static_cast<std::size_t>(stall.kind) - static_cast<std::size_t>(CoreState::memory);
}

std::string tile_cell(Tile tile) {
    return fmt::format("{}Tile [{},{}]", tile.is_compute() ? "" : "Memory ", tile.column, tile.row);
}

StallTables::StallTables(const Image& image, const StallLog& log)
    : image_(image), log_(log), related_(image, log) {
    for (const BufferSet& set : image.sets) {
        if (set.kind == BufferSet::Kind::system)
            system_numbers_.emplace(set.buffers.front(), system_numbers_.size() + 1);
    }
}

std::string StallTables::kernel_cell(KernelId id) const {
    const Kernel& kernel = image_.kernels[id];
    return fmt::format("{}.{}.{}", image_.functions[kernel.function].name, kernel.turn,
                       image_.name(id));
}

std::string StallTables::buffer_cell(const Party& party) const {
    if (!party.region) return {};
    const BufferId buffer = image_.regions[party.region].buffer;
    const auto system = system_numbers_.find(buffer);
    if (system == system_numbers_.end()) return image_.name(buffer);
    return fmt::format("system{}+{}", system->second,
                       party.address - image_.buffers[buffer].address);
}

// A semaphore has no owner, so the holder is whoever has to release it.
std::string StallTables::holder_cell(const Stall& stall) const {
    std::string cell;
    for (const Peer& peer : log_.peers().releasers(LockId{stall.resource.index})) {
        const ChannelId id = peer.agent.channel();
        const std::string name =
            peer.agent == stall.agent ? ""
            : peer.kernel             ? kernel_cell(peer.kernel)
            : id && !is_explicit(image_, peer.agent)
                ? image_.name(image_.channels[id].label) + '/' + channel_name(image_.channels[id])
                : name_of(image_, peer);
        if (cell.find(name) == std::string::npos) cell += (cell.empty() ? "" : " ") + name;
    }
    return cell;
}

StallTables::Cells StallTables::memory_cells(const Stall& stall) const {
    const Tile memory = image_.buffers[image_.regions[stall.parties[0].region].buffer].tile;
    Cells cells{fmt::format("MG({},{}):{}", memory.column, memory.row, stall.bank)};
    for (const Party& party : stall.parties) {
        std::string cell = buffer_cell(party);
        if (std::ranges::count(cells, cell) == 0) cells.push_back(std::move(cell));
    }
    cells.resize(1 + kMaxParties);
    return cells;
}

StallTables::Cells StallTables::link_cells(const StallShape& shape) const {
    const Stall& stall = shape.stall;
    const Peer& far = shape.far_end;
    const std::string far_end =
        far.port ? image_.labels[far.port].owner + '/' + image_.labels[far.port].member
                 : name_of(image_, far);
    const bool is_full = stall.resource.kind == Resource::Kind::room;
    return {image_.labels[log_.peers().role(stall.resource, stall.agent).port].member, "",
            is_full ? far_end : "", is_full ? "" : far_end};
}

StallTables::Cells StallTables::lock_cells(const Stall& stall) const {
    if (!stall.ring) return {"", buffer_cell(stall.parties[0]), "", holder_cell(stall), ""};
    const Ring& ring = image_.cores[stall.agent.core()].program.rings[stall.ring];
    return {ring.writes ? "Write" : "Read", buffer_cell(stall.parties[0]),
            image_.labels[ring.port].member, holder_cell(stall), ""};
}

StallTables::Cells StallTables::cells_of(const StallShape& shape) const {
    const Stall& stall = shape.stall;
    const std::string tile = tile_cell(tile_of(image_, stall.agent));
    if (const ChannelId id = stall.agent.channel()) {
        const Channel& channel = image_.channels[id];
        const Label& port = image_.labels[channel.port];
        return {"", tile, channel_name(channel),         port.owner,        port.member, "",
                "", "",   buffer_cell(stall.parties[0]), holder_cell(stall)};
    }
    Cells cells{"", tile, stall.in_wrapper ? "_main" : kernel_cell(stall.kernel),
                "", "",   std::to_string(stall.pc)};
    std::ranges::move(stall.kind == CoreState::memory ? memory_cells(stall)
                      : stall.kind == CoreState::lock ? lock_cells(stall)
                                                      : link_cells(shape),
                      std::back_inserter(cells));
    return cells;
}

void StallTables::write_table(std::ostream& out, std::size_t table) const {
    constexpr std::size_t kBlockBytes = 1U << 16U;
    const std::vector<StallTable>& tables = stall_tables();
    const TileNotation* notation = image_.device.tile_notation;
    std::vector<std::array<std::string, 3>> texts;
    for (const StallShape& shape : log_.shapes()) {
        texts.emplace_back();
        if (table_of(shape.stall) != table) continue;
        texts.back() = fixed_text(tables[table], cells_of(shape));
        if (notation != nullptr) texts.back()[2] += source_cells(image_, shape.stall);
    }
    out << fmt::format(
        "{}{}\n", fmt::join(tables[table].columns, ","),
        notation != nullptr ? fmt::format(",{0} Tile,{0} Lines", notation->language) : "");
    fmt::memory_buffer rows;
    const Frequency& clock = image_.device.clock;
    for (const StallRecord& record : log_.stalls()) {
        const std::array<std::string, 3>& text = texts[record.shape];
        if (text[0].empty()) continue;
        const Picoseconds start = clock.time_of(record.start);
        fmt::format_to(fmt::appender(rows), FMT_COMPILE("{}_{}{}{},{}{}"), tables[table].prefix,
                       record.number, text[0], start, clock.time_of(record.end) - start, text[1]);
        const char* separator = "";
        for (const StallRecord* other : related_.of(record)) {
            fmt::format_to(fmt::appender(rows), FMT_COMPILE("{}{}_{}"),
                           std::exchange(separator, " "),
                           tables[table_of(log_.shape_of(*other).stall)].prefix, other->number);
        }
        rows.append(text[2]);
        rows.push_back('\n');
        if (rows.size() < kBlockBytes) continue;
        out << std::string_view(rows.data(), rows.size());
        rows.clear();
    }
    out << std::string_view(rows.data(), rows.size());
}

void StallTables::write_beats(std::ostream& out, IoPortId port) const {
    CsvWriter csv(out, "TIME_NS,TLAST");
    for (const BeatRecord& beat : log_.beats()) {
        if (beat.port == port)
            csv.number(static_cast<double>(beat.time) / 1000).number(beat.last ? 1 : 0).end_row();
    }
}

}  // namespace aiestall
