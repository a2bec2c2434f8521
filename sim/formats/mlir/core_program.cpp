#include "sim/formats/mlir/core_program.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/formats/mlir/inline_code.h"

namespace aiestall::mlir {
namespace {

bool takes_time(const Deed& deed) {
    if (deed.kind == Deed::Kind::loop) return std::ranges::any_of(deed.body, takes_time);
    return deed.kind != Deed::Kind::step ||
           !std::holds_alternative<step::Advance>(deed.step.action);
}

bool is_inline(const Deed& deed) {
    if (deed.kind == Deed::Kind::loop)
        return deed.passes != kEndless && std::ranges::all_of(deed.body, is_inline);
    return deed.kind != Deed::Kind::step && deed.kind != Deed::Kind::call;
}

class ProgramWriter {
public:
    ProgramWriter(Chip& chip, CoreId id, RingId stack, CompiledKernels& compiled,
                  bool has_own_wrapper)
        : chip_(chip),
          image_(chip.image),
          id_(id),
          core_(image_.cores[id]),
          stack_(stack),
          compiled_(compiled),
          has_own_wrapper_(has_own_wrapper) {}

    void write(const Trail& trail) {
        compiled_.write(trail);
        add(trail);
        const Op& op = *chip_.bodies_and_stacks.at(id_).first;
        if (core_.kernels.empty())
            add_kernel(Chip::name_of(core_.tile),
                       image_.functions.add({.name = kOwnCode,
                                             .source = has_own_wrapper_ ? ProgramSource::compiled
                                                                        : ProgramSource::assumed}),
                       op);
        charge_locks();
    }

private:
    void add(std::span<const Deed> deeds) {
        std::vector<Step>& steps = core_.program.steps;
        for (auto deed = deeds.begin(); deed != deeds.end(); ++deed) {
            if (is_inline(*deed)) {
                const auto end = std::find_if_not(deed, deeds.end(), is_inline);
                if (std::any_of(deed, end, takes_time)) add_inline({deed, end});
                deed = end - 1;
            } else if (deed->kind == Deed::Kind::step) {
                steps.push_back(deed->step);
            } else if (deed->kind == Deed::Kind::call) {
                add_call(*deed);
            } else if (takes_time(*deed)) {
                steps.push_back({step::Loop{deed->passes}});
                add(deed->body);
                steps.push_back({step::EndLoop{}});
            }
        }
    }

    KernelId add_kernel(const std::string& name, FunctionId function, const Op& op,
                        bool is_assumed = false) {
        const std::size_t namesakes = ++namesakes_[name];
        const LabelId label = chip_.add_label(
            namesakes == 1 ? name : fmt::format("{}#{}", name, namesakes), op.where);
        const auto turn = static_cast<unsigned>(core_.kernels.size());
        return core_.kernels.emplace_back(
            image_.kernels.add({label, function, id_, turn, is_assumed}));
    }

    void add_step(step::Call call, KernelId kernel, const Op& op) {
        for (const Binding& binding : call.ports) {
            if (binding.stream && !image_.stream_ports[binding.stream].kernel)
                image_.stream_ports[binding.stream].kernel = kernel;
            if (!binding.ring) continue;
            for (const RegionId region : core_.program.rings[binding.ring].regions) {
                std::vector<KernelId>& users =
                    image_.sets[image_.buffers[image_.regions[region].buffer].set].users;
                if (std::ranges::count(users, kernel) == 0) users.push_back(kernel);
            }
        }
        core_.program.steps.push_back({std::move(call), kernel, chip_.site_of(op)});
    }

    void add_inline(std::span<const Deed> deeds) {
        InlineCode code = schedule_inline(chip_, core_, deeds);
        const Op& op = *deeds.front().op;
        KernelId& kernel = inline_kernels_[code.fingerprint];
        if (!kernel) {
            if ((chip_.instructions += code.function.code.size()) > limits::kInstructions ||
                inline_kernels_.size() > limits::kInlineKernels)
                op.fail("this core has too much inline code whose passes do not repeat",
                        "move it into a function, and give that a program");
            code.function.source = ProgramSource::assumed;
            code.function.name = fmt::format("line{}", op.where.line);
            const std::string name =
                fmt::format("{}.{}", Chip::name_of(core_.tile), code.function.name);
            kernel = add_kernel(name, image_.functions.add(std::move(code.function)), op);
        }
        add_step({std::move(code.ports), true}, kernel, op);
    }

    void add_call(const Deed& deed) {
        const Op& op = *deed.op;
        const auto bytes_of = [&](RingId ring) {
            return image_.regions[core_.program.rings[ring].regions.front()].bytes;
        };
        CallSite site{deed.variant != 0 ? compiled_.name_of(deed.variant) : op.symbol(), core_.tile,
                      bytes_of(stack_)};
        for (const Place& place : deed.places)
            site.arguments.push_back(
                {bytes_of(place.ring), core_.program.rings[place.ring].writes});
        const ExternalFunction& function = deed.variant != 0
                                               ? compiled_.function_of(deed.variant)
                                               : compiled_.design().functions.program_for(site, op);
        KernelId& kernel = external_kernels_[function.id];
        if (!kernel) kernel = add_kernel(site.kernel_name(), function.id, op, function.is_assumed);

        step::Call call{{},
                        has_own_wrapper_,
                        deed.variant != 0 ? compiled_.range_of(deed.variant) : InstructionRange{}};
        for (const ExternalFunction::Use& use : function.ports) {
            Binding& binding = call.ports.emplace_back(
                Binding{use.is_stack ? stack_ : use.ring, 0, use.lock, use.lock});
            if (use.argument)
                binding = {deed.places[*use.argument].ring, deed.places[*use.argument].ahead};
            if (use.stream)
                binding.stream = chip_
                                     .endpoint({core_.tile, use.stream->kind, use.stream->number,
                                                use.stream->is_source},
                                               op)
                                     .port;
        }
        call.ports.push_back({stack_});
        add_step(std::move(call), kernel, op);
    }

    /// An acquire counts for the next kernel that gets a buffer, and a release for the last that
    /// did.
    void charge_locks() {
        std::vector<Step>& steps = core_.program.steps;
        const auto gets_buffers = [&](const Step& step) {
            const auto* call = std::get_if<step::Call>(&step.action);
            return call != nullptr &&
                   ((call->is_inline && !has_own_wrapper_) || call->ports.size() > 1);
        };
        KernelId nearest;
        for (std::size_t index = steps.size(); index-- > 0;) {
            Step& step = steps[index];
            if (gets_buffers(step)) nearest = step.kernel;
            if (std::holds_alternative<step::Acquire>(step.action)) step.kernel = nearest;
        }
        if (!nearest) nearest = core_.kernels.front();
        for (Step& step : steps) {
            if (gets_buffers(step)) nearest = step.kernel;
            if (!step.kernel) step.kernel = nearest;
        }
    }

    Chip& chip_;
    Image& image_;
    CoreId id_;
    Core& core_;
    RingId stack_;
    CompiledKernels& compiled_;
    bool has_own_wrapper_;
    std::map<std::string, std::size_t> namesakes_;
    std::map<std::vector<std::int64_t>, KernelId> inline_kernels_;
    std::map<FunctionId, KernelId> external_kernels_;
};

}  // namespace

void write_core_program(Chip& chip, CoreId core, const Trail& trail, RingId stack,
                        CompiledKernels& compiled, bool has_own_wrapper) {
    ProgramWriter(chip, core, stack, compiled, has_own_wrapper).write(trail);
}

}  // namespace aiestall::mlir
