#include "sim/analysis/result.h"

#include <algorithm>

namespace aiestall {

bool Deadlock::may_yield_to_fifos() const {
    return std::ranges::all_of(
               waits, [](const Blockage& wait) { return wait.kind == Blockage::Kind::ring; }) &&
           std::ranges::any_of(waits,
                               [](const Blockage& wait) { return !wait.full_branch.empty(); });
}

std::string Advice::command_line() const {
    std::string line;
    for (const std::string& setting : settings) {
        line += line.empty() ? "--set '" : " --set '";
        for (const char letter : setting) line += letter == '\'' ? "'\\''" : std::string(1, letter);
        line += '\'';
    }
    return line;
}

std::string Advice::text() const {
    std::string text = problem;
    if (!cure.empty()) text += ' ' + cure;
    if (!settings.empty()) text += " Try: " + command_line();
    if (!in_vitis.empty()) text += " (In Vitis: " + in_vitis + ')';
    return text;
}

}  // namespace aiestall
