// DRAMsim3's results, and published figures from boards. docs/accuracy.md gives the sources.
#include <fmt/format.h>

#include "sim/analysis/ddr/ddr_result.h"
#include "sim/engine/replay.h"
#include "sim/input/common/memory_reader.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

using Pattern = std::function<TraceRequest(std::uint64_t)>;
constexpr DdrAddress kOne = 1;

Pattern sequential(bool writes) {
    return [=](std::uint64_t i) { return TraceRequest{64 * i, 0, writes}; };
}

Pattern mixed_runs(std::uint64_t run, DdrAddress apart = kOne << 15) {
    return [=](std::uint64_t i) {
        const bool writes = i / run % 2 == 1;
        return TraceRequest{
            64 * (i / run / 2 * run + i % run) + (writes ? (kOne << 30) + apart : 0), 0, writes};
    };
}

/// Bit n of `writing` says whether even (0) and odd (1) blocks are written.
Pattern random_blocks(DdrAddress bytes, DdrAddress capacity, unsigned writing = 0) {
    return [=, x = std::uint64_t{1}](std::uint64_t i) mutable {
        if (64 * i % bytes == 0) x = 6364136223846793005U * x + 1442695040888963407U;
        return TraceRequest{bytes * ((x >> 32) % (capacity / bytes)) + 64 * i % bytes, 0,
                            (writing >> (64 * i / bytes % 2) & 1U) != 0};
    };
}

Pattern streams(std::uint64_t count, DdrAddress apart, bool odd_ones_write = false) {
    return [=](std::uint64_t i) {
        return TraceRequest{apart * (i / 4 % count) + 256 * (i / 4 / count) + 64 * (i % 4), 0,
                            odd_ones_write && i / 4 % 2 == 1};
    };
}

const Pattern kStride = [](std::uint64_t i) { return TraceRequest{i << 17}; };
constexpr DdrAddress kAligned = kOne << 26;
constexpr DdrAddress kStaggered = kAligned + (kOne << 14);

double percent_of_peak(const std::string& name, const Pattern& pattern,
                       const Strings& settings = {}) {
    const Controller controller{"", load_memory(name, settings)};
    std::vector<TraceRequest> trace;
    for (std::uint64_t i = 0; i < 60'000; ++i) trace.push_back(pattern(i));
    for (TraceRequest& request : trace) request.address %= controller.memory.capacity();
    const ReplayOutcome outcome =
        replay(controller.memory, [&, rest = std::span<const TraceRequest>(trace)]() mutable {
            return std::exchange(rest, {});
        });
    return describe_controller(controller, outcome.counters, outcome.clocks).percent_of_peak;
}

struct Reference {
    std::string name;
    Pattern pattern;
    double percent;
    double tolerance;  ///< In points of the peak.
};

void expect_near(const std::string& memory, const std::vector<Reference>& references,
                 const Strings& settings = {}) {
    for (const Reference& reference : references)
        EXPECT_NEAR(percent_of_peak(memory, reference.pattern, settings), reference.percent,
                    reference.tolerance)
            << reference.name;
}

TEST(Dramsim3, Ddr4MatchesItsWindowOfThirtyTwo) {
    constexpr DdrAddress kSize = kOne << 33;
    EXPECT_EQ(random_blocks(64, kSize)(0).address, 0x115dbeb00U);
    expect_near("ddr4-3200", {{"seq_rd", sequential(false), 95.1, 2},
                              {"seq_wr", sequential(true), 94.8, 2},
                              {"mix_run1", mixed_runs(1), 88.7, 5},
                              {"mix_run4", mixed_runs(4), 89.1, 5},
                              {"mix_run1024", mixed_runs(1024), 94.6, 5},
                              {"mix_run4_samebank", mixed_runs(4, 0), 75.5, 2},
                              {"rand64_rd", random_blocks(64, kSize), 44.4, 2},
                              {"rand64_mix", random_blocks(64, kSize, 2), 43.1, 2},
                              {"rand256_rd", random_blocks(256, kSize), 86.5, 5},
                              {"rand256_wr", random_blocks(256, kSize, 3), 79.3, 8},
                              {"rand256_mix", random_blocks(256, kSize, 2), 69.7, 8},
                              {"stride128k_64", kStride, 5.2, 2},
                              {"streams2_aligned", streams(2, kAligned), 79.2, 2},
                              {"streams8_aligned", streams(8, kAligned), 39.5, 2},
                              {"streams32_aligned", streams(32, kAligned), 20.7, 2},
                              {"streams2_stagger", streams(2, kStaggered), 95.0, 2},
                              {"streams32_stagger", streams(32, kStaggered), 86.7, 8},
                              {"two_rd_two_wr", streams(4, kOne << 25, true), 52.4, 2}});
}

TEST(Dramsim3, Ddr3MatchesItsBankedQueues) {
    constexpr DdrAddress kSize = kOne << 31;
    expect_near("ddr3-1600", {{"seq_rd", sequential(false), 97.5, 2},
                              {"seq_wr", sequential(true), 97.3, 2},
                              {"mix_run4", mixed_runs(4), 90.7, 5},
                              {"rand64_rd", random_blocks(64, kSize), 63.0, 2},
                              {"rand256_rd", random_blocks(256, kSize), 96.3, 5},
                              {"stride128k_64", kStride, 10.0, 2}});
}

// Aligned streams use one bank at a time, so all that DRAMsim3 can reorder is that bank's queue
// of 8.
TEST(Dramsim3, Ddr3MatchesItsQueueOfEightWhereStreamsShareABank) {
    expect_near("ddr3-1600",
                {{"streams2_aligned", streams(2, kAligned), 69.7, 5},
                 {"streams8_aligned", streams(8, kAligned), 40.0, 2},
                 {"streams32_aligned", streams(32, kAligned), 39.3, 2}},
                {"queue_entries=8"});
}

TEST(Pg313, TheMapDecidesWhatLinearStreamsGet) {
    EXPECT_NEAR(percent_of_peak("ddr4-3200", sequential(false)), 95, 1);
    EXPECT_LT(percent_of_peak("ddr4-3200", sequential(false), {"address_map=plain"}), 65);
    EXPECT_NEAR(
        percent_of_peak("ddr4-3200", streams(4, kOne << 25, true), {"address_map=bank_per_stream"}),
        88, 5);
}

class Boards : public Workspace {
protected:
    double megabytes_a_second(const std::string& design, const Strings& settings) {
        const Json summary = run(design, settings);
        double bytes = 0;
        for (const Json& io : summary["io"].items()) bytes += io["bytes"].number();
        return bytes / summary["cycles"].number() / summary["cycle_ps"].number() * 1e6;
    }
};

// With the board's own address map. Its buffers' addresses are not published, so they must not
// matter.
TEST_F(Boards, GmioKernelsReachWhatAVck190DoesWhereverTheirBuffersLie) {
    for (const auto& [kernels, measured] : {std::pair(4, 11037), std::pair(16, 10958)}) {
        for (const std::string spacing : {"0", "0x100000", "0x104000"}) {
            const Strings settings{kPlainRun, fmt::format("params.kernels={}", kernels),
                                   "params.spacing=" + spacing, "iterations=128",
                                   "--max-records=0"};
            EXPECT_NEAR(megabytes_a_second("gmio", settings), measured, 0.05 * measured)
                << kernels << " at " << spacing;
        }
    }
}

TEST_F(Boards, S17AShimChannelMovesAboutAWordACycle) {
    const std::string design = R"(
device: npu1
iterations: 1
params: {words: 4096, reads: 1}
functions:
  f:
    ports: {in: {kind: input_stream, if: $(reads)}, out: {kind: output_stream, if: $(!reads)}}
    program: [{if: $(reads), loop: $(words), do: [get in]}, {if: $(!reads), loop: $(words), do: [put out]}]
kernels: {k: {function: f, tile: [2, 0]}}
io: {source: {if: $(reads), kind: input_gmio}, sink: {if: $(!reads), kind: output_gmio}}
nets: {x: {if: $(reads), from: source, to: k.in}, y: {if: $(!reads), from: k.out, to: sink}}
)";
    for (const std::string device : {"device=npu1", "device=vck190"}) {
        for (const std::string direction : {"params.reads=1", "params.reads=0"}) {
            const double slope =
                (run(design, {device, direction, "params.words=69632"})["cycles"].number() -
                 run(design, {device, direction})["cycles"].number()) /
                65536;
            EXPECT_NEAR(slope, 1.05, 0.1) << device << ' ' << direction;
        }
    }
}

TEST_F(Boards, MoreUnrollingOnlyLowersTheClockOfAFullPort) {
    for (const auto& [unroll, mhz, bandwidth, activity] :
         {std::array{32, 244, 15182, 96}, std::array{128, 185, 11885, 25}}) {
        const Json summary = run(case_path("unrolled_reader"),
                                 {fmt::format("params={{unroll: {}, mhz: {}}}", unroll, mhz)});
        const Json lsu = summary["io"]["lsu"];
        EXPECT_NEAR(lsu["mb_per_s"].number(), bandwidth, 0.05 * bandwidth);
        EXPECT_NEAR(lsu["activity_percent"].number(), activity, 5);
        EXPECT_THAT(lsu["limited_by"].text(), HasSubstr("the port and its clock"));
        EXPECT_EQ(summary["bottleneck"].text(), "lsu");
    }
}

TEST_F(Boards, ThreeStripedReadersAndAWriterMoveLessThanOneOfEach) {
    EXPECT_LT(megabytes_a_second(case_path("striped_streams"), {"params.readers=3"}),
              0.95 * megabytes_a_second(case_path("striped_streams"), {}));
}

}  // namespace
}  // namespace aiestall::test
