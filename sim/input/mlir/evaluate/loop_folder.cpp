#include "sim/input/mlir/evaluate/loop_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/scope_exit.hpp>

namespace aiestall::mlir {
namespace {

constexpr std::uint64_t kLongestPeriod = 64;
// No counter that wraps with a FIFO's depth runs this long, so no longer period can do better.
constexpr std::uint64_t kLongStretch = 256;

}  // namespace

/// Looks for the longest stretch that starts at a loop's next pass.
class LoopFolder::Search {
public:
    Search(LoopFolder& folder, const Values& carried, std::uint64_t left, const Pass& pass)
        : folder_(folder),
          pass_(pass),
          level_(folder.depth_ - 1),
          left_(left),
          start_{folder.state, carried} {}

    /// A first pass is often unlike the rest, so `thoroughly` is for when it has been peeled.
    std::optional<Stretch> run(bool thoroughly) {
        std::optional<Stretch> best;
        std::size_t most_returned = 0;
        LoopState later = start_;
        for (std::uint64_t period = 1; period <= std::min(kLongestPeriod, left_ / 2); ++period) {
            if (!folder_.rehearse(later, 1, pass_)) break;
            const std::size_t returned = holds_match(start_, later) ? 1 + unchanged_in(later) : 0;
            if (returned > most_returned || (returned > 0 && period == wanted_period_)) {
                most_returned = std::max(most_returned, returned);
                std::optional<Stretch> found = try_period(period, later);
                if (found && is_final(*found)) return found;
                if (found && (!best || found->passes() > best->passes())) best = std::move(found);
            }
            if (!thoroughly && !best && period >= wanted_period_) break;
        }
        return best;
    }

private:
    /// Visits each value of `mine` with its counterpart in `theirs`.
    template <class Mine, class Visit>
    static void pair_up(Mine& mine, const LoopState& theirs, const Visit& visit) {
        const Value data;
        for (std::size_t index = 0; index < mine.carried.size(); ++index)
            visit(mine.carried[index],
                  index < theirs.carried.size() ? theirs.carried[index] : data);
        for (auto& [cell, value] : mine.state.cells) {
            const auto other = theirs.state.cells.find(cell);
            visit(value, other != theirs.state.cells.end() ? other->second : data);
        }
    }

    static MachineState::Hold hold_in(const LoopState& loop_state, std::uint32_t end) {
        const auto found = loop_state.state.fifo_ends.find(end);
        return found != loop_state.state.fifo_ends.end() ? found->second : MachineState::Hold{};
    }

    static bool holds_match(const LoopState& earlier, const LoopState& later) {
        return std::ranges::all_of(later.state.fifo_ends, [&](const auto& entry) {
            return hold_in(earlier, entry.first).held == entry.second.held;
        });
    }

    [[nodiscard]] std::size_t unchanged_in(const LoopState& later) const {
        std::size_t count = 0;
        pair_up(start_, later,
                [&](const Value& first, const Value& then) { count += first == then ? 1 : 0; });
        return count;
    }

    [[nodiscard]] Value in_pass(Value value, std::uint64_t pass) const {
        const std::int64_t slope = std::exchange(value.number.slopes[level_], 0);
        if (slope != 0) return add(value, Value::of(slope), static_cast<std::int64_t>(pass));
        return value;
    }

    [[nodiscard]] bool is_lost(const Value& value) const {
        return value.kind == Value::Kind::not_affine && value.why.level >= level_;
    }

    [[nodiscard]] LoopState guess(const LoopState& later) const {
        LoopState general = start_;
        pair_up(general, later, [&](Value& value, const Value& then) {
            if (value == then) return;
            const Value growth = add(then, value, -1);
            if (growth.is_constant() && growth.number.constant < kForever &&
                growth.number.constant > -kForever) {
                value.number.slopes[level_] = growth.number.constant;
            } else {
                const bool is_data =
                    value.kind == Value::Kind::data || then.kind == Value::Kind::data;
                value = is_data ? Value{} : Value::of(NotAffine{level_});
            }
        });
        return general;
    }

    /// Gives up each value that did not grow as guessed. Returns whether all did.
    bool bears_out(LoopState& general, const LoopState& next) const {
        bool holds = true;
        pair_up(general, next, [&](Value& value, const Value& then) {
            if (value.kind == Value::Kind::data || is_lost(value)) return;
            const std::int64_t slope = value.number.slopes[level_];
            if (then == (slope == 0 ? value : add(value, Value::of(slope)))) return;
            value = Value::of(NotAffine{level_});
            holds = false;
        });
        return holds;
    }

    std::optional<Stretch> try_period(std::uint64_t period, const LoopState& later) {
        LoopState general = guess(later);
        Stretch stretch{period, left_ == kEndless ? kEndless : left_ / period};
        std::uint64_t& passes = folder_.passes_[level_];
        BOOST_SCOPE_EXIT_ALL(&) { passes = 1; };
        for (;;) {
            passes = stretch.times;
            stretch.end = general;
            try {
                std::optional<Effects> body = folder_.rehearse(stretch.end, period, pass_);
                if (!body || !holds_match(general, stretch.end)) return {};
                stretch.body = std::move(*body);
                if (bears_out(general, stretch.end)) break;
            } catch (const NotAffine& why) {
                if (why.level != level_) throw;
                if (why.period > 0 && why.period <= kLongestPeriod)
                    wanted_period_ = period * why.period;
                if (why.most_passes < 2 || why.most_passes >= stretch.times) return {};
                stretch.times = why.most_passes;
            }
        }
        conclude(stretch);
        return stretch;
    }

    /// Turns the end of the general pass into that of the last.
    void conclude(Stretch& stretch) const {
        pair_up(stretch.end, start_, [&](Value& value, const Value&) {
            value = is_lost(value) ? Value{} : in_pass(value, stretch.times - 1);
        });
        for (auto& [end, hold] : stretch.end.state.fifo_ends) {
            const std::int64_t first = hold_in(start_, end).turn;
            hold.turn = static_cast<std::int64_t>(
                wrap<Wide>(first + Wide{hold.turn - first} * stretch.times, hold.depth));
        }
    }

    bool is_final(const Stretch& stretch) {
        if (stretch.passes() >= kLongStretch || left_ - stretch.passes() <= stretch.period)
            return true;
        LoopState beyond = stretch.end;
        return !folder_.rehearse(beyond, stretch.period + 1, pass_);
    }

    LoopFolder& folder_;
    const Pass& pass_;
    std::size_t level_;
    std::uint64_t left_;
    LoopState start_;
    std::uint64_t wanted_period_ = 0;
};

std::optional<Effects> LoopFolder::rehearse(LoopState& loop_state, std::uint64_t count,
                                            const Pass& pass) {
    Effects real = std::exchange(effects, {});
    std::swap(state, loop_state.state);
    BOOST_SCOPE_EXIT_ALL(&) {
        effects = std::move(real);
        std::swap(state, loop_state.state);
        has_halted = false;
    };
    try {
        for (; count > 0; --count) {
            if (!pass(loop_state.carried) || has_halted) return {};
        }
    } catch (const DependsOnData&) {
        return {};  // The real pass meets it again, after all that comes before it.
    }
    return std::move(effects);
}

void LoopFolder::run(const Op& op, Values& carried, std::uint64_t count, const Pass& pass) {
    if (depth_ == limits::kLoopNesting)
        op.fail(fmt::format("loops nest at most {} deep", limits::kLoopNesting),
                "merge the loops that only repeat one another");
    ++depth_;
    BOOST_SCOPE_EXIT_ALL(&) { --depth_; };
    // Each search that fails doubles the passes before the next.
    for (std::uint64_t plain = 0, patience = 1; count > 0 && !has_halted;) {
        std::optional<Stretch> stretch;
        if (folds_ && plain == 0) {
            stretch = Search(*this, carried, count, pass).run(patience > 1);
            if (!stretch) plain = std::exchange(patience, 2 * patience);
        }
        if (!stretch) {
            if (!pass(carried)) return;
            --plain;
            count -= count == kEndless ? 0 : 1;
            continue;
        }
        has_halted = stretch->times == kEndless;
        count -= count == kEndless ? 0 : stretch->passes();
        state = std::move(stretch->end.state);
        carried = std::move(stretch->end.carried);
        effects.push_back({.kind = Effect::Kind::loop,
                           .op = &op,
                           .passes = stretch->times,
                           .level = depth_ - 1,
                           .body = std::move(stretch->body)});
    }
}

}  // namespace aiestall::mlir
