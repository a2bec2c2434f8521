#include "sim/analysis/ddr/ddr_advice.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace aiestall {
namespace {

/// The bytes that it moves at consecutive addresses; nothing if that is all of them.
std::optional<Bytes> broken_run_of(const Descriptor& descriptor) {
    std::uint64_t words = 1;
    for (const Dimension& dimension : std::views::reverse(descriptor.dimensions)) {
        if (dimension.count > 1 && dimension.stride != words)
            return static_cast<Bytes>(std::min<std::uint64_t>(words * kWordBytes, INT32_MAX));
        words *= dimension.count;
    }
    return {};
}

class DdrAdvisor {
public:
    DdrAdvisor(const Image& image, Result& result) : image_(image), result_(result) {}

    void run() {
        if (!has_settings()) {
            look_at_runs();
            const ControllerId slowest = result_.bottleneck.culprit.agent.controller();
            if (slowest && 3 * result_.controllers[slowest.index].busy_percent >= 2 * 100)
                look_at_load();
            return;
        }
        for (const ControllerId id : image_.device.controllers.ids()) look_at_banks(id);
        look_at_load();
        for (const IoPortId id : image_.ddr_ports()) look_at_port(id);
    }

private:
    /// Where a host's buffers lie, and the bursts, are not in the hands of a design whose shim
    /// follows descriptors.
    [[nodiscard]] bool has_settings() const {
        return std::ranges::count(image_.io_ports, IoKind::shim_dma, &IoPort::kind) == 0;
    }
    [[nodiscard]] const std::string& name(IoPortId id) const {
        return image_.name(image_.io_ports[id].label);
    }
    [[nodiscard]] const DdrPortResult& figures(IoPortId id) const {
        return *result_.io[id.index].ddr;
    }

    [[nodiscard]] std::vector<IoPortId> users_of(ControllerId controller) const {
        std::vector<IoPortId> users;
        for (const IoPortId id : image_.ddr_ports()) {
            if (std::ranges::count(image_.io_ports[id].ddr.controllers, controller) > 0)
                users.push_back(id);
        }
        return users;
    }

    [[nodiscard]] bool holds_anyone_up(ControllerId controller) const {
        return std::ranges::any_of(
            users_of(controller), [&](IoPortId id) { return figures(id).limit == DdrLimit::dram; });
    }

    void look_at_banks(ControllerId id) {
        // A lone stream opens a row for about every hundredth column.
        constexpr double kNoticeableShare = 0.01;
        const ControllerResult& controller = result_.controllers[id.index];
        std::uint64_t reopened = 0;
        std::vector<IoPortId> ports;
        for (const auto& [port, count] : controller.counters.reopened_rows) {
            if (image_.io_ports[port].ddr.pattern != DdrTraffic::Pattern::linear) continue;
            reopened += count;
            ports.push_back(port);
        }
        const auto columns =
            static_cast<double>(controller.counters.reads + controller.counters.writes);
        if (ports.size() < 2 || ports == last_thrashers_ ||
            static_cast<double>(reopened) < kNoticeableShare * columns || !holds_anyone_up(id))
            return;
        last_thrashers_ = ports;
        const Edits apart = staggered(id);
        result_.advice.push_back({diagnosis::DramThrash{id, ports, reopened},
                                  apart.empty() ? rebalanced(id, users_of(id)) : apart,
                                  ports.front()});
    }

    /// Addresses that spread a controller's linear streams evenly over its banks; none if they are
    /// spread already, or if that would not fit.
    [[nodiscard]] Edits staggered(ControllerId id) const {
        const Memory& memory = image_.device.controllers[id].memory;
        // Bank bits below the highest column bit change within a row's worth, and part nothing.
        const DdrAddress step = std::bit_floor(memory.map.column) * 2;
        const DdrAddress cycle = memory.map.row & (~memory.map.row + 1);
        if (cycle <= step || image_.device.noc.scatters_pages) return {};
        const std::vector<IoPortId> users = users_of(id);
        Edits edits;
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
            edits.push_back(edit::Port{.name = name(users[index]), .address = local * ways});
        }
        return moves && free <= memory.capacity() ? edits : Edits{};
    }

    void look_at_load() {
        const std::vector<ControllerResult>& all = result_.controllers;
        std::uint64_t total = 0;
        std::vector<ControllerId> saturated;
        ControllerId worst;
        for (const ControllerId id : image_.device.controllers.ids()) {
            total += all[id.index].bus_bytes;
            if (!holds_anyone_up(id)) continue;
            saturated.push_back(id);
            if (!worst ||
                all[id.index].counters.busy_clocks > all[worst.index].counters.busy_clocks)
                worst = id;
        }
        if (!worst) return;
        const ControllerResult& busiest = all[worst.index];
        const std::vector<IoPortId> users = users_of(worst);
        result_.advice.push_back({diagnosis::DdrSaturation{worst, saturated}, {}, users.front()});
        const double share = static_cast<double>(busiest.bus_bytes) / static_cast<double>(total);
        if (share * static_cast<double>(all.size()) < 1.5 || !has_settings()) return;
        const Edits edits = rebalanced(worst, users);
        const bool is_advised = std::ranges::any_of(result_.advice, [](const Advice& advice) {
            return !advice.edits.empty() && advice.is<diagnosis::DramThrash>() &&
                   !std::get<edit::Port>(advice.edits.front()).address;
        });
        if (!edits.empty() && !is_advised)
            result_.advice.insert(
                result_.advice.end() - 1,
                {diagnosis::DdrImbalance{worst, share, users.size() == 1}, edits, users.front()});
    }

    /// Hands the ports to the controllers with the least to do, or stripes a single one.
    [[nodiscard]] Edits rebalanced(ControllerId crowded, const std::vector<IoPortId>& users) const {
        std::vector<std::pair<std::uint64_t, std::string>> loads;
        for (const ControllerResult& controller : result_.controllers) {
            loads.emplace_back(
                &controller == &result_.controllers[crowded.index] ? 0 : controller.bus_bytes,
                controller.name);
        }
        if (users.size() == 1) {
            std::ranges::sort(loads);
            const std::size_t ways = std::bit_floor(loads.size());
            if (ways <= image_.io_ports[users[0]].ddr.controllers.size()) return {};
            std::vector<std::string> names;
            for (std::size_t way = 0; way < ways; ++way) names.push_back(loads[way].second);
            return {edit::Port{.name = name(users[0]), .controllers = names}};
        }
        Edits edits;
        for (const IoPortId id : users) {
            if (image_.io_ports[id].ddr.controllers.size() > 1) continue;
            auto& [load, controller] = *std::ranges::min_element(loads);
            load += result_.io[id.index].bytes;
            if (controller != result_.controllers[crowded.index].name)
                edits.push_back(edit::Port{.name = name(id), .controllers = {controller}});
        }
        return edits;
    }

    void look_at_runs() {
        std::map<IoPortId, Bytes> shortest;
        const auto note = [&](IoPortId id, const Task& task) {
            for (const Descriptor& descriptor : task.chain) {
                const std::optional<Bytes> run = broken_run_of(descriptor);
                if (!run || *run >= image_.io_ports[id].ddr.burst ||
                    figures(id).limit < DdrLimit::noc)
                    continue;
                Bytes& least = shortest.try_emplace(id, *run).first->second;
                least = std::min(least, *run);
            }
        };
        for (const IoPortId id : image_.ddr_ports()) {
            for (const Task& task : image_.io_ports[id].tasks) note(id, task);
        }
        for (const Host& host : image_.hosts) {
            for (const Step& step : host.program.steps) {
                const auto* queue = std::get_if<step::QueueTask>(&step.action);
                if (queue != nullptr && queue->channel.io()) note(queue->channel.io(), queue->task);
            }
        }
        if (shortest.empty()) return;
        const auto worst =
            std::ranges::min_element(shortest, {}, &std::pair<const IoPortId, Bytes>::second);
        diagnosis::ShortRuns runs{.run_bytes = worst->second};
        for (const auto& entry : shortest) runs.ports.push_back(entry.first);
        result_.advice.push_back({runs, {}, worst->first});
    }

    void look_at_port(IoPortId id) {
        const IoPort& port = image_.io_ports[id];
        const DdrPortResult& seen = figures(id);
        if (port.ddr.pattern == DdrTraffic::Pattern::stride && seen.max_burst_beats > 1)
            result_.advice.push_back({diagnosis::ShortBursts{}, {}, id});
        const bool is_window_bound =
            seen.limit == DdrLimit::noc && std::uint64_t{port.ddr.outstanding} * port.ddr.burst <
                                               image_.device.noc.read_buffer_bytes;
        if (!is_window_bound || result_.bottleneck.culprit.agent.io() != id) return;
        // The bursts that a GMIO has in flight are the hardware's; only their length is the user's.
        Edits edits;
        if (port.kind == IoKind::ddr_master) {
            edits = {edit::Port{
                .name = name(id),
                .outstanding = divide_up(image_.device.noc.read_buffer_bytes, port.ddr.burst)}};
        } else {
            for (const IoPortId other : image_.ddr_ports()) {
                if (image_.io_ports[other].kind == IoKind::gmio &&
                    image_.io_ports[other].ddr.burst < image_.device.gmio_max_burst)
                    edits.push_back(
                        edit::Port{.name = name(other), .burst = image_.device.gmio_max_burst});
            }
        }
        result_.advice.push_back({diagnosis::DdrRoundTrip{}, edits, id});
    }

    const Image& image_;
    Result& result_;
    std::vector<IoPortId> last_thrashers_;
};

}  // namespace

void advise_on_ddr(const Image& image, Result& result) { DdrAdvisor(image, result).run(); }

}  // namespace aiestall
