#include <gtest/gtest.h>

#include "testbench/support/rig.h"

namespace aiestall::test {
namespace {

constexpr Tile kDmaTile{0, 0};
constexpr auto kS2mm = Channel::Direction::s2mm;
constexpr auto kMm2s = Channel::Direction::mm2s;
constexpr Picoseconds kCycle = 1000;

Tape send(Rig& rig, Task task, Words words, unsigned latency = 8) {
    const LinkId link = rig.link(latency, 16);
    rig.channel(kMm2s, link, {std::move(task)});
    rig.ideal_sink(link, words);
    Tape tape;
    EXPECT_EQ(simulate(rig.image, {.probe = &tape}).status, Status::finished);
    return tape;
}

TEST(Dma, SendsAWordACycleAfterItsSetUpAndTheRoutesLatency) {
    Rig rig;
    const Tape tape = send(rig, {{transfer(rig.memory(kDmaTile, 0), 64)}, 1}, 64);
    // Four cycles of set-up, one for the lock's turn, one for the first read, eight on the route.
    EXPECT_EQ(tape.beats.front(), 14 * kCycle);
    EXPECT_EQ(tape.beats.back(), (14 + 63) * kCycle);
}

TEST(Dma, FollowsItsChainWithOneIdleCycleBetweenDescriptors) {
    Rig rig;
    const Task task{
        {transfer(rig.memory(kDmaTile, 0), 16), transfer(rig.memory(kDmaTile, 0x400), 32)}, 2};
    const Tape tape = send(rig, task, 96);
    EXPECT_EQ(tape.last_beats, (std::vector<std::size_t>{16, 48, 64, 96}));
    EXPECT_EQ(tape.beats.back() - tape.beats.front(), (95 + 3) * kCycle);
}

TEST(Route, AShallowOneThrottlesTheStream) {
    Rig rig;
    const Tape tape = send(rig, {{transfer(rig.memory(kDmaTile, 0), 64)}, 1}, 64, 31);
    // A word holds its place for 31 cycles and frees it in the next: 16 words in 32 cycles.
    EXPECT_EQ(tape.beats[48] - tape.beats[0], 96 * kCycle);
}

TEST(Dma, AbsorbsItsStagingFifoAndTheRouteWhileItWaitsForALock) {
    Rig rig;
    Descriptor descriptor = transfer(rig.memory(kDmaTile, 0), 64);
    descriptor.acquire = {rig.lock(kDmaTile), 1};
    const LinkId link = rig.link(4, 8);
    const ChannelId channel = rig.channel(kS2mm, link, {{{descriptor}, 1}});
    rig.image.channels[channel].must_finish = true;
    const IoPortId source = rig.ideal_source(link);
    const Outcome outcome = simulate(rig.image);
    EXPECT_EQ(outcome.status, Status::deadlock);
    EXPECT_EQ(outcome.agents.at(AgentId::of(source)).words, 16U + 8);
    EXPECT_EQ(outcome.agents.at(AgentId::of(source)).blocked_on, Resource::room_in(link));
    EXPECT_EQ(outcome.agents.at(AgentId::of(channel)).blocked_on, Resource::lock(LockId{0}));
}

struct Contest {
    Cycle core_stalls;
    Cycle transfer_cycles;
};

// A core that loads a vector in every cycle, against 256 words that leave the same bank.
Contest contest(Arbitration policy, const Dimension& dimension) {
    Rig rig;
    rig.image.device.arbitration = policy;
    const KernelId kernel =
        rig.run_once(kDmaTile, loop(2000, bundle({load(0)})), {rig.memory(kDmaTile, 0)});
    const LockId go = rig.lock(kDmaTile);
    rig.image.hosts.add({.program = {.steps = {delay(50), release(go)}}});
    const LinkId link = rig.link(1, 4);
    const Descriptor descriptor{
        rig.memory(kDmaTile, 0x400, 8192), 0, {dimension}, LockAction{go, 1}};
    rig.channel(kMm2s, link, {{{descriptor}, 1}});
    rig.ideal_sink(link, 256);
    Tape tape;
    const Outcome outcome = simulate(rig.image, {.probe = &tape});
    return {cycles_in(outcome, kernel, CoreState::memory),
            (tape.beats.back() - tape.beats.front()) / kCycle + 1};
}

TEST(CoreAgainstDma, VisitsCostADenseVectorLoopCyclesButDoNotSlowTheStream) {
    for (const Arbitration policy : {Arbitration::round_robin, Arbitration::core_priority}) {
        const Contest contiguous = contest(policy, {256, 1});
        // There are 64 visits. Two in a row, to the two banks of the pair, share one stall.
        EXPECT_GE(contiguous.core_stalls, 32U);
        EXPECT_LE(contiguous.core_stalls, 64U);
        EXPECT_EQ(contiguous.transfer_cycles, 256U);
        // A stride makes 256 visits, all to one physical bank.
        EXPECT_EQ(contest(policy, {256, 8}).core_stalls, 256U);
    }
}

TEST(CoreAgainstDma, UnderCorePriorityAShortBurstOfTheCoreNeverWaits) {
    const auto stalls = [](Arbitration policy) {
        Rig rig;
        rig.image.device.arbitration = policy;
        const Code bursts = loop(20, nop(18) + loop(5, bundle({load(0)})));
        const KernelId kernel = rig.run_once(kDmaTile, bursts, {rig.memory(kDmaTile, 0)});
        const LinkId link = rig.link(1, 4);
        rig.channel(kMm2s, link, {{{transfer(rig.memory(kDmaTile, 0x400, 4096), 1024)}, 1}});
        rig.ideal_sink(link, 1024);
        return cycles_in(simulate(rig.image), kernel, CoreState::memory);
    };
    EXPECT_EQ(stalls(Arbitration::core_priority), 0U);
    // Any five cycles hold a visit, and in turn the DMA is served within two.
    EXPECT_GE(stalls(Arbitration::round_robin), 20U);
}

// Each burst of five holds a visit, which loses at least once and wins after four losses.
TEST(CoreAgainstDma, UnderWeightedArbitrationTheCoreLosesEveryFifthConflict) {
    Rig rig;
    rig.image.device.arbitration = Arbitration::weighted;
    const Code bursts = loop(40, nop(18) + loop(5, bundle({load(0)})));
    const KernelId kernel = rig.run_once(kDmaTile, bursts, {rig.memory(kDmaTile, 0)});
    const LinkId link = rig.link(1, 4);
    rig.channel(kMm2s, link, {{{transfer(rig.memory(kDmaTile, 0x400, 4096), 1024)}, 1}});
    rig.ideal_sink(link, 1024);
    const Outcome outcome = simulate(rig.image);
    EXPECT_GE(conflict_cycles(outcome), 40U);
    EXPECT_EQ(cycles_in(outcome, kernel, CoreState::memory), conflict_cycles(outcome) / 5);
}

TEST(IoPort, KeepsItsOwnWidthAndClock) {
    Rig rig;
    const LinkId link = rig.link(8, 32);
    rig.channel(kMm2s, link, {{{transfer(rig.memory(kDmaTile, 0), 61)}, 1}});
    IoPort& sink = rig.image.io_ports[rig.ideal_sink(link, 61)];
    sink.beat_words = 2;
    sink.clock = {300'000'000};
    Tape tape;
    EXPECT_EQ(simulate(rig.image, {.probe = &tape}).status, Status::finished);
    ASSERT_EQ(tape.beats.size(), 31U);  // The last beat is short.
    EXPECT_EQ(tape.beats[30] - tape.beats[0], 100'000U);
}

TEST(IoPort, PlaysItsSupplyWithPausesAndThenRunsDry) {
    Rig rig;
    const LinkId link = rig.link(1, 8);
    const IoPortId source = rig.ideal_source(link);
    rig.image.io_ports[source].supply = {{{0, 2, 1}, {10, 1, 1, true}}};
    rig.ideal_sink(link, 4);
    Tape tape;
    EXPECT_EQ(simulate(rig.image, {.probe = &tape}).status, Status::deadlock);
    EXPECT_EQ(tape.beats, (std::vector<Picoseconds>{1 * kCycle, 2 * kCycle, 13 * kCycle}));
    EXPECT_EQ(tape.last_beats, std::vector<std::size_t>{3});
}

TEST(Host, QueuesATaskAndAwaitsIt) {
    Rig rig;
    const RegionId buffer = rig.memory(kDmaTile, 0);
    const LinkId link = rig.link(1, 8);
    rig.ideal_source(link);
    const ChannelId channel = rig.channel(kS2mm, link, {});
    const Step queue{step::QueueTask{AgentId::of(channel), {{transfer(buffer, 8)}, 1}}};
    const Step await{step::AwaitTasks{AgentId::of(channel)}};
    rig.image.hosts.add({.program = {.steps = {delay(100), queue, await}}, .must_finish = true});
    const Outcome outcome = simulate(rig.image);
    EXPECT_EQ(outcome.status, Status::finished);
    // The words are already staged: queue, set-up, lock, two visits, and the host sees the end.
    EXPECT_EQ(outcome.cycles, 100U + 1 + 4 + 1 + 2 + 1);
}

}  // namespace
}  // namespace aiestall::test
