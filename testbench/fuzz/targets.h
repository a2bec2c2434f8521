#pragma once

#include <string>
#include <vector>

namespace aiestall::fuzz {

/// A reader, fed any bytes at all. It may refuse them, but only with an InputError.
struct Target {
    const char* name;
    void (*read)(const std::string& input);
    /// Files and folders of our own to start from, relative to the repository's root.
    std::vector<std::string> seeds;
};

[[nodiscard]] const std::vector<Target>& targets();
/// Returns whether `target` took the input.
bool feed(const Target& target, const std::string& input);

}  // namespace aiestall::fuzz
