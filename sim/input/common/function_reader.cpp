#include "sim/input/common/function_reader.h"
#include "sim/input/code/graph_function.h"
#include "sim/input/code/settlements.h"

#include "sim/input/common/fields.h"
#include "sim/input/common/keywords.h"
#include "sim/input/common/overlay.h"
#include "sim/input/common/program_reader.h"
#include "sim/kernel/language/library_program.h"
#include "sim/kernel/language/operation.h"
#include "sim/support/bundled.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

constexpr Range kSizes{1, kMaxPointerStep};
constexpr std::size_t kMostPointers = 1024;

void check_pointer_name(const std::string& name, const Location& where,
                        const KernelFunction& function) {
    if (name == "stack" || name == "system") {
        throw InputError(where, fmt::format("the name '{}' is taken by system memory", name),
                         "choose another");
    }
    if (function.find_port(name) ||
        std::ranges::count(function.body.pointers, name, &Pointer::name) > 0) {
        throw InputError(where, fmt::format("the name '{}' is repeated", name),
                         "each port has a pointer of its own name; choose another");
    }
    if (function.body.pointers.size() >= kMostPointers) {
        throw InputError(where, fmt::format("a function has at most {} pointers", kMostPointers),
                         "reach nearby places with at=");
    }
}

Port read_port(const Node& node, const Scope& scope, Diagnostics& diagnostics) {
    const std::string& kind =
        keywords::kPortKinds[read_kind(node, "a port", keywords::kPortKinds, scope)];
    Port port{.name = read_identifier_key(node, scope), .where = node.key_where};
    port.is_output = kind.starts_with("output");
    if (kind.ends_with("stream") || kind.ends_with("cascade")) {
        port.kind = kind.ends_with("stream") ? Port::Kind::stream : Port::Kind::cascade;
        Fields fields(node, "a port of kind " + kind, keywords::kStreamPort, scope, diagnostics);
        port.adf = fields.read("adf", read_text).value_or("");
        fields.abandon_if_faulty();
        return port;
    }
    port.kind = kind.ends_with("buffer") ? Port::Kind::buffer
                : kind.ends_with("rtp")  ? Port::Kind::rtp
                : kind == "table"        ? Port::Kind::table
                                         : Port::Kind::variable;
    const keywords::List& keys = port.kind == Port::Kind::buffer ? keywords::kBufferPort
                                 : port.kind == Port::Kind::rtp  ? keywords::kRtpPort
                                                                 : keywords::kTablePort;
    Fields fields(node, "a port of kind " + kind, keys, scope, diagnostics);
    fields.require("bytes", "1024");
    port.bytes = fields.integer("bytes", kSizes).value_or(0);
    port.circular = fields.flag("circular");
    port.adf = fields.read("adf", read_text).value_or("");
    port.sync = fields.flag("sync");
    port.async = fields.flag("async");
    port.margin = fields.integer("margin", {0, kSizes.most}).value_or(0);
    port.depth = fields.integer("depth", {1, 32});
    if (port.kind == Port::Kind::buffer && port.bytes % kWordBytes != 0) {
        diagnostics.error(node.find("bytes")->where,
                          fmt::format("a buffer of {} bytes is not whole words", port.bytes),
                          "streams move 32-bit words; make it a multiple of 4");
    }
    if (port.margin % kWordBytes != 0 || (port.margin > 0 && port.is_output)) {
        diagnostics.error(
            node.find("margin")->where,
            port.is_output ? "an output has no margin" : "the margin is not whole words",
            "a margin keeps the end of the previous input, in multiples of 4 bytes");
    }
    fields.abandon_if_faulty();
    return port;
}

Pointer read_pointer(const Node& node, const Scope& scope, const KernelFunction& function,
                     Diagnostics& diagnostics) {
    Fields fields(node, "a pointer", keywords::kPointer, scope, diagnostics);
    const Node* into = fields.require("into", "a");
    const auto start = fields.integer<std::int64_t>("at", {-kMaxPointerStep, kMaxPointerStep});
    fields.abandon_if_faulty();
    const std::string target = read_text(*into, scope);
    const auto own = std::ranges::find(function.body.pointers, target, &Pointer::name);
    if (own == function.body.pointers.end()) {
        throw InputError(into->where, fmt::format("unknown port '{}'", target),
                         suggest(target, names_of(function.body.pointers), "ports with memory"));
    }
    return {read_identifier_key(node, scope), own->port, own->start + start.value_or(0),
            own->circular};
}

void read_signature(const Fields& fields, Scope& scope, KernelFunction& function,
                    Diagnostics& diagnostics) {
    std::vector<Pointer>& pointers = function.body.pointers;
    bool good = true;
    for (const Node& node : members_of(fields.find("ports"))) {
        good &= diagnostics.attempt([&] {
            if (node.kind == Node::Kind::removal || !is_kept(node, scope)) return;
            Port port = read_port(node, scope, diagnostics);
            check_pointer_name(port.name, port.where, function);
            if (port.has_memory()) {
                pointers.push_back({port.name, function.stack_port(), 0, port.circular});
                scope.define(port.name + ".bytes", port.bytes);
            }
            function.ports.push_back(std::move(port));
        });
    }
    pointers.push_back({"stack", function.stack_port(), 0, true});
    if (!good) throw InputError();
    for (const Node& node : members_of(fields.find("pointers"))) {
        good &= diagnostics.attempt([&] {
            if (node.kind == Node::Kind::removal || !is_kept(node, scope)) return;
            Pointer pointer = read_pointer(node, scope, function, diagnostics);
            check_pointer_name(pointer.name, node.key_where, function);
            pointers.push_back(std::move(pointer));
        });
    }
    if (!good) throw InputError();
}

/// A call of that length, of which nothing else is known.
void stand_in_with_cycles(const Node& cycles, const Scope& scope, KernelFunction& function) {
    for (const Port& port : function.ports) {
        if (port.async || !port.has_memory())
            throw InputError(
                cycles.where,
                fmt::format("'cycles' does not say when the function uses '{}'", port.name),
                "give it a 'program' or its 'code'");
    }
    function.body.code.push_back({.kind = Instruction::Kind::idle,
                                  .count = read_cycles(cycles, scope),
                                  .where = cycles.where});
    function.body.has_unknown_banks = true;
}

}  // namespace

void define_parameters(const Node* params, Scope& scope, Diagnostics& diagnostics) {
    for (const Node& node : members_of(params)) {
        if (node.kind == Node::Kind::removal) continue;
        diagnostics.attempt([&] {
            scope.define_lazily(read_identifier_key(node, scope),
                                [&node, &scope] { return read_parameter(node, scope); });
        });
    }
}

void check_parameters(const Node* params, const Scope& scope, Diagnostics& diagnostics) {
    for (const Node& node : members_of(params)) {
        if (node.kind == Node::Kind::removal || !is_identifier(node.key)) continue;
        diagnostics.attempt([&] { static_cast<void>(scope.value(node.key, node.where)); });
    }
}

FunctionReader::FunctionReader(const Node* functions, const Scope& scope, const Device& device,
                               Diagnostics& diagnostics, GivenCode code)
    : section_(functions),
      code_(std::move(code)),
      scope_(scope),
      device_(device),
      diagnostics_(diagnostics) {
    diagnostics.attempt([&] {
        for (const Node& node : members_of(functions)) {
            if (node.kind == Node::Kind::removal) continue;
            const std::string name = substitute(node.key, scope, node.key_where);
            definitions_[name] = node;
            unused_.insert(name);
        }
    });
    apply_symbols();
}

// Instances of one C++ template differ in their ports, but an overlay names them all at once.
void FunctionReader::apply_symbols() {
    for (auto& [name, own] : definitions_) {
        if (!own.is_map()) continue;
        has_imports_ = has_imports_ || own.find("assumed") != nullptr;
        const Node* symbol = own.find("symbol");
        const auto common =
            symbol == nullptr ? definitions_.end() : definitions_.find(symbol->text);
        if (common == definitions_.end() || common->first == name || !common->second.is_map())
            continue;
        unused_.erase(common->first);
        if (own.find("program") == nullptr) merge_entry(own, common->second);
    }
}

const Node& FunctionReader::definition(const std::string& name, const Location& where) {
    unused_.erase(name);
    if (const auto known = definitions_.find(name); known != definitions_.end())
        return known->second;
    if (const auto path = find_bundled(BundledKind::functions, name)) {
        return **from_library_.insert(&(definitions_[name] = load_tree(*path, where, diagnostics_)))
                     .first;
    }
    std::vector<std::string> names;
    for (const auto& entry : definitions_) names.push_back(entry.first);
    for (const std::string& bundled : bundled_names(BundledKind::functions)) {
        if (!definitions_.contains(bundled)) names.push_back(bundled);
    }
    throw InputError(where, fmt::format("unknown function '{}'", name),
                     suggest(name, names, "functions"));
}

FunctionReader::Arguments FunctionReader::read_arguments(const Node& function, const Node* args,
                                                         const Scope& caller) {
    std::vector<std::string> parameters;
    for (const Node& node : members_of(function.find("params"))) parameters.push_back(node.key);
    Arguments arguments;
    bool good = true;
    for (const Node& node : members_of(args)) {
        if (node.kind == Node::Kind::removal) continue;
        good &= diagnostics_.attempt([&] {
            if (std::ranges::count(parameters, node.key) == 0) {
                throw InputError(node.key_where,
                                 fmt::format("the function has no parameter '{}'", node.key),
                                 suggest(node.key, parameters, "parameters"));
            }
            arguments[node.key] = read_parameter(node, caller);
        });
    }
    if (!good) throw InputError();
    return arguments;
}

std::shared_ptr<const KernelFunction> FunctionReader::instantiate(const Node& name,
                                                                  const Node* args,
                                                                  const Scope& caller) {
    const std::string called = read_text(name, caller);
    return instantiate(called, definition(called, name.where), name.where, args, caller);
}

std::shared_ptr<const KernelFunction> FunctionReader::for_kernel(const Node& kernel,
                                                                 const Scope& caller) {
    const Node& name = *kernel.find("function");
    if (const Node* model = kernel.find("like")) {
        std::map<std::string, std::string> renames;
        for (const Node& pair : members_of(kernel.find("ports")))
            renames[pair.key] = read_text(pair, caller);
        return std::make_shared<KernelFunction>(
            like(*instantiate(name, nullptr, caller),
                 *instantiate(*model, kernel.find("args"), caller), renames, model->where));
    }
    Node changes = kernel;
    std::erase_if(changes.children, [](const Node& member) {
        return std::ranges::count(keywords::kFunction, fold(member.key)) == 0;
    });
    if (changes.children.empty()) return instantiate(name, kernel.find("args"), caller);
    const std::string called = read_text(name, caller);
    Node own = definition(called, name.where);
    merge_entry(own, changes);
    // Its own definition, under a key that no function's name can be.
    return instantiate(fmt::format("{}\n{}", called, private_definitions_++), own, name.where,
                       kernel.find("args"), caller);
}

std::shared_ptr<const KernelFunction> FunctionReader::instantiate(const std::string& called,
                                                                  const Node& definition,
                                                                  const Location& where,
                                                                  const Node* args,
                                                                  const Scope& caller) {
    const Arguments arguments = read_arguments(definition, args, caller);
    const auto [instance, is_new] = instances_.try_emplace({called, arguments});
    if (is_new) {
        if (instructions_ > limits::kInstructions)
            throw InputError(where,
                             fmt::format("the design's programs have over {} items in all",
                                         grouped(limits::kInstructions)),
                             "kernels with equal 'args' share one program; a loop that uses its "
                             "'as:' name is unrolled");
        auto function = std::make_shared<KernelFunction>();
        function->body.name = called.substr(0, called.find('\n'));
        const Location& called_at = args != nullptr ? args->where : where;
        const bool far_away = args != nullptr || definition.where.file != where.file;
        const std::string outer_note =
            diagnostics_.set_note(far_away ? fmt::format("in '{}', as called at {}",
                                                         function->body.name, called_at.text())
                                           : "");
        const bool good =
            diagnostics_.attempt([&] { build(definition, arguments, called_at, *function); });
        diagnostics_.set_note(outer_note);
        instructions_ += function->body.code.size();
        if (good) instance->second = std::move(function);
    }
    if (!instance->second) throw InputError();
    return instance->second;
}

void FunctionReader::build(const Node& definition, const Arguments& arguments,
                           const Location& called_at, KernelFunction& function) {
    Scope scope(&scope_);
    Fields fields(definition, "a function", keywords::kFunction, scope, diagnostics_);
    const std::size_t before = diagnostics_.error_count();
    define_parameters(fields.find("params"), scope, diagnostics_);
    for (const auto& [name, value] : arguments) scope.define(name, value);
    for (const Node& rule : members_of(fields.find("require"))) {
        if (read_flag(rule, scope)) continue;
        diagnostics_.set_note("");
        throw InputError(called_at,
                         fmt::format("'{}' requires that {}", function.body.name,
                                     substitute(rule.key, scope, rule.key_where)),
                         "change the kernel's 'args'");
    }
    check_parameters(fields.find("params"), scope, diagnostics_);
    if (diagnostics_.error_count() != before) return;
    read_signature(fields, scope, function, diagnostics_);
    function.body.name = fields.read("symbol", read_text).value_or(function.body.name);
    read_body(fields, definition, scope, function);
}

void FunctionReader::read_body(Fields& fields, const Node& definition, const Scope& scope,
                               KernelFunction& function) {
    const std::string symbol = function.body.name;
    called_.insert(symbol);
    const bool is_of_library = from_library_.contains(&definition);
    const Node* program = fields.find("program");
    const Node* cycles = fields.find("cycles");
    if (program != nullptr && cycles != nullptr)
        throw InputError(cycles->where, "the function has both a 'program' and 'cycles'",
                         "remove one; in an overlay, set it to null");
    if (cycles != nullptr) return stand_in_with_cycles(*cycles, scope, function);
    const bool may_assume = fields.flag("assumed");
    if (program == nullptr || is_of_library) {
        const CodePointer code = fields.find("code") != nullptr
                                     ? load_code(*fields.find("code"), scope, device_)
                                     : code_.choose(code_.with(symbol), symbol, definition.where);
        if (code) {
            for (const std::string& routine : compile_for_graph(code, symbol, definition, section_,
                                                                scope, function, diagnostics_))
                unused_.erase(routine);
            return;
        }
    }
    for (const char* key : {"code", "arguments", "branches"}) {
        if (const Node* unused = fields.find(key))
            diagnostics_.warn(
                unused->key_where, "unused_function",
                fmt::format("'{}' is not used, since the program is not compiled code", key),
                "a 'program' goes before 'code'; in an overlay, set it to null");
    }
    function.is_assumed = may_assume && program == nullptr;
    if (function.is_assumed) return;
    read_program(fields.require("program", "[nop 100]"), scope, device_, function, diagnostics_);
    if (is_of_library) function.body.source = ProgramSource::library;
}

void FunctionReader::check_unused() {
    code_.report_unused({called_.begin(), called_.end()}, diagnostics_);
    for (const std::string& name : unused_) {
        const Node& node = definitions_.at(name);
        if (has_imports_ && node.is_map() && node.find("assumed") == nullptr) {
            std::vector<std::string> names;
            for (const auto& entry : definitions_) {
                if (!unused_.contains(entry.first)) names.push_back(entry.first);
            }
            diagnostics_.warn(node.key_where, "unused_function",
                              fmt::format("no kernel calls '{}'", name),
                              suggest(name, names, "functions"));
        }
        diagnostics_.attempt([&] {
            const Fields keys(definitions_.at(name), "a function", keywords::kFunction, scope_,
                              diagnostics_);
            keys.hand_on(keywords::kFunction);  // The warning on the whole says it.
        });
    }
}

}  // namespace aiestall
