#include <algorithm>

#include "sim/input/common/device_reader.h"
#include "sim/input/common/keywords.h"
#include "sim/support/bundled.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

using Commands = Workspace;

const std::string kGrid = R"(
device: vck190
hardware: {conflict_holds_next_bundle: false}
params: {columns: 3, rows: 2}
allocator: packed
functions:
  f:
    params: {passes: 4}
    ports: {a: {kind: table, bytes: 64, circular: true}, b: {kind: table, bytes: 64, circular: true}}
    program: [{loop: $(passes), do: [load a; load b]}]
kernels:
  top.k_$(c)_$(r): {for: {c: $(columns), r: $(rows)}, if: $(c + r > 0), function: f, tile: [$(c), $(r)]}
)";

TEST_F(Commands, OverlaysApplyInOrderAndSettingsLast) {
    const std::string first =
        write("first.yaml", "iterations: 2\nparams: {rows: 1}\nkernels: {top.k_1_0: {repeat: 3}}");
    const std::string second =
        write("second.json", R"({"iterations": 5, "kernels": {"top.k_2_0": null}})");
    const Json summary = run(
        kGrid, {"kernels.top.k_1_0.args.passes=$(1 << 3)", "--with=" + first, "--with=" + second});
    ASSERT_EQ(summary["kernels"].size(), 1U);
    EXPECT_EQ(summary["kernels"]["top.k_1_0"]["calls"].number(), 15);
    EXPECT_EQ(stall_cycles(summary, "top.k_1_0"), 15 * 8);
}

TEST_F(Commands, ProgramItemsTakeTheCyclesThatTheManualSays) {
    const auto cycles = [&](const std::string& program) {
        return run(kGrid,
                   {"allocator=spread",
                    "functions.f.program=" + program})["kernels"]["top.k_1_0"]["cycles_per_call"]
            .number();
    };
    EXPECT_EQ(cycles("[nop 3, mac 4, move a by=32, mac]"), 8);
    EXPECT_EQ(cycles("[nop, {every: 2, do: [nop 10]}]"), 6);
    EXPECT_EQ(cycles("[{loop: 4, as: i, do: [nop $(i * 2 % 5)]}]"), 0 + 2 + 4 + 1);
    EXPECT_EQ(cycles("[{loop: 3, schedule: [load a, load a, load a, load b, mac, store stack]}]"),
              9);
    EXPECT_EQ(cycles("[{loop: 3, cycles: 5, schedule: [load a]}]"), 15);
    EXPECT_EQ(cycles("[store a delay=3]"), 4);
    EXPECT_EQ(
        cycles("[nop $(-7 / 2 + 10 - (1 && 0) + (3 > 2) + (6 & 3 | 8)), {if: $(!1), do: [nop 9]}]"),
        18);
}

TEST_F(Commands, TheSummaryOfAFullArrayFitsAScreen) {
    const std::string text = invoke(arguments("run", kGrid, {"params={columns: 50, rows: 8}"})).out;
    EXPECT_LE(std::ranges::count(text, '\n'), 40);
    EXPECT_THAT(text, HasSubstr("of 399"));
}

TEST_F(Commands, TheCycleLimitEndsWithStatusFourAndStillWrites) {
    const Json summary = run("vector_add", {"--max-cycles=1e3"}, 4);
    EXPECT_EQ(summary["status"].text(), "cycle_limit");
    EXPECT_EQ(summary["cycles"].number(), 1000);
    EXPECT_EQ(table("memory_stalls.csv").size(), 64U);
}

TEST_F(Commands, ALimitOnRecordsIsReportedAndLeavesTheTotalsExact) {
    const Json summary = run("vector_add", {"--max-records=10", kPlainRule});
    EXPECT_EQ(table("memory_stalls.csv").size() + table("lock_stalls.csv").size() +
                  table("dma_stalls.csv").size(),
              10U);
    EXPECT_EQ(table("out.beats.csv").size(), 10U);
    EXPECT_EQ(stall_cycles(summary, "add"), 512);
    EXPECT_EQ(summary["findings"][0]["rule"].text(), "max_records");
}

TEST_F(Commands, MetricsAndDmaStallsHaveVitissColumns) {
    const Json summary = run("vector_add", {kPlainRule});
    const Row tile = table("metrics.csv").at(0);
    EXPECT_EQ(tile.at("Memory Stall Time (ns)"), "409.6");
    EXPECT_EQ(tile.at("Memory Stall Count"), "512");
    EXPECT_NEAR(std::stod(tile.at("Memory Stall Percent (%)")), 51200 / summary["cycles"].number(),
                0.001);
    const Row wait = table("dma_stalls.csv").at(0);
    EXPECT_EQ(wait.at("NAME") + " " + wait.at("DMA CHANNEL") + " " + wait.at("STALLED PORT") + " " +
                  wait.at("BUFFER"),
              "DMALS_1 MM2S0 c add.c.ping");
}

TEST_F(Commands, OddNamesStayTextAndInsideTheFolder) {
    const Json summary = run(R"(
device: vck190
allocator: packed
kernels: {"@it's,a": {function: copy, tile: [7, 0]}}
io: {in: {kind: input_plio}, ../out: {kind: output_plio}}
nets: {x: {from: in, to: "@it's,a.in"}, y: {from: "@it's,a.out", to: ../out}}
)");
    EXPECT_EQ(table("metrics.csv").at(0).at("Kernels"), "'@it's,a");
    EXPECT_EQ(table(".._out.beats.csv").size(), 4U * 512);
    EXPECT_THAT(summary["advice"][1].text(), HasSubstr(R"(--set 'place.@it'\''s,a.)"));
}

TEST_F(Commands, AUsersDeviceFileWorksLikeABundledOne) {
    write("mine.yaml", contents_of(source_path("configs/devices/vck190.yaml")));
    EXPECT_EQ(run(kGrid, {"device=" + path("mine.yaml"), "hardware.mhz=500"})["cycle_ps"].text(),
              "2000");
}

TEST_F(Commands, EveryDeviceLoadsIsListedAndMarksEachFigure) {
    const std::map<std::string, unsigned> cores{{"de5net", 0},   {"npu1", 16},   {"npu2", 32},
                                                {"vck190", 400}, {"ve2302", 34}, {"vek280", 304},
                                                {"vek385", 144}};
    const Json listed(invoke({"list", "--format", "json"}).out);
    ASSERT_EQ(listed["devices"].size(), cores.size());
    for (const auto& [name, count] : cores) {
        const Device device = load_device(name);
        EXPECT_EQ(device.columns * device.rows, count);
    }
    for (const std::string shelf : {"devices", "memories"}) {
        for (const Json& item : listed[shelf].items()) {
            std::istringstream lines(contents_of(item["file"].text()));
            for (std::string line; std::getline(lines, line);) {
                EXPECT_THAT(line, testing::ContainsRegex("^$|^#|^(version|name|description):|# "
                                                         "(documented|measured|fitted|assumed)"));
            }
        }
    }
}

TEST(Schema, HasTheKeysAndKindsOfTheReader) {
    using namespace keywords;
    const Json schema(contents_of(source_path("configs/design.schema.json")));
    const auto expect_keys = [](const Json& object, const List& keys) {
        Strings found;
        for (const Json& property : object["properties"].items()) found.push_back(property.key());
        EXPECT_THAT(found, testing::UnorderedElementsAreArray(keys)) << object.key();
    };
    expect_keys(schema, kDesign);
    const std::map<std::string, List> maps{{"function", kFunction},
                                           {"buffer_port", kBufferPort},
                                           {"rtp_port", kRtpPort},
                                           {"table_port", kTablePort},
                                           {"pointer", kPointer},
                                           {"program_item", kProgramItem},
                                           {"kernel", kKernel},
                                           {"linked", kLinked},
                                           {"profiled", kProfiled},
                                           {"input_plio", kInputPlio},
                                           {"output_plio", kOutputPlio},
                                           {"net", kNet},
                                           {"route", kRoute},
                                           {"channels", kChannels},
                                           {"reservation", kReservation},
                                           {"constraint", kConstraint},
                                           {"input_gmio", kInputGmio},
                                           {"output_gmio", kOutputGmio},
                                           {"ddr_master", kDdrMaster},
                                           {"stream_port", kStreamPort},
                                           {"shared_buffer", kSharedBuffer},
                                           {"shared_port", kSharedPort},
                                           {"tiling", kTiling},
                                           {"traversal", kTraversal},
                                           {"back_pressure", kBackPressure},
                                           {"external_buffer", kExternalBuffer},
                                           {"packet_switch", kPacketSwitch},
                                           {"host", kHost},
                                           {"location", kLocation},
                                           {"placement", kPlacement},
                                           {"hardware", device_keys()}};
    Strings kinds;
    for (const auto& [name, keys] : maps) {
        expect_keys(schema["definitions"][name], keys);
        if (keys.front() != "kind") continue;
        for (const std::string& kind :
             schema["definitions"][name]["properties"]["kind"]["enum"].texts())
            kinds.push_back(kind);
    }
    List known = kPortKinds;
    known.insert(known.end(), kIoKinds.begin(), kIoKinds.end());
    known.insert(known.end(), kSharedPortKinds.begin(), kSharedPortKinds.end());
    known.insert(known.end(), kPacketSwitchKinds.begin(), kPacketSwitchKinds.end());
    EXPECT_THAT(kinds, testing::UnorderedElementsAreArray(known));
    EXPECT_EQ(schema["properties"]["allocator"]["enum"].texts(), kAllocators);
}

}  // namespace
}  // namespace aiestall::test
