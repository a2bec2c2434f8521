#include "sim/report/commands/fifo_report.h"

#include <fmt/format.h>

#include "sim/report/figures.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/sentences/advice_sentences.h"
#include "sim/report/sentences/hang_sentences.h"
#include "sim/report/text/text_table.h"

namespace aiestall {
namespace {

using Choice = FifoResult::Choice;

Edits edits_for(const FifoResult& result, Choice FifoResult::Net::*which) {
    Edits edits;
    for (const FifoResult::Net& net : result.nets) edits.emplace_back((net.*which).depths);
    return edits;
}

void write_depth(JsonWriter& json, const std::string& key, const Choice& depth) {
    const auto write_branches = [&] {
        for (const auto& [receiver, words] : depth.depths.by_queue) json.member(receiver, words);
    };
    if (depth.on_every_queue) {
        json.member(key, *depth.on_every_queue);
    } else {
        json.key(key).object(write_branches);
    }
    json.key(key + "_by_receiver").object(write_branches);
}

}  // namespace

void write_text(std::ostream& out, const FifoResult& result, bool /*in_full*/) {
    const Language& language = *result.language;
    if (result.status == Status::cycle_limit) {
        out << "A simulation reached the cycle limit. Raise --max-cycles, or lower 'iterations'.\n";
        return;
    }
    if (result.status == Status::deadlock) {
        out << "No FIFO depth that fits, in memory and within the design's 'place', ends this "
               "deadlock.\n\n";
        for (const Blockage& wait : result.hang->result.deadlock.waits)
            write_wrapped(out, "  - ", word_wait(*result.hang, wait).reason);
        const AdviceText advice = word_hang(*result.hang);
        write_wrapped(out << '\n', "", advice.problem + ' ' + advice.cure);
        return;
    }
    out << "As given, the design "
        << (result.given_status == Status::finished
                ? fmt::format("takes {}{} cycles an iteration.\n",
                              result.are_lower_bounds ? "at least " : "",
                              decimal(result.given_period))
                : "deadlocks.\n");
    if (result.nets.empty()) {
        out << (result.has_depths ? "No net needs a FIFO, and no depth makes it faster.\n"
                                  : fmt::format("It has no {} whose depth can be set.\n",
                                                language.terms.connection));
        return;
    }
    TextTable table("<>>");
    const auto setting = [&](const Choice& choice) {
        return language.settings(choice.depths).front();
    };
    const std::string path = setting(result.nets.front().minimum).path;
    table.add({fmt::format("{} of {}", path.substr(path.rfind('.') + 1), language.terms.connection),
               "minimum", "full throughput"});
    for (const FifoResult::Net& net : result.nets)
        table.add({net.name, setting(net.minimum).value, setting(net.full_throughput).value});
    table.add({result.are_lower_bounds ? "cycles an iteration, at least" : "cycles an iteration",
               decimal(result.minimum_period), decimal(result.full_period)});
    table.write(out << '\n');
    write_settings(out << "\nTo finish:\n",
                   language.arguments(edits_for(result, &FifoResult::Net::minimum)));
    write_settings(out << "For full throughput:\n",
                   language.arguments(edits_for(result, &FifoResult::Net::full_throughput)));
    out << fmt::format("Both were confirmed by simulation, in {} runs.\n", result.simulations);
}

void write_json(JsonWriter& json, const FifoResult& result) {
    json.object([&] {
        json.member("version", 1)
            .member("status", status_name(result.status))
            .member("given_status", status_name(result.given_status));
        json.key("nets").by_name(result.nets, [&](const FifoResult::Net& net) {
            write_depth(json, "minimum", net.minimum);
            write_depth(json, "full_throughput", net.full_throughput);
        });
        json.key("iteration_cycles").object([&] {
            if (result.given_status == Status::finished) json.member("given", result.given_period);
            if (result.status == Status::finished)
                json.member("minimum", result.minimum_period)
                    .member("full_throughput", result.full_period);
        });
        const Run none;
        write_deadlock(json, result.hang ? *result.hang : none);
        std::vector<std::string> advice;
        if (result.status == Status::deadlock)
            advice.push_back(
                "No FIFO depth that fits ends this deadlock. " +
                word_advice(*result.hang, result.hang->result.advice.front()).sentences);
        json.key("advice").values(advice);
        json.member("simulations", result.simulations);
    });
}

}  // namespace aiestall
