#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "testbench/support/dice.h"
#include "testbench/support/vitis_cases.h"

namespace aiestall::test {
namespace {

TEST_F(Vitis, EveryWayToNameABuildGivesItsPlacement) {
    for (const char* name : {"", "Work", kReport, "Map_Report.csv"})
        EXPECT_EQ(blocks_of(check(project(name))), kBlocks) << name;
    EXPECT_EQ(check(project())["buffers"]["top.second.system"][0]["tile"].texts(),
              (Strings{"11", "2"}));
}

TEST_F(Vitis, HalvesInDifferentTilesOverlapTransferAndWork) {
    const Json summary = run(project(), {"iterations=16"});
    EXPECT_EQ(summary["cycle_ps"].number(), 1000);
    // 256 words at a word a cycle, and a cycle for the next descriptor.
    EXPECT_EQ(summary["iteration_cycles"].number(), 257);
    EXPECT_EQ(executing(summary, "top.first"), 1024 / 32);
    EXPECT_EQ(summary["kernels"]["top.first"]["assumed"].text(), "true");
    EXPECT_EQ(table("metrics.csv").front().at("Assumed"), "true");
}

TEST_F(Vitis, AnImportRunsAsItsSourceDoesAndSharesADefinition) {
    run(project());
    const std::string summary = contents_of(path("out/summary.json"));
    const std::string design = invoke({"import", project()}).out;
    EXPECT_THAT(design, HasSubstr("top.second: {function: scale,"));
    run(design);
    EXPECT_EQ(contents_of(path("out/summary.json")), summary);
}

TEST_F(Vitis, AProfileGivesInstructionsAndNeverCycles) {
    add("aiesimulator_output/profile_funct_11_0.xml", R"(<profile><function>
  <function_name>scale</function_name><calls>4</calls>
  <function_time><cycle_count>4000</cycle_count></function_time>
  <function_instruction_count><instruction_count>1200</instruction_count></function_instruction_count>
</function></profile>)");
    const Json summary = run(project());
    EXPECT_EQ(executing(summary, "top.first"), 300);
    EXPECT_EQ(executing(summary, "top.second"), 32);
}

TEST_F(Vitis, AnOverlayReplacesTheGuessOfOneKernel) {
    const Json summary = run(project(), {"kernels.top.first.program=[nop 77]"});
    EXPECT_EQ(executing(summary, "top.first"), 77);
    EXPECT_EQ(summary["kernels"]["top.first"]["assumed"].text(), "false");
    EXPECT_EQ(summary["kernels"]["top.second"]["assumed"].text(), "true");
    EXPECT_EQ(run(project(), {"kernels.top.*.like=copy",
                              "kernels.top.*.args.n=256"})["kernels"]["top.second"]["assumed"]
                  .text(),
              "false");
}

TEST_F(Vitis, AGivenRouteIsFollowedUntilAnEndMoves) {
    add("Work/temp/router_soln.json", R"({"any": {"tree": [
  ["S_SHIM_SOUTH_ch4_C11", "M_SHIM_EAST_ch0_C11"], ["M_SHIM_EAST_ch0_C11", "S_SHIM_WEST_ch0_C12"],
  ["S_SHIM_WEST_ch0_C12", "M_SHIM_NORTH_ch0_C12"], ["M_SHIM_NORTH_ch0_C12", "S_SOUTH_ch0_C12_R0"],
  ["S_SOUTH_ch0_C12_R0", "M_WEST_ch0_C12_R0"], ["M_WEST_ch0_C12_R0", "S_EAST_ch0_C11_R0"],
  ["S_EAST_ch0_C11_R0", "M_S2MM_DMA_ch1_C11_R0"]]}})");
    EXPECT_THAT(invoke({"import", project()}).out, HasSubstr("path: ENW"));
    const double detour = run(project())["cycles"].number();
    const double moved = run(project(), {"io.Samples.column=10"})["cycles"].number();
    std::filesystem::remove(project("Work/temp/router_soln.json"));
    // Two more switches than straight up, at four cycles each.
    EXPECT_EQ(detour - run(project())["cycles"].number(), 8);
    EXPECT_EQ(run(project(), {"io.Samples.column=10"})["cycles"].number(), moved);
}

TEST_F(Vitis, ConstraintsMeanBothKindsOfOffsetAndKeepRepeatedKeys) {
    const std::string option = "--constraints=" + project("placement.aiecst");
    check(project(), {option});
    check(project("Map_Report.csv"), {option});
    edit("placement.aiecst", "(10,0):(12,1)", "(20,0):(22,1)");
    EXPECT_THAT(findings_of(check(project(), {option}, 1)), HasSubstr("placement.aiecst:12:"));
}

TEST_F(Vitis, UnderWithALocationMovesWhatConstraintsOnlyJudge) {
    const std::string file = edit("placement.aiecst", "\"offset\": 256", "\"offset\": 512");
    const Json judged = check(project(), {"--constraints=" + file}, 1);
    EXPECT_THAT(findings_of(judged), HasSubstr("placement.aiecst:7:"));
    EXPECT_EQ(blocks_of(judged), kBlocks);
    EXPECT_THAT(blocks_of(check(project(), {"--with=" + file})),
                testing::Contains(Strings{"11", "0", "16896", "1024"}));
}

TEST_F(Vitis, UnderWithAnOffsetKeepsItsTileAndARepeatedKeyStillCounts) {
    const auto with = [&](const std::string& rules) {
        return "--with=" +
               write("x.aiecst", R"({"NodeConstraints": {"top.second": {)" + rules + "}}}");
    };
    EXPECT_EQ(blocks_of(check(project(), {with(R"("reserved_memory": {"offset": 0})")})), kBlocks);
    check(project(),
          {with(R"("reserved_memory": {"bankId": 1}, "reserved_memory": {"bankId": 2})")}, 1);
}

TEST_F(Vitis, ChannelsMustExistAndBeFree) {
    for (const char* setting : {"io.Samples.channel=40", "nets.net0.channels.to=5"})
        EXPECT_EQ(check(project(), {setting}, 1)["findings"][0]["rule"].text(), "channels");
    const Strings both{"io.in_a={kind: input_plio, column: 24, channel: 2}",
                       "io.in_b={kind: input_plio, column: 24, channel: 2}"};
    EXPECT_THAT(findings_of(check("vector_add", both, 1)), HasSubstr("which 'in_a' has"));
}

TEST_F(Vitis, WhatAReportLeavesOpenIsNoSilentGuess) {
    edit(kReport, "\"bufferInfo\"", "\"other\"");
    EXPECT_THAT(findings_of(check(project())), HasSubstr("where the buffers of 'top.first.x' are"));
    edit(kReport, "\"repetition_count\": 1", "\"repetition_count\": 0");
    EXPECT_THAT(refusal(project()), HasSubstr("compiler_report.json:"));
}

TEST_F(Vitis, AnUnknownNameGetsTheNearest) {
    const std::string file = edit("placement.aiecst", "top.second.out[0]", "top.secnod.out[0]");
    EXPECT_THAT(refusal(project(), {"--constraints=" + file}),
                testing::AllOf(HasSubstr("placement.aiecst:8:"), HasSubstr("top.second.out[0]")));
}

TEST_F(Vitis, AMapReportReadsTheSameFromASpreadsheet) {
    std::string text = contents_of(project("Map_Report.csv"));
    boost::replace_all(text, ", ", "@");
    boost::replace_all(text, ",\"\"", "");
    boost::replace_all(text, "\"", "");
    boost::replace_all(text, ",", ";");
    boost::replace_all(text, "@", ", ");
    boost::replace_all(text, ";;(", ",;(");
    boost::replace_all(text, "\n", ";;;;\r\n");
    const Json report = check(write("saved.csv", "\xEF\xBB\xBF" + text));
    EXPECT_EQ(blocks_of(report), kBlocks);
    EXPECT_THAT(findings_of(report), HasSubstr("vck190"));
}

TEST_F(Vitis, CutOffAndForeignFilesGetALocatedError) {
    for (const std::string name : {kReport, "Map_Report.csv"}) {
        const std::string whole = contents_of(project(name));
        for (const std::string& text :
             {whole.substr(0, whole.size() / 3), whole.substr(0, whole.size() - 5),
              std::string("a,b\n1,2\n")}) {
            const Reply reply = invoke({"check", add(name, text)});
            EXPECT_EQ(reply.status, 2) << text;
            EXPECT_THAT(reply.err, testing::ContainsRegex("(json|csv):[0-9]+")) << text;
        }
        add(name, whole);
    }
}

TEST_F(Vitis, OverlapInAReportFailsTheCheck) {
    edit(kReport, "\"offset\": 8192", "\"offset\": 512");
    EXPECT_THAT(findings_of(check(project(), {}, 1)), HasSubstr("overlap"));
}

TEST_F(Vitis, AGuessNeverDeadlocks) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        // A chain whose neighbours are joined by a buffer, a stream or both.
        Dice dice(seed);
        std::string functions = "functions:\n";
        std::string kernels = "kernels:\n";
        std::string nets = "nets:\n  source: {from: source, to: k0.s}\n";
        std::string inputs = "s: {kind: input_stream}";
        const int count = dice.between(2, 5);
        for (int index = 0; index < count; ++index) {
            const bool is_last = index + 1 == count;
            const int links = is_last ? 1 : dice.between(1, 3);
            const int bytes = 32 * dice.between(1, 40);
            std::string ports = std::exchange(inputs, "t: {kind: table, bytes: 64}");
            if ((links & 1) != 0) {
                ports += ", so: {kind: output_stream}";
                inputs += ", s: {kind: input_stream}";
                nets += fmt::format("  s{0}: {{from: k{0}.so, to: {1}}}\n", index,
                                    is_last ? "sink" : fmt::format("k{}.s", index + 1));
            }
            if ((links & 2) != 0) {
                ports += fmt::format(", bo: {{kind: output_buffer, bytes: {}}}", bytes);
                inputs += fmt::format(", b: {{kind: input_buffer, bytes: {}}}", bytes);
                nets += fmt::format("  b{0}: {{from: k{0}.bo, to: k{1}.b}}\n", index, index + 1);
            }
            functions += fmt::format("  f{}: {{assumed: true, ports: {{{}}}}}\n", index, ports);
            kernels += fmt::format("  k{0}: {{function: f{0}, tile: [12, {0}]}}\n", index);
        }
        const std::string design = fmt::format(
            "device: vck190\nio: {{source: {{kind: input_plio}}, sink: {{kind: "
            "output_plio}}}}\n{}{}{}",
            functions, kernels, nets);
        EXPECT_EQ(run(design)["status"].text(), "finished") << design;
    }
}

}  // namespace
}  // namespace aiestall::test
