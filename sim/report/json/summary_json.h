#pragma once

#include "sim/analysis/run.h"
#include "sim/support/json_writer.h"

namespace aiestall {

/// The object of `summary.json`.
void write_json(JsonWriter& json, const Run& run);

// Members that other commands have too.
void write_buffers(JsonWriter& json, const Result& result);
void write_chosen_tiles(JsonWriter& json, const Image& image);
/// Where a kernel's program came from, and what is not known of it.
void write_source(JsonWriter& json, const KernelResult& kernel);
void write_findings(JsonWriter& json, const std::vector<Diagnostic>& findings);
/// The members `deadlock` and `also_blocked`.
void write_deadlock(JsonWriter& json, const Run& run);

}  // namespace aiestall
