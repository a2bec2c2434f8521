#include "sim/report/commands/ddr_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/report/figures.h"
#include "sim/report/sentences/phrases.h"
#include "sim/report/tables/csv.h"
#include "sim/report/text/text_table.h"

namespace aiestall {
namespace {

/// As the vendor's script prints them: 0.0, 2.1, 10.94.
std::string hundredths_text(std::int64_t hundredths) {
    return hundredths % 10 == 0 ? fmt::format("{}.{}", hundredths / 100, hundredths % 100 / 10)
                                : fmt::format("{}.{:02}", hundredths / 100, hundredths % 100);
}

std::string whole_percent(double percent) { return fmt::format("{:.0f} %", percent); }

void write_port_table(std::ostream& out, const Run& run, bool in_full) {
    const Result& result = run.result;
    std::vector<const IoResult*> ports;
    for (const IoResult& io : result.io) {
        if (io.ddr) ports.push_back(&io);
    }
    const std::size_t count =
        in_full ? ports.size()
                : std::min<std::size_t>(ports.size(), result.kernels.empty() ? 8 : 3);
    if (count < ports.size())
        std::ranges::stable_sort(ports, std::greater{},
                                 [](const IoResult* io) { return io->ddr->stall_percent; });
    out << "\nDDR ports"
        << (count == ports.size() ? ""
                                  : fmt::format(" ({} of {}; -v shows all)", count, ports.size()))
        << '\n';
    TextTable table("<>>>>>>><");
    table.add({"port", "MB/s", "stall", "occupancy", "activity", "efficiency", "burst", "latency",
               "limit"});
    std::vector<std::string> limits;
    for (std::size_t index = 0; index < count; ++index) {
        const DdrPortResult& port = *ports[index]->ddr;
        table.add(
            {ports[index]->name, grouped(std::llround(port.bandwidth_mb_per_s)),
             whole_percent(port.stall_percent), whole_percent(port.occupancy_percent),
             whole_percent(port.occupancy_percent), whole_percent(port.efficiency_percent),
             fmt::format("{} of {}", decimal(port.mean_burst_beats), port.max_burst_beats),
             fmt::format("{:.0f} ns", port.mean_latency_ns),
             std::array{"demand", "port", "NoC", "DRAM"}[static_cast<std::size_t>(port.limit)]});
        if (in_full || index == 0)
            limits.push_back(fmt::format(
                "{} is limited by {}.", ports[index]->name,
                ddr_limit_phrase(run,
                                 {static_cast<std::uint32_t>(ports[index] - result.io.data())})));
    }
    table.write(out);
    for (const std::string& limit : limits) write_wrapped(out, "  ", limit);
    if (std::ranges::none_of(ports, [](const IoResult* io) { return io->ddr->is_master; }) &&
        !in_full)
        return;
    write_wrapped(out, "  ",
                  "Of its own clocks, a port is occupied and active in those in which it is "
                  "served, and stalls in the rest. "
                  "Efficiency is the bytes wanted over the bytes that the DRAM moves; a burst "
                  "counts beats of the port's width.");
}

}  // namespace

void write_ddr_bandwidth(std::ostream& out, const Device& device, const Result& result,
                         const BandwidthLog& log, std::uint64_t most_rows) {
    std::string header;
    for (const Controller& controller : device.controllers)
        header += fmt::format("{0}_READ,{0}_WRITE,{0}_TOTAL,", controller.name);
    CsvWriter csv(out, header + "TOTAL_READ,TOTAL_WRITE,TOTAL_BW");
    for (std::uint64_t row = 0; row < std::min(result.ddr_windows(), most_rows); ++row) {
        // Each figure is rounded by itself, and the grand totals add up the rounded ones.
        std::array<std::int64_t, 3> totals{};
        for (const ControllerId id : device.controllers.ids()) {
            const BandwidthLog::Counts counts = log.in_window(id.index, result.ddr_window_ns, row);
            const std::array columns{counts[0], counts[1], counts[0] + counts[1]};
            for (std::size_t kind = 0; kind < columns.size(); ++kind) {
                const std::int64_t hundredths =
                    std::llround(percent(columns[kind] * device.controllers[id].memory.column_bytes,
                                         result.ddr_window_ns));
                totals[kind] += hundredths;
                csv.text(hundredths_text(hundredths));
            }
        }
        for (const std::int64_t total : totals) csv.text(hundredths_text(total));
        csv.end_row();
    }
}

void write_controller(JsonWriter& json, const ControllerResult& controller) {
    const ControllerCounters& counters = controller.counters;
    json.member("read_bytes", counters.read_bytes).member("write_bytes", counters.write_bytes);
    if (counters.is_outside) {
        json.member("busy_percent", rounded(controller.busy_percent));
        return;
    }
    json.member("percent_of_peak", rounded(controller.percent_of_peak))
        .member("row_hit_percent", rounded(controller.row_hit_percent));
    if (controller.memory.empty()) return;
    json.member("memory", controller.memory)
        .member("peak_gb_per_s", rounded(controller.peak_gb_per_s))
        .member("bus_bytes", controller.bus_bytes);
    json.member("busy_percent", rounded(controller.busy_percent))
        .member("mean_read_latency_ns", rounded(controller.mean_read_latency_ns));
    json.key("counters").object([&] {
        json.member("activates", counters.activates)
            .member("reads", counters.reads)
            .member("writes", counters.writes)
            .member("precharges", counters.precharges);
        json.member("precharge_alls", counters.precharge_alls)
            .member("refreshes", counters.refreshes)
            .member("idle_clocks", controller.idle_clocks);
        json.member("overhead_clocks", controller.overhead_clocks)
            .member("turnarounds", counters.turnarounds);
    });
}

void write_ddr_port(JsonWriter& json, const Run& run, IoPortId id) {
    const DdrPortResult& port = *run.result.io[id.index].ddr;
    json.member("access", port.writes ? "write" : "read").member("address", port.address);
    json.key("memory").values(port.controllers);
    json.member("bandwidth_mb_per_s", rounded(port.bandwidth_mb_per_s))
        .member("stall_percent", rounded(port.stall_percent));
    json.member("occupancy_percent", rounded(port.occupancy_percent))
        .member("activity_percent", rounded(port.occupancy_percent));
    json.member("efficiency_percent", rounded(port.efficiency_percent))
        .member("mean_burst_size", rounded(port.mean_burst_beats))
        .member("max_burst_size", port.max_burst_beats);
    json.member("mean_latency_ns", rounded(port.mean_latency_ns))
        .member("max_latency_ns", port.max_latency_ns);
    json.member("limit",
                std::array{"demand", "port", "noc", "dram"}[static_cast<std::size_t>(port.limit)])
        .member("limited_by", ddr_limit_phrase(run, id));
}

void write_ddr_text(std::ostream& out, const Run& run, bool in_full) {
    const Result& result = run.result;
    if (result.controllers.empty() || result.controllers.front().memory.empty()) return;
    TextTable table("<<>>>><");
    table.add({"controller", "memory", "GB/s", "of peak", "busy", "row hits", "bytes by port"});
    for (const ControllerResult& controller : result.controllers) {
        auto ports = controller.bytes_by_port;
        std::ranges::stable_sort(ports, std::greater{},
                                 [](const auto& port) { return port.second; });
        std::vector<std::string> shares;
        shares.reserve(ports.size());
        for (const auto& [name, bytes] : ports) shares.push_back(name + ' ' + grouped(bytes));
        const bool is_ours = !controller.counters.is_outside;
        table.add(
            {controller.name, is_ours ? controller.memory : "your model",
             fmt::format("{:.2f}", controller.peak_gb_per_s * controller.percent_of_peak / 100),
             is_ours ? whole_percent(controller.percent_of_peak) : "unknown",
             whole_percent(controller.busy_percent),
             ports.empty() ? "-"
             : !is_ours    ? "unknown"
                           : whole_percent(controller.row_hit_percent),
             ports.empty()
                 ? "idle"
                 : join(shares, ", ", in_full || shares.size() == 2 ? shares.size() : 1)});
    }
    out << "\nDDR controllers\n";
    table.write(out);
    write_port_table(out, run, in_full);
}

void write_json(JsonWriter& json, const ReplayResult& replay) {
    const ControllerCounters& counters = replay.controller.counters;
    json.object([&] {
        json.member("version", 1)
            .member("requests", counters.reads + counters.writes)
            .member("clocks", replay.clocks);
        write_controller(json, replay.controller);
    });
}

void write_text(std::ostream& out, const ReplayResult& replay, bool /*in_full*/) {
    const ControllerResult& controller = replay.controller;
    const ControllerCounters& counters = controller.counters;
    out << fmt::format("{} on {} took {} ns\n",
                       counted(counters.reads + counters.writes, "request"), controller.memory,
                       decimal(static_cast<double>(replay.time) / 1000));
    TextTable table("<<");
    table.add({"Bandwidth", fmt::format("{:.2f} GB/s, {:.1f} % of the peak of {:.2f}",
                                        controller.peak_gb_per_s * controller.percent_of_peak / 100,
                                        controller.percent_of_peak, controller.peak_gb_per_s)});
    table.add({"Row hits", fmt::format("{:.1f} %", controller.row_hit_percent)});
    if (counters.reads > 0)
        table.add({"Read latency", fmt::format("{:.1f} ns on average, from entering the queue",
                                               controller.mean_read_latency_ns)});
    table.add(
        {"Commands",
         fmt::format("{}, {}, {}, {}, {} refresh", counted(counters.reads, "read"),
                     counted(counters.writes, "write"), counted(counters.activates, "activate"),
                     counted(counters.precharges + counters.precharge_alls, "precharge"),
                     grouped(counters.refreshes)) +
             (counters.refreshes == 1 ? "" : "es")});
    table.add({"Bus", fmt::format("{}; {} of overhead, {} idle",
                                  counted(counters.turnarounds, "turnaround"),
                                  counted(controller.overhead_clocks, "clock"),
                                  grouped(controller.idle_clocks))});
    table.write(out);
}

}  // namespace aiestall
