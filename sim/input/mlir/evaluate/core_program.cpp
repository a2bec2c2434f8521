#include "sim/input/mlir/evaluate/core_program.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/mlir/evaluate/inline_code.h"

namespace aiestall::mlir {
namespace {

bool takes_time(const Effect& effect) {
    if (effect.kind == Effect::Kind::loop) return std::ranges::any_of(effect.body, takes_time);
    return effect.kind != Effect::Kind::step ||
           !std::holds_alternative<step::Advance>(effect.step.action);
}

bool is_inline(const Effect& effect) {
    if (effect.kind == Effect::Kind::loop)
        return effect.passes != kEndless && std::ranges::all_of(effect.body, is_inline);
    return effect.kind != Effect::Kind::step && effect.kind != Effect::Kind::call;
}

class ProgramWriter {
public:
    ProgramWriter(ImageBuilder& builder, CoreId id, RingId stack, CompiledKernels& compiled,
                  bool has_own_wrapper)
        : builder_(builder),
          image_(builder.image),
          id_(id),
          core_(image_.cores[id]),
          stack_(stack),
          compiled_(compiled),
          has_own_wrapper_(has_own_wrapper) {}

    void write(const Effects& effects) {
        compiled_.write(effects);
        add(effects);
        const Op& op = *builder_.bodies_and_stacks.at(id_).first;
        if (core_.kernels.empty())
            add_kernel(builder_.name_of(core_.tile),
                       image_.functions.add({.name = kOwnCode,
                                             .source = has_own_wrapper_ ? ProgramSource::compiled
                                                                        : ProgramSource::assumed}),
                       op);
        charge_locks();
    }

private:
    void add(std::span<const Effect> effects) {
        std::vector<Step>& steps = core_.program.steps;
        for (auto effect = effects.begin(); effect != effects.end(); ++effect) {
            if (is_inline(*effect)) {
                const auto end = std::find_if_not(effect, effects.end(), is_inline);
                if (std::any_of(effect, end, takes_time)) add_inline({effect, end});
                effect = end - 1;
            } else if (effect->kind == Effect::Kind::step) {
                steps.push_back(effect->step);
            } else if (effect->kind == Effect::Kind::call) {
                add_call(*effect);
            } else if (takes_time(*effect)) {
                steps.push_back({step::Loop{effect->passes}});
                add(effect->body);
                steps.push_back({step::EndLoop{}});
            }
        }
    }

    KernelId add_kernel(const std::string& name, FunctionId function, const Op& op,
                        bool is_assumed = false) {
        const std::size_t namesakes = ++namesakes_[name];
        const LabelId label = builder_.add_label(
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
        core_.program.steps.push_back({std::move(call), kernel, builder_.site_of(op)});
    }

    void add_inline(std::span<const Effect> effects) {
        InlineCode code = schedule_inline(builder_, core_, effects);
        const Op& op = *effects.front().op;
        KernelId& kernel = inline_kernels_[code.fingerprint];
        if (!kernel) {
            if ((builder_.instructions += code.function.code.size()) > limits::kInstructions ||
                inline_kernels_.size() > limits::kInlineKernels)
                op.fail("this core has too much inline code whose passes do not repeat",
                        "move it into a function, and give that a program");
            code.function.source = ProgramSource::assumed;
            code.function.name = fmt::format("line{}", op.where.line);
            const std::string name =
                fmt::format("{}.{}", builder_.name_of(core_.tile), code.function.name);
            kernel = add_kernel(name, image_.functions.add(std::move(code.function)), op);
        }
        add_step({std::move(code.ports), true}, kernel, op);
    }

    void add_call(const Effect& effect) {
        const Op& op = *effect.op;
        const auto bytes_of = [&](RingId ring) {
            return image_.regions[core_.program.rings[ring].regions.front()].bytes;
        };
        CallSite site{effect.variant != 0 ? compiled_.name_of(effect.variant) : op.symbol(),
                      core_.tile, builder_.name_of(core_.tile), bytes_of(stack_)};
        for (const Place& place : effect.places)
            site.arguments.push_back(
                {bytes_of(place.ring), core_.program.rings[place.ring].writes});
        const ExternalFunction& function = effect.variant != 0
                                               ? compiled_.function_of(effect.variant)
                                               : compiled_.design().functions.program_for(site, op);
        KernelId& kernel = external_kernels_[function.id];
        if (!kernel) kernel = add_kernel(site.kernel_name(), function.id, op, function.is_assumed);

        step::Call call{
            {},
            has_own_wrapper_,
            effect.variant != 0 ? compiled_.range_of(effect.variant) : InstructionRange{}};
        for (const ExternalFunction::Use& use : function.ports) {
            Binding& binding = call.ports.emplace_back(
                Binding{use.is_stack ? stack_ : use.ring, 0, use.lock, use.lock});
            if (use.argument)
                binding = {effect.places[*use.argument].ring, effect.places[*use.argument].ahead};
            if (use.stream)
                binding.stream = builder_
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

    ImageBuilder& builder_;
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

void write_core_program(ImageBuilder& builder, CoreId core, const Effects& effects, RingId stack,
                        CompiledKernels& compiled, bool has_own_wrapper) {
    ProgramWriter(builder, core, stack, compiled, has_own_wrapper).write(effects);
}

}  // namespace aiestall::mlir
