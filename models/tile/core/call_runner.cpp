#include "models/tile/core/call_runner.h"

#include "models/base/random.h"

namespace aiestall {

void CallRunner::begin(const Function& function, InstructionRange range, KernelId kernel,
                       std::uint64_t call) {
    function_ = &function;
    stepper_.begin(function, range, call);
    kernel_ = kernel;
    random_ = 0;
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
                            {pointer.start, window.memory->map(), window.base, window.bytes},
                            window.port};
    }
}

bool CallRunner::Delayed::operator==(const Delayed& other) const {
    const auto fields = [](const BankRequest& of) {
        return std::tie(of.claim.region, of.address, of.banks, of.pointer, of.port);
    };
    return bundles_left == other.bundles_left && fields(request) == fields(other.request);
}

std::uint64_t CallRunner::Position::hash() const {
    std::uint64_t hash = stepper.hash();
    for (const auto& [region, offset] : pointers)
        hash = mixed(hash, (std::uint64_t{region.index} << 32U) + offset);
    return hash;
}

bool CallRunner::Position::operator==(const Position& other) const {
    return stepper.is_at(other.stepper) && kernel == other.kernel && pointers == other.pointers &&
           delayed == other.delayed && random == other.random;
}

void CallRunner::save(Position& position) const {
    position.stepper = stepper_;
    position.kernel = kernel_;
    position.pointers.resize(function_->pointers.size());
    for (std::size_t index = 0; index < position.pointers.size(); ++index)
        position.pointers[index] = {pointers_[index].claim.region, pointers_[index].walk.offset};
    position.delayed = delayed_;
    position.random = random_;
}

void CallRunner::restore(const Position& position) {
    stepper_.go_to(position.stepper);
    for (std::size_t index = 0; index < position.pointers.size(); ++index)
        pointers_[index].walk.offset = position.pointers[index].second;
    delayed_ = position.delayed;
    random_ = position.random;
}

void CallRunner::describe(Snapshot& snapshot, std::size_t counted_loop) {
    stepper_.describe(snapshot, counted_loop);
    snapshot.same(random_, delayed_.size());
    for (const Delayed& delayed : delayed_) {
        snapshot.same(delayed.bundles_left);
        delayed.request.describe(snapshot);
    }
    for (std::size_t index = 0; index < function_->pointers.size(); ++index)
        snapshot.same(pointers_[index].claim.region.index, pointers_[index].walk.offset);
}

template <bool kPosts>
void CallRunner::aim_bundle(Cycle now) {
    request_count_ = 0;
    if (!delayed_.empty()) collect_delayed(now, kPosts);
    BankRequest* request = requests_ + request_count_;
    for (const PointerOp& op : bundle().pointer_ops) {
        if (op.kind <= PointerOp::Kind::store && op.delay == 0) [[likely]] {
            aim(op, pointers_[op.pointer].walk.access(op, *function_), *request);
        } else if (!issue_unusual(op, *request)) {
            continue;
        }
        if (kPosts) request->post(now);
        ++request;
    }
    request_count_ = static_cast<std::uint8_t>(request - requests_);
}

bool CallRunner::issue_unusual(const PointerOp& op, BankRequest& request) {
    if (!op.is_access()) {
        move(op);
        return false;
    }
    PointerWalk& walk = pointers_[op.pointer].walk;
    BankRequest aimed;
    aim(op,
        op.kind == PointerOp::Kind::gather ? walk.gather(op, *function_, random_)
                                           : walk.access(op, *function_),
        aimed);
    if (op.delay == 0) {
        request = aimed;
        return true;
    }
    delayed_.push_back({op.delay, aimed});
    stepper_.note_delay();
    return false;
}

void CallRunner::collect_delayed(Cycle now, bool posts) {
    if (many_requests_.empty()) {
        many_requests_.resize(std::size_t{kCoreUnits} * (kMaxDelay + 1));
        requests_ = many_requests_.data();
    }
    stepper_.note_delay();
    std::size_t kept = 0;
    for (Delayed& delayed : delayed_) {
        if (--delayed.bundles_left == 0) {
            BankRequest& request = requests_[request_count_++] = delayed.request;
            if (posts) request.post(now);
        } else {
            delayed_[kept++] = delayed;
        }
    }
    delayed_.resize(kept);
}

inline void CallRunner::aim(const PointerOp& op, BankTarget target, BankRequest& request) {
    const PointerState& pointer = pointers_[op.pointer];
    request.claim = pointer.claim;
    request.pointer = op.pointer;
    request.port = pointer.port + op.unit;
    request.address = target.address;
    request.banks = request.waiting = static_cast<std::uint16_t>(target.banks);
}

template void CallRunner::aim_bundle<true>(Cycle now);
template void CallRunner::aim_bundle<false>(Cycle now);

}  // namespace aiestall
