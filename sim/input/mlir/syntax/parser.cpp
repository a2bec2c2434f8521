#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/input/mlir/syntax/lexer.h"

namespace aiestall::mlir {
namespace {

using Kind = Term::Kind;

constexpr std::string_view kOpening = "([{<";
constexpr std::string_view kClosing = ")]}>";

std::size_t bracket_of(const Token& token, std::string_view brackets) {
    return token.kind == Kind::mark && token.text.size() == 1 ? brackets.find(token.text[0])
                                                              : std::string_view::npos;
}

bool is_dotted(const Token& token) { return token.text.find('.') != std::string_view::npos; }

std::string normal_name(std::string_view spelling) {
    std::string name = fold(spelling);
    std::erase(name, '_');
    if (name.starts_with("aiex.ipu.")) name[5] = 'n';
    if (name == "return" || name == "call") name.insert(0, "func.");
    return name == "builtin.module" ? "module" : name;
}

class Parser {
public:
    Parser(std::string_view text, const Location& file, int first_line)
        : file_(file), tokens_(tokens_of(text, file, first_line)) {}

    Blocks run() {
        Blocks region = blocks(0);
        if (!at_end()) fail(peek(), "this '}' closes nothing", "count the braces before it");
        resolve_origins(region);
        return region;
    }

private:
    /// The first `"file":line` inside a `loc(...)`, or else the first alias there.
    static std::string origin_in(const Term& brackets) {
        std::string alias;
        const std::vector<Term>& terms = brackets.children;
        for (std::size_t at = 0; at < terms.size(); ++at) {
            if (terms[at].kind == Kind::string && at + 2 < terms.size() &&
                terms[at + 1].is_mark(":"))
                return fmt::format("{}:{}", terms[at].text, terms[at + 2].text);
            std::string inner =
                terms[at].kind == Kind::alias ? std::string(terms[at].text) : origin_in(terms[at]);
            if (!inner.empty() && !inner.starts_with('#')) return inner;
            if (alias.empty()) alias = std::move(inner);
        }
        return alias;
    }

    /// The aliases of locations stand at the end of a file.
    void resolve_origins(Blocks& region) const {
        for (Block& block : region) {
            for (Op& op : block.ops) {
                for (std::size_t step = 0; op.origin.starts_with('#'); ++step) {
                    const auto found = origins_.find(op.origin);
                    op.origin =
                        found != origins_.end() && step < limits::kNesting ? found->second : "";
                }
                for (Blocks& inner : op.regions) resolve_origins(inner);
            }
        }
    }

    /// Past the quote that a token's text leaves out.
    static const char* end_of(const Token& token) {
        const char* end = token.text.data() + token.text.size();
        const bool may_be_quoted = token.kind == Kind::string || token.kind == Kind::symbol;
        return may_be_quoted && token.text.data()[-1] == '"' ? end + 1 : end;
    }

    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
        return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
    }
    [[nodiscard]] bool at_end() const { return at_ + 1 >= tokens_.size(); }
    [[nodiscard]] Location place_of(const Token& token) const {
        return {file_.file, token.line, token.column};
    }
    [[noreturn]] void fail(const Token& token, std::string problem, std::string hint) const {
        throw InputError(place_of(token), std::move(problem), std::move(hint));
    }
    [[noreturn]] void fail_unclosed(const Token& opening) const {
        fail(opening, fmt::format("this '{}' is never closed", opening.text),
             at_end() ? "is the file whole?"
                      : fmt::format("line {} has '{}' in its place", peek().line, peek().text));
    }

    void check_depth(std::size_t depth) const {
        if (depth > limits::kNesting)
            fail(peek(), fmt::format("brackets nest at most {} deep", limits::kNesting),
                 "is one left open?");
    }

    /// The tokens of `%a, %b:2 =`, if that is next.
    [[nodiscard]] std::size_t results_ahead() const {
        constexpr std::size_t kMostTokens = 256;
        for (std::size_t ahead = 0; ahead < kMostTokens && peek(ahead).kind == Kind::value;) {
            ahead += peek(ahead + 1).is(":") && peek(ahead + 2).kind == Kind::number ? 3 : 1;
            if (peek(ahead).is("=")) return ahead + 1;
            if (!peek(ahead++).is(",")) break;
        }
        return 0;
    }

    [[nodiscard]] bool label_is_next() const {
        if (peek().kind != Kind::block) return false;
        std::size_t ahead = 1;
        for (int depth = 0; (peek(ahead).is("(") || depth > 0) && at_ + ahead < tokens_.size();
             ++ahead)
            depth += peek(ahead).is("(") ? 1 : peek(ahead).is(")") ? -1 : 0;
        return peek(ahead).is(":");
    }

    /// An operation has no terminator, so it ends where something else begins.
    [[nodiscard]] bool has_ended(const Op& op) const {
        if (at_end() || peek().is("}") || label_is_next()) return true;
        const Token& before = tokens_[at_ - 1];
        if (before.is(",") || before.is(":") || before.is("=") || before.is("->")) return false;
        if (results_ahead() > 0) return !op.terms.empty() || !op.name.ends_with(".for");
        if (peek().kind == Kind::alias) return peek(1).is("=") && peek().line > before.line;
        if (peek().kind == Kind::string) return is_dotted(peek()) && peek(1).is("(");
        if (peek().kind != Kind::word) return false;
        if (is_dotted(peek()) || peek().text == "return") return true;
        const auto continuations = {"else", "case",       "default",   "do", "to",
                                    "step", "attributes", "iter_args", "loc"};
        return (peek().line > before.line || op.name == "aie.end") && !peek(1).is("=") &&
               std::ranges::count(continuations, peek().text) == 0;
    }

    /// `{aie.end}` is a region, but right behind a region `{aie.processor_bus}` is an attribute.
    [[nodiscard]] bool dictionary_is_next() const {
        const Token& key = peek(1);
        if (key.kind != Kind::word && key.kind != Kind::string) return false;
        const bool may_be_operation = is_dotted(key) || key.text == "return";
        return peek(2).is("=") || peek(2).is(",") ||
               (peek(2).is("}") && (!may_be_operation || tokens_[at_ - 1].is("}")));
    }

    Blocks blocks(std::size_t depth) {
        check_depth(depth);
        Blocks region;
        while (!at_end() && !peek().is("}")) {
            if (peek().kind == Kind::alias && peek(1).is("=")) {
                define_alias();
            } else if (label_is_next()) {
                region.push_back(label(depth));
            } else {
                (region.empty() ? region.emplace_back() : region.back())
                    .ops.push_back(operation(depth));
            }
        }
        return region;
    }

    Blocks region_in_braces(std::size_t depth) {
        const Token& opening = tokens_[at_++];
        Blocks region = blocks(depth + 1);
        if (at_end()) fail_unclosed(opening);
        ++at_;
        if (region.empty()) region.emplace_back();
        return region;
    }

    Block label(std::size_t depth) {
        Block block{tokens_[at_++].text};
        std::vector<Term> arguments;
        while (!at_end() && !peek().is(":")) add_term(arguments, depth);
        walk(Terms(arguments), [&](const Term& term) {
            if (term.kind == Kind::value) block.arguments.push_back(term.text);
        });
        if (!at_end()) ++at_;
        return block;
    }

    void define_alias() {
        const std::string_view name = peek().text;
        at_ += 2;
        if (peek().text == "loc" && peek(1).is("(")) {
            origins_[name] = read_origin(0);
            return;
        }
        std::vector<Term> terms;
        for (const int line = peek().line; !at_end() && peek().line == line;) add_term(terms, 0);
        // An alias of an alias could nest without bound, and no type that we read needs one.
        std::size_t size = 0;
        walk(Terms(terms), [&](const Term&) { ++size; });
        if (size <= limits::kNesting) aliases_[name] = {std::move(terms), size};
    }

    std::string read_origin(std::size_t depth) {
        ++at_;
        std::vector<Term> brackets;
        add_term(brackets, depth + 1);
        return origin_in(brackets.front());
    }

    std::vector<std::string> results() {
        std::vector<std::string> names;
        for (const std::size_t end = at_ + results_ahead(); at_ < end; ++at_) {
            const Token& name = tokens_[at_++];
            if (!peek().is(":")) {
                names.emplace_back(name.text);
                continue;
            }
            const std::int64_t count = literal({Kind::number, peek(1).text}).value_or(0);
            if (count < 1 || std::cmp_greater(count, limits::kNesting))
                fail(name, "this count of results is out of range", "write it as in: %r:2 =");
            for (std::int64_t index = 0; index < count; ++index)
                names.push_back(fmt::format("{}#{}", name.text, index));
            at_ += 2;
        }
        return names;
    }

    Op operation(std::size_t depth) {
        Op op{.where = place_of(peek())};
        const char* start = peek().text.data();
        op.results = results();
        if (peek().kind == Kind::string)
            fail(peek(), fmt::format("'{}' is in MLIR's generic form", peek().text.substr(0, 60)),
                 "print the file without --mlir-print-op-generic");
        if (peek().kind != Kind::word)
            fail(peek(),
                 at_end()
                     ? "the file ends inside an operation"
                     : fmt::format("expected an operation, not '{}'", peek().text.substr(0, 60)),
                 "one is written as in: %t = aie.tile(0, 2)");
        op.spelling = tokens_[at_++].text;
        op.name = normal_name(op.spelling);
        while (!has_ended(op)) {
            if (peek().is("{") &&
                (dictionary_is_next() || (op.name == "aie.buffer" && peek(1).is("}")))) {
                add_term(op.attributes, depth);
            } else if (peek().is("{")) {
                op.regions.push_back(region_in_braces(depth));
            } else if (peek().is("[") && peek(1).is("{") && op.name == "aie.dma") {
                add_listed_regions(op, depth);
            } else if (peek().kind == Kind::word && peek().text == "loc" && peek(1).is("(")) {
                op.origin = read_origin(depth);
            } else {
                add_term(op.terms, depth);
            }
        }
        op.text = {start, end_of(tokens_[at_ - 1])};
        return op;
    }

    void add_listed_regions(Op& op, std::size_t depth) {
        const Token& opening = peek();
        do {
            ++at_;
            if (peek().is("{")) op.regions.push_back(region_in_braces(depth));
        } while (peek().is(","));
        if (!peek().is("]")) fail_unclosed(opening);
        ++at_;
    }

    /// Adds the next term; for an alias what it stands for, and for a `loc(...)` nothing.
    void add_term(std::vector<Term>& terms, std::size_t depth) {
        check_depth(depth);
        const Token& token = tokens_[at_++];
        if (bracket_of(token, kClosing) != std::string_view::npos)
            fail(token, fmt::format("this '{}' closes nothing", token.text),
                 "count the brackets before it");
        if (token.kind == Kind::word && token.text == "loc" && peek().is("(")) {
            std::vector<Term> dropped;
            return add_term(dropped, depth + 1);
        }
        if (const auto alias =
                token.kind == Kind::alias ? aliases_.find(token.text) : aliases_.end();
            alias != aliases_.end()) {
            if ((aliased_ += alias->second.second) > limits::kAliasedValues)
                fail(token,
                     fmt::format("aliases copy over {} terms", grouped(limits::kAliasedValues)),
                     "write the types out");
            terms.insert(terms.end(), alias->second.first.begin(), alias->second.first.end());
            return;
        }
        Term term{token.kind, token.text};
        if (const std::size_t bracket = bracket_of(token, kOpening);
            bracket != std::string_view::npos) {
            while (!at_end() && bracket_of(peek(), kClosing) == std::string_view::npos)
                add_term(term.children, depth + 1);
            if (bracket_of(peek(), kClosing) != bracket) fail_unclosed(token);
            term.kind = Kind::group;
            term.text = {token.text.begin(), tokens_[at_++].text.end()};
        }
        terms.push_back(std::move(term));
    }

    const Location& file_;
    std::vector<Token> tokens_;
    std::size_t at_ = 0;
    std::map<std::string_view, std::pair<std::vector<Term>, std::size_t>> aliases_;
    std::map<std::string_view, std::string> origins_;
    std::size_t aliased_ = 0;
};

}  // namespace

Blocks parse(std::string_view text, const Location& file, int first_line) {
    return Parser(text, file, first_line).run();
}

}  // namespace aiestall::mlir
