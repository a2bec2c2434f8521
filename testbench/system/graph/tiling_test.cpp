#include <fmt/format.h>

#include "sim/input/graph/yaml/design_reader.h"
#include "sim/support/tree.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

using Indices = std::vector<int>;
constexpr int kZero = -1;

class Tiling : public Workspace {
protected:
    static std::string design_with(const std::string& shape, const std::string& tiling) {
        return fmt::format(R"(device: vek280
iterations: 2
shared_buffers:
  frame: {{{}, ports: {{w: {{kind: write}}, r: {{kind: read, tiling: {}}}}}}}
io: {{in: {{kind: input_plio}}, out: {{kind: output_plio}}}}
nets: {{x: {{from: in, to: frame.w}}, y: {{from: frame.r, to: out}}}}
)",
                           shape, tiling);
    }

    static void walk(const Descriptor& descriptor, std::size_t level, int word, Indices& words) {
        if (level == descriptor.dimensions.size()) return words.push_back(word);
        const Padding zeros = descriptor.padding.empty() ? Padding{} : descriptor.padding[level];
        const auto [count, stride] = descriptor.dimensions[level];
        for (std::uint32_t index = 0; index < zeros.before + count + zeros.after; ++index) {
            const bool is_zero =
                word == kZero || index < zeros.before || index >= zeros.before + count;
            walk(descriptor, level + 1,
                 is_zero ? kZero : word + static_cast<int>((index - zeros.before) * stride), words);
        }
    }

    /// The words that the read port sends, by their index. The simulation must send as many.
    Indices words_of(const std::string& shape, const std::string& tiling) {
        const std::string text = design_with(shape, tiling);
        Diagnostics diagnostics;
        const Design design =
            read_design(parse_yaml(text, Location::of_file("design")), diagnostics);
        Indices words;
        for (const Descriptor& descriptor : design.shared_buffers[0].ports[1].transfers)
            walk(descriptor, 0, static_cast<int>(descriptor.offset), words);
        EXPECT_EQ(figures(text, {kPlainRun})["io"]["out"]["bytes"].number(), 2 * 4 * words.size());
        return words;
    }

    const std::string four_by_four_ = "type: int32, dimensions: [4, 4]";
};

TEST_F(Tiling, TheFirstLoopOfTheTraversalIsTheInnermost) {
    EXPECT_EQ(words_of(four_by_four_,
                       "{tiling_dimension: [2, 2], tile_traversal: [{dimension: 0, stride: 2, "
                       "wrap: 2}, {dimension: 1, stride: 2, wrap: 2}]}"),
              (Indices{0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15}));
    EXPECT_EQ(words_of(four_by_four_,
                       "{tiling_dimension: [1, 1], offset: [1, 2], tile_traversal: [{dimension: 1, "
                       "stride: 1, wrap: 2}, {dimension: 0, stride: 2, wrap: 2}], repetition: 2}"),
              (Indices{9, 13, 11, 15, 9, 13, 11, 15}));
}

TEST_F(Tiling, ItCountsElements) {
    EXPECT_EQ(
        words_of("type: int8, dimensions: [16, 2]", "{tiling_dimension: [4, 2], offset: [8, 0]}"),
        (Indices{2, 6}));
    EXPECT_EQ(words_of("type: cint32, bytes: 64",
                       "{buffer_dimension: [4, 2], tiling_dimension: [1, 2], offset: [3, 0]}"),
              (Indices{6, 7, 14, 15}));
}

TEST_F(Tiling, WhatLiesOutsideIsZeros) {
    EXPECT_EQ(
        words_of("type: int32, dimensions: [2, 2]", "{tiling_dimension: [4, 3], offset: [-1, -1]}"),
        (Indices{kZero, kZero, kZero, kZero, kZero, 0, 1, kZero, kZero, 2, 3, kZero}));
    EXPECT_EQ(words_of(four_by_four_, "{tiling_dimension: [4, 1], boundary_dimension: [3, 4]}"),
              (Indices{0, 1, 2, kZero}));
}

TEST_F(Tiling, TilesThatDifferInTheirPaddingTakeADescriptorEach) {
    EXPECT_EQ(words_of("type: int32, dimensions: [4]",
                       "{tiling_dimension: [3], offset: [-1], tile_traversal: [{dimension: 0, "
                       "stride: 1, wrap: 4}]}"),
              (Indices{kZero, 0, 1, 0, 1, 2, 1, 2, 3, 2, 3, kZero}));
    EXPECT_EQ(words_of(four_by_four_,
                       "[{tiling_dimension: [2, 1], offset: [2, 3]}, {tiling_dimension: [1, 1]}]"),
              (Indices{14, 15, 0}));
}

// Each of 4 rows of tiles takes one descriptor at either edge, and one for the 62 tiles between.
TEST_F(Tiling, TheTilesBetweenTheEdgesShareADescriptor) {
    Indices expected;
    for (int tile = 0; tile < 64 * 4; ++tile) {
        for (int word = 0; word < 4 * 4; ++word) {
            const int column = tile % 64 * 4 + word % 4 - 1;
            const int row = tile / 64 * 4 + word / 4 - 1;
            expected.push_back(
                column < 0 || column >= 254 || row < 0 || row >= 14 ? kZero : 254 * row + column);
        }
    }
    EXPECT_EQ(words_of("type: int32, dimensions: [254, 14]",
                       "{tiling_dimension: [4, 4], offset: [-1, -1], tile_traversal: [{dimension: "
                       "0, stride: 4, wrap: 64}, {dimension: 1, stride: 4, wrap: 4}]}"),
              expected);
}

// The reader has 2 descriptors for each buffer and the writer 1. One channel reaches 24.
TEST_F(Tiling, AChannelReachesHalfOfTheDescriptors) {
    const std::string design = design_with("type: int32, dimensions: [64]",
                                           "{tiling_dimension: [4], offset: [-1], tile_traversal: "
                                           "[{dimension: 0, stride: 4, wrap: 16}]}");
    check(design, {"shared_buffers.frame.depth=12"});
    EXPECT_THAT(findings_of(check(design, {"shared_buffers.frame.depth=13"}, 1)),
                HasSubstr("need 13 and 26 DMA descriptors"));
}

TEST_F(Tiling, WhatNoDmaCanDoIsRefused) {
    for (const auto& [shape, tiling, problem] : std::vector<std::array<std::string, 3>>{
             {"type: int8, dimensions: [16]", "{tiling_dimension: [6]}", "multiple of 4 elements"},
             {"bytes: 64", "{buffer_dimension: [16], tiling_dimension: [16]}", "has no 'type'"},
             {"type: int32, dimensions: [16]", "{buffer_dimension: [17], tiling_dimension: [1]}",
              "has 68 bytes"},
             {"type: int32, dimensions: [16]", "{tiling_dimension: [4], offset: [16]}",
              "wholly outside"},
             {"type: int32, dimensions: [16]", "{tiling_dimension: [80]}",
              "by 64, and a DMA pads it by at most 63"},
             {"type: int32, dimensions: [16]", "{tiling_dimension: [4, 4]}", "has 2 dimensions"},
             {"type: int32, dimensions: [64]",
              "{tiling_dimension: [60], offset: [-59], tile_traversal: [{dimension: 0, stride: 1, "
              "wrap: 60}]}",
              "the 48 descriptors"}})
        EXPECT_THAT(refusal(design_with(shape, tiling)), HasSubstr(problem));
    EXPECT_THAT(refusal(design_with(four_by_four_, "{tiling_dimension: [4, 4]}"),
                        {"shared_buffers.frame.ports.w.tiling={tiling_dimension: [5, 4]}"}),
                HasSubstr("goes outside 'frame'"));
}

// Each matrix is 1,024 words, and its port brings one a cycle.
TEST_F(Tiling, TheExampleMovesEachMatrixOnceAnIteration) {
    const Json summary = figures("gemm_tiled");
    EXPECT_EQ(summary["io"]["out"]["bytes"].number(), 8 * 4096);
    EXPECT_EQ(summary["kernels"]["mm11"]["calls"].number(), 8);
    EXPECT_NEAR(summary["iteration_cycles"].number(), 1024, 1);
}

TEST_F(Tiling, AnExternalBufferIsReadOnlyOnceItIsWritten) {
    const std::string design = R"(device: vek280
iterations: 2
kernels:
  first: {function: copy, args: {n: 64, type: int32}}
  second: {function: copy, args: {n: 128, type: int32}}
external_buffers:
  source: {bytes: 1024, ports: {r: {kind: read}}}
  between:
    type: int32
    dimensions: [16, 16]
    ports:
      w: {kind: write}
      r: {kind: read, tiling: {tiling_dimension: [8, 16], tile_traversal: [{dimension: 0, stride: 8, wrap: 2}]}}
  result: {bytes: 1024, ports: {w: {kind: write}}}
nets:
  a: {from: source.r, to: first.in}
  b: {from: first.out, to: between.w}
  c: {from: between.r, to: second.in}
  d: {from: second.out, to: result.w}
)";
    const Json summary = run(design);
    EXPECT_EQ(summary["kernels"]["first"]["calls"].number(), 2 * 4);
    EXPECT_EQ(summary["kernels"]["second"]["calls"].number(), 2 * 2);
    EXPECT_EQ(summary["io"]["source.r"]["bytes"].number(), 2 * 1024);
    EXPECT_EQ(summary["io"]["result.w"]["bytes"].number(), 2 * 1024);
    const Json once = run(design, {"iterations=1"})["io"];
    EXPECT_GT(once["between.r"]["first_ps"].number(), once["between.w"]["last_ps"].number());
    EXPECT_THAT(refusal(design, {"device=vck190"}), HasSubstr("no external buffers"));
}

}  // namespace
}  // namespace aiestall::test
