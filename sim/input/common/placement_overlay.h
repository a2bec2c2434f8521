#pragma once

#include <string>

#include "sim/mapping/language.h"

namespace aiestall {

/// `place.NAME=...`; `with_tiles` if the design lets a buffer leave its tile.
[[nodiscard]] Setting place_setting(const edit::Place& place, bool with_tiles);

/// An overlay that does what `settings` do.
[[nodiscard]] std::string overlay_of(const std::vector<Setting>& settings);

/// An overlay with the settings of a `floorplan`, that holds each buffer where `image` has it.
[[nodiscard]] std::string placement_overlay(const Image& image,
                                            const std::vector<Setting>& floorplan);

}  // namespace aiestall
