#pragma once

#include "sim/input/code/code_file.h"
#include "sim/kernel/assembly/machine/call.h"

namespace aiestall {

/// One entry of a function's `arguments`, or one `--arg`.
struct ArgumentEntry {
    assembly::ArgumentPlace place;
    std::optional<std::uint32_t> word;  ///< For `p2[3]`: that word of what the pointer points to.
    const Node* value = nullptr;
};

[[nodiscard]] std::vector<ArgumentEntry> read_argument_entries(const Node* arguments);
/// A register's 32 bits, signed or not.
[[nodiscard]] std::int32_t read_word(const Node& node, const Scope& scope);

/// Puts a number into the request, or a word into the buffer that one of its pointers has.
void apply_argument(const ArgumentEntry& entry, const Scope& scope, assembly::CallRequest& request);

}  // namespace aiestall
