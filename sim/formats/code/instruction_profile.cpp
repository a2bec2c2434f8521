#include "sim/formats/code/instruction_profile.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/design/expression.h"
#include "sim/formats/file_cache.h"
#include "sim/kernel/assembly/syntax.h"

namespace aiestall {
namespace {

namespace fs = std::filesystem;

class ProfileParser {
public:
    ProfileParser(std::string_view text, const Location& file) : text_(text), file_(file) {}

    InstructionProfile parse() {
        if (text_.find("<profile>") != std::string_view::npos) {
            read_xml();
        } else if (text_.find("Profiling information for") != std::string_view::npos) {
            read_tables();
        } else {
            fail(text_.substr(0, 0), "this is no instruction profile");
        }
        return std::move(profile_);
    }

private:
    [[noreturn]] void fail(std::string_view part, const std::string& problem) const {
        throw InputError(
            {file_.file, static_cast<int>(std::count(text_.data(), part.data(), '\n')) + 1, 1},
            problem, "is the file whole, and as aiesimulator wrote it?");
    }

    [[nodiscard]] std::uint64_t number(std::string_view part) const {
        const std::optional<std::int64_t> value = parse_integer(trim(part));
        if (value.value_or(-1) < 0) fail(part, "a count or a PC is missing here");
        return *value;
    }

    void add(std::string_view pc, std::string_view runs, std::string_view cycles) {
        const auto place = static_cast<std::uint32_t>(number(pc));
        profile_.runs[place] = number(runs);
        profile_.cycles[place] = number(cycles);
    }

    // A build has tens of megabytes of these, and only three elements matter, so no tree is built.
    void read_xml() {
        std::size_t at = 0;
        const auto next = [&](std::string_view tag) {
            const std::size_t start = text_.find(tag, at);
            if (start == std::string_view::npos)
                fail(text_.substr(at), fmt::format("this instruction lacks its {}", tag));
            at = start + tag.size();
            return text_.substr(at, text_.find('<', at) - at);
        };
        while (text_.find("<address>", at) != std::string_view::npos) {
            const std::string_view pc = next("<address>");
            const std::string_view runs = next("<execute_count>");
            add(pc, runs, next("<cycle_count>"));
        }
        if (text_.find("</profile>", at) == std::string_view::npos)
            fail(text_.substr(at), "the profile is cut short");
    }

    /// Under each heading, a line of dashes gives the columns.
    void read_tables() {
        std::vector<std::pair<std::size_t, std::size_t>> columns;
        bool is_heading = false;
        for (std::size_t start = 0; start < text_.size();) {
            const std::string_view line = text_.substr(start, text_.find('\n', start) - start);
            start += line.size() + 1;
            if (std::exchange(is_heading, line.find("Exe-count") != std::string_view::npos)) {
                for (std::size_t end = 0, first = 0;
                     (first = line.find('-', end)) != std::string_view::npos;) {
                    end = std::min(line.find(' ', first), line.size());
                    columns.emplace_back(first, end - first);
                }
            } else if (trim(line).empty()) {
                columns.clear();
            } else if (columns.size() > 4) {
                const auto cell = [&](std::size_t column) {
                    return line.substr(std::min(columns[column].first, line.size()),
                                       columns[column].second);
                };
                add(cell(0), cell(3), cell(4));
            }
        }
    }

    std::string_view text_;
    const Location& file_;
    InstructionProfile profile_;
};

}  // namespace

InstructionProfile parse_instruction_profile(std::string_view text, const Location& file) {
    return ProfileParser(text, file).parse();
}

std::optional<InstructionProfile> load_instruction_profile(const fs::path& path,
                                                           const Location& named_at,
                                                           const assembly::Code& code,
                                                           Diagnostics& diagnostics) {
    static FileCache<InstructionProfile> known;
    const Location file = Location::of_file(path.string());
    const auto profile = known.load(path, 0, named_at, limits::kCodeBytes, [&](const std::string&) {
        return parse_instruction_profile(read_text_file(path, named_at), file);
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
            const fs::path path = folder / ("profile_instr_" + core + extension);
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
