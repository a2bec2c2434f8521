#include "sim/input/graph/design_tree.h"

#include <algorithm>

#include "sim/input/code/code_file.h"
#include "sim/input/common/overlay.h"
#include "sim/input/graph/vitis/aiecst.h"
#include "sim/input/graph/vitis/build_folder.h"
#include "sim/input/graph/yaml/design_reader.h"
#include "sim/support/bundled.h"
#include "sim/support/draft.h"
#include "sim/support/file_snapshot.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

namespace fs = std::filesystem;

fs::path locate_design(const std::string& name) {
    std::error_code ignored;
    const bool exists = FileSnapshot::has(name) || fs::exists(name, ignored);
    // A folder that holds no build, such as that of an example's results, cannot be what is meant.
    if (!exists || (fs::is_directory(name, ignored) && !holds_a_build(name))) {
        if (const auto example = find_bundled(BundledKind::examples, name)) return *example;
    }
    if (exists) return name;
    throw InputError(Location::of_file(name), "there is no such file, and no such example",
                     suggest(fs::path(name).stem().string(), bundled_names(BundledKind::examples),
                             "bundled examples"));
}

VitisBuild load_base(const DesignSource& source, std::vector<std::string>& code_files,
                     Diagnostics& diagnostics) {
    if (source.text) return {parse_json(*source.text, Location::of_file(source.design))};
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

/// A design with its overlays. The rules of its constraint files outlast a later list of
/// `constraints`, though not a `null`.
class Layers {
public:
    Layers(Node design, Diagnostics& diagnostics)
        : root(std::move(design)), diagnostics_(diagnostics) {}

    void add_overlay(const std::string& path) {
        apply_overlay(root, load_tree(path, {}, diagnostics_));
        restore_rules();
    }
    void add_setting(const std::string& setting) {
        apply_setting(root, setting, diagnostics_);
        restore_rules();
    }
    /// Its names are ADF's, and are looked up in the design `named`.
    void add_aiecst(const fs::path& path, bool moves, const Node& named) {
        const Node file = load_aiecst(path, diagnostics_);
        diagnostics_.throw_if_errors();
        Diagnostics earlier_faults;
        const TranslatedConstraints translated =
            translate_aiecst(file, read_open_design(named, earlier_faults), moves, diagnostics_);
        apply_overlay(root, translated.overlay);
        if (translated.constraints.empty()) return;
        std::erase_if(root.children, [](const Node& part) {
            return fold(part.key) == "constraints" && part.is_absent();
        });
        if (constraints() == nullptr) draft::add(root, "constraints", draft::list({}, file.where));
        for (std::vector<Node>* list : {&constraints()->children, &rules_})
            list->insert(list->end(), translated.constraints.begin(), translated.constraints.end());
    }

    Node root;

private:
    Node* constraints() {
        const auto found = std::ranges::find(root.children, "constraints",
                                             [](const Node& part) { return fold(part.key); });
        return found != root.children.end() && !found->is_absent() ? &*found : nullptr;
    }
    void restore_rules() {
        Node* list = constraints();
        if (list == nullptr) rules_.clear();
        if (rules_.empty() || !list->is_list() ||
            std::ranges::any_of(list->children, [&](const Node& rule) {
                return rule.where.file == rules_.back().where.file;
            }))
            return;
        list->children.insert(list->children.begin(), rules_.begin(), rules_.end());
    }

    Diagnostics& diagnostics_;
    std::vector<Node> rules_;
};

/// `root` as the overlays in YAML from `first` on and the settings will leave it.
Node as_it_will_be(Node root, const DesignSource& source, std::size_t first) {
    Diagnostics heard_later;
    Layers layers(std::move(root), heard_later);
    for (const std::string& overlay : std::span(source.overlays).subspan(first)) {
        if (!has_extension(overlay, ".aiecst")) layers.add_overlay(overlay);
    }
    for (const std::string& setting : source.settings) layers.add_setting(setting);
    return std::move(layers.root);
}

}  // namespace

Node load_design_tree(const DesignSource& source, Diagnostics& diagnostics) {
    std::vector<std::string> code_files = source.code_files;
    VitisBuild build = load_base(source, code_files, diagnostics);
    Layers layers(std::move(build.design), diagnostics);
    for (const fs::path& path : build.constraint_files) layers.add_aiecst(path, false, layers.root);
    for (std::size_t index = 0; index < source.overlays.size(); ++index) {
        const std::string& overlay = source.overlays[index];
        if (has_extension(overlay, ".aiecst")) {
            layers.add_aiecst(overlay, true, as_it_will_be(layers.root, source, index));
        } else {
            layers.add_overlay(overlay);
        }
    }
    source.after_overlays([&](const std::string& setting) { layers.add_setting(setting); },
                          [&](const std::string& overlay) {
                              has_extension(overlay, ".aiecst")
                                  ? layers.add_aiecst(overlay, true, layers.root)
                                  : layers.add_overlay(overlay);
                          });
    add_code_files(layers.root, code_files);
    for (const std::string& path : source.constraint_files)
        layers.add_aiecst(path, false, layers.root);
    return std::move(layers.root);
}

}  // namespace aiestall
