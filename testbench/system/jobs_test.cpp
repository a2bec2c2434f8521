#include "sim/api/project.h"
#include "sim/explore/lookahead.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

using Jobs = Workspace;

TEST_F(Jobs, NoCommandsAnswerDependsOnThem) {
    const std::string overlay = write("packed.yaml", "allocator: packed\n");
    for (Strings command : std::vector<Strings>{{"run", "fft_stage"},
                                                {"run", "gmio"},
                                                {"place", "fft_stage", "--budget=24"},
                                                {"place", "gemm", "--out=" + path("placed")},
                                                {"fifos", "hang_broadcast"},
                                                {"fifos", "iron_hang.mlir"},
                                                {"compare", "gmio", overlay}}) {
        command.insert(command.end(), {"--format=json", "--jobs=1"});
        const Reply alone = invoke(command);
        EXPECT_EQ(alone.status, 0) << alone.err;
        command.back() = "--jobs=3";
        EXPECT_EQ(invoke(command).out, alone.out) << command[0] << ' ' << command[1];
    }
}

TEST_F(Jobs, IslandsOnSeveralThreadsKeepTheirOwnCounts) {
    const std::string design = write("apart.yaml", R"(
device: vck190
hardware: {conflict_holds_next_bundle: false}
iterations: 1
functions:
  spin:
    ports: {a: {kind: table, bytes: 1024, circular: true}}
    program: [{loop: $(passes), do: ["load a; load a"]}]
    params: {passes: 1}
kernels:
  k$(i): {for: {i: 6}, function: spin, tile: [$(8 + 3 * i), 0], args: {passes: $(20000 + i)}}
)");
    const Reply alone = invoke({"run", design, "--no-skip", "--format=json", "--jobs=1"});
    ASSERT_EQ(alone.status, 0) << alone.err;
    // Each pass loads twice from one bank, and so stalls for a cycle.
    for (int kernel = 0; kernel < 6; ++kernel)
        EXPECT_THAT(alone.out, testing::HasSubstr(fmt::format("\"memory\": {}", 20'000 + kernel)));
    EXPECT_EQ(invoke({"run", design, "--no-skip", "--format=json", "--jobs=3"}).out, alone.out);
}

TEST_F(Jobs, TasksComeInOrderAndOnlyAnAwaitedFailureCounts) {
    const RunOptions options{.jobs = 3};
    Lookahead<std::size_t> squares(40, options, [](std::size_t index, const RunOptions&) {
        if (index % 10 == 9) throw std::range_error("a task has failed");
        return index * index;
    });
    for (const std::size_t index : {0, 1, 8, 10, 25}) EXPECT_EQ(squares.take(index), index * index);
    EXPECT_THROW(std::ignore = squares.take(29), std::range_error);
}

// With no skipping this run would take hours.
TEST_F(Jobs, WhatProgressThrowsEndsEveryThreadsRun) {
    const RunOptions options{.max_cycles = kNever,
                             .skips = false,
                             .on_progress = [](const Progress&) { throw std::range_error("stop"); },
                             .jobs = 2};
    const api::Project project({"vector_add", {}, {"iterations=1e10"}});
    EXPECT_THROW(
        std::ignore = project.compare({write("packed.yaml", "allocator: packed\n")}, options),
        std::range_error);
}

TEST_F(Jobs, ProgressTellsTheShareOfARunThatIsDone) {
    std::vector<Progress> seen;
    const aiestall::Run run =
        api::Project({"vector_add", {}, {"iterations=1000"}})
            .run({.skips = false,
                  .on_progress = [&](const Progress& progress) { seen.push_back(progress); },
                  .trial_runs = 0});
    ASSERT_GT(seen.size(), 10U);
    for (const Progress& progress : std::span(seen).subspan(1))
        EXPECT_NEAR(progress.share,
                    static_cast<double>(progress.cycles) / static_cast<double>(run.result.cycles),
                    0.01);
}

}  // namespace
}  // namespace aiestall::test
