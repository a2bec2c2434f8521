#include "sim/input/mlir/syntax/mlir_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "sim/support/bundled.h"
#include "sim/support/file_snapshot.h"
#include "sim/support/text_file.h"

namespace aiestall::mlir {
namespace {

namespace fs = std::filesystem;

bool is_separator(std::string_view line) {
    return line.starts_with("//") && trim(line.substr(2)) == "-----";
}

/// For each position of `text` and its end, the one in `saved`, from which it was read; nothing if
/// they differ in more than a byte-order mark and the ends of lines.
std::optional<std::vector<std::size_t>> positions_in(const std::string& saved,
                                                     const std::string& text) {
    std::vector<std::size_t> positions;
    std::size_t at = saved.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    for (const char letter : text) {
        positions.push_back(at);
        if (at == saved.size() || (saved[at] != letter && (letter != '\n' || saved[at] != '\r')))
            return {};
        at += saved.compare(at, 2, "\r\n") == 0 ? 2 : 1;
    }
    positions.push_back(at);
    return positions;
}

}  // namespace

bool is_mlir(const fs::path& path) {
    const std::string extension =
        fold((path.has_filename() ? path : path.parent_path()).extension().string());
    std::error_code ignored;
    return extension == ".mlir" || extension == ".prj" || fs::exists(path / kLoweredFile, ignored);
}

fs::path file_of(const fs::path& path) {
    std::error_code ignored;
    if (!FileSnapshot::has(path) && !fs::exists(path, ignored))
        return find_bundled(BundledKind::mlir, path.string()).value_or(path);
    return fs::is_directory(path, ignored) ? path / kLoweredFile : path;
}

MlirFile::MlirFile(const fs::path& path, const std::optional<std::string>& text)
    : path_(file_of(path)), location_(Location::of_file(path_.string())) {
    std::error_code ignored;
    if (path_ != path && !fs::exists(path_, ignored))
        throw InputError(Location::of_file(path.string()),
                         fmt::format("this folder has no {}", kLoweredFile),
                         "aiecc writes it early in a build; or name the .mlir file itself");
    text_ = std::make_shared<const std::string>(text ? text_of(*text, path_, {})
                                                     : read_text_file(path_));
}

Blocks MlirFile::parse_case(std::uint64_t number) const {
    const std::string_view text = *text_;
    std::string_view chosen = text;
    int first_line = 1;
    std::uint64_t cases = 1;
    int line = 1;
    for (std::size_t start = 0; start < text.size(); ++line) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        if (is_separator(trim(text.substr(start, end - start)))) {
            if (cases == number) chosen = {chosen.begin(), text.begin() + start};
            if (++cases == number) std::tie(chosen, first_line) = std::pair(text.substr(end), line);
        }
        start = end + 1;
    }
    if (number > cases || (number == 0 && cases > 1))
        throw InputError(location_,
                         fmt::format("the file has {}{}", counted(cases, "case"),
                                     cases > 1 ? ", separated by '// -----'" : ""),
                         cases > 1 ? fmt::format("choose one with --case N, from 1 to {}", cases)
                                   : "leave --case out");
    return parse(chosen, location_, first_line);
}

std::string MlirFile::with(std::vector<Replacement> replacements) const {
    std::ranges::stable_sort(replacements, {}, [](const Replacement& one) {
        return std::pair(one.first.data(), !one.first.empty());
    });
    std::ifstream file(path_, std::ios::binary);
    const std::string saved(std::istreambuf_iterator<char>(file), {});
    const std::optional<std::vector<std::size_t>> positions = positions_in(saved, *text_);
    const std::string& original = positions ? saved : *text_;
    std::string result;
    std::size_t copied = 0;
    const auto position = [&](const char* at) {
        const auto index = static_cast<std::size_t>(at - text_->data());
        return positions ? (*positions)[index] : index;
    };
    for (const auto& [span, text] : replacements) {
        if (position(span.data()) < copied) continue;
        result.append(original, copied, position(span.data()) - copied).append(text);
        copied = position(span.data() + span.size());
    }
    return result.append(original, copied);
}

}  // namespace aiestall::mlir
