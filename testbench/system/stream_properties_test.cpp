#include <fmt/format.h>

#include <set>
#include <sstream>

#include "sim/analysis/analyse.h"
#include "sim/analysis/waits.h"
#include "sim/engine/simulate.h"
#include "sim/formats/bundled.h"
#include "sim/formats/yaml/design_reader.h"
#include "sim/mapping/mapping.h"
#include "testbench/support/dice.h"
#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

constexpr unsigned kSeeds = 60;

/// An acyclic graph of streams, buffers, multicasts and cascades along a row, in which every port
/// moves 64 words a call, in an order of its own. Many of them hang.
class RandomGraph {
public:
    explicit RandomGraph(unsigned seed) : dice_(seed), kernels_(dice_.between(2, 5)) {
        sources_.emplace_back("source");
        for (std::size_t index = 0; index < kernels_.size(); ++index) {
            for (int input = dice_.between(1, 2); input > 0; --input)
                connect(add_port(index, "input", dice_.pick({"stream", "stream", "buffer"})));
            if (index > 0 && dice_.one_in(3)) {
                const std::string from = add_port(index - 1, "output", "cascade");
                nets_ += fmt::format("  c{}: {{from: {}, to: {}}}\n", index, from,
                                     add_port(index, "input", "cascade"));
            }
            for (int output = dice_.between(1, 2); output > 0; --output)
                sources_.push_back(
                    add_port(index, "output", dice_.pick({"stream", "stream", "buffer"})));
        }
        for (const std::string& source : sources_) {
            if (used_.contains(source)) continue;
            io_ += fmt::format("  out{}: {{kind: output_plio, bits: {}}}\n", nets,
                               dice_.pick({32, 128}));
            add_net(source, fmt::format("out{}", nets));
        }
    }

    [[nodiscard]] std::string text() const {
        std::string functions;
        std::string kernels;
        for (std::size_t index = 0; index < kernels_.size(); ++index) {
            functions += fmt::format("  f{}:\n    ports:\n{}    program: [nop{}]\n", index,
                                     kernels_[index].ports, fmt::join(kernels_[index].loops, ""));
            kernels +=
                fmt::format("  k{0}: {{function: f{0}, tile: [{1}, 2]}}\n", index, 10 + index);
        }
        return fmt::format(
            "device: vck190\nhardware: {{mhz: 1000}}\nfunctions:\n{}kernels:\n{}io:\n{}nets:\n{}",
            functions, kernels, io_, nets_);
    }

    int nets = 0;

private:
    struct Kernel {
        std::string ports;
        Strings loops;
    };

    std::string add_port(std::size_t index, const std::string& direction, const std::string& kind) {
        Kernel& kernel = kernels_[index];
        const std::string name = fmt::format("p{}", kernel.loops.size());
        const bool is_buffer = kind == "buffer";
        kernel.ports += fmt::format("      {}: {{kind: {}_{}{}}}\n", name, direction, kind,
                                    is_buffer ? ", bytes: 256" : "");
        const char* verb =
            direction == "input" ? (is_buffer ? "load" : "get") : (is_buffer ? "store" : "put");
        const bool is_wide = kind == "stream" && dice_.one_in(3);
        const std::string loop =
            fmt::format(", {{loop: {}, do: [{} {}{}, nop {}]}}",
                        is_buffer ? 8
                        : is_wide ? 16
                                  : 64,
                        verb, name, is_wide ? " words=4" : "", dice_.between(0, 3));
        kernel.loops.insert(dice_.one_in(4) ? kernel.loops.begin() : kernel.loops.end(), loop);
        return fmt::format("k{}.{}", index, name);
    }

    void connect(const std::string& sink) {
        const auto count = static_cast<int>(sources_.size());
        add_net(sources_[dice_.between(std::max(count - 3, 0), count - 1)], sink);
    }

    void add_net(const std::string& from, const std::string& to) {
        used_.insert(from);
        nets_ += fmt::format("  n{}: {{from: {}, to: {}, fifo_depth: {}}}\n", nets++, from, to,
                             dice_.pick({0, 0, 0, 16, 96}));
    }

    Dice dice_;
    std::vector<Kernel> kernels_;
    Strings sources_;
    std::set<std::string> used_;
    std::string io_ = "  source: {kind: input_plio, bits: 64}\n";
    std::string nets_;
};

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
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
        SCOPED_TRACE(seed);
        Diagnostics diagnostics;
        const Image image = map_design(
            read_design(parse_tree(RandomGraph(seed).text(), "random"), diagnostics), diagnostics);
        const Outcome outcome = simulate(image, {.max_cycles = 1'000'000});
        EXPECT_TRUE(simulate(image, {.build_seed = seed + 1}) == outcome);
        ++endings[outcome.status];
        const auto written = [&](LinkId link) {
            return outcome.link_delivered[link.index] + outcome.link_words[link.index];
        };
        for (const Fork& fork : image.forks) {
            for (const LinkId branch : fork.outputs)
                EXPECT_EQ(written(branch), outcome.link_delivered[fork.input.index]);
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
    EXPECT_GT(std::min(endings[Status::finished], endings[Status::deadlock]), kSeeds / 10);
}

TEST_F(StreamProperties, ADeeperSwitchFifoNeverMakesAHangAndEveryHangHasItsRing) {
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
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
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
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
    for (unsigned seed = 0; seed < kSeeds / 2; ++seed) {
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
    for (const std::string& example : bundled_names(Shelf::examples)) {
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
