#include "sim/explore/guesses.h"

#include <algorithm>
#include <set>

#include "sim/analysis/waits/deadlock.h"
#include "sim/explore/free_loops.h"

namespace aiestall {
namespace {

bool relieve_guesses(Image& image, const Outcome& outcome, Diagnostics& diagnostics) {
    constexpr unsigned kDeepest = 1U << 22U;
    if (outcome.status != Status::deadlock) return false;
    std::set<std::string> assumed;
    for (const Kernel& kernel : image.kernels) {
        if (kernel.is_assumed) assumed.insert(image.name(kernel.label));
    }
    if (assumed.empty()) return false;
    const Deadlock deadlock = explain_deadlock(Waits(image, outcome));
    std::set<std::size_t> guessed_rings;
    for (const Blockage& wait : deadlock.waits) {
        if (wait.kind == Blockage::Kind::ring && assumed.contains(wait.waiter))
            guessed_rings.insert(wait.ring);
    }
    bool deepened = false;
    for (const Blockage& wait : deadlock.waits) {
        if (wait.kind != Blockage::Kind::ring || !guessed_rings.contains(wait.ring) ||
            !wait.full_link || image.links[wait.full_link].depth > kDeepest)
            continue;
        image.links[wait.full_link].depth = 4 * image.links[wait.full_link].depth + 64;
        deepened = true;
        diagnostics.warn(image.labels[image.flows[image.links[wait.full_link].flow].label].where,
                         "assumed",
                         fmt::format("net '{}' is given the depth that it takes, since an assumed "
                                     "program would hang on it",
                                     wait.net),
                         "with the real programs, this run could tell whether the design hangs");
    }
    return deepened;
}

// Here a guess touches no stream and no lock.
Outcome run_handwritten(Image& image, Diagnostics& diagnostics,
                        const std::function<Outcome()>& run) {
    Table<Core> whole = image.cores;
    const std::vector<Diagnostic> warnings = cut_free_loops(image);
    Outcome outcome = run();
    if (warnings.empty()) return outcome;
    const bool never_ends =
        image.runs_until_still && std::ranges::any_of(image.cores, &Core::loops_for_ever);
    if (outcome.status == Status::deadlock || never_ends) {
        for (const Diagnostic& warning : warnings) diagnostics.add(warning);
        return outcome;
    }
    image.cores = std::move(whole);
    return run();
}

}  // namespace

Outcome run_relieving_guesses(Image& image, Diagnostics& diagnostics,
                              const std::function<Outcome()>& run) {
    if (image.is_handwritten) return run_handwritten(image, diagnostics, run);
    Outcome outcome = run();
    while (relieve_guesses(image, outcome, diagnostics)) outcome = run();
    return outcome;
}

}  // namespace aiestall
