#pragma once

#include "sim/input/graph/design.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// Resolves the names that nets and placements use: `KERNEL.PORT`, `KERNEL.system`, an io, a shared
/// buffer, or `BUFFER.PORT`.
class Terminals {
public:
    /// `faulty` are the nodes that could not be read. A use of one fails with no further message.
    Terminals(const Design& design, std::vector<std::string> faulty);

    [[nodiscard]] Terminal find(const std::string& name, const Location& where) const;

private:
    [[nodiscard]] bool is_faulty(const std::string& name) const;

    const Design& design_;
    std::vector<std::string> faulty_;
    std::map<std::string, std::size_t> kernels_;
    std::map<std::string, Terminal> others_;
};

}  // namespace aiestall
