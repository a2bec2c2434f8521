#include <filesystem>

#include "sim/engine/earlier_runs.h"
#include "sim/engine/simulate.h"
#include "sim/input/front_end.h"
#include "sim/input/graph/lowering/map_design.h"
#include "sim/input/graph/yaml/design_reader.h"
#include "testbench/support/random_designs.h"
#include "testbench/support/random_graph.h"
#include "testbench/support/random_pipeline.h"

namespace aiestall::test {
namespace {

std::string random_design(unsigned seed) {
    return seed % 3 == 0   ? random_pipeline(seed)
           : seed % 3 == 1 ? RandomGraph(seed).text()
                           : random_islands(seed);
}

/// Expects the same counters with every shortcut, with --no-skip, and with every agent stepped in
/// every cycle. Returns the share of the steps that the first has taken.
double expect_same_counters(const Image& image, Cycle limit, const std::string& text) {
    Effort quick;
    Effort slow;
    const Outcome outcome = simulate(
        image, {.max_cycles = limit, .skips = false, .steps_every_agent = true, .effort = &slow});
    EXPECT_TRUE(outcome == simulate(image, {.max_cycles = limit, .effort = &quick})) << text;
    EXPECT_TRUE(outcome == simulate(image, {.max_cycles = limit, .skips = false})) << text;
    return static_cast<double>(quick.steps) / static_cast<double>(slow.steps);
}

class Skipping : public Workspace {
protected:
    Image image_of(const std::string& name, const std::string& text) {
        Build built = FrontEnd::open({write(name, text)})->build_to_run();
        built.diagnostics.throw_if_errors();
        return std::move(built.image);
    }

    /// What a run prints and writes, by name.
    std::map<std::string, std::string> outputs(const std::string& design, Strings settings,
                                               bool& has_skipped) {
        settings.insert(settings.end(), {"--verbose", "--out=" + path("out")});
        const Reply reply = invoke(arguments("run", design, settings));
        EXPECT_NE(reply.status, 2) << reply.err;
        has_skipped = reply.err.find("islands skipped 0 cycles") == std::string::npos;
        std::map<std::string, std::string> all{{"", reply.out}};
        for (const auto& file : std::filesystem::directory_iterator(path("out")))
            all[file.path().filename()] = contents_of(file.path());
        return all;
    }
};

TEST_F(Skipping, EveryCounterIsTheSameWhereverTheRunEnds) {
    constexpr unsigned kSeeds = 150;
    unsigned finished = 0;
    unsigned skipping = 0;
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
        Dice dice(seed);
        Diagnostics diagnostics;
        const std::string text =
            random_design(seed) + fmt::format("iterations: {}\n", dice.between(60, 240));
        const Image image = map_design(
            read_design(parse_yaml(text, Location::of_file("random")), diagnostics), diagnostics);
        Effort effort;
        const Cycle limit = dice.one_in(4) ? dice.between(5'000, 40'000) : kDefaultMaxCycles;
        const Outcome outcome = simulate(image, {.max_cycles = limit, .effort = &effort});
        ASSERT_TRUE(outcome == simulate(image, {.max_cycles = limit,
                                                .skips = false,
                                                .steps_every_agent = seed % 4 != 0}))
            << text;
        finished += outcome.status == Status::finished ? 1 : 0;
        skipping += outcome.status == Status::finished && effort.skipped > 0 ? 1 : 0;
    }
    EXPECT_GT(finished, kSeeds / 2);
    EXPECT_GT(skipping, finished * 3 / 4);
}

TEST_F(Skipping, EveryCounterOfAnMlirDesignIsTheSame) {
    constexpr unsigned kSeeds = 60;
    unsigned skipping = 0;
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
        const Build built =
            FrontEnd::open({write("random.mlir", random_mlir(seed))})->build_to_run();
        built.diagnostics.throw_if_errors();
        Effort effort;
        const Outcome outcome = simulate(built.image, {.effort = &effort});
        ASSERT_TRUE(outcome == simulate(built.image, {.skips = false, .steps_every_agent = true}))
            << random_mlir(seed);
        EXPECT_EQ(outcome.status, Status::finished) << random_mlir(seed);
        skipping += effort.skipped > 0 ? 1 : 0;
    }
    EXPECT_GT(skipping, kSeeds * 3 / 4);
}

TEST_F(Skipping, EveryCounterOfCompiledKernelsBehindDdrIsTheSame) {
    constexpr unsigned kSeeds = 60;
    unsigned halved = 0;
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
        Dice dice(seed + kSeeds);
        const std::string code = random_compiled_kernel(seed);
        write("work.s", code);
        const Image image = image_of("column.mlir", random_npu_column(seed));
        const Cycle limit = dice.one_in(3) ? dice.between(2'000, 9'000) : kDefaultMaxCycles;
        halved += expect_same_counters(image, limit, random_npu_column(seed) + code) < 0.75 ? 1 : 0;
    }
    EXPECT_GT(halved, kSeeds / 2);
}

TEST_F(Skipping, EveryCounterInsideALongLoopIsTheSame) {
    constexpr unsigned kSeeds = 24;
    unsigned skipping = 0;
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
        Dice dice(seed + kSeeds);
        const std::string text = random_long_loops(seed);
        const Cycle limit = dice.one_in(4) ? dice.between(30'000, 60'000) : kDefaultMaxCycles;
        skipping += expect_same_counters(image_of("loops.yaml", text), limit, text) < 0.75 ? 1 : 0;
    }
    EXPECT_GT(skipping, kSeeds / 4);
}

TEST_F(Skipping, EveryCounterWithAnInputFileIsTheSame) {
    constexpr unsigned kSeeds = 12;
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
        Dice dice(seed);
        const int packet = dice.pick({0, 16, 48});
        const int pause = dice.pick({0, 0, 5});
        std::string beats = "CMD, D, TLAST, TKEEP\n";
        for (int beat = 1; beat <= 64 * 150; ++beat) {
            const bool is_last = packet > 0 && beat % packet == 0;
            beats += fmt::format("DATA, {}, {:d}, -1\n", beat, is_last);
            if (is_last && pause > 0) beats += fmt::format("STALL:{}\n", pause);
        }
        write("in.csv", beats);
        const std::string text = fmt::format(R"(device: vck190
iterations: {}
functions:
  pass:
    ports: {{in: {{kind: input_buffer, bytes: 256}}, out: {{kind: output_buffer, bytes: 256}}}}
    program: [{{loop: 8, do: [load in; store out, nop 20]}}]
kernels: {{k: {{function: pass, tile: [8, 0]}}}}
io: {{in: {{kind: input_plio, bits: 32, mhz: 625, file: in.csv}}, out: {{kind: output_plio}}}}
nets: {{x: {{from: in, to: k.in}}, y: {{from: k.out, to: out}}}}
)",
                                             dice.pick({120, 150}));
        EXPECT_LT(expect_same_counters(image_of("file.yaml", text), kDefaultMaxCycles, text), 0.6)
            << seed;
    }
}

// The engine does not mind buffers that overlap, so any address will do.
TEST_F(Skipping, ARunAfterAMoveTakesOverTheOtherIslandsExactly) {
    constexpr unsigned kSeeds = 60;
    unsigned with_other_end = 0;
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
        Dice dice(seed + kSeeds);
        const std::string text = random_islands(seed) + "iterations: 12\n";
        Image image = image_of("islands.yaml", text);
        Effort effort;
        const RunOptions remembering{.effort = &effort,
                                     .earlier_runs = std::make_shared<EarlierRuns>()};
        Cycle end = simulate(image, remembering).cycles;
        for (int move = 0; move < 6; ++move) {
            Buffer& buffer = image.buffers[{static_cast<std::uint32_t>(
                dice.between(0, static_cast<int>(image.buffers.size()) - 1))}];
            buffer.address = 16384 * dice.between(0, 3);
            const Outcome outcome = simulate(image, remembering);
            Effort whole;
            ASSERT_TRUE(outcome == simulate(image, {.effort = &whole})) << text;
            EXPECT_EQ(effort.steps, whole.steps);
            with_other_end += effort.islands_taken_over > 0 && outcome.cycles != end ? 1 : 0;
            end = outcome.cycles;
        }
    }
    EXPECT_GT(with_other_end, 5U);
}

TEST_F(Skipping, EveryOutputOfCompiledKernelsAndLongLoopsIsTheSame) {
    for (unsigned seed = 100; seed < 116; ++seed) {
        Dice dice(seed);
        write("work.s", random_compiled_kernel(seed));
        const std::string design = seed % 2 == 0 ? write("column.mlir", random_npu_column(seed))
                                                 : write("loops.yaml", random_long_loops(seed));
        const int from = dice.between(0, 4'000) * (seed % 2 == 0 ? 1 : 10);
        Strings settings{fmt::format("--max-records={}", dice.pick({0, 40, 100'000})),
                         "--trace=vcd,events", "--trial-runs=0",
                         fmt::format("--window={}:{}", from, from + 300)};
        bool has_skipped = false;
        const auto skipped = outputs(design, settings, has_skipped);
        settings.emplace_back("--no-skip");
        for (const auto& [name, text] : outputs(design, settings, has_skipped))
            EXPECT_TRUE(text == skipped.at(name)) << "seed " << seed << ", file " << name;
    }
}

// Two loads from one bank take two cycles. With no stall to record, --out skips as well.
TEST_F(Skipping, ALoopOfTenBillionPassesAddsUpExactly) {
    const auto kernel = [&](const char* body, Strings settings) {
        const std::string design = fmt::format(R"(device: vek280
iterations: 1
functions:
  spin:
    ports: {{a: {{kind: table, bytes: 2048, circular: true}}}}
    program: [{{loop: 10000000000, do: ["{}"]}}]
kernels: {{k: {{function: spin, tile: [8, 0]}}}}
)",
                                               body);
        settings.insert(settings.end(), {"--max-cycles=1e12", "--trial-runs=0", "--format=json"});
        return invoke(arguments("run", design, settings)).out;
    };
    const Json paired(kernel("load a; load a", {}));
    EXPECT_EQ(paired["kernels"]["k"]["stall_cycles"]["memory"].number(), 1e10);
    EXPECT_EQ(paired["kernels"]["k"]["cycles_per_call"].number(), 2e10);
    const Json single(kernel("load a", {"--out=" + path("out")}));
    EXPECT_EQ(single["kernels"]["k"]["cycles_per_call"].number(), 1e10);
}

TEST_F(Skipping, EveryOutputIsTheSameByteForByte) {
    constexpr unsigned kSeeds = 36;
    unsigned skipping = 0;
    for (unsigned seed = 200; seed < 200 + kSeeds; ++seed) {
        Dice dice(seed);
        const int from = dice.between(0, 30'000);
        Strings settings{"iterations=150", fmt::format("--max-records={}", dice.pick({0, 7, 60})),
                         "--trace=vcd,perfetto,events", "--timeline",
                         fmt::format("--window={}:{}", from, from + 300)};
        bool has_skipped = false;
        const auto skipped = outputs(random_design(seed), settings, has_skipped);
        skipping += has_skipped ? 1 : 0;
        settings.emplace_back("--no-skip");
        for (const auto& [name, text] : outputs(random_design(seed), settings, has_skipped))
            EXPECT_TRUE(text == skipped.at(name)) << "seed " << seed << ", file " << name;
        EXPECT_FALSE(has_skipped);
    }
    EXPECT_GT(skipping, kSeeds / 2);
}

// Each call of 64 bundles loses a cycle in each. Without skipping this would take years.
TEST_F(Skipping, ATrillionIterationsAddUpExactly) {
    const Reply reply = invoke(arguments(
        "run", case_path("vector_add"), {"iterations=1e12", "--max-cycles=1e15", "--format=json"}));
    const Json summary(reply.out);
    EXPECT_EQ(summary["kernels"]["add"]["stall_cycles"]["memory"].text(), "64000000000000");
    EXPECT_EQ(summary["io"]["out"]["bytes"].text(), "2048000000000000");
    const Json cut(
        invoke(arguments("run", "vector_add", {kPlainRule, "iterations=1e12", "--format=json"}))
            .out);
    EXPECT_EQ(cut["status"].text(), "cycle_limit");
    EXPECT_EQ(cut["cycles"].number(), 1e10);
}

}  // namespace
}  // namespace aiestall::test
