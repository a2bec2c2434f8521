// What the first generation's operations do, seen in the length of a call.
#include <fmt/format.h>

#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

Strings operator+(Strings first, const Strings& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Strings chess_nops(std::size_t count) { return {count, "NOP"}; }

class ChessCode : public Workspace {
protected:
    /// The function `f`, whose bundles have four bytes each. The word at 0x38100 is 9.
    Reply study(const Strings& bundles, const char* architecture = "versal_prod") {
        std::string text = fmt::format(
            "// darts data/{}/lib\n.text_segment PM 0\n.label f\n.function_start\n", architecture);
        int pc = 0;
        for (const std::string& bundle : bundles + Strings{"RET lr"} + chess_nops(5))
            text += fmt::format("{} 0x00 0x00 0x00 0x00 {}\n", std::exchange(pc, pc + 4), bundle);
        const int own = std::string_view(architecture) == "versal_prod" ? 0x38000 : 0x70000;
        text += fmt::format(".rodata_segment DMb {}\n0x9\n0x0\n0x0\n0x0\n.stack DM_stack {} {}\n",
                            own + 0x100, own + 0x1000, own + 0x1400);
        return invoke({"kernel", write("f.lst", text), "f", "--arg=p0=0x2000", "--arg=p1=0x2400",
                       "--format=json"});
    }

    /// What `r1` holds in the bundle after these, as the passes of a loop.
    double r1_after(const Strings& bundles) {
        const std::size_t body = 4 * (bundles.size() + 4);
        const Reply reply = study(bundles +
                                  Strings{"ADD lc, r1, #0", fmt::format("MOV.u20 ls, #{}", body),
                                          fmt::format("MOV.u20 le, #{}", body + 4)} +
                                  chess_nops(3));
        EXPECT_EQ(reply.status, 0) << reply.err;
        return Json(reply.out)["loops"][0]["passes"].number();
    }

    double stalls_of(const Strings& bundles) {
        return Json(study(bundles).out)["stall_cycles"].number();
    }
};

TEST_F(ChessCode, AResultIsReadOnlyOnceItHasArrived) {
    const Strings load{"MOV.s12 r1, #3; MOV.u20 p2, #229632", "LDA r1, [p2]"};
    EXPECT_EQ(r1_after(load + chess_nops(6)), 3);
    EXPECT_EQ(r1_after(load + chess_nops(7)), 9);
    const Strings square{"MOV.s12 r1, #3", "MUL r1, r1, r1"};
    EXPECT_EQ(r1_after(square + chess_nops(1)), 3);
    EXPECT_EQ(r1_after(square + chess_nops(2)), 9);
}

TEST_F(ChessCode, OperationsOfABundleReadBeforeAnyWrites) {
    EXPECT_EQ(
        r1_after({"MOV.s12 r1, #3; MOV.s9 r2, #5", "MOV r1, r2;MOV r2, r1", "SUB r1, r1, r2"}), 2);
}

TEST_F(ChessCode, ShiftsSelectsAndUpperBits) {
    EXPECT_EQ(r1_after({"MOV.s12 r1, #40; MOV.s9 r2, #-3", "LSHL r1, r1, r2"}), 5);
    EXPECT_EQ(
        r1_after({"MOV.s12 r3, #4; MOV.s9 r2, #6", "MOV.s12 r0, #0", "ITE_EQZ r1, r3, r2, r0"}), 4);
    EXPECT_EQ(r1_after({"MOV.u20 r1, #1; MOV.s9 r2, #-20", "MOVT.s12 r1, #7", "LSHL r1, r1, r2"}),
              7);
}

TEST_F(ChessCode, ACyclicPointerWraps) {
    // 48 bytes on, twice, in a ring of 64: 32 from its base.
    EXPECT_EQ(r1_after(Strings{"MOV cb0, p0; MOV.s12 cs0, #64", "MOV.s12 m0, #48; MOV r2, p0",
                               "NOP", "LDA r5, [p0], m0, cyc0", "LDA r5, [p0], m0, cyc0", "NOP",
                               "MOV r1, p0", "SUB r1, r1, r2"}),
              32);
}

TEST_F(ChessCode, ACountedBranchRunsOnceMoreThanItsCount) {
    const Reply reply = study(
        Strings{"MOV.s12 r1, #3; MOV.u20 cb0, #8", "NOP", "BDEC r1, r1, cb0"} + chess_nops(5));
    EXPECT_EQ(Json(reply.out)["cycles"].number(), 2 + 4 * 6 + 6);
}

TEST_F(ChessCode, AConflictHoldsTheNextBundleIfThatWantsTheBank) {
    const std::string pair = "LDA r1, [p0]; LDB r2, [p1]";
    EXPECT_EQ(stalls_of({pair, "NOP"}), 1);
    EXPECT_EQ(stalls_of({"LDA r1, [p0], #16", pair}), 0);  // The two halves of a bank.
    EXPECT_EQ(stalls_of({pair, "LDA r1, [p0]"}), 1 + 1);
    EXPECT_EQ(stalls_of({pair, pair, "LDA r1, [p0]"}), 1 + 2);
    EXPECT_EQ(stalls_of({pair + "; ST r3, [p0]", pair}), 2 + 2);
}

TEST_F(ChessCode, LaterGenerationsAreReadAndWhatIsNotKnownIsNamed) {
    const Strings pairs{"VLDA wl0, [p0], #32; VLDB wl1, [p1], #32", "VLDA wl0, [p0], #32"};
    const Json found(study(pairs + chess_nops(4), "aie_ml").out);
    EXPECT_EQ(found["cycles"].number(), 12);
    EXPECT_EQ(found["stall_cycles"].number(), 1);
    const Reply refused = study({"VLDA.NOVEL x0, [p0, lf0, r24]"}, "aie2p");
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, testing::AllOf(HasSubstr("f.lst:5"), HasSubstr("NOVEL")));
}

TEST_F(ChessCode, TheRuleHoldsForWrittenProgramsOnTheFirstGenerationAlone) {
    const std::string design = R"(
allocator: packed
iterations: 1
device: vck190
functions:
  f:
    ports: {a: {kind: table, bytes: 256}, b: {kind: table, bytes: 256}}
    program: [{loop: 8, do: [load a; load b]}]
kernels: {k: {function: f, tile: [8, 1]}}
)";
    // Every other bundle stalls for its own conflict, and for the two loads of the next.
    for (const auto& [setting, stalls] :
         {std::pair("device=vck190", 4 * 3), {kPlainRule, 8}, {"device=vek280", 8}}) {
        EXPECT_EQ(stall_cycles(run(design, {setting}), "k"), stalls) << setting;
        EXPECT_EQ(
            check(design, {setting})["kernels"]["k"]["predicted_memory_stall_cycles"].number(),
            stalls)
            << setting;
    }
}

}  // namespace
}  // namespace aiestall::test
