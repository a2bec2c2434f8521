#include "sim/input/graph/floorplan/excerpt.h"

#include <set>

namespace aiestall {
namespace {

class ExcerptWriter {
public:
    ExcerptWriter(const Design& whole, const std::vector<KernelId>& kernels)
        : whole_(whole),
          part_{.device = whole.device,
                .iterations = kIterations,
                .allocator = whole.allocator,
                .reservations = whole.reservations} {
        for (const KernelId kernel : kernels) {
            positions_[kernel.index] = part_.kernels.size();
            part_.kernels.push_back(whole.kernels[kernel.index]);
        }
    }

    std::optional<Design> write() {
        std::map<Terminal, unsigned> branches;
        for (const Net& net : whole_.nets) ++branches[net.from];
        std::set<Terminal> drained;
        std::set<Terminal> fed;
        for (const Net& net : whole_.nets) {
            if (!is_kept(net.from) && !is_kept(net.to)) continue;
            if (whole_.has_dma_fifo(net)) return {};
            if (is_kept(net.to) ? !fed.insert(net.to).second : !drained.insert(net.from).second)
                continue;
            part_.nets.push_back({net.name, net.where, end_for(net.from, net, true),
                                  end_for(net.to, net, false), net.dma || branches[net.from] > 1,
                                  net.fifo_depth});
        }
        for (Placement placement : whole_.placements) {
            if (!is_kept(placement.of)) continue;
            placement.of = kept(placement.of);
            part_.placements.push_back(std::move(placement));
        }
        for (const ConstraintNode& constraint : whole_.constraints) add(constraint);
        return std::move(part_);
    }

private:
    // Enough for a period, from the second half.
    static constexpr std::uint64_t kIterations = 4;

    [[nodiscard]] bool is_kept(Terminal terminal) const {
        return terminal.kind == Terminal::Kind::kernel && positions_.contains(terminal.node);
    }
    [[nodiscard]] Terminal kept(Terminal terminal) const {
        return {terminal.kind, positions_.at(terminal.node), terminal.port};
    }

    Terminal end_for(Terminal end, const Net& net, bool is_source) {
        if (is_kept(end)) return kept(end);
        IoNode io{.name = whole_.name(end) + '.' + std::to_string(part_.ios.size()),
                  .where = net.where,
                  .is_input = is_source,
                  .bits = 128,
                  .clock = {whole_.device.clock.hertz / 2}};
        if (end.kind == Terminal::Kind::io && whole_.ios[end.node].kind == IoKind::plio) {
            io.bits = whole_.ios[end.node].bits;
            io.clock = whole_.ios[end.node].clock;
            io.back_pressure = whole_.ios[end.node].back_pressure;
        }
        part_.ios.push_back(std::move(io));
        return {Terminal::Kind::io, part_.ios.size() - 1};
    }

    /// Only those between banks; the caller keeps buffers to their tiles.
    void add(const ConstraintNode& constraint) {
        if (constraint.rule.kind != Rule::Kind::apart &&
            constraint.rule.kind != Rule::Kind::together)
            return;
        ConstraintNode own{constraint.rule};
        for (const Subject& subject : constraint.subjects) {
            if (is_kept(subject.terminal))
                own.subjects.push_back({subject.kind, kept(subject.terminal)});
        }
        if (own.subjects.size() >= std::min<std::size_t>(constraint.subjects.size(), 2))
            part_.constraints.push_back(std::move(own));
    }

    const Design& whole_;
    Design part_;
    std::map<std::size_t, std::size_t> positions_;
};

}  // namespace

std::optional<Design> excerpt_of(const Design& design, const std::vector<KernelId>& kernels) {
    if (design.device.plio_columns == 0 || !design.compiled_mains.empty()) return {};
    return ExcerptWriter(design, kernels).write();
}

}  // namespace aiestall
