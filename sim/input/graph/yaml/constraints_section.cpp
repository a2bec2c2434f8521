#include "sim/input/common/entries.h"
#include "sim/input/common/keywords.h"
#include "sim/input/common/locations.h"
#include "sim/input/graph/yaml/sections.h"
#include "sim/input/graph/yaml/subjects.h"

namespace aiestall {

void read_constraints(const Reading& reading) {
    const Node* section = reading.root.find("constraints");
    if (items_of(section).empty()) return;
    Design& design = reading.design;
    const Subjects subjects(design);
    std::vector<Subject> found;
    const auto find = [&](const std::string& pattern, const Location& where) {
        std::vector<Named> named;
        for (const Subject& subject : subjects.find(pattern, where)) {
            named.push_back({subject.kind, static_cast<std::uint32_t>(found.size())});
            found.push_back(subject);
            if (subject.kind != Named::Kind::kernel) continue;
            named.back().name = design.kernels[subject.terminal.node].name;
            named.back().tile = design.kernels[subject.terminal.node].tile;
        }
        return named;
    };
    for (const WrittenConstraint& written :
         read_constraints(section, find, design.device, reading.scope, reading.diagnostics)) {
        ConstraintNode& constraint = design.constraints.emplace_back(ConstraintNode{written.rule});
        for (const Named& subject : written.subjects)
            constraint.subjects.push_back(found[subject.index]);
        for (const Named& host : written.hosts)
            constraint.hosts.push_back(found[host.index].terminal.node);
    }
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
