#include "models/tile/core/core_agent.h"

#include <stdexcept>

namespace aiestall {

CoreAgent::CoreAgent(const Context& context, CoreId id, Reach reach,
                     const std::vector<LinkQueue*>& links)
    : Agent(AgentId::of(id)),
      account_(context, id),
      context_(context),
      core_(context.image.cores[id]),
      reach_(std::move(reach)),
      sequencer_(core_.program),
      streams_(context.image, id, links),
      planner_(context) {
    context.scheduler.add(*this);
    context.scheduler.add_shortcut(*this);
    if (core_.must_finish) context.scheduler.expect_finish();
    continue_main(0);
}

void CoreAgent::request(Cycle now) {
    if (stage_ == Stage::issue) {
        if (follows_conflict_) [[unlikely]]
            return issue_behind_conflict(now);
        runner_.issue(now);
        stage_ = Stage::banks;
    } else if (stage_ == Stage::banks) {
        for (BankRequest& request : runner_.requests()) {
            if (request.waiting != 0) request.post(now);
        }
    } else {
        request_other(now);
    }
}

void CoreAgent::prepare_bundle(Cycle now) {
    runner_.prepare(now);
    stage_ = std::exchange(follows_conflict_, false) && judge_.wants_same_bank(runner_.requests())
                 ? Stage::held
                 : Stage::banks;
}

void CoreAgent::issue_behind_conflict(Cycle now) {
    prepare_bundle(now);
    if (stage_ == Stage::banks) request(now);
}

Cycle CoreAgent::commit_held(Cycle now) {
    work(now);
    account_.enter(CoreState::memory, now);
    judge_.hold(runner_.requests(), now);
    if (context_.probe != nullptr) context_.probe->stall_began(now, last_conflict_);
    stage_ = Stage::banks;
    return now + 1;
}

void CoreAgent::order(const step::ControlCore& control, Cycle now) {
    order_ = {control.core, control.runs, control.rewinds || (order_ && order_->rewinds)};
    context_.scheduler.wake(*this, now + 1);
}

void CoreAgent::obey(Cycle now) {
    const step::ControlCore order = *std::exchange(order_, std::nullopt);
    if (stage_ == Stage::disabled) stage_ = resumed_stage_;
    if (stage_ == Stage::lock) lock_.withdraw();
    if (order.rewinds) {
        sequencer_.rewind();
        call_ = nullptr;
        in_call_ = false;
        tally().finished_at.reset();
        work(now);
        stay_busy(CoreState::wrapper, now, 1);
    }
    if (order.runs || stage_ == Stage::finished) return;
    work(now);
    account_.enter(CoreState::done, now);
    resumed_stage_ = std::exchange(stage_, Stage::disabled);
}

void CoreAgent::request_other(Cycle now) {
    if (stage_ == Stage::ahead) {
        idled_in_ = now;
        if (order_) settle(now);
        return;
    }
    if (order_ && stage_ != Stage::held) obey(now);
    if (stage_ == Stage::lock) lock_.acquire();
    if (stage_ != Stage::streams) return;
    blocker_ = streams_.look(runner_.bundle(), *call_, *this, now);
    if (blocker_.resource) return;
    stage_ = Stage::issue;
    request(now);
}

void CoreAgent::lock_won(Cycle now) {
    if (!in_call_) ++tally().acquires;
    if (in_call_) {
        take_next_half(*runner_.bundle().acquires);
        stage_ = runner_.bundle().has_streams ? Stage::streams : Stage::issue;
        request(now);
    } else if (is_lock_in_bundle_) {
        work(now);
        continue_main(now);
        request(now);
    } else {
        work(now);
        stay_busy(CoreState::wrapper, now, context_.image.device.lock_cycles);
    }
}

Cycle CoreAgent::commit_other(Cycle now) {
    switch (stage_) {
    case Stage::held: return commit_held(now);
    case Stage::ahead: return now < last_busy_cycle_ ? kNever : end_stretch(now + 1);
    case Stage::lock:
        stall_on(CoreState::lock, Resource::lock(lock_.id), now);
        return lock_.retry_after(now);
    case Stage::streams:
        stall_on(blocker_.kind, blocker_.resource, now);
        // A port that only keeps its own pace is at work: nobody else holds it up.
        if (blocker_.is_pacing) work(now);
        return blocker_.retry_at;
    case Stage::release:
        lock_.release(now);
        stay_busy(CoreState::wrapper, now, context_.image.device.lock_cycles);
        [[fallthrough]];
    case Stage::timer: return now < last_busy_cycle_ ? last_busy_cycle_ : after_timer(now + 1);
    default: return kNever;
    }
}

Cycle CoreAgent::commit(Cycle now) {
    if (stage_ != Stage::banks) return commit_other(now);
    work(now);
    if (account_.tracer() != nullptr) [[unlikely]]
        trace_requests(now);
    BankMask waiting = 0;
    for (const BankRequest& request : runner_.requests()) waiting |= request.waiting;
    if (waiting != 0) {
        stall_on_banks(now);
        return now + 1;
    }
    account_.enter(working_state_, now);
    const Instruction& bundle = runner_.bundle();
    if (runner_.stepper().is_vector_work()) ++account_.current().vector_cycles;
    if (bundle.has_streams) streams_.move(bundle, *call_, now);
    if (bundle.events != 0) account_.mark(bundle.events, now);
    if (bundle.releases) let_go(*bundle.releases, now);
    return continue_call(now + 1);
}

Cycle CoreAgent::after_timer(Cycle start) {
    if (call_ == nullptr) return continue_main(start);
    if (!in_call_) {
        begin_call(start);
    } else if (runner_.stepper().is_vector_work()) {
        account_.current().vector_cycles += runner_.stepper().idle_cycles();
    }
    return continue_call(start);
}

[[gnu::always_inline]] inline Cycle CoreAgent::continue_call(Cycle start) {
    ++fetched_;
    return take_up(runner_.fetch(), start);
}

[[gnu::always_inline]] inline Cycle CoreAgent::take_up(Stepper::Next next, Cycle start) {
    if (next != Stepper::Next::bundle) return leave_bundles(next, start);
    stage_ = runner_.bundle().has_streams ? Stage::streams : Stage::issue;
    if (runner_.bundle().acquires) acquire_port(*runner_.bundle().acquires);
    if (fetched_ < next_try_ || follows_conflict_ || !runner_.bundle().touches_only_memory())
        return start;
    // A rehearsal overwrites its requests, at which others may still look when they commit.
    context_.scheduler.review_after_cycle(*this);
    return kNever;
}

void CoreAgent::review(Cycle now) {
    const bool is_working = !order_ && account_.state() == working_state_ && !waiting_for();
    stretch_ = is_working ? planner_.plan(runner_, account_.kernel(), fetched_, now) : nullptr;
    if (stretch_ == nullptr) {
        next_try_ = fetched_ + planner_.pause();
        return context_.scheduler.wake(*this, now);
    }
    stretch_->reserve_banks(*this);
    stage_ = Stage::ahead;
    last_busy_cycle_ = now + stretch_->cycles - 1;
    context_.scheduler.wake(*this, last_busy_cycle_);
}

Cycle CoreAgent::end_stretch(Cycle start) {
    const Stretch& stretch = *stretch_;
    stretch.give_banks_back();
    stretch.turn_arbiters();
    runner_.restore(stretch.to);
    account_.add_memory_stalls(stretch.stalls, stretch.stall_cycles);
    account_.current().vector_cycles += stretch.vector_cycles;
    for (const ConflictCount& count : stretch.conflicts)
        judge_.table().add(count, start - stretch.cycles);
    follows_conflict_ = stretch.last_conflict.has_value();
    if (follows_conflict_) judge_.adopt(*stretch.last_conflict);
    planner_.note_success(stretch);
    fetched_ += stretch.fetches;
    next_try_ = fetched_ + planner_.pause();
    return take_up(stretch.next, start);
}

void CoreAgent::settle(Cycle now) {
    if (stage_ != Stage::ahead) return;
    context_.scheduler.cancel(*this, last_busy_cycle_);
    const Cycle next = catch_up(now);
    if (idled_in_ == now) return request(now);
    context_.scheduler.resume(*this, next);
}

Cycle CoreAgent::catch_up(Cycle now) {
    Cycle cycle = last_busy_cycle_ + 1 - stretch_->cycles;
    planner_.note_failure(now - cycle);
    stretch_->give_banks_back();
    runner_.restore(stretch_->from);
    stage_ = Stage::issue;
    next_try_ = kEndless;
    const std::uint64_t fetched_before = fetched_;
    for (; cycle < now; cycle = commit(cycle)) {
        if (stage_ == Stage::issue) prepare_bundle(cycle);
        if (stage_ == Stage::banks) serve_alone(runner_.requests());
    }
    context_.scheduler.count_steps(fetched_ - fetched_before);
    next_try_ = fetched_ + planner_.pause();
    return cycle;
}

void CoreAgent::acquire_port(PortIndex port) {
    const Binding& binding = call_->ports[port];
    if (binding.acquire) {
        want_lock(*binding.acquire, binding.ring ? sequencer_.held(binding.ring) : 0);
    } else {
        take_next_half(port);
    }
}

Cycle CoreAgent::leave_bundles(Stepper::Next next, Cycle start) {
    follows_conflict_ = false;
    if (next == Stepper::Next::idle)
        return stay_busy(working_state_, start, runner_.stepper().idle_cycles());
    if (!call_->is_wrapper) {
        ++account_.current().calls;
        account_.current().call_cycles += start - call_start_;
    }
    call_ = nullptr;
    in_call_ = false;
    context_.scheduler.checkpoint(*this);
    return continue_main(start);
}

Cycle CoreAgent::continue_main(Cycle start) {
    account_.enter(CoreState::wrapper, start);
    while (const Step* step = sequencer_.next()) {
        account_.serve(step->kernel, start);
        if (const auto* acquire = std::get_if<step::Acquire>(&step->action)) {
            want_lock(acquire->use, acquire->ahead);
            is_lock_in_bundle_ = acquire->is_in_bundle;
            return start;
        }
        if (const auto* release = std::get_if<step::Release>(&step->action)) {
            lock_ = reach_.lock(sequencer_.action(release->use, 0), *this);
            if (release->is_in_bundle) {
                lock_.release(start - 1);
                continue;
            }
            stage_ = Stage::release;
            return start;
        }
        if (const auto* delay = std::get_if<step::Delay>(&step->action)) {
            return stay_busy(CoreState::wrapper, start, delay->cycles);
        }
        if (const auto* call = std::get_if<step::Call>(&step->action)) {
            call_ = call;
            if (call->is_inline) return after_timer(start);
            return stay_busy(CoreState::wrapper, start, context_.image.device.call_cycles);
        }
        if (!std::holds_alternative<step::EndIteration>(step->action)) {
            throw std::logic_error("the Image gives a core a step that only a host can take");
        }
        end_iteration(start);
    }
    stage_ = Stage::finished;
    account_.enter(CoreState::done, start);
    tally().finished_at = start;
    if (core_.must_finish) context_.scheduler.finish_one();
    return kNever;
}

Cycle CoreAgent::stay_busy(CoreState state, Cycle start, Cycle cycles) {
    account_.enter(state, start);
    stage_ = Stage::timer;
    last_busy_cycle_ = start + cycles - 1;
    return last_busy_cycle_;
}

void CoreAgent::begin_call(Cycle start) {
    const Image& image = context_.image;
    const KernelId kernel = account_.kernel();
    in_call_ = true;
    call_start_ = start;
    // A call may begin in a request phase, and a stretch may not.
    next_try_ = std::max<std::uint64_t>(next_try_ - std::min(next_try_, fetched_), 2);
    fetched_ = 0;
    working_state_ = call_->is_wrapper ? CoreState::wrapper : CoreState::executing;
    runner_.begin(image.functions[image.kernels[kernel].function], call_->range, kernel,
                  account_.current().calls + 1);
    for (std::size_t port = 0; port < call_->ports.size(); ++port) {
        const Binding& binding = call_->ports[port];
        if (!binding.ring) continue;
        const std::uint32_t newest = std::max(sequencer_.held(binding.ring), 1U) - 1;
        runner_.bind(static_cast<PortIndex>(port),
                     reach_.window(sequencer_.region(binding.ring, binding.ahead + newest)));
    }
}

void CoreAgent::want_lock(const LockUse& use, std::uint32_t ahead) {
    lock_ = reach_.lock(sequencer_.action(use, ahead), *this);
    lock_ring_ = use.ring;
    lock_region_ = use.ring ? sequencer_.region(use.ring, ahead) : RegionId{};
    stage_ = Stage::lock;
}

void CoreAgent::take_next_half(PortIndex port) {
    const RingId ring = call_->ports[port].ring;
    if (!ring) return;
    runner_.bind(port, reach_.window(sequencer_.region(ring, sequencer_.held(ring))));
    sequencer_.hold_next(ring);
}

void CoreAgent::let_go(PortIndex port, Cycle now) {
    const Binding& binding = call_->ports[port];
    if (binding.release) reach_.lock(sequencer_.action(*binding.release, 0), *this).release(now);
    if (binding.ring) sequencer_.let_go_oldest(binding.ring);
}

void CoreAgent::end_iteration(Cycle now) {
    IterationMarks& marks = tally().iterations;
    marks.latest = now;
    if (++marks.count == 1) marks.first = now;
    if (marks.count == context_.image.ending.early_iteration()) marks.early = now;
    if (marks.count == context_.image.ending.middle_iteration()) marks.middle = now;
}

void CoreAgent::trace_requests(Cycle now) {
    for (BankRequest& request : runner_.requests()) {
        if (request.asked == 0) continue;
        const bool writes = static_cast<unsigned>(request.port) % kCoreUnits == kStoreUnit;
        BankAccess access = request.as_traced(now, id(), writes);
        access.pc = runner_.stepper().pc();
        account_.tracer()->accessed(access);
        request.asked = 0;  // What was granted is not posted again while the bundle stalls.
    }
}

void CoreAgent::stall_on_banks(Cycle now) {
    const bool begins = account_.enter(CoreState::memory, now);
    if (begins)
        judge_.open(account_.kernel(), runner_.stepper().instruction_index(), runner_.requests());
    judge_.charge(runner_.requests(), now);
    if (!begins) return;
    follows_conflict_ =
        context_.image.device.conflict_holds_next_bundle && judge_.is_own_conflict();
    if (context_.probe == nullptr) return;
    last_conflict_ = stall_of(CoreState::memory, {});
    last_conflict_.pc += runner_.bundle().bank_pc_lead;
    judge_.describe(runner_.requests(), last_conflict_);
    context_.probe->stall_began(now, last_conflict_);
}

void CoreAgent::stall_on(CoreState kind, Resource resource, Cycle now) {
    const bool begins = account_.enter(kind, now);
    if (begins && in_call_) account_.blame(runner_.stepper().instruction_index());
    if (context_.probe != nullptr) {
        if (begins) {
            context_.probe->stall_began(now, stall_of(kind, resource));
        } else if (resource != waiting_for()) {
            context_.scheduler.count_report();
            context_.probe->stall_moved(stall_of(kind, resource));
        }
    }
    wait_for(resource, now);
}

Stall CoreAgent::stall_of(CoreState kind, Resource resource) const {
    Stall stall{.agent = id(),
                .kind = kind,
                .in_wrapper = !in_call_ || call_->is_wrapper,
                .kernel = account_.kernel(),
                .resource = resource,
                .pc = in_call_ ? runner_.stepper().pc() : 0};
    if (kind == CoreState::lock) {
        stall.ring = lock_ring_;
        stall.parties[0].region = lock_region_;
    }
    return stall;
}

bool CoreAgent::is_in_long_loop(Cycle now) const {
    constexpr Cycle kLongCall = 8192;
    return in_call_ && now - call_start_ >= kLongCall && runner_.stepper().long_loop() > 0;
}

void CoreAgent::describe_call(Snapshot& snapshot) {
    const bool counts_passes =
        snapshot.unit == Snapshot::Unit::passes && is_in_long_loop(snapshot.now());
    snapshot.same(counts_passes ? call_start_ : 0);
    runner_.describe(snapshot, counts_passes ? runner_.stepper().long_loop() : 0);
    const bool is_stalled = stage_ == Stage::banks || stage_ == Stage::held;
    if (is_stalled || follows_conflict_) judge_.describe(snapshot);
    if (!is_stalled) return;
    for (const BankRequest& request : runner_.requests()) request.describe(snapshot);
}

void CoreAgent::describe(Snapshot& snapshot) {
    Agent::describe(snapshot);
    const Image& image = context_.image;
    snapshot.same(stage_, in_call_, follows_conflict_, call_, lock_region_.index,
                  order_.has_value());
    snapshot.counter(tally().acquires);
    if (stage_ != Stage::timer && stage_ != Stage::disabled) last_busy_cycle_ = 0;
    snapshot.deadline(last_busy_cycle_);
    snapshot.stamp(call_start_);
    snapshot.counter(tally().iterations.count);
    snapshot.stop_short_of(image.ending.early_iteration(), counters().iterations.count);
    snapshot.stop_short_of(image.ending.middle_iteration(), counters().iterations.count);
    account_.describe(snapshot);
    judge_.table().describe(snapshot);
    sequencer_.describe(snapshot);
    lock_.describe(snapshot);
    streams_.describe(snapshot);
    if (in_call_) describe_call(snapshot);
    for (const KernelId id : core_.kernels) {
        const Kernel& kernel = image.kernels[id];
        for (const Instruction& instruction : image.functions[kernel.function].code) {
            if (instruction.kind == Instruction::Kind::every)
                snapshot.same(kernels()[kernel.turn].calls % instruction.count);
        }
    }
}

void CoreAgent::close(Cycle end) {
    Agent::close(end);
    tally().site = sequencer_.site();
    tally().lock_value = lock_.request.value;
    account_.close(end);
}

}  // namespace aiestall
