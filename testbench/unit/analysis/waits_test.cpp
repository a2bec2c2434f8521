#include <gmock/gmock.h>

#include "sim/analysis/period.h"
#include "sim/analysis/waits/bottleneck.h"
#include "sim/analysis/waits/deadlock.h"
#include "testbench/support/rig.h"

namespace aiestall::test {
namespace {

constexpr Tile kLower{0, 0};
constexpr Tile kUpper{0, 1};

/// Two cores that hand ten objects over through a single buffer. The consumer's call is the longer.
class Handover : public testing::Test {
protected:
    void build(int free_buffers, std::uint64_t produced, Cycle consumer_cycles = 300) {
        const LockId empty = rig.lock(kLower, free_buffers);
        const LockId full = rig.lock(kLower, 0);
        rig.image.ending.iterations = 10;
        rig.program(kLower, {{step::Loop{produced}},
                             acquire(empty),
                             rig.call(kLower, nop(100)),
                             release(full),
                             {step::EndIteration{}},
                             {step::EndLoop{}}});
        rig.program(kUpper, {{step::Loop{10}},
                             acquire(full),
                             rig.call(kUpper, nop(consumer_cycles)),
                             release(empty),
                             {step::EndIteration{}},
                             {step::EndLoop{}}});
        outcome = simulate(rig.image);
    }

    Rig rig;
    Outcome outcome;
    const AgentId producer = AgentId::of(CoreId{0});
    const AgentId consumer = AgentId::of(CoreId{1});
};

TEST_F(Handover, WithTwoBuffersThePeriodIsTheSlowerCoresPass) {
    build(2, 10);
    // A call costs 10 cycles, and each of two locks 2.
    EXPECT_EQ(period_of(rig.image, outcome), 300 + 10 + 2 * 2);
    const WaitGraph waits(rig.image, outcome);
    const Bottleneck bottleneck = find_bottleneck(waits);
    EXPECT_EQ(bottleneck.culprit.agent, consumer);
    EXPECT_EQ(bottleneck.busy_cycles, 10 * 314);
    ASSERT_EQ(bottleneck.chain.size(), 1U);
    EXPECT_EQ(bottleneck.chain.front().waiter.agent, producer);
    EXPECT_FALSE(has_slack(bottleneck, waits));
}

TEST_F(Handover, WithOneBufferTheCoresTakeTurnsAndNeitherIsBusy) {
    build(1, 10, 100);
    const WaitGraph waits(rig.image, outcome);
    EXPECT_EQ(waits.longest_wait(producer).peer.agent, consumer);
    EXPECT_EQ(waits.longest_wait(consumer).peer.agent, producer);
    EXPECT_TRUE(has_slack(find_bottleneck(waits), waits));
}

TEST_F(Handover, WithNoBufferTheWaitsCloseInARing) {
    build(0, 10);
    const Deadlock deadlock = explain_deadlock(WaitGraph(rig.image, outcome));
    ASSERT_EQ(deadlock.waits.size(), 2U);
    for (const Blockage& wait : deadlock.waits) {
        EXPECT_EQ(wait.kind, Blockage::Kind::ring);
        EXPECT_EQ(wait.target.agent, wait.waiter.agent == producer ? consumer : producer);
    }
    EXPECT_FALSE(deadlock.may_yield_to_depth(rig.image));
    EXPECT_FALSE(period_of(rig.image, outcome));
}

TEST_F(Handover, AProducerThatStopsEarlyEndsTheWaits) {
    build(2, 7);
    const Deadlock deadlock = explain_deadlock(WaitGraph(rig.image, outcome));
    ASSERT_EQ(deadlock.waits.size(), 1U);
    EXPECT_EQ(deadlock.cause, Deadlock::Cause::partner_ended);
    EXPECT_EQ(deadlock.waits.front().waiter.agent, consumer);
    EXPECT_EQ(deadlock.waits.front().target.agent, producer);
}

}  // namespace
}  // namespace aiestall::test
