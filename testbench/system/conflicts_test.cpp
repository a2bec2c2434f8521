#include "sim/support/bundled.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

using Conflicts = Workspace;

TEST_F(Conflicts, VectorAddLosesACycleAPassAndItsRecordsNameTheBankAndBothBuffers) {
    const Json summary = run(case_path("vector_add"));
    EXPECT_EQ(summary["kernels"]["add"]["cycles_per_call"].number(), 8 + 64 + 64);
    const Json worst = summary["conflicts"][0];
    EXPECT_EQ(worst["buffers"].texts(), (Strings{"add.a.ping", "add.b.ping"}));
    EXPECT_EQ(worst["physical_banks"].texts(), (Strings{"0", "1"}));
    EXPECT_EQ(worst["against"].text(), "self");
    EXPECT_EQ(worst["stall_cycles"].number(), 4 * 64);
    const std::vector<Row> stalls = table("memory_stalls.csv");
    ASSERT_EQ(stalls.size(), 8U * 64);
    Row row = stalls[64];
    row.erase("NAME");
    row.erase("Start (ps)");
    EXPECT_EQ(row, (Row{{"Stalled Tile", "Tile [24,0]"},
                        {"Stalled Kernel", "vadd.0.add"},
                        {"Duration (ps)", "800"},
                        {"PC", "128"},
                        {"Bank Conflict", "MG(24,0):1"},
                        {"Buffer 1", "add.a.pong"},
                        {"Buffer 2", "add.b.pong"},
                        {"Buffer 3", ""}}));
}

TEST_F(Conflicts, VectorAddLosesNothingWithItsOperandsApart) {
    const Json summary = run(case_path("vector_add"), {"--with=" + case_path("vector_add_apart")});
    EXPECT_EQ(stall_cycles(summary, "add"), 0);
    EXPECT_TRUE(table("memory_stalls.csv").empty());
}

const std::string kTwoPointers = R"(
device: vck190
hardware: {conflict_holds_next_bundle: false}
functions:
  f:
    ports: {a: {kind: table, bytes: 1024}, b: {kind: table, bytes: 512}}
    pointers: {upper: {into: a, at: 512}}
    program: [{loop: 16, schedule: [load a, load upper]}]
kernels: {k: {function: f, tile: [3, 3]}}
)";

TEST_F(Conflicts, TwoPointersIntoOneBufferAreNotCurableButOneResourceEndsTheirStalls) {
    const Json summary = run(kTwoPointers);
    EXPECT_EQ(stall_cycles(summary, "k"), 4 * 16);
    EXPECT_EQ(summary["conflicts"][0]["curable"].text(), "false");
    EXPECT_THAT(summary["advice"][0].text(),
                testing::ContainsRegex("a and upper.*resource=a.*__aie_dm_resource_a"));
    const Json parted = run(
        kTwoPointers,
        {"functions.f.program=[{loop: 16, schedule: [load a resource=a, load upper resource=a]}]"});
    EXPECT_EQ(stall_cycles(parted, "k"), 0);
    EXPECT_EQ(parted["kernels"]["k"]["cycles_per_call"].number(), 32);
}

TEST_F(Conflicts, OfThreeAccessesOnlyTheOneIntoAnotherBufferIsCurable) {
    const Json summary = run(
        kTwoPointers, {"allocator=packed", "functions.f.program=[load a; load upper; store b]"});
    std::map<std::string, double> by_curable;
    for (const Json& conflict : summary["conflicts"].items())
        by_curable[conflict["curable"].text()] += conflict["stall_cycles"].number();
    EXPECT_EQ(by_curable, (std::map<std::string, double>{{"false", 4}, {"true", 4}}));
}

TEST_F(Conflicts, EachKindOfMemoryCanBeAParty) {
    const Json summary = run(R"(
device: vck190
hardware: {conflict_holds_next_bundle: false}
iterations: 1
allocator: packed
functions:
  f:
    ports:
      in: {kind: input_buffer, bytes: 256, depth: 1}
      gain: {kind: input_rtp, bytes: 32}
      first: {kind: static, bytes: 32}
      second: {kind: static, bytes: 64}
    program:
      - load in; load gain
      - move stack by=64
      - {loop: 2, do: [load in; store stack]}
      - load in; load second at=32
kernels: {k: {function: f, tile: [8, 0]}}
io: {source: {kind: input_plio}}
nets: {x: {from: source, to: k.in}}
)");
    Strings rivals;
    for (const Row& row : table("memory_stalls.csv"))
        rivals.push_back(row.at("Buffer 1") + " " + row.at("Buffer 2"));
    // 32 bytes of synchronisation words, 1024 of stack, then the statics.
    EXPECT_EQ(rivals, (Strings{"k.in k.gain.ping", "k.in system1+96", "k.in system1+128",
                               "k.in system1+1120"}));
    EXPECT_THAT(summary["conflicts"][0]["parties"].texts(),
                testing::UnorderedElementsAre("k.in", "k's stack", "static k.second"));
    EXPECT_EQ(summary["conflicts"][0]["phase"].text(), "loop");
    EXPECT_EQ(summary["conflicts"][1]["phase"].text(), "call_start");
}

TEST_F(Conflicts, NeighboursOnOneBankEachCountTheOthersLossesToo) {
    const Json summary = run(R"(
device: vek280
iterations: 1
functions: {f: {ports: {a: {kind: table, bytes: 3200}}, program: [{loop: 100, do: [load a]}]}}
kernels: {k$(i): {for: {i: 2}, function: f, tile: [3, $(i)]}}
place: {k$(i).a: {for: {i: 2}, tile: [3, 0], bank: 2}}
)");
    EXPECT_THAT((std::vector{stall_cycles(summary, "k0"), stall_cycles(summary, "k1")}),
                testing::UnorderedElementsAre(99, 100));
    ASSERT_EQ(summary["conflicts"].size(), 2U);
    for (const Json& conflict : summary["conflicts"].items()) {
        EXPECT_EQ(conflict["against"].text(), "core");
        EXPECT_EQ(conflict["conflict_cycles"].number(), 199);
    }
}

TEST_F(Conflicts, TheAdviceForEachExampleEndsTheConflictThatItNames) {
    int cured = 0;
    for (const std::string& example : bundled_names(BundledKind::examples)) {
        if (example.starts_with("hang")) continue;
        Strings settings;
        for (const Json& remedy : figures(example, {})["remedies"].items()) {
            if (remedy["set"].size() == 0 || remedy["buffers"].size() == 0) continue;
            if (example == "gemm_array" && !settings.empty()) break;  // Its cures are all alike.
            for (const std::string& setting : remedy["set"].texts()) settings.push_back(setting);
            for (Strings applied : {remedy["set"].texts(), settings}) {
                applied.emplace_back(kPlainRun);
                for (const Json& conflict : figures(example, applied)["conflicts"].items()) {
                    EXPECT_NE(conflict["buffers"].texts(), remedy["buffers"].texts()) << example;
                }
            }
            ++cured;
        }
    }
    EXPECT_GE(cured, 6);
    EXPECT_EQ(stall_cycles(run("fft_stage", {"params.annotated=1"}), "stage"), 0);
}

TEST_F(Conflicts, AdviceAlsoPinsWhatTheAllocatorWouldShiftIntoTheWay) {
    const Strings packed{
        "allocator=packed", "functions.f.ports.b.bytes=7168",
        "functions.f.program=[load a; load b, {loop: 8, do: [load a; load stack]}]"};
    Strings cured = packed;
    for (const std::string& setting : run(kTwoPointers, packed)["remedies"][0]["set"].texts())
        cured.push_back(setting);
    EXPECT_EQ(stall_cycles(run(kTwoPointers, packed), "k"), 4);
    EXPECT_EQ(stall_cycles(run(kTwoPointers, cured), "k"), 0);
}

TEST_F(Conflicts, AdviceNamesADelayedAccessAndNotAResourceThatIsThereAlready) {
    const Json summary = run(kTwoPointers, {"functions.f.program=[{loop: 16, schedule: [load a "
                                            "resource=a, store a resource=a delay=1]}]"});
    EXPECT_THAT(summary["advice"][0].text(),
                testing::AllOf(HasSubstr("delay="), testing::Not(HasSubstr("resource"))));
}

TEST_F(Conflicts, TheLibraryTakesTheseCyclesWhenNothingMeets) {
    const auto cycles = [&](const std::string& example, const std::string& kernel,
                            Strings settings) {
        settings.insert(settings.end(), {"place=null", "allocator=spread"});
        const Json summary = run(example, settings);
        EXPECT_EQ(stall_cycles(summary, kernel), 0) << example;
        return summary["kernels"][kernel]["cycles_per_call"].number();
    };
    EXPECT_EQ(cycles("copy", "mover", {}), 8 + 64);
    EXPECT_EQ(cycles("copy", "mover", {"device=vek385", "kernels.mover.args.type=int8"}),
              8 + 512 / 64);
    EXPECT_EQ(cycles("vector_add", "add", {}), 8 + 64);
    // Two loads of taps, 32 passes of eight multiplications, and two cycles for the last store.
    EXPECT_EQ(cycles("fir", "lowpass", {}), 8 + 2 + 32 * 8 + 2);
    // The published 3584 cycles of multiplication, and a store for each vector of C.
    EXPECT_EQ(cycles("gemm", "mm", {}), 8 + 3584 + 4096 / 32);
    EXPECT_EQ(cycles("gemm", "mm",
                     {"kernels.mm.args={k: 96, type: bfloat16, out_type: bfloat16, macs: 128}"}),
              8 + 3072 + 8192 / 32);
    EXPECT_EQ(cycles("fft_stage", "stage", {"params.annotated=1"}), 8 + 32 * 2);
    EXPECT_EQ(cycles("lookup", "lut0", {}), 8 + 1024);
}

}  // namespace
}  // namespace aiestall::test
