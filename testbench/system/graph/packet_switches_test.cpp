#include <fmt/format.h>

#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

using testing::AllOf;

class PacketSwitches : public Workspace {
protected:
    /// The kernels of the example, by the end of their first call.
    Strings order_of_arrival(Strings settings) {
        settings.emplace_back("iterations=1");
        std::map<double, std::string> by_wait;
        for (const Json& kernel : run("packets", settings)["kernels"].items())
            by_wait[kernel["stall_cycles"]["lock"].number()] = kernel.key();
        Strings order;
        for (const auto& entry : by_wait) order.push_back(entry.second);
        return order;
    }

    /// A file for a PLIO of 32 bits, with a packet of 256 words after each header.
    std::string file_with(const std::vector<std::uint32_t>& headers) {
        std::string text;
        for (const std::uint32_t header : headers) {
            text += fmt::format("{}\n", header);
            for (int word = 0; word < 256; ++word) text += word < 255 ? "7\n" : "TLAST\n7\n";
        }
        return fmt::format("io.in={{bits: 32, file: {}}}", write("in.txt", text));
    }
};

// A packet is a header and 256 words, and its arbiter takes a cycle to grant it: 4 x 258.
TEST_F(PacketSwitches, FourPacketsTakeTurnsOnOneLink) {
    const Json summary = figures("packets");
    EXPECT_EQ(summary["iteration_cycles"].number(), 1032);
    EXPECT_EQ(summary["io"]["out"]["bytes"].number(), 8 * 4 * 257 * 4);
    EXPECT_EQ(order_of_arrival({}), (Strings{"k0", "k1", "k2", "k3"}));
}

TEST_F(PacketSwitches, IdsAreSentInRisingOrderWhicheverWayHasThem) {
    EXPECT_EQ(order_of_arrival({"packet_switches.split.ids=[9, 2, 30, 4]"}),
              (Strings{"k1", "k3", "k0", "k2"}));
}

// Bit 31 makes the count of ones odd.
TEST_F(PacketSwitches, AFilesHeadersGiveTheOrder) {
    EXPECT_EQ(order_of_arrival({file_with({2, 0x80000003, 0x80000000, 1})}),
              (Strings{"k2", "k3", "k0", "k1"}));
    run("packets", {file_with({2, 2, 0x80000000, 1}), "iterations=1"}, 3);
    EXPECT_THAT(refusal("packets", {file_with({2, 7})}),
                AllOf(HasSubstr("in.txt:259:"), HasSubstr("the id 7")));
    EXPECT_THAT(findings_of(check("packets", {file_with({2}), "params.n=128"})),
                HasSubstr("has 256 words after its header, and its receiver's buffer 128"));
    EXPECT_THAT(findings_of(check("packets", {file_with({3})})),
                HasSubstr("with bit 31 changed it is 2147483651"));
}

TEST_F(PacketSwitches, AMergeIntoASplitSendsEachSourceByItsId) {
    const std::string design = R"(device: vck190
functions:
  give: {params: {wait: 1}, ports: {out: {kind: output_buffer, bytes: 64}}, program: [nop $(wait)]}
  take: {ports: {in: {kind: input_buffer, bytes: 64}}, program: [nop]}
iterations: 1
kernels:
  quick: {function: give}
  slow: {function: give, args: {wait: 1000}}
  t$(i): {for: {i: 2}, function: take}
packet_switches: {m: {kind: pktmerge, ids: [5, 6]}, s: {kind: pktsplit, ids: [6, 5]}}
nets:
  a: {from: quick.out, to: "m.in[0]"}
  b: {from: slow.out, to: m.in1}
  trunk: {from: "m.out[0]", to: s.in}
  r$(i): {for: {i: 2}, from: s.out$(i), to: t$(i).in}
)";
    const Json summary = run(design);
    EXPECT_GT(stall_cycles(summary, "t0", "lock"), 1000);
    EXPECT_LT(stall_cycles(summary, "t1", "lock"), 200);
    EXPECT_THAT(refusal(design, {"packet_switches.s.ids=[6, 7]"}),
                HasSubstr("no way for the id 5"));
}

TEST_F(PacketSwitches, FaultsAreNamed) {
    EXPECT_THAT(refusal("packets", {"packet_switches.split.ways=5"}),
                HasSubstr("'split.out4' is not connected"));
    EXPECT_THAT(refusal("packets", {"nets.feed.to=split.out0"}), HasSubstr("there it is split.in"));
    EXPECT_THAT(refusal("packets", {"nets.feed.fifo_depth=32"}),
                HasSubstr("takes no 'fifo_depth'"));
}

}  // namespace
}  // namespace aiestall::test
