#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

const std::string kGood = R"(version: 1
device: vck190
params: {n: 64}
functions:
  f:
    ports:
      a: {kind: input_buffer, bytes: $(n * 32)}
      t: {kind: table, bytes: 256}
    program:
      - loop: $(n)
        do: [load a; load t step=0]
kernels:
  k: {function: f, tile: [24, 0]}
io:
  in: {kind: input_plio, bits: 128}
nets:
  x: {from: in, to: k.a}
place:
  k.a: [{address: 0x0}, {address: 0x2000}]
  k.t: {address: 0x4000}
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos;
         at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

using BadInput = Workspace;

TEST_F(BadInput, EachFaultHasItsLineItsColumnAndItsWords) {
    const std::vector<std::array<std::string, 4>> faults{
        {"params:", "parms:", "3:1", "did you mean 'params'?"},
        {"bits: 128", "bits: 128, bits: 64", "15:37", "repeated"},
        {"vck190", "vck19", "2:9", "did you mean 'vck190'?"},
        {"version: 1", "version: 2", "1:10", "cannot read version 2"},
        {"function: f", "function: fri", "13:17", "did you mean 'fir'?"},
        {"to: k.a", "to: k.b", "17:21", "no port 'b'"},
        {"loop: $(n)", "loop: $(m)", "10:17", "unknown name 'm'"},
        {"loop: $(n)", "loop: $(n / 0)", "10:19", "division by zero"},
        {"bits: 128", "bits: 256", "15:32", "out of range"},
        {"[24, 0]", "[50, 0]", "13:26", "off the array"},
        {"0x4000", "0x2400", "20:8", "overlaps 'k.a.pong'"},
        {"0x4000", "0x4004", "20:8", "misaligned"},
        {"0x4000", "0x7FF0", "20:8", "does not fit"},
        {"{address: 0x4000}", "{tile: [25, 0]}", "20:8", "out of reach"},
        {"{address: 0x2000}", "{tile: [24, 1]}", "19:25", "out of reach of the DMA"},
        {"[{address: 0x0}, {address: 0x2000}]", "{address: 0}", "19:3", "overlap"},
        {"tile: [24, 0]", "tile: [24, 0], heap: 40000", "13:3",
         "'k.system' (41056 bytes) does not fit"},
        {"step=0", "step=32", "11:22", "outside 't'"},
        {"step=0", "step=0 at=4", "11:22", "misaligned"},
        {"load a;", "load a; load stack;", "11:34", "at most 2 loads"},
        {"load a;", "lod a;", "11:14", "did you mean 'load'?"},
        {"load a; load t", "load a resource=b; load t resource=b", "11:33",
         "resource=b is used twice"},
        {"  x: {from: in, to: k.a}\n", "  {}\n", "13:3", "'k.a' is not connected"},
    };
    for (const auto& [from, to, place, words] : faults) {
        const std::string message = refusal(replaced(kGood, from, to));
        EXPECT_THAT(message, HasSubstr("design.yaml:" + place + ": error: "));
        EXPECT_THAT(message, HasSubstr(words));
    }
}

TEST_F(BadInput, AFilesFaultsComeAllAtOnce) {
    const std::string message = refusal(replaced(
        replaced(replaced(kGood, "bits:", "bitz:"), "[24, 0]", "[24, 8]"), "0x4000", "-1"));
    EXPECT_THAT(message, testing::ContainsRegex(":13:.*:15:.*:20:"));
}

TEST_F(BadInput, ATileHasOnlySoManyLocksChannelsAndDescriptors) {
    EXPECT_THAT(refusal(kGood, {"hardware.locks=1"}),
                HasSubstr("too many locks in tile [24, 0]: it has 1, and 2 are needed"));
    EXPECT_THAT(refusal(kGood, {"hardware.dma_descriptors=1"}),
                HasSubstr("too many DMA descriptors"));
    EXPECT_THAT(refusal("vector_add", {"hardware.dma_channels=1"}),
                HasSubstr("too many S2MM DMA channels"));
    EXPECT_THAT(refusal(kGood, {"hardware.dma_channels=0", "place=null"}),
                HasSubstr("too many DMA channels"));
    EXPECT_THAT(
        refusal("vector_add", {"hardware.plio_inputs=3", "io.in_a.column=7", "io.in_b.column=7"}),
        HasSubstr("too many PLIO channels in column 7"));
    EXPECT_THAT(refusal(kGood, {"functions.f.ports.s={kind: static, bytes: 1028}"}),
                HasSubstr("heap: 1028"));
}

TEST_F(BadInput, WhatServesOnlyMlirIsRefusedElsewhere) {
    EXPECT_THAT(refusal(kGood, {"allocator=bank_aware"}), HasSubstr("for an MLIR design"));
    EXPECT_THAT(refusal(kGood, {"--case=1"}), HasSubstr("cases of an .mlir file"));
}

TEST_F(BadInput, ABadCommandLineGetsTheNearestRightWord) {
    EXPECT_THAT(invoke({"rnu", "fir"}).err, HasSubstr("did you mean 'run'?"));
    EXPECT_THAT(refusal("fir", {"--max-cycle=4"}), HasSubstr("did you mean '--max-cycles'?"));
    EXPECT_THAT(refusal("fir", {"--max-cycles=-4"}), HasSubstr("cannot be '-4'"));
    EXPECT_THAT(refusal("vector_ad"), HasSubstr("did you mean 'vector_add'?"));
    EXPECT_THAT(refusal("fir", {"iterations"}), HasSubstr("PATH=VALUE"));
    EXPECT_THAT(refusal("fir", {"--out=" + write("file", "")}), HasSubstr("cannot write here"));
    EXPECT_EQ(invoke({}).status, 2);
}

TEST_F(BadInput, TextThatIsNoDesignIsRefused) {
    for (const std::string& text :
         Strings{"\n", "- a\n", "a: [\n", "a: *b\n", std::string("\0\1\n", 3), "a: &x [*x]\n",
                 std::string(100'000, '[') + "\n"}) {
        EXPECT_THAT(refusal(text), HasSubstr("design.yaml"));
    }
}

TEST_F(BadInput, AFileAsPeopleSaveItReadsLikeTheCleanOne) {
    const auto summary = [&](const std::string& text) {
        return invoke(arguments("run", text, {"--format=json"})).out;
    };
    const std::string clean = summary(kGood);
    ASSERT_THAT(clean, HasSubstr("finished"));
    std::string utf16 = "\xFF\xFE";
    for (const char letter : kGood) utf16 += {letter, '\0'};
    for (const std::string& text :
         {"\xEF\xBB\xBF" + kGood, replaced(kGood, "\n", "\r\n"),
          replaced(kGood, "vck190", "VCK190"), utf16,
          replaced(kGood, "input_buffer", "Input_Buffer"), replaced(kGood, "load", "LOAD"),
          replaced(kGood, ": ", ":\xC2\xA0")}) {
        EXPECT_EQ(summary(text), clean);
    }
}

TEST_F(BadInput, ASettingWithAMisspeltNameSuggestsTheRightOne) {
    EXPECT_THAT(refusal("vector_add", {"kernels.ad.tile=[3, 3]"}),
                testing::AllOf(HasSubstr("the design has no 'ad' under 'kernels'"),
                               HasSubstr("did you mean 'add'?")));
    EXPECT_THAT(refusal("vector_add", {"io.nowhere.mhz=300"}),
                HasSubstr("the design has no 'nowhere' under 'io'"));
    EXPECT_THAT(refusal("vector_add", {"kernels.add.tile=[3, 300]"}),
                testing::Not(HasSubstr("a new one")));
}

TEST_F(BadInput, APlioFileGivesItsBeatsAndPausesOrItsBadLine) {
    const std::string through =
        "device: vck190\nio: {in: {kind: input_plio, mhz: 250, file: in.txt}, out: {kind: "
        "output_plio, mhz: 250}}\nnets: {x: {from: in, to: out}}\n";
    const auto beats = [&](const std::string& text) {
        write("in.txt", text);
        run(through);
        const std::vector<Row> rows = table("out.beats.csv");
        std::string seen;
        for (const Row& row : rows)
            seen +=
                std::to_string(std::stoi(row.at("TIME_NS")) - std::stoi(rows[0].at("TIME_NS"))) +
                (row.at("TLAST") == "1" ? "! " : " ");
        return seen;
    };
    EXPECT_EQ(beats("1 2 \n\n3 4\nTLAST\n5 6"), "0 4 8! ");
    EXPECT_EQ(beats("\xEF\xBB\xBF"
                    "1\t2\r\ntlast\r\n3\t4\r\n"),
              "0 4! ");
    EXPECT_EQ(
        beats("CMD, D, TLAST, TKEEP\nDATA, 3, 0, -1\nCOMMENT, x\nSTALL:10\nDATA:2, 5, 1, -1\n"),
        "0 44! 48! ");
    EXPECT_EQ(beats("cmd;d;tlast\ndata;3;0\nstall\ndata;4;1\n"), "0 8! ");
    write("in.txt", "1\n2\nthree\n");
    EXPECT_THAT(refusal(through), HasSubstr("in.txt:3:"));
}

}  // namespace
}  // namespace aiestall::test
