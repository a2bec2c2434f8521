#include "sim/input/code/instruction_profile.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/code/profile_xml.h"
#include "sim/kernel/assembly/syntax.h"
#include "sim/support/expression.h"
#include "sim/support/file_cache.h"

namespace aiestall {
namespace {

namespace fs = std::filesystem;

InstructionProfile read_xml(std::string_view text, const Location& file) {
    InstructionProfile profile;
    const ProfileXml xml(text, file);
    for (const pugi::xpath_node& found : xml.root().select_nodes("//*[address]")) {
        const auto pc = static_cast<std::uint32_t>(xml.count(found.node(), "address"));
        profile.runs[pc] = xml.count(found.node(), "execute_count");
        profile.cycles[pc] = xml.count(found.node(), "cycle_count");
    }
    return profile;
}

/// Under each heading, a line of dashes gives the columns.
InstructionProfile read_tables(std::string_view text, Location where) {
    InstructionProfile profile;
    std::vector<std::pair<std::size_t, std::size_t>> columns;
    bool is_heading = false;
    for (std::size_t start = 0; start < text.size();) {
        const std::string_view line = text.substr(start, text.find('\n', start) - start);
        start += line.size() + 1;
        ++where.line;
        const auto count_in = [&](std::size_t column) {
            const std::optional<std::int64_t> value = parse_integer(trim(
                line.substr(std::min(columns[column].first, line.size()), columns[column].second)));
            if (value.value_or(-1) < 0)
                throw InputError(where, "a count or a PC is missing here", kProfileHint);
            return static_cast<std::uint64_t>(*value);
        };
        if (std::exchange(is_heading, line.find("Exe-count") != std::string_view::npos)) {
            for (std::size_t end = 0, first = 0;
                 (first = line.find('-', end)) != std::string_view::npos;) {
                end = std::min(line.find(' ', first), line.size());
                columns.emplace_back(first, end - first);
            }
        } else if (trim(line).empty()) {
            columns.clear();
        } else if (columns.size() > 4) {
            const auto pc = static_cast<std::uint32_t>(count_in(0));
            profile.runs[pc] = count_in(3);
            profile.cycles[pc] = count_in(4);
        }
    }
    return profile;
}

}  // namespace

InstructionProfile parse_instruction_profile(std::string_view text, const Location& file) {
    if (text.find("<profile>") != std::string_view::npos) return read_xml(text, file);
    if (text.find("Profiling information for") != std::string_view::npos)
        return read_tables(text, file);
    throw InputError({file.file, 1, 1}, "this is no instruction profile", kProfileHint);
}

std::optional<InstructionProfile> load_instruction_profile(const fs::path& path,
                                                           const Location& named_at,
                                                           const assembly::Code& code,
                                                           Diagnostics& diagnostics) {
    static FileCache<InstructionProfile> known;
    const Location file = Location::of_file(path.string());
    const auto profile =
        known.load(path, 0, named_at, limits::kCodeBytes, [&](const std::string& bytes) {
            return parse_instruction_profile(text_of(bytes, path, named_at), file);
        });
    for (const auto& [pc, runs] : profile->runs) {
        if (code.bundle_at(pc) != assembly::Code::kNoBundle) continue;
        diagnostics.warn(
            file, "stale_profile",
            fmt::format("this profile is not used: it has a bundle at PC {}, and {} has none", pc,
                        *code.file.file),
            "it is from an earlier build; run aiesimulator --profile again");
        return {};
    }
    return *profile;
}

std::vector<fs::path> simulator_folders(const fs::path& work) {
    return {(work / ".." / "aiesimulator_output").lexically_normal(), work / "aiesimulator_output"};
}

std::optional<fs::path> find_instruction_profile(const fs::path& work, const std::string& core) {
    for (const fs::path& folder : simulator_folders(work)) {
        for (const char* extension : {".xml", ".txt"}) {
            fs::path path = folder / ("profile_instr_" + core + extension);
            if (std::error_code ignored; is_regular_file(path, ignored)) return path;
        }
    }
    return {};
}

std::optional<InstructionProfile> profile_beside(const assembly::Code& code,
                                                 Diagnostics& diagnostics) {
    const fs::path listing(*code.file.file);  // Work/aie/24_0/Release/24_0.lst
    const std::optional<fs::path> path =
        find_instruction_profile(listing.parent_path() / "../../..", listing.stem().string());
    return path ? load_instruction_profile(*path, {}, code, diagnostics) : std::nullopt;
}

}  // namespace aiestall
