#include "sim/formats/yaml/design_reader.h"

#include "sim/formats/bundled.h"
#include "sim/formats/yaml/device_reader.h"
#include "sim/formats/yaml/fields.h"
#include "sim/formats/yaml/function_reader.h"
#include "sim/formats/yaml/keywords.h"
#include "sim/formats/yaml/overlay.h"
#include "sim/formats/yaml/sections.h"

namespace aiestall {
namespace {

namespace fs = std::filesystem;

void refuse_foreign(const fs::path& path) {
    const std::string extension = fold(path.extension().string());
    std::error_code ignored;
    const bool from_vitis = extension == ".aiecst" || extension == ".csv" ||
                            path.filename().string().ends_with("report.json") ||
                            fs::is_directory(path, ignored);
    if (!from_vitis && extension != ".mlir") return;
    throw InputError(Location::of_file(path.string()),
                     fmt::format("reading {} is not supported yet",
                                 from_vitis ? "the folders and files of a Vitis build" : "MLIR"),
                     "give a YAML file, as docs/design-file.md describes");
}

fs::path locate_design(const std::string& name) {
    std::error_code ignored;
    const bool exists = fs::exists(name, ignored);
    if (!exists || fs::is_directory(name, ignored)) {
        if (const auto example = find_bundled(Shelf::examples, name)) return *example;
    }
    if (exists) return name;
    throw InputError(Location::of_file(name), "there is no such file, and no such example",
                     suggest(fs::path(name).stem().string(), bundled_names(Shelf::examples),
                             "bundled examples"));
}

// A slip in `--set params.NAME` would otherwise change nothing, and say nothing.
void report_idle_settings(const Node* params, const Scope& scope, Diagnostics& diagnostics) {
    std::vector<std::string> others;
    std::vector<const Node*> idle;
    for (const Node& node : members_of(params)) {
        const bool is_idle = is_in_setting(node.key_where) && !node.is_absent() &&
                             scope.knows(node.key) && !scope.was_used(node.key);
        if (is_idle) {
            idle.push_back(&node);
        } else {
            others.push_back(node.key);
        }
    }
    for (const Node* node : idle) {
        diagnostics.warn(node->key_where, "unused_parameter",
                         fmt::format("nothing uses the parameter '{}'", node->key),
                         suggest(node->key, others, "other parameters"));
    }
}

// A design without DDR need not wait for the memories' files to be read.
bool needs_memories(const Node& root) {
    const Node* hardware = root.find("hardware");
    if (hardware != nullptr && hardware->is_map() && hardware->find("ddr") != nullptr) return true;
    const Node* io = root.find("io");
    return io != nullptr && std::ranges::any_of(io->children, [](const Node& port) {
               const Node* kind = port.is_map() ? port.find("kind") : nullptr;
               return kind != nullptr && !fold(kind->text).ends_with("plio");
           });
}

void read_sections(const Node& root, Design& design, Diagnostics& diagnostics) {
    Scope constants(&Scope::element_types());
    Scope scope(&constants);
    Fields fields(root, "a design", keywords::kDesign, scope, diagnostics);
    const Node* params = fields.find("params");
    define_parameters(params, scope, diagnostics);
    check_version(root, scope);
    design.iterations =
        fields.integer<std::uint64_t>("iterations", {1, 1'000'000'000'000}).value_or(4);
    design.allocator =
        fields.choice<Allocator>("allocator", keywords::kAllocators).value_or(Allocator::spread);

    const Node* device = fields.require("device", "vck190");
    const auto read_hardware = [&](const Node& name, const Node* overrides) {
        return diagnostics.attempt([&] {
            design.device =
                read_device(name, overrides, needs_memories(root), scope, constants, diagnostics);
        });
    };
    // Without its overrides the device still serves to find the rest of the file's faults.
    const bool has_device = device != nullptr && (read_hardware(*device, fields.find("hardware")) ||
                                                  read_hardware(*device, nullptr));
    if (!has_device) return;

    const Reading reading{root, scope, design, diagnostics};
    std::vector<std::string> faulty = read_kernels(reading);
    for (std::string& name : read_io(reading)) faulty.push_back(std::move(name));
    for (std::string& name : read_shared_buffers(reading)) faulty.push_back(std::move(name));
    if (design.kernels.empty() && design.ios.empty()) {
        if (diagnostics.error_count() > 0) return;
        throw InputError(root.where, "the design has no kernels",
                         "add one, as in kernels: {k: {function: copy, tile: [0, 0]}}");
    }
    const Terminals terminals(design, std::move(faulty));
    read_nets(reading, terminals);
    read_placements(reading, terminals);
    if (diagnostics.error_count() == 0) report_idle_settings(params, scope, diagnostics);
    check_parameters(params, scope, diagnostics);
}

}  // namespace

Node load_design_tree(const DesignSource& source, Diagnostics& diagnostics) {
    const fs::path path = locate_design(source.design);
    refuse_foreign(path);
    Node root = load_tree(path, {}, diagnostics);
    if (!root.is_map()) {
        throw InputError(
            root.where, root.is_absent() ? "the file is empty" : "a design must be a map",
            "it starts with 'version: 1' and 'device: vck190'; see docs/design-file.md");
    }
    for (const std::string& overlay : source.overlays) {
        refuse_foreign(overlay);
        apply_overlay(root, load_tree(overlay, {}, diagnostics));
    }
    for (const std::string& setting : source.settings) apply_setting(root, setting, diagnostics);
    return root;
}

Design read_design(const Node& root, Diagnostics& diagnostics) {
    Design design;
    diagnostics.attempt([&] { read_sections(root, design, diagnostics); });
    diagnostics.throw_if_errors();
    return design;
}

}  // namespace aiestall
