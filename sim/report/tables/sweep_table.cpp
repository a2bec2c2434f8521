#include "sim/report/tables/sweep_table.h"

#include <algorithm>
#include <sstream>

#include <boost/tokenizer.hpp>
#include "sim/report/commands/comparison_report.h"
#include "sim/report/figures.h"
#include "sim/report/tables/csv.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

std::string line_of(const std::vector<std::string>& cells) {
    std::ostringstream out;
    CsvWriter csv(out, "");
    for (std::string cell : cells) {
        std::ranges::replace(cell, '\n', ' ');
        parse_integer(cell) ? csv.number(cell) : csv.text(cell);
    }
    csv.end_row();
    return out.str().substr(1);  // Past the empty header.
}

}  // namespace

std::string sweep_header(const std::vector<std::string>& paths) {
    std::vector<std::string> cells = paths;
    cells.insert(cells.end(), {"status", "cycles", "iteration_cycles"});
    for (const CoreState kind : kStallStates)
        cells.push_back(fmt::format("{}_stall_cycles", state_name(kind)));
    cells.insert(cells.end(), {"bottleneck", "assumed", "reason"});
    return line_of(cells);
}

std::string sweep_row(const std::vector<std::string>& values, const Variant& point) {
    std::vector<std::string> cells = values;
    cells.emplace_back(status_of(point));
    if (const Result* result = point.run ? &point.run->result : nullptr) {
        cells.push_back(std::to_string(result->cycles));
        const bool has_period =
            result->status == Status::finished && result->kernel_of_unknown_length() == nullptr;
        cells.push_back(has_period ? fmt::format("{}", rounded(result->iteration_cycles)) : "");
        for (const CoreState kind : kStallStates)
            cells.push_back(std::to_string(total_cycles(*result, kind)));
        cells.push_back(result->bottleneck.name);
        cells.emplace_back(
            std::ranges::any_of(result->kernels, &KernelResult::is_assumed) ? "true" : "false");
    } else {
        cells.resize(cells.size() + 4 + kStallStates.size());
    }
    cells.push_back(point.fault);
    return line_of(cells);
}

std::string sweep_row_start(const std::vector<std::string>& values) {
    std::string start = line_of(values);
    start.back() = ',';
    return start;
}

std::vector<std::string> cells_in(const std::string& line) {
    using Separator = boost::escaped_list_separator<char>;
    const std::string bare = line.substr(0, line.find('\n'));
    const boost::tokenizer<Separator> tokens(bare, Separator("", ",", "\""));
    return {tokens.begin(), tokens.end()};
}

std::vector<std::string> values_in(const std::string& line, std::size_t paths) {
    std::vector<std::string> cells = cells_in(line);
    cells.resize(std::min(cells.size(), paths));
    return cells;
}

bool is_error_row(const std::string& line, std::size_t paths) {
    return cells_in(line).at(paths) == "error";
}

bool has_lost_its_worker(const std::string& line) { return cells_in(line).back() == kDeadWorker; }

double period_in(const std::string& row, std::size_t paths) {
    const std::vector<std::string> cells = cells_in(row);
    const bool has_finished =
        cells.size() > paths + 2 && (cells[paths] == "finished" || cells[paths] == "constraint");
    return has_finished ? parse_real(cells[paths + 2]).value_or(0) : 0;
}

}  // namespace aiestall
