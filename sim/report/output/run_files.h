#pragma once

#include "sim/analysis/records/stall_log.h"
#include "sim/analysis/run.h"
#include "sim/report/output/output_folder.h"

namespace aiestall {

/// The names of what `write_run_files` writes.
[[nodiscard]] std::vector<std::string> run_file_names(const Image& image);
/// The tables and the summary that `run --out` leaves.
void write_run_files(OutputFolder& folder, const Run& run, const StallLog& log);

}  // namespace aiestall
