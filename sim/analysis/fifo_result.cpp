#include "sim/analysis/fifo_result.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall {

std::string FifoDepth::text() const {
    const Words first = by_receiver.front().second;
    if (std::ranges::all_of(by_receiver,
                            [&](const auto& branch) { return branch.second == first; }))
        return std::to_string(first);
    std::vector<std::string> members;
    for (const auto& [receiver, words] : by_receiver) {
        const bool is_plain = receiver.find_first_of(",:[]{}#&*!|>'\"%@`") == std::string::npos;
        members.push_back(is_plain ? fmt::format("{}: {}", receiver, words)
                                   : fmt::format("{:?}: {}", receiver, words));
    }
    return fmt::format("{{{}}}", fmt::join(members, ", "));
}

}  // namespace aiestall
