#include "sim/input/common/constraint_reader.h"

#include "sim/input/common/keywords.h"
#include "sim/input/common/locations.h"
#include "sim/support/expression.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

using Kind = Rule::Kind;

std::span<const Node> one_or_many(const Node& node) {
    return node.is_list() ? items_of(&node) : std::span(&node, 1);
}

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

class ConstraintReader {
public:
    ConstraintReader(const NameFinder& find, const Device& device, const Scope& scope,
                     Diagnostics& diagnostics)
        : find_(find), device_(device), scope_(scope), diagnostics_(diagnostics) {}

    std::vector<WrittenConstraint> constraints;

    void read(const Node& node) {
        Fields fields(node, "a constraint", keywords::kConstraint, scope_, diagnostics_);
        fields.abandon_if_faulty();
        if (!is_kept(node, scope_)) return;
        const keywords::List& heads = keywords::kConstraintKinds;
        if (std::ranges::count_if(
                heads, [&](const std::string& head) { return node.find(head) != nullptr; }) != 1) {
            throw InputError(node.where, "a constraint needs exactly one of " + join(heads, " or "),
                             "as in {apart: [add.a, add.b]}");
        }
        const auto head = std::ranges::find_if(
            heads, [&](const std::string& key) { return node.find(key) != nullptr; });
        WrittenConstraint constraint{{static_cast<Kind>(head - heads.begin()), node.where}};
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
            rule.text =
                fmt::format("{} must {}be in {}{}", names, rule.kind == Kind::inside ? "" : "not ",
                            read_areas(node, fields, constraint),
                            rule.exclusive ? ", with no other kernel" : "");
        }
        if (const auto source = fields.read("source", read_text))
            rule.text += " (from " + *source + ')';
        fields.abandon_if_faulty();
        constraints.push_back(std::move(constraint));
    }

private:
    static bool suits(Kind rule, Named::Kind subject) {
        if (rule == Kind::stall) return subject == Named::Kind::kernel;
        if (rule == Kind::inside || rule == Kind::outside) return subject != Named::Kind::stream;
        return subject == Named::Kind::memory || subject == Named::Kind::fifo;
    }

    std::string read_subjects(const Node& list, WrittenConstraint& constraint) {
        std::vector<std::string> names;
        for (const Node& item : one_or_many(list)) {
            diagnostics_.attempt([&] {
                names.push_back(read_text(item, scope_));
                std::vector<Named> found = find_(names.back(), item.where);
                std::erase_if(found, [&](const Named& subject) {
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

    std::string read_areas(const Node& node, Fields& fields, WrittenConstraint& constraint) {
        Rule& rule = constraint.rule;
        std::vector<std::string> places;
        for (const Node& item : items_of(fields.find("tiles"))) {
            const bool is_range =
                item.is_list() && item.children.size() == 2 && item.children[0].is_list();
            const Tile one = read_tile(is_range ? item.children[0] : item, scope_, device_);
            const Tile other = is_range ? read_tile(item.children[1], scope_, device_) : one;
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
                    read_integer(end, scope_, {0, device_.columns - std::int64_t{1}}));
            };
            const Area& area = rule.areas.emplace_back(
                Area{{column(ends.front()), 0}, {column(ends.back()), Area::kAllRows}});
            places.push_back(
                area.low.column == area.high.column
                    ? fmt::format("column {}", area.low.column)
                    : fmt::format("columns {} to {}", area.low.column, area.high.column));
        }
        if (const Node* kernels = fields.find("tile_of")) {
            WrittenConstraint hosts{{Kind::stall}};
            places.push_back("the tile of " + read_subjects(*kernels, hosts));
            for (const Named& host : hosts.subjects) rule.areas.push_back({host.tile, host.tile});
            constraint.hosts = std::move(hosts.subjects);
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
            Fields location(item, "a location", keywords::kLocation, scope_, diagnostics_);
            const RequestedPlace& requested = rule.locations.emplace_back(
                read_requested_place(location, item.where, device_, {}));
            const std::string spot = requested.address ? fmt::format("{:#x}", *requested.address)
                                     : requested.bank  ? fmt::format("bank {}", *requested.bank)
                                                       : "any address";
            places.push_back(spot + (requested.tile ? " of " + tile_phrase(*requested.tile) : ""));
        }
        return join(places);
    }

    /// `like` names a graph, or lists a kernel for each of those that are stamped.
    void read_stamp(const Node& copy, Fields& fields, WrittenConstraint& constraint) {
        const Node* model = fields.require("like", "top.first");
        fields.abandon_if_faulty();
        const std::span<const Node> models = one_or_many(*model);
        const std::span<const Node> copies = one_or_many(copy);
        if (models.size() != copies.size() || models.empty())
            throw InputError(copy.where, "'stamped' and 'like' must name as many things",
                             "name a graph in each, or list their kernels in the same order");

        if (model->is_list()) {
            for (std::size_t index = 0; index < models.size(); ++index) {
                for (const Node* item : {&models[index], &copies[index]}) {
                    WrittenConstraint one{{Kind::stall}};
                    read_subjects(*item, one);
                    if (!one.subjects.empty()) constraint.subjects.push_back(one.subjects.front());
                }
            }
        } else {
            pair_members(*model, copies.front(), constraint);
        }
        constraint.rule.text =
            fmt::format("{} must be laid out like {}", names_in(copies), names_in(models));
    }

    void pair_members(const Node& model, const Node& copy, WrittenConstraint& constraint) const {
        const std::string model_name = read_text(model, scope_);
        const std::string last_level = model_name.substr(model_name.rfind('.') + 1) + '.';
        for (const Named& kernel : find_(model_name + ".*", model.where)) {
            if (kernel.kind != Named::Kind::kernel) continue;
            const std::size_t member = kernel.name.starts_with(model_name)
                                           ? model_name.size()
                                           : kernel.name.find(last_level) + last_level.size() - 1;
            const Named twin =
                find_(read_text(copy, scope_) + kernel.name.substr(member), copy.where).front();
            if (twin.kind == Named::Kind::kernel)
                constraint.subjects.insert(constraint.subjects.end(), {kernel, twin});
        }
    }

    [[nodiscard]] std::string names_in(std::span<const Node> items) const {
        std::vector<std::string> names;
        for (const Node& item : items) names.push_back(read_text(item, scope_));
        return join(names, " and ", 4);
    }

    const NameFinder& find_;
    const Device& device_;
    const Scope& scope_;
    Diagnostics& diagnostics_;
};

}  // namespace

std::vector<WrittenConstraint> read_constraints(const Node* section, const NameFinder& find,
                                                const Device& device, const Scope& scope,
                                                Diagnostics& diagnostics) {
    ConstraintReader reader{find, device, scope, diagnostics};
    for (const Node& item : items_of(section)) diagnostics.attempt([&] { reader.read(item); });
    return std::move(reader.constraints);
}

}  // namespace aiestall
