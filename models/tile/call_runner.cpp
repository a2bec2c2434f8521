#include "models/tile/call_runner.h"

#include "models/base/random.h"

#include <stdexcept>

namespace aiestall {
namespace {

const Instruction kEmptyBundle{};

}  // namespace

void CallRunner::begin(const Function& function, KernelId kernel, std::uint64_t call) {
    function_ = &function;
    code_ = next_ = current_ = function.code.data();
    end_ = code_ + function.code.size();
    kernel_ = kernel;
    call_ = call;
    random_ = 0;
    straight_ = false;
    if (function.pointers.size() > std::max(kFewPointers, many_pointers_.size())) {
        many_pointers_.resize(function.pointers.size());
        pointers_ = many_pointers_.data();
    }
}

void CallRunner::bind(PortIndex port, const Window& window) {
    for (std::size_t index = 0; index < function_->pointers.size(); ++index) {
        const Pointer& pointer = function_->pointers[index];
        if (pointer.port != port) continue;
        pointers_[index] = {{window.memory, window.region, kernel_},
                            pointer.start,
                            window.memory->map(),
                            window.base,
                            window.bytes,
                            window.port};
    }
}

void CallRunner::describe(Snapshot& snapshot) {
    snapshot.same(next_, current_, bundle_, position_, passes_left_, vector_work_, idle_left_,
                  idle_cycles_, random_, request_count_, delayed_.size());
    snapshot.counter(call_);
    for (const std::uint64_t passes : outer_passes_) snapshot.same(passes);
    for (const BankRequest& request : requests()) request.describe(snapshot);
    for (const Delayed& delayed : delayed_) {
        snapshot.same(delayed.bundles_left);
        delayed.request.describe(snapshot);
    }
    for (std::size_t index = 0; index < function_->pointers.size(); ++index)
        snapshot.same(pointers_[index].claim.region.index, pointers_[index].offset);
}

CallRunner::Next CallRunner::fetch_in_general() {
    straight_ = false;
    if (idle_left_ > 0) return fetch_idle();
    for (;;) {
        if (!delayed_.empty() && (next_ == end_ || next_->releases)) {
            return fetch_empty(position_ + 1, false);
        }
        if (next_ == end_) return Next::end;
        if (next_->kind == Instruction::Kind::bundle) return fetch_bundle();
        const Instruction& instruction = *next_++;
        switch (instruction.kind) {
        case Instruction::Kind::bundle: break;
        case Instruction::Kind::loop:
            outer_passes_.push_back(std::exchange(passes_left_, instruction.count));
            break;
        case Instruction::Kind::end_loop:
            if (--passes_left_ > 0) {
                next_ = code_ + instruction.jump;
            } else {
                passes_left_ = outer_passes_.back();
                outer_passes_.pop_back();
            }
            break;
        case Instruction::Kind::idle:
            current_ = &instruction;
            idle_left_ = instruction.count;
            return fetch_idle();
        case Instruction::Kind::moves:
            for (const PointerOp& op : instruction.pointer_ops) move(op);
            break;

        case Instruction::Kind::every:
            if (call_ % instruction.count != 0) next_ = code_ + instruction.jump;
            break;
        }
    }
}

CallRunner::Next CallRunner::fetch_idle() {
    if (!delayed_.empty()) {
        const std::uint64_t done = current_->count - idle_left_--;
        return fetch_empty(current_->position + done, current_->vector_work);
    }
    idle_cycles_ = std::exchange(idle_left_, 0);
    vector_work_ = current_->vector_work;
    return Next::idle;
}

CallRunner::Next CallRunner::fetch_empty(std::uint64_t position, bool vector_work) {
    bundle_ = &kEmptyBundle;
    position_ = position;
    vector_work_ = vector_work;
    return Next::bundle;
}

void CallRunner::issue(Cycle now) {
    request_count_ = 0;
    if (!delayed_.empty()) collect_delayed(now);
    BankRequest* request = requests_ + request_count_;
    for (const PointerOp& op : bundle_->pointer_ops) {
        if (op.kind <= PointerOp::Kind::store && op.delay == 0) [[likely]] {
            aim(op, *request);
        } else if (!issue_unusual(op, *request)) {
            continue;
        }
        request++->post(now);
    }
    request_count_ = static_cast<std::uint8_t>(request - requests_);
}

bool CallRunner::issue_unusual(const PointerOp& op, BankRequest& request) {
    if (!op.is_access()) {
        move(op);
        return false;
    }
    BankRequest aimed;
    if (op.kind == PointerOp::Kind::gather) {
        std::int64_t& offset = pointers_[op.pointer].offset;
        const std::uint64_t places = pointers_[op.pointer].bytes / op.bytes;
        const auto place = static_cast<std::int64_t>(next_random(random_) % places * op.bytes);
        const std::int64_t before = std::exchange(offset, place);
        aim(op, aimed);
        offset = before;
    } else {
        aim(op, aimed);
    }
    if (op.delay == 0) {
        request = aimed;
        return true;
    }
    delayed_.push_back({op.delay, aimed});
    straight_ = false;
    return false;
}

void CallRunner::collect_delayed(Cycle now) {
    if (many_requests_.empty()) {
        many_requests_.resize(std::size_t{kCoreUnits} * (kMaxDelay + 1));
        requests_ = many_requests_.data();
    }
    straight_ = false;
    std::size_t kept = 0;
    for (Delayed& delayed : delayed_) {
        if (--delayed.bundles_left == 0) {
            (requests_[request_count_++] = delayed.request).post(now);
        } else {
            delayed_[kept++] = delayed;
        }
    }
    delayed_.resize(kept);
}

void CallRunner::move(const PointerOp& op) {
    std::int64_t& offset = pointers_[op.pointer].offset;
    offset = op.step + (op.kind == PointerOp::Kind::move_by ? offset : 0);
}

inline void CallRunner::aim(const PointerOp& op, BankRequest& request) {
    PointerState& pointer = pointers_[op.pointer];
    const std::int64_t offset = pointer.offset + op.at;
    request.claim = pointer.claim;
    request.pointer = op.pointer;
    request.port = pointer.port + op.unit;
    request.address = pointer.base + static_cast<Bytes>(offset);
    const bool inside = offset >= 0 && offset + op.bytes <= pointer.bytes;
    request.banks = request.waiting = static_cast<std::uint16_t>(
        inside ? pointer.map.touched(request.address, op.bytes) : wrapped(op, request));
    pointer.offset += op.step;
}

// A circular pointer is brought back only here, when an access finds it outside.
BankMask CallRunner::wrapped(const PointerOp& op, BankRequest& request) {
    if (!function_->pointers[op.pointer].circular) {
        throw std::logic_error("the Image has an access outside its buffer");
    }
    PointerState& pointer = pointers_[op.pointer];
    const std::int64_t size = pointer.bytes;
    pointer.offset = wrap(pointer.offset, size);
    const auto offset = static_cast<Bytes>(wrap(pointer.offset + op.at, size));
    const Bytes before_end = std::min(op.bytes, pointer.bytes - offset);
    request.address = pointer.base + offset;
    const BankMask banks = pointer.map.touched(request.address, before_end);
    if (before_end == op.bytes) return banks;
    return banks | pointer.map.touched(pointer.base, op.bytes - before_end);
}

}  // namespace aiestall
