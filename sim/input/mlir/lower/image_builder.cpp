#include "sim/input/mlir/lower/image_builder.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall::mlir {

StreamEnd dma_end(Tile tile, Terms direction, Terms number, const Op& op) {
    if (direction.empty() || (!direction[0].is_word("MM2S") && !direction[0].is_word("S2MM")))
        op.fail("this channel has no direction", "S2MM writes memory, and MM2S reads it");
    return {tile, StreamEnd::Kind::dma,
            static_cast<unsigned>(integer_in(number, 0, 15, "a channel", op)),
            direction[0].is_word("MM2S")};
}

LabelId ImageBuilder::site_of(const Op& op) {
    LabelId& site = sites_[&op];
    if (!site) site = add_label(std::string(op.spelling), op);
    return site;
}

void ImageBuilder::omit(const Op& op, std::string what, std::string remedy,
                        Omission::Matters matters) {
    if (std::ranges::any_of(image.omissions, [&](const Omission& known) {
            return known.where.line == op.where.line;
        }))
        return;
    diagnostics.warn(op.where, "skipped", what, remedy);
    image.omissions.push_back({op.where, std::move(what), std::move(remedy), matters});
}

Value ImageBuilder::operand(Terms terms, const Names& scope, Value::Kind kind, const char* what,
                            const Op& op) const {
    Value value;
    if (!terms.empty() && terms.front().kind == Term::Kind::symbol) {
        if (const auto found = symbols.find(terms.front().text); found != symbols.end())
            value = found->second;
    } else if (!terms.empty()) {
        value = scope.value(terms.front(), op);
    }
    if (value.kind == kind || (kind == Value::Kind::buffer && value.kind == Value::Kind::ddr))
        return value;
    op.fail(fmt::format("'{}' needs {} where it has '{}'", op.spelling, what,
                        terms.empty() ? "" : terms.front().text.substr(0, 60)),
            "check the name, and the order of the operands");
}

Tile ImageBuilder::tile_in(Terms terms, const Op& op) const {
    const Value tile = operand(terms, names, Value::Kind::tile, "a tile", op);
    return image.device.tile_at(static_cast<int>(tile.index), static_cast<int>(tile.turn));
}

std::string ImageBuilder::name_of(Tile tile) const {
    const auto moved = std::ranges::find(moved_tiles, tile, &std::pair<const Tile, Tile>::second);
    if (moved != moved_tiles.end()) tile = moved->first;
    return fmt::format("{}_{}_{}",
                       tile.is_compute() ? "core"
                       : tile.is_shim()  ? "shim"
                                         : "memtile",
                       tile.column, tile.written_row);
}

std::string ImageBuilder::name_of(const StreamEnd& end) const {
    const std::string tile = name_of(end.tile);
    const char* way = end.is_source ? "out" : "in";
    switch (end.kind) {
    case StreamEnd::Kind::dma:
        return fmt::format("{}.{}{}", tile, end.is_source ? "MM2S" : "S2MM", end.number);
    case StreamEnd::Kind::core: return fmt::format("{}.stream_{}{}", tile, way, end.number);
    case StreamEnd::Kind::plio:
        return fmt::format("{}.plio_{}{}", tile, end.is_source ? "in" : "out", end.number);
    default: return fmt::format("{}.cascade_{}", tile, way);
    }
}

BufferId ImageBuilder::add_buffer(const std::string& name, Tile tile, std::int64_t bytes,
                                  const Op& op) {
    if (tile.is_shim())
        op.fail(fmt::format("{} has no memory for '{}'", tile_phrase(tile), name),
                "a buffer in DDR is an aie.external_buffer");
    if (image.buffers.size() == limits::kBuffers)
        op.fail(fmt::format("the design has over {} buffers", grouped(limits::kBuffers)),
                "lower the FIFOs' depths");
    const BufferId id{image.buffers.size()};
    if (!symbols.try_emplace(name, Value{.kind = Value::Kind::buffer, .index = id.index}).second)
        op.fail(fmt::format("the name '{}' is repeated", name),
                "give each buffer and lock its own");
    const LabelId label = add_label(name, op);
    const auto size = static_cast<Bytes>(std::min<std::int64_t>(bytes, INT32_MAX));
    const BufferSetId set = image.sets.add(
        {.kind = tile.is_compute() ? BufferSet::Kind::buffer : BufferSet::Kind::shared,
         .names = {{label}},
         .buffers = {id},
         .homes = {tile}});
    regions_.push_back(image.regions.add({Region::Kind::data, label, id, 0, size}));
    return image.buffers.add({label, set, size, tile, 0, {.tile = tile, .where = op.where}});
}

LockId ImageBuilder::add_lock(const std::string& name, Tile tile, int initial, const Op& op) {
    if (std::cmp_greater(initial, image.device.lock_max_value))
        finding(op.where, "locks", fmt::format("lock '{}' cannot start at {}", name, initial),
                fmt::format("on {} a lock counts to {}", image.device.name,
                            image.device.lock_max_value));
    const LockId id = image.locks.add({tile, initial, {}, add_label(name, op.where)});
    symbols.try_emplace(name, Value{.kind = Value::Kind::lock, .index = id.index});
    return id;
}

Value ImageBuilder::add_ddr_buffer(const ShapedType& type) {
    constexpr std::int64_t kPage = 4096;
    const std::int64_t address = next_ddr_address_;
    next_ddr_address_ = (address + round_up(type.bytes(), kPage)) % (std::int64_t{1} << 32U);
    return {
        .kind = Value::Kind::ddr, .turn = address, .number = {type.is_dynamic ? 0 : type.bytes()}};
}

Endpoint ImageBuilder::add_shim_port(const StreamEnd& end, LabelId label, const Op& op) {
    const Device& device = image.device;
    const bool uses_ddr = end.kind == StreamEnd::Kind::dma;
    if (uses_ddr ? !device.has_noc(end.tile.column) : !device.has_plio(end.tile.column)) {
        finding(op.where, "channels",
                fmt::format("{} has no {}", tile_phrase(end.tile), uses_ddr ? "DMA" : "PLIO"),
                uses_ddr ? fmt::format("those that reach DDR are in the columns {}",
                                       fmt::join(device.noc_columns, ", "))
                         : "use a column that faces programmable logic");
    }
    IoPort port{.label = label,
                .is_input = end.is_source,
                .column = end.tile.column,
                .beat_words = device.stream_words(),
                .clock = device.clock,
                .channel = end.number};
    if (uses_ddr && !device.controllers.empty()) {
        port.kind = IoKind::shim_dma;
        port.ddr = {.writes = !end.is_source,
                    .controllers = device.default_controllers(),
                    .interleave = device.noc.default_interleave,
                    .span = device.controllers.begin()->memory.capacity(),
                    .burst = device.gmio_max_burst,
                    .outstanding = device.gmio_outstanding,
                    .is_address_open = true,
                    .page_seed = device.noc.scatters_pages ? 1U : 0U};
    } else if (uses_ddr) {
        op.fail(fmt::format("{} has no DDR for this shim channel", device.name),
                "use a device that has");
    }
    return {AgentId::of(image.io_ports.add(std::move(port)))};
}

Endpoint ImageBuilder::endpoint(const StreamEnd& end, const Op& op) {
    if (const auto known = endpoints.find(end); known != endpoints.end()) return known->second;
    const Device& device = image.device;
    const std::string name = name_of(end);
    const std::string owner = name_of(end.tile);
    const LabelId label =
        image.labels.add({name, op.where, owner, name.substr(owner.size() + 1), {}, true});
    const bool is_dma = end.kind == StreamEnd::Kind::dma;
    const unsigned ports = !is_dma              ? device.core_stream_ports
                           : end.tile.is_shim() ? device.gmio_channels
                                                : device.shape_of(end.tile).dma_channels;
    if (end.kind <= StreamEnd::Kind::core && end.number >= ports) {
        finding(op.where, "channels",
                fmt::format("too many channels in {}: there is no {}", tile_phrase(end.tile), name),
                fmt::format("it has {} each way",
                            counted(ports, is_dma ? "DMA channel" : "core stream")));
    }
    if (end.tile.is_shim() && (is_dma || end.kind == StreamEnd::Kind::plio))
        return endpoints[end] = add_shim_port(end, label, op);
    if (is_dma) {
        const auto direction = end.is_source ? Channel::Direction::mm2s : Channel::Direction::s2mm;
        return endpoints[end] = {AgentId::of(
                   image.channels.add({label, label, end.tile, direction, end.number}))};
    }
    if (!cores.contains(end.tile) || end.kind == StreamEnd::Kind::plio)
        op.fail(fmt::format("{} has nothing to serve {}", tile_phrase(end.tile), name),
                "a Core port or a cascade needs an aie.core in its tile, and a PLIO a shim");
    return endpoints[end] = {AgentId::of(cores.at(end.tile)),
                             image.stream_ports.add(
                                 {label, {}, end.is_source, end.kind == StreamEnd::Kind::cascade})};
}

std::vector<Task>& ImageBuilder::tasks_of(AgentId channel) {
    return channel.io() ? image.io_ports[channel.io()].tasks
                        : image.channels[channel.channel()].tasks;
}

void ImageBuilder::rename(AgentId channel, std::string_view name) {
    if (!channel.io()) return;
    const bool is_taken = std::ranges::any_of(
        image.io_ports, [&](const IoPort& port) { return image.name(port.label) == name; });
    if (!is_taken) image.labels[image.io_ports[channel.io()].label].name = name;
}

void ImageBuilder::need_reach(Tile user, bool is_core, Tile tile, LabelId what, const Op& op) {
    const bool is_beside = user.kind == Tile::Kind::memory && tile.kind == user.kind &&
                           tile.row == user.row && std::abs(tile.column - user.column) == 1;
    if (tile == user || is_beside ||
        (is_core && std::ranges::count(image.device.reach_of(user), tile) > 0))
        return;
    diagnostics.add(
        {op.where,
         fmt::format("'{}' in {} is out of reach of the {} of {}", image.name(what),
                     tile_phrase(tile), is_core ? "core" : "DMA", tile_phrase(user)),
         is_core ? "that core reaches " + either_tile(image.device.reach_of(user))
                 : "a DMA sees only its own tile, and a memory tile's those to its east and west",
         Severity::error,
         "unreachable",
         {image.name(what)}});
}

void ImageBuilder::need_reach(const StreamEnd& channel, Tile tile, LabelId what, const Op& op) {
    need_reach(channel.tile, false, tile, what, op);
    if (channel.tile.kind == Tile::Kind::memory && tile != channel.tile &&
        channel.number >= kChannelsThatReachNeighbours)
        finding(op.where, "unreachable",
                fmt::format("'{}' in {} is out of reach of {}", image.name(what), tile_phrase(tile),
                            name_of(channel)),
                fmt::format(
                    "only a memory tile's channels 0 to {} reach its neighbours' memory and locks",
                    kChannelsThatReachNeighbours - 1));
}

void ImageBuilder::meet_unknown(const Op& op, const Names& scope, bool is_executed) {
    bool may_matter = !op.regions.empty() || (is_executed && op.name.starts_with("aie"));
    walk(Terms(op.terms), [&](const Term& term) {
        const Value* value = term.kind == Term::Kind::value ? scope.find(term.text) : nullptr;
        const bool names_hardware =
            (value != nullptr && value->kind >= Value::Kind::tile) ||
            (term.kind == Term::Kind::symbol && (is_executed || op.name.starts_with("aie")));
        may_matter = may_matter || names_hardware || term.kind == Term::Kind::block;
    });
    if (may_matter)
        op.fail(fmt::format("unknown operation '{}', which could affect timing", op.spelling),
                "docs/mlir.md lists what can stand here; remove it, or give the file after it is "
                "lowered");
    diagnostics.warn(op.where, "skipped",
                     fmt::format("unknown operation '{}' is skipped", op.spelling),
                     "it touches no tile, buffer, lock or stream");
}

std::map<BufferId, std::set<CoreId>> cores_by_buffer(const ImageBuilder& builder) {
    std::map<BufferId, std::set<CoreId>> users;
    for (const auto& entry : builder.bodies_and_stacks) {
        const auto note = [&](const Term& term) {
            const auto symbol = builder.symbols.find(term.text);
            const Value* value =
                symbol != builder.symbols.end() ? &symbol->second : builder.names.find(term.text);
            if (value != nullptr && value->kind == Value::Kind::buffer)
                users[{value->index}].insert(entry.first);
        };
        walk(entry.second.first->regions.front(),
             [&](const Op& op) { walk(Terms(op.terms), note); });
    }
    return users;
}

bool is_view(const Op& op) {
    const auto names = {"memref.subview",        "memref.view",        "memref.reinterpretcast",
                        "memref.collapseshape",  "memref.expandshape", "memref.cast",
                        "memref.memoryspacecast"};
    return std::ranges::count(names, op.name) > 0;
}

bool is_ignored(const Op& op) {
    return op.name.starts_with("aie.trace") || op.name == "aie.wire" || op.name == "aie.end" ||
           op.name == "memref.global" || op.name == "memref.assumealignment" ||
           op.name == "memref.dealloc" || op.name == "aie.bdchain" ||
           op.name.starts_with("aiex.npu.assertbd") || op.name == "aiex.scratchpadparameter" ||
           op.name == "aie.debug" || op.name == "aie.event" || op.name == "llvm.intr.assume";
}

}  // namespace aiestall::mlir
