// A Work folder whose kernels run as Chess compiled them.
#include <fmt/format.h>

#include <regex>

#include "testbench/support/vitis_cases.h"

namespace aiestall::test {
namespace {

using testing::AllOf;
using testing::Not;

const char* const kFirst = "Work/aie/11_0/Release/11_0.lst";
const char* const kSecond = "Work/aie/11_1/Release/11_1.lst";
/// `scale` has 4 bundles, a loop of 32 passes of 4, and a return with its 5 delay slots.
constexpr int kScaleCycles = 4 + 32 * 4 + 6;
/// Puts the ping of the first kernel's input into the bank of its output's.
const char* const kTogether =
    "place.top.first.x=[{tile: [11, 0], address: 0x5000}, {tile: [11, 0], address: 0}]";

class VitisListings : public Vitis {
protected:
    /// The second core has the same code, linked for its own view of memory.
    VitisListings() {
        std::string listing = contents_of(source_path("testbench/cases/chess/11_0.lst"));
        add(kFirst, listing);
        for (const auto& [from, to] : std::vector<std::pair<int, int>>{{0x38000, 0x24100},
                                                                       {0x3A000, 0x28000},
                                                                       {0x3C100, 0x2A000},
                                                                       {0x30000, 0x2C000},
                                                                       {0x3E000, 0x30000},
                                                                       {0x3E004, 0x30004},
                                                                       {0x3E020, 0x30020},
                                                                       {0x3E420, 0x30420}})
            boost::replace_all(listing, std::to_string(from), std::to_string(to));
        boost::replace_all(listing, "r4, #48; MOV.s9 r5, #49", "r4, #2; MOV.s9 r5, #16");
        boost::replace_all(listing, "r6, #50; MOV.s9 r7, #32", "r6, #17; MOV.s9 r7, #18");
        add(kSecond, listing);
    }

    /// `clip` takes 20 cycles, and 10 more unless the first word of its input is 0.
    void call_clip() {
        for (const char* listing : {kFirst, kSecond}) edit(listing, "JAL #220", "JAL #276");
        edit(kReport, "\"scale\"", "\"clip<8>\"");
    }

    /// Of four calls of `clip`, of which one took the long way.
    void profile_clip(const char* core) {
        std::string rows;
        for (int pc = 276; pc < 396; pc += 4)
            rows += fmt::format(
                "<instruction><address>{}</address><execute_count>{}</"
                "execute_count><cycle_count>{}</cycle_count></instruction>\n",
                pc, pc >= 332 && pc < 372 ? 1 : 4, 4);
        add(fmt::format("aiesimulator_output/profile_instr_{}.xml", core),
            "<profile>\n" + rows + "</profile>\n");
        add(fmt::format("aiesimulator_output/profile_funct_{}.xml", core), R"(<profile><function>
  <function_name>clip&lt;8&gt;</function_name><calls>4</calls>
  <function_and_descendants_time><total_cycle_count>100</total_cycle_count></function_and_descendants_time>
  <function_instruction_count><instruction_count>90</instruction_count></function_instruction_count>
</function></profile>)");
    }
};

TEST_F(VitisListings, EachCoreRunsItsOwnCodeWithBuffersBoundByAddress) {
    const Json summary = run(project(), {"iterations=6"});
    EXPECT_EQ(findings_of(summary), "");
    for (const Json& kernel : summary["kernels"].items()) {
        EXPECT_EQ(kernel["source"].text(), "compiled");
        EXPECT_EQ(kernel["cycles_per_call"].number(), kScaleCycles);
        // 16 bundles before the first iteration, and 25 in each beside the call.
        EXPECT_EQ(kernel["cycles"]["wrapper"].number(), 16 + 6 * 25);
    }
    EXPECT_EQ(summary["io"]["Scaled"]["bytes"].number(), 6 * 1024);
}

TEST_F(VitisListings, AConflictHasTheVendorsPcAndTheUsersLine) {
    add("Work/aie/11_0/Release/11_0.txt",
        "/home/user/scale.cc:\nscale.cc 7 0xdc\nscale.cc 12 0xec\nscale.cc 15 0xfc\n");
    const Strings settings{kTogether, "iterations=1"};
    const Json summary = run(project(), settings);
    EXPECT_EQ(stall_cycles(summary, "top.first"), 32);
    // The bundle is at 236, and the stall shows three bundles later.
    Strings pcs;
    for (const Row& stall : table("memory_stalls.csv")) {
        if (stall.at("Stalled Tile") == "Tile [11,0]") pcs.push_back(stall.at("PC"));
    }
    EXPECT_EQ(pcs, Strings(32, "248"));
    EXPECT_EQ(summary["conflicts"][0]["where"].text(), "scale.cc:12");
    EXPECT_THAT(fmt::format("{}", fmt::join(summary["advice"].texts(), " ")),
                HasSubstr("PC 248 (scale.cc:12)"));
    EXPECT_THAT(contents_of(path("out/report.html")), HasSubstr("scale.cc"));
    EXPECT_EQ(check(project(), settings)["kernels"]["top.first"]["predicted_memory_stall_cycles"]
                  .number(),
              32);
}

TEST_F(VitisListings, PlaceEndsTheConflictAndItsConstraintsReadBack) {
    const Json found(
        invoke(arguments("place", project(),
                         {kTogether, "--pin", "--out=" + path("found"), "--format=json"}))
            .out);
    EXPECT_GE(stall_cycles(found["before"], "top.first"), 2 * 32);
    EXPECT_EQ(stall_cycles(found["after"], "top.first"), 0);
    EXPECT_EQ(blocks_of(run(project(), {"--with=" + path("found/placement.aiecst")})),
              blocks_of(found["after"]));
}

TEST_F(VitisListings, SkippingChangesNothing) {
    run(project(), {kTogether, "iterations=301", "--max-records=0"});
    const std::string skipped = contents_of(path("out/summary.json"));
    run(project(), {kTogether, "iterations=301", "--max-records=0", "--no-skip"});
    EXPECT_EQ(contents_of(path("out/summary.json")), skipped);
}

TEST_F(VitisListings, ABranchOnDataIsAnEstimateUntilAProfileSettlesIt) {
    call_clip();
    const Json guessed = run(project());
    EXPECT_EQ(guessed["kernels"]["top.first"]["certainty"].text(), "estimate");
    EXPECT_THAT(findings_of(guessed),
                AllOf(HasSubstr("PC 308"), HasSubstr("aiesimulator --profile")));
    EXPECT_EQ(
        executing(run(project(), {"kernels.top.first.linked.branches={308: taken}"}), "top.first"),
        20);

    profile_clip("11_0");
    profile_clip("11_1");
    const Json settled = run(project());
    EXPECT_EQ(settled["iterations"].number(), 4);
    EXPECT_EQ(settled["kernels"]["top.first"]["cycles"]["executing"].number(), 3 * 20 + 30);
    EXPECT_THAT(invoke({"run", project()}).out,
                testing::ContainsRegex("top.first +25 +22.5 +-10.0 % +2.5 +0"));
}

TEST_F(VitisListings, AnImportRefersToTheListingsAndRunsAsItsSourceDoes) {
    call_clip();
    profile_clip("11_0");
    profile_clip("11_1");
    run(project());
    const std::string summary = contents_of(path("out/summary.json"));
    ASSERT_EQ(invoke({"import", project(), "--out", project("design.yaml")}).status, 0);
    EXPECT_THAT(contents_of(project("design.yaml")), HasSubstr("11_1.lst"));
    run(project("design.yaml"));
    EXPECT_EQ(contents_of(path("out/summary.json")), summary);
}

TEST_F(VitisListings, AStreamMovesTheWordsThatTheCodePutsAndGets) {
    edit(kFirst, "   240  0x00 0x00 0x00 0x00  NOP",
         "   240  0x00 0x00 0x00 0x00  MOV1 MS.md0[10], r13, #0");
    edit(kSecond, "   240  0x00 0x00 0x00 0x00  NOP",
         "   240  0x00 0x00 0x00 0x00  MOV0 r13, SS.md0[ 8]");
    EXPECT_THAT(refusal(project()), HasSubstr("has no port for it"));
    const Strings streams{"kernels.top.first.ports.s={kind: output_stream}",
                          "kernels.top.second.ports.s={kind: input_stream}",
                          "nets.s={from: top.first.s, to: top.second.s}", "iterations=2"};
    // The second kernel reads only once it has the first one's buffer, so all 32 words must wait.
    EXPECT_EQ(run(project(), streams, 3)["status"].text(), "deadlock");
    Strings deep = streams;
    deep.emplace_back("nets.s.fifo_depth=32");
    EXPECT_EQ(run(project(), deep)["kernels"]["top.second"]["calls"].number(), 2);
}

TEST_F(VitisListings, ALoopOverAParameterIsUnknownUntilItsValueIsGiven) {
    // The count is loaded while the call's delay slots and the kernel's first bundles pass.
    edit(kFirst, "MOV.s12 r8, #0;", "MOV.s12 r8, #0; MOV.u20 p3, #233472;");
    edit(kFirst, "MOV p0, r9", "MOV p0, r9; LDA r13, [p3]");
    edit(kFirst, "MOV.s10 lc, #32", "ADD lc, r13, #0");
    edit(kFirst, ".data_segment", ".bss_segment DMb 233472 96\n.data_segment");
    Strings settings{"kernels.top.first.ports.n={kind: input_rtp, bytes: 4}",
                     "kernels.top.first.linked.buffers.n=[0x39000, 0x39020, 0x39040]"};
    EXPECT_EQ(run(project(), settings)["kernels"]["top.first"]["certainty"].text(), "unknown");
    EXPECT_THAT(invoke(arguments("run", project(), settings)).out,
                AllOf(HasSubstr("Throughput  unknown"), Not(HasSubstr("Bottleneck"))));
    settings.emplace_back("kernels.top.first.linked.values.n=[10]");
    EXPECT_EQ(executing(run(project(), settings), "top.first"), 4 + 10 * 4 + 6);
}

TEST_F(VitisListings, ACascadeMovesWhatTheCodeWritesAndReads) {
    const std::string bare =
        std::regex_replace(contents_of(project(kFirst)), std::regex("(ACQ|REL|VLDA).*"), "NOP");
    const std::string place = "   240  0x00 0x00 0x00 0x00  ";
    write("head.lst", boost::replace_first_copy(bare, place + "NOP", place + "VMOV MCD, bm0"));
    write("tail.lst", boost::replace_first_copy(bare, place + "NOP", place + "VMOV bm0, SCD"));
    const Json summary = run(R"(
device: vck190
functions:
  head: {symbol: scale, assumed: true, ports: {sum: {kind: output_cascade}}}
  tail: {symbol: scale, assumed: true, ports: {sum: {kind: input_cascade}}}
kernels:
  a: {function: head, tile: [11, 0], linked: {listing: head.lst, system: 0x3e000}}
  b: {function: tail, tile: [12, 0], linked: {listing: tail.lst, system: 0x3e000}}
nets: {sum: {from: a.sum, to: b.sum}}
)");
    EXPECT_EQ(executing(summary, "a"), kScaleCycles);
    // Both come to their first transfer in the same cycle, so the reader waits for it.
    EXPECT_GT(stall_cycles(summary, "b", "cascade"), 0);
    EXPECT_EQ(summary["kernels"]["b"]["cycles"]["executing"].number(), 4 * kScaleCycles);
}

TEST_F(VitisListings, TwoKernelsOfOneCoreEachGetTheirOwnCalls) {
    std::string listing =
        std::regex_replace(contents_of(project(kFirst)),
                           std::regex("(ACQ|REL|VLDA|LDA r13|ITE_EQZ).*|MOV p[01], r9"), "NOP");
    boost::replace_first(listing, "    92  0x00 0x00 0x00 0x00  NOP",
                         "    92  0x00 0x00 0x00 0x00  JAL #276; MOV.s12 r13, #0");
    write("both.lst", listing);
    const Json summary = run(R"(
device: vck190
functions: {clip: {assumed: true}, scale: {assumed: true}}
kernels:
  a: {function: clip, tile: [11, 0], linked: {listing: both.lst, system: 0x3e000}}
  b: {function: scale, tile: [11, 0], linked: {listing: both.lst, system: 0x3e000}}
)");
    EXPECT_EQ(executing(summary, "a"), 20);
    EXPECT_EQ(executing(summary, "b"), kScaleCycles);
    EXPECT_EQ(summary["kernels"]["a"]["calls"].number(), 4);
}

TEST_F(VitisListings, AProfileInTextSettlesABranchToo) {
    call_clip();
    std::string text =
        "Profiling information for a core\n\nPC   Instruction Assembly Exe-count Cycles\n---- "
        "----------- -------- --------- ------\n";
    for (int pc = 276; pc < 396; pc += 4)
        text += fmt::format("{:>4} {:11} {:8} {:>9} {:>6}\n", pc, "00", "NOP",
                            pc >= 332 && pc < 372 ? 0 : 4, 4);
    add("aiesimulator_output/profile_instr_11_0.txt", text);
    EXPECT_EQ(executing(run(project()), "top.first"), 20);
}

TEST_F(VitisListings, ASweepDoesNotResumeWithAnotherListing) {
    Strings sweep{"sweep", project(), "--vary", "iterations=1..2", "--out", path("sweep")};
    ASSERT_EQ(invoke(sweep).status, 0);
    edit(kFirst, "lc, #32", "lc, #16");
    sweep.emplace_back("--resume");
    EXPECT_EQ(invoke(sweep).status, 2);
}

TEST_F(VitisListings, AnOverlaysProgramGoesBeforeTheListing) {
    const Json summary = run(project(), {"kernels.top.first.program=[nop 77]"});
    EXPECT_EQ(executing(summary, "top.first"), 77);
    EXPECT_EQ(executing(summary, "top.second"), kScaleCycles);
}

TEST_F(VitisListings, AListingThatIsCutForeignOrOfAnotherBuildIsRefused) {
    const std::string whole = contents_of(project(kFirst));
    for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
             {whole.substr(whole.find(".label _Z5scale")), "", "cut short"},
             {"versal_prod", "aie_ml", "AIE2"},
             {"   100  0x00", "   104  0x00", "lines are missing"},
             {"r4, #48", "r4, #55", "lock 55"},
             {"DMb 229376", "DMb 230400", "has nothing at 0x38000"},
             {"DM_stack 253984 255008", "DM_stack 163840 164864", "has its stack at 0x28000"}}) {
        edit(kFirst, from, to);
        EXPECT_THAT(refusal(project()), AllOf(HasSubstr(message), HasSubstr("11_0.lst"),
                                              testing::ContainsRegex("(lst|json):[0-9]+:")));
        add(kFirst, whole);
    }
}

TEST_F(VitisListings, AListingSavedOnWindowsReadsTheSame) {
    add(kFirst,
        "\xEF\xBB\xBF" + boost::replace_all_copy(contents_of(project(kFirst)), "\n", "\r\n"));
    EXPECT_EQ(executing(run(project()), "top.first"), kScaleCycles);
}

TEST_F(VitisListings, AProfileOfOtherCodeIsNotUsed) {
    add("aiesimulator_output/profile_instr_11_0.xml",
        "<profile><address>222</address><execute_count>1</execute_count><cycle_count>1</"
        "cycle_count></profile>");
    EXPECT_THAT(findings_of(run(project())), HasSubstr("this profile is not used"));
    EXPECT_THAT(invoke({"run", project()}).out, Not(HasSubstr("aiesimulator's profile")));
}

}  // namespace
}  // namespace aiestall::test
