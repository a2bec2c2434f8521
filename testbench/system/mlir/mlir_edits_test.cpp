#include "testbench/support/mlir_cases.h"

namespace aiestall::test {
namespace {

// What MLIR designs have in common with graphs: a period, depths and tiles to vary, and
// constraints.
class MlirEdits : public MlirWorkspace {
protected:
    Json fifos(const std::string& design) {
        return Json(invoke({"fifos", design, "--format=json"}).out);
    }
};

TEST_F(MlirEdits, AnIterationIsAnObjectOfTheOutput) {
    // Eight objects of 64 words, at a word a cycle and a cycle between descriptors.
    for (const char* name : {"fifos", "lowered"}) {
        const Json summary = run(mlir_case(name), {kInstantHost});
        EXPECT_EQ(summary["iterations"].number(), 8);
        EXPECT_EQ(summary["iteration_cycles"].number(), 65);
    }
    const Json slow = run(mlir_case("fifos"), {"functions.work.program=[nop 1000]"});
    const Json kernel = slow["kernels"]["core_0_2.work"];
    EXPECT_EQ(slow["iteration_cycles"].number(), 1000 + kernel["cycles"]["wrapper"].number() / 8);
}

TEST_F(MlirEdits, WithNoHostAnIterationIsAnObjectOfTheCoreWithTheFewest) {
    const Json summary =
        run(on_one_tile(R"(%u = aie.tile(0, 3)
aie.objectfifo @f(%t, {%u}, 4 : i32) : !aie.objectfifo<memref<8xi32>>
func.func private @work()
aie.core(%t) { affine.for %i = 0 to 20 {
  %o = aie.objectfifo.acquire @f(Produce, 1) : memref<8xi32>
  func.call @work() : () -> ()
  aie.objectfifo.release @f(Produce, 1) } aie.end }
aie.core(%u) { affine.for %i = 0 to 10 {
  %o = aie.objectfifo.acquire @f(Consume, 2) : !aie.objectfifosubview<memref<8xi32>>
  aie.objectfifo.release @f(Consume, 2) } aie.end })"),
            {"functions.work.program=[nop 100]", "hardware={call_cycles: 10, lock_cycles: 2}"});
    EXPECT_EQ(summary["iterations"].number(), 10);
    EXPECT_EQ(summary["iteration_cycles"].number(), 2 * (100 + 10 + 2 * 2));
}

TEST_F(MlirEdits, TheCureOfAHangHasTheLeastDepthsAndEndsIt) {
    const Strings cure = run("iron_hang.mlir", {}, 3)["remedies"][0]["set"].texts();
    EXPECT_EQ(cure, Strings{"fifos.rows.depth=[2, 2, 4]"});
    run("iron_hang.mlir", cure);
    run("iron_hang.mlir", {"fifos.rows.depth=[2, 2, 3]"}, 3);
    // With eight objects put off, the same advice must say eight.
    const std::string longer =
        edited(source_path("configs/examples/mlir/iron_hang.mlir"),
               {{"arith.constant 4 :", "arith.constant 8 :"}, {"1024", "2048"}});
    EXPECT_EQ(run(longer, {}, 3)["remedies"][0]["set"].texts(),
              Strings{"fifos.rows.depth=[2, 2, 8]"});
}

TEST_F(MlirEdits, FifosFindsWhatEndsTheHangAndWhatKeepsTheStreamsFull) {
    EXPECT_EQ(fifos("iron_hang.mlir")["nets"]["rows"]["minimum"]["rows_1_cons"].number(), 4);
    // One buffer is filled while the other is worked on.
    const Json nets = fifos(mlir_case("fifos"))["nets"];
    EXPECT_EQ(nets["in"]["minimum"]["in_cons"].number(), 1);
    EXPECT_EQ(nets["in"]["full_throughput"]["in_cons"].number(), 2);
    EXPECT_THAT(invoke({"fifos", mlir_case("lowered")}).out,
                HasSubstr("no FIFO whose depth can be set"));
}

TEST_F(MlirEdits, ASingleObjectThatHoldsTheCoreUpIsGivenASecond) {
    const Strings slow{kInstantHost, "fifos.in.depth=[1, 1]", "functions.work.program=[nop 64]"};
    Strings cured = slow;
    cured.push_back(run(mlir_case("fifos"), slow)["remedies"][0]["set"][0].text());
    EXPECT_EQ(cured.back(), "fifos.in.depth=[1, 2]");
    EXPECT_LT(run(mlir_case("fifos"), cured)["iteration_cycles"].number(),
              0.75 * run(mlir_case("fifos"), slow)["iteration_cycles"].number());
}

TEST_F(MlirEdits, AMovedTileRunsAsIfTheFileHadItThere) {
    const Json moved =
        run(mlir_case("fifos"), {kInstantHost, "tiles={core_0_2: [2, 4], shim_0_0: [1, 0]}"});
    const Json written = run(
        edited(mlir_case("fifos"), {{"tile(0, 2)", "tile(2, 4)"}, {"tile(0, 0)", "tile(1, 0)"}}),
        {kInstantHost});
    EXPECT_EQ(moved["cycles"].number(), written["cycles"].number());
    EXPECT_NE(moved["cycles"].number(), run(mlir_case("fifos"), {kInstantHost})["cycles"].number());
    EXPECT_EQ(moved["kernels"]["core_0_2.work"]["mlir_tile"].texts(), (Strings{"2", "4"}));
    EXPECT_EQ(blocks_of(moved), blocks_of(written));
}

TEST_F(MlirEdits, DepthsAndTilesThatCannotBeAreRefusedWithAHint) {
    for (const auto& [setting, message] :
         Replacements{{"fifos.row.depth=3", "did you mean 'rows'?"},
                      {"fifos.rows.depth=[2, 2]", "2 depths for 3 ends"},
                      {"fifos.rows.depth=0", "out of range"},
                      {"fifos.rows.dept=3", "did you mean 'depth'?"},
                      {"tiles.core_0_9=[1, 2]", "unknown tile"},
                      {"tiles.core_0_2=[0, 3]", "where 'core_0_3' is"},
                      {"tiles.core_0_2=[0, 1]", "of its own kind"},
                      {"tiles.core_0_2=[9, 2]", "of its own kind"}})
        EXPECT_THAT(refusal("iron_hang.mlir", {setting}), HasSubstr(message));
    EXPECT_THAT(refusal(mlir_case("switchboxes"), {"tiles.core_3_2=[5, 2]"}),
                HasSubstr("no tile can move"));
    run("iron_hang.mlir", {"tiles={core_0_2: [0, 3], core_0_3: [0, 2]}"}, 3);
}

TEST_F(MlirEdits, CompareAndSweepVaryThem) {
    const Json runs =
        Json(invoke({"compare", "iron_hang.mlir",
                     write("deep.yaml", "fifos: {rows: {depth: [2, 2, 4]}}"), "--format=json"})
                 .out)["runs"];
    EXPECT_EQ(runs[0]["summary"]["status"].text(), "deadlock");
    EXPECT_EQ(runs[1]["summary"]["status"].text(), "finished");
    std::ignore = invoke({"sweep", "iron_hang.mlir", "--vary=fifos.rows.depth=[2,2,3],[2,2,4]",
                          "--vary=tiles.core_0_3=[0,3],[0,5]", "--out", path("out")});
    Strings statuses;
    for (const Row& row : table("sweep.csv")) statuses.push_back(row.at("status"));
    EXPECT_EQ(statuses, (Strings{"deadlock", "deadlock", "finished", "finished"}));
}

TEST_F(MlirEdits, ASweepOfVersion1GoesOnWithTheRunsLengthAsItsPeriod) {
    Strings command{"sweep", mlir_case("fifos"), "--vary=hardware.mhz=1000,1800", "--out",
                    path("out")};
    const std::string now = invoke(command).out;
    write("out/sweep.id", contents_of(path("out/sweep.id")).replace(0, 16, "aiestall sweep 1"));
    write("out/sweep.csv", now.substr(0, now.find('\n') + 1));
    command.emplace_back("--resume");
    std::ignore = invoke(command);
    ASSERT_EQ(table("sweep.csv").size(), 2U);
    for (const Row& row : table("sweep.csv"))
        EXPECT_EQ(row.at("iteration_cycles"), row.at("cycles"));
}

TEST_F(MlirEdits, EveryKindOfConstraintHoldsOrIsBrokenInTheFilesOwnNumbers) {
    for (const auto& [holds, broken] : Replacements{
             {"inside: [core_0_2, 'peak*'], tiles: [[[0, 2], [0, 3]]]",
              "inside: [core_0_3], tiles: [[0, 2]]"},
             {"outside: [scaled_buff_0], tile_of: core_0_2",
              "outside: [scaled_buff_0], tile_of: core_0_3"},
             {"inside: rows, columns: [0], channel: 0", "inside: rows, columns: [0], channel: 1"},
             {"outside: scaled, columns: [[1, 3]]", "outside: scaled, columns: [0]"},
             {"at: core_0_2.stack, locations: [{tile: [0, 2], address: 0}]",
              "at: core_0_2.stack, locations: [{bank: 1}]"},
             {"stamped: [core_0_2, core_0_3], like: [core_0_2, core_0_3]",
              "stamped: [core_0_3, core_0_2], like: [core_0_2, core_0_3]"}}) {
        check("iron_hang.mlir", {"constraints=[{" + holds + "}]"});
        EXPECT_THAT(
            rules_in(check("iron_hang.mlir", {"constraints=[{" + broken + "}]"}, 1), "error"),
            testing::Each("constraint"))
            << broken;
    }
    EXPECT_THAT(findings_of(check("iron_hang.mlir",
                                  {"constraints=[{inside: core_0_3, tiles: [[0, 2]]}]"}, 1)),
                HasSubstr("change tiles.core_0_3"));
}

// An object holds its place at the last core for three calls, so two places let two through in
// that time. With four, every core is always at work: a third less.
TEST_F(MlirEdits, AFifoThatIsTooShallowForASkipConnectionIsDeepened) {
    const std::string work = "functions.work={program: [nop 100000]}";
    const Json before = run(mlir_case("skip_connection"), {work});
    Strings settings = before["remedies"][0]["set"].texts();
    EXPECT_EQ(settings, Strings{"fifos.in.depth=[2, 2, 4]"});
    settings.push_back(work);
    EXPECT_NEAR(run(mlir_case("skip_connection"), settings)["iteration_cycles"].number() /
                    before["iteration_cycles"].number(),
                2.0 / 3, 0.02);
    for (const Json& piece : before["advice"].items())
        EXPECT_THAT(piece.text(), testing::Not(HasSubstr("no FIFO helps")));
}

}  // namespace
}  // namespace aiestall::test
