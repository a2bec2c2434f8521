#pragma once

#include "sim/kernel/assembly/machine/data_branches.h"

namespace aiestall::assembly {

/// How often each bundle ran in a profile, by its PC.
using ExecutionCounts = std::map<std::uint32_t, std::uint64_t>;

/// Works out how often each branch and each hardware loop went back or away, from the rule that a
/// bundle runs as often as control comes to it. Those that the counts do not decide are left out.
[[nodiscard]] std::map<std::uint32_t, Settlements::Share> branch_shares(
    const Code& code, const ExecutionCounts& counts);

}  // namespace aiestall::assembly
