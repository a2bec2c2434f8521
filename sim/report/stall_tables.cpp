#include "sim/report/stall_tables.h"

#include <algorithm>

#include "sim/analysis/names.h"

namespace aiestall {
namespace {

std::string record_name(const StallRecord& record) {
    const CoreState kind = record.stall.kind;
    const char* prefix = record.stall.agent.channel() ? "DMALS"
                         : kind == CoreState::memory  ? "MS"
                         : kind == CoreState::stream  ? "SS"
                         : kind == CoreState::cascade ? "CS"
                                                      : "LS";
    return fmt::format("{}_{}", prefix, record.number);
}

}  // namespace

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

void StallTables::write_times(CsvWriter& csv, const StallRecord& record) const {
    const Frequency& clock = image_.device.clock;
    csv.number(clock.time_of(record.start))
        .number(clock.time_of(record.end) - clock.time_of(record.start));
}

void StallTables::write_core_stalls(
    std::ostream& out, CoreState kind, std::string_view more_columns,
    const std::function<void(CsvWriter&, const StallRecord&)>& finish_row) const {
    CsvWriter csv(out,
                  fmt::format("NAME,Stalled Tile,Stalled Kernel,Start (ps),Duration (ps),PC,{}",
                              more_columns));
    for (const StallRecord& record : log_.stalls()) {
        const Stall& stall = record.stall;
        if (!stall.agent.core() || stall.kind != kind) continue;
        csv.text(record_name(record)).text(tile_cell(tile_of(image_, stall.agent)));
        csv.text(stall.in_wrapper ? "_main" : kernel_cell(stall.kernel));
        write_times(csv, record);
        csv.number(stall.position * kBundleBytes);
        finish_row(csv, record);
        csv.end_row();
    }
}

void StallTables::write_memory_stalls(std::ostream& out) const {
    write_core_stalls(
        out, CoreState::memory, "Bank Conflict,Buffer 1,Buffer 2,Buffer 3",
        [&](CsvWriter& csv, const StallRecord& record) {
            const Stall& stall = record.stall;
            const Tile memory = image_.buffers[image_.regions[stall.parties[0].region].buffer].tile;
            csv.text(fmt::format("MG({},{}):{}", memory.column, memory.row, stall.bank));
            std::vector<std::string> cells;
            for (const Party& party : stall.parties) {
                std::string cell = buffer_cell(party);
                if (std::ranges::count(cells, cell) == 0) cells.push_back(std::move(cell));
            }
            cells.resize(kMaxParties);
            for (const std::string& cell : cells) csv.text(cell);
        });
}

std::string StallTables::related_cell(const StallRecord& record) const {
    std::string cell;
    for (const StallRecord* other : related_.of(record))
        cell += (cell.empty() ? "" : " ") + record_name(*other);
    return cell;
}

// A semaphore has no owner, so the holder is whoever has to release it.
std::string StallTables::holder_cell(const Stall& stall) const {
    std::string cell;
    for (const Peer& peer : log_.peers().releasers(LockId{stall.resource.index})) {
        const ChannelId id = peer.agent.channel();
        const std::string name =
            peer.agent == stall.agent ? ""
            : peer.kernel             ? kernel_cell(peer.kernel)
            : id ? image_.name(image_.channels[id].label) + '/' + channel_name(image_.channels[id])
                 : name_of(image_, peer);
        if (cell.find(name) == std::string::npos) cell += (cell.empty() ? "" : " ") + name;
    }
    return cell;
}

void StallTables::write_link_cells(CsvWriter& csv, const StallRecord& record) const {
    const Stall& stall = record.stall;
    const Peer& far = record.far_end;
    const std::string far_end =
        far.port ? image_.labels[far.port].owner + '/' + image_.labels[far.port].member
                 : name_of(image_, far);
    const bool is_full = stall.resource.kind == Resource::Kind::room;
    csv.text(image_.labels[log_.peers().role(stall.resource, stall.agent).port].member)
        .text(related_cell(record));
    csv.text(is_full ? far_end : "").text(is_full ? "" : far_end);
}

void StallTables::write_stream_stalls(std::ostream& out) const {
    write_core_stalls(
        out, CoreState::stream,
        "Stalled Port,Related Stalls,Full Destination Port,Empty Source Port",
        [&](CsvWriter& csv, const StallRecord& record) { write_link_cells(csv, record); });
}

void StallTables::write_cascade_stalls(std::ostream& out) const {
    write_core_stalls(
        out, CoreState::cascade, "Stalled Port,Related Stalls,Full Destination,Empty Source",
        [&](CsvWriter& csv, const StallRecord& record) { write_link_cells(csv, record); });
}

void StallTables::write_lock_stalls(std::ostream& out) const {
    write_core_stalls(
        out, CoreState::lock, "Type,Buffer,Stalled Port,Lock Holder,Related Stall",
        [&](CsvWriter& csv, const StallRecord& record) {
            const Stall& stall = record.stall;
            const Ring* ring =
                stall.ring ? &image_.cores[stall.agent.core()].program.rings[stall.ring] : nullptr;
            csv.text(ring == nullptr ? ""
                     : ring->writes  ? "Write"
                                     : "Read")
                .text(buffer_cell(stall.parties[0]));
            csv.text(ring == nullptr ? "" : image_.labels[ring->port].member)
                .text(holder_cell(stall))
                .text(related_cell(record));
        });
}

void StallTables::write_dma_stalls(std::ostream& out) const {
    CsvWriter csv(out,
                  "NAME,TILE,DMA CHANNEL,STALLED INSTANCE,STALLED PORT,START (PS),DURATION "
                  "(PS),RELATED STALLS,BUFFER,LOCK HOLDER");
    for (const StallRecord& record : log_.stalls()) {
        if (!record.stall.agent.channel()) continue;
        const Channel& channel = image_.channels[record.stall.agent.channel()];
        const Label& port = image_.labels[channel.port];
        csv.text(record_name(record))
            .text(tile_cell(channel.tile))
            .text(channel_name(channel))
            .text(port.owner)
            .text(port.member);
        write_times(csv, record);
        csv.text(related_cell(record))
            .text(buffer_cell(record.stall.parties[0]))
            .text(holder_cell(record.stall))
            .end_row();
    }
}

void StallTables::write_beats(std::ostream& out, IoPortId port) const {
    CsvWriter csv(out, "TIME_NS,TLAST");
    for (const BeatRecord& beat : log_.beats()) {
        if (beat.port == port)
            csv.number(static_cast<double>(beat.time) / 1000).number(beat.last ? 1 : 0).end_row();
    }
}

}  // namespace aiestall
