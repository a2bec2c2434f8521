#include "sim/explore/free_loops.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall {
namespace {

constexpr std::uint64_t kManyPasses = 1'000'000;

bool meets_others(const Step& step) {
    if (const auto* call = std::get_if<step::Call>(&step.action))
        return std::ranges::any_of(call->ports,
                                   [](const Binding& port) { return port.stream || port.acquire; });
    return std::holds_alternative<step::Acquire>(step.action) ||
           std::holds_alternative<step::Release>(step.action);
}

/// Returns a step inside the last loop that it has cut, if any.
const Step* cut_in(Core& core) {
    struct OpenLoop {
        step::Loop* loop;
        bool is_free = true;
    };
    std::vector<OpenLoop> open;
    const Step* latest = nullptr;
    const Step* inside = nullptr;
    for (Step& step : core.program.steps) {
        if (step.site) latest = &step;
        if (auto* loop = std::get_if<step::Loop>(&step.action)) open.push_back({loop});
        for (OpenLoop& around : open) around.is_free = around.is_free && !meets_others(step);
        if (!std::holds_alternative<step::EndLoop>(step.action)) continue;
        if (open.back().is_free && open.back().loop->passes >= kManyPasses) {
            core.loops_for_ever = core.loops_for_ever || open.back().loop->passes == kEndless;
            open.back().loop->passes = 1;
            inside = latest;
        }
        open.pop_back();
    }
    return inside;
}

}  // namespace

std::vector<Diagnostic> cut_free_loops(Image& image) {
    std::vector<Diagnostic> warnings;
    for (Core& core : image.cores) {
        const Step* inside = cut_in(core);
        if (inside == nullptr) continue;
        warnings.push_back(
            {image.labels[inside->site].where,
             fmt::format(
                 "the core of {} loops here without a lock or a stream, so only one pass is run",
                 tile_phrase(core.tile)),
             "is a release missing? An acquire does not wait for objects that are held already",
             Severity::warning, "free_loop"});
    }
    return warnings;
}

}  // namespace aiestall
