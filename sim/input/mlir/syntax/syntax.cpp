#include "sim/input/mlir/syntax/syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>

namespace aiestall::mlir {
namespace {

std::size_t position_of(Terms terms, std::string_view mark) {
    return std::ranges::find_if(terms, [&](const Term& term) { return term.is_mark(mark); }) -
           terms.begin();
}

}  // namespace

bool Term::is_word(std::string_view keyword) const {
    return (kind == Kind::word || kind == Kind::string) && text.size() == keyword.size() &&
           boost::iequals(text, keyword, std::locale::classic());
}

Terms Op::head() const { return Terms(terms).first(position_of(terms, ":")); }

Terms Op::types() const { return Terms(terms).subspan(head().size()); }

std::vector<Terms> Op::arguments() const {
    const Term* brackets = group_in(head(), '(');
    return brackets != nullptr ? split(brackets->children) : std::vector<Terms>{};
}

std::optional<Terms> Op::argument(std::size_t position) const {
    const std::vector<Terms> all = arguments();
    return position < all.size() ? std::optional(all[position]) : std::nullopt;
}

std::optional<Terms> Op::attribute(std::string_view key) const {
    for (const Term& dictionary : attributes) {
        for (const Terms entry : split(dictionary.children)) {
            if (!entry.empty() && entry.front().is_word(key)) return after(entry, key);
        }
    }
    return {};
}

std::optional<std::int64_t> Op::integer(std::string_view key, std::int64_t least,
                                        std::int64_t most) const {
    const std::optional<Terms> value = attribute(key);
    return value ? std::optional(integer_in(*value, least, most, key, *this)) : std::nullopt;
}

bool Op::flag(std::string_view key, bool otherwise) const {
    const std::optional<Terms> value = attribute(key);
    return value ? value->empty() || integer_in(*value, 0, 1, key, *this) != 0 : otherwise;
}

std::string_view Op::symbol() const {
    if (const Term* own = first_of(head(), Term::Kind::symbol)) return own->text;
    const std::optional<Terms> given = attribute("sym_name");
    return given && !given->empty() ? given->front().text : "";
}

void Op::fail(std::string problem, std::string hint) const {
    throw InputError(where, std::move(problem), std::move(hint));
}

void Op::malformed(std::string_view example) const {
    fail(fmt::format("cannot read this '{}'", spelling),
         fmt::format("it is written as in: {}", example));
}

std::vector<Terms> split(Terms terms) {
    std::vector<Terms> parts;
    while (!terms.empty()) {
        const std::size_t comma = position_of(terms, ",");
        parts.push_back(terms.first(comma));
        terms = terms.subspan(std::min(comma + 1, terms.size()));
    }
    return parts;
}

const Term* first_of(Terms terms, Term::Kind kind) {
    const auto found = std::ranges::find(terms, kind, &Term::kind);
    return found == terms.end() ? nullptr : &*found;
}

const Term* group_in(Terms terms, char bracket) {
    const auto found =
        std::ranges::find_if(terms, [&](const Term& term) { return term.is_group(bracket); });
    return found == terms.end() ? nullptr : &*found;
}

std::optional<Terms> after(Terms terms, std::string_view keyword) {
    for (std::size_t index = 0; index < terms.size(); ++index) {
        if (!terms[index].is_word(keyword)) continue;
        Terms rest = terms.subspan(index + 1);
        if (!rest.empty() && rest.front().is_mark("=")) rest = rest.subspan(1);
        return rest.first(position_of(rest, ","));
    }
    return {};
}

std::optional<std::int64_t> literal(const Term& term) {
    if (term.kind == Term::Kind::word && (term.is_word("true") || term.is_word("false")))
        return term.is_word("true") ? 1 : 0;
    if (term.kind != Term::Kind::number) return {};
    std::string_view digits = term.text;
    const bool is_negative = digits.starts_with('-');
    digits.remove_prefix(is_negative ? 1 : 0);
    const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
    digits.remove_prefix(is_hex ? 2 : 0);
    std::uint64_t value = 0;
    const auto [end, fault] =
        std::from_chars(digits.begin(), digits.end(), value, is_hex ? 16 : 10);
    if (fault != std::errc() || end != digits.end()) return {};
    return static_cast<std::int64_t>(is_negative ? 0 - value : value);
}

std::int64_t integer_in(Terms terms, std::int64_t least, std::int64_t most, std::string_view what,
                        const Op& op) {
    const std::optional<std::int64_t> value = terms.empty() ? std::nullopt : literal(terms.front());
    if (value && least <= *value && *value <= most) return *value;
    op.fail(fmt::format("{} cannot be '{}'", what,
                        terms.empty() ? "" : terms.front().text.substr(0, 40)),
            fmt::format("give a whole number from {} to {}", least, most));
}

}  // namespace aiestall::mlir
