

#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cstdio>

#include <fmt/format.h>
#include "sim/explore/sweep/saved_sweep.h"
#include "sim/explore/sweep/sweep.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

constexpr const char* kScript = "sweep.sbatch";

std::string shard_command(const DesignSource& source, const SweepOptions& options,
                          std::uint64_t shards) {
    std::string command = shell_word(std::filesystem::read_symlink("/proc/self/exe").string()) +
                          " sweep " + shell_word(source.design);
    const auto add = [&](const char* option, const std::vector<std::string>& values) {
        for (const std::string& value : values)
            command += fmt::format(" \\\n    {} {}", option, shell_word(value));
    };
    add("--with", source.overlays);
    add("--code", source.code_files);
    add("--set", source.settings);
    add("--constraints", source.constraint_files);
    if (source.file_case > 0) add("--case", {std::to_string(source.file_case)});
    add("--vary", options.vary);
    add("--out", {options.folder});
    // Slurm starts a task over when it requeues it, so every task resumes.
    return command + fmt::format(
                         " --max-cycles {} --trial-runs {}{} --resume \\\n    --shard "
                         "\"$SLURM_ARRAY_TASK_ID/{}\" "
                         "--jobs \"${{SLURM_CPUS_PER_TASK:-${{SLURM_CPUS_ON_NODE:-$(nproc)}}}}\"",
                         options.run.max_cycles, options.run.trial_runs,
                         options.run.skips ? "" : " --no-skip", shards);
}

void write_script(const DesignSource& source, const SweepOptions& options,
                  const WritePolicy& policy, std::uint64_t shards) {
    OutputFolder folder(options.folder, "sweep", policy, kScript);
    folder.reserve({kScript});
    if (!options.resume) SavedSweep::clear_shards(options.folder, shards, policy);
    folder.write(kScript, [&](std::ostream& out) {
        out << fmt::format(
            "#!/bin/sh\n#SBATCH --job-name=aiestall\n#SBATCH --array=0-{}\n#SBATCH "
            "--open-mode=append\n",
            shards - 1);
        if (options.run.jobs > 0)
            out << fmt::format("#SBATCH --cpus-per-task={}\n", options.run.jobs);
        out << fmt::format("exec {} >/dev/null\n", shard_command(source, options, shards));
    });
    folder.publish();
}

}  // namespace

std::string submit_to_slurm(const DesignSource& source, const SweepOptions& options,
                            const WritePolicy& policy, std::uint64_t shards) {
    const std::string script = options.folder + '/' + kScript;
    write_script(source, options, policy, shards);
    const std::string log = boost::replace_all_copy(options.folder, "%", "%%") + "/slurm-%a.log";
    const std::string command =
        fmt::format("sbatch --parsable --output={} -- {}", shell_word(log), shell_word(script));
    std::array<char, 256> reply{};
    // NOLINTNEXTLINE(bugprone-command-processor): the one argument is quoted.
    std::FILE* sbatch = popen(command.c_str(), "r");
    const bool has_reply =
        sbatch != nullptr && std::fgets(reply.data(), reply.size(), sbatch) != nullptr;
    if (sbatch == nullptr || pclose(sbatch) != 0 || !has_reply)
        throw InputError(
            Location::of_file(script), "sbatch did not take the job",
            "run this where Slurm is, or add your site's options and submit that file");
    const std::string id = reply.data();
    return id.substr(0, id.find_first_of(";\n"));
}

}  // namespace aiestall
