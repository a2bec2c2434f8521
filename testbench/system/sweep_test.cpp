#include <csignal>

#include "sim/explore/sweep/worker_pool.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

class Sweep : public Workspace {
protected:
    /// Six points, of which the two with 20 elements are illegal.
    static Reply sweep(Strings options) {
        options.insert(options.begin(),
                       {"sweep", "vector_add", "--set", kPlainRule, "--vary", "iterations=2..6:4",
                        "--vary", "kernels.add.args.n=256,20,512"});
        return invoke(options);
    }
    [[nodiscard]] std::string out() const { return "--out=" + path("out"); }
};

TEST_F(Sweep, GivesARowForEachPointInAFixedOrder) {
    const Reply reply = sweep({out(), "--jobs=1"});
    EXPECT_EQ(reply.status, 0);
    EXPECT_EQ(sweep({"--jobs=4"}).out, reply.out);
    Strings cells;
    for (const Row& row : table("sweep.csv"))
        cells.push_back(row.at("iterations") + ' ' + row.at("status") + ' ' +
                        row.at("memory_stall_cycles"));
    // One stall for each vector of 8 elements.
    EXPECT_THAT(cells, testing::ElementsAre("2 finished 64", "2 error ", "2 finished 128",
                                            "6 finished 192", "6 error ", "6 finished 384"));
}

TEST_F(Sweep, ResumesFromAnyCutAndRefusesAChangedDesign) {
    const std::string whole = sweep({out()}).out;
    for (std::size_t cut = 0; cut <= whole.size(); cut += 61) {
        write("out/sweep.csv", whole.substr(0, cut));
        EXPECT_EQ(sweep({out(), "--resume"}).out, whole) << cut;
        EXPECT_EQ(contents_of(path("out/sweep.csv")), whole) << cut;
    }
    EXPECT_THAT(sweep({out(), "--resume", "--set=hardware.mhz=999"}).err, HasSubstr("has changed"));
    EXPECT_EQ(contents_of(path("out/sweep.csv")), whole);
}

TEST_F(Sweep, OneOfVersion1GoesOnUnderTheRulesOfItsSavedRows) {
    const std::string design = write("design.yaml", R"(device: vck190
allocator: packed
functions: {f: {ports: {a: {kind: table, bytes: 256}, b: {kind: table, bytes: 256}}, program: [{loop: 8, do: [load a; load b]}]}}
kernels: {k: {function: f, tile: [8, 1]}}
)");
    Strings command{"sweep", design, "--vary", "iterations=1..2", out()};
    const std::string now = invoke(command).out;
    EXPECT_EQ(table("sweep.csv").at(1).at("memory_stall_cycles"), "24");
    write("out/sweep.id", "aiestall sweep 1 a34a7dbf9ea33855\n");
    write("out/sweep.csv", now.substr(0, now.find('\n')) + "\n1,finished,40,40,8,0,0,0,k,false,\n");
    command.emplace_back("--resume");
    EXPECT_THAT(invoke(command).out,
                testing::EndsWith(
                    "\n1,finished,40,40,8,0,0,0,k,false,\n2,finished,80,40,16,0,0,0,k,false,\n"));
}

TEST_F(Sweep, ShardsAddUpToTheWholeAndAMissingOneIsNamed) {
    for (const char* shard : {"--shard=0/4", "--shard=1/4", "--shard=3/4"}) sweep({out(), shard});
    EXPECT_THAT(sweep({out(), "--collect"}).err, HasSubstr("2/4 (0 of 1 row)"));
    sweep({out(), "--shard=2/4"});
    EXPECT_EQ(sweep({out(), "--collect"}).out, sweep({}).out);
}

TEST_F(Sweep, AValueMayBeAListAndABadRangeIsRefused) {
    const std::string together = "[{bank: 0}, {bank: 1}]";
    const std::string apart = "[{tile: [24, 1], bank: 1}, {tile: [24, 1], bank: 2}]";
    std::ignore = invoke({"sweep", "vector_add", "--set", kPlainRule, out(), "--vary",
                          "place.add.b=" + together + ',' + apart});
    EXPECT_EQ(table("sweep.csv").at(0).at("memory_stall_cycles"), "512");
    EXPECT_EQ(table("sweep.csv").at(1).at("memory_stall_cycles"), "0");
    for (const char* bad : {"x", "x=", "x=4..1", "x=1..4:0", "x=1..", "x=[1"})
        EXPECT_EQ(invoke({"sweep", "vector_add", "--vary", bad}).status, 2) << bad;
}

TEST_F(Sweep, ThePlotHasADotForEachPointThatFinishedAndKeepsTextAsText) {
    sweep({"--vary=description=<a>", "--plot=" + path("plot.svg")});
    const std::string svg = contents_of(path("plot.svg"));
    int dots = 0;
    for (std::size_t at = svg.find("<circle"); at != std::string::npos;
         at = svg.find("<circle", at + 1))
        ++dots;
    EXPECT_EQ(dots, 4);
    EXPECT_THAT(svg, HasSubstr("&lt;a&gt;"));
}

TEST_F(Sweep, WarnsOfAMisspeltParameterAndNoticesAChangedInputFile) {
    EXPECT_THAT(sweep({"--vary=params.nn=1"}).err, HasSubstr("nothing uses the parameter 'nn'"));
    const std::string files = "--vary=io.in_a.file=" + write("in.txt", "1 2 3 4\n");
    sweep({files, out()});
    write("in.txt", "1 2 3 4\n1 2 3 4\n");
    EXPECT_THAT(sweep({files, out(), "--resume"}).err, HasSubstr("has changed"));
}

TEST(WorkerPool, AWorkerThatDiesCostsOneAnswer) {
    std::string answers;
    run_in_workers(
        6, 2,
        [](std::uint64_t task) {
            if (task == 2) std::raise(SIGKILL);
            return std::to_string(task);
        },
        [&](std::uint64_t, const std::optional<std::string>& answer) {
            answers += answer.value_or("-");
        });
    EXPECT_EQ(answers, "01-345");
}

TEST_F(Sweep, ANoteInTheLastRowOutlastsAResumeThoughItsLineHasNoEnd) {
    std::string noted = sweep({out()}).out;
    noted.replace(noted.size() - 1, 1, "my note");
    write("out/sweep.csv", noted);
    EXPECT_EQ(sweep({out(), "--resume"}).status, 0);
    EXPECT_EQ(contents_of(path("out/sweep.csv")), noted + '\n');
}

TEST_F(Sweep, AnOptionThatHasNoEffectIsNamed) {
    EXPECT_THAT(sweep({"--shards=3"}).err, HasSubstr("--shards has no effect"));
    EXPECT_THAT(sweep({"--set=iterations=9"}).err, HasSubstr("--set iterations has no effect"));
    EXPECT_THAT(sweep({"--plot=" + path("plot.png")}).err, HasSubstr("will be an SVG file"));
}

}  // namespace
}  // namespace aiestall::test
