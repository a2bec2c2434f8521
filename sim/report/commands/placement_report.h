#pragma once

#include <ostream>

#include "sim/analysis/run.h"
#include "sim/support/json_writer.h"

namespace aiestall {

/// The runs before and after, side by side.
[[nodiscard]] std::vector<Variant> variants_of(const FoundPlacement& found);

void write_text(std::ostream& out, const FoundPlacement& found, bool in_full);
void write_json(JsonWriter& json, const FoundPlacement& found);

}  // namespace aiestall
