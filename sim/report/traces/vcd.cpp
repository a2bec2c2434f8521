// A value change dump (IEEE 1364-2005, 18.2), with a scope for each tile and only one-bit wires.

#include <fmt/format.h>

#include <set>

#include "sim/analysis/records/stall_log.h"
#include "sim/report/traces/trace_names.h"
#include "sim/report/traces/traces.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

/// The format has no quoting, so a name keeps only its letters and digits.
std::string identifier(std::string name) {
    for (char& letter : name) {
        if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '_';
    }
    return name;
}

class VcdWriter final : public TraceSink {
public:
    VcdWriter(std::ostream& out, const Image& image, CycleRange window)
        : out_(out),
          image_(image),
          window_(window),
          lanes_(image),
          lane_wires_(lanes_.agents().size()),
          kernel_wires_(image.kernels.size()) {
        std::map<Tile, std::vector<AgentId>> tiles;
        for (const Buffer& buffer : image.buffers) tiles[buffer.tile];
        for (const AgentId agent : lanes_.agents()) tiles[tile_of(image, agent)].push_back(agent);
        out_ << "$version aiestall $end\n$timescale 1ps $end\n$scope module array $end\n";
        traced_ = declare("traced");
        for (const auto& [tile, agents] : tiles) declare_tile(tile, agents);
        out_ << "$upscope $end\n$enddefinitions $end\n";
    }

    [[nodiscard]] Cycle next_wanted(Cycle now) const override { return window_.next_from(now); }

    void take(const TracedCycle& traced) override {
        lower_banks_before(traced.cycle);
        set(traced_, true);
        for (const StateChange& change : traced.changes) {
            LaneWires& wires = lane_wires_[lanes_.of(change.agent)];
            for (const CoreState state : kCoreStates) {
                if (const Wire wire = wires.states[static_cast<std::size_t>(state)]; wire != kNone)
                    set(wire, state == change.state);
            }
            if (wires.kernel != kNone) set(std::exchange(wires.kernel, kNone), false);
            if (change.kernel && change.state != CoreState::done)
                set(wires.kernel = kernel_wires_[change.kernel.index], true);
        }
        for (const auto& [tile, use] : bank_use(image_, traced)) {
            for (unsigned bank = 0; bank < kMaxBanks; ++bank) {
                const Wire busy = bank_wires_.at(tile) + 2 * bank;
                if ((use.asked >> bank & 1U) != 0) raised_.push_back(busy);
                if ((use.contested >> bank & 1U) != 0) raised_.push_back(busy + 1);
            }
        }
        for (const Wire wire : raised_) set(wire, true);
        dump(traced.cycle);
    }

    void finish(Cycle end) override {
        end = std::max(std::min(end, window_.to), window_.from);
        lower_banks_before(end);
        for (Wire wire = 0; wire < values_.size(); ++wire) set(wire, false);
        dump(end);
    }

private:
    using Wire = std::size_t;
    static constexpr Wire kNone = ~Wire{0};
    struct LaneWires {
        std::array<Wire, kCoreStates.size()> states{};
        Wire kernel = kNone;
    };

    static std::string code_of(Wire wire) {
        constexpr Wire kLetters = 26;
        std::string code;
        for (; code.empty() || wire > 0; wire /= kLetters)
            code += static_cast<char>('a' + wire % kLetters);
        return code;
    }

    Wire declare(const std::string& name) {
        const Wire wire = values_.size();
        out_ << fmt::format("$var wire 1 {} {} $end\n", code_of(wire), name);
        values_.push_back(0);
        dumped_.push_back(-1);
        touched_.push_back(wire);
        return wire;
    }

    void declare_lane(AgentId agent) {
        out_ << "$scope module " << lane_name(image_, agent) << " $end\n";
        for (const CoreState state : kCoreStates) {
            const std::string name = identifier(activity_name(agent, state));
            lane_wires_[lanes_.of(agent)].states[static_cast<std::size_t>(state)] =
                name.empty() ? kNone : declare(name);
        }
        std::set<std::string> taken;
        for (const KernelId kernel :
             agent.core() ? image_.cores[agent.core()].kernels : std::vector<KernelId>()) {
            std::string name = "kernel_" + identifier(image_.name(kernel));
            while (!taken.insert(name).second) name += '_';
            kernel_wires_[kernel.index] = declare(name);
        }
        out_ << "$upscope $end\n";
    }

    void declare_tile(Tile tile, const std::vector<AgentId>& agents) {
        out_ << fmt::format("$scope module {}tile_{}_{}{} $end\n",
                            tile.is_compute() ? "" : "memory_", tile.column, tile.row,
                            tile.notation != nullptr
                                ? fmt::format("_{}_{}_{}", fold(tile.notation->language),
                                              tile.column, tile.written_row)
                                : "");
        for (const AgentId agent : agents) declare_lane(agent);
        out_ << "$scope module memory $end\n";
        bank_wires_[tile] = values_.size();
        for (unsigned bank = 0; bank < image_.device.shape_of(tile).memory.banks; ++bank) {
            declare(fmt::format("bank_{}_busy", bank));
            declare(fmt::format("DM_BANK_CONFLICT_{}", bank));
        }
        out_ << "$upscope $end\n$upscope $end\n";
    }

    void set(Wire wire, bool value) {
        if (std::exchange(values_[wire], value ? 1 : 0) != values_[wire]) touched_.push_back(wire);
    }

    /// A bank's wires are high for one cycle.
    void lower_banks_before(Cycle cycle) {
        for (const Wire wire : raised_) set(wire, false);
        if (!raised_.empty() && latest_ + 1 < cycle) dump(latest_ + 1);
        raised_.clear();
    }

    void dump(Cycle cycle) {
        std::string changes;
        for (const Wire wire : touched_) {
            if (std::exchange(dumped_[wire], values_[wire]) != values_[wire])
                changes += static_cast<char>('0' + values_[wire]) + code_of(wire) + '\n';
        }
        touched_.clear();
        latest_ = cycle;
        if (changes.empty()) return;
        out_ << '#' << image_.device.clock.time_of(cycle) << '\n'
             << (std::exchange(is_first_, false) ? "$dumpvars\n" + changes + "$end\n" : changes);
    }

    std::ostream& out_;
    const Image& image_;
    CycleRange window_;
    Lanes lanes_;
    std::vector<LaneWires> lane_wires_;
    std::vector<Wire> kernel_wires_;
    std::map<Tile, Wire> bank_wires_;  // The first of a memory's.
    Wire traced_ = 0;
    std::vector<int> values_;
    std::vector<int> dumped_;
    std::vector<Wire> touched_;
    std::vector<Wire> raised_;
    Cycle latest_ = 0;
    bool is_first_ = true;
};

}  // namespace

TraceWriter vcd_writer(std::ostream& out, const Image& image, CycleRange window) {
    return std::make_unique<VcdWriter>(out, image, window);
}

}  // namespace aiestall
