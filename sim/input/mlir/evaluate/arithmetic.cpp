#include "sim/input/mlir/evaluate/arithmetic.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace aiestall::mlir {
namespace {

// With these two bounds, no range of values overflows 128 bits.
constexpr Wide kSteepest = Wide{1} << 40U;
constexpr std::uint64_t kMostPasses = std::uint64_t{1} << 62U;

/// What an operation on these gives, unless all are numbers.
std::optional<Value> unknown_among(std::initializer_list<const Value*> operands) {
    std::optional<Value> unknown;
    for (const Value* operand : operands) {
        if (operand->is_number()) continue;
        if (operand->kind != Value::Kind::not_affine) return Value{};
        if (!unknown || operand->why.level < unknown->why.level) unknown = *operand;
    }
    return unknown;
}

Value not_affine(const Affine& one, const Affine& other) {
    std::size_t level = 0;
    while (level + 1 < one.slopes.size() && one.slopes[level] == 0 && other.slopes[level] == 0)
        ++level;
    return Value::of(NotAffine{level});
}

std::pair<Wide, Wide> range_of(const Affine& number, const Passes& passes) {
    std::pair<Wide, Wide> range{number.constant, number.constant};
    for (std::size_t level = 0; level < passes.size(); ++level) {
        const Wide change = Wide{number.slopes[level]} * (std::min(passes[level], kMostPasses) - 1);
        (change < 0 ? range.first : range.second) += change;
    }
    return range;
}

Value multiply(const Value& one, const Value& other) {
    if (other.is_constant()) return add(Value::of(0), one, other.number.constant);
    return one.is_constant() ? multiply(other, one) : not_affine(one.number, other.number);
}

Value divide(const Affine& number, std::int64_t divisor, bool wants_rest, const Passes& passes) {
    if (divisor <= 0) return {};
    Affine result{wants_rest ? number.constant % divisor : number.constant / divisor};
    for (std::size_t level = 0; level < passes.size(); ++level) {
        const std::int64_t slope = number.slopes[level];
        if (slope % divisor != 0)
            return Value::of(NotAffine{
                level, 0, static_cast<std::uint64_t>(divisor / std::gcd(slope, divisor))});
        if (!wants_rest) result.slopes[level] = slope / divisor;
    }
    const bool crosses_zero = !number.is_constant() && range_of(number, passes).first < 0;
    return crosses_zero ? not_affine(number, {}) : Value::of(result);
}

/// `predicate` is eq or ne, or has lt, le, gt or ge at its end.
Value compare(std::string_view predicate, const Affine& one, const Affine& other,
              const Passes& passes) {
    const auto holds = [&](Wide difference) {
        const bool is_equal = predicate == "eq" || (predicate != "ne" && predicate.ends_with('e'));
        const bool is_less = predicate == "ne" || predicate.find('l') != std::string_view::npos;
        const bool is_greater = predicate == "ne" || predicate.find('g') != std::string_view::npos;
        return difference == 0 ? is_equal : difference < 0 ? is_less : is_greater;
    };
    if (one.is_constant() && other.is_constant())
        return Value::of(holds(Wide{one.constant} - other.constant) ? 1 : 0);
    if (other.is_constant() && other.constant >= kForever) return Value::of(holds(-1) ? 1 : 0);
    if (one.is_constant() && one.constant >= kForever) return Value::of(holds(1) ? 1 : 0);

    const Value difference = add(Value::of(one), Value::of(other), -1);
    if (!difference.is_number()) return difference;
    const auto [least, most] = range_of(difference.number, passes);
    if (holds(least) == holds(most) && holds(least) == holds(std::clamp<Wide>(0, least, most)))
        return Value::of(holds(least) ? 1 : 0);
    Value why = not_affine(difference.number, {});
    const auto& slopes = difference.number.slopes;
    if (std::ranges::count(slopes, 0) + 1 == std::ssize(slopes)) {
        // The passes before the difference changes its sign.
        const Wide distance = difference.number.constant;
        why.why.most_passes = static_cast<std::uint64_t>(std::max<Wide>(
            divide_up<Wide>(std::max(distance, -distance), std::abs(slopes[why.why.level])), 1));
    }
    return why;
}

Value select(const Value& condition, const Value& one, const Value& other, const Op& op) {
    if (one.is_tile_memory() || one.kind == Value::Kind::lock || condition.is_constant())
        return constant_of(condition, "this choice", op) != 0 ? one : other;
    if (one == other) return one;
    return condition.is_number() ? not_affine(condition.number, {}) : condition;
}

Value combine(std::string_view verb, const Value& one, const Value& other, const Op& op,
              const Passes& passes) {
    if (const std::optional<Value> unknown = unknown_among({&one, &other})) return *unknown;
    if (verb == "addi" || verb == "add") return add(one, other);
    if (verb == "subi" || verb == "sub") return add(one, other, -1);
    if (verb == "muli" || verb == "mul") return multiply(one, other);
    if (verb == "cmpi" || verb == "cmp")
        return compare(fold(op.terms.front().text), one.number, other.number, passes);
    if (verb.starts_with("min") || verb.starts_with("max"))
        return select(compare(verb[1] == 'i' ? "le" : "ge", one.number, other.number, passes), one,
                      other, op);
    if (!other.is_constant()) return not_affine(one.number, other.number);

    const std::int64_t by = other.number.constant;
    const std::int64_t power = by >= 0 && by < 62 ? std::int64_t{1} << by : 0;
    if (verb.starts_with("rem")) return divide(one.number, by, true, passes);
    if (verb.starts_with("div") || verb.starts_with("floordiv"))
        return divide(one.number, by, false, passes);
    if (verb.starts_with("ceildiv") && by > 0) {
        const Value raised = add(one, Value::of(by - 1));
        return divide(raised.number, by, false, passes);
    }
    if (verb.starts_with("shr")) return divide(one.number, power, false, passes);
    if (verb.starts_with("shl")) return add(Value::of(0), one, power);
    const bool is_and = verb.starts_with("and");
    if (!one.is_constant()) {
        const bool is_mask =
            is_and && by < kForever && std::has_single_bit(static_cast<std::uint64_t>(by) + 1);
        return is_mask ? divide(one.number, by + 1, true, passes) : not_affine(one.number, {});
    }
    if (is_and) return Value::of(one.number.constant & by);
    if (verb.starts_with("xor")) return Value::of(one.number.constant ^ by);
    return verb.starts_with("or") ? Value::of(one.number.constant | by) : Value{};
}

/// Of the integer type that `op` ends in; 64 for any other.
unsigned result_bits(const Op& op) {
    const std::string_view type = op.terms.back().text;
    const std::int64_t bits =
        type.starts_with('i') ? literal({Term::Kind::number, type.substr(1)}).value_or(64) : 64;
    return static_cast<unsigned>(std::clamp<std::int64_t>(bits, 1, 64));
}

}  // namespace

Value add(const Value& one, const Value& other, std::int64_t factor) {
    if (const std::optional<Value> unknown = unknown_among({&one, &other})) return *unknown;
    Affine sum{
        static_cast<std::int64_t>(one.number.constant + Wide{factor} * other.number.constant)};
    for (std::size_t level = 0; level < sum.slopes.size(); ++level) {
        const Wide slope = one.number.slopes[level] + Wide{factor} * other.number.slopes[level];
        if (slope > kSteepest || slope < -kSteepest) return Value::of(NotAffine{level});
        sum.slopes[level] = static_cast<std::int64_t>(slope);
    }
    return Value::of(sum);
}

bool is_arithmetic(const Op& op) {
    return op.name.starts_with("arith.") || op.name.starts_with("index.");
}

Value calculate(const Op& op, const Names& names, const Passes& passes) {
    const std::string_view verb = std::string_view(op.name).substr(op.name.find('.') + 1);
    if (op.terms.empty()) op.malformed("%sum = arith.addi %a, %b : i32");
    if (verb == "constant") return names.value(op.terms.front(), op);
    const Values operands = names.values(op.terms, op);
    if (operands.size() == 3 && verb == "select")
        return select(operands[0], operands[1], operands[2], op);
    if (operands.size() == 2 && !verb.ends_with('f') && op.results.size() == 1)
        return combine(verb, operands[0], operands[1], op, passes);
    if (operands.size() != 1) return {};
    if (verb == "trunci" && result_bits(op) < 32 && operands[0].is_number())
        return combine("andi", operands[0], Value::of((std::int64_t{1} << result_bits(op)) - 1), op,
                       passes);
    const bool is_cast = verb.find("cast") != std::string_view::npos || verb == "extsi" ||
                         verb == "extui" || verb == "trunci";
    return is_cast && verb != "bitcast" ? operands[0] : Value{};
}

}  // namespace aiestall::mlir
