#include "sim/input/mlir/lower/overlay_sections.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/common/keywords.h"
#include "sim/input/common/locations.h"
#include "sim/input/graph/yaml/sections.h"
#include "sim/mapping/allocator.h"

namespace aiestall::mlir {
namespace {

/// The ids in `table` whose names fit `pattern`; at least one.
template <class Row, class NameOf>
std::vector<Id<Row>> all_named(const Table<Row>& table, const NameOf& name_of,
                               const std::string& pattern, const char* noun,
                               const Location& where) {
    std::vector<Id<Row>> found;
    std::vector<std::string> names;
    for (const Id<Row> id : table.ids()) {
        if (matches(pattern, names.emplace_back(name_of(id)))) found.push_back(id);
    }
    if (found.empty())
        throw InputError(where, fmt::format("unknown {} '{}'", noun, pattern),
                         suggest(pattern, names, std::string(noun) + 's'));
    return found;
}

template <class Row>
std::vector<Id<Row>> all_named(const Image& image, const Table<Row>& table,
                               const std::string& pattern, const char* noun,
                               const Location& where) {
    return all_named(
        table, [&](Id<Row> id) { return image.name(table[id].label); }, pattern, noun, where);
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
    const Tile tile = builder.image.device.tile_at(numbers->column, std::max(numbers->row, 0));
    const auto found = builder.lock_numbers.find({tile, *id});
    if (found == builder.lock_numbers.end() || numbers->row < 0)
        throw InputError(
            node.where,
            fmt::format("aie.tile({}, {}) has no lock {}", numbers->column, numbers->row, *id),
            "here alone, a tile has the file's own numbers");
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
        Fields fields(node, "a location", keywords::kLocation, scope, builder.diagnostics);
        RequestedPlace requested =
            read_requested_place(fields, node.where, image.device, buffer.tile);
        if (requested.tile != buffer.tile)
            throw InputError(
                node.where,
                fmt::format("'{}' cannot leave {}", image.name(id), tile_phrase(buffer.tile)),
                "its tile is written in the MLIR; give only 'bank' or 'address'");
        requested.tile = buffer.tile;
        buffer.requested = requested;
    }
}

Constraint read_constraint(ImageBuilder& builder, const Node& node, const Scope& scope) {
    const Image& image = builder.image;
    Fields fields(node, "a constraint on MLIR",
                  {"apart", "together", "kernel", "stall", "max_percent"}, scope,
                  builder.diagnostics);
    fields.abandon_if_faulty();
    const Node* apart = fields.find("apart");
    const Node* together = fields.find("together");
    const Node* kernel = fields.find("kernel");
    if (std::ranges::count(std::array{apart, together, kernel}, nullptr) != 2)
        throw InputError(node.where, "a constraint has one of 'apart', 'together' and 'kernel'",
                         "write it as in: {apart: [a, b]}");
    const Node& subjects = apart != nullptr ? *apart : together != nullptr ? *together : *kernel;
    Constraint constraint{{apart != nullptr      ? Rule::Kind::apart
                           : together != nullptr ? Rule::Kind::together
                                                 : Rule::Kind::stall,
                           node.where}};
    std::vector<std::string> names;
    for (const Node& subject : subjects.is_list() ? items_of(&subjects) : std::span(&subjects, 1)) {
        const std::string& pattern = names.emplace_back(read_text(subject, scope));
        if (kernel != nullptr) {
            std::ranges::copy(all_named(image, image.kernels, pattern, "kernel", subject.where),
                              std::back_inserter(constraint.kernels));
            continue;
        }
        for (const BufferId id :
             all_named(image, image.buffers, pattern, "buffer", subject.where)) {
            if (std::ranges::count(constraint.sets, image.buffers[id].set) == 0)
                constraint.sets.push_back(image.buffers[id].set);
        }
    }
    constraint.rule.text =
        join(names) + (apart != nullptr ? " must be in different banks" : " must be in one bank");
    if (kernel != nullptr) read_stall_limit(fields, join(names), constraint.rule);
    fields.abandon_if_faulty();
    return constraint;
}

}  // namespace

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
    for (const Node& entry : items_of(section))
        builder.diagnostics.attempt(
            [&] { builder.image.constraints.add(read_constraint(builder, entry, scope)); });
}

}  // namespace aiestall::mlir
