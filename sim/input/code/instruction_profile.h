#pragma once

#include <filesystem>

#include "sim/kernel/assembly/machine/branch_shares.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// What aiesimulator has counted at each PC of one core.
struct InstructionProfile {
    assembly::ExecutionCounts runs;
    std::map<std::uint32_t, std::uint64_t> cycles;
};

/// `profile_instr_<column>_<row>`, as XML or as text. `file` names it in errors.
[[nodiscard]] InstructionProfile parse_instruction_profile(std::string_view text,
                                                           const Location& file);

/// Nothing, and a warning, if it was made from other code than `code`.
[[nodiscard]] std::optional<InstructionProfile> load_instruction_profile(
    const std::filesystem::path& path, const Location& named_at, const assembly::Code& code,
    Diagnostics& diagnostics);

/// The folders in which aiesimulator may have left its output for a `Work` folder.
[[nodiscard]] std::vector<std::filesystem::path> simulator_folders(
    const std::filesystem::path& work);
/// Of the core that is named as in `24_0`.
[[nodiscard]] std::optional<std::filesystem::path> find_instruction_profile(
    const std::filesystem::path& work, const std::string& core);
/// That of a listing which lies in its `Work` folder.
[[nodiscard]] std::optional<InstructionProfile> profile_beside(const assembly::Code& code,
                                                               Diagnostics& diagnostics);

}  // namespace aiestall
