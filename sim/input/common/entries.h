#pragma once

#include <functional>

#include "sim/input/common/values.h"

namespace aiestall {

/// One of the things that a section names.
struct Entry {
    std::string name;
    const Node& node;
    const Scope& scope;  ///< With the counters of its `for`.
};

/// Calls `read` for each entry of a section such as `kernels`, after expanding `for` and dropping
/// what `if` rejects. An overlay's entry changes or removes an earlier one of the same name, also
/// one that came from a `for`: merged into it, or in its place if `replace_whole`. What `read`
/// throws is reported; the names of the entries that failed are returned.
std::vector<std::string> read_entries(const Node* section, bool replace_whole, const Scope& scope,
                                      Diagnostics& diagnostics,
                                      const std::function<void(const Entry&)>& read);

}  // namespace aiestall
