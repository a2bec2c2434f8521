#include "sim/input/graph/design_tree.h"

#include <algorithm>

#include "sim/input/code/code_file.h"
#include "sim/input/common/overlay.h"
#include "sim/input/graph/vitis/aiecst.h"
#include "sim/input/graph/vitis/build_folder.h"
#include "sim/input/graph/yaml/design_reader.h"
#include "sim/support/bundled.h"
#include "sim/support/draft.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& path, std::string_view extension) {
    return fold(path.extension().string()) == extension;
}

fs::path locate_design(const std::string& name) {
    std::error_code ignored;
    const bool exists = fs::exists(name, ignored);
    if (!exists ||
        (fs::is_directory(name, ignored) && !fs::exists(fs::path(name) / "Work", ignored))) {
        if (const auto example = find_bundled(BundledKind::examples, name)) return *example;
    }
    if (exists) return name;
    throw InputError(Location::of_file(name), "there is no such file, and no such example",
                     suggest(fs::path(name).stem().string(), bundled_names(BundledKind::examples),
                             "bundled examples"));
}

VitisBuild load_base(const DesignSource& source, std::vector<std::string>& code_files,
                     Diagnostics& diagnostics) {
    const fs::path path = locate_design(source.design);
    const Location file = Location::of_file(path.string());
    if (source.file_case > 0)
        throw InputError(file, "--case chooses among the cases of an .mlir file", "leave it out");
    if (has_extension(path, ".aiecst"))
        throw InputError(file,
                         "a constraints file has no sizes and no connections, so it is no design",
                         "give it after --constraints or --with");
    const bool device_is_given =
        std::ranges::any_of(source.settings, [](const std::string& setting) {
            return fold(trim(setting.substr(0, setting.find('=')))) == "device";
        });
    std::error_code ignored;
    if (fs::is_directory(path, ignored) || has_extension(path, ".csv") ||
        path.filename().string().ends_with("report.json"))
        return read_vitis_build(path, device_is_given, code_files, diagnostics);
    Node root = load_tree(path, {}, diagnostics);
    if (is_compiler_report(root))
        return read_vitis_build(path, device_is_given, code_files, diagnostics);
    if (!root.is_map()) {
        throw InputError(
            root.where, root.is_absent() ? "the file is empty" : "a design must be a map",
            "it starts with 'version: 1' and 'device: vck190'; see docs/design-file.md");
    }
    return {std::move(root)};
}

void apply_aiecst(Node& root, const fs::path& path, bool moves, Diagnostics& diagnostics) {
    const Node file = load_aiecst(path, diagnostics);
    diagnostics.throw_if_errors();
    // Its names are ADF's, so it takes the design as it stands to resolve them.
    Diagnostics earlier_faults;
    TranslatedConstraints translated =
        translate_aiecst(file, read_design(root, earlier_faults), moves, diagnostics);
    apply_overlay(root, translated.overlay);
    if (translated.constraints.empty()) return;
    std::erase_if(root.children, [](const Node& part) {
        return fold(part.key) == "constraints" && part.is_absent();
    });
    auto list = std::ranges::find(root.children, "constraints",
                                  [](const Node& part) { return fold(part.key); });
    Node& constraints = list != root.children.end()
                            ? *list
                            : draft::add(root, "constraints", draft::list({}, file.where));
    std::ranges::move(translated.constraints, std::back_inserter(constraints.children));
}

}  // namespace

Node load_design_tree(const DesignSource& source, Diagnostics& diagnostics) {
    std::vector<std::string> code_files = source.code_files;
    VitisBuild build = load_base(source, code_files, diagnostics);
    Node& root = build.design;
    for (const fs::path& path : build.constraint_files)
        apply_aiecst(root, path, false, diagnostics);
    for (const std::string& overlay : source.overlays) {
        if (has_extension(overlay, ".aiecst")) {
            apply_aiecst(root, overlay, true, diagnostics);
        } else {
            apply_overlay(root, load_tree(overlay, {}, diagnostics));
        }
    }
    for (const std::string& setting : source.settings) apply_setting(root, setting, diagnostics);
    add_code_files(root, code_files);
    for (const std::string& path : source.constraint_files)
        apply_aiecst(root, path, false, diagnostics);
    return std::move(root);
}

}  // namespace aiestall
