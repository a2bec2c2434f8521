#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

// A call costs 10 cycles and a lock operation 2.
const std::string kMappedPair = R"(
device: vek280
hardware: {mhz: 1000, call_cycles: 10, lock_cycles: 2}
iterations: 8
params: {bytes: 256, depth: 2}
functions:
  make:
    ports: {out: {kind: output_buffer, bytes: $(bytes), depth: $(depth)}}
    program: [store out, nop 99]
  use:
    ports: {in: {kind: input_buffer, bytes: $(bytes), depth: $(depth)}}
    program: [load in, nop 199]
kernels:
  b: {function: use, tile: [5, 1]}
  a: {function: make, tile: [5, 0]}
nets: {x: {from: a.out, to: b.in}}
)";

using Mapping = Workspace;

double period(const Json& summary) { return summary["iteration_cycles"].number(); }

Strings places(const Json& summary, const std::string& port) {
    Strings all;
    for (const Json& half : summary["buffers"][port].items()) {
        all.push_back(half["tile"][0].text() + "," + half["tile"][1].text() + "@" +
                      half["address"].text());
    }
    return all;
}

TEST_F(Mapping, NeighboursShareOneSetOfBuffersUnderBothNames) {
    const Json summary =
        run(kMappedPair, {"place.b.in=[{bank: 1}, {tile: [5, 0], address: 0x100}]"});
    EXPECT_EQ(places(summary, "a.out"), (Strings{"5,1@16384", "5,0@256"}));
    EXPECT_EQ(places(summary, "b.in"), places(summary, "a.out"));
    EXPECT_EQ(summary["dma"].size(), 0U);
    EXPECT_EQ(period(summary), 2 + 10 + 200 + 2);
    EXPECT_EQ(summary["bottleneck"].text(), "b");
}

TEST_F(Mapping, EachEndGetsItsOwnBuffersWhenFarApartAskedToOrPlacedApart) {
    for (const Strings& settings : {Strings{"kernels.b.tile=[9, 3]"}, Strings{"nets.x.dma=true"},
                                    Strings{"place.a.out={bank: 0}", "place.b.in={bank: 0}"}}) {
        const Json summary = run(kMappedPair, settings);
        EXPECT_NE(places(summary, "b.in"), places(summary, "a.out"));
        EXPECT_EQ(summary["dma"][1]["bytes"].number(), 8 * 256);
    }
}

TEST_F(Mapping, ASingleBufferMakesItsUsersTakeTurnsUnderBothKindsOfLock) {
    // Each waits for the other's acquire, call and body, and for the first cycle of its release.
    for (const std::string device : {"vek280", "vck190"}) {
        EXPECT_EQ(period(run(kMappedPair, {"params.depth=1", "device=" + device})),
                  (2 + 10 + 100 + 1) + (2 + 10 + 200 + 1));
        const Row wait = table("lock_stalls.csv").at(0);
        EXPECT_EQ(wait.at("Stalled Kernel") + wait.at("Type") + wait.at("Buffer") +
                      wait.at("Stalled Port"),
                  "_mainReada.outin");
        EXPECT_EQ(wait.at("Duration (ps)"), "113000");
    }
}

TEST_F(Mapping, KernelsOfOneTileRunInDataflowOrderAndShareSystemMemory) {
    const Json summary = run(
        kMappedPair, {"kernels.b.tile=[5, 0]", "kernels.b.stack=2048", "kernels.a.heap=64",
                      "allocator=packed", "functions.use.program=[load in; load stack, nop 198]"});
    EXPECT_EQ(summary["buffers"]["b.in"].size(), 1U);
    EXPECT_EQ(summary["buffers"]["b.system"][0]["bytes"].number(), 32 + 2048 + 64 + 1024);
    EXPECT_EQ(places(summary, "a.system"), places(summary, "b.system"));
    EXPECT_EQ(period(summary), 10 + 100 + 10 + 200);
    EXPECT_EQ(table("memory_stalls.csv").at(0).at("Stalled Kernel"), "use.1.b");
}

TEST_F(Mapping, AMarginLengthensEachHalfAndCostsAVectorACycle) {
    const Json summary = run(kMappedPair, {"functions.use.ports.in.margin=96"});
    EXPECT_EQ(summary["buffers"]["b.in"][1]["bytes"].number(), 96 + 256);
    EXPECT_EQ(period(summary), 214 + 3);
}

TEST_F(Mapping, AnAsyncPortIsLockedByTheProgram) {
    const Json summary = run(
        kMappedPair, {"kernels.a.repeat=2", "functions.use.ports.in.async=true",
                      "functions.use.program=[{loop: 2, do: [acquire in, load in, release in]}]"});
    EXPECT_EQ(summary["kernels"]["a"]["calls"].number(), 16);
    EXPECT_EQ(period(summary), 2 * 114);
    EXPECT_EQ(table("lock_stalls.csv").at(0).at("Stalled Kernel"), "use.0.b");
}

TEST_F(Mapping, TheHostServesRtpsThatNoNetDoes) {
    for (const std::string rtp : {"input_rtp, sync: true", "input_rtp", "output_rtp, sync: true"}) {
        const Json summary =
            run(kMappedPair, {"functions.use.ports.gain={bytes: 4, kind: " + rtp + "}"});
        EXPECT_EQ(summary["buffers"]["b.gain"][2]["name"].text(), "b.gain.selector");
        EXPECT_EQ(period(summary), 214 + 4);
    }
}

TEST_F(Mapping, PackedFillsFromTheBottomAndSpreadPartsTheHalves) {
    EXPECT_EQ(places(run(kMappedPair, {"allocator=packed"}), "b.in"),
              (Strings{"5,1@0", "5,1@256"}));
    const Json halves = run(kMappedPair)["buffers"]["b.in"];
    EXPECT_NE(halves[0]["banks"].texts(), halves[1]["banks"].texts());
}

TEST_F(Mapping, HalvesThatFitNoTileTogetherLieInTwo) {
    for (const std::string allocator : {"spread", "packed"}) {
        const Json summary = run(kMappedPair, {"params.bytes=40000", "allocator=" + allocator});
        EXPECT_NE(summary["buffers"]["b.in"][0]["tile"].texts(),
                  summary["buffers"]["b.in"][1]["tile"].texts());
        EXPECT_EQ(period(summary), 214);
    }
}

TEST_F(Mapping, ABufferRunsOnIntoTheNextBankOnlyIfItIsLargerThanOne) {
    EXPECT_EQ(run(kMappedPair, {"params.bytes=20000",
                                "place.b.in=[{bank: 0}, {bank: 2}]"})["buffers"]["b.in"][1]["banks"]
                  .texts(),
              (Strings{"2", "3"}));
    EXPECT_THAT(refusal(kMappedPair, {"params.bytes=9600", "place.b.in={bank: 0}"}),
                HasSubstr("does not fit bank 0"));
}

TEST_F(Mapping, AKernelThatIsFedTooLittleEndsWithStatusThree) {
    const Json summary = run(kMappedPair, {"kernels.a.repeat=1", "kernels.b.repeat=2"}, 3);
    EXPECT_EQ(summary["status"].text(), "deadlock");
    const Json wait = summary["deadlock"][0];
    EXPECT_EQ(wait["waiter"].text() + " " + wait["on"].text() + " " + wait["waits_for"].text(),
              "b b.in a");
    EXPECT_EQ(summary["findings"][0]["rule"].text(), "rate_mismatch");
}

TEST_F(Mapping, ANarrowPortIsTheBottleneckUntilOurAdviceWidensIt) {
    const Json narrow = run("copy", {"io.in.bits=32", "place=null"});
    EXPECT_EQ(narrow["bottleneck"].text(), "in");
    EXPECT_EQ(period(narrow), 4 * 512);
    EXPECT_EQ(narrow["io"]["in"]["mb_per_s"].number(), 1250);
    EXPECT_EQ(narrow["remedies"][0]["set"].texts(), Strings{"io.in.bits=128"});
    EXPECT_EQ(run("copy", {"io.out.bits=64"})["bottleneck"].text(), "out");
}

}  // namespace
}  // namespace aiestall::test
