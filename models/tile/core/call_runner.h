#pragma once

#include <span>
#include <vector>

#include "models/base/stepper.h"
#include "models/tile/core/reach.h"

namespace aiestall {

/// Turns the accesses of each bundle of one call into bank requests. It knows nothing of time.
class CallRunner {
    struct Delayed {
        unsigned bundles_left;
        BankRequest request;

        bool operator==(const Delayed& other) const;
    };

public:
    /// Where a call is, between two bundles.
    struct Position {
        Stepper stepper;
        KernelId kernel;
        std::vector<std::pair<RegionId, std::int64_t>> pointers;
        std::vector<Delayed> delayed;
        std::uint64_t random = 0;

        [[nodiscard]] std::uint64_t hash() const;
        bool operator==(const Position& other) const;
    };

    CallRunner() { use_few(); }
    CallRunner(const CallRunner&) = delete;
    CallRunner& operator=(const CallRunner&) = delete;

    /// `call` counts the kernel's calls from 1. Bind every port with memory before `fetch`.
    void begin(const Function& function, InstructionRange range, KernelId kernel,
               std::uint64_t call);
    /// Resets every pointer into `port`.
    void bind(PortIndex port, const Window& window);

    /// Goes to the next thing that takes time.
    Stepper::Next fetch() { return stepper_.fetch(*this); }
    /// After `Next::bundle`, once: asks for its banks, and for those of delayed accesses now due.
    void issue(Cycle now) { aim_bundle<true>(now); }
    /// The same, but the caller posts the requests.
    void prepare(Cycle now) { aim_bundle<false>(now); }

    void save(Position& position) const;
    /// `position` has the ports bound as they are now.
    void restore(const Position& position);
    /// During a call. `counted_loop` is as for the stepper.
    void describe(Snapshot& snapshot, std::size_t counted_loop);

    [[nodiscard]] const Stepper& stepper() const { return stepper_; }
    [[nodiscard]] const Instruction& bundle() const { return stepper_.bundle(); }
    [[nodiscard]] std::span<BankRequest> requests() { return {requests_, request_count_}; }

private:
    friend class Stepper;

    static constexpr std::size_t kFewPointers = 4;

    struct PointerState {
        Claim claim;
        PointerWalk walk;
        ArbiterPort port{};
    };

    [[nodiscard]] bool is_draining() const { return !delayed_.empty(); }
    void move(const PointerOp& op) { pointers_[op.pointer].walk.move(op); }
    static void begin_loop(std::uint64_t /*passes*/) {}
    static void end_pass(std::uint64_t& /*passes_left*/) {}

    void use_few() {
        requests_ = few_requests_.data();
        pointers_ = few_pointers_.data();
    }
    [[gnu::always_inline]] inline void aim(const PointerOp& op, BankTarget target,
                                           BankRequest& request);
    /// Returns whether `op` made a request of this bundle.
    [[gnu::noinline]] bool issue_unusual(const PointerOp& op, BankRequest& request);
    template <bool kPosts>
    void aim_bundle(Cycle now);
    [[gnu::noinline]] void collect_delayed(Cycle now, bool posts);

    std::uint8_t request_count_ = 0;
    KernelId kernel_;
    BankRequest* requests_ = nullptr;  // The few or the many below, as `pointers_` is.
    PointerState* pointers_ = nullptr;
    std::vector<Delayed> delayed_;
    Stepper stepper_;
    // The usual few requests and pointers lie inside the core, so that one prefetch brings all
    // that a cycle touches. Delays can pile up more requests than a bundle holds.
    std::array<BankRequest, kCoreUnits> few_requests_;
    std::array<PointerState, kFewPointers> few_pointers_;
    std::vector<BankRequest> many_requests_;
    std::vector<PointerState> many_pointers_;
    std::uint64_t random_ = 0;
    const Function* function_ = nullptr;
};

}  // namespace aiestall
