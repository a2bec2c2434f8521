#include "models/base/stepper.h"

#include <stdexcept>

#include "models/base/random.h"

namespace aiestall {

bool Stepper::is_at(const Stepper& other) const {
    return next_ == other.next_ && end_ == other.end_ && current_ == other.current_ &&
           bundle_ == other.bundle_ && pc_ == other.pc_ && passes_left_ == other.passes_left_ &&
           vector_work_ == other.vector_work_ && idle_left_ == other.idle_left_ &&
           outer_passes_ == other.outer_passes_;
}

void Stepper::go_to(const Stepper& other) {
    const std::uint64_t call = call_;
    *this = other;
    call_ = call;
}

std::uint64_t Stepper::hash() const {
    std::uint64_t hash = mixed(reinterpret_cast<std::uintptr_t>(next_), passes_left_);
    for (const std::uint64_t passes : outer_passes_) hash = mixed(hash, passes);
    return hash;
}

// The outermost loop takes all inside it along, unless one of those is too long to run even once.
std::size_t Stepper::long_loop() const {
    constexpr std::uint64_t kManyPasses = 64;
    constexpr std::uint64_t kTooManyToRun = std::uint64_t{1} << 18U;
    std::size_t found = 0;
    for (std::size_t depth = 1; depth <= outer_passes_.size(); ++depth) {
        const std::uint64_t left =
            depth < outer_passes_.size() ? outer_passes_[depth] : passes_left_;
        if (left >= (found == 0 ? kManyPasses : kTooManyToRun)) found = depth;
    }
    return found;
}

Stepper::Next Stepper::fetch_idle(bool is_draining) {
    if (is_draining) {
        const std::uint64_t done = current_->count - idle_left_--;
        return fetch_empty(current_->pc + done * kBundleBytes, current_->vector_work);
    }
    idle_cycles_ = std::exchange(idle_left_, 0);
    vector_work_ = current_->vector_work;
    return Next::idle;
}

Stepper::Next Stepper::fetch_empty(std::uint64_t pc, bool vector_work) {
    static const Instruction kEmptyBundle{};
    bundle_ = &kEmptyBundle;
    pc_ = pc;
    vector_work_ = vector_work;
    return Next::bundle;
}

BankTarget PointerWalk::gather(const PointerOp& op, const Function& function,
                               std::uint64_t& random) {
    PointerWalk drawn = *this;
    drawn.offset = static_cast<std::int64_t>(next_random(random) % (bytes / op.bytes) * op.bytes);
    return drawn.access(op, function);
}

BankTarget PointerWalk::outside(const PointerOp& op, const Pointer& pointer) {
    if (pointer.may_stray) {
        const Bytes address = map.within_memory(base + static_cast<Bytes>(offset + op.at));
        return {address,
                map.bank_at(address) | map.bank_at(map.within_memory(address + op.bytes - 1))};
    }
    if (!pointer.circular) throw std::logic_error("the Image has an access outside its buffer");
    // A circular pointer is brought back only here, when an access finds it outside.
    const std::int64_t size = std::max<Bytes>(bytes, 1);
    offset = wrap(offset, size);
    const auto at = static_cast<Bytes>(wrap(offset + op.at, size));
    const Bytes before_end = std::min(op.bytes, static_cast<Bytes>(size) - at);
    const BankMask rest = before_end == op.bytes ? 0 : map.touched(base, op.bytes - before_end);
    return {base + at, map.touched(base + at, before_end) | rest};
}

}  // namespace aiestall
