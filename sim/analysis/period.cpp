#include "sim/analysis/period.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace aiestall {
namespace {

/// An iteration ends when the last core, and the last output, is through with it.
IterationMarks marks_of_all(const Image& image, const Outcome& outcome) {
    IterationMarks all;
    for (const auto& [agent, counters] : outcome.agents) {
        if (agent.io() && !image.io_ports[agent.io()].needed_words) continue;
        all.early = std::max(all.early, counters.iterations.early);
        all.middle = std::max(all.middle, counters.iterations.middle);
        all.latest = std::max(all.latest, counters.iterations.latest);
    }
    return all;
}

/// A graph that only moves a given number of bytes has nothing that repeats.
bool has_iterations(const Image& image) {
    const Ending& ending = image.ending;
    return ending.iterations > 1 &&
           (!image.cores.empty() || ending.has_fixed_work() || !ending.input_ends);
}

double mean_interval(Cycle from, Cycle to, std::uint64_t intervals) {
    return static_cast<double>(to - from) / static_cast<double>(intervals);
}

}  // namespace

std::optional<double> period_of(const Image& image, const Outcome& outcome) {
    if (outcome.status != Status::finished) {
        const IterationMarks* slowest = nullptr;
        for (const auto& [agent, counters] : outcome.agents) {
            if (agent.core() && (slowest == nullptr || counters.iterations.count < slowest->count))
                slowest = &counters.iterations;
        }
        if (slowest == nullptr || slowest->count < 2) return {};
        return mean_interval(slowest->first, slowest->latest, slowest->count - 1);
    }
    if (!has_iterations(image)) return static_cast<double>(outcome.cycles);
    const IterationMarks marks = marks_of_all(image, outcome);
    return mean_interval(marks.middle, marks.latest,
                         image.ending.iterations - image.ending.middle_iteration());
}

std::uint64_t rhythm_of(const Image& image, const Outcome& outcome) {
    constexpr std::uint64_t kLongest = 1'000'000'000;
    std::uint64_t rhythm = image.ending.batch;
    for (const IoPort& port : image.io_ports) {
        if (port.back_pressure.every == 0) continue;
        const std::uint64_t every = port.back_pressure.every * port.beat_words;
        rhythm = std::min(
            std::lcm(rhythm, std::min(every / std::gcd(every, port.needed_words.value_or(0) /
                                                                  image.ending.iterations),
                                      kLongest)),
            kLongest);
    }
    for (const KernelId id : image.kernels.ids()) {
        const std::uint64_t calls =
            std::max<std::uint64_t>(outcome.kernels[id.index].calls / image.ending.iterations, 1);
        if (image.kernels[id].is_assumed) continue;
        for (const Instruction& instruction : image.functions[image.kernels[id].function].code) {
            if (instruction.kind != Instruction::Kind::every) continue;
            rhythm = std::min(
                std::lcm(rhythm, std::min(instruction.count / std::gcd(instruction.count, calls),
                                          kLongest)),
                kLongest);
        }
    }
    return rhythm;
}

bool has_settled(const Image& image, const Outcome& outcome) {
    if (outcome.status != Status::finished || !has_iterations(image) ||
        image.ending.iterations < kFewestSteadyIterations * rhythm_of(image, outcome))
        return false;
    const IterationMarks marks = marks_of_all(image, outcome);
    const double early =
        mean_interval(marks.early, marks.middle,
                      image.ending.middle_iteration() - image.ending.early_iteration());
    const double late = *period_of(image, outcome);
    return late > 0 && std::abs(early - late) <= (image.ending.input_ends ? 0.02 : 0.01) * late;
}

double least_length(const Image& image, const Outcome& outcome) {
    Cycle most = 0;
    for (const Core& core : image.cores) {
        Cycle own = 0;
        for (const KernelId kernel : core.kernels) {
            const ByState& cycles = outcome.kernels[kernel.index].cycles;
            own += cycles[CoreState::executing] + cycles[CoreState::wrapper];
        }
        most = std::max(most, own);
    }
    return static_cast<double>(most) /
           static_cast<double>(image.ending.has_fixed_work() ? 1 : image.ending.iterations);
}

void set_rates(const Image& image, Result& result) {
    const auto rate = [&](double bytes, double cycles) {
        return cycles > 0 ? bytes / (cycles * result.clock.period_ps()) * 1e6 : 0;
    };
    // Masters beside kernels only disturb them, and make no result.
    const bool counts_masters = image.cores.empty();
    result.mb_per_s = result.run_mb_per_s = 0;
    for (const IoPortId id : image.io_ports.ids()) {
        const IoPort& port = image.io_ports[id];
        IoResult& io = result.io[id.index];
        const bool is_master = port.kind == IoKind::ddr_master;
        const double of_run =
            rate(static_cast<double>(io.bytes), static_cast<double>(result.cycles));
        // An input runs ahead of what the iterations take.
        const auto needed =
            static_cast<double>(port.needed_words ? *port.needed_words * kWordBytes : io.bytes);
        io.mb_per_s = result.is_steady() && !is_master
                          ? rate(needed / static_cast<double>(image.ending.iterations),
                                 result.iteration_cycles)
                          : of_run;
        io.is_result = !io.is_input && io.mb_per_s > 0 && (counts_masters || !is_master);
        if (!io.is_result) continue;
        result.mb_per_s += io.mb_per_s;
        result.run_mb_per_s += of_run;
    }
}

}  // namespace aiestall
