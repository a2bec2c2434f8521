#include <boost/algorithm/string.hpp>

#include "testbench/support/code_cases.h"

namespace aiestall::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using KernelCommand = CodeWorkspace;

/// 3 + 2 * `passes` + 6 cycles. Its two loads are a pair, and its store has a cycle to itself.
std::string pairs(const std::string& passes = "#100") {
    return function(
        hardware_loop(passes, "vlda wl0, [p0], #32; vldb wl1, [p1], #32", "vst wl0, [p2], #32"));
}

/// It skips ten bundles if the word at p0 is not 0, and takes 7 + 6 + 10 + 6 cycles if it is.
std::string branch_on_data(const std::string& name = "f") {
    return function("lda r1, [p0, #0]\n" + nops(6) + jump("jnz r1, #.Lend") + nops(10) + ".Lend:",
                    name);
}

/// `f` takes 2 + 6 + 7 + 6 cycles, beside those of the routine.
std::string calling(const std::string& routine) {
    return function("paddb [sp], #32\nst lr, [sp, #-4]\n" + jump("jl #" + routine) +
                    "lda lr, [sp, #-4]\n" + nops(6));
}

TEST_F(KernelCommand, CountsCyclesLoopsAccessesAndPairs) {
    for (const Isa isa : {Isa::aie2, Isa::aie2p}) {
        for (const Json& found : in_every_form(pairs(), {}, isa)) {
            EXPECT_EQ(found["cycles"].number(), 209);
            EXPECT_EQ(found["stall_cycles"].text(), "");
            EXPECT_EQ(found["loops"][0]["passes"].number(), 100);
            EXPECT_EQ(found["loops"][0]["initiation_interval"].number(), 2);
            EXPECT_EQ(found["accesses"][0]["load_a"].number(), 100);
            EXPECT_EQ(found["accesses"][1]["load_b"].number(), 100);
            EXPECT_EQ(found["accesses"][2]["store"].number(), 100);
            EXPECT_EQ(found["accesses"][2]["last_byte"].number(), 3199);
            ASSERT_EQ(found["pairs"].size(), 1U);
            EXPECT_THAT(found["pairs"][0]["pointers"].texts(), ElementsAre("p0", "p1"));
            EXPECT_EQ(found["pairs"][0]["stall_cycles_if_shared"].number(), 100);
        }
    }
}

TEST_F(KernelCommand, StallsOnlyWhileBothPointersAreInOneBank) {
    // p0 crosses into the second bank, where p1 is, after 0x400 / 32 = 32 passes.
    for (const Json& found : in_every_form(pairs(), {"p0=0x3C00", "p1=0x6000", "p2=0xC000"})) {
        EXPECT_EQ(found["stall_cycles"].number(), 68);
        EXPECT_EQ(found["listing"][3]["stall_cycles"].number(), 68);
        EXPECT_EQ(found["conflicts"][0]["bank"].number(), 1);
    }
    const std::string file = write("f.s", pairs());
    EXPECT_EQ(study(file, {"P0=0x73C00", "p1=0x6000", "p2=0xC000"})["stall_cycles"].number(), 68);
    EXPECT_EQ(study(file, {"p0=0x63C00", "p1=0x6000", "p2=0xC000"})["stall_cycles"].number(), 0);
    EXPECT_THAT(
        kernel(file, {"p0=0x3C00", "p1=0x6000", "p2=0xC000"}).out,
        AllOf(HasSubstr("68 cycles on memory, for 277 in all"), HasSubstr("* 68  vlda wl0")));
    EXPECT_THAT(kernel(file, {"p0=0x400"}).out,
                HasSubstr("unknown; give --arg p1=ADDRESS --arg p2=ADDRESS"));
    EXPECT_THAT(kernel(file, {"p0=0xFF00"}).err, HasSubstr("p0 leaves its memory"));
}

TEST_F(KernelCommand, TheBundledMultiplyHasItsCountsByHand) {
    // 128 tiles of 29 bundles, with 9 bundles before them and 6 after. Each has 16 pairs of loads.
    const std::string source = contents_of(source_path("configs/examples/mlir/iron_matmul.s"));
    for (const Json& found : in_every_form(boost::replace_all_copy(source, "matmul", "f"),
                                           {"p0=0x400", "p1=0x2400", "p2=0x8000"})) {
        EXPECT_EQ(found["cycles"].number(), 9 + 128 * 29 + 6);
        EXPECT_EQ(found["stall_cycles"].number(), 128 * 16);
        EXPECT_EQ(found["accesses"][0]["last_byte"].number(), 64 * 64 * 2 - 1);
    }
    EXPECT_THAT(invoke({"kernel", "iron_matmul.s"}).out, HasSubstr("1 function for AIE2"));
}

TEST_F(KernelCommand, TakesNumbersInRegistersOnTheStackAndInMemory) {
    const auto cycles = [&](const std::string& load, const std::string& argument) {
        const std::string source = function(load + '\n' + nops(6) + hardware_loop("r1", "", "nop"));
        return study(write("f.s", source), {argument})["cycles"].number();
    };
    EXPECT_EQ(cycles("nop", "r1=10"), 7 + 3 + 10 + 6);
    EXPECT_EQ(cycles("lda r1, [sp, #-8]", "sp-8=20"), 7 + 3 + 20 + 6);
    EXPECT_EQ(cycles("lda r1, [p3, #8]", "p3[2]=30"), 7 + 3 + 30 + 6);
}

TEST_F(KernelCommand, NamesTheArgumentThatALoopCountLacks) {
    const Json found = study(write("f.s", pairs("r2")));
    EXPECT_EQ(found["certainty"].text(), "unknown");
    EXPECT_EQ(found["cycles"].text(), "");
    EXPECT_THAT(findings_of(found), HasSubstr("--arg r2=N"));
}

TEST_F(KernelCommand, CallsAFigureAnEstimateUntilItsBranchIsSettled) {
    const std::string file = write("f.s", calling("__mulsf3") + branch_on_data("__mulsf3"));
    const Json guessed = study(file);
    EXPECT_EQ(guessed["cycles"].text(), "");
    EXPECT_EQ(guessed["estimate"]["cycles"].number(), 21 + 29);
    EXPECT_THAT(findings_of(guessed), AllOf(HasSubstr("'__mulsf3' branches on data, at PC 0x1c0"),
                                            HasSubstr("{__mulsf3+0x70: taken}")));
    EXPECT_EQ(study(file, {"--set=functions.f.branches={__mulsf3+0x70: taken}"})["cycles"].number(),
              21 + 19);
    EXPECT_EQ(study(file, {"--set=functions.f.branches={0x1c0: not_taken}"})["cycles"].number(),
              21 + 29);
    EXPECT_EQ(study(file, {"--set=functions.__mulsf3.cycles=100"})["cycles"].number(), 21 + 100);
    EXPECT_THAT(findings_of(study(file, {"--set=functions.f.branches={0x10: taken}"})),
                HasSubstr("no branch on data is met at '0x10'"));
}

TEST_F(KernelCommand, RunsALoopOnDataAsOftenAsTheOverlaySays) {
    const std::string file =
        write("f.s", function(".Lpass:\nlda r1, [p0], #4\n" + nops(6) + jump("jnz r1, #.Lpass")));
    EXPECT_EQ(study(file)["certainty"].text(), "unknown");
    EXPECT_EQ(study(file, {"--set=functions.f.branches={f+0x70: 9}"})["cycles"].number(),
              9 * 13 + 6);
}

TEST_F(KernelCommand, KeepsAHardwareLoopAcrossARoutineThatHasNoCode) {
    const std::string source = function(
        "mov r16, lr\n" + hardware_loop("#5", jump("jl #add_floats"), "nop") + "mov lr, r16");
    const std::string file = write("f.o", assemble_object(source, Isa::aie2));
    EXPECT_THAT(findings_of(study(file)), HasSubstr("calls 'add_floats'"));
    EXPECT_EQ(study(file, {"--set=functions.add_floats.cycles=50"})["cycles"].number(),
              4 + 5 * (7 + 50) + 7);
}

TEST_F(KernelCommand, EstimatesACallThatItsSoftFloatsMakeTooLongToRun) {
    const std::string routine = function(
        "lda r1, [p0, #0]\n" + nops(6) + jump("jnz r1, #.Lend") + nops(981) + ".Lend:", "__addsf3");
    const std::string source =
        function("mov r17, lr\nmovxm r16, #20000\n.Lpass:\nadd r16, r16, #-1\n" +
                 jump("jl #__addsf3") + jump("jnz r16, #.Lpass") + "mov lr, r17");
    EXPECT_EQ(study(write("f.s", source + routine))["estimate"]["cycles"].number(),
              2 + 20000 * (13 + 1000) + 7);
}

TEST_F(KernelCommand, CountsAccessesWhoseAddressIsData) {
    const std::string lookup = "lda p3, [p0], #4\n" + nops(6);
    for (const Json& found :
         in_every_form(function(hardware_loop("#4", lookup, "lda r1, [p3, #0]")), {"p0=0"})) {
        EXPECT_EQ(found["cycles"].number(), 3 + 4 * 8 + 6);
        EXPECT_THAT(findings_of(found), HasSubstr("4 accesses whose address depends on data"));
    }
}

constexpr const char* kListing = R"(
f.o:	file format elf32-aie

Disassembly of section .text.f:

00000000 <f>:
       0: 15 01 00 00 00 00    	j	#0x0
			00000000:  R_AIE_1	.LBB0_1
       6: 01 00        	nop
       8: 01 00        	nop
       a: 01 00        	nop
       c: 01 00        	nop
       e: 01 00        	nop
      10: 01 00        	nop

00000012 <.LBB0_1>:
      12: 19 18 00 10  	ret	lr
      16: 01 00        	nop
      18: 01 00        	nop
      1a: 01 00        	nop
      1c: 01 00        	nop
      1e: 01 00        	nop
)";

TEST_F(KernelCommand, ReadsAListingHoweverItWasSaved) {
    std::string wide = "\xFF\xFE";
    for (const char letter : std::string(kListing)) wide += {letter, '\0'};
    for (const std::string& text :
         {std::string(kListing), "\xEF\xBB\xBF" + std::string(kListing), wide,
          boost::replace_all_copy(std::string(kListing), "\n", "\r\n"),
          boost::replace_all_copy(std::string(kListing), "\t", "    ")}) {
        const Json found = study(write("f.txt", text));
        EXPECT_EQ(found["cycles"].number(), 12);
        EXPECT_EQ(found["listing"][7]["pc"].number(), 0x12);
    }
}

TEST_F(KernelCommand, WorksOutTheArithmeticOfHandWrittenAssembly) {
    const std::string source =
        ".set ROWS, 3\n" +
        function(hardware_loop("#ROWS * (2 + 2)", "", "VLDA WL0, [P0], #4*4 * 2"));
    EXPECT_EQ(study(write("f.s", source))["accesses"][0]["last_byte"].number(), 12 * 32 - 1);
}

TEST_F(KernelCommand, RefusesAnElfThatIsCutForeignOrForAnotherGeneration) {
    const std::string elf = link_elf(pairs(), Isa::aie2);
    const auto with = [&](std::size_t offset, char byte) {
        std::string changed = elf;
        changed[offset] = byte;
        return write("f.elf", changed);
    };
    for (std::size_t length = 4; length < elf.size(); length += 13)
        EXPECT_THAT(kernel_refusal(write("f.elf", elf.substr(0, length))), HasSubstr("cut short"))
            << length;
    EXPECT_THAT(kernel_refusal(with(19, 0)), HasSubstr("not for an AI Engine"));
    EXPECT_THAT(kernel_refusal(with(36, 1)), HasSubstr("AIE1"));
    EXPECT_THAT(kernel_refusal(write("f.elf", elf), {"--set=device=npu2"}),
                HasSubstr("code for AIE2, but the device's cores are AIE2P"));
}

TEST_F(KernelCommand, NamesAnOperationThatTheTablesLackWithItsPcAndBytes) {
    std::string elf = link_elf(function("nop\ndone"), Isa::aie2);
    elf.replace(elf.find(encode_bundle("done", Isa::aie2)), 4, "\x19\xff\xff\x1f");
    EXPECT_THAT(
        kernel_refusal(write("f.elf", elf)),
        AllOf(HasSubstr("PC 0x2 in 'f'"), HasSubstr("19 ff ff 1f"), HasSubstr("llvm-objdump")));
}

TEST_F(KernelCommand, RefusesBadTextAtItsLine) {
    const auto refusal = [&](const std::string& text, const Strings& options = {}) {
        return kernel_refusal(write("f.s", text), options);
    };
    EXPECT_THAT(refusal(function("nop\nvlda x0, [p0], #64"), {"--set=device=npu1"}),
                HasSubstr("f.s:3:1: error: this is code for AIE2P"));
    EXPECT_THAT(refusal(function("mov.u20 r0, #1")),
                AllOf(HasSubstr("f.s:2:1"), HasSubstr("AIE1")));
    EXPECT_THAT(refusal(function("nop\nfrob r0")),
                AllOf(HasSubstr("f.s:3:1"), HasSubstr("'frob r0'")));
    EXPECT_THAT(refusal(function("", "fn")), HasSubstr("has no function 'f'"));
    EXPECT_THAT(refusal("f:\nnop\nret lr\nnop\n"),
                AllOf(HasSubstr("f.s:4:1"), HasSubstr("without having returned")));
    EXPECT_THAT(refusal(pairs("r0"), {"r0=0"}), HasSubstr("a hardware loop has the count 0"));
    EXPECT_THAT(refusal(function(".Lagain:\n" + jump("j #.Lagain"))),
                AllOf(HasSubstr("in 'f'"), HasSubstr("endless loop")));
    EXPECT_THAT(
        refusal(boost::erase_first_copy(std::string(kListing), "       8: 01 00        \tnop\n")),
        AllOf(HasSubstr("f.s:10:1"), HasSubstr("lines are missing")));
}

TEST_F(KernelCommand, TheSeedsOfTheFuzzerAreOurKernelsAssembled) {
    const std::map<std::string, std::string> seeds{
        {"work.o", assemble_object(code_case("work.s"), Isa::aie2)},
        {"fifos.o", assemble_object(code_case("fifos.s"), Isa::aie2p)},
        {"work.elf", link_elf(code_case("work.s") + ".data\n.word 1\n", Isa::aie2,
                              {{"x0", 0x74000}, {".data", 0x7F000}})}};
    for (const auto& [name, bytes] : seeds) {
        const std::string seed = source_path("testbench/fuzz/seeds/elf/" + name);
        if (std::filesystem::exists(seed) && contents_of(seed) == bytes) continue;
        std::filesystem::copy_file(write(name, bytes), name,
                                   std::filesystem::copy_options::overwrite_existing);
        ADD_FAILURE() << "replace " << seed << " with " << std::filesystem::absolute(name);
    }
}

}  // namespace
}  // namespace aiestall::test
