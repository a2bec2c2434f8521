#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "models/base/units.h"
#include "sim/design/diagnostics.h"

namespace aiestall {

struct CoreProfile {
    Location file;
    std::map<std::string, std::int64_t> instructions_a_call;  ///< By function, callees included.
};
using Profiles = std::map<Tile, CoreProfile>;

[[nodiscard]] CoreProfile read_core_profile(const std::filesystem::path& path);
/// Adds `profile_funct_<column>_<row>.xml`. Its cycles are never used, since they include stalls.
void read_profile(const std::filesystem::path& path, Profiles& profiles);

/// Warns if the core has a profile that lacks the function.
[[nodiscard]] std::optional<std::int64_t> length_of(const Profiles& profiles, Tile core,
                                                    const std::string& function,
                                                    Diagnostics& diagnostics);

}  // namespace aiestall
