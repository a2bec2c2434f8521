#include "sim/input/graph/listings/graph_cores.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/code/instruction_profile.h"
#include "sim/input/code/settlements.h"
#include "sim/input/common/values.h"
#include "sim/input/graph/listings/main_writer.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

class CoreCompiler {
public:
    CoreCompiler(std::vector<const LinkedKernel*> kernels, const Scope& scope, Design& design,
                 Diagnostics& diagnostics)
        : core_{std::move(kernels)},
          first_(*core_.kernels.front()),
          code_(*first_.code),
          scope_(scope),
          design_(design),
          diagnostics_(diagnostics),
          name_(design.kernels[first_.kernel].name) {}

    /// `warned` has the warnings that other cores with the same function have given.
    void compile(const Node* functions, std::set<std::pair<std::string, std::string>>& warned) {
        const assembly::IterationRequest request = make_request(functions);
        check_addresses(request);
        std::vector<Diagnostic> warnings;
        try {
            const assembly::IterationRecord record = assembly::interpret_iterations(code_, request);
            warnings = warnings_of(record);
            warn_of_unused_branches(first_.node, record.profile.settled, diagnostics_);
            if (has_guessed_volumes(record)) {
                give_up();
            } else {
                write_compiled_main(core_, record, design_);
                for (std::size_t turn = 0; turn < core_.kernels.size(); ++turn)
                    compare_if_inlined(record, turn);
            }
        } catch (const assembly::LostTrack& lost) {
            warnings.push_back(
                {lost.where,
                 fmt::format("the code of '{}' cannot be followed: {}", name_, lost.reason),
                 "run aiesimulator --profile, whose counts settle its branches; or give it a "
                 "'program'",
                 Severity::warning, "data_branch"});
            give_up();
        }
        for (Diagnostic& warning : warnings) {
            const std::string what =
                warning.rule + warning.problem.substr(0, warning.problem.find(", at"));
            if (warned.emplace(request.kernels.front().function, what).second)
                diagnostics_.add(std::move(warning));
        }
    }

private:
    assembly::IterationRequest make_request(const Node* functions) {
        assembly::IterationRequest request{
            .system_address = first_.system,
            .system_bytes = design_.kernels[first_.kernel].system.value_or(0),
            .settlements = read_settlements(first_.node, functions, code_, scope_),
            // The first starts the core up, so a longer run must repeat the second.
            .iterations = std::max<std::uint64_t>(design_.iterations, 2)};
        for (const LinkedKernel* linked : core_.kernels) {
            const KernelNode& kernel = design_.kernels[linked->kernel];
            request.kernels.push_back({kernel.function->body.name, kernel.repeat});
            request.settlements.branches.merge(
                read_settlements(linked->node, nullptr, code_, scope_).branches);
            for (const auto& [index, port] : linked->ports) {
                request.ports.push_back(port);
                core_.ports.push_back({Terminal::Kind::kernel, linked->kernel, index});
            }
        }
        if (const Node* path = first_.node->find("profile")) {
            profile_ = load_instruction_profile(beside(path->where, read_text(*path, scope_)),
                                                path->where, code_, diagnostics_);
            if (profile_)
                request.settlements.profiled = assembly::branch_shares(code_, profile_->runs);
        }
        return request;
    }

    void check_addresses(const assembly::IterationRequest& request) const {
        if (!code_.is_chess_listing)
            throw InputError(first_.where,
                             fmt::format("{} is no listing of Chess", *code_.file.file),
                             "give the core's .lst");
        if (request.system_bytes > 0 &&
            *code_.stack_address - request.system_address >= request.system_bytes)
            throw InputError(
                first_.where,
                fmt::format("{} has its stack at {:#x}, and the system memory of '{}' is at {:#x}",
                            *code_.file.file, *code_.stack_address, name_, request.system_address),
                assembly::kStaleListingHint);
        for (std::size_t port = 0; port < request.ports.size(); ++port) {
            for (const std::uint32_t address : request.ports[port].halves) {
                if (!request.ports[port].is_buffer ||
                    std::ranges::any_of(code_.sections, [&](const assembly::Section& section) {
                        return address - section.address < section.bytes;
                    }))
                    continue;
                throw InputError(
                    first_.where,
                    fmt::format("{} has nothing at {:#x}, where a buffer of '{}' is",
                                *code_.file.file, address, design_.name(core_.ports[port])),
                    assembly::kStaleListingHint);
            }
        }
    }

    [[nodiscard]] std::vector<Diagnostic> warnings_of(
        const assembly::IterationRecord& record) const {
        std::vector<Diagnostic> warnings = warnings_about(
            {name_, "kernels." + name_ + ".linked", code_, 0, record.profile, record.areas});
        for (Diagnostic& warning : warnings) {
            if (warning.rule == "data_branch" && !profile_)
                warning.hint =
                    "run aiesimulator --profile, whose counts settle it; or " + warning.hint;
        }
        if (!record.repeats_surely)
            warnings.push_back({code_.file,
                                fmt::format("the core of '{}' has not come back to an earlier "
                                            "state after {}, so its later ones are estimates",
                                            name_, counted(record.iterations.size(), "iteration")),
                                fmt::format("they repeat the earlier ones; with --set "
                                            "iterations={} all are run as compiled",
                                            record.iterations.size()),
                                Severity::warning, "approximate"});
        for (std::size_t turn = 0; turn < core_.kernels.size(); ++turn) {
            if (!call_of(record, turn))
                warnings.push_back(
                    {code_.file,
                     fmt::format(
                         "'{}' is inlined beside another kernel, and its cycles count for that",
                         design_.kernels[core_.kernels[turn]->kernel].name),
                     "declare it __attribute__((noinline)) to have its own", Severity::warning,
                     "approximate"});
        }
        return warnings;
    }

    static const assembly::Stretch* call_of(const assembly::IterationRecord& record,
                                            std::size_t turn) {
        const std::vector<assembly::Stretch>& stretches = record.iterations.back();
        const auto found = std::ranges::find_if(stretches, [&](const assembly::Stretch& one) {
            return !one.is_wrapper && one.kernel == turn;
        });
        return found == stretches.end() ? nullptr : &*found;
    }

    /// With a loop's count unknown, so is what passes its streams, and a run would hang on the
    /// guess.
    [[nodiscard]] bool has_guessed_volumes(const assembly::IterationRecord& record) const {
        const auto has_streams = [&](const LinkedKernel* linked) {
            return !std::ranges::all_of(design_.kernels[linked->kernel].function->ports,
                                        &Port::has_memory);
        };
        return std::ranges::count(record.profile.unknowns, assembly::Unknown::Kind::loop_count,
                                  &assembly::Unknown::kind) > 0 &&
               std::ranges::any_of(core_.kernels, has_streams);
    }

    void give_up() {
        for (const LinkedKernel* linked : core_.kernels) {
            KernelNode& kernel = design_.kernels[linked->kernel];
            auto function = std::make_shared<KernelFunction>(*kernel.function);
            if (kernel.length == 0) function->body.length = Certainty::unknown;
            kernel.function = function;
        }
    }

    /// The profile of functions has no entry for an inlined kernel, so its bundles are added up.
    void compare_if_inlined(const assembly::IterationRecord& record, std::size_t turn) {
        KernelNode& kernel = design_.kernels[core_.kernels[turn]->kernel];
        const assembly::Stretch* call = call_of(record, turn);
        if (!profile_ || kernel.profiled || call == nullptr) return;
        std::set<std::uint32_t> pcs;
        for (const assembly::TraceItem& item : call->trace) {
            if (item.kind == assembly::TraceItem::Kind::bundle)
                pcs.insert(code_.bundles[item.id].pc);
        }
        // The wrapper's waits for locks show a few bundles later, which is inside the kernel.
        std::set<std::uint32_t> lock_waits;
        for (const assembly::Stretch& stretch : record.iterations.back()) {
            for (std::size_t at = 1; stretch.is_wrapper && at < stretch.trace.size(); ++at) {
                const assembly::TraceItem& bundle = stretch.trace[at - 1];
                if (stretch.trace[at].kind == assembly::TraceItem::Kind::lock)
                    lock_waits.insert(code_.bundles[bundle.id + bundle.offset].pc);
            }
        }
        ProfiledCalls sum{profile_->runs[code_.bundles[assembly::iteration_loop(code_)->first].pc] *
                          kernel.repeat};
        for (const std::uint32_t pc : pcs) {
            sum.bundles += profile_->runs[pc];
            sum.cycles += (lock_waits.contains(pc) ? profile_->runs : profile_->cycles)[pc];
        }
        if (sum.calls > 0) kernel.profiled = sum;
    }

    LinkedCore core_;
    const LinkedKernel& first_;
    const assembly::Code& code_;
    const Scope& scope_;
    Design& design_;
    Diagnostics& diagnostics_;
    std::string name_;
    std::optional<InstructionProfile> profile_;
};

}  // namespace

void compile_cores(const std::vector<LinkedKernel>& kernels, const Node* functions,
                   const Scope& scope, Design& design, Diagnostics& diagnostics) {
    std::map<std::string, std::vector<const LinkedKernel*>> by_listing;
    for (const LinkedKernel& linked : kernels)
        by_listing[*linked.code->file.file].push_back(&linked);
    std::set<std::pair<std::string, std::string>> warned;
    for (const auto& [listing, group] : by_listing) {
        const KernelNode& first = design.kernels[group.front()->kernel];
        const auto count = [&, &group = group](const auto& test) {
            return std::ranges::count_if(group, [&](const LinkedKernel* linked) {
                return test(design.kernels[linked->kernel]);
            });
        };
        const auto assumed =
            count([](const KernelNode& kernel) { return kernel.function->is_assumed; });
        if (assumed == 0 || first.is_idle) continue;
        if (assumed == std::ssize(group) &&
            assumed == count([&](const KernelNode& kernel) { return kernel.tile == first.tile; }) &&
            assumed == std::ranges::count(design.kernels, first.tile, &KernelNode::tile)) {
            diagnostics.attempt([&, &group = group] {
                CoreCompiler(group, scope, design, diagnostics).compile(functions, warned);
            });
            continue;
        }
        diagnostics.warn(group.front()->where, "assumed",
                         fmt::format("{} is not used: it runs all of a core's kernels together, "
                                     "and an overlay has changed those",
                                     listing),
                         "the kernels there that have no 'program' are assumed");
    }
}

}  // namespace aiestall
