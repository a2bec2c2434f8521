#include "sim/input/graph/yaml/terminals.h"

namespace aiestall {

Terminals::Terminals(const Design& design, std::vector<std::string> faulty)
    : design_(design), faulty_(std::move(faulty)) {
    for (const KernelNode& kernel : design.kernels) kernels_.emplace(kernel.name, kernels_.size());
    const auto add = [&](Terminal terminal) { others_.emplace(design.name(terminal), terminal); };
    for (std::size_t node = 0; node < design.ios.size(); ++node) add({Terminal::Kind::io, node});
    for (std::size_t node = 0; node < design.shared_buffers.size(); ++node) {
        for (std::size_t port = 0; port <= design.shared_buffers[node].ports.size(); ++port)
            add({Terminal::Kind::shared, node, static_cast<PortIndex>(port)});
    }
}

bool Terminals::is_faulty(const std::string& name) const {
    // An entry whose `for` failed is known only by its pattern.
    return std::ranges::any_of(faulty_, [&](const std::string& faulty) {
        const std::size_t pattern = faulty.find("$(");
        return pattern == std::string::npos ? name == faulty
                                            : name.starts_with(faulty.substr(0, pattern));
    });
}

Terminal Terminals::find(const std::string& name, const Location& where) const {
    if (const auto other = others_.find(name); other != others_.end()) return other->second;
    const std::size_t dot = name.rfind('.');
    const std::string owner = name.substr(0, dot);
    const std::string member = dot == std::string::npos ? "" : name.substr(dot + 1);

    if (const auto kernel = kernels_.find(owner); kernel != kernels_.end()) {
        const KernelFunction& function = *design_.kernels[kernel->second].function;
        const auto port = member == "system" ? function.stack_port() : function.find_port(member);
        if (port) return {Terminal::Kind::kernel, kernel->second, *port};
        std::vector<std::string> ports;
        for (const Port& known : function.ports) ports.push_back(owner + '.' + known.name);
        if (member == "stack" || member == "heap") ports = {owner + ".system"};
        const std::string close = nearest(member, names_of(function.ports));
        throw InputError(where,
                         member.empty()
                             ? fmt::format("'{}' is a kernel, not one of its ports", name)
                             : fmt::format("kernel '{}' has no port '{}'", owner, member),
                         close.empty() ? "it has: " + join(ports, ", ")
                                       : fmt::format("did you mean '{}.{}'?", owner, close));
    }
    if (is_faulty(name) || is_faulty(owner)) throw InputError();

    std::vector<std::string> known;
    known.reserve(others_.size());
    for (const auto& other : others_) known.push_back(other.first);
    for (const KernelNode& kernel : design_.kernels) {
        for (const Port& port : kernel.function->ports)
            known.push_back(kernel.name + '.' + port.name);
        known.push_back(kernel.name + ".system");
    }
    throw InputError(where, fmt::format("unknown name '{}'", name), suggest(name, known, "names"));
}

}  // namespace aiestall
