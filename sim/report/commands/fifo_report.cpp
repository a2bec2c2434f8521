#include "sim/report/commands/fifo_report.h"

#include <fmt/format.h>

#include "sim/report/figures.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/text/text_table.h"

namespace aiestall {
namespace {

std::string command_line(const FifoResult& result, FifoDepth NetDepths::*which) {
    Advice advice;
    for (const NetDepths& net : result.nets)
        advice.settings.push_back((net.*which).setting(net.name));
    return advice.command_line();
}

void write_depth(JsonWriter& json, const std::string& key, const FifoDepth& depth) {
    const auto write_branches = [&] {
        for (const auto& [receiver, words] : depth.by_receiver) json.member(receiver, words);
    };
    if (depth.on_every_branch) {
        json.member(key, *depth.on_every_branch);
    } else {
        json.key(key).object(write_branches);
    }
    json.key(key + "_by_receiver").object(write_branches);
}

}  // namespace

void write_fifos_text(std::ostream& out, const FifoResult& result) {
    if (result.status == Status::cycle_limit) {
        out << "A simulation reached the cycle limit. Raise --max-cycles, or lower 'iterations'.\n";
        return;
    }
    if (result.status == Status::deadlock) {
        out << "No FIFO depth that fits, in memory and within the design's 'place', ends this "
               "deadlock.\n\n";
        for (const Blockage& wait : result.deadlock.waits) write_wrapped(out, "  - ", wait.reason);
        write_wrapped(out << '\n', "", result.advice.problem + ' ' + result.advice.cure);
        return;
    }
    out << "As given, the design "
        << (result.given_status == Status::finished
                ? fmt::format("takes {} cycles an iteration.\n", decimal(result.given_period))
                : "deadlocks.\n");
    if (result.nets.empty()) {
        out << "No net needs a FIFO, and no depth makes it faster.\n";
        return;
    }
    TextTable table("<>>");
    table.add({"fifo_depth of net", "minimum", "full throughput"});
    for (const NetDepths& net : result.nets)
        table.add({net.name, net.minimum.text(), net.full_throughput.text()});
    table.add({"cycles an iteration", decimal(result.minimum_period), decimal(result.full_period)});
    table.write(out << '\n');
    out << "\nTo finish:            " << command_line(result, &NetDepths::minimum)
        << "\nFor full throughput:  " << command_line(result, &NetDepths::full_throughput)
        << fmt::format("\nBoth were confirmed by simulation, in {} runs.\n", result.simulations);
}

void write_fifos(JsonWriter& json, const FifoResult& result) {
    json.object([&] {
        json.member("version", 1)
            .member("status", status_name(result.status))
            .member("given_status", status_name(result.given_status));
        json.key("nets").by_name(result.nets, [&](const NetDepths& net) {
            write_depth(json, "minimum", net.minimum);
            write_depth(json, "full_throughput", net.full_throughput);
        });
        json.key("iteration_cycles").object([&] {
            if (result.given_status == Status::finished) json.member("given", result.given_period);
            if (result.status == Status::finished)
                json.member("minimum", result.minimum_period)
                    .member("full_throughput", result.full_period);
        });
        write_deadlock(json, result.deadlock);
        std::vector<std::string> advice;
        if (result.status == Status::deadlock)
            advice.push_back("No FIFO depth that fits ends this deadlock. " + result.advice.text());
        json.key("advice").values(advice);
        json.member("simulations", result.simulations);
    });
}

}  // namespace aiestall
