#pragma once

#include "sim/analysis/result.h"
#include "sim/report/json.h"

namespace aiestall {

/// The object of `summary.json`.
void write_summary(JsonWriter& json, const Result& result);

}  // namespace aiestall
