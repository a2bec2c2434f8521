#include <fmt/format.h>

#include <set>

#include "sim/engine/simulate.h"
#include "sim/input/graph/lowering/map_design.h"
#include "sim/input/graph/yaml/design_reader.h"
#include "testbench/support/random_pipeline.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

constexpr unsigned kSeeds = 40;
using BankProperties = Workspace;

TEST_F(BankProperties, StatesAddUpToTheRunAndRecordsToTheTotals) {
    double memory_stalls = 0;
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
        SCOPED_TRACE(seed);
        const Json summary = run(random_pipeline(seed));
        std::map<std::string, double> unexplained;
        std::map<Strings, double> by_tile;
        for (const Json& kernel : summary["kernels"].items()) {
            const Strings tile = kernel["tile"].texts();
            for (const Json& state : kernel["cycles"].items()) by_tile[tile] += state.number();
            for (const std::string kind : {"memory", "lock"}) {
                const std::string key = fmt::format("{} Tile [{},{}]", kind, tile[0], tile[1]);
                unexplained[key] += kernel["stall_cycles"][kind].number();
                unexplained[key + " count"] += kernel["stall_count"][kind].number();
            }
            unexplained[kernel.key()] = kernel["stall_cycles"]["memory"].number();
            memory_stalls += unexplained[kernel.key()];
        }
        std::map<int, long> starts;
        for (const std::string kind : {"memory", "lock"}) {
            for (const Row& row : table(kind + "_stalls.csv")) {
                unexplained[kind + " " + row.at("Stalled Tile")] -=
                    std::stod(row.at("Duration (ps)")) / 1000;
                unexplained[kind + " " + row.at("Stalled Tile") + " count"] -= 1;
                starts[std::stoi(row.at("NAME").substr(3))] = std::stol(row.at("Start (ps)"));
            }
        }
        for (const Json& conflict : summary["conflicts"].items())
            unexplained[conflict["kernel"].text()] -= conflict["stall_cycles"].number();
        EXPECT_THAT(by_tile, testing::Each(testing::Pair(testing::_, summary["cycles"].number())));
        EXPECT_THAT(unexplained, testing::Each(testing::Pair(testing::_, 0)));
        EXPECT_EQ(starts.rbegin()->first, starts.size());
        EXPECT_TRUE(std::ranges::is_sorted(starts, {}, &std::pair<const int, long>::second));
    }
    EXPECT_GT(memory_stalls, 1000);
}

TEST_F(BankProperties, TheOrderOfTheModulesChangesNothing) {
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
        Diagnostics diagnostics;
        const Image image =
            map_design(read_design(parse_yaml(random_pipeline(seed), Location::of_file("random")),
                                   diagnostics),
                       diagnostics);
        const Outcome plain = simulate(image);
        for (const unsigned order : {1U, 2U, 3U})
            EXPECT_TRUE(simulate(image, {.build_seed = order}) == plain) << seed;
    }
}

TEST_F(BankProperties, TwoRunsGiveTheSameBytes) {
    const auto files = [&](unsigned seed) {
        run(random_pipeline(seed), {"--max-records=300"});
        std::map<std::string, std::string> all;
        for (const auto& file : std::filesystem::directory_iterator(path("out")))
            all[file.path()] = contents_of(file);
        return all;
    };
    for (unsigned seed = 0; seed < kSeeds / 4; ++seed)
        EXPECT_TRUE(files(seed) == files(seed)) << seed;
}

TEST_F(BankProperties, APlainCounterAgreesOnACoresOwnConflicts) {
    constexpr int kBytes = 1024;
    for (unsigned seed = 0; seed < 2 * kSeeds; ++seed) {
        Dice dice(seed);
        const std::array bases{16 * dice.between(0, 400), 0x1E00,
                               0x2200 + 16 * dice.between(0, 600)};
        std::array<int, 3> offsets{};
        std::string program;
        int expected = 0;
        for (int bundle = 0; bundle < 60; ++bundle) {
            std::array<int, 8> wanted{};
            program += "mac";
            for (const char* verb : {"load", "load", "store"}) {
                const int pointer = dice.between(0, 2);
                const int bytes = dice.pick({4, 16, 32});
                const int step = 16 * dice.between(-3, 5);
                program += fmt::format("; {} p{} bytes={} step={}", verb, pointer, bytes, step);
                std::set<int> banks;
                for (int byte = 0; byte < bytes; ++byte) {
                    const int address = bases[pointer] + (offsets[pointer] + byte) % kBytes;
                    banks.insert(2 * (address >> 13) + (address >> 4 & 1));
                }
                for (const int bank : banks) ++wanted[bank];
                offsets[pointer] = (offsets[pointer] + step + kBytes) % kBytes;
            }
            program += ", ";
            expected += std::ranges::max(wanted) - 1;
        }
        const Json summary = run(fmt::format(R"(
device: vck190
hardware: {{conflict_holds_next_bundle: false}}
iterations: 1
functions: {{f: {{ports: {{p0: &p {{kind: table, bytes: 1024, circular: true}}, p1: *p, p2: *p}}, program: [{}nop]}}}}
kernels: {{k: {{function: f, tile: [0, 0]}}}}
place: {{k.p0: {{address: {}}}, k.p1: {{address: {}}}, k.p2: {{address: {}}}}}
)",
                                             program, bases[0], bases[1], bases[2]));
        EXPECT_EQ(stall_cycles(summary, "k"), expected) << seed;
    }
}

TEST_F(BankProperties, SpreadFitsWhateverPackedFitsWithNoOverlap) {
    unsigned fitted = 0;
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
        Dice dice(seed);
        std::string text =
            "device: vck190\nkernels: {k$(r): {for: {r: 2}, function: f, tile: [0, "
            "$(r)]}}\nfunctions:\n  f:\n    program: [nop]\n    ports:\n";
        for (int port = 0; port < 6; ++port)
            text += fmt::format("      t{}: {{kind: table, bytes: {}}}\n", port,
                                32 * dice.between(10, 400));
        if (invoke(arguments("run", text, {"allocator=packed"})).status != 0) continue;
        ++fitted;
        std::map<std::pair<Strings, double>, double> ends;
        for (const Json& port : run(text)["buffers"].items()) {
            const double address = port[0]["address"].number();
            ends[{port[0]["tile"].texts(), address}] = address + port[0]["bytes"].number();
        }
        EXPECT_EQ(ends.size(), 14U);
        std::pair<Strings, double> previous_end;
        for (const auto& [start, end] : ends) {
            EXPECT_LE(previous_end, start);
            EXPECT_LE(end, 32768);
            previous_end = {start.first, end};
        }
    }
    EXPECT_GT(fitted, kSeeds / 4);
}

}  // namespace
}  // namespace aiestall::test
