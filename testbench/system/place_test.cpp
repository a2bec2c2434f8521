#include <fmt/format.h>

#include <algorithm>

#include "testbench/support/dice.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

class Place : public Workspace {
protected:
    Json place(const std::string& design, Strings settings = {}) {
        settings.insert(settings.end(), {"--format=json", "--out=" + path("found")});
        const Reply reply = invoke(arguments("place", design, settings));
        EXPECT_EQ(reply.status, 0) << reply.err;
        return Json(reply.out);
    }
};
using Compare = Workspace;

TEST_F(Compare, AVariantThatFailsIsARowAndTheRestStillRun) {
    const std::string apart = write("apart.yaml", "place: {add.b: {tile: [24, 1]}}\n");
    const std::string illegal = write("far.yaml", "place: {add.b: {tile: [2, 1]}}\n");
    Strings command{"compare", "vector_add", illegal, apart, "--set", kPlainRule};
    const Reply text = invoke(command);
    EXPECT_EQ(text.status, 0);
    for (const char* part :
         {"out of reach", "0 (-100.0 %)", "moved  add.b.ping", "went   conflict"})
        EXPECT_THAT(text.out, HasSubstr(part));
    command.emplace_back("--format=json");
    const Json runs = Json(invoke(command).out)["runs"];
    EXPECT_EQ(stall_cycles(runs[0]["summary"], "add"), 512);
    EXPECT_EQ(runs[1]["summary"]["status"].text(), "error");
    EXPECT_EQ(stall_cycles(runs[2]["summary"], "add"), 0);
}

TEST_F(Place, MovesNoMoreThanItMustAndKeepsWhatItIsTold) {
    const Json found = place("vector_add", {"--keep=add.b"});
    EXPECT_EQ(stall_cycles(found["after"], "add"), 0);
    EXPECT_EQ(found["moved"].number(), 2);
    EXPECT_EQ(found["after"]["buffers"]["add.b"][0]["address"].number(), 2048);
    EXPECT_EQ(stall_cycles(place("vector_add", {"--keep=add.*", kPlainRule})["after"], "add"), 512);
}

TEST_F(Place, MendsAnIllegalPlacementUnlessItIsKept) {
    const std::string grown = "kernels.add.args.n=1216";
    EXPECT_THAT(findings_of(place("vector_add", {grown})), HasSubstr("the allocator's placement"));
    check("vector_add", {grown, "--with=" + path("found/placement.yaml")});
    EXPECT_EQ(invoke(arguments("place", "vector_add", {grown, "--keep=*"})).status, 2);
}

TEST_F(Place, MeetsAConstraintOrNamesIt) {
    const std::string apart = "constraints=[{apart: [add.a, add.b]}]";
    place("vector_add", {apart});
    check("vector_add", {apart, "--with=" + path("found/placement.yaml")});
    const Reply stuck = invoke(arguments("place", "vector_add", {apart, "--keep=*"}));
    EXPECT_EQ(stuck.status, 1);
    EXPECT_THAT(stuck.err, HasSubstr("must be in different banks"));
}

TEST_F(Place, ItsFilesReadBackToItsResult) {
    for (const std::string& design : Strings{"vector_add", "lookup", "system_memory", "fir",
                                             source_path("testbench/cases/vitis")}) {
        const Json after = place(design, {"--budget=24", "--pin"})["after"];
        for (const char* file : {"found/placement.yaml", "found/placement.aiecst"}) {
            const Json again = run(design, {"--with=" + path(file)});
            EXPECT_EQ(blocks_of(again), blocks_of(after)) << design << file;
            EXPECT_EQ(again["cycles"].text(), after["cycles"].text()) << design << file;
        }
    }
}

TEST_F(Place, ADmaFifoReadsBackToo) {
    const std::string fifo = "nets.a.fifo_depth=256";
    const Json after = place("vector_add", {fifo, "place.a.fifo={bank: 1}", "--pin"})["after"];
    const std::string deep = write("deep.yaml", "nets: {a: {fifo_depth: 256}}\n");
    const std::string file = path("found/placement.aiecst");
    EXPECT_EQ(blocks_of(run("vector_add", {"--with=" + deep, "--with=" + file})), blocks_of(after));
    check("vector_add", {fifo, "--with=" + path("found/placement.yaml"), "--constraints=" + file});
}

// Seven tables in one tile's four banks. A bundle that loads two from one bank stalls for a cycle.
TEST_F(Place, ReachesTheOptimumOfSmallProblems) {
    constexpr int kTables = 7;
    int optimal = 0;
    int with_a_conflict = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
        Dice dice(seed);
        std::vector<std::array<int, 3>> loops;
        std::string ports;
        std::string program;
        for (int one = 0; one < kTables; ++one) {
            ports += fmt::format("t{}: {{kind: table, bytes: 512, circular: true}}, ", one);
            for (int other = 0; other < one; ++other) {
                if (dice.one_in(6)) continue;
                loops.push_back({one, other, dice.between(1, 12)});
                program += fmt::format("{{loop: {}, do: [load t{}; load t{}]}}, ", loops.back()[2],
                                       one, other);
            }
        }
        int least = INT_MAX;
        for (int banks = 0; banks < 1 << (2 * (kTables - 1)); ++banks) {
            int stalls = 0;
            for (const auto& [one, other, passes] : loops)
                stalls += (banks >> (2 * one) & 3) == (banks >> (2 * other) & 3) ? passes : 0;
            least = std::min(least, stalls);
        }
        const std::string design = fmt::format(
            "device: vck190\niterations: 1\nfunctions: {{f: {{ports: {{{}}}, program: [{}]}}}}\n"
            "kernels: {{k: {{function: f, tile: [8, 1]}}}}\n"
            "constraints: [{{inside: k.t*, tiles: [[8, 1]]}}]\n",
            ports, program);
        optimal +=
            stall_cycles(place(design, {"--budget=24", "--pin", kPlainRule})["after"], "k") == least
                ? 1
                : 0;
        with_a_conflict += least > 0 ? 1 : 0;
    }
    EXPECT_GE(optimal, 196);
    EXPECT_GE(with_a_conflict, 50);
    RecordProperty("optimal", optimal);
}

}  // namespace
}  // namespace aiestall::test
