// mlir-aie's own test files. The expected figures are its tests' (SOURCES.md, beside them).

#include <fmt/format.h>

#include "testbench/support/mlir_cases.h"

namespace aiestall::test {
namespace {

using testing::Contains;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using Addresses = std::map<std::string, double>;

class MlirSamples : public MlirWorkspace {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(sample("bench_04_tile_to_tile")))
            GTEST_SKIP() << "../shared/samples/mlir is absent";
    }

    static std::string sample(const std::string& name) {
        return source_path("../shared/samples/mlir/" + name + ".mlir");
    }

    Json allocate(const std::string& name, int number, const std::string& scheme, int status) {
        return check(sample("alloc_" + name),
                     {fmt::format("--case={}", number), "allocator=" + scheme}, status);
    }
};

TEST_F(MlirSamples, GetTheAddressesThatMlirAieGives) {
    const std::vector<std::tuple<std::string, int, std::string, Addresses>> rows{
        {"bank_aware_alloc_simple",
         1,
         "bank_aware",
         {{"b", 1024}, {"c", 8192}, {"a", 16384}, {"_anonymous0", 1024}}},
        {"bank_aware_alloc_simple", 2, "bank_aware", {{"a1", 2048}, {"b2", 2052}, {"b3", 2080}}},
        {"bank_aware_alloc_memtile_simple", 1, "bank_aware", {{"a", 0}}},
        {"bank_aware_prealloc",
         1,
         "bank_aware",
         {{"core02_rtp_Buffer", 1024},
          {"core02_buff_out2", 16384},
          {"core02_buff_internal", 32768}}},
        {"basic_alloc_simple", 1, "sequential", {{"b", 1024}, {"c", 3072}, {"a", 3104}}},
        {"basic_alloc_simple",
         2,
         "sequential",
         {{"a", 4096}, {"b", 8192}, {"c", 12316}, {"d", 12736}}},
        {"basic_alloc_simple", 3, "sequential", {{"a2", 4096}, {"b2", 4100}}},
        {"basic_alloc_simple", 4, "sequential", {{"b", 96}}},
        {"basic_alloc_memtile_simple", 1, "sequential", {{"a", 0}}},
        {"basic_alloc_memtile_simple",
         2,
         "sequential",
         {{"a", 0}, {"b", 8}, {"c", 8012}, {"d", 12108}}},
        {"fallback_routine_simple",
         1,
         "mlir_default",
         {{"a", 0},
          {"b", 16384},
          {"act_3_4_buff_0", 16416},
          {"act_3_4_buff_1", 16448},
          {"act_3_4_buff_2", 16480},
          {"act_3_4_buff_3", 16512}}}};
    for (const auto& [name, number, scheme, expected] : rows)
        EXPECT_THAT(addresses_in(allocate(name, number, scheme, 0)), IsSupersetOf(expected))
            << name;
}

TEST_F(MlirSamples, FailWhereMlirAieFails) {
    const std::vector<std::tuple<std::string, int, std::string, std::string>> rows{
        {"bank_aware_alloc_error", 1, "bank_aware", "'b' (32768 bytes) fits no single bank"},
        {"bank_aware_alloc_memtile_error", 1, "bank_aware", "528000 bytes"},
        {"bank_aware_prealloc_error", 1, "bank_aware", "has mem_bank 2, but its address"},
        {"bank_aware_prealloc_error", 2, "bank_aware", "overlaps 'a'"},
        {"bank_aware_prealloc_error", 3, "bank_aware", "bank 4, which does not exist"},
        {"bank_aware_alloc_memory_exhausted", 1, "mlir_default", "end at 0x10fff"},
        {"basic_alloc_error", 1, "sequential", "end at 0x842f"},
        {"fallback_routine_error", 1, "mlir_default", "does not fit"},
        {"fallback_alloc_error", 2, "mlir_default", "'b' at 0x4020 overlaps 'a'"},
        {"bad_alignment", 1, "mlir_default", "start is misaligned: byte 1 "},
        {"bad_alignment", 2, "mlir_default", "start is misaligned: byte 7 "},
        {"bad_alignment", 4, "mlir_default", "start is misaligned: byte 6 "},
        {"bad_buffer", 1, "mlir_default", "'c' is declared inside a core"},
        {"unreachable_buffer", 1, "mlir_default", "out of reach of the core of aie.tile(4, 4)"}};
    for (const auto& [name, number, scheme, message] : rows)
        EXPECT_THAT(findings_of(allocate(name, number, scheme, 1)), HasSubstr(message));
    EXPECT_THAT(findings_of(allocate("bad_alignment", 3, "mlir_default", 1)),
                Not(HasSubstr("start is misaligned")));
}

TEST_F(MlirSamples, WarnOfAFallbackAndOfADroppedBank) {
    EXPECT_EQ(rules_in(allocate("fallback_routine_simple", 1, "mlir_default", 0), "warning"),
              Strings{"fallback"});
    EXPECT_EQ(rules_in(allocate("fallback_alloc_error", 1, "mlir_default", 0), "warning"),
              (Strings{"fallback", "bank_dropped"}));
    for (const char* scheme : {"mlir_default", "sequential"})
        EXPECT_THAT(rules_in(allocate("bank_aware_prealloc_error", 1, scheme, 0), "warning"),
                    Contains("bank_dropped"));
}

TEST_F(MlirSamples, EveryDesignPassesCheckAndFinishes) {
    const std::map<std::string, std::string> releases{
        {"design_idct_aie1",
         "[{lock: buffer_in_lock, value: 1}, {lock: buffer_out_lock, value: 1}]"},
        {"design_mm_2x2_aie1", "[{lock: '*_lock', value: 1}]"},
        {"bench_03_flood_ddr", "[{lock: {tile: [2, 0], id: 1}, value: 1}]"},
        {"bench_04_tile_to_tile", "[{lock: input_lock, value: 1}]"},
        {"bench_12_stream_delay", "[{lock: input_lock, value: 1}]"}};
    int designs = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator(source_path("../shared/samples/mlir"))) {
        const std::string name = entry.path().stem();
        if (!name.starts_with("design_") && !name.starts_with("bench_")) continue;
        SCOPED_TRACE(name);
        ++designs;
        EXPECT_THAT(rules_in(check(entry.path()), "error"), IsEmpty());
        const Strings settings =
            releases.contains(name) ? Strings{"release=" + releases.at(name)} : Strings{};
        EXPECT_EQ(run(entry.path(), settings)["status"].text(), "finished");
    }
    EXPECT_GE(designs, 15);
}

TEST_F(MlirSamples, OnePipelineMovesTheSameBytesWithFifosAndLowered) {
    const Json fifos = run(sample("design_add_one_objfifo"));
    const Json lowered = run(sample("design_add_one_using_dma"));
    EXPECT_EQ(bytes_by_channel(fifos), bytes_by_channel(lowered));
    for (const char* port : {"objFifo_in0", "objFifo_out0"}) {
        EXPECT_EQ(fifos["io"][port]["bytes"].number(), 64 * 4);
        EXPECT_EQ(lowered["io"][port]["bytes"].number(), 64 * 4);
    }
}

TEST_F(MlirSamples, ATransferBetweenTilesTakesWhatTheBoardMeasured) {
    const Json summary = run(sample("bench_04_tile_to_tile"), {"release=[{lock: input_lock}]"});
    EXPECT_NEAR(summary["cycles"].number(), 530, 0.05 * 530);
}

TEST_F(MlirSamples, TheFloodOfDdrReadsLeavesOneColumnUnrouted) {
    Strings entries;
    for (const int column : {2, 3, 6, 7, 10, 11, 18, 19, 26, 27, 34, 35, 42, 43, 46, 47})
        entries.push_back(fmt::format("{{lock: {{tile: [{}, 0], id: 1}}}}", column));
    const Json summary =
        run(sample("bench_03_flood_ddr"), {fmt::format("release=[{}]", fmt::join(entries, ", "))});
    EXPECT_THAT(findings_of(summary), HasSubstr("column 42 leaves shim_42_0.MM2S0 unrouted"));
    const auto bytes = bytes_by_channel(summary);
    EXPECT_EQ(bytes.size(), 16);
    for (const auto& [channel, moved] : bytes)
        EXPECT_EQ(moved, channel.starts_with("core_42_") ? 0 : 7168 * 4) << channel;
}

}  // namespace
}  // namespace aiestall::test
