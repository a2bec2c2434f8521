#include "sim/support/expression.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "sim/support/diagnostics.h"

namespace aiestall {
namespace {

struct Operator {
    std::string_view symbol;
    int precedence;
};

// Longer symbols come before their prefixes.
constexpr std::array<Operator, 18> kOperators{{{"||", 1},
                                               {"&&", 2},
                                               {"==", 6},
                                               {"!=", 6},
                                               {"<<", 8},
                                               {">>", 8},
                                               {"<=", 7},
                                               {">=", 7},
                                               {"|", 3},
                                               {"^", 4},
                                               {"&", 5},
                                               {"<", 7},
                                               {">", 7},
                                               {"+", 9},
                                               {"-", 9},
                                               {"*", 10},
                                               {"/", 10},
                                               {"%", 10}}};

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\n'; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_word_letter(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

/// Evaluates by precedence climbing, as it reads.
class Evaluator {
public:
    Evaluator(std::string_view text, std::size_t start, const Scope& scope, const Location& where)
        : text_(text), at_(start), scope_(scope), where_(where) {}

    /// Reads up to and including the closing bracket.
    std::int64_t bracketed() {
        const std::int64_t value = binary(1);
        if (peek() == '?') fail(at_, "expressions have no '?:'", "write c * a + !c * b instead");
        if (at_ == text_.size()) fail(at_, "a ')' is missing", "an expression reads $(n / 32)");
        if (peek() != ')') {
            fail(at_, "expected an operator or ')'", "expressions have C's integer operators");
        }
        ++at_;
        return value;
    }
    [[nodiscard]] std::size_t position() const { return at_; }

private:
    static constexpr int kDeepest = 64;

    [[noreturn]] void fail(std::size_t at, std::string problem, std::string hint) const {
        throw InputError(shifted(where_, at), std::move(problem), std::move(hint));
    }

    char peek() {
        while (at_ < text_.size() && is_blank(text_[at_])) ++at_;
        return at_ < text_.size() ? text_[at_] : '\0';
    }

    std::int64_t binary(int lowest) {
        std::int64_t left = unary();
        for (;;) {
            const char first = peek();
            const auto* found = std::ranges::find_if(kOperators, [&](const Operator& op) {
                return op.symbol.front() == first && text_.substr(at_).starts_with(op.symbol);
            });
            if (found == kOperators.end() || found->precedence < lowest) return left;
            const std::size_t at = at_;
            at_ += found->symbol.size();
            // As in C, the side that cannot matter is not evaluated, and so cannot fail.
            const bool decided =
                (found->symbol == "&&" && left == 0) || (found->symbol == "||" && left != 0);
            const bool was_live = std::exchange(live_, live_ && !decided);
            const std::int64_t right = binary(found->precedence + 1);
            live_ = was_live;
            left = live_ ? checked(apply(found->symbol, left, right, at), at) : 0;
        }
    }

    [[nodiscard]] Wide apply(std::string_view symbol, Wide left, Wide right, std::size_t at) const {
        if ((symbol == "/" || symbol == "%") && right == 0) {
            fail(at, "division by zero", "check the parameters in the divisor");
        }
        if ((symbol == "<<" || symbol == ">>") && (right < 0 || right > 63)) {
            fail(at, "the shift is out of range", "shift by 0 to 63");
        }
        if (symbol == "+") return left + right;
        if (symbol == "-") return left - right;
        if (symbol == "*") return left * right;
        if (symbol == "/") return left / right;
        if (symbol == "%") return left % right;
        if (symbol == "<<") return left * (Wide{1} << right);
        if (symbol == ">>") return left >> right;
        if (symbol == "&") return left & right;
        if (symbol == "|") return left | right;
        if (symbol == "^") return left ^ right;
        return holds(symbol, left, right) ? 1 : 0;
    }

    static bool holds(std::string_view symbol, Wide left, Wide right) {
        if (symbol == "&&") return left != 0 && right != 0;
        if (symbol == "||") return left != 0 || right != 0;
        if (symbol == "==") return left == right;
        if (symbol == "!=") return left != right;
        if (symbol == "<=") return left <= right;
        if (symbol == ">=") return left >= right;
        return symbol == "<" ? left < right : left > right;
    }

    [[nodiscard]] std::int64_t checked(Wide value, std::size_t at) const {
        const auto narrow = static_cast<std::int64_t>(value);
        if (narrow != value) fail(at, "the result is out of range", "values have 64 bits");
        return narrow;
    }

    std::int64_t unary() {
        const char first = peek();
        if (std::string_view("(+-!~").find(first) == std::string_view::npos) return operand();
        if (++depth_ > kDeepest) fail(at_, "the expression nests too deeply", "use parameters");
        const std::size_t at = at_++;
        Wide value = first == '(' ? bracketed() : unary();
        --depth_;
        if (first == '-') value = -value;
        if (first == '~') value = ~value;
        if (first == '!') value = value == 0 ? 1 : 0;
        return checked(value, at);
    }

    std::int64_t operand() {
        if (text_.substr(at_).starts_with("$(")) {
            ++at_;
            return unary();
        }
        const std::size_t start = at_;
        while (at_ < text_.size() && (is_word_letter(text_[at_]) || text_[at_] == '.')) ++at_;
        const std::string word(text_.substr(start, at_ - start));
        if (word.empty())
            fail(start, "expected a number or a name", "an expression reads $(n / 32)");
        if (!is_digit(word[0])) return live_ ? scope_.value(word, shifted(where_, start)) : 0;
        const std::optional<std::int64_t> number = parse_integer(word);
        if (!number) {
            fail(start, fmt::format("'{}' is not a whole number in range", word),
                 "expressions work on 64-bit integers");
        }
        return *number;
    }

    std::string_view text_;
    std::size_t at_;
    const Scope& scope_;
    const Location& where_;
    bool live_ = true;
    int depth_ = 0;
};

}  // namespace

std::string substitute(std::string_view text, const Scope& scope, const Location& where) {
    std::string result;
    std::size_t done = 0;
    for (std::size_t open = text.find("$("); open != std::string_view::npos;
         open = text.find("$(", done)) {
        result += text.substr(done, open - done);
        Evaluator evaluator(text, open + 2, scope, where);
        result += std::to_string(evaluator.bracketed());
        done = evaluator.position();
    }
    return result += text.substr(done);
}

std::optional<double> parse_real(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
        return {};
    return value;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    if (text.empty() || !is_digit(text[0])) return {};
    std::string digits(text);
    std::erase(digits, '_');
    const std::string prefix = fold(digits.substr(0, 2));
    const int base = prefix == "0x" ? 16 : prefix == "0b" ? 2 : 10;
    const char* last = digits.data() + digits.size();
    std::uint64_t value = 0;
    const auto [end, error] =
        std::from_chars(digits.data() + (base == 10 ? 0 : 2), last, value, base);
    if (error != std::errc() || end != last) {
        constexpr double kLargestExact = 9e15;
        const std::optional<double> real = parse_real(digits);
        if (!real || *real != std::floor(*real) || *real > kLargestExact) return {};
        value = static_cast<std::uint64_t>(*real);
    }
    if (value > std::numeric_limits<std::int64_t>::max()) return {};
    return negative ? -static_cast<std::int64_t>(value) : static_cast<std::int64_t>(value);
}

bool is_identifier(std::string_view text) {
    return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_word_letter);
}

Location shifted(Location where, std::size_t offset) {
    where.column += static_cast<int>(offset);
    return where;
}

}  // namespace aiestall
