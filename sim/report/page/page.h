#pragma once

#include <deque>
#include <ostream>

#include "sim/analysis/records/excerpt.h"
#include "sim/analysis/records/stall_log.h"
#include "sim/analysis/run.h"

namespace aiestall {

// `report.html`: one file with its data, its style and its script. web/src/data.ts describes the
// data from the other side.

inline constexpr const char* kPageFile = "report.html";

/// What a run's page shows cycle by cycle, still empty: first as much of `window` as fits, then the
/// cycles around each of the costliest conflicts, of those that first occur before `end`.
[[nodiscard]] std::deque<Excerpt> page_excerpts(const Image& image, const Result& result,
                                                CycleRange window, Cycle end);

/// With no `log`, it lacks all that comes from records.
[[nodiscard]] std::string run_page_data(const std::string& title, const Run& run,
                                        const StallLog* log,
                                        const std::deque<Excerpt>& excerpts = {});
/// With no `data` it is the live page, which asks the server that it came from.
void write_page(std::ostream& out, const std::string& title, const std::string& data);
void write_check_page(std::ostream& out, const std::string& title, const CheckResult& result);
void write_comparison_page(std::ostream& out, const std::string& title,
                           const std::vector<Variant>& variants);

/// The start of a page of ours, up to its body.
[[nodiscard]] std::string page_head(const std::string& title, bool is_live = false);
/// For an element's content or a quoted attribute.
[[nodiscard]] std::string html_text(const std::string& text);

}  // namespace aiestall
