#include "models/tile/lock_unit.h"

namespace aiestall {

bool LockUnit::can_grant(const LockRequest& request) const {
    if (kind_ == LockKind::binary) return !held_ && value_ == request.value;
    return request.is_exact ? value_ == request.value : value_ >= request.value;
}

void LockUnit::acquire(LockRequest& request) {
    if (request.parked) return;
    if (can_grant(request)) {
        if (contenders_ == nullptr) scheduler_.arbitrate_lock(*this);
        request.next = std::exchange(contenders_, &request);
    } else {
        request.parked = true;
        request.next = std::exchange(parked_, &request);
    }
}

void LockUnit::arbitrate(Cycle now) {
    LockRequest* winner = std::exchange(contenders_, nullptr);
    for (LockRequest* other = winner->next; other != nullptr; other = other->next) {
        if (arbiter_.place_of(other->port) < arbiter_.place_of(winner->port)) winner = other;
    }
    arbiter_.serve(winner->port);
    if (kind_ == LockKind::binary) {
        held_ = true;
    } else if (!winner->is_exact) {
        value_ -= winner->value;
        // A lower count is of use only to those who wait for an exact one.
        for (const LockRequest* waiter = parked_; waiter != nullptr; waiter = waiter->next) {
            if (!waiter->is_exact) continue;
            wake_parked(now);
            break;
        }
    }
    winner->agent->lock_won(now);
}

void LockUnit::release(int value, Cycle now) {
    if (now < overwritten_until_) return;
    held_ = false;
    value_ = kind_ == LockKind::binary ? value : std::clamp(value_ + value, 0, max_value_);
    wake_parked(now);
}

void LockUnit::set(int value, Cycle now) {
    held_ = false;
    value_ = value;
    overwritten_until_ = now + 1;
    wake_parked(now);
}

void LockUnit::withdraw(LockRequest& request) {
    if (!std::exchange(request.parked, false)) return;
    LockRequest** link = &parked_;
    while (*link != &request) link = &(*link)->next;
    *link = request.next;
}

void LockUnit::wake_parked(Cycle now) {
    for (; parked_ != nullptr; parked_ = parked_->next) {
        parked_->parked = false;
        scheduler_.wake(*parked_->agent, now + 1);
    }
}

}  // namespace aiestall
