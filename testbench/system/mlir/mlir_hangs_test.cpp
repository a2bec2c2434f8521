#include <fmt/format.h>

#include "testbench/support/mlir_cases.h"

namespace aiestall::test {
namespace {

using testing::Contains;
using testing::EndsWith;

class MlirHangs : public MlirWorkspace {
protected:
    /// Each wait as "waiter:line kind".
    static Strings waits_in(const Json& summary) {
        Strings waits;
        for (const Json& wait : summary["deadlock"].items()) {
            const std::string& where = wait["where"].text();
            const std::size_t start = where.find(".mlir:") + 5;
            waits.push_back(fmt::format("{}{} {}", wait["waiter"].text(),
                                        where.substr(start, where.rfind(':') - start),
                                        wait["kind"].text()));
        }
        return waits;
    }

    std::string advice_on(const std::string& design, const Strings& settings = {}) {
        return run(design, settings, 3)["advice"][0].text();
    }
};

TEST_F(MlirHangs, AFifoThatIsNeverFilledIsTracedFromTheHostsWait) {
    const Json summary = run(mlir_case("never_filled"), {}, 3);
    EXPECT_EQ(waits_in(summary), (Strings{"host:25 behind", "out:21 behind",
                                          "core_0_3.MM2S0:7 behind", "core_0_3:13 ended"}));
    EXPECT_THAT(summary["deadlock"][3]["reason"].text(),
                HasSubstr("aie.tile(0, 3) waits at line 13 for lock middle_cons_lock_0 (line 6)"));
    EXPECT_THAT(summary["advice"][0].text(), HasSubstr("FIFO middle (line 6) is never filled"));
    run(edited(
        mlir_case("never_filled"),
        {{"@middle(Produce, 1) : memref<16xi32>",
          "@middle(Produce, 1) : memref<16xi32>\naie.objectfifo.release @middle(Produce, 1)"}}));
}

TEST_F(MlirHangs, AFifoThatTheHostNeverFeedsOrFeedsTooLittleIsNamed) {
    const std::string fifos = mlir_case("fifos");
    EXPECT_THAT(advice_on(edited(fifos, {{"aiex.npu.dma_memcpy_nd(%a", "// (%a"}})),
                HasSubstr("in (line 5) is never filled"));
    EXPECT_THAT(advice_on(edited(
                    fifos, {{"%a[0, 0, 0, 0][1, 1, 1, 512]", "%a[0, 0, 0, 0][1, 1, 1, 448]"}})),
                HasSubstr("'in', which has ended after 1 descriptor and 1,792 bytes"));
}

TEST_F(MlirHangs, ALockThatIsNeverReplenishedStopsItsChainAfterItsInitialValue) {
    const Json summary = run(mlir_case("unreplenished"), {}, 3);
    EXPECT_EQ(waits_in(summary),
              (Strings{"host:26 behind", "in:25 behind", "core_0_2.S2MM0:13 ended"}));
    EXPECT_THAT(summary["advice"][0].text(),
                HasSubstr("Nothing replenishes lock room (line 6), so core_0_2.S2MM0 stops in line "
                          "13 after 2 descriptors"));
    run(edited(mlir_case("unreplenished"),
               {{"(%full, AcquireGreaterEqual)",
                 "(%full, AcquireGreaterEqual)\naie.use_lock(%room, Release)"}}));
}

// The receiver puts off four objects, so four buffers end the hang and three do not.
TEST_F(MlirHangs, ABroadcastNeedsABufferForEachObjectThatAReceiverPutsOff) {
    const Json summary = run("iron_hang.mlir", {}, 3);
    EXPECT_EQ(waits_in(summary),
              (Strings{"host:42 behind", "scaled:41 behind", "core_0_3.MM2S0:8 behind",
                       "core_0_3:28 ring", "core_0_2:17 ring", "core_0_2.S2MM0:6 ring",
                       "broadcast rows:6 ring", "core_0_3.S2MM0:6 ring"}));
    EXPECT_THAT(
        summary["advice"][0].text(),
        HasSubstr("Broadcast rows (line 6) stops for all its receivers, because core_0_3.S2MM0"));
    const std::string file = source_path("configs/examples/mlir/iron_hang.mlir");
    run(edited(file, {{"[2, 2, 2]", "[2, 2, 3]"}}), {}, 3);
    run(edited(file, {{"[2, 2, 2]", "[2, 2, 4]"}}));
}

TEST_F(MlirHangs, AHostThatWaitsBeforeItStartsTheOtherTransferIsTold) {
    const std::string early =
        edited(mlir_case("fifos"), {{"{id = 0 : i64, metadata = @in} : memref<512xi32>",
                                     "{issue_token = true, metadata = @in} : "
                                     "memref<512xi32>\naiex.npu.dma_wait {symbol = @in}"}});
    EXPECT_THAT(advice_on(early),
                HasSubstr("The host waits in line 24 before it starts the transfer on 'out'"));
}

TEST_F(MlirHangs, ACoreThatForgetsAllItsReleasesDoesNotHideTheHang) {
    for (const char* passes : {"4294967295", "16777214"}) {
        const Json summary = run(
            edited(mlir_case("fifos"), {{"aie.objectfifo.release", "//"}, {"4294967295", passes}}),
            {}, 3);
        EXPECT_THAT(summary["advice"][0].text(), HasSubstr("FIFO out (line 6) is never filled"));
        EXPECT_THAT(findings_of(summary), HasSubstr("edited.mlir:16:7"));
    }
}

TEST_F(MlirHangs, ACoreThatRunsFreelyGoesOnUntilTheHostIsDone) {
    const Json summary = run(
        edited(mlir_case("fifos"),
               {{"aie.runtime_sequence",
                 "func.func private @idle()\n%u = aie.tile(2, 4)\naie.core(%u) { cf.br "
                 "^on\n^on:\nfunc.call @idle() : () -> ()\ncf.br ^on }\naie.runtime_sequence"}}));
    EXPECT_EQ(summary["kernels"]["core_2_4.idle"]["cycles"]["done"].number(), 0);
    EXPECT_EQ(findings_of(summary), "");
}

TEST_F(MlirHangs, AnAcquireOfMoreThanTheDepthIsNamedBeforeAnyRun) {
    const std::string design =
        edited(mlir_case("fifos"), {{"{%t}, 2 : i32", "{%t}, [2, 2]"},
                                    {"acquire @in(Consume, 1)", "acquire @in(Consume, 3)"}});
    EXPECT_THAT(findings_of(check(design)),
                HasSubstr("acquires 3 objects of 'in', which has only 2 buffers"));
    run(design, {}, 3);
}

// The device returns when the sequence ends, whatever is still under way.
TEST_F(MlirHangs, ATransferThatOutlastsTheSequenceIsAWarningAndNoHang) {
    const Json summary = run(edited(
        mlir_case("fifos"), {{"%a[0, 0, 0, 0][1, 1, 1, 512]", "%a[0, 0, 0, 0][1, 1, 1, 4096]"}}));
    EXPECT_THAT(findings_of(summary),
                HasSubstr("has ended its sequence, but its transfer on 'in' from line 23"));
    EXPECT_THAT(findings_of(summary), HasSubstr("runs past the end of its buffer in DDR"));
}

TEST_F(MlirHangs, AnEndWithNoCoreIsNotToldToRelease) {
    const std::string design = on_one_tile(
        "%m = aie.tile(0, 1)\naie.objectfifo @f(%m, {%t}, 1) : !aie.objectfifo<memref<8xi32>>");
    EXPECT_THAT(advice_on(design), HasSubstr("its producer, aie.tile(0, 1), has no core"));
}

TEST_F(MlirHangs, AWaitWithNoTransferNeverEnds) {
    const std::string twice =
        edited(mlir_case("fifos"),
               {{"aiex.npu.dma_wait {symbol = @out}",
                 "aiex.npu.dma_wait {symbol = @out}\naiex.npu.dma_wait {symbol = @out}"}});
    EXPECT_THAT(advice_on(twice), HasSubstr("The wait in line 26 has no transfer to wait for"));
}

TEST_F(MlirHangs, AChainThatDoesNotLoopIsNamedWithWhatItHasDone) {
    EXPECT_THAT(
        advice_on(edited(mlir_case("lowered"), {{"aie.next_bd ^first", "aie.next_bd ^stop"}})),
        HasSubstr("'core_0_2.MM2S0', which has ended after 2 descriptors and 512 bytes"));
}

TEST_F(MlirHangs, TheAdvisedReleaseStartsADesignThatHasNoHostSequence) {
    const Strings settings = run(mlir_case("switchboxes"), {}, 3)["remedies"][0]["set"].texts();
    EXPECT_EQ(bytes_by_channel(run(mlir_case("switchboxes"), settings))["core_4_3.S2MM1"], 2048);
    run(mlir_case("switchboxes"), {"release=[{lock: {tile: [3, 2], id: 6}, value: 1}]"});
}

TEST_F(MlirHangs, AChannelThatIsLeftWaitingIsOnlyAWarningWithoutAHostSequence) {
    const Json summary = run(edited(mlir_case("packets"), {{"2048xi32", "2049xi32"}}));
    EXPECT_THAT(rules_in(summary, "warning"), Contains("left_waiting"));
    EXPECT_THAT(summary["findings"][0]["where"].text(), EndsWith("edited.mlir:36:7"));
}

TEST_F(MlirHangs, APacketThatCannotGoOnBlocksThoseBehindIt) {
    const std::string never =
        edited(mlir_case("parting_packets"), {{"aie.use_lock(%go, Release)", ""}});
    const Json summary = run(never, {}, 3);
    EXPECT_THAT(summary["deadlock"][2]["reason"].text(),
                HasSubstr("packet 4 of core_0_2.MM2S0 (line 12) holds it"));
    EXPECT_THAT(summary["advice"][0].text(), HasSubstr("Nothing releases lock go (line 9)"));
}

// mlir-aie's docs/DeadlockModel.md: on a Strix, a packet stream into a core tile holds 8 words.
TEST_F(MlirHangs, OnStrixAWaitingPacketClearsTheWayUpToEightWords) {
    const auto design_with = [&](int words) {
        return edited(mlir_case("parting_packets"),
                      {{"npu1", "npu2"},
                       {"aie.use_lock(%go, Release)", ""},
                       {"memref<256xi32>", "memref<" + std::to_string(words) + "xi32>"}});
    };
    run(design_with(8));
    run(design_with(9), {}, 3);
}

// Four objects pass with two buffers at each end. Eight need eight between the two ends, which an
// ObjectFifo would cut down to two each if they were given as four and four.
TEST_F(MlirHangs, ACureHasNoEqualDepthsThatIronWouldCut) {
    const std::string design = write("ahead.mlir", R"(aie.device(npu2) {
%a = aie.tile(0, 2)
%b = aie.tile(0, 4)
aie.objectfifo @data(%a, {%b}, 2 : i32) : !aie.objectfifo<memref<256xi32>>
aie.objectfifo @flag(%a, {%b}, 1 : i32) : !aie.objectfifo<memref<1xi32>>
aie.core(%a) {
  affine.for %i = 0 to 8 {
    %x = aie.objectfifo.acquire @data(Produce, 1) : memref<256xi32>
    aie.objectfifo.release @data(Produce, 1)
  }
  %f = aie.objectfifo.acquire @flag(Produce, 1) : memref<1xi32>
  aie.objectfifo.release @flag(Produce, 1)
  aie.end
}
aie.core(%b) {
  %f = aie.objectfifo.acquire @flag(Consume, 1) : memref<1xi32>
  affine.for %i = 0 to 8 {
    %x = aie.objectfifo.acquire @data(Consume, 1) : memref<256xi32>
    aie.objectfifo.release @data(Consume, 1)
  }
  aie.end
}
})");
    const Strings cure = run(design, {}, 3)["remedies"][0]["set"].texts();
    EXPECT_EQ(cure, Strings{"fifos.data.depth=[5, 4]"});
    run(design, cure);
    run(design, {"fifos.data.depth=4"}, 3);
}

TEST_F(MlirHangs, AFifoThatHasUsedUpItsRoundsIsNamed) {
    const std::string design = write("rounds.mlir", R"(aie.device(npu2) {
%memory = aie.tile(0, 1)
%t = aie.tile(0, 2)
aie.objectfifo @weights(%memory, {%t}, 1 : i32) {iter_count = 2 : i32} : !aie.objectfifo<memref<2xi32>> = [dense<[1, 2]> : memref<2xi32>]
aie.core(%t) {
  affine.for %i = 0 to 3 {
    %x = aie.objectfifo.acquire @weights(Consume, 1) : memref<2xi32>
    aie.objectfifo.release @weights(Consume, 1)
  }
  aie.end
}
})");
    EXPECT_THAT(run(design, {}, 3)["advice"][0].text(),
                HasSubstr("iter_count for the ObjectFifo \"weights\""));
    run(edited(design, {{"iter_count = 2", "iter_count = 3"}}));
}

}  // namespace
}  // namespace aiestall::test
