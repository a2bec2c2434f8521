#include "sim/explore/lone_kernel.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/code/arguments.h"
#include "sim/input/code/instruction_profile.h"
#include "sim/input/code/settlements.h"
#include "sim/input/common/device_reader.h"
#include "sim/input/common/fields.h"
#include "sim/input/common/overlay.h"
#include "sim/kernel/assembly/core_view.h"
#include "sim/support/bundled.h"
#include "sim/support/draft.h"

namespace aiestall {
namespace {

namespace reg = assembly::reg;

constexpr Bytes kWidestAccess = 64;

std::uint32_t read_address(const Node& node, const Scope& scope, const Device& device) {
    const assembly::CoreView view(assembly::isa_of(device));
    const std::int32_t address = read_word(node, scope);
    const Bytes bytes = device.compute_tile.memory.bytes;
    if (address >= 0 && std::cmp_less(address, bytes)) return view.own_address() + address;
    if (view.contains(address) && view.offset_of(address) < bytes) return address;
    throw InputError(node.where,
                     fmt::format("{}={} is no address of data memory", node.key, node.text),
                     fmt::format("give one below {:#x} for the core's own memory, or one in the "
                                 "core's view, from {:#x} to {:#x}",
                                 bytes, view.first_address(), 2 * view.first_address() - 1));
}

/// The overlay's `arguments`, and after them those of the command line.
Node merged_arguments(const Node* entry, const std::vector<std::string>& arguments) {
    const Location where = Location::of_file("--arg");
    Node all = draft::map({}, where);
    for (const Node& member : members_of(entry != nullptr ? entry->find("arguments") : nullptr))
        all.children.push_back(member);
    for (const std::string& argument : arguments) {
        const std::size_t equals = argument.find('=');
        if (equals == std::string::npos)
            throw InputError(where, fmt::format("'{}' has no value", argument),
                             "write PLACE=VALUE, as in p0=0x400 or r0=1024");
        const std::string key(trim(argument.substr(0, equals)));
        std::erase_if(all.children,
                      [&](const Node& earlier) { return fold(earlier.key) == fold(key); });
        draft::add(all, key, draft::text(std::string(trim(argument.substr(equals + 1))), where));
    }
    return all;
}

void warn_of_overruns(const KernelStudy& study, const Device& device, Diagnostics& diagnostics) {
    for (const KernelStudy::Memory& memory : study.memories) {
        if (!memory.address || !memory.reach) continue;
        const std::int64_t start = assembly::CoreView(study.isa).offset_of(*memory.address);
        if (start + memory.reach->first < 0 ||
            start + memory.reach->second >= device.compute_tile.memory.bytes)
            diagnostics.warn(
                Location::of_file("--arg"), "outside_buffer",
                fmt::format("at {:#x}, {} leaves its memory: it reaches bytes {} to {}",
                            *memory.address, memory.name, memory.reach->first,
                            memory.reach->second),
                "give the address at which its buffer starts");
    }
}

}  // namespace

LoneKernel::LoneKernel(DesignSource source) {
    source.design = own_or_bundled_code(source.design, source.design);
    overlay_ = draft::map({}, Location::of_file(source.design));
    Diagnostics& diagnostics = diagnostics_;
    for (const std::string& path : source.overlays)
        apply_overlay(overlay_, load_tree(path, {}, diagnostics));
    for (const std::string& setting : source.settings)
        apply_setting(overlay_, setting, diagnostics);
    const Fields fields(overlay_, "an overlay for one kernel",
                        {"version", "description", "device", "hardware", "functions"}, scope_,
                        diagnostics);
    fields.hand_on({"functions"});
    check_version(overlay_, scope_);
    diagnostics.throw_if_errors();
    const Node* named = fields.find("device");
    if (named == nullptr) code_ = load_code(source.design, {}, std::nullopt);
    device_ = read_device(
        named != nullptr
            ? *named
            : draft::text(std::string(assembly::usual_device(code_->isa)), overlay_.where),
        fields.find("hardware"), false, scope_, constants_, diagnostics);
    diagnostics.throw_if_errors();
    if (named != nullptr) code_ = load_code(source.design, {}, assembly::isa_of(device_));
}

KernelStudy LoneKernel::study(const std::string& function,
                              const std::vector<std::string>& arguments) {
    const Node* functions = overlay_.find("functions");
    const Node* entry = nullptr;
    for (const Node& member : members_of(functions)) {
        const bool is_own = matches(member.key, function);
        const Fields checked(member, is_own ? "the kernel" : "a routine",
                             is_own ? std::vector<std::string>{"arguments", "branches"}
                                    : std::vector<std::string>{"cycles"},
                             scope_, diagnostics_);
        checked.hand_on({"arguments", "branches", "cycles"});
        if (is_own) entry = &member;
    }
    diagnostics_.throw_if_errors();
    Node given = merged_arguments(entry, arguments);
    const assembly::CoreView view(code_->isa);
    const bool has_arguments = !given.children.empty();
    std::map<std::string, std::uint32_t> addresses{
        {"stack", code_->stack_address.value_or(view.own_address())}};
    if (const Node* stack = given.find("stack"))
        addresses["stack"] = read_address(*stack, scope_, device_);
    std::erase_if(given.children, [](const Node& member) { return fold(member.key) == "stack"; });

    assembly::CallRequest request{
        .function = function, .settlements = read_settlements(entry, functions, *code_, scope_)};
    const auto buffer_at = [&](assembly::ArgumentPlace place) -> assembly::Area& {
        assembly::Argument& argument = request.arguments[place];
        if (!argument.buffer) {
            argument = {request.buffers.size(), 0};
            request.buffers.push_back({.name = place.name()});
        }
        return request.buffers[*argument.buffer];
    };
    for (assembly::Register pointer = 0; pointer < assembly::kPointerArguments; ++pointer)
        buffer_at({static_cast<assembly::Register>(reg::p + pointer)});
    for (const ArgumentEntry& argument : read_argument_entries(&given)) {
        // A word on the stack is a pointer if it is an address in the core's view.
        const bool is_address = argument.place.id == reg::untracked
                                    ? view.contains(read_word(*argument.value, scope_))
                                    : argument.place.id >= reg::p;
        if (argument.word || !is_address) {
            apply_argument(argument, scope_, request);
            continue;
        }
        const std::uint32_t address = addresses[argument.place.name()] =
            read_address(*argument.value, scope_, device_);
        buffer_at(argument.place).address = address % kWidestAccess;
    }

    // A kernel of a graph gets objects for its ports, which only its core's `main` can build.
    if (code_->is_chess_listing && !has_arguments) {
        request = {
            .function = function, .settlements = request.settlements, .runs_from_start = true};
        if (const std::optional<InstructionProfile> profile = profile_beside(*code_, diagnostics_))
            request.settlements.profiled = assembly::branch_shares(*code_, profile->runs);
    }
    const assembly::CompiledCall call = assembly::interpret_call(code_, request);
    KernelStudy study = study_kernel(call, function, addresses, device_);
    for (Diagnostic& warning : warnings_about(call, function, true))
        diagnostics_.add(std::move(warning));
    warn_of_overruns(study, device_, diagnostics_);
    warn_of_unused_branches(entry, call.record->profile.settled, diagnostics_);
    for (const Node& member : members_of(functions)) {
        const auto is_meant = [&](const std::string& name) { return matches(member.key, name); };
        if (&member != entry && std::ranges::none_of(call.record->profile.settled, is_meant))
            diagnostics_.warn(member.key_where, "unused_function",
                              fmt::format("'{}' does not call '{}'", function, member.key),
                              "check the name");
    }
    study.findings = diagnostics_.all();
    return study;
}

}  // namespace aiestall
