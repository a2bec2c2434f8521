#include <algorithm>
#include <set>

#include "sim/input/graph/lowering/lowering.h"

namespace aiestall {

void lower_reservations(Lowering& lowering) {
    Image& image = lowering.image;
    for (const Reservation& reserved : lowering.design.reservations) {
        const LabelId label = lowering.add_label(reserved.name, reserved.requested.where);
        const BufferSetId set = image.sets.add({.kind = BufferSet::Kind::reserved,
                                                .names = {{label, reserved.name, true}},
                                                .homes = {*reserved.requested.tile}});
        image.sets[set].buffers = {image.buffers.add({.label = label,
                                                      .set = set,
                                                      .bytes = reserved.bytes,
                                                      .requested = reserved.requested})};
        lowering.reservations.push_back(image.sets[set].buffers.front());
    }
}

void lower_constraints(Lowering& lowering) {
    Image& image = lowering.image;
    for (const ConstraintNode& node : lowering.design.constraints) {
        Constraint constraint{node.rule};
        auto area = constraint.rule.areas.end() - std::ssize(node.hosts);
        for (const std::size_t host : node.hosts)
            *area++ = {lowering.design.kernels[host].tile, lowering.design.kernels[host].tile};
        std::set<BufferSetId> sets;
        for (const Subject& subject : node.subjects) {
            const auto index = static_cast<std::uint32_t>(subject.terminal.node);
            if (subject.kind == Subject::Kind::kernel) constraint.kernels.push_back({index});
            if (subject.kind == Subject::Kind::io) constraint.io_ports.push_back({index});
            if (subject.kind == Subject::Kind::memory)
                sets.insert(lowering.memories.at(subject.terminal).set);
            if (const auto fifo = lowering.fifos.find(subject.terminal);
                subject.kind == Subject::Kind::fifo && fifo != lowering.fifos.end()) {
                sets.insert(image.buffers[image.regions[fifo->second].buffer].set);
            }
        }
        // The two ends of one shared buffer are not a constraint between its halves.
        if (node.rule.kind == Rule::Kind::apart && sets.size() == 1 && node.subjects.size() > 1) {
            lowering.diagnostics.warn(
                node.rule.where, "constraint",
                "these names are one and the same memory, so they cannot be apart",
                "name another, or give the net dma: true");
            continue;
        }
        for (const BufferSetId set : sets) {
            const std::size_t buffers = image.sets[set].buffers.size();
            if (node.rule.locations.size() <= buffers) continue;
            lowering.diagnostics.warn(
                node.rule.where, "constraint",
                fmt::format("'{}' has {}, but {}", image.name(set), counted(buffers, "buffer"),
                            counted(node.rule.locations.size(), "location")),
                "the further ones are not checked; remove them");
        }
        constraint.sets.assign(sets.begin(), sets.end());
        image.constraints.add(std::move(constraint));
    }
}

void steer_open_columns(Image& image) {
    for (const Constraint& constraint : image.constraints) {
        if (constraint.rule.kind != Rule::Kind::inside &&
            constraint.rule.kind != Rule::Kind::outside)
            continue;
        for (const IoPortId id : constraint.io_ports) {
            for (int column = 0; std::cmp_less(column, image.device.columns); ++column) {
                const bool is_in =
                    std::ranges::any_of(constraint.rule.areas,
                                        [&](const Area& area) { return area.has_column(column); });
                if (is_in != (constraint.rule.kind == Rule::Kind::inside))
                    image.io_ports[id].barred_columns.push_back(column);
            }
        }
    }
    for (IoPort& port : image.io_ports) {
        bool has_choice = false;
        for (int column = 0; std::cmp_less(column, image.device.columns); ++column) {
            const bool exists =
                port.uses_ddr() ? image.device.has_noc(column) : image.device.has_plio(column);
            has_choice =
                has_choice || (exists && std::ranges::count(port.barred_columns, column) == 0);
        }
        if (!has_choice) port.barred_columns.clear();  // The check will name the constraint.
    }
}

}  // namespace aiestall
