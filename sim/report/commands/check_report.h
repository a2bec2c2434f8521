#pragma once

#include "sim/analysis/check.h"
#include "sim/support/json_writer.h"

namespace aiestall {

/// The map of the banks, the predictions, the findings and the verdict.
void write_check_text(std::ostream& out, const CheckResult& result, bool in_full);
void write_check(JsonWriter& json, const CheckResult& result);

}  // namespace aiestall
