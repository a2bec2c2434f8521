#pragma once

#include <string>

#include <optional>
#include "models/base/location.h"
#include "models/base/units.h"

namespace aiestall {

/// What the host loads into the array, and runs there until it loads something else. Loading resets
/// the array, so each is simulated by itself.
struct Configuration {
    std::string name;
    Location where;
    std::string setting;          ///< The argument of `--set` that chooses it.
    std::uint64_t times = 1;      ///< How often the host does just this.
    std::optional<Cycle> cycles;  ///< Once it has been simulated to its end.
    bool is_lower_bound = false;  ///< Those are, since a kernel is assumed.
};

}  // namespace aiestall
