#include "testbench/support/mlir_cases.h"

namespace aiestall::test {
namespace {

using testing::Contains;
using testing::IsSupersetOf;
using Addresses = std::map<std::string, double>;

/// Each of these files has its right answer in its first lines.
class IronCases : public MlirWorkspace {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(iron("push-queue")))
            GTEST_SKIP() << "../shared/cases/iron is absent";
    }
    static std::string iron(const std::string& name, const char* ending = ".mlir") {
        return source_path("../shared/cases/iron/" + name + ending);
    }
};

TEST_F(IronCases, FinishWhereTheDeviceDoes) {
    for (const char* name :
         {"acquire-equal-keeps-value", "configure-and-run", "link-output-initial-values",
          "logical-tile", "pinned-channels", "register-write-false-hang", "sync-with-operands"})
        EXPECT_EQ(figures(iron(name))["status"].text(), "finished") << name;
    EXPECT_EQ(figures(iron("channel-started-twice"))["io"]["result"]["bytes"].number(), 3136);
    EXPECT_EQ(figures(iron("push-queue"))["io"]["result"]["bytes"].number(), 2048);
    EXPECT_EQ(
        figures(iron("rtp-rewritten-false-hang"))["kernels"]["core_0_2.work"]["calls"].number(),
        11);
    EXPECT_EQ(figures(iron("sequence-argument"),
                      {"arguments.blocks=4"})["kernels"]["core_0_2.work"]["calls"]
                  .number(),
              4);
    EXPECT_EQ(figures(iron("burst-length"), {kPlainRun})["cycles"].number(),
              figures(iron("burst-length"), {kPlainRun, "hardware.gmio_max_burst=64"})["cycles"]
                  .number());
    EXPECT_THAT(rules_in(figures(iron("built-address-misaligned")), "warning"),
                Contains("misaligned"));
    EXPECT_THAT(rules_in(figures(iron("long-call-loop")), "warning"), Contains("time_out"));
}

TEST_F(IronCases, HangWhereTheDeviceDoes) {
    for (const auto& [name, cause] : std::map<std::string, std::string>{
             {"queue-overflow", "the task queue of 'feed' has 4 entries"},
             {"set-lock-sets", "it needs 2 and finds 1"},
             {"shared-arbiter", "arbiter 0 of aie.tile(0, 1)"},
             {"wait-without-token", "a token on 'feed', which no transfer issues"}}) {
        Strings reasons;
        for (const Json& wait : run(iron(name), {}, 3)["deadlock"].items())
            reasons.push_back(wait["reason"].text());
        EXPECT_THAT(reasons, Contains(HasSubstr(cause)));
    }
}

TEST_F(IronCases, FailTheCheckWhereMlirAieFails) {
    for (const auto& [name, cause] : std::map<std::string, std::string>{
             {"core-tile-four-dimensions", "4 dimensions, and a BD of a core tile has 3"},
             {"core-tile-padding", "cannot pad"},
             {"memory-tile-descriptor-halves", "only 24 of its 48, and 28 are needed"},
             {"memory-tile-length", "at most 131,071"},
             {"neighbour-memory-channel", "0 to 3"},
             {"repeat-count-descriptors", "it has 16, and 18 are needed"},
             {"shim-descriptors-exhausted", "neither awaited nor freed, need 21"}}) {
        EXPECT_THAT(findings_of(check(iron(name), {}, 1)), HasSubstr(cause));
        EXPECT_THAT(refusal(iron(name)), HasSubstr(cause));
    }
}

TEST_F(IronCases, GetTheBuffersThatMlirAieGives) {
    const std::string program = "--with=" + iron("fifo-buffer-order", ".yaml");
    const Json earlier = figures(iron("fifo-buffer-order"), {program, "mlir_aie=2026-08-01"});
    EXPECT_THAT(addresses_in(earlier), IsSupersetOf(Addresses{{"out_buff_0", 0x400},
                                                              {"out_buff_1", 0x4000},
                                                              {"in_cons_buff_0", 0x8000},
                                                              {"in_cons_buff_1", 0xc000},
                                                              {"table", 0x1400}}));
    EXPECT_EQ(stall_cycles(earlier, "core_0_2.f"), 0);
    const Json later = figures(iron("own-buffer-order"), {program});
    EXPECT_THAT(addresses_in(later),
                IsSupersetOf(Addresses{{"in_cons_buff_0", 0x400}, {"table", 0x1400}}));
    EXPECT_NEAR(stall_cycles(later, "core_0_2.f"), 128, 13);
    check(iron("spill-order"));
}

}  // namespace
}  // namespace aiestall::test
