#pragma once

#include "sim/analysis/banks/likely_conflicts.h"
#include "sim/analysis/run.h"

namespace aiestall {

// What was found in a run, as located warnings.

/// Its warnings, then those that go with its advice on DDR, then its verdicts.
[[nodiscard]] std::vector<Diagnostic> findings_of(const Run& run);
/// Why its result is no good, in one line; empty if it is good.
[[nodiscard]] std::string fault_of(const Run& run);
[[nodiscard]] std::string first_line_of(const Diagnostic& finding);

[[nodiscard]] Diagnostic full_queue_warning(const Run& run, const AgentCounters& host);
[[nodiscard]] Diagnostic time_out_warning(const Run& run);
[[nodiscard]] Diagnostic cannot_tell_error(const Omission& omission);
[[nodiscard]] Diagnostic left_waiting_warning(const Run& run, const Blockage& wait);
[[nodiscard]] Diagnostic conflict_warning(const Run& layout, const LikelyConflict& likely);
[[nodiscard]] Diagnostic untested_warning(const Rule& rule);
[[nodiscard]] Diagnostic deepened_net_warning(const Image& image, const Blockage& wait);
[[nodiscard]] Diagnostic free_loop_warning(const Image& image, const Core& core, LabelId site);
[[nodiscard]] Diagnostic late_window_warning(Cycle cycles);
[[nodiscard]] Diagnostic cut_records_warning(std::uint64_t limit, std::uint64_t stalls,
                                             std::uint64_t beats);
[[nodiscard]] Diagnostic cut_bandwidth_warning(std::uint64_t rows);
/// `fault` makes the design's own placement illegal.
[[nodiscard]] Diagnostic new_start_warning(const Diagnostic& fault);
/// What the answer of a search rests on.
[[nodiscard]] std::vector<Diagnostic> placement_warnings(const FoundPlacement& found);
/// Why it has no answer; nothing if it has one.
[[nodiscard]] std::optional<Diagnostic> placement_failure(const FoundPlacement& found);

}  // namespace aiestall
