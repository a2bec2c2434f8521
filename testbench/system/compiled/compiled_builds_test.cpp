#include <boost/algorithm/string.hpp>

#include "testbench/support/code_cases.h"

namespace aiestall::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::IsEmpty;
using Addresses = std::map<std::string, std::uint32_t>;

const Addresses kApart{{"x0", 0x4000}, {"x1", 0x8000}, {"y0", 0xC000}, {"y1", 0x400}};
const Addresses kFirstHalvesTogether{{"x0", 0x4000}, {"x1", 0x8000}, {"y0", 0x4400}, {"y1", 0x400}};

class CompiledBuild : public CodeWorkspace {
protected:
    std::string put(const std::string& name, const std::string& bytes) {
        std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
        return write(name, bytes);
    }

    /// Returns the folder.
    std::string lowered(const Addresses& addresses, Replacements edits = {},
                        const std::string& folder = "aie.mlir.prj") {
        for (const auto& [name, address] : addresses)
            edits.emplace_back(fmt::format("\"{}\"}}", name),
                               fmt::format("\"{}\", address = {} : i32}}", name, address));
        put(folder + "/input_with_addresses.mlir",
            contents_of(edited(mlir_case("lowered"), edits)));
        return path(folder);
    }

    static std::string elf(Addresses symbols,
                           const std::string& source = code_case("core.s") + code_case("work.s")) {
        for (auto& entry : symbols) entry.second += 0x70000;
        symbols.insert({{"_sp_start_value_DM_stack", 0x70000}, {".data", 0x7F000}});
        return link_elf(source, Isa::aie2, symbols);
    }

    std::string build(const Addresses& addresses, const std::string& kernel = code_case("work.s")) {
        put("aie.mlir.prj/core_0_2.elf", elf(addresses, code_case("core.s") + kernel));
        return lowered(addresses);
    }

    static Json work_of(const Json& summary) { return summary["kernels"]["core_0_2.work"]; }
};

TEST_F(CompiledBuild, FindsEachCoresElfInEveryLayout) {
    for (const std::string file :
         {"a.prj/core_0_2.elf", "b.prj/main_core_0_2.elf", "0123abcd/main_core_0_2.elf",
          "c.prj/elfs_main_core_0_2/elfs_main_core_0_2.elf"}) {
        put(file, elf(kApart));
        const Json summary = run(lowered(kApart, {}, file.substr(0, file.find('/'))));
        EXPECT_EQ(work_of(summary)["source"].text(), "compiled") << file;
        EXPECT_EQ(work_of(summary)["calls"].number(), 8);
        EXPECT_EQ(work_of(summary)["cycles_per_call"].number(), 18);
        EXPECT_EQ(work_of(summary)["event_cycles"].number(), 17);
        EXPECT_EQ(work_of(summary)["cycles"]["wrapper"].number(), 8 + 4 * 26);
        EXPECT_THAT(rules_in(summary, "warning"), IsEmpty());
    }
}

TEST_F(CompiledBuild, NamesTheBuffersThatMeetAndTheRealPc) {
    const std::string folder = build(kFirstHalvesTogether);
    const Json summary = run(folder);
    ASSERT_EQ(summary["conflicts"].size(), 1U);
    EXPECT_THAT(summary["conflicts"][0]["buffers"].texts(), ElementsAre("x0", "y0"));
    EXPECT_EQ(summary["conflicts"][0]["stall_cycles"].number(), 4 * 8);
    EXPECT_EQ(work_of(summary)["event_cycles"].number(), 17 + 8 / 2);

    const Json listed(invoke({"kernel", folder + "/core_0_2.elf", "-v", "--format=json"}).out);
    const Json bundle = listed["functions"][2]["listing"][4];
    EXPECT_THAT(bundle["text"].text(), HasSubstr("vlda"));
    EXPECT_EQ(summary["conflicts"][0]["pc"].text(), bundle["pc"].text());
    EXPECT_EQ(std::stoi(table("memory_stalls.csv").at(0).at("PC"), nullptr, 0),
              bundle["pc"].number());
    EXPECT_EQ(work_of(check(folder))["predicted_memory_stall_cycles"].number(), 8 / 2);
}

TEST_F(CompiledBuild, IsPlacedAnewWithTheSameCode) {
    const std::string folder = build(kFirstHalvesTogether);
    ASSERT_EQ(invoke({"place", folder, "--out", path("placed")}).status, 0);
    const Json summary = run(folder, {"--with=" + path("placed/placement.yaml")});
    EXPECT_EQ(work_of(summary)["source"].text(), "compiled");
    EXPECT_EQ(stall_cycles(summary, "core_0_2.work"), 0);
}

TEST_F(CompiledBuild, SkipsPeriodsWithoutChangingAFigure) {
    build(kFirstHalvesTogether);
    const std::string folder = lowered(kFirstHalvesTogether, {{"512", "262144"}});
    const Json skipping = run(folder);
    const Json plain = run(folder, {"--no-skip"});
    EXPECT_EQ(skipping["cycles"].text(), plain["cycles"].text());
    EXPECT_EQ(work_of(skipping)["calls"].number(), 4096);
    EXPECT_EQ(work_of(skipping)["event_cycles"].text(), work_of(plain)["event_cycles"].text());
    EXPECT_EQ(stall_cycles(skipping, "core_0_2.work"), stall_cycles(plain, "core_0_2.work"));
}

TEST_F(CompiledBuild, IsRefusedIfItIsStale) {
    const std::string source = code_case("core.s") + code_case("work.s");
    const auto with = [&](const std::string& bytes) {
        put("aie.mlir.prj/core_0_2.elf", bytes);
        std::string message = refusal(lowered(kApart));
        EXPECT_THAT(message, AllOf(HasSubstr("input_with_addresses.mlir:"),
                                   HasSubstr("was not built from this design")));
        return message;
    };
    EXPECT_THAT(with(elf(kFirstHalvesTogether)),
                HasSubstr("'y0' at 0x74400, and the design at 0x7c000"));
    EXPECT_THAT(with(elf(kApart, boost::replace_all_copy(source, "work", "toil"))),
                HasSubstr("no function 'work'"));
    EXPECT_THAT(with(elf(kApart, boost::replace_last_copy(source, "#y1", "#y0"))),
                HasSubstr("with x1 and y0"));
    EXPECT_THAT(with(elf(kApart, boost::replace_last_copy(source, "acq #50", "acq #49"))),
                HasSubstr("of lock x_full where"));
    EXPECT_EQ(work_of(run(lowered(kApart), {"find_code=false"}))["source"].text(), "assumed");
}

TEST_F(CompiledBuild, SaysWhichCoreLacksItsElf) {
    put("aie.mlir.prj/core_0_3.elf", elf(kApart));
    EXPECT_THAT(findings_of(run(lowered(kApart))),
                HasSubstr("ELFs of other cores, but none of core_0_2"));
}

TEST_F(CompiledBuild, TakesAProgramFromTheFirstSourceThatHasOne) {
    const auto source_and_cycles = [&](const std::string& design, const Strings& settings) {
        const Json work = work_of(run(design, settings));
        return work["source"].text() + ' ' +
               std::to_string(std::lround(work["cycles"]["executing"].number() / 8));
    };
    const std::string folder = lowered(kApart);
    EXPECT_THAT(source_and_cycles(folder, {}), testing::StartsWith("assumed"));
    write("work.o", assemble_object(function(nops(1), "work"), Isa::aie2));
    EXPECT_EQ(source_and_cycles(folder, {}), "compiled 7");
    const Replacements linked{{"xi32>, memref<64xi32>)\n",
                               "xi32>, memref<64xi32>) attributes {link_with = \"work.o\"}\n"}};
    EXPECT_EQ(source_and_cycles(edited(mlir_case("fifos"), linked), {}), "compiled 7");
    EXPECT_EQ(source_and_cycles(lowered(kApart, {{"work.o", "/moved/away/work.o"}}), {}),
              "compiled 7");
    build(kApart);
    EXPECT_EQ(source_and_cycles(folder, {}), "compiled 18");
    const std::string given = "--code=" + write("given.s", function(nops(2), "work"));
    EXPECT_EQ(source_and_cycles(folder, {given}), "compiled 8");
    const std::string named =
        "functions.work={symbol: other, code: " + write("named.s", function(nops(3), "other")) +
        '}';
    EXPECT_EQ(source_and_cycles(folder, {named}), "compiled 9");
    EXPECT_EQ(source_and_cycles(folder, {given, "functions.work.cycles=500"}), "overlay 500");
    EXPECT_EQ(source_and_cycles(folder, {"functions.work.program=[nop 40]"}), "overlay 40");
}

TEST_F(CompiledBuild, RefusesCodeThatIsNotForTheDesign) {
    const std::string folder = build(kApart);
    EXPECT_THAT(refusal(folder, {"--code=" + write("other.s", function("", "toil"))}),
                HasSubstr("none of the design's functions"));
    EXPECT_THAT(refusal(folder, {"functions.work.symbol=wrok"}), HasSubstr("did you mean 'work'?"));
    EXPECT_THAT(refusal(folder, {"functions.work.cycle=5"}), HasSubstr("did you mean 'cycles'?"));
    EXPECT_THAT(
        refusal(folder,
                {"--code=" + write("new.o", assemble_object(function("", "work"), Isa::aie2p))}),
        HasSubstr("code for AIE2P"));
}

TEST_F(CompiledBuild, MarksAKernelThatBranchesOnData) {
    const std::string folder = build(
        kApart,
        function("lda r1, [p0, #0]\n" + nops(6) + jump("jz r1, #.Lend") + "nop\n.Lend:", "work"));
    EXPECT_EQ(work_of(run(folder))["certainty"].text(), "estimate");
    EXPECT_THAT(invoke({"run", folder}).out, HasSubstr("core_0_2.work (estimate)"));
    // A load of 4 bytes and six nops of 2 come before the branch.
    const Json settled = run(folder, {"functions.work.branches={work+0x10: taken}"});
    EXPECT_EQ(work_of(settled)["certainty"].text(), "exact");
    EXPECT_EQ(work_of(settled)["cycles_per_call"].number(), 7 + 6 + 6);
}

TEST_F(CompiledBuild, GivesNoLengthForCodeThatCannotBeFollowed) {
    const std::string folder =
        build(kApart, function("lda p3, [p0, #0]\n" + nops(6) + jump("j p3"), "work"));
    EXPECT_EQ(work_of(run(folder))["certainty"].text(), "unknown");
    EXPECT_THAT(invoke({"run", folder}).out, HasSubstr("far longer"));
}

TEST_F(CompiledBuild, WarnsOfAccessesOutsideABufferButNotOfReadingAhead) {
    const auto findings = [&](const std::string& passes, const std::string& access) {
        return findings_of(run(build(kApart, function(hardware_loop(passes, "", access), "work"))));
    };
    EXPECT_EQ(findings("#12", "vlda wl0, [p0], #32"), "");
    EXPECT_THAT(findings("#100", "vlda wl0, [p0], #32"), HasSubstr("loads outside 'arg0'"));
    EXPECT_THAT(findings("#9", "vst wl0, [p1], #32"), HasSubstr("bytes 0 to 287, of 256"));
}

TEST_F(CompiledBuild, FollowsAVariableFromCallToCall) {
    // The calls loop 1, 2, 3, 4, 1, 2, 3 and 4 times.
    const std::string counts = "movxm p3, #turn\nlda r1, [p3, #0]; movx r2, #3\n" + nops(6) +
                               "add r1, r1, #1\nand r2, r1, r2\nst r2, [p3, #0]\n";
    const Json summary =
        run(build(kApart, function(counts + hardware_loop("r1", "", "nop"), "work") +
                              ".data\nturn:\n.word 0\n"));
    EXPECT_EQ(work_of(summary)["certainty"].text(), "exact");
    EXPECT_EQ(work_of(summary)["cycles"]["executing"].number(),
              8 * (11 + 3 + 6) + 2 * (1 + 2 + 3 + 4));
}

constexpr const char* kOneCore = R"(aie.device(npu1) {{
  %t = aie.tile(0, 2)
  %x0 = aie.buffer(%t) {{sym_name = "x0", address = 16384 : i32}} : memref<64xi32>
  %rtp = aie.buffer(%t) {{sym_name = "rtp", address = 32768 : i32}} : memref<4xi32>
  %go = aie.lock(%t, 0) {{init = 0 : i32, sym_name = "go"}}
  func.func private @work(memref<64xi32>, memref<64xi32>)
  aie.core(%t) {{
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    aie.use_lock(%go, AcquireGreaterEqual, 1)
    {}
    scf.for %i = %c0 to %n step %c1 {{
      func.call @work(%x0, %x0) : (memref<64xi32>, memref<64xi32>) -> ()
    }}
    aie.end
  }}
  {}
}}
)";

TEST_F(CompiledBuild, CountsItsOwnLoopInSixtyFourBitsWithoutRunningEveryPass) {
    const std::string pass =
        "jl #work\nmovxm p0, #x0\nmov p1, p0\nadd r16, r16, #1\nadc r17, r17, r19\nnop\n"
        "xor r1, r16, r18\nor r1, r1, r17\n" +
        jump("jnz r1, #.Lpass");
    put("b/core_0_2.elf", elf({{"x0", 0x4000}},
                              "__start:\nmova r1, #-1; movxm r18, #3000000\nacq #48, r1\n"
                              "mova r16, #0; movx r17, #0\nmova r19, #0\n.Lpass:\n" +
                                  pass + "done\n" + code_case("work.s")));
    put("b/input_with_addresses.mlir",
        fmt::format(kOneCore, "%n = arith.constant 3000000 : index", ""));
    const Reply reply =
        invoke({"run", path("b"), "--set=release=[{lock: go, value: 1}]", "--format=json"});
    const Json work = work_of(Json(reply.out));
    EXPECT_EQ(work["calls"].number(), 3'000'000);
    EXPECT_EQ(work["cycles"]["wrapper"].number(), 4 + 3'000'000 * 14 + 1);
    put("b/input_with_addresses.mlir",
        fmt::format(kOneCore, "%n = arith.constant 2999999 : index", ""));
    EXPECT_THAT(refusal(path("b")),
                HasSubstr("3,000,001 lock operations and calls, and the design's core 3,000,000"));
}

TEST_F(CompiledBuild, TakesABoundFromTheHostAndRunsInlineCode) {
    const std::string pass = "jl #work\nmovxm p0, #x0\nmov p1, p0\nadd r16, r16, #-1\n" + nops(2) +
                             jump("jnz r16, #.Lpass");
    put("b/core_0_2.elf",
        elf({{"x0", 0x4000}, {"rtp", 0x8000}},
            "__start:\nmova r1, #-1; movxm p3, #rtp\nacq #48, r1\nlda r16, [p3, #4]\n" + nops(6) +
                ".Lpass:\n" + pass + "movxm p0, #x0\n" +
                hardware_loop("#64", "", "st r1, [p0], #4") + "done\n" + code_case("work.s")));
    put("b/input_with_addresses.mlir",
        fmt::format(
            kOneCore,
            "%v = memref.load %rtp[%c1] : memref<4xi32>\n%n = arith.index_cast %v : i32 to index",
            "aie.runtime_sequence() {\naiex.npu.rtp_write(@rtp, 1, 5)\naiex.set_lock(%go, 1)\n}"));
    const Json report = run(path("b"));
    EXPECT_EQ(work_of(report)["calls"].number(), 5);
    EXPECT_EQ(report["kernels"]["core_0_2.main"]["source"].text(), "compiled");
    EXPECT_GE(report["kernels"]["core_0_2.main"]["cycles"]["executing"].number(), 64);
    EXPECT_THAT(rules_in(report, "warning"), IsEmpty());
}

}  // namespace
}  // namespace aiestall::test
