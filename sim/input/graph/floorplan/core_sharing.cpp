#include "sim/input/graph/floorplan/core_sharing.h"

#include <set>

namespace aiestall {
namespace {

class CoreSharing {
public:
    explicit CoreSharing(const Design& design)
        : design_(design), cores_(design.kernels.size()), count_(cores_.size()) {
        for (std::size_t kernel = 0; kernel < cores_.size(); ++kernel) {
            const KernelNode& node = design.kernels[kernel];
            Core& core = cores_[kernel] = {
                .kernels = {kernel},
                .runtime = node.is_idle ? kAllOfIt : node.runtime.value_or(kAllOfIt),
                .is_given = !node.is_open,
                .bytes = node.heap};
            for (const Port& port : node.function->ports) {
                if (port.kind == Port::Kind::stream) ++core.streams[port.is_output ? 1 : 0];
                if (port.kind == Port::Kind::buffer) ++core.channels[port.is_output ? 1 : 0];
                core.bytes += std::uint64_t{port.half_bytes()} *
                              (port.is_connectable() ? port.depth.value_or(2) : 1);
            }
            core_of_.push_back(kernel);
            is_multirate_ = is_multirate_ || node.repeat != design.kernels.front().repeat;
        }
        // Kernels take turns on a core, so one that waits on a stream for another could wait for
        // ever.
        for (const Net& net : design.nets) {
            if (design.port(net.from) == nullptr || design.port(net.to) == nullptr ||
                (design.port(net.from)->has_memory() && design.port(net.to)->has_memory()))
                continue;
            cores_[net.from.node].runtime = cores_[net.to.node].runtime = kAllOfIt;
        }
    }

    std::vector<std::vector<std::size_t>> run() {
        std::map<Tile, std::size_t> first_in;
        for (std::size_t kernel = 0; kernel < cores_.size(); ++kernel) {
            if (!design_.kernels[kernel].is_open)
                merge(first_in.try_emplace(design_.kernels[kernel].tile, kernel).first->second,
                      kernel);
        }
        obey_constraints();
        for (const Net& net : design_.nets) {
            if (design_.prefers_shared_cores && passes_a_buffer(net) &&
                run_equally_often(net.from.node, net.to.node) &&
                fits(net.from.node, net.to.node, 1))
                merge(net.from.node, net.to.node, 1);
        }
        for (const bool of_any_rate : {false, true}) share_until_cores_suffice(of_any_rate);
        std::vector<std::vector<std::size_t>> all;
        for (Core& core : cores_) {
            if (!core.kernels.empty()) all.push_back(std::move(core.kernels));
        }
        return all;
    }

private:
    static constexpr double kAllOfIt = 2;

    struct Core {
        std::vector<std::size_t> kernels;
        double runtime = 0;
        bool is_given = false;
        std::uint64_t bytes = 0;
        // In and out.
        std::array<unsigned, 2> streams{};
        std::array<unsigned, 2> channels{};
    };

    /// Where rates differ, a kernel that also feeds others may have to run several times before the
    /// receiver can run once, which on one core it never would.
    [[nodiscard]] bool passes_a_buffer(const Net& net) const {
        if (design_.port(net.from) == nullptr || design_.port(net.to) == nullptr || net.dma)
            return false;
        return !is_multirate_ || std::ranges::all_of(design_.nets, [&](const Net& other) {
            return design_.port(other.from) == nullptr || other.from.node != net.from.node ||
                   other.to.kind == Terminal::Kind::io ||
                   (other.to.kind == Terminal::Kind::kernel && other.to.node == net.to.node);
        });
    }

    /// Only kernels that run equally often are sure to take turns with no wait for each other.
    [[nodiscard]] bool run_equally_often(std::size_t one, std::size_t other) const {
        return design_.kernels[one].repeat == design_.kernels[other].repeat;
    }

    void share_until_cores_suffice(bool of_any_rate) {
        const std::size_t tiles = std::size_t{design_.device.columns} * design_.device.rows;
        std::vector<std::size_t> with_room;
        for (std::size_t kernel = 0;
             kernel < cores_.size() && count_ > tiles && with_room.size() <= tiles; ++kernel) {
            if (cores_[core_of_[kernel]].runtime > 1 || core_of_[kernel] != kernel) continue;
            const auto other = std::ranges::find_if(with_room, [&](std::size_t one) {
                return (of_any_rate || run_equally_often(one, kernel)) && fits(one, kernel, 0);
            });
            other != with_room.end() ? merge(*other, kernel) : with_room.push_back(kernel);
        }
    }

    void obey_constraints() {
        for (const ConstraintNode& constraint : design_.constraints) {
            for (const Subject& subject : constraint.subjects) {
                if (subject.kind != Subject::Kind::kernel || constraint.hosts.empty()) continue;
                const std::size_t kernel = subject.terminal.node;
                const std::size_t host = constraint.hosts.front();
                if (constraint.rule.kind == Rule::Kind::outside) {
                    for (const std::size_t other : constraint.hosts)
                        parted_.insert({{kernel, other}, {other, kernel}});
                } else if (constraint.rule.areas.size() == 1 &&
                           !(cores_[core_of_[kernel]].is_given &&
                             cores_[core_of_[host]].is_given)) {
                    merge(host, kernel);
                }
            }
        }
    }

    /// A core may fill two tiles. `inner` buffers between the two then need no DMA.
    [[nodiscard]] bool fits(std::size_t one, std::size_t other, unsigned inner) const {
        constexpr double kRounding = 1e-9;
        const Core& first = cores_[core_of_[one]];
        const Core& second = cores_[core_of_[other]];
        const TileShape& shape = design_.device.compute_tile;
        bool has_room = &first != &second && !(first.is_given && second.is_given) &&
                        first.runtime + second.runtime <= 1 + kRounding &&
                        first.bytes + second.bytes <= 2 * std::uint64_t{shape.memory.bytes};
        for (const std::size_t way : {0U, 1U})
            has_room =
                has_room &&
                first.streams[way] + second.streams[way] <= design_.device.core_stream_ports &&
                first.channels[way] + second.channels[way] <= 2 * shape.dma_channels + inner;
        return has_room && std::ranges::none_of(parted_, [&](const auto& pair) {
                   return core_of_[pair.first] == core_of_[one] &&
                          core_of_[pair.second] == core_of_[other];
               });
    }

    void merge(std::size_t one, std::size_t other, unsigned inner = 0) {
        const auto [kept, gone] = std::minmax({core_of_[one], core_of_[other]});
        if (kept == gone) return;
        Core& core = cores_[kept];
        const Core added = std::exchange(cores_[gone], {});
        for (const std::size_t kernel : added.kernels)
            core_of_[core.kernels.emplace_back(kernel)] = kept;
        core.runtime += added.runtime;
        core.is_given = core.is_given || added.is_given;
        core.bytes += added.bytes;
        for (const std::size_t way : {0U, 1U}) {
            core.streams[way] += added.streams[way];
            core.channels[way] += added.channels[way];
            core.channels[way] -= std::min(core.channels[way], inner);
        }
        --count_;
    }

    const Design& design_;
    std::vector<Core> cores_;
    std::size_t count_;
    bool is_multirate_ = false;
    std::vector<std::size_t> core_of_;
    std::set<std::pair<std::size_t, std::size_t>> parted_;
};

}  // namespace

std::vector<std::vector<std::size_t>> kernels_by_core(const Design& design) {
    return CoreSharing(design).run();
}

}  // namespace aiestall
