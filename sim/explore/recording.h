#pragma once

#include "sim/analysis/records/stall_log.h"
#include "sim/explore/evaluate.h"
#include "sim/report/output/output_folder.h"
#include "sim/report/traces/traces.h"

namespace aiestall {

/// What to keep of a run beside its figures.
struct Recording {
    std::string folder;  ///< For the page, the summary, the tables and the traces; empty for none.
    std::vector<const TraceFormat*> traces;
    std::optional<CycleRange> window;
    std::uint64_t max_records = kDefaultMaxRecords;
    std::uint64_t ddr_window_ns = 0;   ///< 0 leaves it to the run's length.
    std::ostream* timeline = nullptr;  ///< Gets a few dozen cycles, a character each.
    bool has_full_timeline = false;
    std::string* page_data = nullptr;  ///< Gets what `write_page` takes, with or without a folder.
    bool has_advice = true;            ///< A lesson keeps it back.

    [[nodiscard]] bool has_page() const { return !folder.empty() || page_data != nullptr; }
};

/// Simulates a design while it keeps its records, and writes them out.
class Recorder {
public:
    /// Throws now if a file could not be written later.
    Recorder(Build built, const RunOptions& options, const Recording& wanted,
             const WritePolicy& policy);

    /// Call once, when `run` is as it is to be reported.
    void write(const std::string& title);

    Run run;

private:
    void warn_of_cuts();

    const RunOptions& options_;
    const Recording& wanted_;
    std::optional<OutputFolder> folder_;
    std::optional<StallLog> log_;
};

}  // namespace aiestall
