#include <gmock/gmock.h>

#include "sim/input/mlir/evaluate/loop_folder.h"

namespace aiestall::test {
namespace {

using mlir::Effect;
using mlir::Value;
using mlir::Values;

class LoopFolding : public testing::Test {
protected:
    /// Each pass loads at the counter, adds `step` to it, and does what `more` does.
    void run(
        std::uint64_t count, std::int64_t step, const std::function<void()>& more = [] {}) {
        folder.run(op, carried, count, [&](Values& values) {
            ++evaluated;
            folder.effects.push_back({.kind = Effect::Kind::load, .offset = values[0].number});
            more();
            values[0] = add(values[0], Value::of(step));
            return true;
        });
    }

    mlir::Op op;
    mlir::LoopFolder folder{true};
    Values carried{Value::of(100)};
    std::size_t evaluated = 0;
};

TEST_F(LoopFolding, ABillionPassesAreOneLoopWhoseCounterHasASlope) {
    run(1'000'000'000, 4);
    ASSERT_EQ(folder.effects.size(), 1U);
    const Effect& loop = folder.effects.front();
    EXPECT_EQ(loop.passes, 1'000'000'000U);
    EXPECT_EQ(loop.body.at(0).offset, (mlir::Affine{100, {4}}));
    EXPECT_EQ(carried[0], Value::of(4'000'000'100));
    EXPECT_LT(evaluated, 10U);
}

TEST_F(LoopFolding, NothingFollowsAnEndlessLoop) {
    run(kEndless, 0);
    EXPECT_EQ(folder.effects.at(0).passes, kEndless);
    EXPECT_TRUE(folder.has_halted);
}

TEST_F(LoopFolding, AFifoEndsOnTheObjectThatItsReleasesReach) {
    folder.state.fifo_ends[0].depth = 3;
    run(1001, 0,
        [&] { folder.state.fifo_ends[0].turn = (folder.state.fifo_ends[0].turn + 1) % 3; });
    EXPECT_EQ(folder.state.fifo_ends[0].turn, 1001 % 3);
}

TEST_F(LoopFolding, AFirstPassThatHoldsAnObjectIsPeeledOff) {
    run(50, 1, [&] { folder.state.fifo_ends[0].held = 1; });
    ASSERT_EQ(folder.effects.size(), 2U);
    EXPECT_EQ(folder.effects[0].offset, mlir::Affine{100});
    EXPECT_EQ(folder.effects[1].passes, 49U);
    EXPECT_EQ(folder.effects[1].body.at(0).offset, (mlir::Affine{101, {1}}));
}

TEST_F(LoopFolding, PassesThatNeverRepeatAreUnrolled) {
    run(20, 1, [&] { ++folder.state.fifo_ends[0].held; });
    EXPECT_EQ(folder.effects.size(), 20U);
    EXPECT_EQ(folder.effects.back().offset, mlir::Affine{119});
}

}  // namespace
}  // namespace aiestall::test
