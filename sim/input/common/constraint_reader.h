#pragma once

#include <functional>

#include "models/base/constraint.h"
#include "sim/input/common/values.h"

namespace aiestall {

/// Something of a design that a constraint can name.
struct Named {
    enum class Kind : std::uint8_t { kernel, io, memory, stream, fifo };

    Kind kind = Kind::memory;
    std::uint32_t index = 0;  ///< The front end's own.
    // Of a kernel.
    std::string name;
    Tile tile;
};

/// All that a pattern names, in which `*` stands for any text. Throws if there is nothing.
using NameFinder = std::function<std::vector<Named>(const std::string&, const Location&)>;

struct WrittenConstraint {
    Rule rule;
    std::vector<Named> subjects;
    std::vector<Named> hosts;  ///< The kernels whose tiles are the last of the rule's areas.
};

/// The good entries of a `constraints` section; the others are reported.
[[nodiscard]] std::vector<WrittenConstraint> read_constraints(const Node* section,
                                                              const NameFinder& find,
                                                              const Device& device,
                                                              const Scope& scope,
                                                              Diagnostics& diagnostics);

}  // namespace aiestall
