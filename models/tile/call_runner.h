#pragma once

#include <span>
#include <vector>

#include "models/base/function.h"
#include "models/tile/reach.h"

namespace aiestall {

/// Walks one call of a function: it takes the loops, moves the pointers, and turns each bundle's
/// accesses into bank requests. It knows nothing of time.
class CallRunner {
public:
    enum class Next : std::uint8_t { bundle, idle, end };

    CallRunner() { use_few(); }
    CallRunner(const CallRunner&) = delete;
    CallRunner& operator=(const CallRunner&) = delete;

    /// `call` counts the kernel's calls from 1. Bind every port with memory before `fetch`.
    void begin(const Function& function, KernelId kernel, std::uint64_t call);
    /// Resets every pointer into `port`.
    void bind(PortIndex port, const Window& window);

    /// Goes to the next thing that takes time. Empty bundles are put in to drain delayed accesses
    /// before a release and before the end.
    Next fetch() {
        if (!straight_) return fetch_in_general();
        // The common case, a bundle that follows another or starts a further pass.
        const Instruction* next = next_;
        if (next->kind == Instruction::Kind::end_loop && passes_left_ > 1) {
            --passes_left_;
            next = next_ = code_ + next->jump;
        }
        if (next->kind != Instruction::Kind::bundle) return fetch_in_general();
        return fetch_bundle();
    }
    /// After `Next::bundle`, once: asks for its banks, and for those of delayed accesses now due.
    void issue(Cycle now);

    /// During a call.
    void describe(Snapshot& snapshot);

    [[nodiscard]] const Instruction& bundle() const { return *bundle_; }
    [[nodiscard]] std::span<BankRequest> requests() { return {requests_, request_count_}; }
    /// After `Next::idle`: the length of the stretch, in which no access is due.
    [[nodiscard]] Cycle idle_cycles() const { return idle_cycles_; }
    [[nodiscard]] bool is_vector_work() const { return vector_work_; }
    [[nodiscard]] std::uint64_t position() const { return position_; }
    [[nodiscard]] std::uint32_t instruction_index() const {
        return static_cast<std::uint32_t>(current_ - code_);
    }

private:
    void use_few() {
        requests_ = few_requests_.data();
        pointers_ = few_pointers_.data();
    }

    static constexpr std::size_t kFewPointers = 4;

    struct PointerState {
        Claim claim;
        std::int64_t offset = 0;
        BankMap map;
        Bytes base = 0;
        Bytes bytes = 0;
        ArbiterPort port{};
    };
    struct Delayed {
        unsigned bundles_left;
        BankRequest request;
    };

    Next fetch_in_general();
    Next fetch_bundle() {
        bundle_ = current_ = next_++;
        position_ = bundle_->position;
        vector_work_ = bundle_->vector_work;
        straight_ = next_ != end_;
        return Next::bundle;
    }
    Next fetch_idle();
    Next fetch_empty(std::uint64_t position, bool vector_work);
    void move(const PointerOp& op);
    [[gnu::always_inline]] inline void aim(const PointerOp& op, BankRequest& request);
    /// The address and the banks of an access that falls outside its circular buffer.
    [[gnu::noinline]] BankMask wrapped(const PointerOp& op, BankRequest& request);
    /// Returns whether `op` made a request of this bundle.
    [[gnu::noinline]] bool issue_unusual(const PointerOp& op, BankRequest& request);
    [[gnu::noinline]] void collect_delayed(Cycle now);

    const Instruction* next_ = nullptr;
    const Instruction* end_ = nullptr;
    const Instruction* code_ = nullptr;
    const Instruction* current_ = nullptr;  // The instruction that `bundle_` is, or stands in for.
    const Instruction* bundle_ = nullptr;
    std::uint64_t position_ = 0;
    std::uint64_t passes_left_ = 0;  // Of the innermost loop, the current one included.
    std::uint8_t request_count_ = 0;
    bool vector_work_ = false;
    bool straight_ = false;  // `next_` is an instruction, and nothing has to come before it.
    KernelId kernel_;
    BankRequest* requests_ = nullptr;  // The few or the many below, as `pointers_` is.
    PointerState* pointers_ = nullptr;
    std::vector<Delayed> delayed_;
    // The usual few requests and pointers lie inside the core, so that one prefetch brings all
    // that a cycle touches. Delays can pile up more requests than a bundle holds.
    std::array<BankRequest, kCoreUnits> few_requests_;
    std::array<PointerState, kFewPointers> few_pointers_;
    std::vector<BankRequest> many_requests_;
    std::vector<PointerState> many_pointers_;
    std::vector<std::uint64_t> outer_passes_;
    Cycle idle_left_ = 0;
    Cycle idle_cycles_ = 0;
    std::uint64_t call_ = 0;
    std::uint64_t random_ = 0;
    const Function* function_ = nullptr;
};

}  // namespace aiestall
