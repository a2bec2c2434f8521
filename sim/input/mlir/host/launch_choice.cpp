#include "sim/input/mlir/host/launch_choice.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/common/fields.h"

namespace aiestall::mlir {
namespace {

const Blocks* innermost_module(const Blocks& region) {
    const Op* only = region.size() == 1 && region.front().ops.size() == 1
                         ? &region.front().ops.front()
                         : nullptr;
    return only != nullptr && only->name == "module" && !only->regions.empty()
               ? innermost_module(only->regions.front())
               : &region;
}

std::vector<const Op*> devices_in(const Blocks& module) {
    std::vector<const Op*> found;
    walk(module, [&](const Op& op) {
        if (op.name != "aie.device") return;
        if (op.regions.size() != 1 || op.arguments().size() != 1 || op.arguments()[0].empty())
            op.malformed("aie.device(npu1) { ... }");
        found.push_back(&op);
    });
    for (const Block& block : module) {
        for (const Op& op : block.ops) {
            if (!found.empty() && op.name.starts_with("aie") && op.name != "aie.device" &&
                op.name != "aiex.scratchpadparameter")
                op.fail(fmt::format("this '{}' stands outside the device", op.spelling),
                        "check the braces before it");
        }
    }
    return found;
}

std::vector<std::string> names_of(const std::vector<const Op*>& ops) {
    std::vector<std::string> names;
    names.reserve(ops.size());
    for (const Op* op : ops)
        names.push_back(op->symbol().empty() ? std::to_string(names.size() + 1)
                                             : std::string(op->symbol()));
    return names;
}

/// The one that is requested; or else `main`, or the first that loads others, or the first.
const Op* choose(const std::vector<const Op*>& ops, const std::string& noun, const Node* requested,
                 const Scope& scope, Diagnostics& diagnostics) {
    const std::vector<std::string> names = names_of(ops);
    const std::string name = requested != nullptr ? read_text(*requested, scope) : "main";
    auto chosen = ops.begin() + (std::ranges::find(names, name) - names.begin());
    if (requested != nullptr && chosen == ops.end())
        throw InputError(requested->where, fmt::format("the file has no {} '{}'", noun, name),
                         suggest(name, names, noun + 's'));
    if (ops.empty()) return nullptr;
    if (chosen == ops.end())
        chosen = std::ranges::find_if(ops, [](const Op* op) { return loads_a_device(*op); });
    const Op* op = chosen != ops.end() ? *chosen : ops.front();
    if (requested == nullptr && ops.size() > 1 && (noun != "device" || !loads_a_device(*op)))
        diagnostics.warn(op->where, "skipped",
                         fmt::format("of the {}s {}, only this one is read", noun, join(names)),
                         fmt::format("choose another with --set select.{}=NAME", noun));
    return op;
}

}  // namespace

LaunchChoice choose_launch(const Blocks& top, const Node* select, Arguments& arguments,
                           std::uint64_t runs, const Scope& scope, Diagnostics& diagnostics) {
    std::optional<Fields> fields;
    if (select != nullptr)
        fields.emplace(*select, "'select'",
                       std::vector<std::string>{"device", "sequence", "configuration"}, scope,
                       diagnostics);
    const auto requested = [&](const char* key) { return fields ? fields->find(key) : nullptr; };

    LaunchChoice choice{&*innermost_module(top)};
    Launch& launch = choice.launch = {
        .devices = devices_in(*choice.module), .arguments = &arguments, .runs = runs};
    launch.device = choose(launch.devices, "device", requested("device"), scope, diagnostics);
    std::vector<const Op*> sequences;
    for (const Block& block :
         launch.device != nullptr ? launch.device->regions.front() : *choice.module) {
        for (const Op& op : block.ops) {
            if (is_host_sequence(op)) sequences.push_back(&op);
        }
    }
    launch.sequence = choose(sequences, "sequence", requested("sequence"), scope, diagnostics);

    ImageBuilder scratch({}, diagnostics);
    const std::vector<Phase> phases = phases_of(scratch, launch);
    const Node* number = requested("configuration");
    choice.phase =
        phases[number != nullptr ? read_integer(*number, scope, {1, std::ssize(phases)}) - 1 : 0];
    if (number != nullptr || (phases.size() == 1 && phases.front().times == 1)) return choice;
    for (const Phase& phase : phases)
        choice.configurations.push_back(
            {phase.device->symbol().empty() ? "main" : std::string(phase.device->symbol()),
             phase.load->where,
             fmt::format("select.configuration={}", choice.configurations.size() + 1),
             phase.times});
    return choice;
}

}  // namespace aiestall::mlir
