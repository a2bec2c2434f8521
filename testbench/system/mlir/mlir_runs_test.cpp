#include <fmt/format.h>

#include "testbench/support/mlir_cases.h"

namespace aiestall::test {
namespace {

using testing::Contains;
using testing::EndsWith;
using testing::IsSupersetOf;
using Figures = std::map<std::string, double>;

// 128 passes of two loads, which take two cycles each if they meet.
const std::string kAddProgram =
    "functions.add={program: [{loop: 128, do: ['load arg0 step=32; load arg1 step=32']}]}";

class MlirRuns : public MlirWorkspace {
protected:
    /// Two buffers that are read in one bundle, with the attributes `a` and `b`.
    std::string paired(const std::string& a, const std::string& b) {
        return on_one_tile(
            fmt::format(R"(%a = aie.buffer(%t) {{{}sym_name = "a"}} : memref<1024xi32>
%b = aie.buffer(%t) {{{}sym_name = "b"}} : memref<1024xi32>  // the other one
%spare = aie.buffer(%t) : memref<8xi8>
func.func private @add(memref<1024xi32>, memref<1024xi32>)
aie.core(%t) {{
  func.call @add(%a, %b) : (memref<1024xi32>, memref<1024xi32>) -> ()
  aie.end
}})",
                        a, b));
    }

    /// The sum of E - B for each event of an IRON trace, by "process/event".
    Figures iron_times() {
        std::map<std::string, std::string> processes;
        Figures times;
        for (const Json& event : Json(contents_of(path("out/trace.iron.json"))).items()) {
            const std::string& name = event["name"].text();
            if (name == "process_name")
                processes[event["pid"].text()] = event["args"]["name"].text();
            if (event["ph"].text() == "M") continue;
            EXPECT_LT(event["tid"].number(), 8);
            times[processes.at(event["pid"].text()) + '/' + name] +=
                (event["ph"].text() == "E" ? 1 : -1) * event["ts"].number();
        }
        return times;
    }
};

TEST_F(MlirRuns, FifosBecomeWhatTheLoweredFileSpellsOut) {
    const Json fifos = run(mlir_case("fifos"));
    const Json lowered = run(mlir_case("lowered"));
    EXPECT_EQ(bytes_by_channel(fifos),
              (Figures{{"core_0_2.S2MM0", 2048}, {"core_0_2.MM2S0", 2048}}));
    EXPECT_EQ(bytes_by_channel(lowered), bytes_by_channel(fifos));
    EXPECT_EQ(lowered["cycles"].number(), fifos["cycles"].number());
    EXPECT_EQ(fifos["kernels"]["core_0_2.work"]["calls"].number(), 8);
    EXPECT_EQ(fifos["kernels"]["core_0_2.work"]["assumed"].text(), "true");
}

TEST_F(MlirRuns, ASplitAndAJoinCutEachObjectAtTheirOffsets) {
    const Json summary = run(mlir_case("split_and_join"));
    EXPECT_THAT(bytes_by_channel(summary), IsSupersetOf(Figures{{"core_0_2.S2MM0", 6 * 64},
                                                                {"core_0_3.S2MM0", 6 * 128},
                                                                {"core_0_3.MM2S0", 5 * 96}}));
    EXPECT_EQ(summary["io"]["both"]["bytes"].number(), 5 * 128);
    // A window of two gets three buffers, whatever the declared depth.
    EXPECT_TRUE(addresses_in(summary).contains("right_cons_buff_2"));
    EXPECT_FALSE(addresses_in(summary).contains("left_cons_buff_2"));
    // Eight passes of a load, a conversion and a store.
    EXPECT_EQ(summary["kernels"]["core_0_2.line25"]["cycles_per_call"].number(), 8 * 3);
}

TEST_F(MlirRuns, PaddingAddsWordsThatReadNoMemory) {
    const Json summary = run(write("pad.mlir", R"(aie.device(npu1) {
%m = aie.tile(0, 1)
%t = aie.tile(0, 2)
%small = aie.buffer(%m) : memref<4x8xi32>
%large = aie.buffer(%t) : memref<1000xi32>
aie.flow(%m, DMA : 0, %t, DMA : 0)
aie.memtile_dma(%m) {
  aie.dma(MM2S, 0) {loop = false} [{
    aie.dma_bd(%small : memref<4x8xi32>, 0, 77, [<size = 4, stride = 8>, <size = 8, stride = 1>],
      [<const_pad_before = 1, const_pad_after = 2>, <const_pad_before = 3, const_pad_after = 0>])
  }]
  aie.end
}
aie.mem(%t) { aie.dma(S2MM, 0) [{ aie.dma_bd(%large : memref<1000xi32>) }] aie.end }
})"));
    EXPECT_EQ(bytes_by_channel(summary)["core_0_2.S2MM0"], (1 + 4 + 2) * (3 + 8) * 4);
}

TEST_F(MlirRuns, ControlFlowGivesEachFunctionItsNumberOfCalls) {
    const Json kernels = run(mlir_case("control_flow"))["kernels"];
    const Figures expected{
        {"even", 501}, {"odd", 500}, {"third", 333}, {"doubling", 7}, {"branched", 2002}};
    for (const auto& [name, calls] : expected)
        EXPECT_EQ(kernels["core_0_3." + name]["calls"].number(), calls) << name;
}

TEST_F(MlirRuns, ALoopOfMillionsStaysALoop) {
    const std::string design = on_one_tile(R"(func.func private @f()
aie.core(%t) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %end = arith.constant 90000000 : index
  scf.for %i = %c0 to %end step %c3 { func.call @f() : () -> () }
  aie.end
})");
    EXPECT_EQ(run(design)["kernels"]["core_0_2.f"]["calls"].number(), 30'000'000);
}

TEST_F(MlirRuns, AFunctionTakesItsProgramFromAnOverlayOrTheLibrary) {
    const Json met =
        run(paired("address = 16384 : i32, ", "address = 20480 : i32, "), {kAddProgram});
    EXPECT_EQ(stall_cycles(met, "core_0_2.add"), 128);
    EXPECT_EQ(met["kernels"]["core_0_2.add"]["assumed"].text(), "false");
    EXPECT_EQ(
        stall_cycles(run(paired("mem_bank = 1 : i32, ", "mem_bank = 2 : i32, "), {kAddProgram}),
                     "core_0_2.add"),
        0);
    const Json like = run("iron_add.mlir", {"functions.add={like: vector_add}"});
    EXPECT_EQ(like["kernels"]["core_0_2.add"]["assumed"].text(), "false");
    EXPECT_THAT(refusal("iron_add.mlir", {"functions.add={program: [load arg3]}"}),
                HasSubstr("arg3"));
}

TEST_F(MlirRuns, AdviceNeedsNoCallToHaveEndedWhenTheHostIsDone) {
    const std::string design =
        edited(mlir_case("fifos"), {{"512", "64"},
                                    {"aiex.npu.dma_wait", "//"},
                                    {"aiex.npu.dma_memcpy_nd(%b", "//"},
                                    {"%c0 = arith",
                                     "%z = memref.alloca() : memref<64xi32>\nfunc.call @work(%z, "
                                     "%z) : (memref<64xi32>, memref<64xi32>) -> ()\n%c0 = arith"}});
    const Json summary = run(
        design,
        {"functions.work={program: [{loop: 9000, do: ['load arg0 step=0; load arg1 step=0']}]}"});
    EXPECT_EQ(summary["kernels"]["core_0_2.work"]["calls"].number(), 0);
    EXPECT_THAT(summary["advice"][0].text(), HasSubstr("cycles in all"));
}

TEST_F(MlirRuns, TheStackIsAPartyToConflicts) {
    const Json summary =
        run(paired("mem_bank = 0 : i32, ", ""),
            {"functions.add={program: [{loop: 20, do: ['load arg0; load stack']}]}"});
    EXPECT_EQ(stall_cycles(summary, "core_0_2.add"), 20);
    EXPECT_THAT(summary["conflicts"][0]["buffers"].texts(), Contains("core_0_2.stack"));
}

TEST_F(MlirRuns, ReportsGiveTheFilesTileNumbersAndLines) {
    const std::string design = paired("address = 16384 : i32, ", "address = 20480 : i32, ");
    const Json summary = run(design, {kAddProgram});
    EXPECT_EQ(summary["buffers"]["b"][0]["tile"].texts(), (Strings{"0", "0"}));
    EXPECT_EQ(summary["buffers"]["b"][0]["mlir_tile"].texts(), (Strings{"0", "2"}));
    EXPECT_THAT(summary["buffers"]["b"][0]["where"].text(), EndsWith("tile.mlir:4:1"));
    EXPECT_EQ(table("memory_stalls.csv")[0]["MLIR Tile"], "aie.tile(0, 2)");
    EXPECT_EQ(table("memory_stalls.csv")[0]["MLIR Lines"], "a (line 3), b (line 4)");
    EXPECT_EQ(table("metrics.csv")[0]["MLIR Tile"], "aie.tile(0, 2)");
    EXPECT_EQ(stall_cycles(run(design, {kAddProgram, summary["remedies"][0]["set"][0].text()}),
                           "core_0_2.add"),
              0);
    EXPECT_EQ(
        check(design, {kAddProgram})["kernels"]["core_0_2.add"]["predicted_memory_stall_cycles"]
            .number(),
        128);
    check(design, {"constraints=[{apart: [a, b]}]"}, 1);
}

// Each packet is a header and 256 words, and the receiver drops the header.
TEST_F(MlirRuns, PacketsTakeTurnsAtAnArbiterAndShowInTheCauses) {
    const Json summary = run(mlir_case("packets"));
    EXPECT_EQ(bytes_by_channel(summary), (Figures{{"core_0_2.MM2S0", 4 * 257 * 4},
                                                  {"core_2_2.MM2S0", 4 * 257 * 4},
                                                  {"core_1_2.S2MM0", 8 * 256 * 4}}));
    // In strict turns, all but the very last packet keep the other sender waiting.
    ASSERT_EQ(summary["causes"].size(), 2);
    EXPECT_EQ(summary["causes"][0]["kind"].text(), "packet");
    EXPECT_EQ(summary["causes"][0]["cycles"].number(), 4 * 257);
    EXPECT_EQ(summary["causes"][1]["cycles"].number(), 3 * 257);
}

TEST_F(MlirRuns, APacketWhoseReceiverIsNotReadyDelaysThoseBehindIt) {
    const auto with_delay = [&](int cycles) {
        return run(mlir_case("parting_packets"),
                   {fmt::format("functions.prepare={{program: [nop {}]}}", cycles)});
    };
    const Json summary = with_delay(2000);
    EXPECT_EQ(stall_cycles(summary, "core_0_4", "lock") -
                  stall_cycles(with_delay(1000), "core_0_4", "lock"),
              1000);
    EXPECT_THAT(summary["root_cause"].text(),
                HasSubstr("packet 4 of core_0_2.MM2S0 (line 12) holds the switch of "
                          "aie.tile(0, 3) and blocks packet 5"));
}

TEST_F(MlirRuns, SkippingChangesNothing) {
    const std::string design = edited(
        mlir_case("packets"), {{"repeat_count = 3", "repeat_count = 199"}, {"{loop = false}", ""}});
    const auto output = [&](const Strings& more) {
        return invoke(arguments("run", design, more)).out;
    };
    EXPECT_THAT(invoke(arguments("run", design, {"--verbose"})).err,
                testing::Not(HasSubstr("skipped 0 cycles")));
    EXPECT_EQ(output({"--format=json"}), output({"--format=json", "--no-skip"}));
}

TEST_F(MlirRuns, TheIronTraceAddsUpToTheSummary) {
    const Json summary = run("iron_add.mlir", {"--trace=iron"});
    Figures times = iron_times();
    // Row, then the physical column.
    EXPECT_EQ(times["core_trace for tile2,1/MEMORY_STALL"], stall_cycles(summary, "core_0_2.add"));
    EXPECT_EQ(times["core_trace for tile2,1/LOCK_STALL"],
              stall_cycles(summary, "core_0_2.add", "lock"));
    EXPECT_EQ(times["core_trace for tile2,1/INSTR_EVENT_0"], 16);
    EXPECT_EQ(times["core_trace for tile2,1/INSTR_EVENT_1"], 16);
    EXPECT_GT(times["mem_trace for tile2,1/CONFLICT_DM_BANK_0"], 0);
    EXPECT_GT(times["mem_trace for tile2,1/DMA_MM2S_0_STALLED_LOCK"], 0);
    run("iron_add.mlir", {"--trace=iron", "--window=100:110"});
    EXPECT_EQ(iron_times()["core_trace for tile2,1/LOCK_STALL"], 10);
}

TEST_F(MlirRuns, PlaceWritesACopyWithOnlyTheAddressesChanged) {
    const std::string plain =
        paired("address = 16384 : i32, ", "address = 20480 : i32, mem_bank = 1 : i32, ");
    const std::string design =
        write("saved.mlir", "\xEF\xBB\xBF" + contents_of(edited(plain, {{"\n", "\r\n"}})));
    ASSERT_EQ(
        invoke(arguments("place", design, {kAddProgram, "--keep=a", "--out=" + path("placed")}))
            .status,
        0);
    const Json summary = run(path("placed/placed.mlir"), {kAddProgram, "allocator=bank_aware"});
    EXPECT_EQ(stall_cycles(summary, "core_0_2.add"), 0);
    const auto attributes = [&](const char* name) {
        const auto address = static_cast<int>(addresses_in(summary)[name]);
        return fmt::format("address = {} : i32, mem_bank = {} : i32", address, address / 16384);
    };
    EXPECT_EQ(contents_of(path("placed/placed.mlir")),
              contents_of(edited(
                  design, {{"address = 20480 : i32, mem_bank = 1 : i32", attributes("b")},
                           {"%a = aie.buffer(%t) {", "%a = aie.buffer(%t) {mem_bank = 1 : i32, "},
                           {"(%t) :", "(%t) {" + attributes("_anonymous0") + "} :"}})));
}

TEST_F(MlirRuns, PlacePartsTheBuffersOfFifos) {
    const std::string program = "functions.add={like: vector_add, args: {n: 1024, type: int32}}";
    const Reply reply =
        invoke({"place", "iron_add.mlir", "--set", program, "--budget=8", "--out", path("placed")});
    EXPECT_EQ(reply.status, 0);
    EXPECT_THAT(reply.out, HasSubstr("aiecc "));
    const Reply compared =
        invoke({"compare", "iron_add.mlir", path("placed/placement.yaml"), "--format=json"});
    EXPECT_EQ(compared.status, 0);
    // Each of the 128 vectors is stored beside two loads.
    const auto own_stalls = [&](const Strings& settings) {
        return check("iron_add.mlir",
                     settings)["kernels"]["core_0_2.add"]["predicted_memory_stall_cycles"]
            .number();
    };
    EXPECT_EQ(own_stalls({program}), 128);
    EXPECT_EQ(own_stalls({program, "--with=" + path("placed/placement.yaml")}), 0);
    EXPECT_EQ(check(path("placed/placed.mlir"),
                    {program})["kernels"]["core_0_2.add"]["predicted_memory_stall_cycles"]
                  .number(),
              0);
}

TEST_F(MlirRuns, ASweepVariesAnOverlayAndNoticesAChangedFile) {
    const std::string design = edited(mlir_case("fifos"), {});
    const Strings sweep{"sweep",    design,  "--vary=allocator=bank_aware,sequential",
                        "--resume", "--out", path("sweep")};
    EXPECT_THAT(invoke(sweep).out, HasSubstr("sequential,finished"));
    edited(mlir_case("fifos"), {{"512", "256"}});
    EXPECT_EQ(invoke(sweep).status, 2);
    EXPECT_THAT(invoke({"import", design}).err, HasSubstr("MLIR has none"));
}

TEST_F(MlirRuns, AHeaderThatWasKeptInABufferRoutesItsData) {
    const std::string design = mlir_case("forwarded_header");
    EXPECT_EQ(bytes_by_channel(run(design))["core_0_3.S2MM0"], 256);
    run(edited(design, {{"pkt_id = 1", "pkt_id = 0"}}), {}, 3);
    EXPECT_THAT(refusal(edited(design, {{"{keep_pkt_header = true}", ""}})),
                HasSubstr("has no header"));
}

// mlir-aie's link_via_shared_mem tests: the buffers are only those of the link's input.
TEST_F(MlirRuns, ALinkedFifoThatIsAllocatedInASharedMemoryTakesNoDma) {
    const std::string design = write("link.mlir", R"(aie.device(npu2) {
%shim = aie.tile(0, 0)
%a = aie.tile(0, 2)
%b = aie.tile(0, 3)
aie.objectfifo @in(%shim, {%a}, 2 : i32) : !aie.objectfifo<memref<16xi32>>
aie.objectfifo @on(%a, {%b}, 2 : i32) : !aie.objectfifo<memref<16xi32>>
aie.objectfifo.allocate @on(%a)
aie.objectfifo.link [@in] -> [@on]([] [])
aie.objectfifo @back(%b, {%a}, 2 : i32) : !aie.objectfifo<memref<16xi32>>
aie.objectfifo.allocate @back(%a)
aie.objectfifo @out(%a, {%shim}, 2 : i32) : !aie.objectfifo<memref<16xi32>>
aie.objectfifo.link [@back] -> [@out]([] [])
aie.core(%b) {
  affine.for %i = 0 to 4 {
    %x = aie.objectfifo.acquire @on(Consume, 1) : memref<16xi32>
    %y = aie.objectfifo.acquire @back(Produce, 1) : memref<16xi32>
    aie.objectfifo.release @on(Consume, 1)
    aie.objectfifo.release @back(Produce, 1)
  }
  aie.end
}
aie.runtime_sequence(%x: memref<64xi32>, %y: memref<64xi32>) {
  aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 64][0, 0, 0, 1]) {id = 0 : i64, metadata = @in} : memref<64xi32>
  aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 64][0, 0, 0, 1]) {id = 1 : i64, metadata = @out} : memref<64xi32>
  aiex.npu.dma_wait {symbol = @out}
}
})");
    const Json summary = run(design);
    EXPECT_EQ(bytes_by_channel(summary),
              (std::map<std::string, double>{{"core_0_2.S2MM0", 256}, {"core_0_2.MM2S0", 256}}));
    EXPECT_THAT(addresses_in(summary),
                testing::Not(testing::Contains(testing::Key("on_cons_buff_0"))));
    // With another type of object, it takes its DMA after all.
    const Json retyped = run(edited(design, {{"{%b}, 2 : i32) : !aie.objectfifo<memref<16xi32>>",
                                              "{%b}, 2 : i32) : !aie.objectfifo<memref<64xi8>>"}}));
    EXPECT_EQ(bytes_by_channel(retyped)["core_0_3.S2MM0"], 256);
}

// Each of 4 objects of 16 words leaves the memory tile as 24.
TEST_F(MlirRuns, AnIterationIsAnObjectWithItsPadding) {
    EXPECT_EQ(run(write("padded.mlir", R"(aie.device(npu2) {
%shim = aie.tile(0, 0)
%memory = aie.tile(0, 1)
aie.objectfifo @in(%shim, {%memory}, 2 : i32) : !aie.objectfifo<memref<16xi32>>
aie.objectfifo @out(%memory dimensionsToStream [<size = 16, stride = 1>], {%shim}, 2 : i32) {padDimensions = #aie<bd_pad_layout_array[<const_pad_before = 4, const_pad_after = 4>]>} : !aie.objectfifo<memref<24xi32>>
aie.objectfifo.link [@in] -> [@out]([] [])
aie.runtime_sequence(%x: memref<64xi32>, %y: memref<96xi32>) {
  aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 64][0, 0, 0, 1]) {id = 0 : i64, metadata = @in} : memref<64xi32>
  aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 96][0, 0, 0, 1]) {id = 1 : i64, metadata = @out} : memref<96xi32>
  aiex.npu.dma_wait {symbol = @out}
}
})"))["iterations"]
                  .number(),
              4);
}

TEST_F(MlirRuns, LinksAndAllocationsThatMlirAieRefusesFailTheCheck) {
    const auto fifo = [](const char* name, const char* from, const char* to) {
        return fmt::format(
            "aie.objectfifo @{}(%{}, {{%{}}}, 1 : i32) : !aie.objectfifo<memref<4xi32>>\n", name,
            from, to);
    };
    const std::string tiles =
        "%u = aie.tile(1, 4)\n%v = aie.tile(2, 2)\n%w = aie.tile(3, 4)\n" + fifo("a", "t", "u");
    EXPECT_THAT(
        findings_of(check(
            on_one_tile(
                tiles + fifo("b", "u", "v") + fifo("c", "v", "w") +
                "aie.objectfifo.link [@a] -> [@b]([] [])\naie.objectfifo.link [@b] -> [@c]([] [])"),
            {}, 1)),
        HasSubstr("'b' is in two links"));
    EXPECT_THAT(findings_of(check(on_one_tile(tiles + "aie.objectfifo.allocate @a(%t)"), {}, 1)),
                HasSubstr("not both of its cores reach"));
}

}  // namespace
}  // namespace aiestall::test
