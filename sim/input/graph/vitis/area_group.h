#pragma once

#include <functional>

#include "sim/input/graph/yaml/subjects.h"
#include "sim/support/tree.h"

namespace aiestall {

/// Our constraints for one `areaGroup` of a `.aiecst`, after UG1079's "Area Group Constraint". Its
/// ranges of tiles, of memory tiles and of shim columns each bind only what can lie there.
[[nodiscard]] std::vector<Node> translate_area_group(
    const Node& group, const Design& design, const Subjects& subjects,
    const std::function<bool(const Node&)>& is_left_out, Diagnostics& diagnostics);

/// For what Vitis enforces and we do not model.
void warn_of_unchecked(const Location& where, const std::string& what, Diagnostics& diagnostics);

}  // namespace aiestall
