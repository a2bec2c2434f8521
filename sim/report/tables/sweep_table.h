#pragma once

#include "sim/analysis/run.h"

// The CSV of `sweep`. Each of these is one line, with its `\n`.
namespace aiestall {

inline constexpr const char* kDeadWorker = "its worker died";

[[nodiscard]] std::string sweep_header(const std::vector<std::string>& paths);
[[nodiscard]] std::string sweep_row(const std::vector<std::string>& values, const Variant& point);

/// The period in a row, which may have been saved, of a sweep over so many `paths`; 0 if that point
/// did not finish.
[[nodiscard]] double period_in(const std::string& row, std::size_t paths);

/// What the row of these values starts with, up to the comma after them.
[[nodiscard]] std::string sweep_row_start(const std::vector<std::string>& values);

// Reading a line back. `paths` counts those that the sweep varies.
[[nodiscard]] std::vector<std::string> cells_in(const std::string& line);
[[nodiscard]] std::vector<std::string> values_in(const std::string& line, std::size_t paths);
[[nodiscard]] bool is_error_row(const std::string& line, std::size_t paths);
[[nodiscard]] bool has_lost_its_worker(const std::string& line);

}  // namespace aiestall
