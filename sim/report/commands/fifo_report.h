#pragma once

#include "sim/analysis/run.h"
#include "sim/support/json_writer.h"

namespace aiestall {

void write_text(std::ostream& out, const FifoResult& result, bool in_full);
void write_json(JsonWriter& json, const FifoResult& result);

}  // namespace aiestall
