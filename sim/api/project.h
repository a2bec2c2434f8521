#pragma once

#include <span>
#include "sim/explore/placement/search.h"
#include "sim/explore/recording.h"
#include "sim/explore/sweep/sweep.h"
#include "sim/report/commands/check_report.h"
#include "sim/report/commands/comparison_report.h"
#include "sim/report/commands/fifo_report.h"
#include "sim/report/commands/placement_report.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/text/summary_text.h"

// The CMake package defines this as its own share/aiestall.
#ifndef AIESTALL_DATA_FOLDER
#define AIESTALL_DATA_FOLDER ""
#endif

namespace aiestall::api {

// The simulator as a library. Installed as <aiestall/project.h>; docs/install.md has an example.

/// A design with its overlays, and all that the commands do with one. What they return is plain
/// data, which `write_text` and `write_json` print as the commands do. Each throws an InputError
/// for bad input. One thread at a time may use a Project, and other threads other Projects. It and
/// those that are made of it keep each file as it was first read.
class Project {
public:
    using WarningHandler = std::function<void(const Diagnostic&)>;

    /// `on_warning` gets the warnings about the design as they are found. `data_folder` has the
    /// bundled devices, functions and examples; if it is empty, they lie beside the program.
    explicit Project(DesignSource source, WarningHandler on_warning = {},
                     const std::string& data_folder = AIESTALL_DATA_FOLDER);

    /// Whether its results may replace files that the user has written or changed. An input is
    /// never replaced.
    void set_force(bool force) { force_ = force; }

    /// The same design with `edits`, such as those of a piece of advice.
    [[nodiscard]] Project with(const Edits& edits) const;
    /// The same with more arguments of `--set`.
    [[nodiscard]] Project with_settings(const std::vector<std::string>& settings) const;
    /// The same as `place` has left it.
    [[nodiscard]] Project with(const FoundPlacement& placement) const;

    [[nodiscard]] const DesignSource& source() const { return source_; }
    [[nodiscard]] const FrontEnd& design() const { return *design_; }
    /// The name of its file or folder.
    [[nodiscard]] std::string title() const;
    /// Placed and routed. Throws unless that is legal.
    [[nodiscard]] Build build() const;

    /// What `run` finds first: no advice and no records, and only for a small design the steady
    /// state. `built` is what `build` gave.
    [[nodiscard]] Run glance(Build built, const RunOptions& options = {}) const;
    [[nodiscard]] Run run(const RunOptions& options = {}, const Recording& recording = {}) const;
    // With a `folder`, these write their page there, and `place` the placement too.
    [[nodiscard]] CheckResult check(CheckOptions options = {},
                                    const std::string& folder = {}) const;
    /// The design itself, and then each of `overlays` on it. Their advice takes further runs, and
    /// may be left out.
    [[nodiscard]] std::vector<Variant> compare(const std::vector<std::string>& overlays,
                                               const RunOptions& options = {},
                                               const std::string& folder = {},
                                               bool has_advice = true) const;
    /// The same for any other designs, each under its name.
    [[nodiscard]] std::vector<Variant> compare_with(
        const std::vector<std::pair<std::string, DesignSource>>& others, const RunOptions& options,
        const std::string& folder = {}, bool has_advice = true) const;
    [[nodiscard]] FoundPlacement place(const SearchOptions& options = {},
                                       const std::string& folder = {}) const;
    [[nodiscard]] FifoResult fifos(const RunOptions& options = {}) const;

    void sweep(const SweepOptions& options, std::ostream& csv) const;
    /// Hands the sweep to Slurm in so many `shards`, and returns the job's id.
    [[nodiscard]] std::string submit_sweep(const SweepOptions& options, std::uint64_t shards) const;

    /// As a design file that can be edited: to the file `path`, or if that is empty to `out`.
    WrittenDesign write_design(const std::string& path, std::ostream& out) const;

private:
    [[nodiscard]] RunOptions remembering(RunOptions options) const;
    void warn(std::span<const Diagnostic> findings) const;
    void prepare_sweep(const SweepOptions& options) const;
    [[nodiscard]] WritePolicy policy() const { return {files_read_, force_}; }

    DesignSource source_;
    WarningHandler on_warning_;
    std::shared_ptr<const FrontEnd> design_;
    std::shared_ptr<EarlierRuns> earlier_runs_;  // Shared with those that `with` makes.
    mutable std::set<std::string> files_read_;
    bool force_ = false;
};

}  // namespace aiestall::api
