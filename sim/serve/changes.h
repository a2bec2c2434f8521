#pragma once

#include "sim/serve/edit_history.h"

// What the user can do on the live page. Each throws an InputError if the design cannot have it.
namespace aiestall {

[[nodiscard]] Change buffer_move(const EditedDesign& design, const std::string& name, Tile tile,
                                 unsigned bank);
[[nodiscard]] Change kernel_move(const EditedDesign& design, const std::string& name, Tile tile);
/// What would come of that one, which is never thrown.
[[nodiscard]] Landing kernel_landing(const EditedDesign& design, const std::string& name,
                                     Tile tile);
[[nodiscard]] Change depth_change(const EditedDesign& design, const std::string& name, Words depth);
/// No edits if `found` has moved nothing.
[[nodiscard]] Change found_change(const EditedDesign& design, const FoundPlacement& found);

/// The `changes` that `design` has, in each form that goes back into a user's project.
[[nodiscard]] PlacementExport exported(const EditedDesign& start, const EditedDesign& design,
                                       const std::vector<Change>& changes);

}  // namespace aiestall
