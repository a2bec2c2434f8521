#pragma once

#include "models/base/image.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// What `check` found, as plain data.
struct CheckResult {
    bool ok = true;
    bool is_legal = true;  ///< If not, `layout` has only the buffers whose addresses were given.
    std::size_t constraints_held = 0;
    std::size_t constraints_untested = 0;
    /// Its kernels, buffers, conflicts, advice and findings; the conflicts are a core's own.
    Result layout;
    std::vector<std::pair<std::string, std::vector<std::string>>>
        programs;  ///< Listings, by function.
};

struct CheckOptions {
    bool is_legal = true;
    bool strict = false;
    bool lists_programs = false;
};

/// Holds a mapped Image against its constraints, and foresees its conflicts, with no simulation.
[[nodiscard]] CheckResult check(const Image& image, std::vector<Diagnostic> findings,
                                CheckOptions options);

/// Holds a run against all its constraints, those on stalls last, and warns of work left undone.
[[nodiscard]] std::vector<Diagnostic> check_run(const Image& image, const Outcome& outcome);

}  // namespace aiestall
