#include "sim/report/text/profile_comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/report/figures.h"
#include "sim/report/text/text_table.h"

namespace aiestall {
namespace {

constexpr std::size_t kMostRows = 5;

/// Of one call.
struct Row {
    std::string name;
    double their_cycles = 0;
    double our_cycles = 0;
    double their_stalls = 0;
    double our_stalls = 0;

    [[nodiscard]] double difference() const {
        return 100 * (our_cycles - their_cycles) / their_cycles;
    }
};

Row row_of(const KernelResult& kernel) {
    const auto theirs = [&](std::uint64_t count) {
        return static_cast<double>(count) / static_cast<double>(kernel.profiled->calls);
    };
    const double bundles = static_cast<double>(kernel.counters.cycles[CoreState::executing]) /
                           static_cast<double>(kernel.counters.calls);
    return {kernel.name, theirs(kernel.profiled->cycles), kernel.cycles_per_call(),
            theirs(kernel.profiled->cycles) - theirs(kernel.profiled->bundles),
            std::max(kernel.cycles_per_call() - bundles, 0.0)};
}

}  // namespace

void write_profile_comparison(std::ostream& out, const Result& result, bool in_full) {
    std::vector<Row> rows;
    for (const KernelResult& kernel : result.kernels) {
        if (kernel.profiled && kernel.counters.calls > 0) rows.push_back(row_of(kernel));
    }
    if (rows.empty()) return;
    Row mean{fmt::format("mean of all {}", rows.size())};
    for (const Row& row : rows) {
        for (double Row::*figure :
             {&Row::their_cycles, &Row::our_cycles, &Row::their_stalls, &Row::our_stalls})
            mean.*figure += row.*figure / static_cast<double>(rows.size());
    }
    const bool is_cut = !in_full && rows.size() > kMostRows;
    if (is_cut) {
        std::ranges::stable_sort(rows, std::greater{},
                                 [](const Row& row) { return std::abs(row.difference()); });
        rows.resize(kMostRows);
    }
    if (rows.size() > 1) rows.push_back(mean);
    TextTable table("<>>>>>");
    table.add({"kernel", "its cycles", "ours", "difference", "its stalls", "ours"});
    for (const Row& row : rows)
        table.add({row.name, decimal(row.their_cycles), decimal(row.our_cycles),
                   fmt::format("{:+.1f} %", row.difference()), decimal(row.their_stalls),
                   decimal(row.our_stalls)});
    table.write(out << "\nA call, beside aiesimulator's profile of the build"
                    << (is_cut ? " (those that differ most; -v shows all)" : "") << '\n');
}

}  // namespace aiestall
