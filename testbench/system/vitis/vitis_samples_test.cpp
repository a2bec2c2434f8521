#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/input/graph/vitis/aiecst.h"
#include "testbench/support/workspace.h"

// Files that the vendor's tools wrote.
namespace aiestall::test {
namespace {

const char* const kOneKernel = "EdoardoDAlessio_ACA-Project-2024";
const char* const kStreams = "necst_Hpps24-fpga2aie";
const char* const kBuffers = "AkshayMalige_rtda_demo/aie.compiler.report.json";
const char* const kGemm = "kmhatre14_GEMM_Performance_Analysis_on_AMD_Versal_VCK5000/fp32_AIE16";

std::string sample(const std::string& name) {
    return source_path("../shared/samples/vitis/" + name);
}

class VitisSamples : public Workspace {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(sample(""))) GTEST_SKIP() << "absent: " << sample("");
    }
};

TEST_F(VitisSamples, ReportsPassTheCheckAndRunAsTheirImportsDo) {
    for (const char* name : {kOneKernel, kStreams, kBuffers}) {
        SCOPED_TRACE(name);
        EXPECT_EQ(check(sample(name))["ok"].text(), "true");
        EXPECT_EQ(run(sample(name))["status"].text(), "finished");
        const std::string summary = contents_of(path("out/summary.json"));
        const Reply imported = invoke({"import", sample(name)});
        run(imported.out);
        EXPECT_EQ(contents_of(path("out/summary.json")), summary);
    }
}

TEST_F(VitisSamples, EveryBufferIsWhereTheReportSays) {
    for (const std::string& file :
         {sample(kBuffers), sample(kStreams) + "/Work/reports/compiler_report.json",
          sample(kOneKernel) + "/Work/reports/compiler_report.json"}) {
        const Json mapping = Json(contents_of(file))["mapping"];
        std::vector<Json> blocks = mapping["systemMemory"].items();
        for (const Json& port : mapping["portInstanceMapping"].items()) {
            for (const Json& member : port.items()) {
                if (member.key() != "bufferInfo") continue;
                for (const Json& half : member.items()) blocks.push_back(half);
            }
        }
        std::set<Strings> expected;
        for (const Json& block : blocks) {
            expected.insert({block["column"].text(), block["row"].text(), block["offset"].text(),
                             block["size"].text()});
        }
        EXPECT_EQ(blocks_of(check(file)), expected) << file;
    }
}

TEST_F(VitisSamples, MapReportsPassTheCheckAndAgreeWithTheReports) {
    for (const std::string& build : {sample(kOneKernel), sample(kStreams)})
        EXPECT_EQ(blocks_of(check(build + "/Map_Report.csv")), blocks_of(check(build)));
    EXPECT_EQ(check(sample(kGemm) + "/Map_Report.csv")["kernels"].size(), 16U);
}

TEST_F(VitisSamples, EveryConstraintsFileIsParsed) {
    int files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sample(""))) {
        if (entry.path().extension() != ".aiecst") continue;
        ++files;
        Diagnostics diagnostics;
        std::ignore = load_aiecst(entry.path(), diagnostics);
        EXPECT_NO_THROW(diagnostics.throw_if_errors()) << entry.path();
    }
    EXPECT_GE(files, 12);
}

TEST_F(VitisSamples, TheCompilersSolutionHoldsUntilItIsChanged) {
    const std::string solution = "/Work/temp/graph_aie_mapped.aiecst";
    for (const std::string& build : {sample(kOneKernel), sample(kStreams)})
        check(build, {fmt::format("--constraints={}{}", build, solution)});

    std::string text = contents_of(sample(kOneKernel) + solution);
    const std::size_t entry = text.find("\"reserved_memory\"");
    text[text.find('0', text.find("\"bankId\"", entry))] = '2';
    const std::string changed = write("changed.aiecst", text);
    const Json violation =
        check(sample(kOneKernel), {"--constraints=" + changed}, 1)["findings"][0];
    EXPECT_THAT(violation["where"].text(),
                testing::StartsWith(fmt::format(
                    "{}:{}:", changed, 1 + std::ranges::count(text.substr(0, entry), '\n'))));
    EXPECT_EQ(blocks_of(check(sample(kOneKernel), {"--with=" + changed})),
              (std::set<Strings>{{"24", "0", "16384", "6176"}}));
}

TEST_F(VitisSamples, APlacementReadsBackToItsResult) {
    for (const char* name : {kOneKernel, kStreams, kBuffers}) {
        const Json after = Json(
            invoke({"place", sample(name), "--budget=8", "--format=json", "--out", path("found")})
                .out)["after"];
        for (const char* file : {"found/placement.yaml", "found/placement.aiecst"}) {
            const Json again = run(sample(name), {"--with=" + path(file)});
            EXPECT_EQ(blocks_of(again), blocks_of(after)) << name << file;
            EXPECT_EQ(again["cycles"].text(), after["cycles"].text()) << name << file;
        }
    }
}

TEST_F(VitisSamples, TheGuessesAroundAKernelFollowItsProgram) {
    const std::string overlay = write("known.yaml", R"(
kernels:
  aie_graph.joint_entropy[0]:
    ports: {logs: {kind: static, bytes: 1024}}
    program: [{loop: 8, do: [get input_PL; get input_aie, gather logs bytes=4, put output]}]
)");
    const Json summary = run(sample(kStreams), {"--with=" + overlay});
    EXPECT_EQ(summary["status"].text(), "finished");
    EXPECT_EQ(summary["kernels"]["aie_graph.joint_entropy[0]"]["assumed"].text(), "false");
    EXPECT_EQ(summary["kernels"]["aie_graph.joint_entropy[4]"]["assumed"].text(), "true");
}

}  // namespace
}  // namespace aiestall::test
