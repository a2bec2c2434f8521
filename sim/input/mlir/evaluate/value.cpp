#include "sim/input/mlir/evaluate/value.h"

#include <fmt/format.h>

namespace aiestall::mlir {

void Names::define(const Op& op, const Values& values) {
    for (std::size_t index = 0; index < op.results.size(); ++index)
        define(op.results[index], index < values.size() ? values[index] : Value{});
}

const Value* Names::find(std::string_view name) const {
    if (const auto own = values_.find(name); own != values_.end()) return &own->second;
    return outer_ != nullptr ? outer_->find(name) : nullptr;
}

Value Names::value(const Term& term, const Op& op) const {
    if (term.kind != Term::Kind::value) {
        const std::optional<std::int64_t> number = literal(term);
        return number ? Value::of(*number) : Value{};
    }
    const Value* found = find(term.text);
    // `%r` and `%r#0` are one value.
    if (found == nullptr)
        found = term.text.ends_with("#0") ? find(term.text.substr(0, term.text.size() - 2))
                                          : find(std::string(term.text) + "#0");
    if (found == nullptr)
        op.fail(fmt::format("'{}' is not defined here", term.text),
                "check its spelling, and that it is defined in this region or around it");
    return *found;
}

Values Names::values(Terms terms, const Op& op) const {
    Values found;
    for (const Term& term : terms) {
        if (term.kind == Term::Kind::value) found.push_back(value(term, op));
    }
    return found;
}

std::int64_t Names::integer(Terms terms, std::int64_t least, std::int64_t most,
                            std::string_view what, const Op& op) const {
    if (terms.empty() || terms.front().kind != Term::Kind::value)
        return integer_in(terms, least, most, what, op);
    const std::string text = std::to_string(constant_of(value(terms.front(), op), what, op));
    const Term number{Term::Kind::number, text};
    return integer_in({&number, 1}, least, most, what, op);
}

std::int64_t constant_of(const Value& value, std::string_view what, const Op& op) {
    if (value.is_constant()) return value.number.constant;
    if (value.kind == Value::Kind::not_affine) throw NotAffine(value.why);
    for (std::size_t level = 0; value.is_number(); ++level) {
        if (value.number.slopes[level] != 0) throw NotAffine{level};
    }
    throw DependsOnData(
        op.where, fmt::format("{} depends on data, which a simulation does not have", what),
        "make it a constant, or load it from a buffer that has an initial value or that the host "
        "sets with aiex.npu.rtp_write");
}

}  // namespace aiestall::mlir
