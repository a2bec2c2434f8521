#include <boost/algorithm/string.hpp>
#include <cstdlib>
#include <sstream>

#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

const Strings kKinds{"memory", "stream", "cascade", "lock"};

/// The time for which each wire of a VCD is high, by its scopes and its name.
std::map<std::string, double> high_times(const std::string& vcd) {
    std::map<std::string, std::string> names;
    std::map<std::string, double> since;
    std::map<std::string, double> times;
    Strings scopes;
    double now = 0;
    std::istringstream words(vcd);
    for (std::string word, skipped, code, name; words >> word;) {
        if (word == "$scope") {
            words >> skipped >> scopes.emplace_back();
        } else if (word == "$upscope") {
            scopes.pop_back();
        } else if (word == "$var") {
            words >> skipped >> skipped >> code >> name;
            times[names[code] = boost::join(scopes, ".") + '.' + name] = 0;
        } else if (word == "$timescale" || word == "$date" || word == "$version") {
            while (words >> skipped && skipped != "$end") continue;
        } else if (word[0] == '#') {
            EXPECT_GE(std::stod(word.substr(1)), now);
            now = std::stod(word.substr(1));
        } else if (word[0] == '1') {
            since.try_emplace(word.substr(1), now);
        } else if (const auto high = word[0] == '0' ? since.find(word.substr(1)) : since.end();
                   high != since.end()) {
            times[names.at(high->first)] += now - high->second;
            since.erase(high);
        }
    }
    EXPECT_TRUE(since.empty());
    return times;
}

class Traces : public Workspace {
protected:
    [[nodiscard]] std::string file(const std::string& name) const {
        return contents_of(path("out/" + name));
    }

    void expect_vcd_sums(const Json& summary) const {
        const std::string convert =
            "cd " + path("out") +
            " && vcd2fst trace.vcd t.fst >/dev/null && fst2vcd t.fst >back.vcd";
        // NOLINTNEXTLINE(bugprone-command-processor): the folder is the test's own.
        ASSERT_EQ(std::system(convert.c_str()), 0);
        std::map<std::string, double> times = high_times(file("trace.vcd"));
        EXPECT_EQ(high_times(file("back.vcd")), times);
        const auto scope = [](const Json& of) {
            return "array.tile_" + boost::join(of["tile"].texts(), "_") + '.';
        };
        const double cycle = summary["cycle_ps"].number();
        for (const Json& kernel : summary["kernels"].items()) {
            for (const std::string& kind : kKinds) {
                EXPECT_EQ(times.at(scope(kernel) + "core." + kind + "_stall"),
                          kernel["stall_cycles"][kind].number() * cycle);
            }
        }
        for (const Json& dma : summary["dma"].items()) {
            EXPECT_EQ(times.at(scope(dma) + dma["channel"].text() + ".waits_for_lock"),
                      dma["lock_stall_cycles"].number() * cycle);
        }
    }

    /// The cycles of the slices by name. Slices of one track must be disjoint, in whole
    /// nanoseconds.
    [[nodiscard]] std::map<std::string, double> slice_cycles(const std::string& name) const {
        std::map<std::string, double> cycles;
        std::map<std::string, std::int64_t> free_from;
        std::map<std::string, std::string> process_of;
        for (const Json& event : Json(file(name))["traceEvents"].items()) {
            EXPECT_GT(event["pid"].number(), 0);
            if (event["ph"].text() != "X") continue;
            const std::string track = event["tid"].text();
            EXPECT_EQ(process_of.try_emplace(track, event["pid"].text()).first->second,
                      event["pid"].text());
            EXPECT_THAT(event["ts"].text(), testing::MatchesRegex("[0-9]+\\.[0-9]{3}"));
            const std::int64_t start = std::llround(1000 * event["ts"].number());
            EXPECT_GE(start, free_from[track]);
            free_from[track] = start + std::llround(1000 * event["dur"].number());
            cycles[event["name"].text()] += event["args"]["cycles"].number();
        }
        return cycles;
    }
};

TEST_F(Traces, OverAWholeRunTheyAddUpToTheSummary) {
    const std::vector<std::tuple<std::string, std::string, int>> runs{
        {"vector_add", "iterations=3", 0},
        {case_path("cascade_behind_stream"), "iterations=2", 0},
        {"hang_stream_and_buffer", "iterations=2", 3},
        {"lookup", "--max-cycles=1500", 4}};
    for (const auto& [design, setting, status] : runs) {
        SCOPED_TRACE(design);
        const Json summary = run(design, {setting, "--trace=vcd,perfetto"}, status);
        expect_vcd_sums(summary);
        std::map<std::string, double> slices = slice_cycles("trace.perfetto.json");
        for (const Json& kernel : summary["kernels"].items()) {
            EXPECT_EQ(slices[kernel.key()], kernel["cycles"]["executing"].number());
            for (const std::string& kind : kKinds)
                slices[kind + " stall"] -= kernel["stall_cycles"][kind].number();
        }
        for (const std::string& kind : kKinds) EXPECT_EQ(slices[kind + " stall"], 0) << kind;
    }
}

// After 24 cycles of wrapper, a pass is a stall, its bundle and 10 empty ones.
TEST_F(Traces, AWindowHoldsJustItsCycles) {
    const Strings options{"hardware.call_cycles=24", "hardware.mhz=1000", "--window=30:66",
                          "--trace=VCD,events", "--trace=perfetto-cycles"};
    run(case_path("paired_loads"), options);
    const std::map<std::string, double> times = high_times(file("trace.vcd"));
    EXPECT_EQ(times.at("array.traced"), 36000);
    EXPECT_EQ(times.at("array.tile_0_0.core.memory_stall"), 3000);
    EXPECT_EQ(times.at("array.tile_0_0.memory.DM_BANK_CONFLICT_2"), 3000);
    EXPECT_EQ(times.at("array.tile_0_0.memory.bank_2_busy"), 6000);
    EXPECT_EQ(slice_cycles("trace.cycles.json"),
              (std::map<std::string, double>{{"k", 33}, {"memory stall", 3}}));
    EXPECT_THAT(file("trace.cycles.json"), HasSubstr(R"("ts":36.000,"dur":1.000)"));
    EXPECT_THAT(file("events.txt"), HasSubstr("\n30\t30000\t[0,0]\tcore\tEXECUTING\tof k\n36\t"));
    EXPECT_THAT(file("events.txt"),
                HasSubstr("36\t36000\t[0,0]\tmemory\tDM_READ_REQ\t0x4820 in k.b by k at PC 0; "
                          "banks 2,3; refused at 2,3\n"));
    EXPECT_THAT(file("events.txt"),
                HasSubstr("DM_BANK_CONFLICT_3\twon by k.a (k) against k.b (k)"));
}

TEST_F(Traces, TracingChangesNoResult) {
    const std::string plain = invoke({"run", "gmio", "--format=json"}).out;
    run("gmio", {"--trace=vcd,perfetto,events", "--window=100:3000"});
    const std::string records = file("lock_stalls.csv");
    EXPECT_EQ(file("summary.json"), plain);
    run("gmio");
    EXPECT_EQ(file("lock_stalls.csv"), records);
}

TEST_F(Traces, TheTimelineHasACharacterACycle) {
    const Reply reply =
        invoke(arguments("run", case_path("paired_loads"),
                         {"hardware.call_cycles=24", "--timeline", "--window=20:40"}));
    EXPECT_THAT(reply.out, testing::ContainsRegex("core k +----M===========M===\n"));
    EXPECT_THAT(reply.out, testing::ContainsRegex("bank 1, physical 2 +2\\. {10}2\\.\n"));
}

TEST_F(Traces, BadOptionsAreRefusedWithAHint) {
    EXPECT_THAT(refusal("fir", {"--trace=vcd"}), HasSubstr("add --out"));
    EXPECT_THAT(refusal("fir", {"--trace=perfeto"}), HasSubstr("did you mean 'perfetto'?"));
    for (const std::string window : {"9:9", "12", "a:b", "-4:9"})
        EXPECT_THAT(refusal("fir", {"--timeline", "--window=" + window}), HasSubstr("FROM:TO"));
    EXPECT_THAT(findings_of(run("fir", {"--trace=vcd", "--window=1e9:"})),
                HasSubstr("after the end"));
}

TEST_F(Traces, NamesStayText) {
    const std::string design = R"(
version: 1
device: vck190
kernels:
  "</script><img src=x onerror=alert(1)> $end": {function: copy, tile: [24, 0]}
io: {"=1+1": {kind: input_plio}, "/ \\": {kind: output_plio}}
nets:
  "=2+2": {from: "=1+1", to: "</script><img src=x onerror=alert(1)> $end.in"}
  y: {from: "</script><img src=x onerror=alert(1)> $end.out", to: "/ \\"}
)";
    expect_vcd_sums(run(design, {"--trace=vcd,perfetto", "io.=1+1.bits=128"}));
    EXPECT_GT(slice_cycles("trace.perfetto.json").at("</script><img src=x onerror=alert(1)> $end"),
              0);
    EXPECT_EQ(table("lock_stalls.csv").at(0).at("Lock Holder"), "'=2+2/S2MM0");
    EXPECT_EQ(invoke(arguments("place", design, {"--pin", "--out=" + path("out")})).status, 0);
    const std::string plot = "--plot=" + path("out/plot.svg");
    EXPECT_EQ(invoke(arguments("sweep", design, {plot, "--vary=graph=\"<img src=x>\",b"})).status,
              0);
    for (const char* name : {"report.html", "placement.adf.h", "plot.svg"})
        EXPECT_THAT(file(name), testing::Not(HasSubstr("<img"))) << name;
    EXPECT_THAT(file("placement.adf.h"),
                testing::ContainsRegex("location<PLIO>\\(_x3D1_x2B1\\) = shim"));
}

}  // namespace
}  // namespace aiestall::test
