#include <fmt/format.h>
#include <unistd.h>

#include <regex>

#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

namespace fs = std::filesystem;

class NothingIgnored : public Workspace {
protected:
    /// Of the test's build, whose kernels and PLIOs lie in column 11.
    Json judge(const std::string& aiecst, int status) {
        return check(work_, {"--constraints=" + write("rules.aiecst", aiecst)}, status);
    }
    Json judge_group(const std::string& members, int status) {
        return judge(R"({"GlobalConstraints": {"areaGroup": {"name": "a", )" + members + "}}}",
                     status);
    }

    /// Each key of `text` that `pattern` finds is misspelt in turn, and then gets a stranger beside
    /// it.
    void expect_each_key_to_count(const std::string& name, const std::string& text,
                                  const std::regex& pattern, const std::string& stranger,
                                  const Strings& command) {
        const auto outcome = [&](const std::string& content) {
            write(name, content);
            const Reply reply = invoke(command);
            return fmt::format("{} {} {}", reply.status, reply.out, reply.err);
        };
        const std::string plain = outcome(text);
        ASSERT_EQ(plain.front(), '0') << plain;
        int keys = 0;
        for (std::sregex_iterator key(text.begin(), text.end(), pattern), end; key != end;
             ++key, ++keys) {
            EXPECT_NE(outcome(std::string(text).insert(key->position(2), "q")), plain)
                << key->str() << " at " << key->position();
            EXPECT_NE(outcome(std::string(text).insert(key->position(1), stranger)), plain)
                << "before " << key->str() << " at " << key->position();
        }
        EXPECT_GT(keys, 15);
    }

    const std::string work_ = source_path("testbench/cases/vitis/Work");
};

TEST_F(NothingIgnored, EveryKeyOfAConstraintsFileCounts) {
    const std::string rules =
        R"x({"NodeConstraints": {"top.first": {"tile": {"column": 11, "row": 0, "tile_type": "core"}}, "Samples": {"shim": {"column": 11}}},
"PortConstraints": {"top.first.in[0]": {"buffers": [{"column": 11, "row": 0}], "not_colocated_nodes": ["top.second"]}},
"GlobalConstraints": {"areaGroup": {"name": "a", "nodeGroup": ["top.*"], "tileGroup": ["(9,0):(13,3)"], "shimGroup": ["9:13"], "exclusive_placement": false}}})x";
    expect_each_key_to_count("rules.aiecst", rules, std::regex(R"re((")([\w.\[\]]+)":)re"),
                             R"("stranger": 1, )",
                             {"check", work_, "--constraints", path("rules.aiecst")});
}

TEST_F(NothingIgnored, EveryKeyOfADesignCounts) {
    const std::string design =
        R"({version: 1, device: vek280, iterations: 2, hardware: {mhz: 1000}, params: {n: 8},
functions: {f: {ports: {in: {kind: input_buffer, bytes: 256, depth: 2}, out: {kind: output_stream}}, program: [{loop: $(n), do: [load in; put out]}]}},
kernels: {k: {function: f, tile: [3, 0], stack: 512}},
shared_buffers: {m: {memory_tile: [3, 0], bytes: 256, ports: {w: {kind: write}, r: {kind: read, repeat: 1}}}},
io: {src: {kind: input_gmio, burst: 64}, dst: {kind: output_plio, bits: 64}},
nets: {"a": {from: src, to: m.w}, "b": {from: m.r, to: k.in}, "c": {from: k.out, to: dst, fifo_depth: 16}},
place: {k.in: [{bank: 1}, {bank: 2}]}, constraints: [{apart: [k.in], halves: all}]})";
    expect_each_key_to_count("design.yaml", design, std::regex(R"(()([\w.]+): )"), "stranger: 1, ",
                             {"run", path("design.yaml"), kPlainRun, "--format=json"});
}

TEST_F(NothingIgnored, AKeyThatIsAllowedButOfNoUseThereIsNamed) {
    EXPECT_THAT(findings_of(check("vector_add", {"constraints=[{apart: [add.a], tiles: [[0, 0]]}]",
                                                 "allocator=spread"})),
                HasSubstr("'tiles' has no effect"));
}

TEST_F(NothingIgnored, ARuleIsHeldOnlyIfItWasChecked) {
    const Reply reply = invoke({"check", "copy", "--set", "io.in.column=9", "--set",
                                "constraints=[{inside: in, columns: [9], channel: 2}]"});
    EXPECT_THAT(reply.out + reply.err, HasSubstr("not tested"));
    EXPECT_THAT(reply.out, testing::Not(HasSubstr("1 constraint held")));
}

TEST_F(NothingIgnored, AnAreaGroupBindsEachKindByItsOwnRanges) {
    judge_group(R"("exclusive_placement": true, "nodeGroup": ["Samples"], "shimGroup": ["11"])", 1);
    judge_group(R"("exclusive_placement": true, "shimGroup": ["10:12"])", 1);
    judge_group(R"("exclusive_placement": true, "shimGroup": ["12:14"])", 0);
    judge_group(R"x("exclusive_placement": true, "tileGroup": ["(11,7):(11,7)"])x", 0);
    judge_group(R"x("exclusive_placement": true, "tileGroup": ["(11,0):(11,0)"])x", 1);
    judge_group(R"x("nodeGroup": ["top.first.in[0]"], "tileGroup": ["(0,0):(1,1)"])x", 1);
    for (const char* range : {R"x("tileGroup": ["(11,0),(11,1)"])x", R"("shimGroup": ["10-12"])"}) {
        write("rules.aiecst", R"({"GlobalConstraints": {"areaGroup": {"nodeGroup": ["*"], )" +
                                  std::string(range) + "}}}");
        EXPECT_THAT(refusal(work_, {"--constraints=" + path("rules.aiecst")}),
                    HasSubstr("is not a range"));
    }
}

TEST_F(NothingIgnored, NamesAreLookedUpInTheDesignAsTheSettingsLeaveIt) {
    const std::string area = write(
        "area.aiecst",
        R"x({"GlobalConstraints": {"areaGroup": {"nodeGroup": ["*"], "tileGroup": ["(0,0):(12,7)"]}}})x");
    check("gmio", {"--with=" + area});
    check("gmio", {"--with=" + area, "params.kernels=8"}, 1);
}

TEST_F(NothingIgnored, AKernelsBufferMayBeListedUnderTheFarEndOfItsNet) {
    const auto in_bank = [&](const char* port, int bank, int status) {
        const std::string rules = fmt::format(
            R"({{"PortConstraints": {{"{}": {{"buffers": [{{"column": 24, "row": 0, "bankId": {}}}]}}}}}})",
            port, bank);
        check("vector_add",
              {"place={add.a: {bank: 1}, add.c: {bank: 2}}",
               "--constraints=" + write("far.aiecst", rules)},
              status);
    };
    in_bank("in_a.out[0]", 1, 0);
    in_bank("in_a.out[0]", 2, 1);
    in_bank("out.in[0]", 2, 0);
    // A build's PLIO has a logical name, and another in its graph.
    judge(R"({"PortConstraints": {"top.dst.in[0]": {"buffers": [{"column": 11, "row": 1}]}}})", 0);
    judge(R"({"PortConstraints": {"top.dst.in[0]": {"buffers": [{"column": 11, "row": 2}]}}})", 1);
}

TEST_F(NothingIgnored, AnOverlayAddsToTheBuildsRulesAndOnlyAWrittenNullRemoves) {
    fs::copy(work_, path("Work"), fs::copy_options::recursive);
    fs::create_directories(path("Work/temp"));
    write("Work/temp/top_aie_constraints.aiecst",
          R"({"NodeConstraints": {"top.first": {"tile": {"column": 12, "row": 0}}}})");
    for (const std::string& name : {path("Work"), path("Work/reports/compiler_report.json")}) {
        check(name, {"--with=" + write("more.yaml", "constraints: [{apart: [top.first.x]}]\n")}, 1);
        check(name, {"--with=" + write("blank.yaml", "constraints:\n# - {apart: [top.first.x]}\n")},
              1);
        check(name, {"--with=" + write("none.yaml", "constraints: null\n")}, 0);
        EXPECT_EQ(figures(name, {"constraints=null",
                                 "--with=" +
                                     write("clock.yaml",
                                           "hardware:\n#  mhz: 900\niterations: 2\n")})["cycle_ps"]
                      .number(),
                  1000);
    }
}

TEST_F(NothingIgnored, ABuildGoesBeforeAnExampleOfItsName) {
    fs::copy(work_, path("fir"), fs::copy_options::recursive);
    const fs::path before = fs::current_path();
    fs::current_path(path(""));
    const Json summary = figures("fir");
    fs::current_path(before);
    EXPECT_EQ(summary["cycles"].number(), figures(work_)["cycles"].number());
}

TEST_F(NothingIgnored, APipeIsReadOnceAndUsed) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const std::string overlay = "iterations: 2\n";
    ASSERT_EQ(::write(ends[1], overlay.data(), overlay.size()), std::ssize(overlay));
    close(ends[1]);
    const Json runs =
        Json(invoke({"compare", "copy", fmt::format("/dev/fd/{}", ends[0]), "--format=json"})
                 .out)["runs"];
    close(ends[0]);
    EXPECT_EQ(runs[1]["summary"]["iterations"].number(), 2);
}

TEST_F(NothingIgnored, AnMlirFunctionIsNotTakenFromTheLibraryByItsName) {
    const std::string design =
        std::regex_replace(contents_of(source_path("configs/examples/mlir/iron_add.mlir")),
                           std::regex("@add"), "@vector_add");
    EXPECT_EQ(
        figures(write("named.mlir", design))["kernels"]["core_0_2.vector_add"]["source"].text(),
        "assumed");
}

TEST_F(NothingIgnored, EachCellOfAPlioFileIsUsedOrRefused) {
    const auto with_file = [&](const std::string& text) {
        return Strings{"iterations=1", "io.in.file=" + write("in.csv", text)};
    };
    EXPECT_THAT(refusal("copy", with_file("CMD,D,D,D,D\nSTALL,1000\nDATA:128,1,2,3,4\n")),
                HasSubstr("in.csv:2:7"));
    EXPECT_THAT(refusal("copy", with_file("CMD,D,D,D,D,\nDATA:128,1,2,3,4,5\n")),
                HasSubstr("in.csv:2:18"));
    // The PL's clock has an edge every 3.2 ns.
    EXPECT_EQ(
        figures(
            "copy",
            with_file("CMD,D,D,D,D,TIME_NS\nDATA:127,1,2,3,4,0\nDATA,1,2,3,4,9600\n"))["io"]["in"]
                                                                                      ["last_ps"]
                                                                                          .number(),
        9'600'000);
    std::string text = "TLAST\n1 2\nTLAST\n1 2\n";
    for (int beat = 0; beat < 127; ++beat) text += "1 2 3 4\n";
    EXPECT_EQ(figures("copy", with_file(text))["io"]["in"]["bytes"].number(), 2048);
}

TEST_F(NothingIgnored, ATracesHeaderMayFollowAComment) {
    const std::string trace = write("reads.csv", "# from the board\naddress,kind\n0x0,R\n0x40,R\n");
    EXPECT_EQ(Json(invoke({"ddr", trace, "--format=json"}).out)["requests"].number(), 2);
}

TEST_F(NothingIgnored, AHugeMapReportIsRefusedByItsLimit) {
    EXPECT_THAT(invoke({"check", write("Map_Report.csv", std::string(50'001, '\n'))}).err,
                HasSubstr("over 50,000 lines"));
}

TEST_F(NothingIgnored, ShimChannelsAreThoseOfTheManuals) {
    const auto on_channels = [&](int first, int second, int out, int status) {
        check("vector_add",
              {fmt::format("io={{in_a: {{column: 24, channel: {}}}, in_b: {{column: 24, channel: "
                           "{}}}, out: {{column: 24, channel: {}}}}}",
                           first, second, out)},
              status);
    };
    on_channels(0, 2, 4, 0);
    on_channels(0, 1, 4, 1);
    on_channels(0, 2, 6, 1);
    const auto gmio_on = [&](int channel) {
        return "--with=" +
               write(
                   "gmio.aiecst",
                   fmt::format(
                       R"({{"NodeConstraints": {{"in0": {{"shim": {{"column": 3, "channel": {}}}}}}}}})",
                       channel));
    };
    check("gmio", {gmio_on(1)});
    check("gmio", {gmio_on(2)}, 1);
}

TEST_F(NothingIgnored, AMemoryTilesEventsHaveTheDriversNames) {
    run("memory_tile",
        {"iterations=1", "--trace=iron", "--window=0:2000", "--max-records=0", kPlainRun});
    EXPECT_THAT(contents_of(path("out/trace.iron.json")), HasSubstr("DMA_MM2S_SEL0_STALLED_LOCK"));
}

TEST_F(NothingIgnored, ASwitchFifoOfAieMlV2HoldsSixteenEntriesOfTwoWords) {
    const auto words_taken = [&](int depth) {
        return run(R"(
device: vek385
functions:
  give: {ports: {s: {kind: output_stream}}, program: [{loop: 250, do: [put s words=4]}]}
  never: {ports: {s: {kind: input_stream}}, program: [nop]}
kernels: {a: {function: give, tile: [4, 0]}, b: {function: never, tile: [5, 0]}}
nets: {s: {from: a.s, to: b.s}}
)",
                   {fmt::format("nets.s.fifo_depth={}", depth)}, 3)["deadlock"][0]["depth"]
            .number();
    };
    EXPECT_EQ(words_taken(16) - words_taken(0), 32);
}

TEST_F(NothingIgnored, AnExportKeepsChannelsAndGivesDistinctLegalNames) {
    const std::string design = R"(
device: vck190
kernels: {滤波: {function: copy, tile: [10, 0]}, 均衡: {function: copy, tile: [12, 0]}}
io: {class: {kind: input_plio, column: 11, channel: 4}, 2nd: {kind: input_plio}, a/b: {kind: output_plio}, a_b: {kind: output_plio}}
nets: {p: {from: class, to: 滤波.in}, q: {from: 滤波.out, to: a/b}, r: {from: 2nd, to: 均衡.in}, s: {from: 均衡.out, to: a_b}}
)";
    ASSERT_EQ(
        invoke(arguments("place", design, {"--budget=1", "--pin", "--out=" + path("p")})).status,
        0);
    const std::string code = contents_of(path("p/placement.adf.h"));
    const std::regex named(R"(location<(?:kernel|PLIO)>\(([A-Za-z_]\w*)\))");
    std::set<std::string> names;
    for (std::sregex_iterator name(code.begin(), code.end(), named), end; name != end; ++name)
        names.insert(name->str(1));
    EXPECT_EQ(names.size(), 6U) << code;
    EXPECT_FALSE(names.contains("class"));
    EXPECT_THAT(code, HasSubstr("shim(11, 4)"));
    EXPECT_EQ(
        Json(contents_of(path("p/placement.aiecst")))["NodeConstraints"]["class"]["shim"]["channel"]
            .number(),
        4);
}

}  // namespace
}  // namespace aiestall::test
