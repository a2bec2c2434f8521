#include <gtest/gtest.h>

#include "testbench/support/rig.h"

namespace aiestall::test {
namespace {

constexpr Tile kTile{1, 1};

Cycle stalls_of(const Code& code, const std::vector<Bytes>& addresses) {
    Rig rig;
    std::vector<RegionId> ports;
    ports.reserve(addresses.size());
    for (const Bytes address : addresses) ports.push_back(rig.memory(kTile, address));
    const KernelId kernel = rig.run_once(kTile, code, ports);
    return cycles_in(simulate(rig.image), kernel, CoreState::memory);
}

TEST(Core, TakesACycleABundleAndTheWrappersFixedCost) {
    Rig rig;
    const KernelId kernel = rig.run_once(kTile, nop(7) + loop(3, loop(4, bundle({})) + nop(2)));
    const Outcome outcome = simulate(rig.image);
    EXPECT_EQ(outcome.status, Status::finished);
    EXPECT_EQ(cycles_in(outcome, kernel, CoreState::executing), 7U + 3 * (4 + 2));
    EXPECT_EQ(cycles_in(outcome, kernel, CoreState::wrapper), 10U);
    EXPECT_EQ(outcome.cycles, 35U);
}

TEST(CoreAgainstItself, TwoAccessesToABankCostOneCycleAndThreeCostTwo) {
    const Code code = loop(10, bundle({load(0), load(1), store(2)}));
    EXPECT_EQ(stalls_of(code, {0x0000, 0x4000, 0x8000}), 0U);
    EXPECT_EQ(stalls_of(code, {0x0000, 0x0400, 0x8000}), 10U);
    EXPECT_EQ(stalls_of(code, {0x0000, 0x4000, 0x0400}), 10U);
    EXPECT_EQ(stalls_of(code, {0x0000, 0x0400, 0x0800}), 20U);
}

TEST(CoreAgainstItself, HalfWidthAccessesMeetOnlyInAPhysicalBank) {
    const Code code = loop(10, bundle({load(0, 16), load(1, 16)}));
    EXPECT_EQ(stalls_of(code, {0x0000, 0x0400}), 10U);
    EXPECT_EQ(stalls_of(code, {0x0000, 0x0410}), 0U);
}

TEST(CoreAgainstItself, ADelayedStoreMeetsTheLoadOfALaterBundle) {
    const Code same_bundle = bundle({load(0), store(1, 32, 2)}) + nop(5);
    EXPECT_EQ(stalls_of(same_bundle, {0, 0x400}), 0U);

    Rig rig;
    rig.run_once(kTile, bundle({store(1, 32, 2)}) + nop(1) + bundle({load(0)}),
                 {rig.memory(kTile, 0), rig.memory(kTile, 0x400)});
    Tape tape;
    EXPECT_EQ(simulate(rig.image, {.probe = &tape}).cycles, 10U + 3 + 1);
    ASSERT_EQ(tape.stalls.size(), 1U);
    EXPECT_EQ(tape.stalls[0].stall.pc, 2 * kBundleBytes);
    EXPECT_EQ(tape.stalls[0].start, 12U);
}

TEST(Core, DrainsDelayedAccessesBeforeTheCallEnds) {
    Rig rig;
    const KernelId kernel = rig.run_once(kTile, bundle({store(0, 32, 2)}), {rig.memory(kTile, 0)});
    EXPECT_EQ(simulate(rig.image).kernels[kernel.index].call_cycles, 3U);
}

TEST(NeighbouringCores, AreServedInTurnWithNeitherStarved) {
    Rig rig;
    const Code code = loop(100, bundle({load(0)}));
    const KernelId own = rig.run_once(kTile, code, {rig.memory(kTile, 0)});
    const KernelId north = rig.run_once({1, 2}, code, {rig.memory(kTile, 0x400)});
    Tape tape;
    const Outcome outcome = simulate(rig.image, {.probe = &tape});
    // The bank serves 200 loads in 200 cycles, and the tile's own core gets the first.
    EXPECT_EQ(outcome.cycles, 10U + 200);
    EXPECT_EQ(cycles_in(outcome, own, CoreState::memory), 99U);
    EXPECT_EQ(cycles_in(outcome, north, CoreState::memory), 100U);
    for (const Tape::Entry& entry : tape.stalls) EXPECT_EQ(entry.duration, 1U);
}

TEST(NeighbouringCores, FourOnOneBankEachWaitThreeCyclesAtMost) {
    Rig rig;
    for (const Tile tile : {kTile, Tile{1, 0}, Tile{1, 2}, Tile{2, 1}}) {
        const Bytes address = 0x400 * rig.image.buffers.size();
        rig.run_once(tile, loop(25, bundle({load(0)})), {rig.memory(kTile, address)});
    }
    Tape tape;
    EXPECT_EQ(simulate(rig.image, {.probe = &tape}).cycles, 10U + 100);
    for (const Tape::Entry& entry : tape.stalls) EXPECT_LE(entry.duration, 3U);
}

TEST(Core, CannotUseAMemoryOutOfItsReach) {
    Rig rig;
    rig.run_once(kTile, bundle({load(0)}), {rig.memory({2, 1}, 0)});
    EXPECT_THROW(static_cast<void>(simulate(rig.image)), std::logic_error);
}

TEST(Locks, AWaiterGoesOnInTheCycleAfterTheRelease) {
    for (const LockKind kind : {LockKind::binary, LockKind::counting}) {
        Rig rig;
        rig.image.device.lock_kind = kind;
        const LockId full = rig.lock(kTile);
        rig.program(kTile, {rig.call(kTile, nop(90)), release(full)});
        const Step consume = rig.call({1, 2}, nop(5));
        rig.program({1, 2}, {acquire(full), consume});
        const Outcome outcome = simulate(rig.image);
        EXPECT_EQ(cycles_in(outcome, consume.kernel, CoreState::lock), 101U);
        EXPECT_EQ(outcome.cycles, 101U + 2 + 10 + 5);
    }
}

Status status_of_acquires(LockKind kind, int initial, const std::vector<int>& values) {
    Rig rig;
    rig.image.device.lock_kind = kind;
    const LockId lock = rig.lock(kTile, initial);
    rig.run_once(kTile, nop(1));
    for (const int value : values) rig.program(kTile, {acquire(lock, value)});
    return simulate(rig.image).status;
}

TEST(Locks, ABinaryLockNeedsItsValueAndHasOneHolder) {
    EXPECT_EQ(status_of_acquires(LockKind::binary, 1, {1}), Status::finished);
    EXPECT_EQ(status_of_acquires(LockKind::binary, 1, {0}), Status::deadlock);
    EXPECT_EQ(status_of_acquires(LockKind::binary, 1, {1, 1}), Status::deadlock);
}

TEST(Locks, ACountingLockGivesWhatItHas) {
    EXPECT_EQ(status_of_acquires(LockKind::counting, 3, {2, 1}), Status::finished);
    EXPECT_EQ(status_of_acquires(LockKind::counting, 3, {2, 2}), Status::deadlock);
}

TEST(Locks, TwoAcquiresInOneCycleAreServedOneAfterTheOther) {
    Rig rig;
    const LockId lock = rig.lock(kTile, 2);
    const Step north = rig.call({1, 2}, nop(1));
    const Step own = rig.call(kTile, nop(1));
    rig.program({1, 2}, {acquire(lock), north});
    rig.program(kTile, {acquire(lock), own});
    const Outcome outcome = simulate(rig.image);
    EXPECT_EQ(cycles_in(outcome, own.kernel, CoreState::lock), 0U);
    EXPECT_EQ(cycles_in(outcome, north.kernel, CoreState::lock), 1U);
}

TEST(Run, StopsAtTheCycleLimitWithEveryCycleCharged) {
    Rig rig;
    const Step call = rig.call(kTile, nop(90));
    rig.program(kTile, {{step::Loop{}}, call, {step::EndLoop{}}});
    const Outcome outcome = simulate(rig.image, {.max_cycles = 250});
    EXPECT_EQ(outcome.status, Status::cycle_limit);
    EXPECT_EQ(outcome.cycles, 250U);
    EXPECT_EQ(outcome.kernels[0].calls, 2U);
    EXPECT_EQ(cycles_in(outcome, call.kernel, CoreState::wrapper), 30U);
    EXPECT_EQ(cycles_in(outcome, call.kernel, CoreState::executing), 220U);
}

TEST(Run, EndsWithTheAgentsThatMustFinishThoughOthersStillMove) {
    Rig rig;
    rig.program(kTile, {{step::Loop{}}, rig.call(kTile, nop(7)), {step::EndLoop{}}});
    rig.image.cores[CoreId{0}].must_finish = false;
    rig.run_once({3, 3}, nop(40));
    const Outcome outcome = simulate(rig.image);
    EXPECT_EQ(outcome.status, Status::finished);
    EXPECT_EQ(outcome.cycles, 50U);
}

}  // namespace
}  // namespace aiestall::test
