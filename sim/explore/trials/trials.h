#pragma once

#include <functional>

#include "sim/explore/trials/steady_state.h"
#include "sim/input/front_end.h"

namespace aiestall {

/// Simulates changes to a run that has been settled, each in a way that can be compared with it,
/// for as long as a budget lasts.
class Trials {
public:
    using Change = std::function<void(Image&)>;
    struct Trial {
        Sample sample;
        double gain_percent = 0;
    };

    /// The budget is the `trial_runs` of `options`, each like `run`, less what was `spent` to
    /// settle it, but at least one trial. A small design gets at least a second or so.
    Trials(const Run& run, const RunOptions& options, std::uint64_t spent);

    [[nodiscard]] bool is_spent() const { return has_tried_ && left_ < cost_; }
    // These give nothing if the budget is spent, unless one `overdraws` it on a small design, or if
    // the changed design does not finish.
    [[nodiscard]] std::optional<Trial> attempt(const Change& change);
    [[nodiscard]] std::optional<Trial> attempt(const FrontEnd& design, const Edits& edits,
                                               bool overdraws = false);

private:
    [[nodiscard]] std::optional<Trial> attempt(const ImageMaker& make);

    const Run& run_;
    const RunOptions& options_;
    const Run* base_;  // The run that trials are as long as.
    double base_length_;
    std::uint64_t left_ = 0;
    std::uint64_t cost_ = 0;  // Of one trial.
    bool has_tried_ = false;
};

}  // namespace aiestall
