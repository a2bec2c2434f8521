#pragma once

#include "sim/analysis/run.h"
#include "sim/support/json_writer.h"

namespace aiestall {

/// The map of the banks, the predictions, the findings and the verdict.
void write_text(std::ostream& out, const CheckResult& result, bool in_full);
void write_json(JsonWriter& json, const CheckResult& result);

}  // namespace aiestall
