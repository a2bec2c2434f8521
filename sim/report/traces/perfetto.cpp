// Chrome's trace format as Perfetto reads it: a process for each tile, a thread for each lane.

#include <fmt/format.h>

#include <bit>

#include "sim/analysis/records/stall_log.h"
#include "sim/report/tables/stall_tables.h"
#include "sim/report/traces/trace_names.h"
#include "sim/report/traces/traces.h"
#include "sim/support/json_writer.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

class PerfettoWriter final : public TraceSink {
public:
    PerfettoWriter(std::ostream& out, const Image& image, CycleRange window, bool in_cycles)
        : out_(out),
          image_(image),
          window_(window),
          in_cycles_(in_cycles),
          lanes_(image),
          open_(lanes_.agents().size()) {
        for (const KernelId id : image.kernels.ids())
            kernels_.push_back(json_string(image.name(id)));
        for (const Buffer& buffer : image.buffers) processes_[buffer.tile];
        for (const AgentId agent : lanes_.agents()) processes_[tile_of(image, agent)];
        out_ << R"({"displayTimeUnit":"ns","traceEvents":[)";
        std::size_t pid = 0;
        for (auto& [tile, process] : processes_) {
            process = ++pid;
            name_track("process", fmt::format(R"("pid":{})", pid), pid,
                       (tile.notation != nullptr ? written_tile(tile) : tile_cell(tile)) +
                           (in_cycles ? " (1 us = 1 cycle)" : ""));
        }
        for (const AgentId agent : lanes_.agents()) {
            name_track("thread", track_of(agent), lanes_.of(agent),
                       lane_name(image, agent) + ' ' + lane_subject(image, agent));
        }
    }

    [[nodiscard]] Cycle next_wanted(Cycle now) const override { return window_.next_from(now); }

    void take(const TracedCycle& traced) override {
        for (const StateChange& change : traced.changes) {
            StateChange& open = open_[lanes_.of(change.agent)];
            write_slice(open, change.cycle);
            open = change;
        }
        if (latest_ + 1 < traced.cycle) count_conflicts({}, latest_ + 1);
        count_conflicts(bank_use(image_, traced), latest_ = traced.cycle);
    }

    void finish(Cycle end) override {
        for (const StateChange& open : open_) write_slice(open, std::min(end, window_.to));
        count_conflicts({}, latest_ + 1);
        out_ << "\n]}\n";
    }

private:
    /// Perfetto keeps whole nanoseconds. Rounding both ends of a slice keeps neighbours disjoint.
    [[nodiscard]] Wide nanoseconds(Cycle cycle) const {
        return in_cycles_ ? Wide{cycle} * 1000 : (image_.device.clock.time_of(cycle) + 500) / 1000;
    }
    static std::string microseconds(Wide nanoseconds) {
        return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
    }
    /// A thread's number is unique in the file, and no process has it.
    [[nodiscard]] std::string track_of(AgentId agent) const {
        return fmt::format(R"("pid":{},"tid":{})", processes_.at(tile_of(image_, agent)),
                           processes_.size() + 1 + lanes_.of(agent));
    }
    void write_event(const std::string& members) {
        out_ << std::exchange(separator_, ",\n{") << members << '}';
    }

    void name_track(const char* kind, const std::string& track, std::size_t place,
                    const std::string& name) {
        write_event(fmt::format(R"("ph":"M",{},"name":"{}_name","args":{{"name":{}}})", track, kind,
                                json_string(name)));
        write_event(fmt::format(R"("ph":"M",{},"name":"{}_sort_index","args":{{"sort_index":{}}})",
                                track, kind, place));
    }

    void write_slice(const StateChange& open, Cycle end) {
        if (open.state == CoreState::done || end <= open.cycle) return;
        const bool is_call = open.kernel && open.state == CoreState::executing;
        const std::string kernel = open.kernel ? kernels_[open.kernel.index] : "";
        write_event(fmt::format(
            R"("ph":"X",{},"name":{},"cat":"{}","ts":{},"dur":{},"args":{{"cycle":{},"cycles":{}{}}})",
            track_of(open.agent),
            is_call ? kernel : fmt::format("\"{}\"", activity_name(open.agent, open.state)),
            open.agent.channel()   ? "dma"
            : is_stall(open.state) ? "stall"
                                   : "compute",
            microseconds(nanoseconds(open.cycle)),
            microseconds(nanoseconds(end) - nanoseconds(open.cycle)), open.cycle, end - open.cycle,
            kernel.empty() ? "" : R"(,"kernel":)" + kernel));
    }

    void count_conflicts(const std::map<Tile, BankUse>& uses, Cycle cycle) {
        std::map<Tile, int> counts;
        for (const auto& entry : conflicts_) counts[entry.first] = 0;
        for (const auto& [tile, use] : uses) counts[tile] = std::popcount(use.contested);
        for (const auto& [tile, count] : counts) {
            if (std::exchange(conflicts_[tile], count) == count) continue;
            write_event(fmt::format(
                R"("ph":"C","pid":{},"name":"DM_BANK_CONFLICT","ts":{},"args":{{"banks":{}}})",
                processes_.at(tile), microseconds(nanoseconds(cycle)), count));
        }
        std::erase_if(conflicts_, [](const auto& entry) { return entry.second == 0; });
    }

    std::ostream& out_;
    const Image& image_;
    CycleRange window_;
    bool in_cycles_;
    Lanes lanes_;
    std::vector<StateChange> open_;
    std::vector<std::string> kernels_;  // Their names, as JSON.
    std::map<Tile, std::size_t> processes_;
    std::map<Tile, int> conflicts_;
    Cycle latest_ = 0;
    const char* separator_ = "\n{";
};

}  // namespace

TraceWriter perfetto_writer(std::ostream& out, const Image& image, CycleRange window) {
    return std::make_unique<PerfettoWriter>(out, image, window, false);
}

TraceWriter perfetto_cycles_writer(std::ostream& out, const Image& image, CycleRange window) {
    return std::make_unique<PerfettoWriter>(out, image, window, true);
}

}  // namespace aiestall
