// Measurements on Ryzen AI Phoenix. docs/accuracy.md gives the source of each.
#include <set>

#include <fmt/format.h>
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

using Silicon = Workspace;

double per_call(const Json& summary) { return summary["kernels"]["k"]["cycles_per_call"].number(); }

TEST_F(Silicon, S1PairedLoadsTakeTwelveCyclesInOneBankAndElevenInTwo) {
    for (const int passes : {512, 4096}) {
        const std::string count = "params.passes=" + std::to_string(passes);
        EXPECT_EQ(per_call(run(case_path("paired_loads"), {count})), 12 * passes);
        EXPECT_EQ(per_call(run(case_path("paired_loads"), {count, "params.b_address=0x8000"})),
                  11 * passes);
    }
    for (const std::string address : {"0x4040", "0x4080", "0x4100"}) {
        EXPECT_EQ(
            per_call(run(case_path("paired_loads"), {"place.k.a={address: " + address + "}"})),
            12 * 512);
    }
}

TEST_F(Silicon, S1ControlsNeverStall) {
    const std::string program = "functions.probe.program=[{loop: 512, do: ";
    EXPECT_EQ(per_call(run(case_path("paired_loads"), {program + "[load a, nop 10]}]"})), 11 * 512);
    EXPECT_EQ(per_call(run(case_path("paired_loads"),
                           {program + "[load a, load b, load a, load b, nop 11]}]"})),
              15 * 512);
}

TEST_F(Silicon, S2EachOfAPanelsPairedLoadsCostsOneCycle) {
    const std::string panel = R"(
device: npu1
functions:
  panel:
    ports:
      a: {kind: table, bytes: 4096, circular: true}
      b: {kind: table, bytes: 4096, circular: true}
      c: {kind: table, bytes: 16384}
    program:
      - loop: 128
        do: [{loop: 8, do: [load a; load b; mac, load b, mac 11]}, {loop: 4, do: [store c]}]
kernels: {k: {function: panel, tile: [0, 0]}}
place: {k.a: {address: 0x4000}, k.b: {address: 0x8000}, k.c: {address: 0xC000}}
)";
    EXPECT_EQ(per_call(run(panel, {"place.k.b={address: 0x6000}"})) - per_call(run(panel)), 1024);
}

TEST_F(Silicon, S4StackReloadsMeetTheStoresOfAResultInBankZero) {
    const std::string spills = R"(
device: npu1
functions:
  mm:
    ports:
      a: {kind: table, bytes: 2048, circular: true}
      b: {kind: table, bytes: 2048, circular: true}
      c: {kind: table, bytes: 4096}
    program:
      - loop: 4
        do: [{loop: 8, do: [load a; load b; mac, mac 17]}, {loop: 12, do: [load stack; store c]}]
kernels: {k: {function: mm, tile: [0, 0]}}
place: {k.system: {address: 0}, k.a: {bank: 0}, k.b: {bank: 1}, k.c: {bank: 2}}
)";
    const Json swapped = run(spills, {"place.k.a={bank: 2}", "place.k.c={bank: 0}"});
    EXPECT_EQ(per_call(swapped) - per_call(run(spills)), 48);
    EXPECT_THAT(swapped["conflicts"][0]["parties"].texts(),
                testing::UnorderedElementsAre("k.c", "k's stack"));
}

TEST_F(Silicon, S6AScalarLoopStallsOnEverySecondCycle) {
    run(R"(
device: npu1
hardware: {mhz: 1000}
iterations: 1
functions:
  add:
    ports: {in: {kind: table, bytes: 128}, out: {kind: table, bytes: 128}}
    program:
      - {loop: 8, do: [load in bytes=4]}
      - {loop: 24, do: [load in bytes=4; store out bytes=4]}
      - {loop: 8, do: [store out bytes=4]}
kernels: {k: {function: add, tile: [0, 0]}}
place: {k.in: {address: 0x400}, k.out: {address: 0x500}}
)");
    const std::vector<Row> stalls = table("memory_stalls.csv");
    ASSERT_EQ(stalls.size(), 24U);
    for (std::size_t index = 0; index < stalls.size(); ++index) {
        EXPECT_EQ(stalls[index].at("Duration (ps)"), "1000");
        EXPECT_EQ(
            std::stoul(stalls[index].at("Start (ps)")) - std::stoul(stalls[0].at("Start (ps)")),
            2000 * index);
    }
}

TEST_F(Silicon, S11AMemoryTileFeedsACoreAWordACycle) {
    const std::string reader = R"(
device: npu1
iterations: 1
params: {words: 16384}
functions:
  fill: {ports: {out: {kind: output_stream}}, program: [{loop: $(words), do: [put out]}]}
  read: {ports: {in: {kind: input_stream}}, program: [get in, {loop: $(words - 1), do: [get in]}]}
kernels: {filler: {function: fill, tile: [1, 0]}, k: {function: read, tile: [0, 0]}}
shared_buffers: {m: {memory_tile: [0, 0], bytes: $(4 * words), ports: {w: {kind: write}, r: {kind: read}}}}
nets: {x: {from: filler.out, to: m.w}, y: {from: m.r, to: k.in}}
)";
    // It stalls once, for the first word.
    EXPECT_EQ(run(reader)["kernels"]["k"]["stall_count"]["stream"].number(), 1);
}

TEST_F(Silicon, S13HalfAThousandWordsReachTheNextTileIn530Cycles) {
    const Json summary = run(R"(
device: vck190
hardware: {mhz: 1000}
iterations: 1
functions:
  give: {ports: {out: {kind: output_buffer, bytes: 2048}}, program: [nop]}
  take: {ports: {in: {kind: input_buffer, bytes: 2048}}, program: [nop]}
kernels: {a: {function: give, tile: [1, 2]}, b: {function: take, tile: [1, 3]}}
nets: {x: {from: a.out, to: b.in, dma: true}}
place: {a.out: {tile: [1, 2]}, b.in: {tile: [1, 3]}}
)");
    const auto end_of = [](const Row& row, const char* start, const char* duration) {
        return (std::stod(row.at(start)) + std::stod(row.at(duration))) / 1000;
    };
    const double acquired = end_of(table("dma_stalls.csv").at(0), "START (PS)", "DURATION (PS)");
    const double cycles =
        end_of(table("lock_stalls.csv").at(0), "Start (ps)", "Duration (ps)") - acquired;
    EXPECT_NEAR(cycles, 530, 0.05 * 530);
}

// The loop makes two loads and a store in ten cycles.
TEST_F(Silicon, S7ASparseLoopMeetsTheDmaOnlyInItsBank) {
    const std::string rig = source_path("testbench/accuracy/designs/core_against_dma.yaml");
    const std::string loop =
        "functions.probe.program.4.do=[{loop: 1536, do: [load scratch bytes=4 step=0, "
        "load scratch bytes=4 step=0 at=16, nop 7, store scratch bytes=4]}]";
    const std::string policy = "hardware.arbitration=weighted";
    EXPECT_EQ(run(rig, {loop, policy, "params.buffer=0x8000"})["conflicts"].size(), 0U);
    EXPECT_GT(stall_cycles(run(rig, {loop, policy}), "k"), 0);
}

// `weighted` was not fitted to these loops. A single one depends on a phase that is not published,
// so each is a mean over eight, and the median error counts.
TEST_F(Silicon, S9TheWeightedArbiterForetellsACoresStallsAgainstADma) {
    std::vector<std::pair<std::string, double>> loops;
    for (const auto& [run, stalls] : {std::pair(8, 29), std::pair(16, 46), std::pair(32, 136)})
        loops.emplace_back(
            fmt::format("{{loop: {0}, do: [{1}]}}, move scratch by=16, {{loop: {0}, do: [{1}]}}",
                        run, "store scratch bytes=4 step=0"),
            stalls);
    for (const auto& [stores, cycles, stalls] : std::vector<std::array<int, 3>>{
             {1, 4, 1}, {1, 2, 14}, {2, 3, 106}, {3, 4, 45}, {5, 6, 124}, {9, 10, 96}})
        loops.emplace_back(
            fmt::format("{{loop: {}, do: [nop {}, {{loop: {}, do: [store scratch bytes=4]}}]}}",
                        600 / cycles, cycles - stores, stores),
            stalls);
    std::vector<double> errors;
    for (const auto& [loop, measured] : loops) {
        double sum = 0;
        for (int lead = 0; lead < 8; ++lead) {
            const Reply reply = invoke(
                arguments("run", source_path("testbench/accuracy/designs/core_against_dma.yaml"),
                          {"functions.probe.program.4.do=[" + loop + ']', kPlainRun,
                           fmt::format("params.lead={}", lead), "--format=json"}));
            sum += stall_cycles(Json(reply.out), "k");
        }
        errors.push_back(std::abs(sum / 8 - measured) / measured);
    }
    std::ranges::sort(errors);
    EXPECT_LT(errors[errors.size() / 2], 0.15);
}

}  // namespace
}  // namespace aiestall::test
