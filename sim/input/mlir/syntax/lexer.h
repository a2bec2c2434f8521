#pragma once

#include "sim/input/mlir/syntax/syntax.h"

namespace aiestall::mlir {

/// A term that is no group; brackets are marks.
struct Token {
    std::string_view text;
    int line = 0;
    int column = 0;
    Term::Kind kind = Term::Kind::mark;

    [[nodiscard]] bool is(std::string_view mark) const {
        return kind == Term::Kind::mark && text == mark;
    }
};

/// The last token is an empty mark. Throws a located error.
[[nodiscard]] std::vector<Token> tokens_of(std::string_view text, const Location& file,
                                           int first_line);

}  // namespace aiestall::mlir
