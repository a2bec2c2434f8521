#include "models/tile/host_agent.h"

namespace aiestall {

HostAgent::HostAgent(const Context& context, HostId id, Reach reach, Channels channels, Cores cores)
    : Agent(AgentId::of(id)),
      context_(context),
      host_(context.image.hosts[id]),
      reach_(std::move(reach)),
      channels_(std::move(channels)),
      cores_(std::move(cores)),
      sequencer_(host_.program) {
    context.scheduler.add(*this);
    if (host_.must_finish) context.scheduler.expect_finish();
    next_step(0);
}

void HostAgent::request(Cycle /*now*/) {
    blocker_ = {};
    if (step_ == nullptr) return;
    if (std::holds_alternative<step::Acquire>(step_->action)) {
        blocker_ = Resource::lock(lock_.id);
        lock_.acquire();
    } else if (const auto* await = std::get_if<step::AwaitTasks>(&step_->action)) {
        const bool idle = channels_.at(await->channel)->await(*this, await->newest);
        if (!idle) blocker_ = Resource::tasks_of(await->channel);
    } else if (const auto* queue = std::get_if<step::QueueTask>(&step_->action)) {
        if (channels_.at(queue->channel)->await_room(*this, queue->task)) return;
        blocker_ = Resource::tasks_of(queue->channel);
        if (counters().first_full_queue) return;
        tally().first_full_queue = queue->channel;
        tally().first_full_queue_site = step_->site;
    }
}

void HostAgent::lock_won(Cycle /*now*/) { blocker_ = {}; }

Cycle HostAgent::commit(Cycle now) {
    if (step_ == nullptr) return kNever;
    if (blocker_) {
        wait_for(blocker_, now);
        return blocker_.kind == Resource::Kind::lock ? lock_.retry_after(now) : kNever;
    }
    work(now);
    if (now < step_ends_) return step_ends_;
    carry_out(now);
    return next_step(now + 1);
}

void HostAgent::carry_out(Cycle now) {
    if (const auto* release = std::get_if<step::Release>(&step_->action)) {
        reach_.lock(sequencer_.action(release->use, 0), *this).release(now);
    } else if (const auto* queue = std::get_if<step::QueueTask>(&step_->action)) {
        channels_.at(queue->channel)->queue(queue->task, now);
    } else if (const auto* set = std::get_if<step::SetLock>(&step_->action)) {
        reach_.lock(set->action, *this).unit->set(set->action.value, now);
    } else if (const auto* reset = std::get_if<step::ResetChannel>(&step_->action)) {
        channels_.at(AgentId::of(reset->channel))->order_reset(now);
    } else if (const auto* control = std::get_if<step::ControlCore>(&step_->action)) {
        cores_.at(control->core)->order(*control, now);
    } else if (const auto* observe = std::get_if<step::ObserveCore>(&step_->action)) {
        tally().observed.push_back(cores_.at(observe->core)->counters().acquires);
    }
}

void HostAgent::close(Cycle end) {
    Agent::close(end);
    tally().site = sequencer_.site();
    if (step_ == nullptr || !blocker_) return;
    tally().is_at_full_queue = std::holds_alternative<step::QueueTask>(step_->action);
    const auto* await = std::get_if<step::AwaitTasks>(&step_->action);
    if (await != nullptr && await->is_optional) tally().finished_at = end;
}

void HostAgent::describe(Snapshot& snapshot) {
    Agent::describe(snapshot);
    snapshot.same(step_);
    snapshot.deadline(step_ends_);
    sequencer_.describe(snapshot);
    lock_.describe(snapshot);
}

Cycle HostAgent::next_step(Cycle start) {
    step_ = sequencer_.next();
    step_ends_ = start;
    if (step_ == nullptr) {
        tally().finished_at = start;
        if (host_.must_finish) context_.scheduler.finish_one();
        return kNever;
    }
    if (const auto* acquire = std::get_if<step::Acquire>(&step_->action)) {
        lock_ = reach_.lock(sequencer_.action(acquire->use, 0), *this);
    } else if (const auto* delay = std::get_if<step::Delay>(&step_->action)) {
        step_ends_ = start + delay->cycles - 1;
    }
    return step_ends_;
}

}  // namespace aiestall
