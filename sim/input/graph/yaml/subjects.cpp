#include "sim/input/graph/yaml/subjects.h"

#include <algorithm>
#include <set>

#include "sim/support/diagnostics.h"
#include "sim/support/expression.h"
#include "sim/support/wording.h"

namespace aiestall {

Subjects::Subjects(const Design& design) : design_(design) {
    using Kind = Subject::Kind;
    for (std::size_t node = 0; node < design.kernels.size(); ++node) {
        const KernelFunction& function = *design.kernels[node].function;
        by_name_.emplace(design.kernels[node].name,
                         Subject{Kind::kernel, {Terminal::Kind::kernel, node}});
        for (PortIndex index = 0; index <= function.stack_port(); ++index) {
            const Terminal terminal{Terminal::Kind::kernel, node, index};
            const Port* port = design.port(terminal);
            const Subject subject{
                port == nullptr || port->has_memory() ? Kind::memory : Kind::stream, terminal};
            by_name_.emplace(design.name(terminal), subject);
            if (port == nullptr || port->kind == Port::Kind::variable) continue;
            const std::string adf = design.adf_name(terminal);
            by_name_.emplace(adf, subject);
            // The compiler writes `kernel.out[1]` as `kernel/po1` for a constraint from the C++.
            const std::size_t bracket = adf.rfind('[');
            if (port->is_connectable() && bracket != std::string::npos)
                by_name_.emplace(design.kernels[node].name + (port->is_output ? "/po" : "/pi") +
                                     adf.substr(bracket + 1, adf.size() - bracket - 2),
                                 subject);
        }
    }
    for (std::size_t node = 0; node < design.ios.size(); ++node) {
        const Subject io{Kind::io, {Terminal::Kind::io, node}};
        by_name_.emplace(design.ios[node].name, io);
        if (!design.ios[node].instance.empty()) by_instance_.emplace(design.ios[node].instance, io);
    }
    for (std::size_t node = 0; node < design.shared_buffers.size(); ++node) {
        by_name_.emplace(design.shared_buffers[node].name,
                         Subject{Kind::memory, {Terminal::Kind::shared, node}});
    }
    for (const Net& net : design.nets) {
        if (!design.has_dma_fifo(net)) continue;
        for (const std::string& name : design.fifo_names(net))
            by_name_.emplace(name, Subject{Kind::fifo, net.to});
    }
}

std::string Subjects::name_of(const Subject& subject) const {
    const std::size_t node = subject.terminal.node;
    if (subject.kind == Subject::Kind::kernel) return design_.kernels[node].name;
    if (subject.kind == Subject::Kind::fifo)
        return std::ranges::find(design_.nets, subject.terminal, &Net::to)->name + ".fifo";
    return subject.terminal.kind == Terminal::Kind::shared ? design_.shared_buffers[node].name
                                                           : design_.name(subject.terminal);
}

std::optional<Subject> Subjects::kernel_port_across(const std::string& name) const {
    const std::size_t dot = name.rfind('.');
    const std::string port = name.substr(dot + 1);
    const bool sends = port.starts_with("out[");
    if (dot == std::string::npos || (!sends && !port.starts_with("in[")) || !port.ends_with(']') ||
        name.find('*') != std::string::npos || has(name) || !has(name.substr(0, dot)))
        return {};
    Terminal far = find(name.substr(0, dot), {}).front().terminal;
    if (far.kind == Terminal::Kind::kernel) return {};
    const std::size_t bracket = port.find('[');
    std::int64_t left =
        parse_integer(port.substr(bracket + 1, port.size() - bracket - 2)).value_or(-1);
    if (far.kind == Terminal::Kind::shared) {
        const std::vector<SharedPort>& ports = design_.shared_buffers[far.node].ports;
        const auto found = std::ranges::find_if(
            ports, [&](const SharedPort& one) { return one.reads == sends && left-- == 0; });
        if (found == ports.end()) return {};
        far.port = static_cast<PortIndex>(found - ports.begin());
    } else if (left != 0 || design_.ios[far.node].is_input != sends) {
        return {};
    }
    std::vector<Terminal> ends;
    for (const Net& net : design_.nets) {
        if ((sends ? net.from : net.to) == far) ends.push_back(sends ? net.to : net.from);
    }
    const Port* near = ends.size() == 1 ? design_.port(ends.front()) : nullptr;
    return near != nullptr && near->has_memory() ? Subject{Subject::Kind::memory, ends.front()}
                                                 : Subject{Subject::Kind::stream, far};
}

bool Subjects::has(const std::string& name) const {
    const std::string prefix = design_.graph + '.';
    return by_name_.contains(name) || by_instance_.contains(name) ||
           (name.starts_with(prefix) && by_name_.contains(name.substr(prefix.size())));
}

std::vector<Subject> Subjects::find(const std::string& pattern, const Location& where) const {
    if (by_instance_.contains(pattern) && !by_name_.contains(pattern))
        return {by_instance_.at(pattern)};
    const std::string prefix = design_.graph + '.';
    for (const std::string& name :
         {pattern, pattern.starts_with(prefix) ? pattern.substr(prefix.size()) : pattern}) {
        std::set<Subject> found;
        const std::string stem = name.substr(0, name.find('*'));
        for (auto entry = by_name_.lower_bound(stem);
             entry != by_name_.end() && entry->first.starts_with(stem); ++entry) {
            if (matches(name, entry->first)) found.insert(entry->second);
            if (stem == name) break;
        }
        if (!found.empty()) return {found.begin(), found.end()};
    }
    std::vector<std::string> known;
    known.reserve(by_name_.size());
    for (const auto& entry : by_name_)
        known.push_back(pattern.starts_with(prefix) && !entry.first.starts_with(prefix)
                            ? prefix + entry.first
                            : entry.first);
    const std::string bare = pattern.substr(pattern.find('.') + 1);
    throw InputError(where, fmt::format("unknown name '{}'", pattern),
                     by_name_.contains(bare)
                         ? fmt::format("did you mean '{}'? Or give the design graph: {}", bare,
                                       pattern.substr(0, pattern.find('.')))
                         : suggest(pattern, known, "names"));
}

}  // namespace aiestall
