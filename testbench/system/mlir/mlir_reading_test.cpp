#include <fmt/format.h>

#include "testbench/support/mlir_cases.h"

namespace aiestall::test {
namespace {

using testing::AllOf;
using testing::IsSupersetOf;
using Addresses = std::map<std::string, double>;

class MlirReading : public MlirWorkspace {
protected:
    void expect_same_run(const std::string& name, const std::vector<Replacements>& spellings) {
        const Json plain = run(mlir_case(name), {kInstantHost});
        for (const Replacements& edits : spellings) {
            SCOPED_TRACE(edits.front().second);
            const Json summary = run(edited(mlir_case(name), edits), {kInstantHost});
            EXPECT_EQ(summary["cycles"].number(), plain["cycles"].number());
            EXPECT_EQ(bytes_by_channel(summary), bytes_by_channel(plain));
            EXPECT_EQ(findings_of(summary), "");
        }
    }
};

TEST_F(MlirReading, EverySpellingOfALoweredDesignRunsAlike) {
    const std::pair<std::string, std::string> constants{
        "%shim = aie.tile",
        "%one = arith.constant 1 : i32\n%len = arith.constant 64 : i32\n%shim = aie.tile"};
    expect_same_run(
        "lowered",
        {{{">, 0, 64)", "> offset = 0 len = 64)"}},
         {{">, 0, 64)", "> offset = 0 len = 64 sizes = [2, 32] strides = [32, 1])"}},
         {{">, 0, 64)", "> offset = 0 len = %len)"}, constants},
         {{">, 0, 64)",
           ">, 0, 0x40, [<size = 2, stride = 32>, <size = 32, stride = 1>]) {bd_id = 0 : i32}"}},
         {{">, 0, 64)", ">)"}},
         {{"Release, 1)", "Release, %one)"}, constants},
         {{"aie.use_lock(%x_room, Release, 1)",
           "%n = arith.divui %len, %len : i32\naie.use_lock(%x_room, Release, %n)"},
          constants},
         {{"Release, 1)", "\"Release\")"}},
         {{"(%shim, MM2S, 0)", "(MM2S, 0, 0)"}, {"(%shim, S2MM, 0)", "(S2MM, 0, 0)"}},
         {{"aie.runtime_sequence", "aiex.runtime_sequence"}},
         {{"aie.runtime_sequence", "func.func @sequence"},
          {"symbol = @out}", "symbol = @out}\nreturn"}},
         {{"_nd(%", "_nd(0, 0, %"}, {"[0, 0, 0, 1]", "[0, 0, 0]"}},
         {{"aiex.npu.dma_wait {symbol = @out}",
           "aiex.npu.sync {channel = 0 : i32, column = 0 : i32, direction = 0 : i32, row = 0 : "
           "i32}"}},
         {{" attributes {link_with = \"work.o\"}", ""},
          {"  }\n  aie.runtime", "  } {link_with = \"work.o\"}\n  aie.runtime"}},
         {{"%x_room = aie.lock(%t, 0) {init = 2 : i32, sym_name = \"x_room\"}",
           "aie.lock @x_room(%t, 0) {init = 2 : i32}"},
          {"%x_room", "@x_room"},
          {"%x0 = aie.buffer(%t) {sym_name = \"x0\"}",
           "aie.buffer @x0(%t) : memref<64xi32>\n%x0 = aie.get_buffer @x0"}},
         {{"aie.device(npu1) {",
           "#loc = loc(\"a.py\":1:2)\nmodule @m { aie.device(NPUDEVICE) @main {"},
          {"aie.tile(0, 2)", "aie.tile(0, 2) loc(#loc)"},
          {"  }\n}\n", "  }\n}}\n"}},
         {{"aie.use_lock", "AIE.useLock"}, {"S2MM", "s2mm"}},
         {{"\n", "\r\n"}, {"// Eight", "\xEF\xBB\xBF//"}, {"  ", "\t"}}});
}

TEST_F(MlirReading, TracingAndLoadingChangeNothing) {
    expect_same_run(
        "fifos",
        {{{"aie.core(%t)",
           R"(aie.packet_flow(1) { aie.packet_source<%t, Trace : 0> aie.packet_dest<%shim, DMA : 1> }
aie.shim_dma_allocation @trace(%shim, S2MM, 1)
aie.core(%t))"},
          {"%b: memref<512xi32>) {",
           "%b: memref<512xi32>) { aiex.npu.load_pdi {device_ref = @main}"},
          {"aiex.npu.dma_wait",
           R"(aiex.npu.dma_memcpy_nd(%b[0, 0, 0, 0][1, 1, 1, 8][0, 0, 0, 1]) {metadata = @trace} : memref<512xi32>
aiex.npu.dma_wait)"}}});
}

TEST_F(MlirReading, AShimAllocationGivesItsTransfersTheirHeader) {
    const Json summary = run(edited(
        mlir_case("lowered"),
        {{"aie.flow(%shim, DMA : 0, %t, DMA : 0)",
          "aie.packet_flow(7) { aie.packet_source<%shim, DMA : 0> aie.packet_dest<%t, DMA : 0> }"},
         {"(%shim, MM2S, 0)", "(%shim, MM2S, 0, <pkt_type = 0, pkt_id = 7>)"}}));
    EXPECT_EQ(bytes_by_channel(summary)["core_0_2.S2MM0"], 2048);
}

TEST_F(MlirReading, AFifosEndsMayDifferInTypeAndSpillIntoTheNextMemoryTile) {
    const Json buffers = check(on_one_tile(R"(%m = aie.tile(0, 1)
aie.objectfifo @f(%m, {%t}, 2) : !aie.objectfifo<memref<96000xi32>> -> !aie.objectfifo<memref<10xi32>>)"))
        ["buffers"];
    EXPECT_EQ(buffers["f_cons_buff_0"][0]["bytes"].number(), 40);
    EXPECT_EQ(buffers["f_buff_0"][0]["mlir_tile"].texts(), (Strings{"0", "1"}));
    EXPECT_EQ(buffers["f_buff_1"][0]["mlir_tile"].texts(), (Strings{"1", "1"}));
}

TEST_F(MlirReading, AFaultyConnectionIsRefusedBeforeRoutesAreFollowed) {
    EXPECT_THAT(refusal(edited(mlir_case("switchboxes"), {{"East : 2", "Eest : 2"}})),
                HasSubstr("edited.mlir:10:"));
}

TEST_F(MlirReading, AValueThatHasLeftItsLoopIsRefused) {
    const std::string design = on_one_tile(R"(aie.core(%t) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 1000 : index
  scf.for %i = %c0 to %n step %c1 { %twice = arith.addi %i, %i : index }
  scf.for %k = %c0 to %twice step %c1 { }
  aie.end
})");
    EXPECT_THAT(refusal(design), AllOf(HasSubstr("tile.mlir:3:"), HasSubstr("outside the loop")));
}

TEST_F(MlirReading, ALinkMayLeaveItsOffsetsOut) {
    const auto cycles_with = [&](const std::string& offsets) {
        return run(edited(mlir_case("fifos"), {{"aie.objectfifo @in(%shim, {%t}",
                                                "%m = aie.tile(0, 1)\naie.objectfifo @far(%shim, "
                                                "{%m}, 2) : !aie.objectfifo<memref<64xi32>>\n"
                                                "aie.objectfifo.link [@far] -> [@in] " +
                                                    offsets + "\naie.objectfifo @in(%m, {%t}"},
                                               {"metadata = @in", "metadata = @far"}}))["cycles"]
            .number();
    };
    EXPECT_EQ(cycles_with("()"), cycles_with("([] [])"));
}

TEST_F(MlirReading, AFileWithSeveralCasesNeedsOneToBeChosen) {
    const std::string file =
        write("two.mlir", contents_of(mlir_case("fifos")) + "// -----\n%t = aie.tile(1, 99)\n");
    EXPECT_THAT(refusal(file), AllOf(HasSubstr("has 2 cases"), HasSubstr("--case N, from 1 to 2")));
    EXPECT_THAT(refusal(file, {"--case=3"}), HasSubstr("from 1 to 2"));
    EXPECT_THAT(refusal(file, {"--case=2"}), HasSubstr("two.mlir:29:"));
    run(file, {"--case=1"});
}

TEST_F(MlirReading, AProjectFolderMeansItsLoweredFile) {
    std::filesystem::create_directory(path("aie.mlir.prj"));
    EXPECT_THAT(refusal(path("aie.mlir.prj")), HasSubstr("no input_with_addresses.mlir"));
    write("aie.mlir.prj/input_with_addresses.mlir", contents_of(mlir_case("lowered")));
    EXPECT_EQ(run(path("aie.mlir.prj") + '/')["io"]["out"]["bytes"].number(), 2048);
}

TEST_F(MlirReading, AnUnknownOperationIsSkippedOnlyIfItCannotMatter) {
    const auto with = [&](const std::string& line) {
        return edited(mlir_case("lowered"), {{"  ^again:\n", "  ^again:\n" + line + '\n'}});
    };
    EXPECT_THAT(findings_of(run(with("test.note {text = \"}\"}"))),
                AllOf(HasSubstr("edited.mlir:48:1"), HasSubstr("'test.note' is skipped")));
    for (const std::string line :
         {"aie.wait_a_while", "test.fill %x0 : memref<64xi32>", "test.loop { aie.end }"})
        EXPECT_THAT(refusal(with(line)),
                    AllOf(HasSubstr("edited.mlir:48:1"), HasSubstr("could affect timing")));
}

TEST_F(MlirReading, AFaultIsGivenWithItsLine) {
    const std::vector<std::tuple<std::string, std::string, int>> faults{
        {"aie.tile(0, 2)", "aie.tile(9, 2)", 4},
        {"aie.tile(0, 2)", "aie.logical_tile<CoreTile>(9, ?)", 4},
        {"device(npu1)", "device(npu3)", 2},
        {"sym_name = \"x1\"", "sym_name = \"x0\"", 6},
        {"\"y0\"} : memref<64xi32>", "\"y0\"} : memref<?xi32>", 7},
        {"aie.next_bd ^pong", "aie.next_bd ^pang", 24},
        {"@work(%x1", "@work(%x2", 55},
        {"metadata = @in", "metadata = @inn", 61}};
    for (const auto& [before, after, line] : faults) {
        EXPECT_THAT(refusal(edited(mlir_case("lowered"), {{before, after}})),
                    AllOf(HasSubstr(fmt::format("edited.mlir:{}:", line)), HasSubstr("hint:")));
    }
}

TEST_F(MlirReading, NoBeginningOfAFileCrashesOrPassesForAllOfIt) {
    const std::string text = contents_of(mlir_case("split_and_join"));
    for (std::size_t length = 0; length + 2 < text.size(); length += 37)
        EXPECT_THAT(refusal(write("cut.mlir", text.substr(0, length))), HasSubstr("cut.mlir"));
}

// The bank-aware scheme deals the largest first round the banks; the sequential one packs them so.
TEST_F(MlirReading, BothAllocatorsStartAfterTheStack) {
    const std::string design = on_one_tile(R"(%a = aie.buffer(%t) {sym_name = "a"} : memref<10xi8>
%b = aie.buffer(%t) {sym_name = "b"} : memref<100xbf16>
%c = aie.buffer(%t) {sym_name = "c"} : memref<2x25xi16, 2>
aie.core(%t) { aie.end } {stack_size = 2048 : i32})");
    EXPECT_THAT(addresses_in(check(design)),
                IsSupersetOf(Addresses{{"b", 2048}, {"c", 16384}, {"a", 32768}}));
    EXPECT_THAT(addresses_in(check(design, {"allocator=sequential"})),
                IsSupersetOf(Addresses{{"b", 2048}, {"c", 2048 + 224}, {"a", 2048 + 224 + 128}}));
}

TEST_F(MlirReading, TheDefaultAllocatorSaysWhenItFallsBackOrDropsABank) {
    const std::string large =
        on_one_tile("%a = aie.buffer(%t) {mem_bank = 2 : i32} : memref<16385xi8>");
    EXPECT_EQ(rules_in(check(large), "warning"), (Strings{"fallback", "bank_dropped"}));
    EXPECT_EQ(rules_in(check(large, {"allocator=bank_aware"}, 1), "error"), Strings{"no_room"});
    const std::string stale =
        on_one_tile("%a = aie.buffer(%t) {address = 64 : i32, mem_bank = 2 : i32} : memref<8xi8>");
    EXPECT_EQ(addresses_in(check(stale))["_anonymous0"], 64);
    EXPECT_EQ(rules_in(check(stale, {"allocator=bank_aware"}, 1), "error"),
              Strings{"bank_mismatch"});
    EXPECT_THAT(refusal(stale), HasSubstr("nothing to simulate"));
}

TEST_F(MlirReading, AnotherDialectsAttributeMayFollowARegion) {
    EXPECT_THAT(
        rules_in(check(on_one_tile(
                     "aie.core(%t) { aie.end } {aie.processor_bus} {stack_bank = 2 : i32}")),
                 "warning"),
        testing::IsEmpty());
}

TEST_F(MlirReading, AMisspeltAttributeIsNamed) {
    EXPECT_THAT(
        findings_of(check(on_one_tile("aie.core(%t) { aie.end } {stack_sise = 4096 : i32}"))),
        testing::AllOf(HasSubstr("tile.mlir:3:"), HasSubstr("did you mean 'stack_size'?")));
}

}  // namespace
}  // namespace aiestall::test
