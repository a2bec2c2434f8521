#pragma once

#include "sim/analysis/fifo_result.h"
#include "sim/report/json.h"

namespace aiestall {

void write_fifos_text(std::ostream& out, const FifoResult& result);
void write_fifos(JsonWriter& json, const FifoResult& result);

}  // namespace aiestall
