#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

class Hangs : public Workspace {
protected:
    Json fifos(const std::string& design, Strings settings = {}, int status = 0) {
        settings.emplace_back("--format=json");
        const Reply reply = invoke(arguments("fifos", design, settings));
        EXPECT_EQ(reply.status, status) << reply.err;
        return Json(reply.out);
    }
};

Strings waits_of(const Json& summary) {
    Strings waits;
    for (const Json& wait : summary["deadlock"].items()) {
        waits.push_back(wait["kind"].text() + " " + wait["waiter"].text() + " " +
                        wait["on"].text() + " " + wait["waits_for"].text());
    }
    return waits;
}

TEST_F(Hangs, TheReportHasTheRingAndHowFullItsFifosAre) {
    const Json summary = run("hang_stream_and_buffer", {}, 3);
    EXPECT_EQ(waits_of(summary), (Strings{"ring k0 k0.out k1", "ring k1 k1.inm k0"}));
    EXPECT_THAT(summary["deadlock"][0]["reason"].text(),
                HasSubstr("net direct to k1.in holds 24 of 24 words"));
    EXPECT_EQ(summary["also_blocked"].texts(), Strings{"sink"});
    EXPECT_EQ(waits_of(run("hang_broadcast", {}, 3)),
              (Strings{"ring total total.in scale", "ring scale scale.sum total"}));
}

TEST_F(Hangs, TheCureInTheReportEndsEachClassicHang) {
    for (const std::string example :
         {"hang_stream_and_buffer", "hang_crossed_streams", "hang_broadcast"}) {
        EXPECT_EQ(run(example, run(example, {}, 3)["remedies"][0]["set"].texts())["status"].text(),
                  "finished");
    }
}

TEST_F(Hangs, ARingClosesThroughASharedCoreAndUnequalRatesAreNamed) {
    EXPECT_EQ(waits_of(run("hang_crossed_streams", {"kernels.receiver.tile=[24, 0]"}, 3)),
              (Strings{"ring sender sender.first receiver", "ring receiver tile [24, 0] sender"}));
    const Json unequal =
        run("hang_crossed_streams",
            {"functions.receive.program=[{loop: 48, do: [get second]}, get first]"}, 3);
    EXPECT_THAT(unequal["advice"][0].text(), HasSubstr("The rates do not match"));
}

TEST_F(Hangs, FifosTakesADmaFifoWhereNoSwitchHasOne) {
    EXPECT_EQ(fifos("hang_crossed_streams", {"hardware.switch_fifos=0"})["nets"]["first"]["minimum"]
                  .number(),
              48);
}

TEST_F(Hangs, AFileThatRunsDryIsNoRing) {
    const Strings short_file{"io.in.file=" + write("short.txt", "1\n2\n3\n4\n5\n")};
    const Json summary = run("fir", short_file, 3);
    EXPECT_EQ(waits_of(summary), Strings{"input_dry lowpass lowpass.in in"});
    EXPECT_THAT(summary["deadlock"][0]["reason"].text(), HasSubstr("run dry after 5 words"));
    EXPECT_EQ(fifos("fir", short_file, 3)["nets"].size(), 0U);
}

TEST_F(Hangs, FifosFindsTheLeastDepthAndSixteenWordsLessHangs) {
    const std::vector<std::tuple<std::string, Strings, std::string, int>> hangs{
        {"hang_stream_and_buffer", {}, "direct", 16},  // 32 words, of which the route holds 24.
        {"hang_stream_and_buffer", {"nets.direct.fifo_depth=512"}, "direct", 16},
        {"hang_crossed_streams", {}, "first", 32},  // 48 words.
        {"hang_broadcast",
         {},
         "samples",
         80},  // 128 words; a DMA FIFO adds its staging and a switch.
    };
    for (const auto& [design, settings, net, depth] : hangs) {
        const Json nets = fifos(design, settings)["nets"];
        ASSERT_EQ(nets.size(), 1U);
        EXPECT_EQ(nets[net]["minimum"].number(), depth);
        run(design, {"nets." + net + ".fifo_depth=" + std::to_string(depth)});
        run(design, {"nets." + net + ".fifo_depth=" + std::to_string(depth - 16)}, 3);
    }
    EXPECT_EQ(
        fifos("hang_broadcast")["nets"]["samples"]["minimum_by_receiver"]["total.in"].number(), 0);
}

TEST_F(Hangs, FifosFindsTheLeastDepthForFullThroughput) {
    // The sender works 64 + 192 cycles a call, and so does the receiver, but evenly.
    const Strings bursts{
        "iterations=16",
        "functions.send.program=[{loop: 64, do: [put first]}, nop 191, put second]",
        "functions.receive.program=[{loop: 63, do: [get first, nop 3]}, get first, nop 2, get "
        "second]"};
    const Json sizing = fifos("hang_crossed_streams", bursts);
    EXPECT_EQ(sizing["nets"]["first"]["minimum"].number(), 0);
    const int depth = static_cast<int>(sizing["nets"]["first"]["full_throughput"].number());
    const auto period = [&](int words) {
        Strings settings = bursts;
        settings.push_back("nets.first.fifo_depth=" + std::to_string(words));
        return run("hang_crossed_streams", settings)["iteration_cycles"].number();
    };
    EXPECT_EQ(period(depth), 24 + 256);
    EXPECT_GT(period(depth - 16), 24 + 256);
    EXPECT_EQ(fifos("fir_cascade")["nets"].size(), 0U);
}

TEST_F(Hangs, FifosSaysWhereNoDepthHelps) {
    // Too much for a tile's memory; and a ring in which each first waits for the other.
    const Json huge =
        fifos("hang_crossed_streams",
              {"functions.send.program=[{loop: 9000, do: [put first]}, put second]",
               "functions.receive.program=[get second, {loop: 9000, do: [get first]}]"},
              3);
    EXPECT_THAT(huge["advice"][0].text(), HasSubstr("No FIFO depth"));
    const Strings ring{
        "functions.send={ports: {first: {kind: output_stream}, second: {kind: input_stream}}, "
        "program: [get second, put first]}",
        "functions.receive={ports: {first: {kind: input_stream}, second: {kind: output_stream}}, "
        "program: [get first, put second]}",
        "nets.second={from: receiver.second, to: sender.second}"};
    EXPECT_THAT(fifos("hang_crossed_streams", ring, 3)["advice"][0].text(),
                HasSubstr("must give before it takes"));
}

}  // namespace
}  // namespace aiestall::test
