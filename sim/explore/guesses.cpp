#include "sim/explore/guesses.h"

#include <set>

#include "sim/analysis/waits/deadlock.h"
#include "sim/report/sentences/findings.h"

namespace aiestall {
namespace {

bool relieve_guesses(Image& image, const Outcome& outcome, Diagnostics& diagnostics) {
    constexpr unsigned kDeepest = 1U << 22U;
    if (outcome.status != Status::deadlock ||
        std::ranges::none_of(image.kernels, &Kernel::is_assumed))
        return false;
    const Deadlock deadlock = explain_deadlock(WaitGraph(image, outcome));
    // A wait that has a line is the user's own, and no guess.
    std::set<std::size_t> guessed_rings;
    for (const Blockage& wait : deadlock.waits) {
        if (wait.kind == Blockage::Kind::ring && wait.resource && !wait.where.file &&
            wait.waiter.kernel && image.kernels[wait.waiter.kernel].is_assumed)
            guessed_rings.insert(wait.ring);
    }
    bool deepened = false;
    for (const Blockage& wait : deadlock.waits) {
        if (wait.kind != Blockage::Kind::ring || !guessed_rings.contains(wait.ring) ||
            !wait.is_full || image.links[wait.last_link].depth > kDeepest)
            continue;
        image.links[wait.last_link].depth = 4 * image.links[wait.last_link].depth + 64;
        deepened = true;
        diagnostics.add(deepened_net_warning(image, wait));
    }
    return deepened;
}

bool meets_others(const Step& step) {
    if (const auto* call = std::get_if<step::Call>(&step.action))
        return std::ranges::any_of(call->ports,
                                   [](const Binding& port) { return port.stream || port.acquire; });
    return std::holds_alternative<step::Acquire>(step.action) ||
           std::holds_alternative<step::Release>(step.action);
}

struct FreeLoop {
    Core* core;
    step::Loop* loop;
    std::uint64_t passes;
    LabelId site;  ///< Of a step inside it.
};

/// Those that the user wrote, of a million passes or more.
std::vector<FreeLoop> free_loops_in(Image& image) {
    constexpr std::uint64_t kManyPasses = 1'000'000;
    std::vector<FreeLoop> loops;
    for (Core& core : image.cores) {
        std::vector<std::pair<step::Loop*, bool>> open;
        LabelId latest;
        for (Step& step : core.program.steps) {
            if (step.site) latest = step.site;
            if (auto* loop = std::get_if<step::Loop>(&step.action)) open.emplace_back(loop, true);
            for (auto& around : open) around.second = around.second && !meets_others(step);
            if (!std::holds_alternative<step::EndLoop>(step.action)) continue;
            const auto [loop, is_free] = open.back();
            if (is_free && latest && loop->passes >= kManyPasses)
                loops.push_back({&core, loop, loop->passes, latest});
            open.pop_back();
        }
    }
    return loops;
}

}  // namespace

Outcome run_relieving_guesses(Image& image, Diagnostics& diagnostics,
                              const std::function<Outcome()>& run) {
    const std::vector<FreeLoop> loops = free_loops_in(image);
    for (const FreeLoop& free : loops) {
        free.core->loops_for_ever = free.core->loops_for_ever || free.passes == kEndless;
        free.loop->passes = 1;
    }
    Outcome outcome = run();
    while (relieve_guesses(image, outcome, diagnostics)) outcome = run();
    if (loops.empty()) return outcome;

    const bool stays_cut = outcome.status == Status::deadlock ||
                           (image.ending.until == Ending::Until::standstill &&
                            std::ranges::any_of(image.cores, &Core::loops_for_ever));
    for (const FreeLoop& free : loops) {
        if (stays_cut) {
            diagnostics.add(free_loop_warning(image, *free.core, free.site));
        } else {
            free.loop->passes = free.passes;
            free.core->loops_for_ever = false;
        }
    }
    return stays_cut ? outcome : run();
}

}  // namespace aiestall
