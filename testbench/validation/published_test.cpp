// Results that AMD and others have published. docs/accuracy.md gives the source of each.
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

class Published : public Workspace {
protected:
    void expect_the_vendors_fir_rhythm(const std::string& input) {
        run("fir", {"allocator=spread", "io.in.file=" + input});
        const std::vector<Row> beats = table("out.beats.csv");
        ASSERT_EQ(beats.size(), 1024U);
        for (std::size_t index = 0; index < beats.size(); ++index) {
            ASSERT_EQ(std::stod(beats[index].at("TIME_NS")) - std::stod(beats[0].at("TIME_NS")),
                      4 * index);
            ASSERT_EQ(beats[index].at("TLAST"), index % 256 == 255 ? "1" : "0");
        }
    }
};

TEST_F(Published, TheFirGivesASampleEveryFourNanosecondsFromTheVendorsInput) {
    const std::string input =
        source_path("../shared/samples/vitis/Xilinx_xup_aie_training/input.txt");
    if (!std::filesystem::exists(input)) GTEST_SKIP() << "the sample is absent: " << input;
    expect_the_vendors_fir_rhythm(input);
}

TEST_F(Published, TheFirDoesSoFromAnInputOfOurOwn) {
    std::string samples;
    for (int index = 0; index < 1024; ++index) samples += std::to_string(index) + " -1 \n";
    expect_the_vendors_fir_rhythm(write("input.txt", samples));
}

TEST_F(Published, AStreamBesideABufferHangsWithTheVendorsTwoRecords) {
    const Json summary = run(case_path("stream_and_buffer_hang"), {}, 3);
    EXPECT_NEAR(summary["io"]["source"]["bytes"].number() / 4, 104, 16);
    EXPECT_EQ(summary["io"]["sink"]["bytes"].number(), 0);
    const Row lock = table("lock_stalls.csv").at(0);
    EXPECT_EQ((Strings{lock.at("Stalled Tile"), lock.at("Stalled Kernel"), lock.at("Type"),
                       lock.at("Stalled Port"), lock.at("Lock Holder")}),
              (Strings{"Tile [24,0]", "_main", "Read", "inm", "producer.0.k0"}));
    const std::vector<Row> streams = table("stream_stalls.csv");
    ASSERT_EQ(streams.size(), 1U);
    const Row& stream = streams[0];
    EXPECT_EQ((Strings{stream.at("Stalled Kernel"), stream.at("Stalled Port"),
                       stream.at("Full Destination Port"), stream.at("Related Stalls")}),
              (Strings{"producer.0.k0", "out", "k1/in", lock.at("NAME")}));
    EXPECT_EQ(std::stod(stream.at("Start (ps)")) + std::stod(stream.at("Duration (ps)")),
              1000 * summary["cycles"].number());
}

TEST_F(Published, AFifoRepairsItAndTheTunedVariantKeepsTheBoardsPace) {
    const std::string design = case_path("stream_and_buffer_hang");
    EXPECT_NEAR(run(design, {"nets.direct.fifo_depth=32", "iterations=100"})["cycles"].number(),
                15414, 0.1 * 15414);
    const Json tuned = run(design, {"--with=" + case_path("stream_and_buffer_tuned")});
    EXPECT_EQ(tuned["buffers"]["direct.fifo"][0]["bytes"].number(), 4096);
    EXPECT_NEAR(tuned["cycles"].number(), 109435, 0.05 * 109435);
}

TEST_F(Published, OneBroadcastFromAMemoryTileHangsAndThreeChannelsRun) {
    const Json hung = run("memory_tile", {"params.channels=1"}, 3);
    EXPECT_EQ(hung["deadlock"][0]["net"].text(), "broadcast");
    EXPECT_THAT(hung["advice"][0].text(), HasSubstr("Multicast broadcast"));
    run("memory_tile", {"iterations=1"});
    std::vector<double> pieces;
    for (const Row& beat : table("out.beats.csv")) {
        if (beat.at("TLAST") == "1") pieces.push_back(std::stod(beat.at("TIME_NS")) / 0.8);
    }
    ASSERT_EQ(pieces.size(), 6U);
    // The stream pauses for a cycle between pieces, and the port's clock ticks every fourth.
    EXPECT_NEAR((pieces[5] - pieces[1]) / 4, 8192 + 1, 1);
}

TEST_F(Published, GamasArrayRoutesWithItsColumnsOpenAndFinishes) {
    const Json summary = run("gemm_array", {"--max-records=0", "iterations=2"});
    EXPECT_EQ(summary["kernels"].size(), 288U);
    std::map<std::pair<bool, double>, int> channels;
    for (const Json& io : summary["io"].items())
        channels[{io.key().starts_with("in"), io["column"].number()}] += 2;
    for (const auto& [column, taken] : channels) {
        EXPECT_LE(taken, column.first ? 8 : 6);
        EXPECT_THAT(column.second, testing::AllOf(testing::Ge(5), testing::Le(32)));
    }
}

TEST_F(Published, TheStreamFirsReachTheTutorialsSampleRates) {
    EXPECT_NEAR(run("fir_stream")["io"]["out"]["mb_per_s"].number() / 4, 225.40, 0.05 * 225.40);
    EXPECT_NEAR(run("fir_cascade")["io"]["out"]["mb_per_s"].number() / 4, 951.67, 0.05 * 951.67);
}

}  // namespace
}  // namespace aiestall::test
