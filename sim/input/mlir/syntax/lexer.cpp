#include "sim/input/mlir/syntax/lexer.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall::mlir {
namespace {

using Kind = Term::Kind;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_in_name(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           is_digit(letter) || letter == '_' || letter == '$' || letter == '.';
}

class Lexer {
public:
    Lexer(std::string_view text, const Location& file, int first_line)
        : text_(text), file_(file), line_(first_line) {}

    std::vector<Token> run() {
        std::vector<Token> tokens;
        for (skip_blanks(); at_ < text_.size(); skip_blanks()) {
            if (tokens.size() == limits::kValues)
                fail(fmt::format("the file has over {} tokens", grouped(limits::kValues)),
                     "leave large initial values out");
            Token& token = tokens.emplace_back(Token{{}, line_, column()});
            std::tie(token.kind, token.text) = next();
        }
        tokens.push_back({text_.substr(at_), line_, column()});
        return tokens;
    }

private:
    [[nodiscard]] int column() const { return static_cast<int>(at_ - line_start_) + 1; }
    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
    }
    [[noreturn]] void fail(std::string problem, std::string hint) const {
        throw InputError({file_.file, line_, column()}, std::move(problem), std::move(hint));
    }

    void skip_blanks() {
        for (bool in_resources = false; at_ < text_.size(); ++at_) {
            const char letter = text_[at_];
            if (letter == '\n') {
                ++line_;
                line_start_ = at_ + 1;
            } else if (letter == '/' && peek(1) == '/') {
                at_ = std::min(text_.find('\n', at_), text_.size()) - 1;
            } else if (in_resources) {
                in_resources = letter != '}' || text_.substr(at_ - 2, 2) != "#-";
            } else if (letter == '{' && peek(1) == '-' && peek(2) == '#') {
                in_resources = true;
                at_ += 2;
            } else if (letter != ' ' && letter != '\t' && letter != '\r' && letter != '\f') {
                return;
            }
        }
    }

    std::string_view quoted() {
        std::size_t end = at_ + 1;
        for (; end < text_.size() && text_[end] != '"' && text_[end] != '\n'; ++end) {
            if (text_[end] == '\\' && end + 1 < text_.size() && text_[end + 1] != '\n') ++end;
        }
        if (end == text_.size() || text_[end] != '"')
            fail("this string is never closed", "end it with \" on the same line");
        const std::size_t start = std::exchange(at_, end + 1) + 1;
        return text_.substr(start, end - start);
    }

    std::pair<Kind, std::string_view> next() {
        const char first = peek();
        if (first == '"') return {Kind::string, quoted()};
        const std::size_t start = at_++;
        if (first == '@' && peek() == '"') return {Kind::symbol, quoted()};
        if ((first == '-' && peek() == '>') || (first == '>' && peek() == '=' && peek(1) == ' ' &&
                                                start > 0 && text_[start - 1] == ' ')) {
            return {Kind::mark, text_.substr(start, ++at_ - start)};
        }
        const Kind kind = first == '%'                                            ? Kind::value
                          : first == '@'                                          ? Kind::symbol
                          : first == '^'                                          ? Kind::block
                          : first == '#' || first == '!'                          ? Kind::alias
                          : is_digit(first) || (first == '-' && is_digit(peek())) ? Kind::number
                          : is_in_name(first)                                     ? Kind::word
                                                                                  : Kind::mark;
        if (kind == Kind::mark &&
            std::string_view("()[]{}<>,:=*?+-|").find(first) == std::string_view::npos) {
            at_ = start;
            fail(fmt::format("the byte {:#04x} cannot stand here",
                             static_cast<unsigned char>(first)),
                 "is this MLIR text? Bytecode is turned into text by aie-opt");
        }
        const auto goes_on = [&] {
            return is_in_name(peek()) ||
                   (kind == Kind::value && (peek() == '#' || (peek() == '-' && peek(1) != '>')));
        };
        while (kind != Kind::mark && goes_on()) ++at_;
        const std::size_t from = start + (kind == Kind::symbol ? 1 : 0);
        return {kind, text_.substr(from, at_ - from)};
    }

    std::string_view text_;
    const Location& file_;
    std::size_t at_ = 0;
    std::size_t line_start_ = 0;
    int line_;
};

}  // namespace

std::vector<Token> tokens_of(std::string_view text, const Location& file, int first_line) {
    return Lexer(text, file, first_line).run();
}

}  // namespace aiestall::mlir
