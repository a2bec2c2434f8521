#include "sim/input/code/graph_function.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/code/arguments.h"
#include "sim/input/code/settlements.h"
#include "sim/input/common/values.h"
#include "sim/kernel/assembly/function_writer.h"

namespace aiestall {
namespace {

using assembly::Area;
using assembly::StreamEndKind;

/// The ports with memory are the pointer arguments, in order, unless `arguments` names any.
assembly::CallRequest request_for(const KernelFunction& function, const Node& definition,
                                  const Scope& scope, assembly::Isa isa) {
    assembly::CallRequest request;
    std::vector<std::string> names;
    for (const Port& port : function.ports) {
        if (!port.has_memory()) continue;
        names.push_back(port.name);
        request.buffers.push_back({.name = port.name, .bytes = port.half_bytes()});
    }
    std::vector<ArgumentEntry> numbers;
    for (const ArgumentEntry& entry : read_argument_entries(definition.find("arguments"))) {
        const std::string text = read_text(*entry.value, scope);
        const std::size_t buffer = std::ranges::find(names, text) - names.begin();
        const bool is_pointer_register =
            entry.place.id != assembly::reg::untracked && entry.place.id >= assembly::reg::p;
        if (!entry.word && buffer < names.size()) {
            request.arguments[entry.place] = {buffer, 0};
        } else if (!entry.word && is_pointer_register) {
            throw InputError(entry.value->where, fmt::format("unknown port '{}'", text),
                             suggest(text, names, "ports with memory"));
        } else {
            numbers.push_back(entry);
        }
    }
    if (request.arguments.empty()) {
        assembly::CallingConvention convention(isa);
        for (std::size_t buffer = 0; buffer < names.size(); ++buffer)
            request.arguments[convention.next(true)] = {buffer, 0};
    }
    for (const ArgumentEntry& entry : numbers) apply_argument(entry, scope, request);
    // So that a use of one of the others can be told from an address that is data.
    for (assembly::Register pointer = 0; pointer < assembly::kPointerArguments; ++pointer) {
        const assembly::ArgumentPlace place{
            static_cast<assembly::Register>(assembly::reg::p + pointer)};
        if (request.arguments.insert({place, {request.buffers.size(), 0}}).second)
            request.buffers.push_back({Area::Kind::unplaced, place.name()});
    }
    return request;
}

void refuse_unbound_pointers(const assembly::CallRequest& request,
                             const assembly::CallRecord& record, const Location& where) {
    const auto uses = std::span(record.profile.uses).last(request.buffers.size());
    for (std::size_t index = 0; index < uses.size(); ++index) {
        const Area& buffer = request.buffers[index];
        if (buffer.kind == Area::Kind::unplaced && uses[index].is_used())
            throw InputError(
                where,
                fmt::format("the code of '{}' uses the pointer {}, and no port is bound to it",
                            request.function, buffer.name),
                fmt::format("add its port, or bind one: arguments: {{{}: PORT}}", buffer.name));
    }
}

PortIndex stream_port(const KernelFunction& function, StreamEndKind kind, const Location& where) {
    const bool is_cascade = assembly::is_cascade(kind);
    const bool is_output = assembly::is_output(kind);
    int before = static_cast<int>(assembly::stream_number(kind));
    const auto port = std::ranges::find_if(function.ports, [&](const Port& one) {
        return one.kind == (is_cascade ? Port::Kind::cascade : Port::Kind::stream) &&
               one.is_output == is_output && before-- == 0;
    });
    if (port != function.ports.end()) return static_cast<PortIndex>(port - function.ports.begin());
    const char* what = is_cascade ? "cascade" : "stream";
    throw InputError(where,
                     fmt::format("the code of '{}' {} a {}, and has no port for it",
                                 function.body.name, is_output ? "writes" : "reads", what),
                     fmt::format("add one of kind {}put_{}", is_output ? "out" : "in", what));
}

}  // namespace

std::set<std::string> compile_for_graph(const CodePointer& code, const std::string& symbol,
                                        const Node& definition, const Node* functions,
                                        const Scope& scope, KernelFunction& function,
                                        Diagnostics& diagnostics) {
    const Location& where = definition.where;
    const Node* named = definition.find("symbol");
    std::ignore = assembly::find_function(*code, symbol, named != nullptr ? named->where : where);
    if (const auto port = std::ranges::find(function.ports, true, &Port::async);
        port != function.ports.end())
        throw InputError(
            port->where,
            fmt::format("'{}' is async, and compiled code cannot take its locks", port->name),
            "leave 'async' out, or give the function a 'program'");
    assembly::CallRequest request = request_for(function, definition, scope, code->isa);
    request.function = symbol;
    request.settlements = read_settlements(&definition, functions, *code, scope);
    const assembly::CompiledCall call = assembly::interpret_call(code, request);
    const assembly::CallRecord& record = *call.record;
    refuse_unbound_pointers(request, record, where);

    // A graph has no place for the data that a linker would have put beside the buffers.
    std::vector<Area> areas = record.areas;
    for (Area& area : areas) {
        if (area.kind > Area::Kind::stack) area.kind = Area::Kind::unplaced;
    }
    const std::string key = definition.key.empty() ? symbol : definition.key;
    for (Diagnostic& warning : record.lost ? warnings_about(call, key)
                                           : warnings_about({symbol, "functions." + key, *code,
                                                             call.shift, record.profile, areas}))
        diagnostics.add(std::move(warning));
    warn_of_unused_branches(&definition, record.profile.settled, diagnostics);
    function.is_assumed = record.lost.has_value();
    if (function.is_assumed) {
        function.body.length = Certainty::unknown;
        return {};
    }

    assembly::FunctionWriter writer(function.body.name, code);
    writer.add_unknowns(record.profile);
    writer.add(
        record.trace, areas, call.shift,
        {[&](const Area& area) {
             return assembly::PortPlace{area.kind == Area::Kind::stack
                                            ? function.stack_port()
                                            : *function.find_port(area.name)};
         },
         [&](StreamEndKind kind) { return stream_port(function, kind, where); },
         [&](const assembly::LockOperation&) -> PortIndex {
             throw InputError(
                 where,
                 fmt::format(
                     "the code of '{}' takes locks by their numbers, which a graph does not fix",
                     symbol),
                 "give the kernel that the locks surround, or run the MLIR design");
         }});
    function.body = writer.finish();
    return record.profile.settled;
}

}  // namespace aiestall
