#include <algorithm>

#include "sim/input/common/entries.h"
#include "sim/input/common/keywords.h"
#include "sim/input/common/locations.h"
#include "sim/input/graph/yaml/sections.h"
#include "sim/input/graph/yaml/subjects.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

using Kind = Rule::Kind;

std::span<const Node> one_or_many(const Node& node) {
    return node.is_list() ? items_of(&node) : std::span(&node, 1);
}

class ConstraintReader {
public:
    explicit ConstraintReader(const Reading& reading)
        : reading_(reading), design_(reading.design), subjects_(reading.design) {}

    void read(const Node& node) {
        Fields fields(node, "a constraint", keywords::kConstraint, reading_.scope,
                      reading_.diagnostics);
        fields.abandon_if_faulty();
        if (!is_kept(node, reading_.scope)) return;
        const keywords::List& heads = keywords::kConstraintKinds;
        if (std::ranges::count_if(
                heads, [&](const std::string& head) { return node.find(head) != nullptr; }) != 1) {
            throw InputError(node.where, "a constraint needs exactly one of " + join(heads, " or "),
                             "as in {apart: [add.a, add.b]}");
        }
        const auto head = std::ranges::find_if(
            heads, [&](const std::string& key) { return node.find(key) != nullptr; });
        ConstraintNode constraint{{static_cast<Kind>(head - heads.begin()), node.where}};
        Rule& rule = constraint.rule;
        rule.exclusive = fields.flag("exclusive");
        const Node& named = *node.find(*head);
        const std::string names =
            rule.kind == Kind::stamped ? "" : read_subjects(named, constraint);
        if (rule.kind == Kind::apart) {
            const std::size_t halves = fields.choice("halves", {"all", "same", "warn"}).value_or(0);
            rule.same_halves = halves > 0;
            rule.warns_of_opposite_halves = halves == 2;
            rule.text = (constraint.subjects.size() == 1 ? "the halves of " : "") + names +
                        " must be in different banks";
        } else if (rule.kind == Kind::together) {
            rule.text = fmt::format("{} must be in one bank{}", names,
                                    rule.exclusive ? " of their own" : "");
        } else if (rule.kind == Kind::at) {
            rule.text = names + " must be at " + read_locations(fields, rule);
        } else if (rule.kind == Kind::stamped) {
            read_stamp(named, fields, constraint);
        } else if (rule.kind == Kind::stall) {
            read_stall_limit(fields, names, rule);
        } else {
            rule.text = fmt::format(
                "{} must {}be in {}{}", names, rule.kind == Kind::inside ? "" : "not ",
                read_areas(node, fields, rule), rule.exclusive ? ", with no other kernel" : "");
        }
        if (const auto source = fields.read("source", read_text))
            rule.text += " (from " + *source + ')';
        fields.abandon_if_faulty();
        design_.constraints.push_back(std::move(constraint));
    }

private:
    static bool suits(Kind rule, Subject::Kind subject) {
        if (rule == Kind::stall) return subject == Subject::Kind::kernel;
        if (rule == Kind::inside || rule == Kind::outside) return subject != Subject::Kind::stream;
        return subject == Subject::Kind::memory || subject == Subject::Kind::fifo;
    }

    std::string read_subjects(const Node& list, ConstraintNode& constraint) {
        std::vector<std::string> names;
        for (const Node& item : one_or_many(list)) {
            reading_.diagnostics.attempt([&] {
                names.push_back(read_text(item, reading_.scope));
                std::vector<Subject> found = subjects_.find(names.back(), item.where);
                std::erase_if(found, [&](const Subject& subject) {
                    return !suits(constraint.rule.kind, subject.kind);
                });
                if (found.empty()) {
                    throw InputError(
                        item.where,
                        fmt::format("'{}' is not {}", names.back(),
                                    constraint.rule.kind == Kind::stall ? "a kernel"
                                                                        : "something with memory"),
                        constraint.rule.kind == Kind::stall
                            ? "name the kernel alone"
                            : "name a port with memory, or KERNEL.system");
                }
                constraint.subjects.insert(constraint.subjects.end(), found.begin(), found.end());
            });
        }
        if (list.is_list() && list.children.empty())
            throw InputError(list.where, "this list of names is empty",
                             "name what the constraint is about");
        return join(names, " and ", 4);
    }

    std::string read_areas(const Node& node, Fields& fields, Rule& rule) {
        const Scope& scope = reading_.scope;
        std::vector<std::string> places;
        for (const Node& item : items_of(fields.find("tiles"))) {
            const bool is_range =
                item.is_list() && item.children.size() == 2 && item.children[0].is_list();
            const Tile one = read_tile(is_range ? item.children[0] : item, scope, design_.device);
            const Tile other = is_range ? read_tile(item.children[1], scope, design_.device) : one;
            rule.areas.push_back(
                {{std::min(one.column, other.column), std::min(one.row, other.row)},
                 {std::max(one.column, other.column), std::max(one.row, other.row)}});
            places.push_back(one == other
                                 ? tile_phrase(one)
                                 : fmt::format("tiles {} to {}", tile_text(one), tile_text(other)));
        }
        for (const Node& item : items_of(fields.find("columns"))) {
            const std::span<const Node> ends = one_or_many(item);
            if (ends.empty())
                throw InputError(item.where, "this range is empty",
                                 "give a column, or [first, last]");
            const auto column = [&](const Node& end) {
                return static_cast<int>(
                    read_integer(end, scope, {0, design_.device.columns - std::int64_t{1}}));
            };
            const Area& area = rule.areas.emplace_back(
                Area{{column(ends.front()), 0}, {column(ends.back()), INT32_MAX}});
            places.push_back(
                area.low.column == area.high.column
                    ? fmt::format("column {}", area.low.column)
                    : fmt::format("columns {} to {}", area.low.column, area.high.column));
        }
        if (const Node* kernels = fields.find("tile_of")) {
            ConstraintNode hosts{{Kind::stall}};
            places.push_back("the tile of " + read_subjects(*kernels, hosts));
            for (const Subject& host : hosts.subjects)
                rule.areas.push_back({design_.kernels[host.terminal.node].tile,
                                      design_.kernels[host.terminal.node].tile});
        }
        if (places.empty())
            throw InputError(node.where, "the constraint does not say where",
                             "add 'tiles', as in tiles: [[24, 0]]");
        rule.channel = fields.integer("channel", {0, 63});
        return join(places, " or ", 4) +
               (rule.channel ? fmt::format(", on channel {}", *rule.channel) : "");
    }

    std::string read_locations(Fields& fields, Rule& rule) {
        const Node* list = fields.require("locations", "[{bank: 0}, {bank: 1}]");
        fields.abandon_if_faulty();
        std::vector<std::string> places;
        for (const Node& item : one_or_many(*list)) {
            Fields location(item, "a location", keywords::kLocation, reading_.scope,
                            reading_.diagnostics);
            const RequestedPlace& requested = rule.locations.emplace_back(
                read_requested_place(location, item.where, design_.device, {}));
            const std::string spot = requested.address ? fmt::format("{:#x}", *requested.address)
                                     : requested.bank  ? fmt::format("bank {}", *requested.bank)
                                                       : "any address";
            places.push_back(spot + (requested.tile ? " of " + tile_phrase(*requested.tile) : ""));
        }
        return join(places);
    }

    void read_stamp(const Node& copy, Fields& fields, ConstraintNode& constraint) {
        const Node* model = fields.require("like", "top.first");
        fields.abandon_if_faulty();
        const std::string model_name = read_text(*model, reading_.scope);
        const std::string copy_name = read_text(copy, reading_.scope);
        const std::string last_level = model_name.substr(model_name.rfind('.') + 1) + '.';
        for (const Subject& kernel : subjects_.find(model_name + ".*", model->where)) {
            if (kernel.kind != Subject::Kind::kernel) continue;
            const std::string name = subjects_.name_of(kernel);
            const std::size_t member = name.starts_with(model_name)
                                           ? model_name.size()
                                           : name.find(last_level) + last_level.size() - 1;
            const Subject twin =
                subjects_.find(copy_name + name.substr(member), copy.where).front();
            if (twin.kind == Subject::Kind::kernel)
                constraint.subjects.insert(constraint.subjects.end(), {kernel, twin});
        }
        constraint.rule.text = fmt::format("{} must be laid out like {}", copy_name, model_name);
    }

    const Reading& reading_;
    Design& design_;
    Subjects subjects_;
};

}  // namespace

void read_stall_limit(Fields& fields, const std::string& names, Rule& rule) {
    fields.require("stall", "memory");
    fields.require("max_percent", "1");
    const std::vector<std::string> kinds{"memory", "stream", "cascade", "lock"};
    const std::size_t kind = fields.choice("stall", kinds).value_or(0);
    rule.stall = kStallStates[kind];
    rule.max_percent = fields
                           .read("max_percent",
                                 [](const Node& node, const Scope& scope) {
                                     const std::optional<double> value =
                                         parse_real(read_text(node, scope));
                                     if (value && *value >= 0 && *value <= 100) return *value;
                                     throw InputError(node.where, "'max_percent' is out of range",
                                                      "give a number from 0 to 100");
                                 })
                           .value_or(0);
    rule.text = fmt::format("the {} stalls of {} must stay within {} % of the run", kinds[kind],
                            names, rule.max_percent);
}

void read_constraints(const Reading& reading) {
    const std::span<const Node> items = items_of(reading.root.find("constraints"));
    if (items.empty()) return;
    ConstraintReader reader(reading);
    for (const Node& item : items) reading.diagnostics.attempt([&] { reader.read(item); });
}

void read_reservations(const Reading& reading) {
    read_entries(reading.root.find("reserved"), false, reading.scope, reading.diagnostics,
                 [&](const Entry& entry) {
                     Fields fields(entry.node, "reserved memory", keywords::kReservation,
                                   entry.scope, reading.diagnostics);
                     fields.require("bytes", "1024");
                     std::optional<Tile> memory_tile =
                         fields.read("memory_tile", [&](const Node& node, const Scope& scope) {
                             return read_memory_tile(node, scope, reading.design.device);
                         });
                     if (fields.find("memory_tile") == nullptr) fields.require("tile", "[0, 0]");
                     const Bytes bytes = fields.integer("bytes", {1, 1 << 24}).value_or(0);
                     reading.design.reservations.push_back(
                         {entry.name, bytes,
                          read_requested_place(fields, entry.node.key_where, reading.design.device,
                                               memory_tile)});
                 });
}

}  // namespace aiestall
