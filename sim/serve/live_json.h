#pragma once

#include "sim/serve/workbench.h"

// What the live page is told. web/src/live/protocol.ts describes it from the other side.
namespace aiestall {

/// Members of an open object.
void write_state(JsonWriter& json, const Workbench::State& state);
/// An object with the data of the offline page, and with what can be moved and set.
[[nodiscard]] std::string shown_json(const Workbench::Shown& shown);
void write_landings(JsonWriter& json, const std::vector<Landing>& landings);
void write_export(JsonWriter& json, const PlacementExport& files);

/// One object, whose members `write` gives.
[[nodiscard]] std::string json_object(const std::function<void(JsonWriter&)>& write);

}  // namespace aiestall
