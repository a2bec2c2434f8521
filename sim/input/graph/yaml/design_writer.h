#pragma once

#include <ostream>

#include "sim/support/tree.h"

namespace aiestall {

/// Writes a design's tree as a design file, with a comment on what to edit in each section.
void write_design(std::ostream& out, const Node& root, const std::string& origin);

}  // namespace aiestall
