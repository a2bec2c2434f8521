#include "models/base/stepper.h"

#include <stdexcept>

#include "models/base/random.h"

namespace aiestall {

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
