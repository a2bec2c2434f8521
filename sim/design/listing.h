#pragma once

#include "models/base/function.h"

namespace aiestall {

/// An instruction as it was packed.
struct ListedLine {
    std::size_t instruction = 0;
    std::size_t depth = 0;            ///< The blocks around it.
    std::optional<std::uint64_t> pc;  ///< As stall records show it; none if it takes no time.
    std::string text;
};

[[nodiscard]] std::vector<ListedLine> lines_of(const Function& function);
/// The same as text, with each PC and indented.
[[nodiscard]] std::vector<std::string> listing_of(const Function& function);

}  // namespace aiestall
