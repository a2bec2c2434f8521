#pragma once

#include <functional>

#include "sim/explore/lookahead.h"
#include "sim/explore/trials/steady_state.h"
#include "sim/input/front_end.h"

namespace aiestall {

/// Simulates changes to a run that has been settled, each in a way that can be compared with it,
/// for as long as a budget lasts.
class Trials {
    struct Attempt {
        bool is_legal = false;
        std::optional<Sample> sample;
    };

public:
    using Change = std::function<void(Image&)>;
    struct Trial {
        Sample sample;
        double gain_percent = 0;
    };
    struct Edited {
        const FrontEnd* design;
        Edits edits;
    };
    using Request = std::variant<Change, Edited>;

    /// Trials that are likely to be wanted one after another, and so are simulated side by side.
    class Batch {
    public:
        Batch(Trials& trials, std::vector<Request> requests);
        /// As `Trials::attempt`. Ask in order, and leave out any.
        [[nodiscard]] std::optional<Trial> attempt(std::size_t index) {
            return trials_.is_spent() ? std::nullopt : trials_.book(ahead_.take(index));
        }

    private:
        Trials& trials_;
        std::vector<Request> requests_;
        Lookahead<Attempt> ahead_;
    };

    /// The budget is the `trial_runs` of `options`, each like `run`, less what was `spent` to
    /// settle it, but at least one trial. A small design gets at least a second or so.
    Trials(const Run& run, const RunOptions& options, std::uint64_t spent);

    [[nodiscard]] bool is_spent() const { return has_tried_ && left_ < cost_; }
    /// Lets one more trial be made, if the design is small.
    void overdraw();
    /// Nothing if the budget is spent, or if the changed design is illegal or does not finish.
    [[nodiscard]] std::optional<Trial> attempt(const Request& request) {
        return Batch(*this, {request}).attempt(0);
    }

private:
    [[nodiscard]] Attempt simulate(const Request& request, const RunOptions& options) const;
    [[nodiscard]] std::optional<Trial> book(Attempt attempt);

    const Run& run_;
    const RunOptions& options_;
    const Run* base_;  // The run that trials are as long as.
    double base_length_;
    std::uint64_t left_ = 0;
    std::uint64_t cost_ = 0;  // Of one trial.
    bool has_tried_ = false;
};

}  // namespace aiestall
