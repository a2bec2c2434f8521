#include "sim/input/mlir/lower/ending.h"

#include <map>
#include <numeric>
#include <ranges>
#include <set>

namespace aiestall::mlir {
namespace {

/// What the host's tasks take from one output.
struct Output {
    Wide words = 0;
    Wide descriptors = 0;
    std::set<Wide> lengths;
};

/// For each output, its tasks up to the last that the host waits for. Later ones need never run.
std::map<IoPortId, std::vector<const Task*>> awaited_tasks(const Image& image) {
    std::map<AgentId, std::vector<const Task*>> queued;
    std::map<IoPortId, std::vector<const Task*>> awaited;
    for (const Host& host : image.hosts) {
        for (const Step& step : host.program.steps) {
            if (const auto* queue = std::get_if<step::QueueTask>(&step.action))
                queued[queue->channel].push_back(&queue->task);
            const auto* await = std::get_if<step::AwaitTasks>(&step.action);
            const IoPortId port = await != nullptr ? await->channel.io() : IoPortId{};
            if (!port || await->is_optional || image.io_ports[port].is_input) continue;
            const std::vector<const Task*>& all = queued[await->channel];
            while (awaited[port].size() + await->newest < all.size())
                awaited[port].push_back(all[awaited[port].size()]);
        }
    }
    return awaited;
}

std::map<IoPortId, Output> outputs_of(const Image& image) {
    std::map<IoPortId, Output> outputs;
    for (const auto& [port, tasks] : awaited_tasks(image)) {
        for (const Task* task : tasks) {
            if (task->passes == kEndless) continue;
            Output& output = outputs[port];
            for (const Descriptor& descriptor : task->chain) {
                output.words += descriptor.words() * task->passes;
                output.descriptors += task->passes;
                output.lengths.insert(descriptor.words());
            }
        }
    }
    return outputs;
}

/// The words of an object that is sent to `port`, or 0 if no one channel sends objects of one size.
/// The pieces of a joined object lie side by side in one buffer.
Wide object_words(const Image& image, IoPortId port) {
    std::set<Wide> sizes;
    for (const Flow& flow : image.flows) {
        if (std::ranges::count(flow.sinks, AgentId::of(port), &Endpoint::agent) == 0) continue;
        if (!flow.source.agent.channel() || flow.keeps_header) return 0;
        for (const Task& task : image.channels[flow.source.agent.channel()].tasks) {
            std::map<RegionId, std::map<std::uint32_t, Wide>> pieces;
            for (const Descriptor& descriptor : task.chain)
                pieces[descriptor.region][descriptor.offset] = descriptor.words();
            for (const auto& buffer : pieces)
                sizes.insert(std::accumulate(
                    buffer.second.begin(), buffer.second.end(), Wide{0},
                    [](Wide sum, const auto& piece) { return sum + piece.second; }));
        }
    }
    return sizes.size() == 1 ? *sizes.begin() : 0;
}

void count_outputs(Image& image) {
    const std::map<IoPortId, Output> outputs = outputs_of(image);
    std::uint64_t iterations = 0;
    for (const auto& [port, output] : outputs) {
        if (output.words > INT64_MAX) return;
        const Wide object = object_words(image, port);
        const Wide count = object > 0 && output.words % object == 0 ? output.words / object
                           : output.lengths.size() == 1             ? output.descriptors
                                                                    : 1;
        iterations = std::gcd(iterations, static_cast<std::uint64_t>(count));
    }
    if (iterations < 2) return;
    image.ending.iterations = iterations;
    for (const auto& [id, output] : outputs) {
        IoPort& port = image.io_ports[id];
        port.needed_words = static_cast<Words>(output.words);
        port.middle_words = *port.needed_words / iterations * image.ending.middle_iteration();
    }
}

/// How often a core releases the locks that it releases last, and the steps that do.
std::pair<Wide, std::vector<std::size_t>> last_releases(const MainProgram& program) {
    std::map<std::vector<LockId>, std::pair<Wide, std::vector<std::size_t>>> by_locks;
    std::vector<Wide> passes{1};
    std::vector<LockId> last;
    for (std::size_t index = 0; index < program.steps.size(); ++index) {
        const Step& step = program.steps[index];
        if (const auto* loop = std::get_if<step::Loop>(&step.action))
            passes.push_back(std::min<Wide>(
                passes.back() * std::min<std::uint64_t>(loop->passes, INT64_MAX), INT64_MAX));
        if (std::holds_alternative<step::EndLoop>(step.action)) passes.pop_back();
        if (const auto* release = std::get_if<step::Release>(&step.action)) {
            auto& [count, steps] = by_locks[last = release->use.locks];
            count += passes.back();
            steps.push_back(index);
        }
    }
    return by_locks[last];
}

void count_releases(Image& image) {
    std::multimap<Wide, std::pair<CoreId, std::vector<std::size_t>>> by_count;
    for (const CoreId id : image.cores.ids()) {
        auto [count, steps] = last_releases(image.cores[id].program);
        if (image.cores[id].must_finish && count > 1 && count < INT64_MAX)
            by_count.emplace(count, std::pair(id, std::move(steps)));
    }
    if (by_count.empty()) return;
    image.ending.iterations = static_cast<std::uint64_t>(by_count.begin()->first);
    for (const auto& [count, marked] : by_count) {
        if (count != image.ending.iterations) break;
        std::vector<Step>& steps = image.cores[marked.first].program.steps;
        for (const std::size_t index : std::views::reverse(marked.second))
            steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(index) + 1,
                         {step::EndIteration{}, steps[index].kernel, steps[index].site});
    }
}

}  // namespace

void set_ending(Image& image) {
    const bool has_sequence = std::ranges::any_of(image.hosts, &Host::must_finish);
    image.ending.until = has_sequence ? Ending::Until::sequence : Ending::Until::standstill;
    image.ending.input_ends = true;
    for (Core& core : image.cores) core.must_finish = core.must_finish && !has_sequence;
    has_sequence ? count_outputs(image) : count_releases(image);
}

}  // namespace aiestall::mlir
