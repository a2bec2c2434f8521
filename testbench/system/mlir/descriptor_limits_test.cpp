#include <fmt/format.h>

#include "testbench/support/mlir_cases.h"

namespace aiestall::test {
namespace {

using testing::IsEmpty;

class DescriptorLimits : public MlirWorkspace {
protected:
    /// The errors of `check` for one MM2S descriptor on the tile of that row. `layout` follows the
    /// buffer's type, and the buffer lies in the column `owner`.
    Strings errors_of(int row, int words, const std::string& layout, int channel = 0,
                      int owner = 1) {
        const std::string design =
            write("bd.mlir", fmt::format(R"(aie.device(npu2) {{
%t = aie.tile(1, {0})
%west = aie.tile(0, {0})
%shim = aie.tile(1, 0)
%b = aie.buffer({1}) : memref<{2}xi32>
aie.flow(%t, DMA : {3}, %shim, DMA : 0)
aie.{4}(%t) {{
  %0 = aie.dma(MM2S, {3}) {{loop = false}} [{{ aie.dma_bd(%b : memref<{2}xi32>{5}) }}]
  aie.end
}}
}})",
                                         row, owner == 1 ? "%t" : "%west", words, channel,
                                         row == 1 ? "memtile_dma" : "mem", layout));
        return errors_in(design);
    }

    Strings errors_in(const std::string& design) {
        const Reply reply = invoke({"check", design, "--format=json"});
        return rules_in(Json(reply.out), "error");
    }

    const Strings fields_{"descriptor_fields"};
};

TEST_F(DescriptorLimits, OnlyAMemoryTileHasAFourthDimension) {
    const std::string four =
        ", 0, 16, [<size = 2, stride = 1>, <size = 2, stride = 2>, <size = 2, stride = 4>, <size = "
        "2, stride = 8>]";
    EXPECT_THAT(errors_of(1, 16, four), IsEmpty());
    EXPECT_EQ(errors_of(2, 16, four), fields_);
}

TEST_F(DescriptorLimits, ALengthHasSeventeenBitsInAMemoryTile) {
    EXPECT_THAT(errors_of(1, 131071, ""), IsEmpty());
    EXPECT_EQ(errors_of(1, 131072, ""), fields_);
}

TEST_F(DescriptorLimits, AWrapHasEightBitsInACoreTileAndTenInAMemoryTile) {
    const auto rows_of = [](int words) {
        return fmt::format(", 0, {}, [<size = 2, stride = 1>, <size = {}, stride = 2>]", 2 * words,
                           words);
    };
    EXPECT_THAT(errors_of(2, 4096, rows_of(255)), IsEmpty());
    EXPECT_EQ(errors_of(2, 4096, rows_of(257)), fields_);
    EXPECT_THAT(errors_of(1, 4096, rows_of(1023)), IsEmpty());
    EXPECT_EQ(errors_of(1, 4096, rows_of(1025)), fields_);
}

TEST_F(DescriptorLimits, OnlyAMemoryTilePadsAndByAtMost63Words) {
    const auto padded = [](int words) {
        return fmt::format(
            ", 0, {}, [<size = 16, stride = 1>], [<const_pad_before = {}, const_pad_after = 0>]",
            16 + words, words);
    };
    EXPECT_THAT(errors_of(1, 16, padded(63)), IsEmpty());
    EXPECT_EQ(errors_of(1, 16, padded(64)), fields_);
    EXPECT_EQ(errors_of(2, 16, padded(1)), fields_);
}

TEST_F(DescriptorLimits, OnlyTheFirstFourChannelsReachANeighbour) {
    EXPECT_THAT(errors_of(1, 16, "", 3, 0), IsEmpty());
    EXPECT_EQ(errors_of(1, 16, "", 4, 0).size(), 1);
    EXPECT_THAT(errors_of(1, 16, "", 4), IsEmpty());
}

// Both ends of the link use channel 0, with a descriptor for each object.
TEST_F(DescriptorLimits, AMemoryTilesEvenChannelsShare24) {
    const auto linked = [&](int depth) {
        return errors_in(on_one_tile(fmt::format(R"(%m = aie.tile(0, 1)
%shim = aie.tile(0, 0)
aie.objectfifo @far(%shim, {{%m}}, {0}) : !aie.objectfifo<memref<8xi32>>
aie.objectfifo @near(%m, {{%t}}, [{0}, 2]) : !aie.objectfifo<memref<8xi32>>
aie.objectfifo.link [@far] -> [@near] ([] []))",
                                                 depth)));
    };
    EXPECT_THAT(linked(12), IsEmpty());
    EXPECT_EQ(linked(13), Strings{"descriptors"});
}

TEST_F(DescriptorLimits, AShimHas16ForTheTasksThatAreAlive) {
    const auto configuring = [&](int tasks, bool frees) {
        std::string sequence;
        for (int task = 0; task < tasks; ++task) {
            sequence += fmt::format(
                "%t{} = aiex.dma_configure_task_for @out {{ aie.dma_bd(%b : memref<4096xi32>, 0, "
                "16) aie.end }}\n",
                task);
            if (frees) sequence += fmt::format("aiex.dma_free_task(%t{})\n", task);
        }
        return errors_in(
            edited(mlir_case("gated"),
                   {{"// SEQUENCE", "aiex.npu.rtp_write(@count, 0, 1)\n" + sequence}}));
    };
    EXPECT_THAT(configuring(16, false), IsEmpty());
    EXPECT_EQ(configuring(17, false), Strings{"descriptors"});
    EXPECT_THAT(configuring(17, true), IsEmpty());
}

TEST_F(DescriptorLimits, NoStrideIsZero) {
    EXPECT_EQ(errors_of(2, 16, ", 0, 16, [<size = 4, stride = 0>, <size = 4, stride = 1>]"),
              fields_);
    EXPECT_THAT(errors_of(2, 16, ", 0, 4, [<size = 1, stride = 0>, <size = 4, stride = 1>]"),
                IsEmpty());
}

TEST_F(DescriptorLimits, ATasksLengthIsThatOfItsSizes) {
    const auto errors_with = [&](int length) {
        return errors_in(edited(mlir_case("gated"),
                                {{"// SEQUENCE", fmt::format(R"(aiex.npu.rtp_write(@count, 0, 4)
%task = aiex.dma_configure_task_for @out {{
  aie.dma_bd(%b : memref<4096xi32>, 0, {}, [<size = 2, stride = 32>, <size = 16, stride = 1>])
  aie.end
}})",
                                                             length)}}));
    };
    EXPECT_THAT(errors_with(32), IsEmpty());
    EXPECT_EQ(errors_with(64), fields_);
}

}  // namespace
}  // namespace aiestall::test
