#include <fmt/format.h>
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

class VendorLimits : public Workspace {};

constexpr const char* kEaters = R"(
device: vck190
params: {n: 1, bits: 128, mhz: 300}
functions: {eat: {ports: {a: {kind: input_stream}}, program: [get a]}}
kernels: {k$(i): {for: {i: $(n)}, function: eat, tile: [$(6 + i % 39), $(i / 39)]}}
io: {a$(i): {for: {i: $(n)}, kind: input_plio, bits: $(bits), mhz: $(mhz)}}
nets: {n$(i): {for: {i: $(n)}, from: a$(i), to: k$(i).a}}
)";

TEST_F(VendorLimits, AVck190RegistersOnly78WideInputs) {
    check(kEaters, {"params.n=78"});
    EXPECT_THAT(findings_of(check(kEaters, {"params.n=79"}, 1)), HasSubstr("AIE-PRE-MAPPER-11"));
    check(kEaters, {"params={n: 79, mhz: 100}"});
    check(kEaters, {"params.n=79", "hardware.plio_register_mhz=300"});
    // It can still be simulated.
    EXPECT_THAT(findings_of(run(kEaters, {"params.n=79"})), HasSubstr("AIE-PRE-MAPPER-11"));
}

TEST_F(VendorLimits, MorePliosThanChannelsAreCountedAndNotRouted) {
    EXPECT_THAT(findings_of(check(kEaters, {"params={n: 157, mhz: 100}"}, 1)),
                testing::ContainsRegex(
                    "157 input PLIOs need 314 channels of 64 bits, and vck190 has 312.*broadcast"));
}

TEST_F(VendorLimits, AFirstGenerationFifoHolds8188Words) {
    const auto with_depth = [](int words) {
        return fmt::format("nets.n$(i).fifo_depth={}", words);
    };
    EXPECT_EQ(check(kEaters, {with_depth(8188)})["buffers"]["n0.fifo"][0]["bytes"].number(),
              4 * 8188);
    EXPECT_THAT(findings_of(check(kEaters, {with_depth(8189)}, 1)), HasSubstr("at most 8,188"));
    check(kEaters, {"device=vek280", with_depth(8192)});
}

TEST_F(VendorLimits, AProgramMustStayOnItsStack) {
    const auto with_program = [](const char* program) {
        return Strings{fmt::format("functions.eat.program=[get a, {}]", program),
                       "kernels.k$(i).stack=1024"};
    };
    EXPECT_EQ(findings_of(check(kEaters, with_program("store stack at=992"))), "");
    EXPECT_THAT(findings_of(check(kEaters, with_program("store stack at=1024"), 1)),
                HasSubstr("overruns the stack"));
    EXPECT_EQ(findings_of(check(kEaters, with_program("{loop: 32, do: [store stack]}"))), "");
    EXPECT_THAT(findings_of(check(kEaters, with_program("{loop: 33, do: [store stack]}"))),
                HasSubstr("reaches byte 1024, of 1024"));
}

TEST_F(VendorLimits, AThirdBufferIsNamedWhenAPlacementIsExported) {
    const Strings deep{
        "functions.eat={ports: {a: {kind: input_buffer, bytes: 64, depth: 3}}, program: [load a]}",
        "--out=" + path("pinned")};
    EXPECT_THAT(invoke(arguments("place", kEaters, deep)).err,
                HasSubstr("k0.a has a depth above 2"));
}

TEST_F(VendorLimits, AMemoryTilesBankWithNoOffsetMeansAnywhereInIt) {
    const std::string design = R"(
device: vek280
shared_buffers: {frame: {memory_tile: [12, 0], bytes: 1024, depth: 2, ports: {w: {kind: write}, r: {kind: read}}}}
io: {in: {kind: input_plio}, out: {kind: output_plio}}
nets: {fill: {from: in, to: frame.w}, drain: {from: frame.r, to: out}}
)";
    const std::string bank = R"({"column": 12, "row": 0, "bankId": 1})";
    const std::string file =
        write("bank.aiecst", R"({"PortConstraints": {"frame": {"memTileBufferInfo": [)" + bank +
                                 ',' + bank + "]}}}");
    // Each of 16 banks stands for 32 KB.
    check(design, {"place.frame=[{address: 0x8400}, {address: 0xFC00}]", "--constraints=" + file});
    check(design, {"place.frame=[{address: 0x8400}, {address: 0x10000}]", "--constraints=" + file},
          1);
    const Json moved = check(design, {"--with=" + file})["buffers"]["frame"];
    EXPECT_EQ(moved[0]["address"].number(), 0x8000);
    EXPECT_EQ(moved[1]["address"].number(), 0x8400);
}

}  // namespace
}  // namespace aiestall::test
