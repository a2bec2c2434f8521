#include "sim/input/graph/yaml/design_reader.h"

#include "sim/input/common/device_reader.h"
#include "sim/input/common/fields.h"
#include "sim/input/common/function_reader.h"
#include "sim/input/common/keywords.h"
#include "sim/input/common/overlay.h"
#include "sim/input/graph/assumed_programs.h"
#include "sim/input/graph/floorplan/open_tiles.h"
#include "sim/input/graph/listings/graph_cores.h"
#include "sim/input/graph/multirate.h"
#include "sim/input/graph/yaml/sections.h"
#include "sim/support/bundled.h"

namespace aiestall {
namespace {

bool mentions(const Node& node, const std::string& name) {
    const auto has_it = [&](const std::string& text) {
        return text.find("$(") != std::string::npos && text.find(name) != std::string::npos;
    };
    return has_it(node.text) || has_it(node.key) ||
           std::ranges::any_of(node.children,
                               [&](const Node& child) { return mentions(child, name); });
}

// A slip in a parameter's name would otherwise change nothing, and say nothing. One that only a
// dropped entry uses is no slip, unless it was just set.
void report_idle_parameters(const Node& root, const Node* params, const Scope& scope,
                            Diagnostics& diagnostics) {
    std::vector<std::string> others;
    std::vector<const Node*> idle;
    for (const Node& node : members_of(params)) {
        const bool is_idle = !node.is_absent() && scope.knows(node.key) &&
                             !scope.was_used(node.key) &&
                             (is_in_setting(node.key_where) || !mentions(root, node.key));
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
    if (root.find("external_buffers") != nullptr) return true;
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
    std::vector<LinkedKernel> linked;
    std::vector<std::string> faulty = read_kernels(reading, linked);
    for (std::string& name : read_io(reading)) faulty.push_back(std::move(name));
    for (std::string& name : read_shared_buffers(reading)) faulty.push_back(std::move(name));
    for (std::string& name : read_external_buffers(reading)) faulty.push_back(std::move(name));
    if (design.kernels.empty() && design.ios.empty()) {
        if (diagnostics.error_count() > 0) return;
        throw InputError(root.where, "the design has no kernels",
                         "add one, as in kernels: {k: {function: copy}}");
    }
    design.has_guessed_iterations = fields.find("iterations") == nullptr &&
                                    !design.kernels.empty() && design.kernels.front().system;
    design.graph = fields.read("graph", read_text).value_or(design.graph);
    design.is_partial = fields.flag("partial");
    const bool knows_every_name = faulty.empty();
    const Terminals terminals(design, std::move(faulty));
    read_nets(reading, terminals);
    if (diagnostics.error_count() == 0) infer_repeats(design, diagnostics);
    check_programs(design, diagnostics);
    diagnostics.attempt([&] { read_host(reading); });
    read_placements(reading, terminals);
    read_reservations(reading);
    if (knows_every_name) diagnostics.attempt([&] { read_constraints(reading); });
    if (diagnostics.error_count() == 0)
        compile_cores(linked, fields.find("functions"), scope, design, diagnostics);
    if (diagnostics.error_count() == 0) assume_programs(design, diagnostics);
    if (diagnostics.error_count() == 0) report_idle_parameters(root, params, scope, diagnostics);
    check_parameters(params, scope, diagnostics);
}

}  // namespace

Design read_design(const Node& root, Diagnostics& diagnostics) {
    Design design = read_open_design(root, diagnostics);
    diagnostics.attempt([&] { fill_open_tiles(design); });
    diagnostics.throw_if_errors();
    return design;
}

Design read_open_design(const Node& root, Diagnostics& diagnostics) {
    Design design;
    diagnostics.attempt([&] { read_sections(root, design, diagnostics); });
    diagnostics.throw_if_errors();
    return design;
}

}  // namespace aiestall
