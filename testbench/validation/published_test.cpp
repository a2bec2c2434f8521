// Results that AMD and others have published. docs/validation.md gives the source of each.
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

}  // namespace
}  // namespace aiestall::test
