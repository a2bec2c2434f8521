#pragma once

#include <utility>
#include <vector>

#include "models/base/bank_map.h"
#include "models/base/function.h"

namespace aiestall {

/// Walks one call of a Function, bundle by bundle: it takes the loops and the `every` blocks. It
/// knows nothing of time or of memory. Its client, which the engine, the predictor and the checks
/// each have their own of, provides:
///
///     bool is_draining()          accesses are delayed, so empty bundles must pass one by one
///     void move(const PointerOp&) a pointer changes between bundles
///     void begin_loop(std::uint64_t passes)
///     void end_pass(std::uint64_t& passes_left)   it may lower that, but not to 0
class Stepper {
public:
    enum class Next : std::uint8_t { bundle, idle, end };

    /// `call` counts the kernel's calls from 1.
    void begin(const Function& function, InstructionRange range, std::uint64_t call) {
        code_ = function.code.data();
        next_ = current_ = code_ + range.first;
        end_ = code_ + std::min<std::size_t>(range.end, function.code.size());
        call_ = call;
        straight_ = false;
        passes_left_ = 0;
        outer_passes_.clear();
    }

    /// Goes to the next thing that takes time. Empty bundles are put in to drain delayed accesses
    /// before a release and before the end.
    template <class Client>
    [[gnu::always_inline]] Next fetch(Client& client) {
        if (!straight_) return fetch_in_general(client);
        // The common case, a bundle that follows another or starts a further pass.
        const Instruction* next = next_;
        if (next->kind == Instruction::Kind::end_loop && passes_left_ > 1) {
            client.end_pass(--passes_left_);
            next = next_ = code_ + next->jump;
        }
        if (next->kind != Instruction::Kind::bundle) return fetch_in_general(client);
        return fetch_bundle();
    }
    /// Call after a bundle when the client is draining, or has been.
    void note_delay() { straight_ = false; }

    [[nodiscard]] const Instruction& bundle() const { return *bundle_; }
    /// After `Next::idle`: the length of the stretch, in which no access is due.
    [[nodiscard]] Cycle idle_cycles() const { return idle_cycles_; }
    [[nodiscard]] bool is_vector_work() const { return vector_work_; }
    [[nodiscard]] std::uint64_t pc() const { return pc_; }
    /// Of the instruction that `bundle` is, or stands in for.
    [[nodiscard]] std::uint32_t instruction_index() const {
        return static_cast<std::uint32_t>(current_ - code_);
    }

    /// How many `every` blocks it has taken or passed by, which depends on the call's number.
    [[nodiscard]] std::uint64_t choices() const { return choices_; }
    /// Whether all that follows is the same for both, but for such choices.
    [[nodiscard]] bool is_at(const Stepper& other) const;
    /// Goes to where `other` is, in its own call.
    void go_to(const Stepper& other);
    [[nodiscard]] std::uint64_t hash() const;

    /// The depth, from 1, of the open loop whose passes are most worth counting down; 0 for none.
    [[nodiscard]] std::size_t long_loop() const;
    /// The loop at depth `counted`, if that is not 0, may differ in the passes that it has left.
    template <class Snapshot>
    void describe(Snapshot& snapshot, std::size_t counted) {
        snapshot.same(next_, current_, bundle_, pc_, vector_work_, idle_left_, counted);
        snapshot.counter(call_);
        for (std::size_t depth = 1; depth <= outer_passes_.size(); ++depth) {
            std::uint64_t& left =
                depth < outer_passes_.size() ? outer_passes_[depth] : passes_left_;
            depth == counted ? snapshot.countdown(left) : snapshot.same(left);
        }
    }

private:
    template <class Client>
    [[gnu::noinline]] Next fetch_in_general(Client& client) {
        straight_ = false;
        if (idle_left_ > 0) return fetch_idle(client.is_draining());
        for (;;) {
            if (client.is_draining() && (next_ == end_ || next_->releases))
                return fetch_empty(pc_ + kBundleBytes, false);
            if (next_ == end_) return Next::end;
            if (next_->kind == Instruction::Kind::bundle) return fetch_bundle();
            const Instruction& instruction = *next_++;
            switch (instruction.kind) {
            case Instruction::Kind::bundle: break;
            case Instruction::Kind::loop:
                outer_passes_.push_back(std::exchange(passes_left_, instruction.count));
                client.begin_loop(passes_left_);
                break;
            case Instruction::Kind::end_loop:
                client.end_pass(--passes_left_);
                if (passes_left_ > 0) {
                    next_ = code_ + instruction.jump;
                } else {
                    passes_left_ = outer_passes_.back();
                    outer_passes_.pop_back();
                }
                break;
            case Instruction::Kind::idle:
                current_ = &instruction;
                idle_left_ = instruction.count;
                return fetch_idle(client.is_draining());
            case Instruction::Kind::moves:
                for (const PointerOp& op : instruction.pointer_ops) client.move(op);
                break;
            case Instruction::Kind::every:
                ++choices_;
                if (call_ % instruction.count != 0) next_ = code_ + instruction.jump;
                break;
            }
        }
    }

    Next fetch_bundle() {
        bundle_ = current_ = next_++;
        pc_ = bundle_->pc;
        vector_work_ = bundle_->vector_work;
        straight_ = next_ != end_;
        return Next::bundle;
    }
    Next fetch_idle(bool is_draining);
    Next fetch_empty(std::uint64_t pc, bool vector_work);

    const Instruction* next_ = nullptr;
    const Instruction* end_ = nullptr;
    const Instruction* code_ = nullptr;
    const Instruction* current_ = nullptr;
    const Instruction* bundle_ = nullptr;
    std::uint64_t pc_ = 0;
    std::uint64_t passes_left_ = 0;  // Of the innermost loop, the current one included.
    bool vector_work_ = false;
    bool straight_ = false;  // `next_` is an instruction, and nothing has to come before it.
    Cycle idle_left_ = 0;
    Cycle idle_cycles_ = 0;
    std::uint64_t call_ = 0;
    std::uint64_t choices_ = 0;
    std::vector<std::uint64_t> outer_passes_;
};

/// Where an access goes.
struct BankTarget {
    Bytes address = 0;
    BankMask banks = 0;
};

/// One of a Function's pointers during a call, in the region that its port is bound to.
struct PointerWalk {
    std::int64_t offset = 0;
    BankMap map;
    Bytes base = 0;
    Bytes bytes = 0;

    /// A load or a store of `function`. Throws `std::logic_error` for one that leaves the region
    /// and may not.
    [[gnu::always_inline]] BankTarget access(const PointerOp& op, const Function& function) {
        const std::int64_t at = offset + op.at;
        const Bytes address = base + static_cast<Bytes>(at);
        const BankTarget target = at >= 0 && at + op.bytes <= bytes
                                      ? BankTarget{address, map.touched(address, op.bytes)}
                                      : outside(op, function.pointers[op.pointer]);
        offset += op.step;
        return target;
    }
    /// `random` starts from 0 in every call.
    BankTarget gather(const PointerOp& op, const Function& function, std::uint64_t& random);
    void move(const PointerOp& op) {
        offset = op.step + (op.kind == PointerOp::Kind::move_by ? offset : 0);
    }

    bool operator==(const PointerWalk& other) const { return offset == other.offset; }

private:
    BankTarget outside(const PointerOp& op, const Pointer& pointer);
};

}  // namespace aiestall
