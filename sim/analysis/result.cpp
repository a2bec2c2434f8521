#include "sim/analysis/result.h"

namespace aiestall {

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
