#include "sim/input/graph/listings/linked_kernel.h"

#include <fmt/format.h>

#include "sim/input/code/arguments.h"
#include "sim/input/common/fields.h"
#include "sim/input/common/keywords.h"
#include "sim/input/common/values.h"
#include "sim/kernel/assembly/core_view.h"
#include "sim/support/draft.h"

namespace aiestall {
namespace {

/// Ping, pong and the selector.
constexpr std::size_t kRtpBuffers = 3;

}  // namespace

LinkedKernel read_linked_kernel(const Node& node, const Scope& scope, const Design& design,
                                std::size_t kernel, Diagnostics& diagnostics) {
    Fields fields(node, "a kernel's linked code", keywords::kLinked, scope, diagnostics);
    fields.hand_on({"profile", "branches"});
    const Node* listing = fields.require("listing", "Work/aie/24_0/Release/24_0.lst");
    const Node* system = fields.require("system", "0x38000");
    fields.abandon_if_faulty();
    const assembly::CoreView view(assembly::isa_of(design.device));
    const auto address = [&](const Node& value) {
        return static_cast<std::uint32_t>(
            read_integer(value, scope, {view.first_address(), 2 * view.first_address() - 1}));
    };
    LinkedKernel linked{kernel, node.where, load_code(*listing, scope, design.device), &node,
                        address(*system)};
    const KernelFunction& function = *design.kernels[kernel].function;
    const auto each_port = [&](const char* key, const auto& read) {
        for (const Node& entry : members_of(fields.find(key))) {
            const std::optional<PortIndex> index = function.find_port(entry.key);
            if (!index)
                throw InputError(entry.key_where, fmt::format("unknown port '{}'", entry.key),
                                 suggest(entry.key, names_of(function.ports), "ports"));
            for (const Node& value : draft::each_of(entry.is_absent() ? nullptr : &entry))
                read(*index, value);
        }
    };
    each_port("buffers", [&](PortIndex index, const Node& value) {
        const Port& port = function.ports[index];
        if (!port.has_memory())
            throw InputError(value.where, fmt::format("'{}' has no memory", port.name),
                             "list it under 'streams'");
        assembly::LinkedPort& own = linked.ports[index];
        own.name = port.name;
        own.bytes = port.half_bytes();
        own.is_buffer = port.kind == Port::Kind::buffer;
        own.halves.push_back(address(value));
        own.words.resize(own.halves.size());
        // Either half of a run-time parameter would do, so its selector says ping.
        if (port.kind == Port::Kind::rtp && own.halves.size() == kRtpBuffers)
            own.words.back()[0] = 0;
    });
    const auto with_buffers = [&](PortIndex index, const Node& value) -> assembly::LinkedPort& {
        if (linked.ports.contains(index)) return linked.ports[index];
        throw InputError(
            value.where,
            fmt::format("'{}' has no entry under 'buffers'", function.ports[index].name),
            "add its addresses there");
    };
    each_port("locks", [&](PortIndex index, const Node& value) {
        with_buffers(index, value)
            .locks.push_back(static_cast<unsigned>(read_integer(value, scope, {0, 63})));
    });
    each_port("values", [&](PortIndex index, const Node& value) {
        assembly::LinkedPort& own = with_buffers(index, value);
        const auto offset = static_cast<std::uint32_t>(own.words.front().size() * kWordBytes);
        if (offset >= own.bytes || own.is_buffer)
            throw InputError(value.where, fmt::format("'{}' has no room for this value", own.name),
                             "give the words of a run-time parameter");
        for (std::size_t half = 0; half < std::min(own.words.size(), kRtpBuffers - 1); ++half)
            own.words[half][offset] = read_word(value, scope);
    });
    each_port("streams", [&](PortIndex index, const Node& value) {
        linked.streams[index] = static_cast<unsigned>(read_integer(value, scope, {0, 1}));
    });
    return linked;
}

}  // namespace aiestall
