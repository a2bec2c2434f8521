#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

using HostAndPorts = Workspace;

// 128 beats and 8 stalls of 16, at four cycles for each of the PLIO's.
TEST_F(HostAndPorts, AnOutputThatStallsSetsThePace) {
    const Strings stalling{"io.out.stall={every: 16, cycles: 16}"};
    const Json summary = figures("copy", stalling);
    EXPECT_EQ(summary["iteration_cycles"].number(), 4 * (128 + 8 * 16));
    EXPECT_EQ(summary["bottleneck"].text(), "out");
    EXPECT_THAT(summary["advice"][0].text(),
                HasSubstr("stalls for 16 cycles after every 16 beats"));
    // One in a hundred iterations has a stall of 4 x 100,000 cycles, which the buffers barely
    // shorten.
    EXPECT_NEAR(figures("copy", {"io.out.stall={every: 12800, cycles: 100000}"})["iteration_cycles"]
                    .number(),
                513 + 4000, 10);
    EXPECT_EQ(figures("copy", {stalling[0], "iterations=200"})["cycles"].number(),
              figures("copy", {stalling[0], "iterations=200", "--no-skip"})["cycles"].number());
}

// At 1,250 MHz, 2 us are 2,500 cycles. The host's acquire and its release take one each.
TEST_F(HostAndPorts, ASynchronousRtpHoldsItsKernelToTheRateOfUpdates) {
    const std::string design = R"(device: vck190
functions: {f: {params: {sync: 1}, ports: {gain: {kind: input_rtp, bytes: 4, sync: $(sync)}}, program: [nop 100]}}
kernels: {k: {function: f}}
host: {rtp_update_ns: {k.gain: 2000}}
)";
    EXPECT_EQ(figures(design)["iteration_cycles"].number(), 2502);
    EXPECT_EQ(figures(design)["bottleneck"].text(), "host");
    const Json at_leisure = figures(design, {"kernels.k.args.sync=0"});
    EXPECT_LT(at_leisure["iteration_cycles"].number(), 200);
    EXPECT_GE(stall_cycles(at_leisure, "k", "lock"), 2500);
    EXPECT_THAT(refusal(design, {"host.rtp_update_ns={k.gian: 5}"}), HasSubstr("k.gain"));
}

// Two GMIOs at 1 GHz, and a cycle to queue each transfer.
TEST_F(HostAndPorts, TheHostPaysForEachGmioTransfer) {
    const Strings slow{"params.kernels=1", "iterations=16", "host.gmio_transfer_ns=3000"};
    const Json summary = figures("gmio", slow);
    EXPECT_NEAR(summary["iteration_cycles"].number(), 2 * 3001, 30);
    EXPECT_EQ(summary["bottleneck"].text(), "host");
    EXPECT_EQ(summary["io"]["out0"]["bytes"].number(), 16 * 1032);

    Strings batched = slow;
    batched.emplace_back("host.iterations_per_transfer=5");
    const Json in_batches = figures("gmio", batched);
    EXPECT_NEAR(in_batches["iteration_cycles"].number(), 2 * 3001 / 5.0, 12);
    EXPECT_EQ(in_batches["io"]["out0"]["bytes"].number(), 16 * 1032);

    // It then also waits for 256 words to go in, and 258 to come out.
    Strings waiting = slow;
    waiting.emplace_back("host.waits=true");
    EXPECT_GT(figures("gmio", waiting)["iteration_cycles"].number(), 2 * 3001 + 256 + 258);
    EXPECT_THAT(refusal("copy", {"host.gmio_transfer_ns=1"}), HasSubstr("has no GMIO"));
}

// At 1,250 MHz, 5 us are 6,250 cycles, and one more queues the transfer.
TEST_F(HostAndPorts, AHostThatOnlyFeedsTheArrayCanBeItsBottleneck) {
    const Json summary = figures(R"(device: vck190
host: {gmio_transfer_ns: 5000}
kernels: {k: {function: copy}}
io: {in: {kind: input_gmio}, out: {kind: output_plio}}
nets: {x: {from: in, to: k.in}, y: {from: k.out, to: out}}
)");
    EXPECT_NEAR(summary["iteration_cycles"].number(), 6251, 10);
    EXPECT_EQ(summary["bottleneck"].text(), "host");
}

}  // namespace
}  // namespace aiestall::test
