#include "sim/api/chip.h"

#include "sim/engine/systemc_context.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

/// Offers a beat in one of every so many clocks, and holds it until it is taken.
struct PacedSource : sc_core::sc_module {
    sc_core::sc_clock clock{"clock", 4, sc_core::SC_NS};
    sc_core::sc_signal<bool> tvalid;
    sc_core::sc_signal<bool> tready;
    sc_core::sc_signal<bool> tlast;
    int every;
    int clocks = 0;

    SC_HAS_PROCESS(PacedSource);
    PacedSource(const sc_core::sc_module_name& name, StreamIn& port, int valid_every)
        : sc_module(name), every(valid_every) {
        port.aclk(clock);
        port.tvalid(tvalid);
        port.tready(tready);
        port.tlast(tlast);
        SC_METHOD(tick);
        sensitive << clock.posedge_event();
        dont_initialize();
    }

    void tick() { tvalid = ++clocks % every == 0 || (tvalid && !tready); }
};

TEST(Chip, WithNothingConnectedItGivesTheRunsOwnCountersAndEndsOnTime) {
    for (const char* name : {"vector_add", "gmio", "hang_broadcast", "iron_add.mlir"}) {
        const api::Project project({name});
        const aiestall::Run plain = project.run({.trial_runs = 0});
        const SystemCContext systemc;
        api::Chip chip("chip", project);
        sc_core::sc_start();
        ASSERT_TRUE(chip.is_done()) << name;
        EXPECT_TRUE(chip.result().outcome == plain.outcome) << name;
        EXPECT_GE(sc_core::sc_time_stamp().value(),
                  plain.image.device.clock.time_of(plain.result.cycles));
    }
}

// A beat of 16 bytes in every third clock of 4 ns is 15 cycles of the array for 16 bytes.
TEST(Chip, ASourceOfTheUsersSetsThePace) {
    const api::Project project(
        {"copy", {}, {"iterations=16", "io.in.bits=128", "io.out.bits=128"}});
    const SystemCContext systemc;
    api::Chip chip("chip", project);
    const PacedSource source("source", chip.stream_in("in"), 3);
    EXPECT_THROW(std::ignore = chip.stream_in("out"), InputError);
    EXPECT_THROW(std::ignore = chip.memory("DDR0"), InputError);
    while (!chip.is_done()) sc_core::sc_start(1, sc_core::SC_US);
    const Result& result = chip.result().result;
    EXPECT_EQ(result.status, Status::finished);
    EXPECT_DOUBLE_EQ(result.iteration_cycles, 15.0 * 2048 / 16);
    EXPECT_EQ(result.bottleneck.name, "in");
    EXPECT_TRUE(std::ranges::any_of(result.advice, &Advice::is<diagnosis::OutsideLogic>));
    EXPECT_TRUE(std::ranges::none_of(result.advice, &Advice::is<diagnosis::SlowPorts>));
}

TEST(Chip, ASourceThatIsSilentSoFarIsNoHang) {
    const api::Project project({"copy"});
    const SystemCContext systemc;
    api::Chip chip("chip", project);
    const PacedSource source("source", chip.stream_in("in"), 1'000'000);
    sc_core::sc_start(8, sc_core::SC_US);
    EXPECT_FALSE(chip.is_done());
    EXPECT_EQ(chip.result().result.status, Status::cycle_limit);
    EXPECT_EQ(chip.result().result.cycles, 10'001U);
    std::ostringstream text;
    write_text(text, chip.result(), false);
    EXPECT_THAT(text.str(),
                testing::AllOf(HasSubstr("Throughput  unknown"), HasSubstr("has brought no word")));
}

}  // namespace
}  // namespace aiestall::test
