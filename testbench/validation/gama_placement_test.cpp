#include <fmt/format.h>

#include "testbench/support/workspace.h"

// GAMA (arXiv 2504.09688): the authors' own addresses for A, B and C in the kernel's tile.
namespace aiestall::test {
namespace {

struct Gemm {
    const char* args;
    int c_address;  // Directly after A.
    int b_address;
};

const std::array kRows{
    Gemm{"m: 48, k: 240, n: 48, type: int8, out_type: int32", 0x2D00, 0x5100},
    Gemm{"m: 64, k: 184, n: 64, type: int8, out_type: int16", 0x2E00, 0x4E00},
    Gemm{"m: 64, k: 224, n: 64, type: int8, out_type: int8", 0x3800, 0x4800},
    Gemm{"m: 64, k: 96, n: 64, type: bfloat16, out_type: bfloat16", 0x3000, 0x5000}};

Strings settings_for(const Gemm& row, int b_address, int c_address) {
    const auto halves = [](const char* port, int ping) {
        return fmt::format("place.mm.{}=[{{address: {}}}, {{address: {}}}]", port, ping,
                           ping + 0x8000);
    };
    return {fmt::format("kernels.mm.args={{{}}}", row.args), halves("b", b_address),
            halves("c", c_address), "constraints=[{inside: [mm.a, mm.b, mm.c], tiles: [[8, 0]]}]"};
}

using GamaPlacement = Workspace;

TEST_F(GamaPlacement, PlaceIsAtLeastAsGoodAsTheAuthorsAddresses) {
    const auto score = [](const Json& summary) {
        return std::pair(summary["iteration_cycles"].number(), stall_cycles(summary, "mm"));
    };
    for (const Gemm& row : kRows) {
        const Json theirs = run("gemm", settings_for(row, row.b_address, row.c_address));
        Strings side_by_side = settings_for(row, row.c_address, 2 * row.c_address);
        side_by_side.emplace_back("--format=json");
        const Json found(invoke(arguments("place", "gemm", side_by_side)).out);
        EXPECT_LT(stall_cycles(theirs, "mm"), stall_cycles(found["before"], "mm")) << row.args;
        EXPECT_LE(score(found["after"]), score(theirs)) << row.args;
    }
    const Json third = run("gemm", settings_for(kRows[2], kRows[2].b_address, kRows[2].c_address));
    EXPECT_LT(third["kernels"]["mm"]["cycles_per_call"].number(), 4000);
}

}  // namespace
}  // namespace aiestall::test
