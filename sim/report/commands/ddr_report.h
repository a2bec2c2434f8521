#pragma once

#include "models/base/device.h"
#include "sim/analysis/ddr/bandwidth_log.h"
#include "sim/analysis/run.h"
#include "sim/support/json_writer.h"

namespace aiestall {

/// In the layout and the number format of Vitis AI's `output.csv`.
void write_ddr_bandwidth(std::ostream& out, const Device& device, const Result& result,
                         const BandwidthLog& log, std::uint64_t most_rows);

// These write members into an open object.
void write_controller(JsonWriter& json, const ControllerResult& controller);
void write_ddr_port(JsonWriter& json, const Run& run, IoPortId id);

/// The summary's tables of controllers and of their ports; nothing if the design uses no DDR.
void write_ddr_text(std::ostream& out, const Run& run, bool in_full);

/// What `ddr` prints.
void write_text(std::ostream& out, const ReplayResult& replay, bool in_full);
void write_json(JsonWriter& json, const ReplayResult& replay);

}  // namespace aiestall
