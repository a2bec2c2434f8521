#pragma once

#include "models/base/image.h"
#include "sim/analysis/result.h"
#include "sim/report/output/output_folder.h"

namespace aiestall {

/// Writes where everything lies, as `placement.yaml`, `placement.aiecst` and `placement.adf.h`.
/// A handwritten Image gets only the first. `graph` names the graph of the kernels whose own names
/// do not.
void write_placement_files(OutputFolder& folder, const Image& image, const Result& result,
                           const std::string& graph);

}  // namespace aiestall
