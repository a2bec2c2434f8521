#include <fmt/format.h>

#include "testbench/support/dice.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

using Constraints = Workspace;
using Predictions = Workspace;

std::set<std::string> banks_of(const Json& report, const std::string& port) {
    std::set<std::string> banks;
    for (const Json& half : report["buffers"][port].items()) {
        for (const std::string& bank : half["banks"].texts())
            banks.insert(fmt::format("{} {}", fmt::join(half["tile"].texts(), ","), bank));
    }
    return banks;
}

TEST_F(Constraints, AViolationNamesItsLineAndAFreePlaceAndFailsBothCommands) {
    const std::string rules = write("rules.yaml", "constraints:\n  - apart: [add.a, add.b]\n");
    const std::string findings = findings_of(check("vector_add", {"--with=" + rules}, 1));
    for (const char* part : {"rules.yaml:2:", "add.a.ping", "add.b.ping", "bank 0", "is free"})
        EXPECT_THAT(findings, HasSubstr(part));
    EXPECT_EQ(invoke({"run", "vector_add", "--with", rules}).status, 1);
}

TEST_F(Constraints, HalvesSameComparesPingWithPingOnly) {
    const std::string crossed = "place.add.b=[{bank: 1}, {bank: 0}]";
    check("vector_add", {crossed, "constraints=[{apart: [add.a, add.b], halves: same}]"});
    check("vector_add", {crossed, "constraints=[{apart: [add.a, add.b]}]"}, 1);
}

TEST_F(Constraints, AContradictionIsReportedAsOne) {
    const std::string both = "constraints=[{apart: [add.a, add.b]}, {together: [add.a, add.b]}]";
    EXPECT_THAT(findings_of(check("vector_add", {both}, 1)), HasSubstr("contradict"));
}

TEST_F(Constraints, ALimitOnStallsNeedsARun) {
    // 512 cycles of 4,841 are 10.6 %.
    const auto limit = [](int percent) {
        return fmt::format("constraints=[{{kernel: add, stall: memory, max_percent: {}}}]",
                           percent);
    };
    EXPECT_THAT(invoke(arguments("check", "vector_add", {limit(10)})).out, HasSubstr("not tested"));
    run("vector_add", {limit(10), kPlainRule}, 1);
    run("vector_add", {limit(11), kPlainRule});
}

TEST_F(Constraints, StrictFailsOnWarnings) {
    check("vector_add");
    check("vector_add", {"--strict"}, 1);
}

// GAMA (arXiv 2504.09688), int8 to int8: 2 x (14336 + 14336 + 4096) bytes are the whole tile.
const char* const kFullTile = R"(
device: vek280
functions:
  f:
    ports:
      a: {kind: input_buffer, bytes: 14336}
      b: {kind: input_buffer, bytes: 14336}
      c: {kind: output_buffer, bytes: 4096}
    program: [{loop: 128, do: [load a; load b; store c]}]
kernels: {k: {function: f, tile: [8, 0]}}
io: {a: {kind: input_plio}, b: {kind: input_plio}, c: {kind: output_plio}}
nets: {a: {from: a, to: k.a}, b: {from: b, to: k.b}, c: {from: k.c, to: c}}
constraints:
  - {inside: [k.a, k.b, k.c], tiles: [[8, 0]]}
  - apart: [k.a, k.b]
)";

TEST_F(Constraints, BothAllocatorsFillATileExactlyAndKeepTwoPortsApart) {
    for (const std::string allocator : {"allocator=packed", "allocator=spread"}) {
        const Json report = check(kFullTile, {allocator});
        std::set<std::string> banks = banks_of(report, "k.a");
        banks.merge(banks_of(report, "k.b"));
        EXPECT_THAT(banks, testing::ElementsAre("8,0 0", "8,0 1", "8,0 2", "8,0 3"));
        EXPECT_EQ(banks_of(report, "k.a").size() + banks_of(report, "k.b").size(), 4U);
        EXPECT_NE(report["buffers"]["k.system"][0]["tile"].texts(), (Strings{"8", "0"}));
    }
}

TEST_F(Constraints, BothAllocatorsNameWhatCannotBeMet) {
    const std::string design = kFullTile + std::string("  - apart: [k.a, k.b, k.c]\n");
    for (const std::string allocator : {"allocator=packed", "allocator=spread"})
        EXPECT_THAT(findings_of(check(design, {allocator}, 1)), HasSubstr("design.yaml:16:"));
}

TEST_F(Predictions, ACoreAloneStallsExactlyAsPredicted) {
    double total = 0;
    for (unsigned seed = 0; seed < 100; ++seed) {
        Dice dice(seed);
        std::string program;
        for (int item = dice.between(1, 4); item > 0; --item) {
            std::string bundle = "mac";
            for (const char* verb : {"load", "load", "store"}) {
                if (dice.one_in(4)) continue;
                const char* pointer = dice.pick({"t", "u", "v", "stack"});
                const int bytes = dice.pick({16, 32});
                const int delay = dice.pick({0, 0, 1, 3});
                bundle +=
                    fmt::format("; {} {} bytes={} delay={} step=32", verb, pointer, bytes, delay);
            }
            const int passes = dice.between(1, 30);
            program +=
                fmt::format("{{loop: {}, do: [{}{}]}}, ", passes, bundle,
                            dice.pick({"", ", nop 2", ", gather t bytes=4; load u bytes=32"}));
        }
        const char* device = dice.pick({"vck190", "vek280", "vek385"});
        const std::string design = fmt::format(R"(
device: {}
allocator: packed
iterations: 3
functions:
  f:
    ports:
      t: {{kind: table, bytes: 7680, circular: true}}
      u: {{kind: table, bytes: {}, circular: true}}
      v: {{kind: static, bytes: 256, circular: true}}
    program: [{}nop]
kernels: {{k: {{function: f, tile: [8, 1]}}}}
)",
                                               device, dice.pick({512, 9216}), program);
        const double simulated = stall_cycles(run(design), "k");
        EXPECT_NEAR(check(design)["kernels"]["k"]["predicted_memory_stall_cycles"].number() * 3,
                    simulated, 0.01)
            << design;
        total += simulated;
    }
    EXPECT_GT(total, 1000);
}

}  // namespace
}  // namespace aiestall::test
