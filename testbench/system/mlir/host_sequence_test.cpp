#include <fmt/format.h>

#include "testbench/support/mlir_cases.h"

namespace aiestall::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Not;

/// Sequences for gated.mlir, whose first stands in line 26.
class HostSequence : public MlirWorkspace {
protected:
    static constexpr const char* kOpen = "aiex.set_lock(%go, 1)\n";
    static constexpr const char* kWait = "aiex.npu.dma_wait {symbol = @out}\n";

    static std::string count(int objects) {
        return fmt::format("aiex.npu.rtp_write(@count, 0, {})\n", objects);
    }
    static std::string drain(int objects, int id = 0) {
        return fmt::format(
            "aiex.npu.dma_memcpy_nd(%b[0, 0, 0, 0][1, 1, 1, {}][0, 0, 0, 1]) {{id = {} : i64, "
            "metadata = @out}} : memref<4096xi32>\n",
            16 * objects, id);
    }
    static std::string poke(int row, unsigned address, unsigned value) {
        return fmt::format(
            "aiex.npu.write32 {{address = {} : ui32, column = 0 : i32, row = {} : i32, value = {} "
            ": ui32}}\n",
            address, row, value);
    }

    std::string with(const std::string& sequence, Replacements edits = {}) {
        edits.emplace_back("// SEQUENCE", sequence);
        return edited(mlir_case("gated"), edits);
    }
    double objects_sent(const std::string& design, const Strings& settings = {}) {
        return run(design, settings)["io"]["out"]["bytes"].number() / 64;
    }
    std::string advice_on(const std::string& design, const Strings& settings = {}) {
        return run(design, settings, 3)["advice"][0].text();
    }
};

TEST_F(HostSequence, ARewrittenParameterTakesItsNewValue) {
    const Json summary =
        run(with(count(5) + kOpen + drain(5) + kWait + count(2) + kOpen + drain(2) + kWait));
    EXPECT_EQ(summary["kernels"]["core_0_2.fill"]["calls"].number(), 7);
    run(with(count(5) + kOpen + drain(5) + kWait + count(2) + kOpen + drain(5) + kWait), {}, 3);
}

TEST_F(HostSequence, AnAcquireOfAnEqualValueLeavesTheLock) {
    const std::string sequence = count(1) + kOpen + drain(6) + kWait;
    EXPECT_EQ(objects_sent(with(sequence, {{"AcquireGreaterEqual", "Acquire"}})), 6);
    run(with(sequence), {}, 3);
    run(with(sequence, {{"AcquireGreaterEqual, 1", "Acquire, 2"}}), {}, 3);
}

TEST_F(HostSequence, SettingALockDoesNotAddToIt) {
    const Replacements::value_type needs_two{"AcquireGreaterEqual, 1", "AcquireGreaterEqual, 2"};
    EXPECT_THAT(advice_on(with(count(1) + kOpen + kOpen + drain(1) + kWait, {needs_two})),
                HasSubstr("The host sets lock go (line 6) in line 28"));
    EXPECT_EQ(
        objects_sent(with(count(1) + "aiex.set_lock(%go, 2)\n" + drain(1) + kWait, {needs_two})),
        1);
}

// A core tile's locks lie 16 bytes apart from 0x1F000, and its data memory starts at 0.
TEST_F(HostSequence, RegisterWritesReachLocksAndMemory) {
    EXPECT_EQ(objects_sent(with(poke(2, 4096, 3) + poke(2, 0x1F050, 1) + drain(3) + kWait)), 3);
    run(with(poke(2, 4096, 3) + poke(2, 0x1F040, 1) + drain(3) + kWait), {}, 3);
}

// A shim's BD 2 has its length at 0x1D040 and its valid bit, 25, at 0x1D05C. The queue of S2MM0 is
// at 0x1D204, where bit 31 asks for a token.
TEST_F(HostSequence, RegisterWritesMakeAndStartADescriptor) {
    const std::string descriptor = poke(0, 0x1D040, 48) + poke(0, 0x1D05C, 1U << 25U);
    const std::string start = count(3) + kOpen + descriptor;
    EXPECT_EQ(objects_sent(with(start + poke(0, 0x1D204, 0x80000002) + kWait)), 3);
    EXPECT_THAT(advice_on(with(start + poke(0, 0x1D204, 2) + kWait)), HasSubstr("issues a token"));
}

TEST_F(HostSequence, ACoreRunsOnlyWhileItIsEnabled) {
    const std::string stopped = poke(2, 0x32000, 0) + count(2) + kOpen + drain(2);
    run(with(stopped + kWait), {}, 3);
    EXPECT_EQ(objects_sent(with(stopped + poke(2, 0x32000, 1) + kWait)), 2);
}

TEST_F(HostSequence, ACoreStartsAgainAfterAReset) {
    const Replacements once{{"4294967295", "1"}};
    const std::string round = count(2) + kOpen + drain(2) + kWait;
    run(with(round + round, once), {}, 3);
    EXPECT_EQ(objects_sent(with(round + poke(2, 0x32000, 2) + poke(2, 0x32000, 1) + round, once)),
              4);
}

TEST_F(HostSequence, AHangAfterAWriteThatIsNotSimulatedIsNotCalledADeadlock) {
    const std::string unknown = count(1) + poke(2, 0x30000, 1);
    const Reply reply = invoke({"run", with(unknown + drain(1) + kWait)});
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(reply.err, AllOf(HasSubstr("edited.mlir:27:"), HasSubstr("cannot tell")));
    EXPECT_THAT(reply.out, Not(HasSubstr("DEADLOCK")));
    EXPECT_EQ(objects_sent(with(unknown + kOpen + drain(1) + kWait)), 1);
}

// One task runs and four wait in the queue.
TEST_F(HostSequence, TheSixthTaskDoesNotFitItsChannel) {
    const auto queueing = [&](int tasks) {
        std::string sequence = count(tasks);
        for (int id = 0; id < tasks; ++id) sequence += drain(1, id);
        sequence += kOpen;
        for (int id = 0; id < tasks; ++id) sequence += kWait;
        return with(sequence);
    };
    EXPECT_EQ(objects_sent(queueing(5)), 5);
    EXPECT_THAT(run(queueing(6), {}, 3)["deadlock"][0]["reason"].text(),
                AllOf(HasSubstr("line 32"), HasSubstr("task queue of 'out' has 4 entries")));
}

TEST_F(HostSequence, AWaitNeedsATokenOfItsOwn) {
    EXPECT_THAT(advice_on(with(count(1) + kOpen + drain(1) + kWait + kWait)),
                HasSubstr("The wait in line 30"));
}

TEST_F(HostSequence, AnOutputThatNobodyWaitsForIsAWarning) {
    EXPECT_THAT(rules_in(run(with(count(1) + kOpen + drain(1))), "warning"),
                Contains("not_awaited"));
}

TEST_F(HostSequence, ASecondRunStartsFromWhatTheFirstLeft) {
    const std::string round = count(2) + kOpen + drain(2) + kWait;
    EXPECT_EQ(objects_sent(with(round), {"runs=3"}), 6);
    const std::string once = with(round, {{"4294967295", "1"}});
    EXPECT_EQ(objects_sent(once), 2);
    run(once, {"runs=2"}, 3);
}

TEST_F(HostSequence, AScalarArgumentComesFromAnOverlay) {
    const std::string design =
        with(count(1) +
                 "%c0 = arith.constant 0 : i32\n%c1 = arith.constant 1 : i32\nscf.for %k = %c0 to "
                 "%rounds_asked step %c1 : i32 {\n" +
                 kOpen + drain(1) + kWait + "}",
             {{"%b: memref<4096xi32>", "%b: memref<4096xi32>, %rounds_asked: i32"}});
    EXPECT_EQ(objects_sent(design, {"arguments.rounds_asked=3"}), 3);
    EXPECT_THAT(refusal(design), HasSubstr("--set arguments.rounds_asked=N"));
    EXPECT_THAT(refusal(design, {"arguments={rounds_asked: 3, round_asked: 1}"}),
                HasSubstr("round_asked"));
}

TEST_F(HostSequence, EachLoadOfTheArrayStartsAfresh) {
    const std::string load = "aiex.configure @gated { aiex.run @send(%y) : (memref<4096xi32>) }\n";
    const auto loading = [&](const std::string& loads) {
        return with(count(2) + kOpen + drain(2) + kWait,
                    {{"4294967295", "1"},
                     {"aie.device(npu2) @gated",
                      "aie.device(npu2) @main { aie.runtime_sequence(%y: memref<4096xi32>) {\n" +
                          loads + "} }\naie.device(npu2) @gated"}});
    };
    const double once = run(loading(load))["cycles"].number();
    EXPECT_EQ(run(loading(load + load))["total_cycles"].number(), 2 * once);
    run(loading("aiex.configure @gated { aiex.run @send(%y) : (memref<4096xi32>)\n aiex.run "
                "@send(%y) : (memref<4096xi32>) }\n"),
        {}, 3);
}

// Two seconds at 1 MHz are two million cycles.
TEST_F(HostSequence, ARunThatOutlastsTheDriverIsAWarning) {
    const std::string design = with(count(4) + kOpen + drain(4) + kWait);
    const auto warnings_with = [&](const char* cycles) {
        return rules_in(
            figures(design,
                    {fmt::format("functions.fill={{program: [{{loop: {}, do: [mac]}}]}}", cycles),
                     "hardware.mhz=1", kPlainRun}),
            "warning");
    };
    EXPECT_THAT(warnings_with("510000"), Contains("time_out"));
    EXPECT_THAT(warnings_with("490000"), Not(Contains("time_out")));
}

TEST_F(HostSequence, PacketsThatShareAnArbiterBlockEachOther) {
    EXPECT_THAT(advice_on(mlir_case("two_senders")),
                HasSubstr("holds arbiter 3 of aie.tile(0, 2)"));
    run(edited(mlir_case("two_senders"), {{"amsel<3> (1)", "amsel<4> (0)"}}));
}

// The core reads `count` once, at its start, and the host writes it only after the first object.
TEST_F(HostSequence, ACoreDoesNotSeeAWriteThatComesAfterItsLoad) {
    const auto starting_with = [&](const std::string& initial, int written) {
        return with(drain(1) + kWait + count(written) + drain(3) + kWait,
                    {{"aie.use_lock(%go, AcquireGreaterEqual, 1)", ""},
                     {"4294967295", "1"},
                     {"\"count\"} : memref<1xi32>", "\"count\"} : memref<1xi32>" + initial}});
    };
    EXPECT_EQ(objects_sent(starting_with(" = dense<4>", 1)), 4);
    run(starting_with(" = dense<1>", 4), {}, 3);
    EXPECT_THAT(refusal(starting_with("", 4)),
                AllOf(HasSubstr("cannot tell"), HasSubstr("before the host has first written it")));
}

TEST_F(HostSequence, ATaskThatWritesOverAQueuedDescriptorIsWarnedOf) {
    const auto task = [](const std::string& name, int id) {
        return fmt::format(
            "%{0} = aiex.dma_configure_task_for @out {{\n aie.dma_bd(%b : memref<4096xi32>, 0, 16) "
            "{{bd_id = {1} : i32}}\n"
            "aie.end }} {{issue_token = true}}\naiex.dma_start_task(%{0})\n",
            name, id);
    };
    const auto warnings = [&](int last_id) {
        return rules_in(
            run(with(count(3) + kOpen + task("a", 0) + task("queued", 1) +
                     "aiex.dma_free_task(%queued)\n" + task("c", last_id) + kWait + kWait + kWait)),
            "warning");
    };
    EXPECT_THAT(warnings(1), Contains("bd_reused"));
    EXPECT_THAT(warnings(2), Not(Contains("bd_reused")));
}

TEST_F(HostSequence, ATransferThatIsNotAwaitedHasNoIterations) {
    const std::string awaited = count(16) + kOpen + drain(16);
    const Json summary = run(with(awaited + drain(16, 1) + kWait), {kInstantHost});
    EXPECT_EQ(summary["iterations"].number(), 16);
    EXPECT_EQ(summary["iteration_cycles"].number(),
              run(with(awaited + kWait), {kInstantHost})["iteration_cycles"].number());
}

// Each run takes the host 1,220 cycles, and the core 10,000. The pause of 25,000 is nobody's work.
TEST_F(HostSequence, ThePauseBetweenRunsIsNoWorkOfTheHost) {
    EXPECT_EQ(run(with(count(1) + kOpen + drain(1) + kWait),
                  {"runs=3", "functions.fill={program: [nop 10000]}"})["bottleneck"]
                  .text(),
              "core_0_2.fill");
}

}  // namespace
}  // namespace aiestall::test
