// Measurements on Ryzen AI Phoenix. docs/validation.md gives the source of each.
#include <set>

#include "sim/formats/yaml/device_reader.h"
#include "testbench/support/rig.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

using Silicon = Workspace;

double per_call(const Json& summary) { return summary["kernels"]["k"]["cycles_per_call"].number(); }

TEST_F(Silicon, S1PairedLoadsTakeTwelveCyclesInOneBankAndElevenInTwo) {
    for (const int passes : {512, 4096}) {
        const std::string count = "params.passes=" + std::to_string(passes);
        EXPECT_EQ(per_call(run(case_path("paired_loads"), {count})), 12 * passes);
        EXPECT_EQ(per_call(run(case_path("paired_loads"), {count, "params.b_address=0x8000"})),
                  11 * passes);
    }
    for (const std::string address : {"0x4040", "0x4080", "0x4100"}) {
        EXPECT_EQ(
            per_call(run(case_path("paired_loads"), {"place.k.a={address: " + address + "}"})),
            12 * 512);
    }
}

TEST_F(Silicon, S1ControlsNeverStall) {
    const std::string program = "functions.probe.program=[{loop: 512, do: ";
    EXPECT_EQ(per_call(run(case_path("paired_loads"), {program + "[load a, nop 10]}]"})), 11 * 512);
    EXPECT_EQ(per_call(run(case_path("paired_loads"),
                           {program + "[load a, load b, load a, load b, nop 11]}]"})),
              15 * 512);
}

TEST_F(Silicon, S2EachOfAPanelsPairedLoadsCostsOneCycle) {
    const std::string panel = R"(
device: npu1
functions:
  panel:
    ports:
      a: {kind: table, bytes: 4096, circular: true}
      b: {kind: table, bytes: 4096, circular: true}
      c: {kind: table, bytes: 16384}
    program:
      - loop: 128
        do: [{loop: 8, do: [load a; load b; mac, load b, mac 11]}, {loop: 4, do: [store c]}]
kernels: {k: {function: panel, tile: [0, 0]}}
place: {k.a: {address: 0x4000}, k.b: {address: 0x8000}, k.c: {address: 0xC000}}
)";
    EXPECT_EQ(per_call(run(panel, {"place.k.b={address: 0x6000}"})) - per_call(run(panel)), 1024);
}

TEST_F(Silicon, S4StackReloadsMeetTheStoresOfAResultInBankZero) {
    const std::string spills = R"(
device: npu1
functions:
  mm:
    ports:
      a: {kind: table, bytes: 2048, circular: true}
      b: {kind: table, bytes: 2048, circular: true}
      c: {kind: table, bytes: 4096}
    program:
      - loop: 4
        do: [{loop: 8, do: [load a; load b; mac, mac 17]}, {loop: 12, do: [load stack; store c]}]
kernels: {k: {function: mm, tile: [0, 0]}}
place: {k.system: {address: 0}, k.a: {bank: 0}, k.b: {bank: 1}, k.c: {bank: 2}}
)";
    const Json swapped = run(spills, {"place.k.a={bank: 2}", "place.k.c={bank: 0}"});
    EXPECT_EQ(per_call(swapped) - per_call(run(spills)), 48);
    EXPECT_THAT(swapped["conflicts"][0]["parties"].texts(),
                testing::UnorderedElementsAre("k.c", "k's stack"));
}

TEST_F(Silicon, S6AScalarLoopStallsOnEverySecondCycle) {
    run(R"(
device: npu1
hardware: {mhz: 1000}
iterations: 1
functions:
  add:
    ports: {in: {kind: table, bytes: 128}, out: {kind: table, bytes: 128}}
    program:
      - {loop: 8, do: [load in bytes=4]}
      - {loop: 24, do: [load in bytes=4; store out bytes=4]}
      - {loop: 8, do: [store out bytes=4]}
kernels: {k: {function: add, tile: [0, 0]}}
place: {k.in: {address: 0x400}, k.out: {address: 0x500}}
)");
    const std::vector<Row> stalls = table("memory_stalls.csv");
    ASSERT_EQ(stalls.size(), 24U);
    for (std::size_t index = 0; index < stalls.size(); ++index) {
        EXPECT_EQ(stalls[index].at("Duration (ps)"), "1000");
        EXPECT_EQ(
            std::stoul(stalls[index].at("Start (ps)")) - std::stoul(stalls[0].at("Start (ps)")),
            2000 * index);
    }
}

TEST_F(Silicon, S11AMemoryTileFeedsACoreAWordACycle) {
    const std::string reader = R"(
device: npu1
iterations: 1
params: {words: 16384}
functions:
  fill: {ports: {out: {kind: output_stream}}, program: [{loop: $(words), do: [put out]}]}
  read: {ports: {in: {kind: input_stream}}, program: [get in, {loop: $(words - 1), do: [get in]}]}
kernels: {filler: {function: fill, tile: [1, 0]}, k: {function: read, tile: [0, 0]}}
shared_buffers: {m: {memory_tile: [0, 0], bytes: $(4 * words), ports: {w: {kind: write}, r: {kind: read}}}}
nets: {x: {from: filler.out, to: m.w}, y: {from: m.r, to: k.in}}
)";
    // It stalls once, for the first word.
    EXPECT_EQ(run(reader)["kernels"]["k"]["stall_count"]["stream"].number(), 1);
}

TEST_F(Silicon, S13HalfAThousandWordsReachTheNextTileIn530Cycles) {
    const Json summary = run(R"(
device: vck190
hardware: {mhz: 1000}
iterations: 1
functions:
  give: {ports: {out: {kind: output_buffer, bytes: 2048}}, program: [nop]}
  take: {ports: {in: {kind: input_buffer, bytes: 2048}}, program: [nop]}
kernels: {a: {function: give, tile: [1, 2]}, b: {function: take, tile: [1, 3]}}
nets: {x: {from: a.out, to: b.in, dma: true}}
place: {a.out: {tile: [1, 2]}, b.in: {tile: [1, 3]}}
)");
    const auto end_of = [](const Row& row, const char* start, const char* duration) {
        return (std::stod(row.at(start)) + std::stod(row.at(duration))) / 1000;
    };
    const double acquired = end_of(table("dma_stalls.csv").at(0), "START (PS)", "DURATION (PS)");
    const double cycles =
        end_of(table("lock_stalls.csv").at(0), "Start (ps)", "Duration (ps)") - acquired;
    EXPECT_NEAR(cycles, 530, 0.05 * 530);
}

/// The rig of S7 and S8: sixteen times the core fills a buffer, hands it to a DMA, and runs
/// `disturbance` on a scratch area. Returns the conflict cycles and the core's stalls.
std::array<Cycle, 2> count_against_dma(Arbitration policy, Bytes scratch, Bytes buffer,
                                       const Code& disturbance) {
    constexpr Tile kTile{0, 0};
    Rig rig(load_device("npu1"));
    rig.image.device.arbitration = policy;
    const RegionId data = rig.memory(kTile, buffer);
    const LockId empty = rig.lock(kTile, 1);
    const LockId full = rig.lock(kTile);
    const Step fill = rig.call(kTile, loop(256, bundle({store(0, 4)})), {data});
    const Step disturb = rig.call(kTile, disturbance, {rig.memory(kTile, scratch, 8192)});
    rig.program(
        kTile, {{step::Loop{16}}, acquire(empty), fill, release(full), disturb, {step::EndLoop{}}});
    Descriptor descriptor = transfer(data, 256);
    descriptor.acquire = {full, 1};
    descriptor.releases = {{empty, 1}};
    const LinkId link = rig.link(12, 24);
    rig.channel(Channel::Direction::mm2s, link, {{{descriptor}}});
    rig.ideal_sink(link, Words{16} * 256);
    const Outcome outcome = simulate(rig.image);
    EXPECT_EQ(outcome.status, Status::finished);
    return {conflict_cycles(outcome), cycles_in(outcome, disturb.kernel, CoreState::memory)};
}

/// The same as ranges, over the 40 phases that the loop can have against the DMA.
std::string against_dma(Arbitration policy, Bytes scratch, Bytes buffer, const Code& disturbance) {
    std::array<std::set<Cycle>, 2> seen;
    for (Cycle phase = 1; phase <= 40; ++phase) {
        const auto counts = count_against_dma(policy, scratch, buffer, nop(phase) + disturbance);
        seen[0].insert(counts[0]);
        seen[1].insert(counts[1]);
    }
    const auto range = [](const std::set<Cycle>& counts) {
        const std::string least = std::to_string(*counts.begin());
        return counts.size() == 1 ? least : least + " to " + std::to_string(*counts.rbegin());
    };
    return range(seen[0]) + " / " + range(seen[1]);
}

TEST_F(Silicon, S7AndS8HaveNoConflictBetweenBanksAndTheManualHasOurOtherCounts) {
    const Code sparse =
        loop(1536, bundle({stepping(load(0, 4), 0)}) + bundle({stepping(load(0, 4, 16), 0)}) +
                       nop(7) + bundle({store(0, 4)}));
    const Code stores = loop(1500, bundle({store(0, 4)}));
    const Code loads = loop(1500, bundle({load(0, 4)}));
    const std::string manual = contents_of(source_path("docs/validation.md"));
    const auto ours = [](Bytes scratch, Bytes buffer, const Code& code) {
        return against_dma(Arbitration::round_robin, scratch, buffer, code) + " | " +
               against_dma(Arbitration::core_priority, scratch, buffer, code);
    };
    EXPECT_EQ(ours(0x400, 0x8000, sparse), "0 / 0 | 0 / 0");
    EXPECT_EQ(ours(0x8000, 0x2400, stores), "0 / 0 | 0 / 0");
    for (const std::string& row : {"| 144 / 32 | " + ours(0x400, 0x2400, sparse),
                                   "| 149 / 34 | " + ours(0x8000, 0xA000, sparse),
                                   "| 1100 / 19 | " + ours(0x400, 0x2400, stores),
                                   "| 1162 / 24 | " + ours(0x400, 0x2400, loads)}) {
        EXPECT_NE(manual.find(row + " |"), std::string::npos) << "docs/validation.md lacks " << row;
    }
}

}  // namespace
}  // namespace aiestall::test
