#include "sim/analysis/ddr/ddr_advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "sim/support/wording.h"

namespace aiestall {
namespace {

class DdrAdvisor {
public:
    DdrAdvisor(const Image& image, Result& result) : image_(image), result_(result) {}

    void run() {
        // Where a host's buffers lie, and the bursts, are not in such a design's hands.
        if (image_.is_handwritten) {
            const auto slowest = std::ranges::find(result_.controllers, result_.bottleneck.name,
                                                   &ControllerResult::name);
            if (slowest != result_.controllers.end() && 3 * slowest->busy_percent >= 2 * 100)
                look_at_load();
            return;
        }
        for (const ControllerId id : image_.device.controllers.ids()) look_at_banks(id);
        look_at_load();
        for (const IoPortId id : image_.io_ports.ids()) {
            if (image_.io_ports[id].uses_ddr()) look_at_port(id);
        }
    }

private:
    [[nodiscard]] const std::string& name(IoPortId id) const {
        return image_.name(image_.io_ports[id].label);
    }
    [[nodiscard]] const DdrPortResult& figures(IoPortId id) const {
        return *result_.io[id.index].ddr;
    }

    [[nodiscard]] std::vector<IoPortId> users_of(ControllerId controller) const {
        std::vector<IoPortId> users;
        for (const IoPortId id : image_.io_ports.ids()) {
            if (std::ranges::count(image_.io_ports[id].ddr.controllers, controller) > 0)
                users.push_back(id);
        }
        return users;
    }

    [[nodiscard]] bool holds_anyone_up(ControllerId controller) const {
        return std::ranges::any_of(
            users_of(controller), [&](IoPortId id) { return figures(id).limit == DdrLimit::dram; });
    }

    void add(const char* rule, IoPortId about, Advice advice) {
        const std::string hint =
            advice.cure + (advice.settings.empty() ? "" : " Try: " + advice.command_line());
        result_.findings.push_back({image_.labels[image_.io_ports[about].label].where,
                                    advice.problem, hint, Severity::warning, rule});
        result_.advice.push_back(std::move(advice));
    }

    void look_at_banks(ControllerId id) {
        // A lone stream opens a row for about every hundredth column.
        constexpr double kNoticeableShare = 0.01;
        const ControllerResult& controller = result_.controllers[id.index];
        std::uint64_t reopened = 0;
        std::vector<std::string> names;
        for (const auto& [port, count] : controller.counters.reopened_rows) {
            if (image_.io_ports[port].ddr.pattern != DdrTraffic::Pattern::linear) continue;
            reopened += count;
            names.push_back(name(port));
        }
        const auto columns =
            static_cast<double>(controller.counters.reads + controller.counters.writes);
        if (names.size() < 2 || names == last_thrashers_ ||
            static_cast<double>(reopened) < kNoticeableShare * columns || !holds_anyone_up(id))
            return;
        last_thrashers_ = names;
        Advice advice{.problem = fmt::format(
                          "{} thrash the DRAM banks of {}: they close one another's rows {} times.",
                          join(names, " and ", 4), controller.name, grouped(reopened))};
        advice.settings = staggered(id);
        advice.cure = advice.settings.empty() ? "Give them different controllers."
                                              : "Start each in another bank.";
        add("ddr_bank_thrash", controller.counters.reopened_rows.begin()->first, std::move(advice));
    }

    /// Addresses that spread a controller's linear streams evenly over its banks; none if they are
    /// spread already, or if that would not fit.
    [[nodiscard]] std::vector<std::string> staggered(ControllerId id) const {
        const Memory& memory = image_.device.controllers[id].memory;
        // Bank bits below the highest column bit change within a row's worth, and part nothing.
        const DdrAddress step = std::bit_floor(memory.map.column) * 2;
        const DdrAddress cycle = memory.map.row & (~memory.map.row + 1);
        if (cycle <= step) return {};
        const std::vector<IoPortId> users = users_of(id);
        std::vector<std::string> settings;
        DdrAddress free = 0;
        bool moves = false;
        for (std::size_t index = 0; index < users.size(); ++index) {
            const DdrTraffic& traffic = image_.io_ports[users[index]].ddr;
            const std::size_t ways = traffic.controllers.size();
            const DdrAddress positions = cycle / step;
            const DdrAddress offset =
                (users.size() < positions ? index * positions / users.size() : index % positions) *
                step;
            const DdrAddress local = round_up(free, cycle) + offset;
            free = local + divide_up(traffic.span, ways);
            moves = moves || traffic.local(traffic.address) % cycle != offset;
            settings.push_back(
                fmt::format("io.{}.address={:#x}", name(users[index]), local * ways));
        }
        return moves && free <= memory.capacity() ? settings : std::vector<std::string>{};
    }

    void look_at_load() {
        const std::vector<ControllerResult>& all = result_.controllers;
        std::uint64_t total = 0;
        std::vector<std::string> saturated;
        ControllerId worst;
        for (const ControllerId id : image_.device.controllers.ids()) {
            total += all[id.index].bus_bytes;
            if (!holds_anyone_up(id)) continue;
            saturated.push_back(all[id.index].name);
            if (!worst ||
                all[id.index].counters.busy_clocks > all[worst.index].counters.busy_clocks)
                worst = id;
        }
        if (!worst) return;
        const ControllerResult& busiest = all[worst.index];
        const std::vector<IoPortId> users = users_of(worst);
        add("ddr_saturation", users.front(),
            {.problem = fmt::format(
                 "{} {} saturated: while it has requests, {} moves {:.0f} % of its peak, with "
                 "{:.0f} % row hits.",
                 join(saturated), saturated.size() == 1 ? "is" : "are", busiest.name,
                 100 * busiest.percent_of_peak / busiest.busy_percent, busiest.row_hit_percent),
             .cure = "More masters or faster ones would only wait longer; longer bursts and fewer "
                     "streams at a time use it better."});
        const double share = static_cast<double>(busiest.bus_bytes) / static_cast<double>(total);
        if (share * static_cast<double>(all.size()) < 1.5 || image_.is_handwritten) return;
        Advice advice{.problem = fmt::format("The controllers are out of balance: {} carries "
                                             "{:.0f} % of the traffic, and there are {}.",
                                             busiest.name, 100 * share, all.size())};
        rebalance(worst, users, advice);
        if (advice.settings.empty()) return;
        add("ddr_imbalance", users.front(), std::move(advice));
        std::iter_swap(result_.advice.end() - 1, result_.advice.end() - 2);
    }

    /// Hands the ports to the controllers with the least to do, or stripes a single one.
    void rebalance(ControllerId crowded, const std::vector<IoPortId>& users, Advice& advice) const {
        std::vector<std::pair<std::uint64_t, std::string>> loads;
        for (const ControllerResult& controller : result_.controllers) {
            loads.emplace_back(
                &controller == &result_.controllers[crowded.index] ? 0 : controller.bus_bytes,
                controller.name);
        }
        if (users.size() == 1) {
            std::ranges::sort(loads);
            const std::size_t ways = std::bit_floor(loads.size());
            if (ways <= image_.io_ports[users[0]].ddr.controllers.size()) return;
            std::vector<std::string> names;
            for (std::size_t way = 0; way < ways; ++way) names.push_back(loads[way].second);
            advice.cure = "Stripe it over several.";
            advice.settings = {
                fmt::format("io.{}.memory=[{}]", name(users[0]), fmt::join(names, ", "))};
            return;
        }
        advice.cure = "Share its ports out.";
        for (const IoPortId id : users) {
            if (image_.io_ports[id].ddr.controllers.size() > 1) continue;
            auto& [load, controller] = *std::ranges::min_element(loads);
            load += result_.io[id.index].bytes;
            if (controller != result_.controllers[crowded.index].name)
                advice.settings.push_back(fmt::format("io.{}.memory={}", name(id), controller));
        }
    }

    void look_at_port(IoPortId id) {
        const IoPort& port = image_.io_ports[id];
        const DdrPortResult& seen = figures(id);
        if (port.ddr.pattern == DdrTraffic::Pattern::stride && seen.max_burst_beats > 1) {
            add("ddr_short_bursts", id,
                {.problem =
                     fmt::format("{} has a burst size of 1, of {}: no two of its strided accesses "
                                 "are adjacent, and it uses {:.0f} % of the bytes that they move.",
                                 name(id), seen.max_burst_beats, seen.efficiency_percent),
                 .cure = "Make the innermost loop run along consecutive addresses: transpose the "
                         "data, or fetch whole rows into on-chip memory."});
        }
        const bool is_window_bound =
            seen.limit == DdrLimit::noc && std::uint64_t{port.ddr.outstanding} * port.ddr.burst <
                                               image_.device.noc.read_buffer_bytes;
        if (!is_window_bound || name(id) != result_.bottleneck.name) return;
        result_.advice.push_back(
            {.problem = fmt::format(
                 "{} waits for the round trip of {:.0f} ns, with only {} of {} bytes under way.",
                 name(id), seen.mean_latency_ns, counted(port.ddr.outstanding, "burst"),
                 port.ddr.burst),
             .settings = {fmt::format(
                 "io.{}.outstanding={}", name(id),
                 divide_up(image_.device.noc.read_buffer_bytes, port.ddr.burst))},
             .in_vitis = seen.is_master
                             ? ""
                             : "only the burst length is yours to choose, so take the longest"});
    }

    const Image& image_;
    Result& result_;
    std::vector<std::string> last_thrashers_;
};

}  // namespace

void advise_on_ddr(const Image& image, Result& result) { DdrAdvisor(image, result).run(); }

}  // namespace aiestall
