#include "sim/input/common/entries.h"
#include "sim/input/common/fields.h"
#include "sim/input/common/function_reader.h"
#include "sim/input/common/keywords.h"
#include "sim/input/graph/yaml/sections.h"
#include "sim/kernel/language/access_check.h"
#include "sim/support/expression.h"

namespace aiestall {

namespace {

double read_runtime(const Node& node, const Scope& scope) {
    const std::optional<double> ratio = parse_real(read_text(node, scope));
    if (ratio && *ratio > 0 && *ratio <= 1) return *ratio;
    throw InputError(node.where, "'runtime' is out of range",
                     "give the share of a core that the kernel needs: above 0, and at most 1");
}

void read_imported_facts(Fields& fields, const Scope& scope, const Device& device,
                         KernelNode& kernel, Diagnostics& diagnostics) {
    kernel.is_idle = fields.flag("idle");
    if (const Node* node = fields.find("profiled")) {
        Fields counts(*node, "what a profile has counted", keywords::kProfiled, scope, diagnostics);
        const auto count = [&](const char* key) {
            counts.require(key, "1");
            return counts.integer<std::uint64_t>(key, {1, INT64_MAX}).value_or(1);
        };
        kernel.profiled = {count("calls"), count("bundles"), count("cycles")};
    }
    kernel.length = fields.integer<std::uint64_t>("length", {0, 1'000'000'000'000}).value_or(0);
    for (const Node& port : members_of(fields.find("buffer_names"))) {
        for (const Node& name : items_of(&port))
            kernel.buffer_names[port.key].push_back(read_text(name, scope));
    }
    // A heap that is given makes system memory as large as its parts.
    if (fields.find("heap") == nullptr) kernel.system = fields.integer("system", {0, 1 << 24});
    if (kernel.system && fields.find("stack") == nullptr)
        kernel.stack =
            std::min(kernel.stack, *kernel.system - std::min(*kernel.system, device.sync_bytes));
}

}  // namespace

std::vector<std::string> read_kernels(const Reading& reading, std::vector<LinkedKernel>& linked) {
    constexpr Bytes kDefaultSize = 1024;
    constexpr Range kSizes{0, 1 << 24};
    Design& design = reading.design;
    Diagnostics& diagnostics = reading.diagnostics;
    FunctionReader functions(reading.root.find("functions"), reading.scope, design.device,
                             diagnostics,
                             GivenCode(reading.root.find("code"), reading.scope, design.device));

    std::map<Tile, bool> idle_tiles;

    const auto read_kernel = [&](const Entry& entry) {
        if (design.device.columns == 0) {
            throw InputError(
                entry.node.key_where,
                fmt::format("{} has no array to run '{}'", design.device.name, entry.name),
                "it takes only ddr_master io");
        }
        Fields fields(entry.node, "a kernel", keywords::kKernel, entry.scope, diagnostics);
        fields.hand_on({"program", "ports"});
        if (entry.node.find("function") == nullptr && entry.node.find("tile") == nullptr &&
            !design.kernels.empty()) {
            throw InputError(
                entry.node.key_where,
                fmt::format("there is no kernel '{}' to change, and a new one needs a 'function'",
                            entry.name),
                suggest(entry.name, names_of(design.kernels), "kernels"));
        }
        fields.require("function", "vector_add");
        if (fields.find("linked") != nullptr) fields.require("tile", "[0, 0]");
        KernelNode kernel{entry.name, entry.node.key_where};
        kernel.is_open = fields.find("tile") == nullptr;
        kernel.tile =
            fields.tile("tile", design.device).value_or(Tile{kernel.is_open ? kOpenColumn : 0});
        kernel.runtime = fields.read("runtime", read_runtime);
        kernel.has_given_repeat = fields.find("repeat") != nullptr;
        kernel.repeat = fields.integer("repeat", {1, 1'000'000}).value_or(1);
        kernel.stack = fields.integer("stack", kSizes).value_or(kDefaultSize);
        kernel.heap = fields.integer("heap", kSizes).value_or(kDefaultSize);
        read_imported_facts(fields, entry.scope, design.device, kernel, diagnostics);
        kernel.function = fields
                              .read("function",
                                    [&](const Node& /*name*/, const Scope& scope) {
                                        return functions.for_kernel(entry.node, scope);
                                    })
                              .value_or(nullptr);
        // Its ports are known, so the nets can be checked even if something else is wrong.
        if (!kernel.function) throw InputError();
        design.kernels.push_back(kernel);
        if (const Node* node = fields.find("linked"))
            diagnostics.attempt([&] {
                linked.push_back(read_linked_kernel(*node, entry.scope, design,
                                                    design.kernels.size() - 1, diagnostics));
            });
        if (const auto [other, is_new] = idle_tiles.try_emplace(kernel.tile, kernel.is_idle);
            !kernel.is_open && other->second != kernel.is_idle)
            diagnostics.error(kernel.where,
                              fmt::format("'{}' shares its core with a kernel that is {}",
                                          kernel.name, other->second ? "idle" : "not idle"),
                              "a core runs all of its kernels, or none");
    };
    std::vector<std::string> faulty =
        read_entries(reading.root.find("kernels"), false, reading.scope, diagnostics, read_kernel);
    // A routine in a listing gets its `cycles` under `functions` too.
    for (const LinkedKernel& kernel : linked) {
        for (const auto& routine : kernel.code->functions) functions.note_routine(routine.first);
    }
    functions.check_unused();
    return faulty;
}

void check_programs(const Design& design, Diagnostics& diagnostics) {
    std::set<std::tuple<const KernelFunction*, Bytes, std::uint64_t>> checked;
    for (const KernelNode& kernel : design.kernels) {
        const std::uint64_t calls = design.iterations * kernel.repeat;
        if (!checked.emplace(kernel.function.get(), kernel.stack, calls).second) continue;
        const std::string outer_note = diagnostics.set_note(
            fmt::format("in kernel '{}', at {}", kernel.name, kernel.where.text()));
        diagnostics.attempt([&] {
            check_accesses(*kernel.function, design.device, kernel.stack, calls, diagnostics);
        });
        diagnostics.set_note(outer_note);
    }
}

}  // namespace aiestall
