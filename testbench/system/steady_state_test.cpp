#include <sstream>

#include <fmt/format.h>
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

class Steady : public Workspace {};

// A call of 32 passes of 152 cycles, with 24 for the call and 7 for each of four lock operations.
constexpr const char* kHeavy = R"(
device: vck190
functions:
  heavy:
    ports: {in: {kind: input_buffer, bytes: 1024}, out: {kind: output_buffer, bytes: 1024}}
    program: [{loop: 32, do: [load in, mac 150, store out]}]
kernels: {k: {function: heavy, tile: [24, 0]}}
io: {src: {kind: input_plio, bits: 128}, dst: {kind: output_plio, bits: 128}}
nets: {x: {from: src, to: k.in}, y: {from: k.out, to: dst}}
)";
constexpr double kHeavyPeriod = 32 * 152 + 24 + 4 * 7;

TEST_F(Steady, ThePeriodAndTheBottleneckDoNotDependOnTheIterations) {
    // The mean over the second half of a long run, with no search for a steady state.
    const double period =
        figures("memory_tile", {"iterations=4000", kPlainRun})["iteration_cycles"].number();
    for (const char* iterations : {"iterations=1", "iterations=2", "iterations=5"}) {
        const Json summary = figures("memory_tile", {iterations});
        EXPECT_NEAR(summary["iteration_cycles"].number(), period, 0.001 * period) << iterations;
        EXPECT_EQ(summary["bottleneck"].text(), "to_norm");
        EXPECT_EQ(summary["steady_state"].text(), "recurs");
    }
}

TEST_F(Steady, TheCountsStayThoseOfTheRunThatWasAskedFor) {
    const Json plain = run("gemm", {kPlainRun});
    const std::vector<Row> records = table("memory_stalls.csv");
    const Json summary = run("gemm");
    EXPECT_EQ(summary["cycles"].number(), plain["cycles"].number());
    EXPECT_EQ(summary["kernels"]["mm"]["calls"].number(), 4);
    EXPECT_EQ(stall_cycles(summary, "mm"), stall_cycles(plain, "mm"));
    EXPECT_EQ(table("memory_stalls.csv"), records);
    EXPECT_EQ(plain["steady_state"].text(), "not_sought");
}

TEST_F(Steady, TheRateIsTheBytesOfAPeriodOverThePeriod) {
    const double rate = 1024 / (kHeavyPeriod * 0.8e-3);
    for (const char* iterations : {"iterations=1", "iterations=4", "iterations=1000"}) {
        const Json summary = run(kHeavy, {iterations});
        EXPECT_EQ(summary["iteration_cycles"].number(), kHeavyPeriod);
        for (const Json& of : {summary, summary["io"]["src"], summary["io"]["dst"]})
            EXPECT_NEAR(of["mb_per_s"].number(), rate, 0.001) << iterations;
    }
    // One buffer leaves at a word a cycle.
    EXPECT_EQ(run(kHeavy, {"iterations=1"})["io"]["dst"]["beat_to_beat_mb_per_s"].number(), 5000);
}

TEST_F(Steady, TheLatencyEndsWithTheFirstBeatOut) {
    const Json summary = run(kHeavy);
    EXPECT_NEAR(summary["latency_cycles"].number(),
                std::stod(table("dst.beats.csv").front().at("TIME_NS")) / 0.8, 1);
    // A buffer of 256 words comes in, and then a call is made.
    EXPECT_GT(summary["latency_cycles"].number(), 256 + 32 * 152);
}

TEST_F(Steady, AGraphWithNoKernelHasOneToo) {
    const std::string relay = R"(
device: vek280
shared_buffers: {m: {memory_tile: [12, 0], bytes: 4096, depth: 2, ports: {w: {kind: write}, r: {kind: read}}}}
io: {in: {kind: input_plio, bits: 32, mhz: 312.5}, out: {kind: output_plio, bits: 128}}
nets: {fill: {from: in, to: m.w}, drain: {from: m.r, to: out}}
)";
    for (const char* iterations : {"iterations=1", "iterations=9"})
        EXPECT_EQ(run(relay, {iterations})["iteration_cycles"].number(), 4 * 1024);
}

TEST_F(Steady, AnInputThatEndsLeavesNoneUnlessTheRunHasSettled) {
    const auto with_file = [&](int iterations) {
        std::string lines;
        for (int beat = 0; beat < 64 * iterations; ++beat) lines += "1 2 3 4\n";
        return Strings{"io.src.file=" + write("in.txt", lines),
                       fmt::format("iterations={}", iterations)};
    };
    const Json brief = run(kHeavy, with_file(2));
    EXPECT_EQ(brief["steady_state"].text(), "input_ends");
    EXPECT_NEAR(brief["mb_per_s"].number(), 2048 / (brief["cycles"].number() * 0.8e-3), 0.001);
    EXPECT_THAT(invoke(arguments("run", kHeavy, with_file(2))).out, HasSubstr("no steady state"));
    const Json longer = run(kHeavy, with_file(8));
    EXPECT_EQ(longer["steady_state"].text(), "settles");
    EXPECT_EQ(longer["iteration_cycles"].number(), kHeavyPeriod);
}

TEST_F(Steady, AFileThatHoldsMoreThanTheRunTakesIsReadOn) {
    std::string lines;
    for (int beat = 0; beat < 64 * 50; ++beat) lines += "1 2 3 4\n";
    const Json summary = figures(kHeavy, {"io.src.file=" + write("in.txt", lines), "iterations=1"});
    EXPECT_EQ(summary["steady_state"].text(), "settles");
    EXPECT_EQ(summary["iteration_cycles"].number(), kHeavyPeriod);
}

TEST_F(Steady, WhatHappensOnlyInSomeCallsCountsByItsShare) {
    const std::string design = R"(
device: vck190
iterations: 2
functions:
  f:
    ports: {out: {kind: output_stream}}
    program: [nop 76, {every: 200, do: [nop 19999, put out]}]
kernels: {k: {function: f, tile: [8, 0]}}
io: {dst: {kind: output_plio}}
nets: {y: {from: k.out, to: dst}}
)";
    const Json summary = figures(design);
    // The call itself takes 24 cycles.
    EXPECT_EQ(summary["iteration_cycles"].number(), 24 + 76 + 20'000 / 200);
    EXPECT_NEAR(summary["mb_per_s"].number(), 4 / (200 * 200 * 0.8e-3), 0.001);
}

TEST_F(Steady, AMasterThatOutlastsTheKernelsIsNotTheirBottleneck) {
    const Json summary =
        figures(kHeavy, {"io.camera={kind: ddr_master, access: write, bytes: 4000000}"});
    EXPECT_EQ(summary["bottleneck"].text(), "k");
    EXPECT_NEAR(summary["mb_per_s"].number(), 1024 / (kHeavyPeriod * 0.8e-3), 0.001);
}

TEST_F(Steady, ADesignThatHangsOnlyLaterHasNone) {
    // Each iteration leaves a word in the stream, until that is full.
    const Json summary = run(R"(
device: vck190
iterations: 2
functions:
  give: {ports: {out: {kind: output_stream}}, program: [put out, put out]}
  take: {ports: {in: {kind: input_stream}}, program: [get in]}
kernels: {a: {function: give, tile: [8, 0]}, b: {function: take, tile: [12, 0]}}
nets: {x: {from: a.out, to: b.in}}
)");
    EXPECT_EQ(summary["steady_state"].text(), "hangs");
}

TEST_F(Steady, EveryCommandGivesTheSameFigures) {
    const Json summary = figures("memory_tile");
    const std::string period = summary["iteration_cycles"].text();
    const std::string same = write("same.yaml", "description: the same\n");
    const Json compared =
        Json(invoke({"compare", "memory_tile", same, "--format=json"}).out)["runs"][1]["summary"];
    EXPECT_EQ(compared["iteration_cycles"].text(), period);
    EXPECT_EQ(compared["mb_per_s"].text(), summary["mb_per_s"].text());
    EXPECT_THAT(invoke({"sweep", "memory_tile", "--vary", "iterations=2"}).out,
                testing::ContainsRegex(period + ",.*,to_norm,"));
    EXPECT_EQ(Json(invoke({"place", "memory_tile", "--budget=1", "--format=json"})
                       .out)["before"]["iteration_cycles"]
                  .text(),
              period);
    EXPECT_EQ(Json(invoke(arguments("fifos", kHeavy, {"iterations=1", "--format=json"}))
                       .out)["iteration_cycles"]["given"]
                  .number(),
              kHeavyPeriod);
}

TEST_F(Steady, PortsThatNeverRunTogetherAreNotAddedUp) {
    const Json runs = Json(invoke({"compare", "ddr_phases",
                                   write("even.yaml", "params: {balanced: 1}\n"), "--format=json"})
                               .out)["runs"];
    const auto ratio = [&](const char* key) {
        return runs[1]["summary"][key].number() / runs[0]["summary"][key].number();
    };
    // Both move the same bytes.
    EXPECT_NEAR(ratio("mb_per_s"), 1 / ratio("cycles"), 1e-4);
}

TEST_F(Steady, WhatPlaceGainsHoldsInALongRun) {
    const Strings settings{"iterations=2", "--budget=24", "--format=json", "--out=" + path("best")};
    const Json found(invoke(arguments("place", "gemm", settings)).out);
    const auto in_a_long_run = [&](Strings more) {
        more.insert(more.end(), {"iterations=400", kPlainRun});
        return figures("gemm", more)["iteration_cycles"].number();
    };
    const double after = in_a_long_run({"--with=" + path("best/placement.yaml")});
    EXPECT_NEAR(found["after"]["iteration_cycles"].number(), after, 0.002 * after);
    EXPECT_LT(after, in_a_long_run({}));
}

TEST_F(Steady, GmioKernelsHaveTheBoardsRateThoughTheRunIsShort) {
    // AMD's tutorial measures 11,037 MB/s in and out together.
    for (const char* iterations : {"iterations=2", "iterations=64"}) {
        const Json io = figures("gmio", {iterations})["io"];
        double rate = 0;
        for (const Json& port : io.items()) rate += port["mb_per_s"].number();
        EXPECT_NEAR(rate, 11037, 0.03 * 11037) << iterations;
    }
}

TEST_F(Steady, TheOrderOfTheIoChangesNothing) {
    const std::string design = R"(
device: vck190
iterations: 16
kernels: {k$(i): {for: {i: 3}, function: copy, tile: [$(2 + 4 * i), 0]}}
nets: {x$(i): {for: {i: 3}, from: in$(i), to: k$(i).in}, y$(i): {for: {i: 3}, from: k$(i).out, to: out$(i)}}
io:
)";
    const std::string inputs = "  in$(i): {for: {i: 3}, kind: input_gmio}\n";
    const std::string outputs = "  out$(i): {for: {i: 3}, kind: output_gmio}\n";
    const Json one = run(design + inputs + outputs, {kPlainRun});
    const Json other = run(design + outputs + inputs, {kPlainRun});
    EXPECT_EQ(one["cycles"].number(), other["cycles"].number());
    EXPECT_EQ(one["io"]["out2"]["last_ps"].text(), other["io"]["out2"]["last_ps"].text());
}

TEST_F(Steady, AddressesThatWeChoseGiveARangeWhereTheyMatter) {
    const Strings crowded{"hardware.ddr.DDR0.address_map=group_optimised", "params.kernels=8",
                          "iterations=16"};
    const Json summary = figures("gmio", crowded);
    Strings aligned = crowded;
    aligned.emplace_back("params.spacing=0x400000");
    Strings staggered = crowded;
    staggered.emplace_back("params.spacing=0x404000");
    const Json best = figures("gmio", staggered);
    EXPECT_ANY_THROW(std::ignore = best["ddr_address_range"]);
    // Streams that all start in the same banks are the slow end.
    aligned.insert(aligned.end(), {"iterations=" + summary["steady_iterations"].text(), kPlainRun});
    const double worst = figures("gmio", aligned)["iteration_cycles"].number();
    const Json range = summary["ddr_address_range"];
    EXPECT_NEAR(range[1].number(), worst, 0.05 * worst);
    EXPECT_LE(range[0].number(), summary["iteration_cycles"].number());
}

TEST_F(Steady, ASettingThatTakesTwoLinesCanBePasted) {
    const std::string text = invoke({"run", "system_memory", "-v"}).out;
    const std::size_t start = text.find("'place.amp.gain=") + 1;
    const std::string setting = text.substr(start, text.find('\'', start) - start);
    ASSERT_THAT(setting, HasSubstr("\n"));
    EXPECT_EQ(figures("system_memory", {setting})["buffers"]["amp.gain"][2]["banks"].texts(),
              Strings{"2"});
}

TEST_F(Steady, ASummaryFitsAHundredColumns) {
    for (const char* example : {"gemm_cascade", "gmio", "ddr_phases", "system_memory",
                                "iron_matmul.mlir", "iron_hang.mlir"}) {
        for (const char* detail : {"-q", "-v"}) {
            std::istringstream lines(invoke({"run", example, detail}).out);
            for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 100U) << line;
        }
    }
}

}  // namespace
}  // namespace aiestall::test
