#include "sim/kernel/language/library_program.h"

#include <set>

#include "sim/support/diagnostics.h"
#include "sim/support/wording.h"

namespace aiestall {

namespace {

/// Pairs two ports of one kind and direction where neither side has another without a partner.
void pair_the_only_ones_left(const KernelFunction& own, const KernelFunction& model,
                             std::map<std::string, PortIndex>& own_by_model_name) {
    using Sort = std::pair<decltype(Port::kind), bool>;
    std::map<Sort, std::vector<std::string>> theirs;
    std::set<PortIndex> paired;
    for (const Port& port : model.ports) {
        if (const auto found = own_by_model_name.find(port.name); found != own_by_model_name.end())
            paired.insert(found->second);
        else if (port.is_connectable())
            theirs[{port.kind, port.is_output}].push_back(port.name);
    }
    std::map<Sort, std::vector<PortIndex>> mine;
    for (const Port& port : own.ports) {
        const PortIndex index = *own.find_port(port.name);
        if (!paired.contains(index)) mine[{port.kind, port.is_output}].push_back(index);
    }
    for (const auto& [sort, names] : theirs) {
        if (names.size() == 1 && mine[sort].size() == 1)
            own_by_model_name[names.front()] = mine[sort].front();
    }
}

}  // namespace

KernelFunction like(const KernelFunction& own, const KernelFunction& model,
                    const std::map<std::string, std::string>& renames, const Location& where) {
    KernelFunction result{own.ports, model.body};
    result.body.name = own.body.name;
    std::map<std::string, PortIndex> own_by_model_name;
    for (std::size_t index = 0; index < own.ports.size(); ++index) {
        if (!renames.contains(own.ports[index].name))
            own_by_model_name[own.ports[index].name] = static_cast<PortIndex>(index);
    }
    for (const auto& [mine, theirs] : renames) {
        if (!own.find_port(mine))
            throw InputError(where, fmt::format("the kernel has no port '{}'", mine),
                             suggest(mine, names_of(own.ports), "ports"));
        if (!model.find_port(theirs))
            throw InputError(where, fmt::format("'{}' has no port '{}'", model.body.name, theirs),
                             suggest(theirs, names_of(model.ports), "ports"));
        own_by_model_name[theirs] = *own.find_port(mine);
    }
    pair_the_only_ones_left(own, model, own_by_model_name);
    std::vector<PortIndex> moved_to;
    for (const Port& port : model.ports) {
        const auto found = own_by_model_name.find(port.name);
        if (found == own_by_model_name.end()) {
            if (port.is_connectable()) {
                throw InputError(
                    where,
                    fmt::format("no port of the kernel stands for '{}' of '{}'", port.name,
                                model.body.name),
                    fmt::format("pair them under 'ports', as in {{{}: {}}}",
                                own.ports.empty() ? "mine" : own.ports.front().name, port.name));
            }
            moved_to.push_back(result.stack_port());
            result.ports.push_back(port);
            continue;
        }
        Port& mine = result.ports[found->second];
        const bool holds_a_table = mine.has_memory() && !port.is_connectable();
        if (!holds_a_table && (mine.kind != port.kind || mine.is_output != port.is_output)) {
            throw InputError(where,
                             fmt::format("'{}' is not the same kind of port as '{}' of '{}'",
                                         mine.name, port.name, model.body.name),
                             "pair inputs with inputs, and buffers with buffers");
        }
        mine.circular = port.circular;
        mine.async = port.async;
        moved_to.push_back(found->second);
    }
    moved_to.push_back(result.stack_port());
    for (Pointer& pointer : result.body.pointers) pointer.port = moved_to[pointer.port];
    for (Instruction& instruction : result.body.code) {
        if (instruction.acquires) instruction.acquires = moved_to[*instruction.acquires];
        if (instruction.releases) instruction.releases = moved_to[*instruction.releases];
        for (StreamOp& op : instruction.stream_ops) op.port = moved_to[op.port];
    }
    return result;
}

}  // namespace aiestall
