#pragma once

#include <map>

#include "sim/analysis/waits/deadlock.h"
#include "sim/engine/simulate.h"
#include "sim/input/front_end.h"

namespace aiestall {

/// A depth for each queue that the user can set.
using Depths = std::vector<Words>;

/// Builds and simulates one design with many sets of depths, each set once.
class FifoTrials {
public:
    struct Trial {
        bool fits = false;             ///< Whether it could be placed and routed.
        std::optional<Status> status;  ///< Once it has run.
        double period = 0;             ///< The steady one, if the options allow trial runs.

        std::vector<std::size_t> full_queues;  ///< Those that could end its deadlock.

        [[nodiscard]] bool finishes() const { return status == Status::finished; }
    };
    using Point = std::pair<Depths, Depths>;  ///< The arguments of `run`.
    /// Thrown when a trial reaches the cycle limit, or all of them together the budget.
    struct OutOfCycles {};

    /// `image` is the design as given, and outlives this. `budget` counts cycles of single agents.
    FifoTrials(const FrontEnd& design, const Image& image, RunOptions run, Cycle budget = kNever);

    /// `ideal` adds words that take no memory, no channel and no time.
    const Trial& run(const Depths& depths, const Depths& ideal = {});
    /// These are likely to be run next, so those that there are threads for are simulated now.
    void foresee(const std::vector<Point>& points);
    [[nodiscard]] bool fits(const Depths& depths);

    [[nodiscard]] const Image& image() const { return image_; }
    [[nodiscard]] const Depths& given() const { return given_; }
    [[nodiscard]] const Connection::Queue& queue(std::size_t index) const {
        return image_.queue(queues_[index]);
    }
    [[nodiscard]] bool counts_words(std::size_t index) const {
        return image_.connections[queues_[index].connection].unit == Connection::Unit::words;
    }
    /// The queues of each connection, by its name.
    [[nodiscard]] const std::map<std::string, std::vector<std::size_t>>& connections() const {
        return connections_;
    }
    /// What gives the queues of one connection their `depths`.
    [[nodiscard]] edit::Depths edit_for(const std::vector<std::size_t>& queues,
                                        const Depths& depths) const;
    [[nodiscard]] std::size_t threads() const;
    [[nodiscard]] std::size_t count() const { return trials_.size(); }

private:
    struct Simulated {
        Trial trial;
        Cycle cycles = 0;
    };

    [[nodiscard]] bool is_due(const Point& point) const;
    void pay_for_set_up();
    /// Nothing if it does not fit.
    [[nodiscard]] std::optional<Build> build(const Depths& depths) const;
    [[nodiscard]] Simulated simulate(const Point& point, RunOptions options) const;

    const FrontEnd& design_;
    const Image& image_;
    std::vector<QueueId> queues_;
    std::map<std::string, std::vector<std::size_t>> connections_;
    Depths given_;
    RunOptions run_;
    bool has_budget_;
    Cycle budget_;
    Cycle agents_;
    std::map<Point, Trial> trials_;
    std::map<Point, Simulated> foreseen_;
};

}  // namespace aiestall
