#include "sim/kernel/assembly/machine/loop_prover.h"

#include <algorithm>

namespace aiestall::assembly {
namespace {

using Drift = Value::Drift;

constexpr std::size_t kLongestProvenPeriod = 24;
/// A period fails once more than it should if a value that is not used happened to look linear.
constexpr unsigned kTries = 2;
/// After so many passes every period gets a new chance.
constexpr std::uint64_t kPatience = 256;

bool grows_evenly(const Value& first, const Value& second, const Value& third) {
    if (first == second && second == third) return true;
    const auto is_like = [&](const Value& value) {
        return value.is_known() && value.area == third.area && value.proof == 0;
    };
    return is_like(first) && is_like(second) && is_like(third) &&
           third.bits - second.bits == second.bits - first.bits;
}

}  // namespace

LoopProver::State LoopProver::copy_state() {
    Machine::State state = machine_.state();
    State copy{std::move(state.layout)};
    copy.values.reserve(state.values.size());
    for (const Value* value : state.values) copy.values.push_back(*value);
    return copy;
}

std::optional<std::size_t> LoopProver::misfits(const Loop& loop, std::size_t period) {
    const auto back = [&](std::size_t periods) -> const State& {
        return loop.history[loop.history.size() - 1 - periods * period];
    };
    if (back(0).layout != back(1).layout || back(0).layout != back(2).layout) return {};
    std::size_t count = 0;
    for (std::size_t index = 0; index < back(0).values.size(); ++index)
        count += grows_evenly(back(2).values[index], back(1).values[index], back(0).values[index])
                     ? 0
                     : 1;
    return count;
}

void LoopProver::mark(Value& value, Drift drift, std::int32_t slope) const {
    // What drifts in an outer proof must stand still in this one, which `holds` sees to.
    if (value.proof > 0 || value.known_bytes == 0) return;
    value.slope = drift == Drift::linear ? slope : 0;
    value.drift = drift;
    value.proof = static_cast<std::uint8_t>(proofs_.size() + 1);
}

std::optional<std::size_t> LoopProver::guess_as_before(std::uint32_t bundle, const Loop& loop) {
    const auto last = last_proofs_.find(bundle);
    if (loop.passes != 1 || last == last_proofs_.end() ||
        last->second.first.layout != loop.history.back().layout)
        return {};
    const std::vector<Value*> values = machine_.state().values;
    for (std::size_t index = 0; index < values.size(); ++index) {
        const Value& then = last->second.first.values[index];
        if (then.proof == last->second.level) mark(*values[index], then.drift, then.slope);
    }
    return last->second.period;
}

std::optional<std::size_t> LoopProver::guess_from_history(Loop& loop) {
    std::optional<std::pair<std::size_t, std::size_t>> best;  // Misfits, and the period.
    for (std::size_t period = 1; 2 * period < loop.history.size(); ++period) {
        const std::optional<std::size_t> count =
            loop.failures[period] < kTries ? misfits(loop, period) : std::nullopt;
        if (count && (!best || *count < best->first)) best = {*count, period};
    }
    if (!best) return {};
    const std::size_t period = best->second;
    const State& first = loop.history[loop.history.size() - 1 - 2 * period];
    const State& second = loop.history[loop.history.size() - 1 - period];
    const std::vector<Value*> values = machine_.state().values;
    for (std::size_t index = 0; index < values.size(); ++index) {
        Value& value = *values[index];
        const Value& before = second.values[index];
        const bool has_surprised = loop.surprises.contains(index);
        if (value == before && !has_surprised) continue;
        const bool is_linear = !has_surprised && grows_evenly(first.values[index], before, value);
        mark(value, is_linear ? Drift::linear : Drift::erratic,
             static_cast<std::int32_t>(value.bits - before.bits));
    }
    return period;
}

bool LoopProver::holds(const Proof& proof, Loop& loop) {
    const State last = copy_state();
    const auto follows = [&](Value first, const Value& then) {
        // Nothing can have depended on a value that was unknown or erratic.
        if (first.proof == proofs_.size() && first.drift == Drift::erratic) return true;
        if (first.known_bytes == 0 && then.known_bytes == 0) return first.area == then.area;
        if (first.proof == proofs_.size()) first.bits += first.slope;
        return first == then;
    };
    if (last.layout != proof.first.layout) return false;
    bool all_follow = true;
    for (std::size_t index = 0; index < last.values.size(); ++index) {
        if (follows(proof.first.values[index], last.values[index])) continue;
        all_follow = false;
        // One that is worked out from a counter may well be of no use to the next pass.
        if (last.values[index].drift != Drift::linear) loop.surprises.insert(index);
    }
    return all_follow;
}

void LoopProver::end_proof(std::uint64_t periods) {
    for (Value* value : machine_.state().values) {
        if (value->proof != proofs_.size()) continue;
        value->bits += static_cast<std::uint32_t>(value->slope * periods);
        *value = value->drift == Drift::linear || periods == 0 ? value->steady() : Value{};
    }
    proofs_.pop_back();
    machine_.horizons().periods().pop_back();
}

void LoopProver::abandon_proofs_from(std::size_t level) {
    while (proofs_.size() > level) end_proof(0);
}

std::optional<LoopProver::Repetition> LoopProver::end_pass(const Issue& issue,
                                                           std::size_t position) {
    // The loops inside this one have been left, and so has this one unless it repeats.
    const std::uint32_t first = issue.loop_end->first_bundle;
    const std::uint32_t end = issue.bundle + (issue.loop_end->repeats ? 0 : 1);
    abandon_proofs_from(
        std::ranges::find_if(
            proofs_, [&](const Proof& proof) { return proof.loop >= first && proof.loop < end; }) -
        proofs_.begin());
    loops_.erase(loops_.lower_bound(first), loops_.lower_bound(end));
    if (!issue.loop_end->repeats) return {};

    Loop& loop = loops_[issue.bundle];
    if (++loop.passes % kPatience == 0) loop = {std::move(loop.history)};
    const std::size_t level =
        std::ranges::find(proofs_, issue.bundle, &Proof::loop) - proofs_.begin();
    if (level < proofs_.size()) {
        abandon_proofs_from(level + 1);
        Proof& proof = proofs_.back();
        const std::uint64_t horizon = machine_.horizons().periods().back();
        if (--proof.passes_left == 0 && horizon > 1 && holds(proof, loop)) {
            const Repetition repetition{proof.start, horizon};
            last_proofs_[issue.bundle] = proof;
            end_proof(horizon - 1);
            loop = {.passes = 1};
            return repetition;
        }
        if (proof.passes_left == 0 || horizon <= 1) {
            ++loop.failures[proof.period];
            end_proof(0);
        }
    }
    State& now = loop.history.emplace_back(copy_state());
    for (Value& value : now.values) {
        if (value.proof > level) value = value.steady();
    }
    if (loop.history.size() > 2 * kLongestProvenPeriod + 1) loop.history.pop_front();
    if (level != proofs_.size() || level == UINT8_MAX) return {};
    std::optional<std::size_t> period = guess_as_before(issue.bundle, loop);
    if (!period) period = guess_from_history(loop);
    if (!period) return {};
    proofs_.push_back({issue.bundle, *period, *period, position, level + 1, copy_state()});
    machine_.horizons().periods().push_back(kEndless);
    return {};
}

}  // namespace aiestall::assembly
