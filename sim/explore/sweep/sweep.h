#pragma once

#include "sim/engine/simulate.h"
#include "sim/input/front_end.h"
#include "sim/report/output/output_folder.h"

namespace aiestall {

struct SweepOptions {
    std::vector<std::string> vary;  ///< Each is `PATH=V1,V2,...`.
    std::string shard;              ///< `K/N`, or empty for all points.
    std::string folder;             ///< Where the rows are saved, if anywhere.
    std::string plot;
    bool resume = false;
    bool collect = false;
    bool forks = true;  ///< If not, the workers are threads, which suits a host that has others.
    RunOptions run;     ///< Its `jobs` are the worker processes.
    /// Gets the points that this call has done, and all that it has to do.
    std::function<void(std::uint64_t, std::uint64_t)> on_progress;
};

/// Writes a row of CSV for each point, as they come. `design` is `source`, opened. Throws at
/// the end if every point is an error, or if a worker died.
void run_sweep(const DesignSource& source, const FrontEnd& design, const SweepOptions& options,
               const WritePolicy& policy, std::ostream& csv);

/// Nothing if it is faulty. Rows have no room for warnings, such as that of a parameter that
/// nothing uses, so those of this point stand for all.
[[nodiscard]] std::optional<Build> build_first_point(const DesignSource& source,
                                                     const SweepOptions& options);

/// Throws the first point's fault if all of some that are spread over the sweep have one.
void refuse_unless_any_point_builds(const DesignSource& source, const SweepOptions& options);

/// Writes `sweep.sbatch` into the folder, and submits it to Slurm as a job array with a task for
/// each of `shards`, which runs this program. Returns the job's id.
[[nodiscard]] std::string submit_to_slurm(const DesignSource& source, const SweepOptions& options,
                                          const WritePolicy& policy, std::uint64_t shards);

}  // namespace aiestall
