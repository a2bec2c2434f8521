#include <fmt/format.h>

#include "testbench/support/mlir_cases.h"

namespace aiestall::test {
namespace {

using testing::AllOf;
using testing::IsSupersetOf;
using Addresses = std::map<std::string, double>;

class IronLowering : public MlirWorkspace {
protected:
    /// The matrix multiply, with its kernel beside it.
    std::string matmul(const Replacements& edits) {
        write("iron_matmul.s", contents_of(source_path("configs/examples/mlir/iron_matmul.s")));
        return edited(source_path("configs/examples/mlir/iron_matmul.mlir"), edits);
    }

    /// Lets `place` write the lowered file, and expects it to run as the overlay does.
    void expect_placed_file_to_agree(const std::string& design, const Strings& settings) {
        Strings command = arguments("place", design, settings);
        command.insert(command.end(), {"--budget=30", "--out", path("placed")});
        ASSERT_EQ(invoke(command).status, 0);
        Strings overlaid = settings;
        overlaid.push_back("--with=" + path("placed/placement.yaml"));
        const Json source = figures(design, overlaid);
        const Json lowered = figures(path("placed/placed.mlir"), settings);
        EXPECT_EQ(addresses_in(lowered), addresses_in(source));
        EXPECT_EQ(bytes_by_channel(lowered), bytes_by_channel(source));
        EXPECT_EQ(lowered["cycles"].number(), source["cycles"].number());
    }
};

// Equal buffers are dealt round the banks in the order of the lowered file.
TEST_F(IronLowering, TheOrderOfFifosGoesByTheVersionOfMlirAie) {
    const Addresses last_first{
        {"out_buff_0", 1024}, {"out_buff_1", 16384}, {"in_cons_buff_0", 32768}};
    const Addresses first_first{
        {"in_cons_buff_0", 1024}, {"in_cons_buff_1", 16384}, {"out_buff_0", 32768}};
    const std::string fifos = mlir_case("fifos");
    EXPECT_THAT(addresses_in(check(fifos)), IsSupersetOf(first_first));
    EXPECT_THAT(addresses_in(check(fifos, {"mlir_aie=2026-08-01"})), IsSupersetOf(last_first));
    EXPECT_THAT(addresses_in(check(fifos, {"order=[out, in]"})), IsSupersetOf(last_first));
    const std::string with_subviews = edited(
        fifos,
        {{"%y = aie.objectfifo.acquire @out(Produce, 1) : memref<64xi32>",
          "%w = aie.objectfifo.acquire @out(Produce, 1) : !aie.objectfifosubview<memref<64xi32>>\n"
          "%y = aie.objectfifo.subview.access %w[0] : !aie.objectfifosubview<memref<64xi32>> -> "
          "memref<64xi32>"}});
    EXPECT_THAT(addresses_in(check(with_subviews)), IsSupersetOf(last_first));
    EXPECT_THAT(refusal(fifos, {"mlir_aie=August"}), HasSubstr("hint:"));
}

TEST_F(IronLowering, BuffersAreAlignedSinceMay2026) {
    const std::string design = on_one_tile(R"(%a = aie.buffer(%t) {sym_name = "a"} : memref<3xi32>
%b = aie.buffer(%t) {sym_name = "b"} : memref<1xi32>)");
    EXPECT_EQ(addresses_in(check(design, {"allocator=sequential"}))["b"], 32);
    EXPECT_EQ(addresses_in(check(design, {"allocator=sequential", "mlir_aie=2026-05-07"}))["b"],
              12);
}

TEST_F(IronLowering, ACoresStackAndSchemeCanBeTried) {
    EXPECT_THAT(addresses_in(check(
                    mlir_case("fifos"),
                    {"cores.core_0_2={stack_size: 2048, allocation_scheme: basic-sequential}"})),
                IsSupersetOf(Addresses{
                    {"in_cons_buff_0", 2048}, {"in_cons_buff_1", 2304}, {"out_buff_0", 2560}}));
}

TEST_F(IronLowering, UnplacedTilesFillTheFirstColumnAndRunAsPlacedOnes) {
    const std::string design =
        edited(mlir_case("fifos"), {{"aie.tile(0, 0)", "aie.logical_tile<ShimNOCTile>(?, ?)"},
                                    {"aie.tile(0, 2)", "aie.logical_tile<CoreTile>(?, ?)"}});
    const Json summary = run(design);
    EXPECT_EQ(summary["placed"][0]["mlir_tile"].texts(), (Strings{"0", "0"}));
    EXPECT_EQ(summary["placed"][1]["mlir_tile"].texts(), (Strings{"0", "2"}));
    EXPECT_EQ(summary["cycles"].number(), run(mlir_case("fifos"))["cycles"].number());
    EXPECT_THAT(invoke({"check", design}).out, HasSubstr("%t on aie.tile(0, 2)"));
}

TEST_F(IronLowering, AShimGoesBelowTheCoreThatItFeeds) {
    const std::string design =
        edited(mlir_case("fifos"), {{"aie.tile(0, 0)", "aie.logical_tile<ShimNOCTile>(?, ?)"},
                                    {"aie.tile(0, 2)", "aie.logical_tile<CoreTile>(2, ?)"}});
    const Json placed = check(design)["placed"];
    EXPECT_EQ(placed[0]["mlir_tile"].texts(), (Strings{"2", "0"}));
    EXPECT_EQ(placed[1]["mlir_tile"].texts(), (Strings{"2", "2"}));
}

TEST_F(IronLowering, AdviceIsAChangeToThePythonThatGivesWhatItPromises) {
    const Json before =
        figures(matmul({{"aie.end\n    }", "aie.end\n    } loc(\"matmul.py\":31:0)"}}));
    const std::string printed = invoke({"run", path("edited.mlir")}).out;
    EXPECT_THAT(printed,
                AllOf(HasSubstr("Worker(..., stack_size=8192) for core_0_2 (matmul.py:31)"),
                      testing::Not(HasSubstr("mem_bank"))));
    const double tried =
        figures(path("edited.mlir"), before["remedies"][0]["set"].texts())["cycles"].number();
    const Json changed =
        figures(matmul({{"aie.end\n    }", "aie.end\n    } {stack_size = 8192 : i32}"}}));
    EXPECT_EQ(changed["cycles"].number(), tried);
    // Each of the 16 calls had lost 2,048 cycles between its two inputs.
    EXPECT_EQ(stall_cycles(before, "core_0_2.matmul"), 16 * 2048);
    EXPECT_LT(stall_cycles(changed, "core_0_2.matmul"), 2 * 2048);
}

TEST_F(IronLowering, TheFileThatPlaceLowersRunsAsItsSource) {
    expect_placed_file_to_agree(matmul({}), {"--code=" + path("iron_matmul.s")});
}

TEST_F(IronLowering, TheFileThatPlaceLowersKeepsSplitsAndJoins) {
    expect_placed_file_to_agree(mlir_case("split_and_join"),
                                {"functions.*={program: [{loop: 2, do: [load arg0; load arg1]}]}"});
}

TEST_F(IronLowering, IdenticalCoresGetIdenticalLayouts) {
    std::string body;
    for (const int row : {2, 3, 4})
        body += fmt::format(R"(%t{0} = aie.tile(1, {0})
%a{0} = aie.buffer(%t{0}) {{sym_name = "a{0}"}} : memref<64xi32>
%b{0} = aie.buffer(%t{0}) {{sym_name = "b{0}"}} : memref<64xi32>
aie.core(%t{0}) {{
  func.call @f(%a{0}, %b{0}) : (memref<64xi32>, memref<64xi32>) -> ()
  aie.end
}}
)",
                            row);
    const std::string design =
        on_one_tile("func.func private @f(memref<64xi32>, memref<64xi32>)\n" + body);
    const Strings settings{"allocator=sequential",
                           "functions.f={program: [{loop: 8, do: [load arg0; load arg1]}]}"};
    Strings command = arguments("place", design, settings);
    command.insert(command.end(), {"--out", path("placed")});
    ASSERT_EQ(invoke(command).status, 0);
    Addresses placed = addresses_in(check(path("placed/placed.mlir")));
    EXPECT_NE(static_cast<int>(placed["a2"]) / 16384, static_cast<int>(placed["b2"]) / 16384);
    for (const std::string row : {"3", "4"}) {
        EXPECT_EQ(placed["a" + row], placed["a2"]);
        EXPECT_EQ(placed["b" + row], placed["b2"]);
    }
}

}  // namespace
}  // namespace aiestall::test
