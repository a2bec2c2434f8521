#include "sim/input/mlir/lower/overlay_sections.h"

#include <fmt/format.h>

#include <algorithm>

#include <cstdio>
#include "sim/input/common/constraint_reader.h"
#include "sim/input/common/keywords.h"
#include "sim/input/common/locations.h"
#include "sim/mapping/allocator.h"

namespace aiestall::mlir {
namespace {

/// The ids in `table` whose names fit `pattern`; at least one.
template <class Row>
std::vector<Id<Row>> all_named(const Image& image, const Table<Row>& table,
                               const std::string& pattern, const char* noun,
                               const Location& where) {
    std::vector<Id<Row>> found;
    std::vector<std::string> names;
    for (const Id<Row> id : table.ids()) {
        if (matches(pattern, names.emplace_back(image.name(table[id].label)))) found.push_back(id);
    }
    if (found.empty())
        throw InputError(where, fmt::format("unknown {} '{}'", noun, pattern),
                         suggest(pattern, names, std::string(noun) + 's'));
    return found;
}

std::vector<LockId> locks_at(ImageBuilder& builder, const Node& node, const Scope& scope) {
    if (!node.is_map())
        return all_named(builder.image, builder.image.locks, read_text(node, scope), "lock",
                         node.where);
    Fields fields(node, "a lock", {"tile", "id"}, scope, builder.diagnostics);
    fields.require("tile", "[2, 0]");
    fields.require("id", "1");
    const std::optional<Tile> numbers = fields.read("tile", read_coordinates);
    const std::optional<std::int64_t> id = fields.integer<std::int64_t>("id", {0, INT32_MAX});
    fields.abandon_if_faulty();
    Tile tile = builder.image.device.tile_at(numbers->column, std::max(numbers->row, 0));
    if (builder.moved_tiles.contains(tile)) tile = builder.moved_tiles.at(tile);
    const auto found = builder.lock_numbers.find({tile, *id});
    if (found == builder.lock_numbers.end() || numbers->row < 0)
        throw InputError(
            node.where,
            fmt::format("aie.tile({}, {}) has no lock {}", numbers->column, numbers->row, *id),
            "give the numbers that the tile has in the file");
    return {found->second};
}

void move_buffer(ImageBuilder& builder, const Node& entry, const Scope& scope) {
    Image& image = builder.image;
    const Node& node =
        entry.is_list() && entry.children.size() == 1 ? entry.children.front() : entry;
    for (const BufferId id :
         all_named(image, image.buffers, entry.key, "buffer", entry.key_where)) {
        Buffer& buffer = image.buffers[id];
        if (image.sets[buffer.set].kind == BufferSet::Kind::system)
            throw InputError(entry.key_where, fmt::format("'{}' cannot be moved", image.name(id)),
                             "its place is its aie.core's to give; move the other buffer");
        // A buffer keeps its tile, so either way of numbering that will do.
        Node place = node;
        if (const Node* named = node.find("tile")) {
            const Tile tile = read_coordinates(*named, scope);
            if (tile.column != buffer.tile.column ||
                (tile.row != buffer.tile.row && tile.row != buffer.tile.written_row))
                throw InputError(
                    node.where,
                    fmt::format("'{}' cannot leave {}", image.name(id), tile_phrase(buffer.tile)),
                    "give only 'bank' or 'address'; 'tiles' moves a whole tile");
            std::erase_if(place.children,
                          [](const Node& member) { return fold(member.key) == "tile"; });
            if (place.children.empty()) continue;
        }
        Fields fields(place, "a location", keywords::kLocation, scope, builder.diagnostics);
        RequestedPlace requested =
            read_requested_place(fields, node.where, image.device, buffer.tile);
        requested.tile = buffer.tile;
        buffer.requested = requested;
        image.sets[buffer.set].names.front().placed = true;
    }
}

/// A core's name stands for all of its kernels.
std::vector<Named> find_names(const ImageBuilder& builder, const std::string& pattern,
                              const Location& where) {
    const Image& image = builder.image;
    std::vector<Named> found;
    std::vector<std::string> known;
    const auto offer = [&](Named named, const std::string& alias = {}) {
        if (matches(pattern, known.emplace_back(named.name)) || pattern == alias)
            found.push_back(std::move(named));
    };
    for (const KernelId id : image.kernels.ids())
        offer({Named::Kind::kernel, id.index, image.name(id), image.tile_of(id)},
              builder.name_of(image.tile_of(id)));
    for (const Buffer& buffer : image.buffers)
        offer({Named::Kind::memory, buffer.set.index, image.name(buffer.label)});
    for (const IoPortId id : image.io_ports.ids())
        offer({Named::Kind::io, id.index, image.name(image.io_ports[id].label)});
    if (found.empty())
        throw InputError(where, fmt::format("unknown name '{}'", pattern),
                         suggest(pattern, known, "names"));
    return found;
}

void set_depths(Fifo& fifo, const Node& node, const Scope& scope) {
    fifo.has_one_depth = !node.is_list();
    if (node.is_list() && node.children.size() != fifo.ends.size())
        throw InputError(
            node.where,
            fmt::format("'{}' has {} for {}", fifo.name, counted(node.children.size(), "depth"),
                        counted(fifo.ends.size(), "end")),
            "give the producer's and then each consumer's, or one number");
    for (std::size_t index = 0; index < fifo.ends.size(); ++index) {
        Fifo::End& end = fifo.ends[index];
        end.depth = read_integer(node.is_list() ? node.children[index] : node, scope,
                                 {end.tile.is_shim() ? 0 : 1, limits::kFifoDepth});
    }
}

}  // namespace

void read_tile_moves(ImageBuilder& builder, const Blocks& device, const Node* section,
                     const Scope& scope) {
    if (members_of(section).empty()) return;
    const Device& hardware = builder.image.device;
    const auto on_array = [&](std::int64_t column, std::int64_t row) {
        return column >= 0 && column < builder.image.usable_columns() && row >= 0 &&
                       row <= hardware.memory_tile_rows + hardware.rows
                   ? std::optional(
                         hardware.tile_at(static_cast<int>(column), static_cast<int>(row)))
                   : std::nullopt;
    };
    const bool moves_a_dma = !std::ranges::all_of(
        section->children, [](const Node& entry) { return entry.key.starts_with("core"); });
    std::map<std::string, Tile> declared;
    std::map<Tile, std::string> in_use;
    walk(device, [&](const Op& op) {
        if (op.name == "aie.switchbox" || op.name == "aie.configurecascade" ||
            (op.name == "aiex.npu.sync" && moves_a_dma) || op.name == "aiex.npu.pushqueue" ||
            op.name == "aiex.npu.writebd" ||
            (op.name.ends_with("write32") && !op.attribute("buffer")))
            throw InputError(
                section->where,
                fmt::format("no tile can move, since the '{}' in line {} holds only where they are",
                            op.spelling, op.where.line),
                "give the file before it is lowered");
        if (const auto placed = builder.placed_tiles.find(&op);
            placed != builder.placed_tiles.end())
            declared[in_use[placed->second] = builder.name_of(placed->second)] = placed->second;
        const std::vector<Terms> arguments =
            op.name == "aie.tile" ? op.arguments() : std::vector<Terms>{};
        if (arguments.size() != 2 || arguments[0].empty() || arguments[1].empty()) return;
        if (const auto tile = on_array(literal(arguments[0][0]).value_or(-1),
                                       literal(arguments[1][0]).value_or(-1)))
            declared[in_use[*tile] = builder.name_of(*tile)] = *tile;
    });
    std::vector<std::string> names;
    for (const auto& entry : declared) names.push_back(entry.first);
    std::vector<std::pair<const Node*, Tile>> moves;
    for (const Node& entry : members_of(section)) {
        if (entry.is_absent()) continue;
        if (!declared.contains(entry.key))
            throw InputError(entry.key_where, fmt::format("unknown tile '{}'", entry.key),
                             suggest(entry.key, names, "tiles"));
        const Tile from = declared.at(entry.key);
        const Tile numbers = read_coordinates(entry, scope);
        const std::optional<Tile> to = on_array(numbers.column, numbers.row);
        if (!to || to->kind != from.kind)
            throw InputError(
                entry.where,
                fmt::format("'{}' cannot go to aie.tile({}, {}), {}", entry.key, numbers.column,
                            numbers.row,
                            to ? "a tile of another kind" : "which its aie.device lacks"),
                fmt::format(
                    "give a tile of its own kind, in columns 0 to {}; rows count as in the file",
                    builder.image.usable_columns() - 1));
        in_use.erase(from);
        moves.emplace_back(&entry, *to);
    }
    for (const auto& [entry, to] : moves) {
        if (const auto [other, is_free] = in_use.try_emplace(to, entry->key); !is_free)
            throw InputError(entry->where,
                             fmt::format("'{}' cannot go to {}, where '{}' is", entry->key,
                                         written_tile(to), other->second),
                             "move that one too, or choose a free tile");
        builder.moved_tiles[declared.at(entry->key)] = to;
    }
}

void read_fifo_depths(ImageBuilder& builder, Fifos& fifos, const Node* section,
                      const Scope& scope) {
    for (const Node& entry : members_of(section)) {
        if (entry.is_absent()) continue;
        Fields fields(entry, "an object FIFO", {"depth"}, scope, builder.diagnostics);
        const Node* depth = fields.find("depth");
        fields.abandon_if_faulty();
        std::vector<std::string> names;
        bool is_known = false;
        for (Fifo& fifo : fifos.all) {
            if (!matches(entry.key, names.emplace_back(fifo.name))) continue;
            is_known = true;
            if (depth != nullptr) set_depths(fifo, *depth, scope);
        }
        if (!is_known)
            throw InputError(entry.key_where, fmt::format("unknown object FIFO '{}'", entry.key),
                             names.empty() ? "this file has none; give the one before it is lowered"
                                           : suggest(entry.key, names, "FIFOs"));
    }
}

void read_releases(ImageBuilder& builder, const Node* section, const Scope& scope) {
    MainProgram program;
    for (const Node& entry : items_of(section)) {
        builder.diagnostics.attempt([&] {
            Fields fields(entry, "a release", {"lock", "value"}, scope, builder.diagnostics);
            const Node* lock = fields.require("lock", "start");
            const int value =
                fields.integer<int>("value", {0, builder.image.device.lock_max_value}).value_or(1);
            fields.abandon_if_faulty();
            for (const LockId id : locks_at(builder, *lock, scope))
                program.steps.push_back(
                    {step::Release{{{id}, value}}, {}, builder.add_label("release", entry.where)});
        });
    }
    if (!program.steps.empty())
        builder.image.hosts.add({builder.add_label("host", section->where), std::move(program)});
}

std::vector<edit::Allocation> read_allocations(const Reallocation& known, const Node* order,
                                               const Node* cores, const Scope& scope,
                                               Diagnostics& diagnostics) {
    std::vector<edit::Allocation> changes;
    for (const Node& item : items_of(order)) {
        if (changes.empty()) changes.emplace_back();
        const std::string name = read_text(item, scope);
        if (std::ranges::count(known.fifos(), name) == 0)
            throw InputError(item.where, fmt::format("unknown object FIFO '{}'", name),
                             suggest(name, known.fifos(), "FIFOs"));
        if (std::ranges::count(changes.front().order, name) > 0)
            throw InputError(item.where, fmt::format("'{}' is listed twice", name),
                             "name each FIFO once");
        changes.front().order.push_back(name);
    }
    for (const Node& entry : members_of(cores)) {
        if (entry.is_absent()) continue;
        Fields fields(entry, "a core", {"allocation_scheme", "stack_size"}, scope, diagnostics);
        edit::Allocation change{.stack_bytes = fields.integer<Bytes>("stack_size", {1, INT32_MAX})};
        if (const auto scheme = fields.choice("allocation_scheme", kAllocationSchemes))
            change.scheme = kAllocationSchemes[*scheme];
        fields.abandon_if_faulty();
        std::vector<std::string> names;
        for (const auto& core : known.cores()) {
            if (matches(entry.key, names.emplace_back(core.first)))
                change.cores.push_back(core.first);
        }
        if (change.cores.empty())
            throw InputError(entry.key_where, fmt::format("unknown core '{}'", entry.key),
                             suggest(entry.key, names, "cores"));
        changes.push_back(std::move(change));
    }
    return changes;
}

Version read_version(const Node& node, const Scope& scope) {
    const std::string text = read_text(node, scope);
    int year = 0;
    int month = 0;
    int day = 0;
    if (std::sscanf(text.c_str(), "%4d-%2d-%2d", &year, &month, &day) != 3 ||
        text != fmt::format("{:04}-{:02}-{:02}", year, month, day) || year < 2021 || month < 1 ||
        month > 12 || day < 1 || day > 31)
        throw InputError(node.where, fmt::format("mlir_aie cannot be '{}'", text),
                         "give the date of your mlir-aie, as in 2026-08-14");
    return Version::of_date(10000 * year + 100 * month + day);
}

void read_placements(ImageBuilder& builder, const Node* section, const Scope& scope) {
    if (members_of(section).empty()) return;
    const std::size_t errors = builder.diagnostics.error_count();
    for (const Node& entry : members_of(section)) {
        if (!entry.is_absent())
            builder.diagnostics.attempt([&] { move_buffer(builder, entry, scope); });
    }
    if (builder.diagnostics.error_count() == errors) allocate(builder.image, builder.diagnostics);
    if (builder.diagnostics.error_count() != errors) return;
    // With every address given, mlir-aie's scheme only checks them.
    for (Buffer& buffer : builder.image.buffers)
        buffer.requested = {buffer.tile, {}, buffer.address, buffer.requested.where};
    allocate_as_mlir_aie(builder.image, builder.allocation, builder.diagnostics);
}

void read_constraints(ImageBuilder& builder, const Node* section, const Scope& scope) {
    const auto find = [&](const std::string& pattern, const Location& where) {
        return find_names(builder, pattern, where);
    };
    for (const WrittenConstraint& written : aiestall::read_constraints(
             section, find, builder.image.device, scope, builder.diagnostics)) {
        Constraint constraint{written.rule};
        std::set<BufferSetId> sets;
        for (const Named& subject : written.subjects) {
            if (subject.kind == Named::Kind::kernel) constraint.kernels.push_back({subject.index});
            if (subject.kind == Named::Kind::io) constraint.io_ports.push_back({subject.index});
            if (subject.kind == Named::Kind::memory) sets.insert({subject.index});
        }
        constraint.sets.assign(sets.begin(), sets.end());
        builder.image.constraints.add(std::move(constraint));
    }
}

}  // namespace aiestall::mlir
