#pragma once

#include "sim/analysis/fifo_result.h"
#include "sim/support/json_writer.h"

namespace aiestall {

void write_fifos_text(std::ostream& out, const FifoResult& result);
void write_fifos(JsonWriter& json, const FifoResult& result);

}  // namespace aiestall
