#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/support/diagnostics.h"

// MLIR's text as a tree. It knows no operation's own grammar: what stands between an operation's
// name and the next operation is kept as terms. All views are into the text that was parsed.
namespace aiestall::mlir {

struct Term {
    enum class Kind : std::uint8_t {
        word,
        number,
        string,
        value,
        symbol,
        block,
        alias,
        mark,
        group
    };

    Kind kind = Kind::mark;
    /// A string or a symbol is without its quotes and its `@`; a group has its brackets.
    std::string_view text;
    std::vector<Term> children;

    [[nodiscard]] bool is_mark(std::string_view mark) const {
        return kind == Kind::mark && text == mark;
    }
    [[nodiscard]] bool is_group(char bracket) const {
        return kind == Kind::group && text[0] == bracket;
    }
    /// Whether it is `keyword`, quoted or not, in any letter case.
    [[nodiscard]] bool is_word(std::string_view keyword) const;
};

using Terms = std::span<const Term>;

struct Block;
/// What MLIR calls a region.
using Blocks = std::vector<Block>;

struct Op {
    /// In lower case and without underscores, so that `AIE.useLock` is `aie.uselock`.
    std::string name;
    std::string_view spelling;
    Location where;
    std::string_view text;  ///< All of it, from its results to its last bracket.
    std::string origin;     ///< `design.py:42`, if a `loc(...)` names a line.
    std::vector<std::string> results;
    std::vector<Term> terms;
    std::vector<Term> attributes;  ///< Each is a whole dictionary.
    std::vector<Blocks> regions;

    /// The terms before its types, and those from there on.
    [[nodiscard]] Terms head() const;
    [[nodiscard]] Terms types() const;
    /// What the first round brackets hold, between the commas.
    [[nodiscard]] std::vector<Terms> arguments() const;
    /// One of those; nothing if there are fewer.
    [[nodiscard]] std::optional<Terms> argument(std::size_t position) const;
    /// An attribute's value, which is empty for a bare name; nothing if it is absent.
    [[nodiscard]] std::optional<Terms> attribute(std::string_view key) const;
    [[nodiscard]] std::optional<std::int64_t> integer(std::string_view key, std::int64_t least,
                                                      std::int64_t most) const;
    [[nodiscard]] bool flag(std::string_view key, bool otherwise = false) const;
    /// The `@name` before its arguments, or else its `sym_name`; or empty.
    [[nodiscard]] std::string_view symbol() const;

    [[noreturn]] void fail(std::string problem, std::string hint) const;
    /// For one that is not written as `example`.
    [[noreturn]] void malformed(std::string_view example) const;
};

struct Block {
    std::string_view label;
    std::vector<std::string_view> arguments;
    std::vector<Op> ops;
};

/// `text` starts in line `first_line` of `file`. Throws a located error.
[[nodiscard]] Blocks parse(std::string_view text, const Location& file, int first_line);

/// The stretches between the commas.
[[nodiscard]] std::vector<Terms> split(Terms terms);
/// The first term of a kind, or the first group in `bracket`; or none.
[[nodiscard]] const Term* first_of(Terms terms, Term::Kind kind);
[[nodiscard]] const Term* group_in(Terms terms, char bracket);
/// What follows `keyword` or `keyword =`, up to the next comma.
[[nodiscard]] std::optional<Terms> after(Terms terms, std::string_view keyword);
/// A whole number, `true` or `false`.
[[nodiscard]] std::optional<std::int64_t> literal(const Term& term);
/// The literal that `terms` start with. Anything else is an error at `op` about `what`.
[[nodiscard]] std::int64_t integer_in(Terms terms, std::int64_t least, std::int64_t most,
                                      std::string_view what, const Op& op);

/// Visits the operations of a region and of all regions inside it, in the order written.
template <class Visit>
void walk(const Blocks& region, const Visit& visit) {
    for (const Block& block : region) {
        for (const Op& op : block.ops) {
            visit(op);
            for (const Blocks& inner : op.regions) walk(inner, visit);
        }
    }
}

/// Visits every term, those inside brackets too.
template <class Visit>
void walk(Terms terms, const Visit& visit) {
    for (const Term& term : terms) {
        visit(term);
        walk(Terms(term.children), visit);
    }
}

}  // namespace aiestall::mlir
