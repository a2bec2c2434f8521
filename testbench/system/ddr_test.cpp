#include <fmt/format.h>

#include "models/ddr/memory_target.h"
#include "sim/engine/simulate.h"
#include "sim/input/graph/lowering/map_design.h"
#include "sim/input/graph/yaml/design_reader.h"
#include "testbench/support/dice.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

using Ddr = Workspace;

const std::string kMaster =
    "device: vck190\nio: {m: {kind: ddr_master, access: read, bytes: 0x40000, mhz: 250}}\n";

Image image_of(const std::string& text) {
    Diagnostics diagnostics;
    return map_design(read_design(parse_yaml(text, Location::of_file("design")), diagnostics),
                      diagnostics);
}

std::string random_traffic(unsigned seed) {
    Dice dice(seed);
    std::string text =
        fmt::format("device: {}\n", dice.pick({"vck190", "vek280", "vek385", "npu1"}));
    text +=
        "kernels: {k: {function: copy, tile: [1, 0], args: {n: 80}}}\nnets: {x: {from: in, to: "
        "k.in}, y: {from: k.out, to: out}}\nio:\n";
    const auto place = [&] {
        const char* memory = dice.pick({"DDR0", "DDR1", "[DDR0, DDR1]", "[DDR2, DDR0, DDR1]"});
        const int interleave = dice.pick({64, 256, 4096});
        const int address = 4 * dice.between(0, 100'000);
        return fmt::format("memory: {}, interleave: {}, address: {}, outstanding: {}", memory,
                           interleave, address, dice.between(1, 8));
    };
    text += fmt::format("  in: {{kind: input_gmio, {}}}\n", place());
    text += fmt::format("  out: {{kind: output_gmio, burst: 64, {}}}\n", place());
    for (int master = dice.between(0, 3); master > 0; --master) {
        text += fmt::format("  m{}: {{kind: ddr_master, {}", master, place());
        text += fmt::format(", access: {}", dice.pick({"read", "write"}));
        text +=
            fmt::format(", pattern: {}", dice.pick({"linear", "random", "stride, stride: 200"}));
        for (const auto& [key, most] :
             {std::pair("bytes", 9000), {"burst", 600}, {"demand", 40}, {"start_ns", 9000}})
            text += fmt::format(", {}: {}", key, dice.between(1, most));
        text += "}\n";
    }
    return text;
}

TEST_F(Ddr, ControllersPortsAndTheCsvAgreeOnRandomTraffic) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        const Json summary =
            run(random_traffic(seed), seed % 2 == 0 ? Strings{} : Strings{"--ddr-window-ns=70"});
        std::map<std::string, double> unexplained;
        for (const Json& io : summary["io"].items())
            unexplained[io["access"].text()] += unexplained[io.key()] = io["bytes"].number();
        EXPECT_EQ(unexplained["out"], 4 * 320);
        const std::vector<Row> rows = table("ddr_bandwidth.csv");
        const double window = summary["ddr_window_ns"].number();
        for (const Json& controller : summary["ddr"].items()) {
            for (const Json& port : controller["bytes_by_port"].items())
                unexplained[port.key()] -= port.number();
            for (const auto& [kind, column] :
                 {std::pair<std::string, std::string>("read", "_READ"), {"write", "_WRITE"}}) {
                unexplained[kind] -= controller[kind + "_bytes"].number();
                double bytes = 0;
                for (const Row& row : rows)
                    bytes += std::stod(row.at(controller.key() + column)) * window;
                EXPECT_NEAR(bytes, 64 * controller["counters"][kind + "s"].number(),
                            0.005 * window * static_cast<double>(rows.size()));
            }
        }
        EXPECT_THAT(unexplained, testing::Each(testing::Pair(testing::_, 0)));
        const Image image = image_of(random_traffic(seed));
        EXPECT_TRUE(simulate(image) == simulate(image, {.build_seed = seed + 1}));
    }
}

TEST_F(Ddr, TheCsvHasTheVendorsColumnsAndNumbers) {
    run("ddr_phases", {"params.bytes=0x10000"});
    const std::string text = contents_of(path("out/ddr_bandwidth.csv"));
    EXPECT_THAT(text, testing::StartsWith("DDR0_READ,DDR0_WRITE,DDR0_TOTAL,DDR1_READ,DDR1_WRITE,"
                                          "DDR1_TOTAL,DDR2_READ,DDR2_WRITE,DDR2_TOTAL,"
                                          "DDR3_READ,DDR3_WRITE,DDR3_TOTAL,DDR4_READ,DDR4_WRITE,"
                                          "DDR4_TOTAL,TOTAL_READ,TOTAL_WRITE,TOTAL_BW\n"));
    const std::vector<Row> rows = table("ddr_bandwidth.csv");
    EXPECT_THAT(rows.size(), testing::AllOf(testing::Ge(60U), testing::Le(151U)));
    for (const Row& row : rows) {
        EXPECT_THAT(row, testing::Each(testing::Pair(
                             testing::_, testing::MatchesRegex("[0-9]+\\.[0-9][1-9]?"))));
        EXPECT_NEAR(std::stod(row.at("TOTAL_BW")),
                    std::stod(row.at("DDR0_TOTAL")) + std::stod(row.at("DDR4_TOTAL")), 1e-9);
    }
    EXPECT_EQ(rows.front().at("DDR0_WRITE") + rows[rows.size() / 2].at("DDR0_TOTAL") +
                  rows.back().at("DDR0_READ"),
              "0.00.00.0");
}

TEST_F(Ddr, EachLimitIsNamedWhereItBinds) {
    const auto limit = [&](const std::string& keys) {
        return run(kMaster, {"io.m={" + keys + "}"})["io"]["m"]["limit"].text();
    };
    EXPECT_EQ(limit("demand: 4"), "demand");
    EXPECT_EQ(limit("bits: 64"), "port");
    EXPECT_EQ(limit("outstanding: 1"), "noc");
    EXPECT_EQ(limit("bits: 1024"), "noc");
    EXPECT_EQ(limit("stride: 0x20000"), "dram");
}

TEST_F(Ddr, AStridedMasterHasBurstsOfOneAndGetsAdvice) {
    const Json summary =
        run(kMaster, {"io.m={pattern: stride, stride: 4096, demand: 4, bytes: 4096}"});
    const Json master = summary["io"]["m"];
    EXPECT_EQ(master["mean_burst_size"].number(), 1);
    EXPECT_EQ(master["max_burst_size"].number(), 16);
    EXPECT_EQ(master["efficiency_percent"].number(), 100.0 * 4 / 64);
    EXPECT_EQ(summary["ddr"]["DDR0"]["bus_bytes"].number(), 1024 * 64);
    EXPECT_THAT(summary["advice"].texts(), testing::Contains(HasSubstr("burst size of 1")));
    EXPECT_EQ(run(kMaster)["io"]["m"]["mean_burst_size"].number(), 16);
}

TEST_F(Ddr, ASlowDramStallsTheCoresAndEachCureHelps) {
    const Strings crowded{"hardware.ddr.DDR0.address_map=group_optimised", "params.kernels=8",
                          "params.spacing=0x100000", "iterations=16"};
    const Json summary = run("gmio", crowded);
    EXPECT_EQ(summary["bottleneck"].text(), "DDR0");
    EXPECT_THAT(summary["root_cause"].text(),
                testing::ContainsRegex("on locks because .* waits for DDR0"));
    Strings rules;
    for (const Json& finding : summary["findings"].items()) rules.push_back(finding["rule"].text());
    EXPECT_THAT(
        rules, testing::UnorderedElementsAre("ddr_bank_thrash", "ddr_saturation", "ddr_imbalance"));
    for (const std::size_t remedy : {0, 1}) {
        Strings cured = crowded;
        cured.emplace_back(kPlainRun);
        for (const std::string& setting : summary["remedies"][remedy]["set"].texts())
            cured.push_back(setting);
        EXPECT_LT(run("gmio", cured)["cycles"].number(), 0.8 * summary["cycles"].number());
    }
    EXPECT_EQ(run("ddr_phases", {"params.balanced=1"})["findings"].size(), 0U);
}

TEST_F(Ddr, AnotherMemoryOnTheBoardsControllerBringsItsOwnMap) {
    const auto cycles = [&](const char* setting) {
        return figures("gmio", {setting, "params.kernels=1", kPlainRun})["cycles"].number();
    };
    EXPECT_EQ(cycles("hardware.ddr.DDR0.memory=lpddr4-3900"),
              cycles("hardware.ddr={DDR0: null, DDR2: null}"));
}

TEST_F(Ddr, AHangInAGmioDesignEndsAtOnce) {
    const Json summary = run(
        "hang_stream_and_buffer",
        {"io.source={kind: input_gmio, column: 26}", "io.sink={kind: output_gmio, column: 26}"}, 3);
    EXPECT_EQ(summary["deadlock"].size(), 2U);
    EXPECT_LT(summary["cycles"].number(), 1000);
    EXPECT_EQ(run(kMaster, {"--max-cycles=5000"}, 4)["cycles"].number(), 5000);
}

/// Answers every request after the same time.
class FixedDelayMemory final : public MemoryTarget {
public:
    FixedDelayMemory(const sc_core::sc_module_name& name, unsigned ports, double delay_ns,
                     tlm::tlm_response_status status = tlm::TLM_OK_RESPONSE)
        : MemoryTarget(name, ports), delay_ns_(delay_ns), status_(status) {}

    tlm::tlm_sync_enum nb_transport_fw(int /*port*/, tlm::tlm_generic_payload& payload,
                                       tlm::tlm_phase& /*phase*/,
                                       sc_core::sc_time& delay) override {
        payload.set_response_status(status_);
        delay += sc_core::sc_time(delay_ns_, sc_core::SC_NS);
        return tlm::TLM_COMPLETED;
    }

private:
    double delay_ns_;
    tlm::tlm_response_status status_;
};

TEST_F(Ddr, AnotherMemoryPlugsInThroughTheSockets) {
    const Image image = image_of(
        "device: vck190\nhardware: {mhz: 1000}\nio: {m: {kind: ddr_master, access: read, bytes: "
        "2560, outstanding: 1, mhz: 1000}}");
    const auto cycles = [&](double delay_ns) {
        return simulate(image, {.make_memory =
                                    [&](const char* name, ControllerId) {
                                        return std::make_unique<FixedDelayMemory>(
                                            name, image.device.noc.controller_ports, delay_ns);
                                    }})
            .cycles;
    };
    EXPECT_EQ(cycles(1100) - cycles(100), 10U * 1000);
}

TEST_F(Ddr, AMemorysErrorEndsTheRun) {
    const Image image =
        image_of("device: vck190\nio: {m: {kind: ddr_master, access: read, bytes: 2560}}");
    const RunOptions options{.make_memory = [&](const char* name, ControllerId) {
        return std::make_unique<FixedDelayMemory>(name, image.device.noc.controller_ports, 100,
                                                  tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }};
    EXPECT_THAT(
        [&] { std::ignore = simulate(image, options); },
        testing::ThrowsMessage<std::runtime_error>(HasSubstr("TLM_ADDRESS_ERROR_RESPONSE")));
}

TEST_F(Ddr, BadPortsGetLocatedErrors) {
    const std::vector<std::pair<std::string, std::string>> faults{
        {"kind: input_gmio, column: 24", "2:36: error: column 24 has no NoC port"},
        {"kind: input_gmio, memory: DDR3", "2:36: error: unknown controller 'DDR3'"},
        {"kind: input_gmio, burst: 100", "2:35: error: 'burst' must be a power of two"},
        {"kind: ddr_master, access: read, bytes: 65, address: 0x1FFFFFFC0",
         "2:62: error: 'm' goes past the memory's end"},
        {"kind: ddr_master, access: read, bytes: 64, pattern: stride", "'stride'"},
    };
    for (const auto& [keys, words] : faults)
        EXPECT_THAT(refusal("device: vck190\nio: {m: {" + keys + "}}\n"), HasSubstr(words));
    EXPECT_THAT(refusal("gmio", {"io.in0.column=2", "io.in1.column=2", "io.in2.column=2"}),
                HasSubstr("too many GMIO channels in column 2"));
    EXPECT_THAT(refusal(kMaster, {"hardware.ddr.DDR0.address_map=16R-2B-2BG-9C"}),
                HasSubstr("too few bits"));
    EXPECT_THAT(refusal(kMaster, {"hardware.ddr.DDR0.trefi=600"}),
                HasSubstr("no time between refreshes"));
    EXPECT_THAT(refusal("fir", {"device=de5net"}), HasSubstr("has no array"));
}

TEST_F(Ddr, ATraceIsReadAsPeopleSaveItOrRefusedAtItsLine) {
    const auto replay = [&](const std::string& text) {
        return invoke({"ddr", write("t.trace", text), "--memory", "DDR3-1600", "--format", "json"});
    };
    const std::string clean = replay("0x0 R\n0x40 R\n0x80 W\n").out;
    EXPECT_EQ(Json(clean)["requests"].number(), 3);
    EXPECT_NEAR(Json(clean)["row_hit_percent"].number(), 200.0 / 3, 0.001);
    for (const std::string text :
         {"\xEF\xBB\xBF"
          "0x0 R\r\n0x40 R\r\n0x80 W",
          "# mine\n0X00\tr\n\n0x40,read\r0x80;Write # last\n",
          "address,access,cycle\n0x0 READ 0\n0x40 READ 0\n0x80 WRITE 1\n"}) {
        EXPECT_EQ(replay(text).out, clean);
    }
    // A closed bank and then a row hit: 27 and 16 clocks of 1.25 ns.
    EXPECT_EQ(Json(replay("0x0 READ 0\n0x40 READ 1000\n").out)["mean_read_latency_ns"].number(),
              (27 + 16) * 1.25 / 2);
    for (const auto& [line, place] : {std::pair<std::string, std::string>("0x80000000 R", "2:1"),
                                      {"40 R", "2:1"},
                                      {"0x40 X", "2:6"},
                                      {"0x40", "2:5"},
                                      {"0x40 R -1", "2:8"},
                                      {"0x40 R 1 2", "2:10"}}) {
        const Reply reply = replay("0x0 R\n" + line + "\n");
        EXPECT_EQ(reply.status, 2);
        EXPECT_THAT(reply.err, HasSubstr("t.trace:" + place + ": error: "));
    }
}

TEST_F(Ddr, TheAddressesThatWeChooseGiveOnePeriodForAnyNumberOfIterations) {
    const std::string design = R"(device: vek280
kernels: {k: {function: vector_add, args: {n: 2048, type: int32}}}
io: {a: {kind: input_gmio}, b: {kind: input_gmio}, c: {kind: output_gmio}}
nets: {x: {from: a, to: k.a}, y: {from: b, to: k.b}, z: {from: k.c, to: c}}
)";
    // An iteration reads 2,048 words of each input, at no more than a word a cycle.
    const auto cycles = [&](const char* iterations) {
        return figures(design, {iterations, kPlainRun})["cycles"].number();
    };
    EXPECT_GE(cycles("iterations=36") - cycles("iterations=32"), 4 * 2048);
    EXPECT_NEAR(cycles("iterations=36") / cycles("iterations=32"), 36.0 / 32, 0.02);
}

}  // namespace
}  // namespace aiestall::test
