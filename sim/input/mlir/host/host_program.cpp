#include "sim/input/mlir/host/host_program.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall::mlir {
namespace {

// What xdna-emu saw on a Phoenix from a launch to its first task. The array goes on meanwhile.
constexpr Cycle kCyclesBetweenRuns = 25'000;

bool is_output(const StreamEnd& channel) { return channel.tile.is_shim() && !channel.is_source; }

}  // namespace

void HostProgram::take_time(Cycle cycles, const Op& op) {
    if (cycles == 0) return;
    auto* last =
        program_.steps.empty() ? nullptr : std::get_if<step::Delay>(&program_.steps.back().action);
    if (last == nullptr || last->is_pause) return add(step::Delay{cycles}, op);
    last->cycles += cycles;
}

HostProgram::Queue& HostProgram::queue_of(const StreamEnd& channel) {
    const auto [entry, is_new] = queues_.try_emplace(channel);
    // The tasks that a design starts by itself issue a token on a shim's output, and only there.
    if (is_new && is_output(channel) && builder_.endpoints.contains(channel))
        entry->second.tokens.resize(std::ranges::count(
            builder_.tasks_of(builder_.endpoints.at(channel).agent), false, &Task::continues));
    return entry->second;
}

std::string HostProgram::name_of(const StreamEnd& channel) const {
    for (const auto& [name, end] : builder_.shim_channels) {
        if (end == channel) return std::string(without_shim_suffix(name));
    }
    return builder_.name_of(channel);
}

void HostProgram::push(const StreamEnd& channel, const std::vector<Task>& tasks, bool gives_token,
                       const Op& op) {
    if (flows_.is_for_tracing(channel)) return;
    const AgentId agent = builder_.endpoint(channel, op).agent;
    Queue& queue = queue_of(channel);
    for (const Task& task : tasks) {
        add(step::QueueTask{agent, task}, op);
        queue.last = task.passes == kEndless ? nullptr : &op;
        queue.ends_in_release = !task.chain.back().releases.empty();
    }
    queue.length += tasks.size();
    if (gives_token) push_token(channel);
}

void HostProgram::push_token(const StreamEnd& channel) {
    Queue& queue = queue_of(channel);
    queue.tokens.push_back(queue.length);
}

void HostProgram::await_token(const StreamEnd& channel, const Op& op) {
    if (flows_.is_for_tracing(channel)) return;
    Queue& queue = queue_of(channel);
    ++waits_;
    if (queue.tokens.empty()) {
        // Tokens are counted as by a lock, and this one never comes.
        const LabelId token =
            builder_.add_label(fmt::format("a token on '{}'", name_of(channel)), op);
        return add(step::Acquire{{{builder_.image.locks.add({channel.tile, 0, {}, token})}, 1}},
                   op);
    }
    queue.awaited = std::max(queue.awaited, queue.tokens.front());
    if (const auto endpoint = builder_.endpoints.find(channel);
        endpoint != builder_.endpoints.end())
        add(step::AwaitTasks{endpoint->second.agent, queue.length - queue.tokens.front()}, op);
    queue.tokens.pop_front();
    take_time(device_.host_wait_cycles, op);
}

bool HostProgram::may_be_busy(const StreamEnd& channel) const {
    const auto queue = queues_.find(channel);
    return queue != queues_.end() && queue->second.awaited < queue->second.length;
}

void HostProgram::reset_channel(const StreamEnd& channel, const Op& op) {
    const auto endpoint = builder_.endpoints.find(channel);
    if (endpoint == builder_.endpoints.end()) return;
    if (const ChannelId id = endpoint->second.agent.channel()) {
        add(step::ResetChannel{id}, op);
        Queue& queue = queue_of(channel);
        std::erase_if(queue.tokens, [&](std::size_t token) { return token > queue.awaited; });
        queue.awaited = queue.length;
        queue.last = nullptr;
    } else if (may_be_busy(channel) || !builder_.tasks_of(endpoint->second.agent).empty()) {
        builder_.omit(
            op,
            fmt::format(
                "this resets the shim channel '{}' while it may be at work, which is not simulated",
                name_of(channel)),
            "wait for its transfers first", Omission::Matters::always);
    }
}

void HostProgram::set_lock(LockId lock, int value, const Op& op) {
    add(step::SetLock{{lock, value}}, op);
}

void HostProgram::control_core(Tile tile, bool runs, bool rewinds, const Op& op) {
    const auto core = builder_.cores.find(tile);
    if (core == builder_.cores.end()) return;
    add(step::ControlCore{core->second, runs, rewinds}, op);
    if (rewinds) builder_.restarts.emplace(core->second, &op);
}

Value HostProgram::parameter(BufferId buffer, std::int64_t offset) const {
    const MachineState::Cell cell{Value::Kind::buffer, buffer.index, offset};
    if (const auto rewritten = builder_.rewritten.find(cell); rewritten != builder_.rewritten.end())
        return rewritten->second.later.back().second;
    const auto first = builder_.first_cells.find(cell);
    return first != builder_.first_cells.end() ? first->second : Value{};
}

void HostProgram::write_parameter(BufferId buffer, std::int64_t offset, const Value& value,
                                  const Op& op) {
    const MachineState::Cell cell{Value::Kind::buffer, buffer.index, offset};
    builder_.parameter_buffers.insert(buffer);
    const bool is_first = written_.insert(cell).second;
    if (is_first && waits_ == 0) builder_.first_cells[cell] = value;
    const Value before = parameter(buffer, offset);
    if (before == value) return;
    builder_.rewritten
        .try_emplace(cell, RewrittenParameter{before, {}, is_first && before == Value{}})
        .first->second.later.emplace_back(rewrites_, value);
    builder_.first_cells.erase(cell);
    for (const CoreId core : readers_[buffer]) {
        add(step::ObserveCore{core}, op);
        observations.push_back({rewrites_, core});
    }
    ++rewrites_;
}

void HostProgram::start_again(const Op& op) {
    add(step::Delay{std::max<Cycle>(device_.host_launch_cycles, kCyclesBetweenRuns), true}, op);
}

bool HostProgram::has_awaited_an_output() const {
    return std::ranges::any_of(queues_, [](const auto& entry) {
        return is_output(entry.first) && entry.second.awaited > 0;
    });
}

Host HostProgram::finish(const Op& sequence) {
    // The device returns when the sequence ends. But if that has waited for no result, a design
    // whose results never come has not finished in any useful sense.
    const bool has_results = has_awaited_an_output();
    const bool has_outputs =
        std::ranges::any_of(queues_, [](const auto& entry) { return is_output(entry.first); });
    const std::size_t written = program_.steps.size();
    for (const auto& [channel, queue] : queues_) {
        if (queue.last == nullptr) continue;
        if (is_output(channel) && queue.awaited < queue.length && !queue.ends_in_release)
            builder_.diagnostics.warn(
                queue.last->where, "not_awaited",
                fmt::format("the sequence never waits for this transfer on '{}'", name_of(channel)),
                "the device returns when the sequence ends, so the host may read the output before "
                "it is there; "
                "add a dma_wait or a dma_await_task");
        program_.steps.push_back(
            {step::AwaitTasks{builder_.endpoints.at(channel).agent, 0,
                              has_results || (has_outputs && !is_output(channel))},
             {},
             builder_.add_label(Host::kEndSite, *queue.last)});
    }
    std::stable_partition(
        program_.steps.begin() + static_cast<std::ptrdiff_t>(written), program_.steps.end(),
        [](const Step& step) { return !std::get<step::AwaitTasks>(step.action).is_optional; });
    return {builder_.add_label("host", sequence), std::move(program_), !queues_.empty()};
}

}  // namespace aiestall::mlir
