#include <fmt/format.h>

#include <set>
#include <sstream>

#include "sim/analysis/analyse.h"
#include "sim/analysis/period.h"
#include "sim/analysis/waits/wait_graph.h"
#include "sim/engine/simulate.h"
#include "sim/input/graph/design_tree.h"
#include "sim/input/graph/lowering/map_design.h"
#include "sim/input/graph/yaml/design_reader.h"
#include "sim/support/bundled.h"
#include "testbench/support/random_graph.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

constexpr unsigned kStreamSeeds = 60;

class StreamProperties : public Workspace {
protected:
    /// Expects a run that ends by itself, either way.
    Json run_to_an_end(const std::string& design, Strings settings = {}) {
        settings.insert(settings.end(),
                        {"--format=json", "--out=" + path("out"), "--max-cycles=1e6"});
        const Reply reply = invoke(arguments("run", design, settings));
        EXPECT_THAT(reply.status, testing::AnyOf(0, 3)) << reply.err;
        return Json(reply.out);
    }
};

TEST_F(StreamProperties, NoWordIsLostOrMadeUpInAnyOrderOfTheModules) {
    std::map<Status, unsigned> endings;
    for (unsigned seed = 0; seed < kStreamSeeds; ++seed) {
        SCOPED_TRACE(seed);
        Diagnostics diagnostics;
        const Image image = map_design(
            read_design(parse_yaml(RandomGraph(seed).text(), Location::of_file("random")),
                        diagnostics),
            diagnostics);
        const Outcome outcome = simulate(image, {.max_cycles = 1'000'000});
        EXPECT_TRUE(simulate(image, {.build_seed = seed + 1}) == outcome);
        ++endings[outcome.status];
        const auto written = [&](LinkId link) {
            return outcome.link_delivered[link.index] + outcome.link_words[link.index];
        };
        for (const Junction& junction : image.junctions) {
            for (const LinkId branch : junction.outputs)
                EXPECT_EQ(written(branch), outcome.link_delivered[junction.inputs.front().index]);
        }
        for (const LinkId link : image.links.ids())
            EXPECT_LE(outcome.link_words[link.index], image.links[link].depth);
        if (outcome.status != Status::finished) continue;
        for (const StreamPort& port : image.stream_ports)
            EXPECT_EQ(port.is_output ? written(port.link) : outcome.link_delivered[port.link.index],
                      4U * 64);
        for (const IoPort& io : image.io_ports) {
            if (io.is_input || image.name(image.flows[image.links[io.link].flow].label) == "n0")
                continue;
            EXPECT_EQ(outcome.link_delivered[io.link.index], 4U * 64);
        }
    }
    EXPECT_EQ(endings[Status::cycle_limit], 0U);
    EXPECT_GT(std::min(endings[Status::finished], endings[Status::deadlock]), kStreamSeeds / 10);
}

TEST_F(StreamProperties, ADeeperSwitchFifoNeverMakesAHangAndEveryHangHasItsRing) {
    for (unsigned seed = 0; seed < kStreamSeeds; ++seed) {
        SCOPED_TRACE(seed);
        const RandomGraph graph(seed);
        Strings depths;
        for (int net = 0; net < graph.nets; ++net)
            depths.push_back(fmt::format("nets.n{}.fifo_depth=0", net));
        bool has_finished = false;
        Dice dice(seed);
        for (int round = 0; round < 4; ++round) {
            const Json summary = run_to_an_end(graph.text(), depths);
            const bool finishes = summary["status"].text() == "finished";
            EXPECT_TRUE(finishes || !has_finished);
            EXPECT_EQ(finishes, summary["deadlock"].size() == 0);
            has_finished = finishes;
            depths.push_back(fmt::format("nets.n{}.fifo_depth={}", dice.between(0, graph.nets - 1),
                                         round == 0 ? 16 : 32));
        }
    }
}

TEST_F(StreamProperties, RelatedStallsExistAndOverlapAndRecordsDoNotDecideTheBottleneck) {
    int related = 0;
    for (unsigned seed = 0; seed < kStreamSeeds; ++seed) {
        SCOPED_TRACE(seed);
        const std::string design = RandomGraph(seed).text();
        const std::string bottleneck =
            run_to_an_end(design, {"--max-records=0"})["bottleneck"].text();
        EXPECT_EQ(run_to_an_end(design, {"--max-records=400"})["bottleneck"].text(), bottleneck);
        std::map<std::string, std::tuple<double, double, std::string>> records;
        for (const std::string kind : {"memory", "stream", "cascade", "lock", "dma"}) {
            for (Row& row : table(kind + "_stalls.csv")) {
                const double start = std::stod(row["Start (ps)"] + row["START (PS)"]);
                records[row["NAME"]] = {
                    start, start + std::stod(row["Duration (ps)"] + row["DURATION (PS)"]),
                    row["Related Stalls"] + row["Related Stall"] + row["RELATED STALLS"]};
            }
        }
        for (const auto& [name, record] : records) {
            std::istringstream others(std::get<2>(record));
            for (std::string other; others >> other; ++related) {
                EXPECT_LT(std::max(std::get<0>(record), std::get<0>(records.at(other))),
                          std::min(std::get<1>(record), std::get<1>(records.at(other))))
                    << name;
            }
        }
    }
    EXPECT_GT(related, 1000);
}

TEST_F(StreamProperties, WhatFifosFindsFinishes) {
    unsigned cured = 0;
    for (unsigned seed = 0; seed < kStreamSeeds / 2; ++seed) {
        const std::string design = RandomGraph(seed).text();
        const Json sizing(invoke(arguments("fifos", design, {"--format=json"})).out);
        if (sizing["status"].text() != "finished") continue;
        cured += sizing["given_status"].text() == "deadlock" ? 1 : 0;
        for (const std::string kind : {"minimum", "full_throughput"}) {
            Strings settings;
            for (const Json& net : sizing["nets"].items())
                settings.push_back("nets." + net.key() + ".fifo_depth=" + net[kind].text());
            EXPECT_EQ(run(design, settings)["iteration_cycles"].number(),
                      sizing["iteration_cycles"][kind].number())
                << seed;
        }
    }
    EXPECT_GT(cured, 2U);
}

TEST_F(StreamProperties, SlowingEachExamplesBottleneckLengthensItsPeriod) {
    for (const std::string& example : bundled_names(BundledKind::examples)) {
        if (example.starts_with("hang")) continue;
        Diagnostics diagnostics;
        Design design = read_design(load_design_tree({example}, diagnostics), diagnostics);
        const Image plain = map_design(design, diagnostics);
        const Result before = analyse(plain, simulate(plain));
        for (IoNode& io : design.ios) {
            if (io.name == before.bottleneck.name) io.clock.hertz = io.clock.hertz * 9 / 10;
        }
        for (Controller& controller : design.device.controllers) {
            if (controller.name == before.bottleneck.name)
                controller.memory.tck_ps += controller.memory.tck_ps / 4;
        }
        for (KernelNode& kernel : design.kernels) {
            if (kernel.name != before.bottleneck.name) continue;
            auto slower = std::make_shared<KernelFunction>(*kernel.function);
            slower->body.code.push_back(
                {.kind = Instruction::Kind::idle,
                 .count = static_cast<Cycle>(before.iteration_cycles / 10)});
            kernel.function = slower;
        }
        const Image slowed = map_design(design, diagnostics);
        EXPECT_GT(period_of(slowed, simulate(slowed)), 1.01 * before.iteration_cycles) << example;
    }
}

}  // namespace
}  // namespace aiestall::test
