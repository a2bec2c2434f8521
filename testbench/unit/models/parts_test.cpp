// The plain classes, without a simulation.
#include <gtest/gtest.h>

#include "models/clock/clock_ratio.h"
#include "models/stream/link_queue.h"
#include "models/tile/address_walk.h"
#include "models/tile/round_robin.h"
#include "testbench/support/rig.h"

namespace aiestall::test {
namespace {

std::vector<unsigned> physical_banks(MemoryShape shape, const std::vector<Bytes>& addresses) {
    std::vector<unsigned> banks;
    banks.reserve(addresses.size());
    for (const Bytes address : addresses) banks.push_back(shape.physical(address));
    return banks;
}

TEST(BankMap, FollowsEachGenerationsLayout) {
    using Banks = std::vector<unsigned>;
    EXPECT_EQ(physical_banks({32768, 8, 16, 2}, {0, 0x10, 0x20, 0x1FF0, 0x2000, 0x7FF0}),
              (Banks{0, 1, 0, 1, 2, 7}));
    EXPECT_EQ(physical_banks({65536, 8, 16, 2}, {0x400, 0x410, 0x2400, 0x4000, 0x8000, 0xFFF0}),
              (Banks{0, 1, 0, 2, 4, 7}));
    EXPECT_EQ(physical_banks({65536, 8, 32, 2}, {0x10, 0x20, 0x40, 0x4020}), (Banks{0, 1, 0, 3}));
    EXPECT_EQ(physical_banks({524288, 16, 16, 16}, {0, 0x10, 0xF0, 0x100}), (Banks{0, 1, 15, 0}));
}

TEST(BankMap, AVectorTakesBothBanksOfAPairAndMayStraddleTwoPairs) {
    const BankMap map({32768, 8, 16, 2});
    EXPECT_EQ(map.touched(0x2000, 32), 0b1100U);
    EXPECT_EQ(map.touched(0x2010, 16), 0b1000U);
    EXPECT_EQ(map.touched(0x1FF0, 32), 0b0110U);
}

TEST(Device, TheCheckerboardTurnsTheSideNeighbourOnOddRows) {
    Device device = round_device();
    using Tiles = std::vector<Tile>;
    EXPECT_EQ(device.reach_of({1, 1}), (Tiles{{1, 1}, {1, 2}, {1, 0}, {0, 1}}));
    device.side_neighbour = SideNeighbour::checkerboard;
    EXPECT_EQ(device.reach_of({1, 1}), (Tiles{{1, 1}, {1, 2}, {1, 0}, {2, 1}}));
    EXPECT_EQ(device.reach_of({1, 2}), (Tiles{{1, 2}, {1, 3}, {1, 1}, {0, 2}}));
    EXPECT_EQ(device.reach_of({0, 0}), (Tiles{{0, 0}, {0, 1}}));
}

TEST(RoundRobin, ServesThreeRivalsInTurnAndWrapsPastTheLastPort) {
    RoundRobin arbiter;
    const auto grant = [&] {
        const ArbiterPort winner =
            std::ranges::min(std::array{ArbiterPort{1}, ArbiterPort{5}, ArbiterPort{255}}, {},
                             [&](ArbiterPort port) { return arbiter.place_of(port); });
        arbiter.serve(winner);
        return static_cast<int>(winner);
    };
    for (const int expected : {1, 5, 255, 1, 5, 255}) EXPECT_EQ(grant(), expected);
    arbiter.serve(ArbiterPort{2});
    EXPECT_EQ(grant(), 5);
}

TEST(ClockRatio, NeverDriftsAtAnUnevenRatio) {
    const ClockRatio ratio({1'250'000'000}, {300'000'000});  // 25 cycles to 6 edges.
    EXPECT_EQ(ratio.cycle_of(1), 5U);
    EXPECT_EQ(ratio.cycle_of(6'000'000'000), 25'000'000'000U);
    EXPECT_EQ(ratio.first_edge_from(5), 1U);
    EXPECT_EQ(ratio.first_edge_from(6), 2U);
    EXPECT_EQ(Frequency{1'800'000'000}.time_of(9'000'000'000), 5'000'000'000'000U);
}

TEST(LinkQueue, WordsWrittenTogetherArriveAtTheStreamsWidth) {
    Scheduler scheduler;
    LinkQueue link(scheduler, {.latency = 3, .depth = 8, .words_per_cycle = 2});
    for (int word = 0; word < 4; ++word) link.push({}, 10);
    EXPECT_EQ(link.room(), 4U);
    EXPECT_EQ(link.arrived(12, 8), 0U);
    EXPECT_EQ(link.arrived(13, 8), 2U);
    EXPECT_EQ(link.arrived(14, 8), 4U);
}

using Visits = std::vector<std::pair<Bytes, unsigned>>;

Visits visits(const Descriptor& descriptor) {
    AddressWalk walk;
    Visits all;
    for (walk.begin(descriptor, 0x100, 16); !walk.done(); walk.advance(walk.visit_words())) {
        all.emplace_back(walk.address(), walk.visit_words());
    }
    return all;
}

TEST(AddressWalk, VisitsABankOncePerWidthOrOncePerStridedWord) {
    EXPECT_EQ(visits({{}, 1, {{9, 1}}}), (Visits{{0x104, 3}, {0x110, 4}, {0x120, 2}}));
    EXPECT_EQ(visits({{}, 0, {{4, 2}, {2, 1}}}), (Visits{{0x100, 4}, {0x110, 4}}));
    EXPECT_EQ(visits({{}, 0, {{2, 1}, {2, 8}}}),
              (Visits{{0x100, 1}, {0x120, 1}, {0x104, 1}, {0x124, 1}}));
}

}  // namespace
}  // namespace aiestall::test
