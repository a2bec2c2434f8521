#include <fmt/format.h>
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

class Gains : public Workspace {
protected:
    /// One core between two shim channels, which calls `work` so often on each of 16 objects.
    std::string one_worker(int calls, const std::string& input = "[1, 1, 1, 32768][0, 0, 0, 1]") {
        return write("worker.mlir", fmt::format(R"(aie.device(npu2) {{
  %shim = aie.tile(0, 0)
  %w = aie.tile(0, 2)
  func.func private @work(memref<2048xi32>, memref<2048xi32>)
  aie.objectfifo @feed(%shim, {{%w}}, 2 : i32) : !aie.objectfifo<memref<2048xi32>>
  aie.objectfifo @result(%w, {{%shim}}, 2 : i32) : !aie.objectfifo<memref<2048xi32>>
  aie.core(%w) {{
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %objects = arith.constant 16 : index
    %calls = arith.constant {} : index
    scf.for %i = %c0 to %objects step %c1 {{
      %x = aie.objectfifo.acquire @feed(Consume, 1) : memref<2048xi32>
      %y = aie.objectfifo.acquire @result(Produce, 1) : memref<2048xi32>
      scf.for %j = %c0 to %calls step %c1 {{
        func.call @work(%x, %y) : (memref<2048xi32>, memref<2048xi32>) -> ()
      }}
      aie.objectfifo.release @feed(Consume, 1)
      aie.objectfifo.release @result(Produce, 1)
    }}
    aie.end
  }}
  aie.runtime_sequence(%src: memref<32768xi32>, %dst: memref<32768xi32>) {{
    aiex.npu.dma_memcpy_nd(%src[0, 0, 0, 0]{}) {{id = 0 : i64, metadata = @feed}} : memref<32768xi32>
    aiex.npu.dma_memcpy_nd(%dst[0, 0, 0, 0][1, 1, 1, 32768][0, 0, 0, 1]) {{id = 1 : i64, metadata = @result}} : memref<32768xi32>
    aiex.npu.dma_wait {{symbol = @result}}
  }}
}}
)",
                                                calls, input));
    }
};

constexpr const char* kShortRows = "[1, 64, 64, 8][0, 8, 512, 1]";

// The operands share a bank, so each of 128 passes takes two cycles. Each port needs 1,024 cycles.
constexpr const char* kPair = R"(
device: vek280
params: {rest: 3000, n: 1}
functions:
  f:
    ports: {a: {kind: table, bytes: 4096}, b: {kind: table, bytes: 4096}, out: {kind: output_buffer, bytes: 4096}}
    program: [{loop: 128, do: [load a; load b]}, nop $(rest)]
kernels: {k$(i): {for: {i: $(n)}, function: f, tile: [$(4 + 3 * i), 0]}}
io: {dst$(i): {for: {i: $(n)}, kind: output_plio, bits: 128}}
nets: {y$(i): {for: {i: $(n)}, from: k$(i).out, to: dst$(i)}}
place:
  k$(i).a: {for: {i: $(n)}, bank: 1}
  k$(i).b: {for: {i: $(n)}, bank: 1}
)";
constexpr double kPairPeriod = 2 * 128 + 3000 + 24 + 2 * 5;

TEST_F(Gains, ACureGainsItsStallsAndAFreeKernelAllUpToTheNextLimit) {
    const Json summary = run(kPair);
    EXPECT_EQ(summary["iteration_cycles"].number(), kPairPeriod);
    EXPECT_NEAR(summary["remedies"][0]["gain_percent"].number(), 100 * 128 / kPairPeriod, 0.001);
    EXPECT_THAT(summary["advice"][0].text(), HasSubstr("shortens the period by 3.9 %"));
    // The DMA takes a cycle between buffers.
    EXPECT_NEAR(summary["bottleneck_gain_percent"].number(), 100 * (1 - 1025 / kPairPeriod), 0.1);
    EXPECT_THAT(summary["next_bottleneck"].text(), testing::AnyOf("y0", "dst0"));
}

TEST_F(Gains, ACureThatGainsNothingSaysSoAndComesLast) {
    const Json summary = run(kPair, {"params.rest=1", "io.dst$(i).bits=32"});
    ASSERT_EQ(summary["advice"].size(), 2U);
    EXPECT_EQ(summary["remedies"][0]["set"].texts(), Strings{"io.dst0.bits=128"});
    EXPECT_NEAR(summary["remedies"][0]["gain_percent"].number(), 75, 0.1);
    EXPECT_THAT(summary["advice"][1].text(), testing::ContainsRegex("share a bank.*gains nothing"));
}

TEST_F(Gains, KernelsThatAreEquallySlowGainOnlyTogether) {
    const Json summary = run(kPair, {"params.n=2"});
    ASSERT_EQ(summary["remedies"].size(), 3U);
    EXPECT_NEAR(summary["remedies"][0]["gain_percent"].number(), 100 * 128 / kPairPeriod, 0.001);
    Strings cured = summary["remedies"][0]["set"].texts();
    cured.emplace_back("params.n=2");
    EXPECT_EQ(run(kPair, cured)["iteration_cycles"].number(), kPairPeriod - 128);
    for (const std::size_t alone : {1, 2})
        EXPECT_EQ(summary["remedies"][alone]["gain_percent"].number(), 0);
}

TEST_F(Gains, TooManyConflictsToListAreSentToPlace) {
    const Json summary = run(kPair, {"params.n=10"});
    EXPECT_THAT(summary["advice"][0].text(),
                testing::ContainsRegex("stall 10 kernels.*aiestall place"));
    EXPECT_NEAR(summary["remedies"][0]["gain_percent"].number(), 100 * 128 / kPairPeriod, 0.001);
}

TEST_F(Gains, TimeBetweenCallsAsksForLargerBuffers) {
    const Json summary = run(R"(
device: vck190
kernels: {k: {function: copy, tile: [24, 0], args: {n: 16, type: int32}}}
io: {src: {kind: input_plio, bits: 128}, dst: {kind: output_plio, bits: 128}}
nets: {x: {from: src, to: k.in}, y: {from: k.out, to: dst}}
)");
    // 24 cycles for the call, and 7 for each of four lock operations.
    EXPECT_THAT(summary["advice"][0].text(),
                testing::ContainsRegex("between calls: 52 cycles.*larger buffers"));
}

TEST_F(Gains, AWidePortIsOnlyToldTheClockThatFillsItsStream) {
    const Json remedy = run(kPair, {"params.rest=1", "io.dst$(i).mhz=250"})["remedies"][0];
    EXPECT_EQ(remedy["set"].texts(), Strings{"io.dst0.mhz=312.5"});
    EXPECT_EQ(remedy["vitis"].text(), "a frequency of 312.5 MHz where the PLIO is created");
    EXPECT_NEAR(remedy["gain_percent"].number(), 20, 0.1);
}

TEST_F(Gains, ABusyCoreIsNamedThoughThePortsWaitLonger) {
    const Json summary = run(one_worker(50), {"functions.work.program=[nop 1000]"});
    EXPECT_EQ(summary["bottleneck"].text(), "core_0_2.work");
    EXPECT_THAT(summary["advice"].texts(),
                testing::Not(testing::Contains(HasSubstr("Nothing is busy"))));
}

TEST_F(Gains, ACoreIsNotNamedIfAFreeKernelWouldGainNextToNothing) {
    const std::string design = one_worker(1, kShortRows);
    const double fed = run(design, {"functions.work.program=[nop]"})["cycles"].number();
    const Json summary =
        run(design, {fmt::format("functions.work.program=[nop {:.0f}]", 0.9 * fed / 16)});
    EXPECT_EQ(summary["bottleneck"].text(), "feed");
}

TEST_F(Gains, ShortRunsInDdrAreBlamedWithWhatLongOnesWouldGain) {
    const Strings program{"functions.work.program=[nop]"};
    const double contiguous = run(one_worker(1), program)["cycles"].number();
    const Json summary = run(one_worker(1, kShortRows), program);
    ASSERT_EQ(summary["advice"].size(), 1U);
    EXPECT_THAT(summary["advice"][0].text(), HasSubstr("feed reads DDR in runs of only 32 bytes"));
    EXPECT_NEAR(summary["remedies"][0]["gain_percent"].number(),
                100 * (1 - contiguous / summary["cycles"].number()), 0.01);
}

TEST_F(Gains, EachTaskAndEachWriteTakesTheHostItsTime) {
    const auto first_word_in = [&](const Strings& settings) {
        const Json summary = run(one_worker(1), settings);
        return summary["io"]["feed"]["first_ps"].number() / summary["cycle_ps"].number();
    };
    // The DRAM's clock and the NoC's meet the task at another phase.
    EXPECT_NEAR(first_word_in({}) - first_word_in({kInstantHost}), 1000, 4);
    const Json slow = run(one_worker(1), {"hardware.host_task_cycles=100000"});
    EXPECT_EQ(slow["bottleneck"].text(), "host");
    EXPECT_THAT(slow["advice"][0].text(), HasSubstr("fewer and longer transfers"));
}

TEST_F(Gains, AnAssumedKernelGivesALowerBoundAndNeitherAdviceNorMoves) {
    const Json summary = run("iron_add.mlir");
    ASSERT_GT(stall_cycles(summary, "core_0_2.add"), 0);
    EXPECT_EQ(summary["period_is"].text(), "lower_bound");
    EXPECT_EQ(summary["conflicts"][0]["assumed"].text(), "true");
    for (const Json& remedy : summary["remedies"].items()) EXPECT_EQ(remedy["buffers"].size(), 0U);
    EXPECT_THAT(invoke({"run", "iron_add.mlir"}).out,
                testing::ContainsRegex("Throughput  unknown.*--code"));
    EXPECT_EQ(Json(invoke({"place", "iron_add.mlir", "--budget=8", "--format=json"}).out)["moved"]
                  .number(),
              0);
}

TEST_F(Gains, AWarningThatManyKernelsShareIsGivenOnce) {
    const Strings silent{"params.n=5", "functions.f.ports.out.async=true", kPlainRun};
    const Json findings = run(kPair, silent)["findings"];
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_THAT(findings[0]["message"].text(), HasSubstr("'k0.out' never gives anything"));
    EXPECT_EQ(findings[0]["also"].texts(),
              (Strings{"'k1.out'", "'k2.out'", "'k3.out'", "'k4.out'"}));
}

TEST_F(Gains, AHangHasNoAdviceOnBanks) {
    const Json summary = run(kPair,
                             {"io.src={kind: input_plio, file: " + write("few.txt", "1\n") + "}",
                              "functions.f.ports.in={kind: input_stream}",
                              "functions.f.program=[{loop: 128, do: [load a; load b]}, get in]",
                              "nets.x={from: src, to: k0.in}"},
                             3);
    ASSERT_GT(stall_cycles(summary, "k0"), 0);
    EXPECT_EQ(summary["advice"].size(), 1U);
}

TEST_F(Gains, UnderTheBoardsMapThrashingStreamsAreNotToldToStagger) {
    const Json summary = run("gmio", {"params.kernels=8", "iterations=16"});
    EXPECT_THAT(findings_of(summary), testing::ContainsRegex("thrash.*different controllers"));
    for (const Json& remedy : summary["remedies"].items())
        EXPECT_THAT(remedy["set"].texts(), testing::Each(testing::Not(HasSubstr("address"))));
}

}  // namespace
}  // namespace aiestall::test
