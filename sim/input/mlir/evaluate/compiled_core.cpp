#include "sim/input/mlir/evaluate/compiled_core.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/code/settlements.h"

namespace aiestall::mlir {
namespace {

using assembly::Area;
using assembly::MainStep;

/// So many of a core's locks and calls are compared one by one; of the rest, only the number.
constexpr std::size_t kComparedEffects = 4096;

/// A lock operation of a effect: the lock, its value, and whether it acquires.
using LockKey = std::tuple<LockId, int, bool>;

std::optional<LockKey> lock_of(const Effect& effect) {
    if (effect.kind != Effect::Kind::step) return {};
    if (const auto* acquire = std::get_if<step::Acquire>(&effect.step.action))
        return LockKey{acquire->use.locks.front(), acquire->use.value, true};
    if (const auto* release = std::get_if<step::Release>(&effect.step.action))
        return LockKey{release->use.locks.front(), release->use.value, false};
    return {};
}

/// Unrolling leaves "for ever" as some number just below it.
bool is_practically_endless(const Effects& effects) {
    return std::ranges::any_of(effects, [](const Effect& effect) {
        return effect.passes >= assembly::kEndlessPeriods || is_practically_endless(effect.body);
    });
}

class CompiledCore {
public:
    CompiledCore(ImageBuilder& builder, const WrittenCore& core, CoreRings& rings,
                 CompiledKernels& kernels, CodePointer code)
        : builder_(builder),
          image_(builder.image),
          core_(core),
          rings_(rings),
          kernels_(kernels),
          design_(kernels.design()),
          code_(std::move(code)),
          tile_(image_.cores[core.id].tile),
          op_(*builder.bodies_and_stacks.at(core.id).first) {
        note_written(core.effects);
    }

    std::optional<Effects> read() {
        const Node* entry = design_.functions.entry_for(kOwnCode, tile_);
        assembly::MainRecord record;
        try {
            record = assembly::interpret_main(*code_, request(entry));
        } catch (const assembly::LostTrack& lost) {
            return give_up(lost.where, lost.reason);
        }
        const std::vector<MainStep> steps = std::move(record.steps);
        const bool has_guessed = !record.profile.unknowns.empty();
        first_stretch_ = kernels_.add_inline_code(code_, std::move(record), entry);
        Effects effects = effects_of(steps);
        const std::optional<std::pair<Location, std::string>> difference = compare(effects);
        if (!difference) return effects;
        if (!has_guessed)
            design_.finder.refuse_as_stale(tile_, difference->first, difference->second);
        return give_up(code_->file, "its locks and calls depend on data");
    }

private:
    std::nullopt_t give_up(const Location& where, const std::string& reason) {
        if (design_.warned.emplace(kOwnCode, "").second)
            builder_.diagnostics.warn(
                where, "approximate",
                fmt::format("the core's own loop cannot be followed: {}; the cycles between its "
                            "calls are estimates, from the MLIR",
                            reason),
                "the kernels that it calls still run as they were compiled");
        return std::nullopt;
    }

    /// Keeps the first outcome for each lock operation and each function, which have their lines.
    void note_written(const Effects& effects) {
        for (auto effect = effects.begin(); effect != effects.end(); ++effect) {
            note_written(effect->body);
            if (effect->kind == Effect::Kind::call)
                calls_.try_emplace(std::string(effect->op->symbol()), &*effect);
            const std::optional<LockKey> lock = lock_of(*effect);
            if (!lock) continue;
            const auto end = std::find_if(effect + 1, effects.end(), [&](const Effect& next) {
                return next.op != effect->op ||
                       !std::holds_alternative<step::Advance>(next.step.action);
            });
            locks_.try_emplace(*lock, effect, end);
        }
    }

    [[nodiscard]] std::vector<Area> buffers_in_reach() const {
        std::vector<Area> areas;
        for (const auto& [op, value] : builder_.declared) {
            if (value.kind != Value::Kind::buffer) continue;
            const BufferId id{value.index};
            const Buffer& buffer = image_.buffers[id];
            const std::optional<std::uint32_t> window = kernels_.view().address_of(buffer.tile, 0);
            if (!window) continue;
            Area& area = areas.emplace_back(Area{
                Area::Kind::buffer, image_.name(id),
                buffer.requested.address ? *window + *buffer.requested.address : 0, buffer.bytes});
            if (buffer.bytes > kMostKnownBytes || image_.sets[buffer.set].has_dma()) continue;
            area.words =
                known_words(builder_.first_cells, id, memref_in(op->terms, *op).bytes_of(1));
            area.is_tracked = !core_.shared.contains(id) || !area.words.empty();
        }
        std::ranges::sort(areas);
        return areas;
    }

    assembly::MainRequest request(const Node* entry) {
        const Buffer& stack = image_.buffers[builder_.bodies_and_stacks.at(core_.id).second];
        assembly::MainRequest request{
            .entry = code_->functions.contains("__start") ? "__start"
                     : code_->is_chess_listing            ? code_->function_of(0)
                                                          : builder_.name_of(tile_),
            .buffers = buffers_in_reach(),
            .stack_address = kernels_.view().own_address() + stack.requested.address.value_or(0),
            .stack_bytes = stack.bytes,
            .on_call = [this](const assembly::KernelCall& call) { return on_call(call); },
            .settlements =
                read_settlements(entry, design_.overlay.find("functions"), *code_, design_.scope),
            .runs_for_ever = is_practically_endless(core_.effects)};
        for (const auto& [name, declaration] : builder_.functions) {
            const bool is_in_code =
                code_->functions.contains(name) ||
                std::ranges::count(code_->sections, name, &assembly::Section::name) > 0;
            if (!is_in_code ||
                (!declaration->regions.empty() && !calls_.contains(std::string(name))))
                continue;
            std::vector<assembly::ArgumentPlace>& places = request.kernels[std::string(name)];
            for (const Parameter& parameter : design_.parameters_of(*declaration))
                places.insert(places.end(), parameter.places.begin(), parameter.places.end());
            kernel_names_.insert(std::string(name));
        }
        return request;
    }

    assembly::KernelEffects on_call(const assembly::KernelCall& call) {
        const auto written = calls_.find(call.function);
        if (written == calls_.end())
            design_.finder.refuse_as_stale(
                tile_, op_.where,
                fmt::format("it calls '{}', and the design's core does not", call.function));
        const Op& op = *written->second->op;
        const Op& declaration = *builder_.functions.at(call.function);
        assembly::KernelEffects outcome;
        if (kernels_.has_code(declaration, op)) outcome = kernels_.interpret(call, declaration);
        if (call.is_trial && !outcome.is_exact) return outcome;
        Effect effect{.kind = Effect::Kind::call, .op = &op, .variant = outcome.id};
        for (const Parameter& parameter : design_.parameters_of(declaration)) {
            if (parameter.places.empty()) continue;
            const assembly::KernelCall::Passed& passed =
                call.arguments.at(parameter.places.front());
            if (!parameter.is_memref) {
                effect.numbers.push_back(passed.number);
                continue;
            }
            const BufferId buffer =
                passed.memory ? kernels_.buffer_for(*passed.memory, *code_) : BufferId{};
            if (!buffer)
                throw assembly::LostTrack{
                    code_->file,
                    fmt::format("it passes '{}' a pointer into no buffer of the design",
                                call.function)};
            effect.places.push_back({rings_.of(buffer, op)});
            if (effect.variant == 0 && passed.memory->words.empty())
                outcome.written.insert(passed.memory->name);
        }
        // Numbers that change nothing do not tell two calls apart; the first call's are kept.
        const auto [known, is_new] = call_ids_.try_emplace(
            {call.function, effect.variant, effect.places}, made_calls_.size());
        if (is_new) made_calls_.push_back(std::move(effect));
        outcome.id = known->second;
        return outcome;
    }

    void add_lock(const assembly::LockOperation& lock, Effects& effects) {
        LockAction action;
        try {
            action = kernels_.lock_for(lock, op_.where);
        } catch (const InputError&) {
            design_.finder.refuse_as_stale(
                tile_, op_.where,
                fmt::format("it uses lock {}, which the design does not have", lock.id));
        }
        const std::size_t first = effects.size();
        const LockUse use{{action.lock}, action.value, {}, action.is_exact};
        if (const auto written = locks_.find({action.lock, action.value, lock.acquires});
            written != locks_.end()) {
            effects.insert(effects.end(), written->second.begin(), written->second.end());
        } else {
            effects.push_back(
                {Effect::Kind::step, &op_,
                 lock.acquires ? Step{step::Acquire{use}} : Step{step::Release{use}}});
        }
        auto& made = effects[first].step.action;
        (lock.acquires ? std::get<step::Acquire>(made).is_in_bundle
                       : std::get<step::Release>(made).is_in_bundle) = true;
    }

    Effects effects_of(const std::vector<MainStep>& steps) {
        Effects effects;
        for (const MainStep& step : steps) {
            switch (step.kind) {
            case MainStep::Kind::wrapper:
                effects.push_back({Effect::Kind::step,
                                   &op_,
                                   {step::Delay{step.count}, {}, builder_.site_of(op_)}});
                break;
            case MainStep::Kind::inline_code:
                effects.push_back(
                    {.kind = Effect::Kind::call, .op = &op_, .variant = first_stretch_ + step.id});
                break;
            case MainStep::Kind::call: effects.push_back(made_calls_[step.id]); break;
            case MainStep::Kind::lock: add_lock(step.lock, effects); break;
            case MainStep::Kind::loop:
                effects.push_back({.kind = Effect::Kind::loop,
                                   .op = &op_,
                                   .passes = step.count,
                                   .body = effects_of(step.body)});
                break;
            }
        }
        return effects;
    }

    [[nodiscard]] bool is_compared(const Effect& effect) const {
        return lock_of(effect) || (effect.kind == Effect::Kind::call && effect.op != &op_ &&
                                   kernel_names_.contains(std::string(effect.op->symbol())));
    }

    /// Lists the first locks and calls in the order in which they happen, and returns the number of
    /// all, up to `kEndless`.
    template <class EffectSpan, class Pointer>
    std::uint64_t unroll(EffectSpan& effects, std::vector<Pointer>& first) const {
        Wide total = 0;
        for (auto& effect : effects) {
            if (is_compared(effect) && first.size() < kComparedEffects) first.push_back(&effect);
            total += is_compared(effect) ? 1 : 0;
            if (effect.kind != Effect::Kind::loop) continue;
            const std::size_t start = first.size();
            const std::uint64_t count = unroll(effect.body, first);
            const Wide all = effect.passes == kEndless && count > 0
                                 ? kEndless
                                 : std::min<Wide>(Wide{count >> 1U} * effect.passes, kEndless) * 2 +
                                       (count % 2) * Wide{effect.passes};
            while (first.size() < kComparedEffects && first.size() - start < all)
                first.push_back(first[first.size() - count]);
            total = std::min<Wide>(total + all, kEndless);
        }
        return static_cast<std::uint64_t>(std::min<Wide>(total, kEndless));
    }

    [[nodiscard]] std::string text_of(const Effect& effect, bool with_numbers) const {
        if (const std::optional<LockKey> lock = lock_of(effect)) {
            const auto [id, value, acquires] = *lock;
            return fmt::format("{} {} of lock {}", acquires ? "acquires" : "releases", value,
                               image_.name(image_.locks[id].label));
        }
        std::vector<std::string> arguments;
        for (const Place& place : effect.places)
            arguments.push_back(image_.name(rings_.first_of(place.ring)));
        for (const std::optional<std::int32_t>& number : effect.numbers) {
            if (with_numbers) arguments.push_back(number ? std::to_string(*number) : "?");
        }
        return fmt::format("calls '{}' with {}", effect.op->symbol(),
                           arguments.empty() ? "nothing" : join(arguments));
    }

    /// Where the two first differ, and how. Up to there, the compiled outcome get the MLIR's lines.
    std::optional<std::pair<Location, std::string>> compare(Effects& effects) const {
        std::vector<const Effect*> written;
        std::vector<Effect*> compiled;
        const std::uint64_t written_count = unroll(core_.effects, written);
        const std::uint64_t compiled_count = unroll(effects, compiled);
        std::set<std::string_view> called;
        for (std::size_t index = 0; index < std::min(written.size(), compiled.size()); ++index) {
            const Effect& theirs = *written[index];
            const Effect& ours = *compiled[index];
            const bool is_first_call =
                ours.kind == Effect::Kind::call && called.insert(ours.op->symbol()).second;
            const auto agree = [](const auto& one, const auto& other) {
                return !one || !other || one == other;
            };
            if (lock_of(theirs) != lock_of(ours) || theirs.places != ours.places ||
                (ours.kind == Effect::Kind::call && theirs.op->symbol() != ours.op->symbol()) ||
                (is_first_call && !std::ranges::equal(theirs.numbers, ours.numbers, agree)))
                return std::pair(theirs.op->where, fmt::format("it {} where the design {}",
                                                               text_of(ours, is_first_call),
                                                               text_of(theirs, is_first_call)));
        }
        for (std::size_t index = std::min(written.size(), compiled.size()); index-- > 0;) {
            compiled[index]->op = written[index]->op;
            compiled[index]->step.site = written[index]->step.site;
        }
        if (written_count == compiled_count ||
            (compiled_count == kEndless && is_practically_endless(core_.effects)))
            return {};
        const auto number = [](std::uint64_t count) {
            return count == kEndless ? "an endless number of" : grouped(count);
        };
        return std::pair(
            op_.where, fmt::format("it has {} lock operations and calls, and the design's core {}",
                                   number(compiled_count), number(written_count)));
    }

    ImageBuilder& builder_;
    Image& image_;
    const WrittenCore& core_;
    CoreRings& rings_;
    CompiledKernels& kernels_;
    CompiledDesign& design_;
    CodePointer code_;
    Tile tile_;
    const Op& op_;
    std::map<LockKey, std::span<const Effect>> locks_;
    std::map<std::string, const Effect*> calls_;
    std::set<std::string> kernel_names_;
    std::map<std::tuple<std::string, std::size_t, std::vector<Place>>, std::size_t> call_ids_;
    std::vector<Effect> made_calls_;
    CompiledKernels::Variant first_stretch_ = 0;
};

}  // namespace

std::map<std::uint32_t, std::uint32_t> known_words(const std::map<MachineState::Cell, Value>& cells,
                                                   BufferId buffer, std::int64_t element_bytes) {
    std::map<std::uint32_t, std::pair<std::uint32_t, unsigned>>
        parts;  // The bits, and how many bytes.
    for (auto cell = cells.lower_bound({Value::Kind::buffer, buffer.index, 0});
         cell != cells.upper_bound({Value::Kind::buffer, buffer.index, kMostKnownBytes}); ++cell) {
        for (std::int64_t byte = 0;
             byte < std::min<std::int64_t>(element_bytes, 8) && cell->second.is_constant();
             ++byte) {
            const auto at = static_cast<std::uint32_t>(std::get<2>(cell->first) + byte);
            auto& [bits, count] = parts[at - at % kWordBytes];
            bits |= static_cast<std::uint32_t>(cell->second.number.constant >> 8 * byte & 0xFF)
                    << 8 * (at % kWordBytes);
            ++count;
        }
    }
    std::map<std::uint32_t, std::uint32_t> words;
    for (const auto& [offset, part] : parts) {
        if (part.second == kWordBytes) words[offset] = part.first;
    }
    return words;
}

std::optional<Effects> read_compiled_core(ImageBuilder& builder, const WrittenCore& core,
                                          CoreRings& rings, CompiledKernels& kernels) {
    const Tile tile = builder.image.cores[core.id].tile;
    const CodePointer code = kernels.design().finder.of_core(tile).code;
    // The compiled loop has the locks and buffers that object FIFOs are lowered to.
    const bool uses_fifos = std::ranges::any_of(builder.fifo_end_numbers, [&](const auto& entry) {
        return std::get<Tile>(entry.first) == tile;
    });
    if (!code || uses_fifos) return {};
    return CompiledCore(builder, core, rings, kernels, code).read();
}

}  // namespace aiestall::mlir
