#pragma once

#include "models/base/function.h"

namespace aiestall {

/// An instruction as it was packed.
struct ListedLine {
    std::size_t instruction = 0;      ///< Of compiled code: the bundle's place in the disassembly.
    std::size_t depth = 0;            ///< The blocks around it.
    std::optional<std::uint64_t> pc;  ///< As stall records show it; none if it takes no time.
    std::string text;
    Location where;
};

/// The `instruction` of the line that shows that one of the function's code.
[[nodiscard]] inline std::uint32_t line_of(const Function& function, std::uint32_t instruction) {
    return function.disassembly.empty() ? instruction : function.code[instruction].line;
}

[[nodiscard]] std::vector<ListedLine> lines_of(const Function& function);
/// The same as text, with each PC and indented.
[[nodiscard]] std::vector<std::string> listing_of(const Function& function);

}  // namespace aiestall
