#pragma once

#include <ostream>

#include "sim/analysis/run.h"
#include "sim/support/json_writer.h"

namespace aiestall {

/// A run's own status, or else `error`, or `constraint` if it finished but broke one.
[[nodiscard]] const char* status_of(const Variant& variant);

/// One table, then what each variant changes against the first that finished.
void write_text(std::ostream& out, const std::vector<Variant>& variants, bool in_full);
void write_json(JsonWriter& json, const std::vector<Variant>& variants);

}  // namespace aiestall
