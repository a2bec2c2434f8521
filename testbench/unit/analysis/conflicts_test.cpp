#include <gmock/gmock.h>

#include "sim/analysis/banks/conflicts.h"
#include "sim/analysis/banks/self_conflicts.h"
#include "testbench/support/rig.h"

namespace aiestall::test {
namespace {

TEST(RankedConflicts, AreSummedByTheirBuffersAndRankedByStalls) {
    Rig rig;
    const Tile tile{0, 0};
    const std::vector regions{rig.memory(tile, 0), rig.memory(tile, 1024), rig.memory(tile, 2048)};
    // Two bundles set the first two buffers against each other; one sets the third against itself.
    rig.run_once(tile,
                 loop(5, bundle({load(0), load(1)})) + loop(7, bundle({load(2), load(2)})) +
                     loop(4, bundle({load(0), store(1)})),
                 regions);
    for (const Outcome& outcome : {simulate(rig.image), forecast(rig.image).outcome}) {
        const std::vector<Conflict> conflicts = rank_conflicts(rig.image, outcome);
        ASSERT_EQ(conflicts.size(), 2U);
        EXPECT_EQ(conflicts[0].stall_cycles, 5 + 4U);
        EXPECT_TRUE(conflicts[0].curable);
        EXPECT_EQ(conflicts[1].stall_cycles, 7U);
        EXPECT_FALSE(conflicts[1].curable);
    }
}

}  // namespace
}  // namespace aiestall::test
