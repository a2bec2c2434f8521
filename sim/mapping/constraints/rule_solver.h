#pragma once

#include "sim/mapping/constraints/bank_rules.h"

namespace aiestall {

/// Places buffers so that they obey the rules, by a search of bounded size over the ends of each
/// bank's free space. Returns whether it succeeded; if not, `plan` is as it was. With `keeps_tiles`
/// a buffer stays in the tile that its requested place names.
bool solve(const Image& image, const BankRules& rules, MemoryPlan& plan,
           const std::vector<BufferId>& buffers, bool keeps_tiles = true);

/// Places the open buffers that constraints name. With `with_company`, also the other open buffers
/// of their kernels. A constraint that cannot be met is left broken, for the check to name.
void place_constrained(const Image& image, MemoryPlan& plan, bool with_company);

}  // namespace aiestall
