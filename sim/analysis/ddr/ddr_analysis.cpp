#include "sim/analysis/ddr/ddr_analysis.h"

namespace aiestall {
namespace {

template <class Part, class Whole>
double ratio(Part part, Whole whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

void find_limit(const Image& image, const IoPort& port, const AgentCounters& counters,
                const NocCounters& noc, std::uint64_t clocks, DdrPortResult& result) {
    constexpr double kSaturated = 0.9;
    const bool is_master = port.kind == IoKind::ddr_master;
    Cycle on_array = 0;
    Cycle on_ddr = 0;
    for (const Wait& wait : counters.waits)
        (wait.resource.link() ? on_array : on_ddr) += wait.cycles;
    const bool port_is_full = ratio(counters.beats, clocks) >= kSaturated;
    const bool kernel_is_served = is_master
                                      ? port.ddr.demand < port.beat_bytes() &&
                                            ratio(counters.active_clocks, clocks) >= kSaturated
                                      : !port_is_full && on_array > on_ddr;
    result.limit = kernel_is_served                               ? DdrLimit::demand
                   : port_is_full                                 ? DdrLimit::port
                   : 2 * noc.at_controller_ps > noc.round_trip_ps ? DdrLimit::dram
                                                                  : DdrLimit::noc;
    const NocShape& shape = image.device.noc;
    const std::uint64_t window = std::uint64_t{port.ddr.outstanding} *
                                 static_cast<std::uint64_t>(ratio(counters.bytes, noc.bursts));
    result.controller_ns = ratio(noc.at_controller_ps, noc.chops) / 1000;
    result.bytes_in_flight =
        port.ddr.writes ? window : std::min<std::uint64_t>(window, shape.read_buffer_bytes);
    result.is_link_full =
        result.bandwidth_mb_per_s >= 0.85 * shape.flit_bytes * shape.clock.megahertz();
}

}  // namespace

ControllerResult describe_controller(const Controller& controller,
                                     const ControllerCounters& counters, DramClock clocks) {
    const Memory& memory = controller.memory;
    const std::uint64_t columns = counters.reads + counters.writes;
    const DramClock all = std::max(clocks * memory.channels, counters.busy_clocks);
    const DramClock moving = columns * memory.timing.burst;
    return {.name = controller.name,
            .memory = memory.name,
            .peak_gb_per_s = memory.peak(),
            .counters = counters,
            .bus_bytes = columns * memory.column_bytes,
            .idle_clocks = all - counters.busy_clocks,
            .overhead_clocks = counters.busy_clocks - std::min(moving, counters.busy_clocks),
            .percent_of_peak = 100 * ratio(moving, all),
            .busy_percent = 100 * ratio(counters.busy_clocks, all),
            .row_hit_percent = 100 * ratio(counters.row_hits, columns),
            .mean_read_latency_ns =
                ratio(counters.read_latency_sum, counters.reads) * memory.tck_ps / 1000};
}

std::vector<ControllerResult> describe_controllers(const Image& image, const Outcome& outcome) {
    std::vector<ControllerResult> results;
    for (const ControllerId id : image.device.controllers.ids()) {
        const Controller& controller = image.device.controllers[id];
        const auto used = outcome.controllers.find(id);
        if (outcome.controllers.empty()) {
            results.push_back({controller.name});
            continue;
        }
        const DramClock clocks =
            image.device.clock.time_of(outcome.cycles) / controller.memory.tck_ps;
        results.push_back(describe_controller(
            controller, used == outcome.controllers.end() ? ControllerCounters{} : used->second,
            clocks));
        for (const IoPortId port : image.io_ports.ids()) {
            const auto& bytes = outcome.noc[port.index].bytes;
            if (bytes.contains(id))
                results.back().bytes_by_port.emplace_back(image.name(image.io_ports[port].label),
                                                          bytes.at(id));
        }
    }
    return results;
}

DdrPortResult describe_ddr_port(const Image& image, const Outcome& outcome, IoPortId id) {
    const IoPort& port = image.io_ports[id];
    const AgentCounters& counters = outcome.agents.at(AgentId::of(id));
    const NocCounters& noc = outcome.noc[id.index];
    DdrPortResult result{.is_master = port.kind == IoKind::ddr_master,
                         .writes = port.ddr.writes,
                         .address = port.ddr.address};
    std::uint64_t bytes = 0;
    for (const auto& entry : noc.bytes) bytes += entry.second;
    for (const ControllerId controller : port.ddr.controllers)
        result.controllers.push_back(image.device.controllers[controller].name);
    const std::uint64_t clocks =
        result.is_master ? counters.clocks : counters.finished_at.value_or(outcome.cycles);
    result.bandwidth_mb_per_s = ratio(counters.bytes, clocks) * port.clock.megahertz();
    result.occupancy_percent =
        100 * ratio(result.is_master ? counters.active_clocks : counters.beats, clocks);
    result.stall_percent = clocks == 0 ? 0 : 100 - result.occupancy_percent;
    result.efficiency_percent = 100 * ratio(bytes, noc.bus_bytes);
    result.max_burst_beats = divide_up(port.ddr.burst, port.beat_bytes());
    // In a run that was cut short, the bursts that are still under way have moved no beat.
    result.mean_burst_beats =
        std::max(ratio(counters.beats, noc.bursts), noc.bursts > 0 ? 1.0 : 0.0);
    result.mean_latency_ns = ratio(noc.round_trip_ps, noc.chops) / 1000;
    result.max_latency_ns = static_cast<double>(noc.longest_trip_ps) / 1000;
    find_limit(image, port, counters, noc, clocks, result);
    return result;
}

}  // namespace aiestall
