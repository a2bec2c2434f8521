#include "models/tile/lock_unit.h"

namespace aiestall {

bool LockUnit::can_grant(int value) const {
    return kind_ == LockKind::binary ? !held_ && value_ == value : value_ >= value;
}

void LockUnit::acquire(LockRequest& request) {
    if (request.parked) return;
    if (can_grant(request.value)) {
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
    } else {
        value_ -= winner->value;
    }
    winner->agent->lock_won(now);
}

void LockUnit::release(int value, Cycle now) {
    held_ = false;
    value_ = kind_ == LockKind::binary ? value : std::min(value_ + value, max_value_);
    for (; parked_ != nullptr; parked_ = parked_->next) {
        parked_->parked = false;
        scheduler_.wake(*parked_->agent, now + 1);
    }
}

}  // namespace aiestall
