#pragma once

#include "sim/cli/command.h"

namespace aiestall {

/// Writes `sweep.sbatch` under `--out`, and submits it as a job array with a task for each shard.
/// Returns the job's id.
[[nodiscard]] std::string submit_to_slurm(const Request& request, std::uint64_t shards);

}  // namespace aiestall
