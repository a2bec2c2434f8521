#include <fmt/format.h>

#include <set>

#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

// `b` starts to read only when `a` has written everything, so the net must hold it all.
const std::string kHeld = R"(
device: vck190
hardware: {mhz: 1000, call_cycles: 10}
iterations: 1
params: {words: 4000}
functions:
  give: {ports: {out: {kind: output_stream}, done: {kind: output_rtp, bytes: 4, sync: true}}, program: [{loop: $(words), do: [put out]}]}
  take: {ports: {in: {kind: input_stream}, go: {kind: input_rtp, bytes: 4, sync: true}}, program: [{loop: $(words), do: [get in]}]}
kernels: {a: {function: give, tile: [10, 0]}, b: {function: take, tile: [10, 1]}}
nets: {x: {from: a.out, to: b.in}, start: {from: a.done, to: b.go}}
)";

const std::string kStreamPair = R"(
device: vck190
hardware: {mhz: 1000, call_cycles: 10}
iterations: 8
functions:
  give: {ports: {out: {kind: output_stream}}, program: [{loop: 64, do: [put out]}]}
  take: {params: {pace: 1}, ports: {in: {kind: input_stream}}, program: [{loop: 64, do: [get in, nop $(pace - 1)]}]}
kernels: {a: {function: give, tile: [10, 0]}, b: {function: take, tile: [11, 0]}}
nets: {x: {from: a.out, to: b.in}}
)";

const Strings kCascade{"functions.give.ports.out.kind=output_cascade",
                       "functions.take.ports.in.kind=input_cascade"};

Strings operator+(Strings first, const Strings& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

class Streams : public Workspace {
protected:
    double capacity(const Strings& settings) {
        return run(kHeld, settings, 3)["kernels"]["a"]["cycles"]["executing"].number();
    }
    double latency(const Strings& settings) {
        return stall_cycles(run(kStreamPair, Strings{"iterations=1"} + settings), "b", "stream");
    }
};

TEST_F(Streams, ARouteHasTheDepthOfItsSwitchesAndOfItsFifos) {
    EXPECT_EQ(capacity({}), 2 * 8 + 4 + 4);
    EXPECT_EQ(capacity({"kernels.b.tile=[10, 2]"}), 3 * 8 + 4 + 4);
    EXPECT_EQ(capacity({"device=vek280"}), 2 * 8 - 2);
    EXPECT_EQ(capacity({"device=vek385"}), 2 * (2 * 8 - 2));
    EXPECT_EQ(capacity({"nets.x.fifo_depth=17"}), 24 + 32);
    // The third FIFO is a switch away, so the route crosses two more.
    EXPECT_EQ(capacity({"device=vek280", "nets.x.fifo_depth=33"}), 14 + 48 + 2 * 8);
    // In b's tile: two switches to it and one on from it, the cores' FIFOs, and both staging FIFOs.
    EXPECT_EQ(capacity({"nets.x.fifo_depth=1000", "place.x.fifo={bank: 2}"}),
              1008 + 3 * 8 + 4 + 4 + 16 + 12);
}

TEST_F(Streams, ARouteTakesFourCyclesASwitchAndOneLessAtItsEndFromAieMlOn) {
    EXPECT_EQ(latency({}), 2 * 4);
    EXPECT_EQ(latency({"kernels.b.tile=[14, 3]"}), 8 * 4);
    EXPECT_EQ(latency({"kernels.b.tile=[14, 3]", "device=vek280"}), 8 * 4 - 1);
}

TEST_F(Streams, OnlyTheFirstGenerationLeadsACoreStraightBackToItself) {
    EXPECT_EQ(capacity({"kernels.b.tile=[10, 0]"}), 8 + 4 + 4);
    EXPECT_EQ(capacity({"kernels.b.tile=[10, 0]", "device=vek280"}), 3 * 8 - 2);
}

TEST_F(Streams, WideTransfersBackToBackSustainAWordACycleAndTheNetIsTheLimit) {
    const Json summary =
        run(kStreamPair,
            {"iterations=1", "functions.give.program=[{loop: 1000, do: [put out words=4]}]",
             "functions.take.program=[{loop: 1000, do: [get in words=4]}]"});
    EXPECT_EQ(summary["kernels"]["a"]["cycles_per_call"].number(), 4 * 999 + 1);
    EXPECT_EQ(summary["bottleneck"].text(), "x");
}

TEST_F(Streams, ADmaFifoTakesPartInItsBanksConflictsAndPassesOnAnOddWord) {
    const Json summary =
        run(kStreamPair, {"nets.x.fifo_depth=64", "functions.take.ports.t={kind: table, bytes: 32}",
                          "place.x.fifo={bank: 1}", "place.b.t={bank: 1}", "iterations=1",
                          "functions.give.program=[{loop: 63, do: [put out]}]",
                          "functions.take.program=[{loop: 63, do: [get in; load t step=0]}]"});
    EXPECT_EQ(summary["conflicts"][0]["buffers"].texts(), (Strings{"b.t", "x.fifo"}));
    EXPECT_EQ(summary["conflicts"][0]["against"].text(), "dma");
}

TEST_F(Streams, ASlowReceiverHoldsUpAMulticastAndItsRecordsNameThatBranch) {
    for (const std::string slow : {"b", "c", "d"}) {
        const Json summary = run(
            kStreamPair, {"kernels.c={function: take, tile: [10, 3]}",
                          "kernels.d={function: take, tile: [11, 2]}", "nets.x.to=[b.in, c.in]",
                          "nets.y={from: a.out, to: d.in}", "kernels." + slow + ".args.pace=5"});
        EXPECT_EQ(summary["bottleneck"].text(), slow);
        EXPECT_EQ(summary["iteration_cycles"].number(), 10 + 64 * 5);
        std::set<std::string> full;
        for (const Row& row : table("stream_stalls.csv"))
            full.insert(row.at("Full Destination Port") + "|" + row.at("Empty Source Port"));
        EXPECT_EQ(full, (std::set<std::string>{slow + "/in|", "|a/out"}));
        EXPECT_THAT(summary["advice"][0].text(), HasSubstr("slowest receiver of multicast x"));
    }
}

TEST_F(Streams, ACascadeHoldsFourAndRunsEachGenerationsWay) {
    EXPECT_EQ(capacity(kCascade + Strings{"kernels.b.tile=[11, 0]"}), 4);
    const std::vector<std::array<std::string, 3>> joined{{"vck190", "[11, 1]", "[10, 1]"},
                                                         {"vck190", "[49, 0]", "[49, 1]"},
                                                         {"vck190", "[0, 1]", "[0, 2]"},
                                                         {"vek280", "[10, 1]", "[11, 1]"},
                                                         {"vek280", "[10, 1]", "[10, 0]"}};
    for (const auto& [device, from, to] : joined) {
        EXPECT_EQ(run(kStreamPair, kCascade + Strings{"device=" + device, "kernels.a.tile=" + from,
                                                      "kernels.b.tile=" + to})["iteration_cycles"]
                      .number(),
                  74);
        EXPECT_THAT(
            refusal(kStreamPair, kCascade + Strings{"device=" + device, "kernels.a.tile=" + to,
                                                    "kernels.b.tile=" + from}),
            HasSubstr("no cascade leads"));
    }
    EXPECT_THAT(refusal(kStreamPair, kCascade + Strings{"kernels.b.tile=[20, 1]"}),
                HasSubstr("move 'b' to [11, 0], or 'a' to [21, 1]"));
}

TEST_F(Streams, ACascadeStallIsTracedThroughAStreamToItsSource) {
    const Json summary = run(case_path("cascade_behind_stream"));
    EXPECT_EQ(summary["bottleneck"].text(), "source");
    EXPECT_THAT(summary["root_cause"].text(),
                testing::MatchesRegex("tail loses 8. % of its time on the cascade because head "
                                      "waits for source, which brings a word every 20 cycles."));
    const std::vector<Row> stalls = table("cascade_stalls.csv");
    ASSERT_GT(stalls.size(), 200U);
    for (const Row& row : stalls)
        EXPECT_THAT(row.at("Empty Source") + " " + row.at("Related Stalls"),
                    testing::StartsWith("head/acc SS_"));
    EXPECT_EQ(table("stream_stalls.csv").at(0).at("Empty Source Port"), "source");
    EXPECT_LT(run(case_path("cascade_behind_stream"),
                  summary["remedies"][0]["set"].texts())["iteration_cycles"]
                  .number(),
              160);
}

TEST_F(Streams, AdviceCoversUnequalPacesBadTimingAndAStreamBesideACascade) {
    EXPECT_THAT(run(kStreamPair, kCascade + Strings{"kernels.b.args.pace=4"})["advice"][0].text(),
                HasSubstr("Move work from b to a"));
    // Each idles for half of its call, but at different points of it.
    const Strings bursts{"functions.give.program=[{loop: 64, do: [put out, nop 3]}]",
                         "functions.take.program=[nop 192, {loop: 64, do: [get in]}]"};
    EXPECT_THAT(run(kStreamPair, kCascade + bursts)["advice"][0].text(),
                HasSubstr("same points of both calls"));
    EXPECT_THAT(run(kStreamPair, bursts)["advice"][0].text(), HasSubstr("deepen a FIFO"));
    EXPECT_THAT(run(kStreamPair, kCascade + bursts +
                                     Strings{"functions.give.ports.s.kind=output_stream",
                                             "functions.take.ports.s.kind=input_stream",
                                             "nets.s={from: a.s, to: b.s}"})["advice"][0]
                    .text(),
                HasSubstr("A stream and a cascade join the two"));
}

TEST_F(Streams, WhereNothingIsSaturatedTheBottleneckIsAmongThoseThatWaitForEachOther) {
    // `c` works more than either, but only waits for the bursts between `a` and `b`.
    const Json summary =
        run(kStreamPair,
            {"functions.give.program=[{loop: 64, do: [put out, nop 3]}]",
             "functions.take.ports.out={kind: output_buffer, bytes: 32}",
             "functions.take.program=[nop 192, {loop: 64, do: [get in]}]",
             "kernels.c={function: rest, tile: [11, 1]}",
             "functions.rest={ports: {in: {kind: input_buffer, bytes: 32}}, program: [nop 280]}",
             "nets.y={from: b.out, to: c.in}"});
    EXPECT_THAT(summary["bottleneck"].text(), testing::AnyOf("a", "b"));
}

TEST_F(Streams, BadStreamsAreRefusedWithTheirCause) {
    const std::vector<std::pair<Strings, std::string>> faults{
        {{"functions.give.program=[get out]"}, "is an output"},
        {{"functions.give.program=[store out]"}, "has no memory"},
        {{"functions.give.program=[put out; put out]"}, "at most once"},
        {{"functions.give.program=[put out words=4]", "device=vek280"}, "cannot move 4 words"},
        {{"functions.give.ports.out.kind=output_cascade"}, "joins a cascade to something else"},
        {kCascade + Strings{"nets.x.fifo_depth=16"}, "neither a DMA nor a FIFO"},
        {{"nets.x.fifo_depth={b.ni: 16}"}, "did you mean 'b.in'?"},
        {{"nets.x.fifo_depth=9000"}, "does not fit"},
        {{"place.a.out={bank: 0}"}, "NET.fifo"},
        {{"hardware.core_stream_ports=0"}, "too many output streams"},
        {{"hardware.switch_fifos=0", "nets.x.fifo_depth=16"}, "no switch FIFO is left"},
        {{"hardware.switch_side_links=0"}, "no route at all"},
    };
    for (const auto& [settings, words] : faults)
        EXPECT_THAT(refusal(kStreamPair, settings), HasSubstr(words));
}

TEST_F(Streams, TheRouterGoesRoundAFullSwitchAndNamesOneThatItCannot) {
    // Nets from the western half of a row to the eastern; a row and the shim have four links each.
    const auto crossing = [](int nets) {
        return Strings{
            "hardware={rows: 1}",
            "kernels.a=null",
            "kernels.b=null",
            "nets.x=null",
            fmt::format("kernels.a$(i)={{for: {{i: {}}}, function: give, tile: [$(i), 0]}}", nets),
            fmt::format("kernels.b$(i)={{for: {{i: {0}}}, function: take, tile: [$(i + {0}), 0]}}",
                        nets),
            fmt::format("nets.x$(i)={{for: {{i: {}}}, from: a$(i).out, to: b$(i).in}}", nets)};
    };
    EXPECT_EQ(run(kStreamPair, crossing(8))["iteration_cycles"].number(), 74);
    EXPECT_THAT(refusal(kStreamPair, crossing(9)),
                testing::ContainsRegex("switch of (tile \\[8, 0\\]|the shim in column 8) is "
                                       "congested in its links to the east"));
}

const std::string kFrame = R"(
device: vek280
iterations: 4
shared_buffers:
  m:
    memory_tile: [8, 0]
    bytes: 4096
    depth: 2
    ports:
      w$(i): {for: {i: 6}, kind: write, offset: $(128 * i), dims: [[128, 1]]}
      r$(i): {for: {i: 6}, kind: read, offset: $(i), dims: [[16, 64]], repeat: 2}
io:
  in$(i): {for: {i: 6}, kind: input_plio, bits: 128}
  out$(i): {for: {i: 6}, kind: output_plio, bits: 128}
nets:
  x$(i): {for: {i: 6}, from: in$(i), to: m.w$(i)}
  y$(i): {for: {i: 6}, from: m.r$(i), to: out$(i)}
place: {m: [{address: 0x10000}, {address: 0x20000}]}
)";

TEST_F(Streams, AMemoryTileServesSixChannelsEachWayAndStridesMeetInItsBanks) {
    const Json summary = run(kFrame);
    EXPECT_EQ(summary["io"]["out5"]["bytes"].number(), 4 * 2 * 16 * 4);
    EXPECT_EQ(summary["buffers"]["m"][1]["address"].number(), 0x20000);
    // A stride of 256 bytes stays in one bank: readers 0 to 3 in the first, 4 and 5 in the second.
    EXPECT_THAT(summary["dma_conflicts"][0]["physical_banks"].texts(),
                testing::IsSupersetOf({"0", "1"}));
    EXPECT_EQ(table("dma_stalls.csv").at(0).at("TILE"), "Memory Tile [8,0]");
}

TEST_F(Streams, NoReaderOfASharedBufferStartsBeforeItsSlowestWriterEnds) {
    const Json summary = run(kFrame, {"io.in3.bits=32"});
    EXPECT_GT(summary["io"]["out0"]["first_ps"].number(), 128 * 3200);
    EXPECT_EQ(summary["bottleneck"].text(), "in3");
}

TEST_F(Streams, ASharedBufferWithOneHalfIsAdvisedToHaveTwo) {
    const Json summary = run(kFrame, {"shared_buffers.m.depth=1", "place=null"});
    EXPECT_EQ(summary["remedies"][0]["set"].texts(), Strings{"shared_buffers.m.depth=2"});
}

TEST_F(Streams, BadSharedBuffersAreRefusedWithTheirCause) {
    const std::vector<std::pair<std::string, std::string>> faults{
        {"device=vck190", "has no memory tiles"},
        {"shared_buffers.m.memory_tile=[8, 2]", "off the array"},
        {"shared_buffers.m.ports.r0.dims=[[17, 64]]", "it reaches word 1024, of 1024"},
        {"shared_buffers.m.ports.r0.dims=[[1, 1], [1, 1], [1, 1], [1, 1], [1, 1]]",
         "1 to 4 dimensions"},
        {"shared_buffers.m.ports.r6.kind=read", "7 read ports"},
        {"shared_buffers.m.bytes=524288", "out of range"},
        {"place.m={bank: 0}", "'address' alone"},
        {"nets.y0.from=m", "not one of its ports"},
    };
    for (const auto& [setting, words] : faults)
        EXPECT_THAT(refusal(kFrame, {setting}), HasSubstr(words));
}

}  // namespace
}  // namespace aiestall::test
