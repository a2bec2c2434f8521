#include "sim/input/mlir/evaluate/external_functions.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/common/fields.h"
#include "sim/input/common/overlay.h"
#include "sim/kernel/language/access_check.h"
#include "sim/kernel/language/operation.h"
#include "sim/kernel/language/plain_pass.h"
#include "sim/support/bundled.h"
#include "sim/support/draft.h"

namespace aiestall::mlir {
namespace {

std::string argument_name(std::size_t index) { return fmt::format("arg{}", index); }

Bytes port_bytes(const CallSite::Argument& argument) {
    return std::min<Bytes>(argument.bytes, kMaxPointerStep);
}

bool uses_stream(const Function& body, std::size_t port) {
    return std::ranges::any_of(body.code, [&](const Instruction& instruction) {
        return std::ranges::count(instruction.stream_ops, port, &StreamOp::port) > 0;
    });
}

/// Which argument each port with memory stands for: as `ports` has it, and the rest in order.
std::map<std::string, std::size_t> match_arguments(const KernelFunction& function,
                                                   const CallSite& site, const Node& entry,
                                                   const Scope& scope) {
    std::map<std::string, std::size_t> matches;
    std::vector<std::string> open;
    for (std::size_t index = 0; index < site.arguments.size(); ++index)
        open.push_back(argument_name(index));
    const std::vector<std::string> all = open;
    const auto match = [&](const std::string& port, const std::string& argument) {
        matches[port] = std::ranges::find(all, argument) - all.begin();
        std::erase(open, argument);
    };
    for (const Node& pair :
         members_of(entry.find("like") != nullptr ? entry.find("ports") : nullptr)) {
        const std::string port = read_text(pair, scope);
        if (std::ranges::count(all, pair.key) == 0)
            throw InputError(pair.key_where,
                             fmt::format("'{}' has no memref '{}'", site.function, pair.key),
                             suggest(pair.key, all, "memrefs"));
        if (!function.find_port(port))
            throw InputError(pair.where, fmt::format("unknown port '{}'", port),
                             suggest(port, names_of(function.ports), "ports"));
        match(port, pair.key);
    }
    for (const Port& port : function.ports) {
        if (port.async)
            throw InputError(entry.where,
                             fmt::format("the port '{}' takes its own locks", port.name),
                             "in MLIR the core's body does that");
        if (!port.has_memory() || matches.contains(port.name)) continue;
        if (open.empty())
            throw InputError(
                entry.where,
                fmt::format("'{}' has no memref left for the port '{}'", site.function, port.name),
                fmt::format("it is called with {}; its other memory is 'stack'",
                            counted(all.size(), "memref")));
        match(port.name, std::string(open.front()));
    }
    return matches;
}

}  // namespace

bool gives_program(const Node* entry) {
    return entry != nullptr &&
           std::ranges::any_of(std::array{"program", "like", "cycles"},
                               [&](const char* key) { return entry->find(key) != nullptr; });
}

ExternalFunctions::ExternalFunctions(ImageBuilder& builder, const Node& overlay, const Scope& scope)
    : builder_(builder), overlay_(overlay), scope_(scope) {}

ExternalFunctions::Entries ExternalFunctions::entries_for(const CallSite& site) const {
    Entries entries;
    for (const char* section : {"functions", "kernels"}) {
        for (const Node& entry : members_of(overlay_.find(section))) {
            if (!entry.is_absent() &&
                matches(entry.key,
                        section[0] == 'f' ? std::string(site.function) : site.kernel_name()))
                entries.push_back(&entry);
        }
    }
    return entries;
}

const Node* ExternalFunctions::entry_for(std::string_view function, Tile tile) {
    const CallSite site{function, tile, builder_.name_of(tile)};
    const Entries entries = entries_for(site);
    called_.insert({std::string(function), site.kernel_name()});
    if (function != kOwnCode) functions_.emplace(function);
    used_.insert(entries.begin(), entries.end());
    if (entries.empty()) return nullptr;
    if (!gives_program(entries.back())) {
        const std::vector<std::string> keys{"description", "code",   "symbol",  "arguments",
                                            "branches",    "cycles", "program", "like"};
        const Fields fields(*entries.back(), "a function of compiled code", keys, scope_,
                            builder_.diagnostics);
        fields.hand_on(keys);
        fields.abandon_if_faulty();
    }
    return entries.back();
}

void ExternalFunctions::note_routine(const std::string& name) {
    for (const Node& entry : members_of(overlay_.find("functions"))) {
        if (matches(entry.key, name)) used_.insert(&entry);
    }
}

KernelFunction ExternalFunctions::from_program(const CallSite& site, const Node& entry,
                                               Diagnostics& diagnostics) const {
    const Location& where = entry.where;
    Node definition = draft::map({}, where);
    Node& ports = draft::section(definition, "ports");
    const auto add_port = [&](const std::string& name, const std::string& kind) -> Node& {
        return draft::add(ports, name, draft::map({{"kind", draft::text(kind, where)}}, where));
    };
    // An entry that declares ports names the arguments itself.
    for (std::size_t index = 0; index < site.arguments.size() && entry.find("ports") == nullptr;
         ++index)
        draft::add(add_port(argument_name(index), "table"), "bytes",
                   draft::number(port_bytes(site.arguments[index]), where));
    for (const std::string way : {"in", "out"}) {
        if (entry.find("ports") != nullptr || entry.find("cycles") != nullptr) break;
        for (unsigned number = 0; number < builder_.image.device.core_stream_ports; ++number)
            add_port(fmt::format("stream_{}{}", way, number), way + "put_stream");
        add_port("cascade_" + way, way + "put_cascade");
    }
    Node own = entry;
    std::erase_if(own.children, [](const Node& member) { return fold(member.key) == "args"; });
    merge_entry(definition, own);
    const Node functions = draft::map({{"f", definition}}, where);
    return *FunctionReader(&functions, scope_, builder_.image.device, diagnostics)
                .instantiate(draft::text("f", where), entry.find("args"), scope_);
}

KernelFunction ExternalFunctions::from_model(const CallSite& site, const Node& entry,
                                             Diagnostics& diagnostics) const {
    const Node& model = *entry.find("like");
    Node args = entry.find("args") != nullptr ? *entry.find("args") : draft::map({}, entry.where);
    // A library function of `n` elements is as long as the first argument, unless it is told
    // otherwise.
    const auto path = find_bundled(BundledKind::functions, read_text(model, scope_));
    const Node library = path ? load_tree(*path, model.where, diagnostics) : Node{};
    const Node* params = library.is_map() ? library.find("params") : nullptr;
    if (params != nullptr && params->find("n") != nullptr && params->find("type") != nullptr &&
        args.is_map() && args.find("n") == nullptr && !site.arguments.empty()) {
        const Node* type = args.find("type") != nullptr ? args.find("type") : params->find("type");
        draft::add(args, "n",
                   draft::number(site.arguments.front().bytes /
                                     std::max<std::int64_t>(read_parameter(*type, scope_), 1),
                                 entry.where));
    }
    return *FunctionReader(overlay_.find("functions"), scope_, builder_.image.device, diagnostics)
                .instantiate(model, &args, scope_);
}

KernelFunction ExternalFunctions::guess(const CallSite& site) const {
    auto function = std::make_shared<KernelFunction>();
    function->is_assumed = true;
    for (const CallSite::Argument& argument : site.arguments) {
        const std::string name = argument_name(function->ports.size());
        function->body.pointers.push_back({name, function->stack_port()});
        function->ports.push_back(
            {.name = name, .is_output = argument.is_output, .bytes = port_bytes(argument)});
    }
    // Where nothing shows which is the result, it is the last, as in most kernels.
    if (site.arguments.size() > 1 && std::ranges::none_of(function->ports, &Port::is_output))
        function->ports.back().is_output = true;
    return with_plain_pass(*function, builder_.image.device,
                           std::vector<PortTraffic>(function->ports.size()));
}

ExternalFunction ExternalFunctions::bind(KernelFunction& function, const CallSite& site,
                                         const Node& entry, Diagnostics& diagnostics) const {
    const std::map<std::string, std::size_t> arguments =
        match_arguments(function, site, entry, scope_);
    ExternalFunction bound{.is_assumed = function.is_assumed};
    std::map<std::pair<Port::Kind, bool>, unsigned> numbers;
    for (Port& port : function.ports) {
        ExternalFunction::Use& use = bound.ports.emplace_back();
        if (port.has_memory()) {
            use.argument = arguments.at(port.name);
            port.bytes = site.arguments[*use.argument].bytes;
            port.margin = 0;
            continue;
        }
        const StreamEnd end{
            {},
            port.kind == Port::Kind::stream ? StreamEnd::Kind::core : StreamEnd::Kind::cascade,
            numbers[{port.kind, port.is_output}]++,
            port.is_output};
        if (uses_stream(function.body, bound.ports.size() - 1)) use.stream = end;
    }
    check_accesses(function, builder_.image.device, site.stack_bytes, kEndless, diagnostics);
    return bound;
}

const ExternalFunction& ExternalFunctions::program_for(const CallSite& site, const Op& op) {
    const Entries entries =
        gives_program(entry_for(site.function, site.tile)) ? entries_for(site) : Entries();
    const auto [known, is_new] =
        known_.try_emplace({site.function, entries, site.stack_bytes, site.arguments});
    ExternalFunction& result = known->second;
    if (!is_new) return result;
    if (site.arguments.size() > limits::kNesting)
        op.fail("this call has too many memrefs", "no kernel takes over 100");

    Node entry = entries.empty() ? draft::map({}, op.where) : *entries.back();
    KernelFunction function;
    const auto read = [&](Diagnostics& diagnostics) {
        const Fields fields(entry, "an external function",
                            {"description", "params", "require", "pointers", "program", "like",
                             "args", "ports", "cycles"},
                            scope_, diagnostics);
        fields.abandon_if_faulty();
        function = entry.find("like") != nullptr ? from_model(site, entry, diagnostics)
                                                 : from_program(site, entry, diagnostics);
        result = bind(function, site, entry, diagnostics);
    };
    bool is_read = false;
    if (!entries.empty()) {
        const std::string note = builder_.diagnostics.set_note(
            fmt::format("in '{}', as called at {}", site.function, op.where.text()));
        is_read = builder_.diagnostics.attempt([&] { read(builder_.diagnostics); });
        builder_.diagnostics.set_note(note);
        if (!is_read) builder_.diagnostics.throw_if_errors();
        for (const Node& other : members_of(overlay_.find("functions"))) {
            if (entry.find("like") != nullptr && other.key == entry.find("like")->text)
                used_.insert(&other);
        }
    }
    if (!is_read) {
        function = guess(site);
        if (lost_.contains(site.function)) function.body.length = Certainty::unknown;
        result = {.is_assumed = true};
        for (std::size_t index = 0; index < site.arguments.size(); ++index)
            result.ports.push_back({index});
    }
    if (function.body.code.empty()) function.body.code.push_back({.where = op.where});
    function.body.name = site.function;
    function.body.port_names = names_of(function.ports);
    result.id = builder_.image.functions.add(std::move(function.body));
    return result;
}

void ExternalFunctions::report_unused() {
    for (const char* section : {"functions", "kernels"}) {
        for (const Node& entry : members_of(overlay_.find(section))) {
            if (entry.is_absent() || used_.contains(&entry)) continue;
            builder_.diagnostics.warn(
                entry.key_where, "unused_function", fmt::format("no core calls '{}'", entry.key),
                suggest(entry.key, {called_.begin(), called_.end()}, "functions and kernels"));
        }
    }
}

}  // namespace aiestall::mlir
