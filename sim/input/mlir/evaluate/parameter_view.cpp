#include "sim/input/mlir/evaluate/parameter_view.h"

namespace aiestall::mlir {
namespace {

// The count is kept among the cells, so that loop folding sees it grow.
const MachineState::Cell kAcquires{Value::Kind::data, 0, 0};

Affine acquires_in(const MachineState& state) {
    const auto cell = state.cells.find(kAcquires);
    if (cell == state.cells.end()) return {};
    if (!cell->second.is_number()) throw NotAffine(cell->second.why);
    return cell->second.number;
}

/// Why `count` does not stay at or below `last` in all of `passes`; nothing if it does.
std::optional<NotAffine> overrun_of(const Affine& count, const Passes& passes, std::uint64_t last) {
    const auto* outermost =
        std::ranges::find_if(count.slopes, [](std::int64_t slope) { return slope != 0; });
    if (outermost == count.slopes.end()) return {};
    const auto level = static_cast<std::size_t>(outermost - count.slopes.begin());
    Wide room = Wide{last} - count.constant;
    for (std::size_t inner = level + 1; inner < passes.size(); ++inner)
        room -= Wide{count.slopes[inner]} * (passes[inner] - 1);
    const Wide fitting = room < 0 ? 0 : room / *outermost + 1;
    if (fitting >= passes[level]) return {};
    return NotAffine{level, static_cast<std::uint64_t>(fitting)};
}

}  // namespace

ParameterView::ParameterView(const ImageBuilder& builder, CoreId core, const RewriteTimes* times)
    : builder_(builder), core_(core), times_(times) {
    if (times == nullptr) return;
    const auto first = times->lower_bound({core, 0});
    counts_acquires_ = first != times->end() && first->first.first == core;
}

void ParameterView::count_acquires(MachineState& state, int count) const {
    if (counts_acquires_)
        state.cells[kAcquires] = add(Value::of(acquires_in(state)), Value::of(count));
}

std::optional<Value> ParameterView::load(const MachineState::Cell& cell, const MachineState& state,
                                         const Passes& passes) {
    const auto parameter = builder_.rewritten.find(cell);
    if (parameter == builder_.rewritten.end()) return {};
    has_loaded_ = true;
    if (times_ == nullptr) return Value{};
    const Affine count = acquires_in(state);
    Value value = parameter->second.first;
    for (const auto& [rewrite, next] : parameter->second.later) {
        const auto time = times_->find({core_, rewrite});
        // Until the rehearsals have settled, the core needs some program even where it reads a word
        // that has no value yet.
        const bool is_unwritten =
            parameter->second.starts_unwritten && rewrite == parameter->second.later.front().first;
        if (is_unwritten) value = next;
        if (time == times_->end()) break;
        if (std::cmp_less_equal(count.constant, time->second)) {
            has_read_unwritten_ = has_read_unwritten_ || is_unwritten;
            const std::optional<NotAffine> why = overrun_of(count, passes, time->second);
            return why ? Value::of(*why) : value;
        }
        value = next;
    }
    return value;
}

void ParameterView::add_words(BufferId buffer, std::map<MachineState::Cell, Value>& cells,
                              const MachineState& state, const Passes& passes) {
    // A callee is handed all the words, and need not read any.
    const bool had_read_unwritten = has_read_unwritten_;
    for (auto word = builder_.rewritten.lower_bound({Value::Kind::buffer, buffer.index, 0});
         word != builder_.rewritten.upper_bound({Value::Kind::buffer, buffer.index, INT64_MAX});
         ++word) {
        const Value& value = cells[word->first] = *load(word->first, state, passes);
        if (value.kind == Value::Kind::not_affine) throw NotAffine(value.why);
    }
    has_read_unwritten_ = had_read_unwritten;
}

}  // namespace aiestall::mlir
