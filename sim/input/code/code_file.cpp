#include "sim/input/code/code_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/common/values.h"
#include "sim/kernel/assembly/chess/listing.h"
#include "sim/kernel/assembly/peano/readers.h"
#include "sim/support/bundled.h"
#include "sim/support/draft.h"
#include "sim/support/file_cache.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

/// Chess leaves the line map of `24_0.lst` in `24_0.txt`.
assembly::Code read_chess_code(const std::string& text, const std::filesystem::path& path,
                               std::optional<assembly::Isa> wanted) {
    assembly::Code code =
        assembly::read_chess_listing(text, Location::of_file(path.string()), wanted);
    const std::filesystem::path lines = std::filesystem::path(path).replace_extension(".txt");
    if (std::error_code ignored; lines != path && is_regular_file(lines, ignored))
        assembly::add_source_lines(read_text_file(lines), code);
    return code;
}

}  // namespace

CodePointer load_code(const std::filesystem::path& path, const Location& named_at,
                      std::optional<assembly::Isa> wanted) {
    static FileCache<assembly::Code, std::optional<assembly::Isa>> known;
    return known.load(path, wanted, named_at, limits::kCodeBytes, [&](const std::string& bytes) {
        const Location file = Location::of_file(path.string());
        if (assembly::is_elf(bytes)) return assembly::read_elf(bytes, file, wanted);
        const std::string text = text_of(bytes, path, named_at);
        return assembly::is_chess_listing(text) ? read_chess_code(text, path, wanted)
                                                : assembly::read_peano_text(text, file, wanted);
    });
}

CodePointer load_code(const Node& node, const Scope& scope, const Device& device) {
    const std::string name = read_text(node, scope);
    return load_code(own_or_bundled_code(beside(node.where, name), name), node.where,
                     assembly::isa_of(device));
}

GivenCode::GivenCode(const Node* section, const Scope& scope, const Device& device) {
    for (const Node& node : items_of(section)) {
        const CodePointer code = load_code(node, scope, device);
        if (std::ranges::count(files_, code) == 0) files_.push_back(code);
    }
    unused_ = files_;
}

std::vector<CodePointer> GivenCode::with(std::string_view function) const {
    std::vector<CodePointer> found;
    std::ranges::copy_if(files_, std::back_inserter(found), [&](const CodePointer& code) {
        return code->functions.contains(function);
    });
    return found;
}

CodePointer GivenCode::choose(const std::vector<CodePointer>& files, std::string_view function,
                              const Location& where) {
    if (files.empty()) return nullptr;
    if (files.size() > 1)
        throw InputError(
            where,
            fmt::format("both {} and {} have a function '{}'", *files[0]->file.file,
                        *files[1]->file.file, function),
            fmt::format("choose one in an overlay: functions: {{{}: {{code: FILE}}}}", function));
    std::erase(unused_, files.front());
    return files.front();
}

void GivenCode::report_unused(const std::vector<std::string>& wanted,
                              Diagnostics& diagnostics) const {
    for (const CodePointer& code : unused_) {
        std::vector<std::string> names;
        for (const auto& entry : code->functions) names.push_back(entry.first);
        if (std::ranges::find_first_of(names, wanted) != names.end()) {
            diagnostics.warn(
                code->file, "unused_function",
                "this file is not used: its functions have their programs from elsewhere",
                "an overlay's program goes before compiled code");
            continue;
        }
        diagnostics.error(
            code->file,
            fmt::format("this file has none of the design's functions{}{}",
                        wanted.empty() ? "" : ", which are ", join(wanted)),
            fmt::format("it has {}; if a name differs, say so in an overlay: functions: {{NAME: "
                        "{{symbol: {}}}}}",
                        join(names, " and ", 8), names.empty() ? "OTHER" : names.front()));
    }
}

void add_code_files(Node& root, const std::vector<std::string>& paths) {
    if (paths.empty()) return;
    const Location where = Location::of_file("--code");
    const Node* earlier = root.find("code");
    Node files = draft::list({}, where);
    for (const Node& node : items_of(earlier)) files.children.push_back(node);
    for (const std::string& path : paths) files.children.push_back(draft::text(path, where));
    std::erase_if(root.children, [](const Node& part) { return fold(part.key) == "code"; });
    draft::add(root, "code", std::move(files));
}

}  // namespace aiestall
