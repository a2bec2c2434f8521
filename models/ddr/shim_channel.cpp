#include "models/ddr/shim_channel.h"

namespace aiestall {

ShimChannel::ShimChannel(const Context& context, IoPortId id, Reach reach, LinkQueue& link,
                         NocEntry& noc)
    : ShimDma(context, id, link, noc),
      reach_(std::move(reach)),
      tasks_(context.scheduler, *this, port_.tasks) {}

void ShimChannel::request(Cycle now) {
    if (stage_ == Stage::moving) return ShimDma::request(now);
    if (stage_ == Stage::idle) {
        if (tasks_.empty()) return;
        // Only now is it known that the channel was waiting, and had not finished.
        if (now > idle_since_) wait_for({Resource::Kind::orders, 0}, idle_since_);
        work(now);
        stage_ = Stage::setup;
        setup_ends_ = now + context_.image.device.dma_setup_cycles;
    }
    const Descriptor& descriptor = tasks_.descriptor();
    header_is_blocked_ = descriptor.packet && link_.room() == 0;
    if (header_is_blocked_) link_.await_room(*this);
    if (stage_ == Stage::setup && now >= setup_ends_) {
        stage_ = descriptor.acquire ? Stage::lock : Stage::starting;
        if (descriptor.acquire) lock_ = reach_.lock(*descriptor.acquire, *this);
    }
    if (stage_ == Stage::lock) lock_.acquire();
}

void ShimChannel::lock_won(Cycle /*now*/) { stage_ = Stage::starting; }

Cycle ShimChannel::commit(Cycle now) {
    switch (stage_) {
    case Stage::idle: return kNever;
    case Stage::setup: return setup_ends_;
    case Stage::lock: wait_for(Resource::lock(lock_.id), now); return lock_.retry_after(now);
    case Stage::starting: return start_transfer(now);
    case Stage::moving: break;
    }
    const Cycle next = transfer(now);
    if (!window_.is_done()) return next;
    end_descriptor(now);
    return tasks_.empty() ? kNever : now + 1;
}

Cycle ShimChannel::start_transfer(Cycle now) {
    if (header_is_blocked_) {
        wait_for(Resource::room_in(port_.link), now);
        return kNever;
    }
    work(now);
    const Descriptor& descriptor = tasks_.descriptor();
    if (descriptor.packet) link_.push({.packet = descriptor.packet.index}, now);
    window_.follow(descriptor);
    stage_ = Stage::moving;
    return now + 1;
}

void ShimChannel::end_descriptor(Cycle now) {
    work(now);
    for (const LockAction& release : tasks_.descriptor().releases)
        reach_.lock(release, *this).release(now);
    ++tally().descriptors;
    tasks_.advance(now);
    stage_ = Stage::idle;
    idle_since_ = now + 1;
}

void ShimChannel::describe(Snapshot& snapshot) {
    ShimDma::describe(snapshot);
    snapshot.same(stage_, counters().descriptors);
    snapshot.deadline(setup_ends_);
    lock_.describe(snapshot);
    tasks_.describe(snapshot);
}

void ShimChannel::close(Cycle end) {
    Agent::close(end);
    if (tasks_.empty()) {
        tally().finished_at = idle_since_;
    } else {
        tally().site = tasks_.descriptor().site;
        tally().lock_value = lock_.request.value;
    }
}

}  // namespace aiestall
