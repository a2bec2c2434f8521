#include "sim/kernel/assembly/machine/scalar_unit.h"

#include <algorithm>
#include <bit>

namespace aiestall::assembly {
namespace {

using Drift = Value::Drift;

std::uint32_t shift(std::uint32_t bits, std::uint32_t by, bool is_arithmetic) {
    const auto count = static_cast<std::int32_t>(by);
    if (count >= 0) return count < 32 ? bits << count : 0;
    const std::int64_t wide = is_arithmetic ? std::int64_t{static_cast<std::int32_t>(bits)} : bits;
    return static_cast<std::uint32_t>(wide >> -std::max(count, -32));
}

std::uint32_t on_numbers(Opcode code, std::uint32_t a, std::uint32_t b) {
    const auto signed_a = static_cast<std::int32_t>(a);
    const auto signed_b = static_cast<std::int32_t>(b);
    switch (code) {
    case Opcode::add: return a + b;
    case Opcode::subtract: return a - b;
    case Opcode::multiply: return a * b;
    case Opcode::bit_and: return a & b;
    case Opcode::bit_or: return a | b;
    case Opcode::bit_xor: return a ^ b;
    case Opcode::shift_logical: return shift(a, b, false);
    case Opcode::shift_arithmetic: return shift(a, b, true);
    case Opcode::equal: return a == b;
    case Opcode::not_equal: return a != b;
    case Opcode::less: return signed_a < signed_b;
    case Opcode::less_unsigned: return a < b;
    case Opcode::at_least: return signed_a >= signed_b;
    case Opcode::at_least_unsigned: return a >= b;
    case Opcode::absolute: return signed_a < 0 ? 0 - a : a;
    case Opcode::leading_zeros: return std::countl_zero(a);
    case Opcode::leading_bits: return std::countl_zero(signed_a < 0 ? ~a : a);
    case Opcode::count_ones: return std::popcount(a);
    case Opcode::sign_extend: return shift(shift(a, 32 - b, false), b - 32, true);
    case Opcode::zero_extend: return shift(shift(a, 32 - b, false), b - 32, false);
    default: return a;
    }
}

/// An address stays one when a number is added, or when some of its low bits change.
AreaId area_of(Opcode code, const Value& a, const Value& b) {
    if ((a.area == 0) == (b.area == 0)) return 0;
    const Value& number = a.area == 0 ? a : b;
    const bool keeps = code == Opcode::add || code == Opcode::bit_or || code == Opcode::bit_xor ||
                       (code == Opcode::subtract && b.area == 0) ||
                       (code == Opcode::bit_and && (number.bits & 0xF0000U) == 0xF0000U);
    return keeps ? a.area | b.area : 0;
}

std::int64_t widened(const Value& value, bool is_signed) {
    return is_signed ? std::int64_t{static_cast<std::int32_t>(value.bits)} : value.bits;
}

void stop_before_wrapping(const Value& value, bool is_signed, Horizons& horizons) {
    if (value.slope == 0) return;
    const std::int64_t end = value.slope > 0 ? (is_signed ? INT32_MAX : std::int64_t{UINT32_MAX})
                                             : (is_signed ? INT32_MIN : 0);
    horizons.limit(value, (end - widened(value, is_signed)) / value.slope + 1);
}

/// Ends the horizon where `a` and `b`, of which one drifts, would compare otherwise.
void keep_order(const Value& a, const Value& b, bool is_signed, Horizons& horizons) {
    const Value& drifting = a.proof > 0 ? a : b;
    if (a.drift != Drift::linear || b.drift != Drift::linear) return horizons.need_steady(drifting);
    stop_before_wrapping(a, is_signed, horizons);
    stop_before_wrapping(b, is_signed, horizons);
    const std::int64_t gap = widened(a, is_signed) - widened(b, is_signed);
    const std::int64_t slope = std::int64_t{a.slope} - b.slope;
    if (slope != 0 && (gap == 0 || (gap < 0) != (slope < 0)))
        horizons.limit(drifting,
                       std::max<std::int64_t>(divide_up(std::abs(gap), std::abs(slope)), 1));
}

/// Whether no period changes the bits of `value` that `mask` has, or any below them.
bool spares(const Value& value, std::uint32_t mask) {
    return value.drift == Drift::linear &&
           (value.slope & ((std::uint64_t{1} << std::bit_width(mask)) - 1)) == 0;
}

/// Says how `result` drifts. One of `a` and `b` does, and if both, in the same proof.
void add_drift(Opcode code, const Value& a, const Value& b, Value& result, Horizons& horizons) {
    const Value& drifting = a.proof > 0 ? a : b;
    const Value& other = a.proof > 0 ? b : a;
    const bool is_steady = other.proof == 0;
    const bool are_linear = a.drift == Drift::linear && b.drift == Drift::linear;
    const auto drift = [&](Drift kind, std::uint32_t slope = 0) {
        if (kind == Drift::linear && slope == 0) return;
        result.proof = drifting.proof;
        result.drift = kind;
        result.slope = static_cast<std::int32_t>(slope);
    };
    const auto never_zero = [](const Value& value) {
        return value.proof == 0 ? value.bits != 0 : value.drift == Drift::nonzero;
    };
    const auto count = static_cast<std::int32_t>(b.bits);
    switch (code) {
    case Opcode::add:
    case Opcode::subtract:
        return are_linear ? drift(Drift::linear, on_numbers(code, a.slope, b.slope))
                          : drift(Drift::erratic);
    case Opcode::multiply:
        return are_linear && is_steady ? drift(Drift::linear, drifting.slope * other.bits)
                                       : drift(Drift::erratic);
    case Opcode::shift_logical:
    case Opcode::shift_arithmetic:
        if (b.proof > 0 || !are_linear || (count < 0 && count > -31)) return drift(Drift::erratic);
        if (count >= 0) return drift(Drift::linear, shift(a.slope, b.bits, false));
        return keep_order(a, Value::of(0), true, horizons);
    case Opcode::bit_and:
        return is_steady && spares(drifting, other.bits) ? void() : drift(Drift::erratic);
    case Opcode::bit_or:
        if (a == b || (is_steady && (other.bits == 0 || spares(drifting, other.bits))))
            return drift(drifting.drift, drifting.slope);
        return drift(never_zero(a) || never_zero(b) ? Drift::nonzero : Drift::erratic);
    case Opcode::bit_xor:
        // Counters of 64 bits are compared by the `xor` of their halves.
        if (!are_linear || result.bits == 0) return drift(Drift::erratic);
        keep_order(a, b, false, horizons);
        return drift(Drift::nonzero);
    case Opcode::equal:
    case Opcode::not_equal:
        if (drifting.drift == Drift::nonzero && is_steady && other.bits == 0) return;
        [[fallthrough]];
    case Opcode::less_unsigned:
    case Opcode::at_least_unsigned:
        return are_linear ? keep_order(a, b, false, horizons) : drift(Drift::erratic);
    case Opcode::less:
    case Opcode::at_least:
        return are_linear ? keep_order(a, b, true, horizons) : drift(Drift::erratic);
    default: return drift(Drift::erratic);
    }
}

[[gnu::noinline]] void add_drift_of_one_proof(Opcode code, Value a, Value b, Value& result,
                                              Horizons& horizons) {
    if (a.proof > 0 && b.proof > 0 && a.proof != b.proof) {
        Value& inner = a.proof > b.proof ? a : b;
        horizons.need_steady(inner);
        inner = inner.steady();
    }
    add_drift(code, a, b, result, horizons);
}

}  // namespace

Value calculate(Opcode code, const Value& a, const Value& b, Horizons& horizons) {
    const AreaId area = (a.area | b.area) == 0 ? AreaId{0} : area_of(code, a, b);
    if (!a.is_known() || !b.is_known()) {
        const auto reason = [](const Value& value) {
            return value.known_bytes == 0 ? value.bits : 0;
        };
        return {.bits = std::max(reason(a), reason(b)), .area = area};
    }
    Value result = Value::of(on_numbers(code, a.bits, b.bits), area);
    if ((a.proof | b.proof) != 0) add_drift_of_one_proof(code, a, b, result, horizons);
    return result;
}

SumAndCarry add_with_carry(const Value& a, const Value& b, const Value& carry, bool subtracts,
                           Horizons& horizons) {
    const Opcode code = subtracts ? Opcode::subtract : Opcode::add;
    Value sum = calculate(code, a, b, horizons);
    if (carry != Value::of(0)) sum = calculate(code, sum, carry, horizons);
    if (!sum.is_known()) return {sum, sum};
    const std::int64_t other = std::int64_t{b.bits} + carry.bits;
    const std::int64_t whole = subtracts ? a.bits - other : a.bits + other;
    Value out = Value::of(whole != sum.bits ? 1 : 0);
    if ((a.proof | b.proof | sum.proof) == 0) return {sum, out};
    if (sum.drift != Drift::linear)
        return {sum, {out.bits, 0, 0, out.known_bytes, sum.proof, Drift::erratic}};
    for (const Value& value : {a, b, sum}) stop_before_wrapping(value, false, horizons);
    return {sum, out};
}

std::optional<bool> is_zero(const Value& value, Horizons& horizons) {
    if (!value.is_known()) return {};
    if (value.proof > 0 && value.drift != Drift::nonzero)
        keep_order(value, Value::of(0), false, horizons);
    return value.bits == 0;
}

}  // namespace aiestall::assembly
