#pragma once

#include <map>
#include <optional>
#include <set>

#include "sim/input/graph/design.h"

namespace aiestall {

/// How many words pass each terminal in a design's first iterations, if nothing hangs.
class Volumes {
public:
    Volumes(const Design& design, std::uint64_t iterations);

    /// What a kernel's port gives or takes, by its program.
    [[nodiscard]] Words of_kernel_port(Terminal terminal) const;
    /// What leaves `source`. An input or a shared buffer gives what it has, but no more than a
    /// kernel behind it takes; with neither limit, a shared buffer passes a half an iteration.
    [[nodiscard]] Words given_by(Terminal source) const;
    [[nodiscard]] Words arriving_at(Terminal sink) const { return given_by(source_of_.at(sink)); }

private:
    using Limit = std::optional<Words>;
    using Visited = std::set<std::size_t>;  // Shared buffers, which may feed one another in a ring.

    [[nodiscard]] Limit supply(Terminal source, Visited visited) const;
    [[nodiscard]] Limit demand(Terminal source, const Visited& visited) const;
    [[nodiscard]] Limit halves_supplied(std::size_t shared, Visited visited) const;
    [[nodiscard]] Limit halves_demanded(std::size_t shared, Visited visited) const;
    [[nodiscard]] Limit words_in(Limit halves, Terminal port) const;

    const Design& design_;
    std::uint64_t iterations_;
    std::map<Terminal, Terminal> source_of_;
    std::map<Terminal, std::vector<Terminal>> sinks_of_;
};

}  // namespace aiestall
