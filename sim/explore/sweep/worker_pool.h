#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace aiestall {

/// Runs `work` for 0 to `count` - 1 in up to `jobs` forked processes, so that one point cannot
/// take the others with it. `deliver` gets the answers in order, and none where a worker died.
void run_in_workers(std::uint64_t count, std::size_t jobs,
                    const std::function<std::string(std::uint64_t)>& work,
                    const std::function<void(std::uint64_t, std::optional<std::string>)>& deliver);

}  // namespace aiestall
