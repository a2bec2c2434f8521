#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "models/base/function.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

struct CoreProfile {
    Location file;
    std::map<std::string, ProfiledCalls> functions;  ///< Those that were called.
};
using Profiles = std::map<Tile, CoreProfile>;

[[nodiscard]] CoreProfile read_core_profile(const std::filesystem::path& path);
/// Adds `profile_funct_<column>_<row>.xml`.
void read_profile(const std::filesystem::path& path, Profiles& profiles);

/// Nothing if the core has no profile, or the function is inlined.
[[nodiscard]] std::optional<ProfiledCalls> profiled_calls(const Profiles& profiles, Tile core,
                                                          const std::string& function);

}  // namespace aiestall
