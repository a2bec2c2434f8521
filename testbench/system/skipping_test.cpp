#include <filesystem>

#include "sim/engine/simulate.h"
#include "sim/input/front_end.h"
#include "sim/input/graph/lowering/map_design.h"
#include "sim/input/graph/yaml/design_reader.h"
#include "testbench/support/random_graph.h"
#include "testbench/support/random_pipeline.h"

namespace aiestall::test {
namespace {

/// Chains that share nothing and end at different times, with all that has a period of its own:
/// `repeat`, `every`, odd clocks, async buffers, RTPs, a memory tile, and at times a GMIO.
std::string random_islands(unsigned seed) {
    Dice dice(seed);
    std::string text = R"(
device: vek280
functions:
  work:
    params: {calls: 1, passes: 1, every: 1, rtp: 0}
    ports:
      in: {kind: input_buffer, bytes: $(768 / calls), async: true, circular: true}
      out: {kind: output_buffer, bytes: $(384 / calls), circular: true}
      gain: {kind: input_rtp, bytes: 32, sync: $(rtp), circular: true}
    program:
      - acquire in
      - {loop: $(passes), do: [load in; load gain; store out delay=2]}
      - release in
      - {every: $(every), do: [nop 37]}
)";
    std::string kernels = "kernels:\n";
    std::string io = "io:\n";
    std::string nets = "nets:\n";
    std::string shared = "shared_buffers:\n";
    for (int chain = dice.between(1, 4); chain > 0; --chain) {
        const int calls = dice.between(1, 3);
        const int passes = dice.pick({5, 40, 130});
        const int every = dice.pick({1, 2, 5});
        kernels += fmt::format(
            "  k{}: {{function: work, tile: [{}, 0], repeat: {}, args: {{calls: {}, passes: {}, "
            "every: {}, rtp: {}}}}}\n",
            chain, 6 + 4 * chain, calls, calls, passes, every, dice.between(0, 1));
        for (const char* way : {"in", "out"}) {
            const int bits = dice.pick({32, 128});
            const double mhz = dice.pick({250.0, 300.0, 312.5, 625.0});
            io += dice.one_in(16)
                      ? fmt::format("  {0}{1}: {{kind: {0}put_gmio}}\n", way, chain)
                      : fmt::format("  {0}{1}: {{kind: {0}put_plio, bits: {2}, mhz: {3}}}\n", way,
                                    chain, bits, mhz);
        }
        nets += fmt::format("  y{0}: {{from: k{0}.out, to: out{0}}}\n", chain);
        if (dice.one_in(2)) {
            nets += fmt::format("  x{0}: {{from: in{0}, to: k{0}.in}}\n", chain);
            continue;
        }
        shared += fmt::format(
            "  m{}: {{memory_tile: [{}, 0], bytes: 768, depth: {}, ports: {{w: {{kind: write}}, r: "
            "{{kind: read}}}}}}\n",
            chain, 6 + 4 * chain, dice.between(1, 2));
        nets += fmt::format(
            "  w{0}: {{from: in{0}, to: m{0}.w}}\n  x{0}: {{from: m{0}.r, to: k{0}.in}}\n", chain);
    }
    return text + kernels + io + nets + shared +
           fmt::format("allocator: {}\n", dice.pick({"packed", "spread"}));
}

/// Cores in a row that hand objects on, a few at a time, through shared memory or DMA. With no
/// shim, nothing keeps the run from skipping.
std::string random_mlir(unsigned seed) {
    Dice dice(seed);
    const int cores = dice.between(2, 4);
    const int objects = 6 * dice.between(30, 90);
    const std::string type = fmt::format("memref<{}xi32>", dice.pick({8, 64, 200}));
    std::string text = fmt::format("aie.device({})", dice.pick({"npu2", "xcvc1902"})) +
                       " {\nfunc.func private @work(" + type + ")\n";
    for (int core = 0; core < cores; ++core)
        text += fmt::format("%t{} = aie.tile({}, {})\n", core, dice.between(0, 1), 2 + core);
    for (int core = 1; core < cores; ++core)
        text += fmt::format(
            "aie.objectfifo @f{0}(%t{1}, {{%t{0}}}, [{2}, {2}]) : !aie.objectfifo<{3}>\n", core,
            core - 1, dice.between(1, 3), type);
    for (int core = 0; core < cores; ++core) {
        const int burst = dice.between(1, 3);
        std::string body;
        for (const int fifo : {core, core + 1}) {
            for (int object = 0; object < burst && fifo > 0 && fifo < cores; ++object)
                body += fmt::format(
                    "%o{0}_{1} = aie.objectfifo.acquire @f{0}({2}, 1) : {3}\nfunc.call "
                    "@work(%o{0}_{1}) : ({3}) -> ()\naie.objectfifo.release @f{0}({2}, 1)\n",
                    fifo, object, fifo == core ? "Consume" : "Produce", type);
        }
        text += fmt::format("aie.core(%t{}) {{\naffine.for %i = 0 to {} {{\n{}}}\naie.end\n}}\n",
                            core, objects / burst, body);
    }
    return text + "}\n";
}

std::string random_design(unsigned seed) {
    return seed % 3 == 0   ? random_pipeline(seed)
           : seed % 3 == 1 ? RandomGraph(seed).text()
                           : random_islands(seed);
}

class Skipping : public Workspace {
protected:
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
        ASSERT_TRUE(outcome == simulate(image, {.max_cycles = limit, .skips = false})) << text;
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
        ASSERT_TRUE(outcome == simulate(built.image, {.skips = false})) << random_mlir(seed);
        EXPECT_EQ(outcome.status, Status::finished) << random_mlir(seed);
        skipping += effort.skipped > 0 ? 1 : 0;
    }
    EXPECT_GT(skipping, kSeeds * 3 / 4);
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
