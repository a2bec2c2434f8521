#include "sim/input/mlir/evaluate/compiled_kernels.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/code/arguments.h"
#include "sim/input/code/settlements.h"
#include "sim/input/common/values.h"

namespace aiestall::mlir {
namespace {

using assembly::Area;
using assembly::StreamEndKind;

Parameter take_places(Terms type, assembly::CallingConvention& convention) {
    const auto has = [&](std::string_view word) {
        return std::ranges::any_of(type, [&](const Term& term) { return term.is_word(word); });
    };
    Parameter parameter{{}, has("memref")};
    const unsigned words = has("vector") ? 0 : has("i64") || has("f64") || has("index") ? 2 : 1;
    for (unsigned word = 0; word < words; ++word)
        parameter.places.push_back(convention.next(parameter.is_memref));
    return parameter;
}

void collect_variants(const Effects& effects, std::set<CompiledKernels::Variant>& variants) {
    for (const Effect& effect : effects) {
        if (effect.variant != 0) variants.insert(effect.variant);
        collect_variants(effect.body, variants);
    }
}

bool does_the_same(const assembly::CallRecord& one, const assembly::CallRecord& other) {
    return one.code == other.code && one.trace == other.trace &&
           one.profile.unknowns.size() == other.profile.unknowns.size() &&
           std::ranges::equal(one.areas, other.areas, {}, &Area::name, &Area::name);
}

}  // namespace

const std::vector<Parameter>& CompiledDesign::parameters_of(const Op& declaration) {
    const auto [known, is_new] = parameters.try_emplace(&declaration);
    if (!is_new) return known->second;
    assembly::CallingConvention convention(isa);
    // A result has the first register of its kind, which the arguments then leave out.
    const Term* brackets = group_in(declaration.terms, '(');
    const Terms rest =
        brackets != nullptr
            ? Terms(declaration.terms).subspan(brackets - declaration.terms.data() + 1)
            : Terms();
    const auto arrow = std::ranges::find(rest, "->", &Term::text);
    if (rest.end() - arrow > 1 && isa != assembly::Isa::aie) {
        const Terms result =
            arrow[1].kind == Term::Kind::group ? Terms(arrow[1].children) : Terms(arrow + 1, 1);
        for (const Terms type : result.empty() ? std::vector<Terms>() : split(result))
            std::ignore = take_places(type, convention);
    }
    for (const Terms type : declaration.arguments())
        known->second.push_back(take_places(type, convention));
    return known->second;
}

void CompiledDesign::report_unused(Diagnostics& diagnostics) {
    for (const auto& [entry, names] : settled) {
        warn_of_unused_branches(entry, names, diagnostics);
        for (const std::string& name : names) functions.note_routine(name);
    }
    finder.given().report_unused(functions.called(), diagnostics);
}

CompiledKernels::CompiledKernels(ImageBuilder& builder, CompiledDesign& design, CoreId core,
                                 CoreRings& rings)
    : builder_(builder),
      design_(design),
      rings_(rings),
      tile_(builder.image.cores[core].tile),
      core_op_(*builder.bodies_and_stacks.at(core).first),
      stack_(builder.bodies_and_stacks.at(core).second) {}

bool CompiledKernels::has_code(const Op& declaration, const Op& call) {
    const std::string name(declaration.symbol());
    const auto [known, is_new] = sources_.try_emplace(name);
    Source& source = known->second;
    if (!is_new) return source.code != nullptr;
    source.entry = design_.functions.entry_for(name, tile_);
    if (gives_program(source.entry)) return false;
    const auto find = [&](const char* key) {
        return source.entry != nullptr ? source.entry->find(key) : nullptr;
    };
    source.symbol = find("symbol") != nullptr ? read_text(*find("symbol"), design_.scope) : name;
    if (find("code") != nullptr) {
        source.code = load_code(*find("code"), design_.scope, builder_.image.device);
        std::ignore = assembly::find_function(
            *source.code, source.symbol,
            (find("symbol") != nullptr ? find("symbol") : find("code"))->where);
    } else {
        if (const CodePointer own = design_.finder.of_core(tile_).code;
            own && find("symbol") != nullptr && design_.finder.given().with(source.symbol).empty())
            std::ignore = assembly::find_function(*own, source.symbol, find("symbol")->where);
        source.code = design_.finder.of_function(source.symbol, declaration, tile_, call);
    }
    if (!source.code && source.entry != nullptr)
        throw InputError(source.entry->where,
                         fmt::format("'{}' has neither a program nor compiled code", name),
                         "give it 'code', 'program', 'like' or 'cycles'");
    return source.code != nullptr;
}

assembly::CallRequest CompiledKernels::request_for(const assembly::KernelCall& call,
                                                   const Op& declaration,
                                                   std::vector<std::string>& memories,
                                                   std::vector<Bytes>& sizes) const {
    const Source& source = sources_.at(call.function);
    const bool knows_history = call.variables && source.code == design_.finder.of_core(tile_).code;
    assembly::CallRequest request{
        .function = source.symbol,
        .stack_bytes = builder_.image.buffers[stack_].bytes,
        .stack_offset = call.stack_offset,
        .settlements = read_settlements(source.entry, design_.overlay.find("functions"),
                                        *source.code, design_.scope),
        .variables = knows_history ? *call.variables : changed_data_,
        .knows_history = knows_history};
    for (const auto& [place, passed] : call.arguments)
        request.arguments[place].number = passed.number;
    for (const Parameter& parameter : design_.parameters_of(declaration)) {
        if (!parameter.is_memref) continue;
        const std::optional<Area>& memory = call.arguments.at(parameter.places.front()).memory;
        std::optional<std::size_t>& buffer = request.arguments[parameter.places.front()].buffer;
        sizes.push_back(memory ? memory->bytes : 0);
        if (!memory) continue;
        buffer = memory->kind == Area::Kind::stack
                     ? assembly::Argument::kStack
                     : std::ranges::find(memories, memory->name) - memories.begin();
        if (buffer != memories.size()) continue;
        memories.push_back(memory->name);
        request.buffers.push_back({Area::Kind::argument, fmt::format("arg{}", sizes.size() - 1), 0,
                                   memory->bytes, !memory->words.empty(), memory->words});
    }
    for (const ArgumentEntry& entry :
         read_argument_entries(source.entry != nullptr ? source.entry->find("arguments") : nullptr))
        apply_argument(entry, design_.scope, request);
    return request;
}

assembly::KernelEffects CompiledKernels::interpret(const assembly::KernelCall& call,
                                                   const Op& declaration) {
    Source& source = sources_.at(call.function);
    std::vector<std::string> memories;
    Called called{.name = call.function, .entry = source.entry};
    const assembly::CallRequest request = request_for(call, declaration, memories, called.sizes);
    try {
        auto known = source.calls.find(request);
        if (known == source.calls.end())
            known =
                source.calls.emplace(request, assembly::interpret_call(source.code, request)).first;
        called.call = known->second;
    } catch (const InputError&) {
        if (call.is_trial) return {.is_exact = false};
        throw;
    }
    const assembly::CallRecord& record = *called.call.record;
    assembly::KernelEffects effects{0, called.call.is_exact(), record.result};
    if (request.knows_history && !record.lost) effects.data_written = record.data_written;
    const std::size_t first_buffer = record.areas.size() - memories.size();
    for (std::size_t id = 0; id < record.profile.uses.size(); ++id) {
        const assembly::Profile::Use& use = record.profile.uses[id];
        effects.is_exact = effects.is_exact && use.without_address == 0;
        // What a kernel stores in its own frames is no concern of its caller.
        if (id == 0 || (use.by_unit[kStoreUnit] == 0 && !record.lost) ||
            (record.areas[id - 1].kind == Area::Kind::stack &&
             std::cmp_greater_equal(use.lowest, call.stack_offset)))
            continue;
        effects.written.insert(id > first_buffer ? memories[id - 1 - first_buffer]
                                                 : record.areas[id - 1].name);
    }
    if (call.is_trial && !effects.is_exact) return effects;
    if (record.lost) {
        warn(call.function, warnings_about(called.call, call.function));
        design_.functions.note_lost(call.function);
        return effects;
    }
    for (const auto& written : record.data_written) {
        if (source.code->is_linked) changed_data_[written.first];
    }
    Variant& variant = by_record_[{call.function, &record}];
    if (variant == 0) {
        design_.calls.push_back(called.call);
        const auto same = std::ranges::find_if(variants_, [&](const Called& other) {
            return other.name == called.name && other.sizes == called.sizes && other.call.record &&
                   does_the_same(*other.call.record, record);
        });
        variant = same - variants_.begin() + 1;
        if (same == variants_.end()) variants_.push_back(std::move(called));
        if (variants_.size() > limits::kInlineKernels)
            core_op_.fail(
                fmt::format("this core calls its kernels in over {} different ways",
                            grouped(limits::kInlineKernels)),
                fmt::format("give '{}' a 'program' or its 'cycles' in an overlay", call.function));
    }
    effects.id = variant;
    return effects;
}

CompiledKernels::Variant CompiledKernels::add_inline_code(const CodePointer& code,
                                                          assembly::MainRecord record,
                                                          const Node* entry) {
    main_ = std::move(record);
    design_.settled[entry].insert(main_.profile.settled.begin(), main_.profile.settled.end());
    const Variant first = variants_.size() + 1;
    for (std::size_t stretch = 0; stretch < main_.inline_code.size(); ++stretch)
        variants_.push_back(
            {.name = kOwnCode, .call = {nullptr, code}, .stretch = stretch, .entry = entry});
    return first;
}

BufferId CompiledKernels::buffer_for(const Area& area, const assembly::Code& code) {
    if (area.kind == Area::Kind::stack) return stack_;
    if (area.kind == Area::Kind::buffer) {
        const auto symbol = builder_.symbols.find(area.name);
        const bool is_buffer =
            symbol != builder_.symbols.end() && symbol->second.kind == Value::Kind::buffer;
        return is_buffer ? BufferId{symbol->second.index} : BufferId{};
    }
    const CodeFinder::CoreCode& core = design_.finder.of_core(tile_);
    const std::uint32_t offset = area.address - view().own_address();
    if (area.kind != Area::Kind::data || !core.is_of_this_build || core.code.get() != &code ||
        Wide{offset} + area.bytes > builder_.image.device.compute_tile.memory.bytes)
        return {};
    BufferId& id = data_buffers_[area.name];
    if (id) return id;
    // It takes no room until the design's own buffers have been placed.
    id = builder_.add_buffer(
        builder_.name_of(tile_) + (area.name.starts_with('.') ? "" : ".") + area.name, tile_,
        area.bytes, core_op_);
    Buffer& buffer = builder_.image.buffers[id];
    buffer.bytes = 0;
    builder_.image.sets[buffer.set].kind = BufferSet::Kind::reserved;
    builder_.image.sets[buffer.set].homes.clear();
    design_.linked_data[id] = offset;
    return id;
}

LockAction CompiledKernels::lock_for(const assembly::LockOperation& lock, const Location& where) {
    const auto place = view().lock_with(lock.id);
    const auto found = place ? builder_.lock_numbers.find(*place) : builder_.lock_numbers.end();
    if (found == builder_.lock_numbers.end())
        throw InputError(where,
                         fmt::format("the code of {} uses lock {}, which the design does not have",
                                     builder_.name_of(tile_), lock.id),
                         "give the code of this design's build, with its lowered MLIR");
    // An acquire of -N waits for at least N, and takes them; one of N waits for just N.
    return {found->second, std::abs(lock.value),
            lock.acquires && lock.value >= 0 && !builder_.has_binary_locks()};
}

std::vector<Area> CompiledKernels::placed_areas(const Called& called) {
    std::vector<Area> areas = called.call.record ? called.call.record->areas : main_.areas;
    const assembly::Profile& profile =
        called.call.record ? called.call.record->profile : main_.profile;
    for (std::size_t index = 0; index < areas.size(); ++index) {
        Area& area = areas[index];
        const bool is_used = profile.uses[index + 1].is_used();
        if (is_used && area.kind != Area::Kind::argument && !buffer_for(area, *called.call.code))
            area.kind = Area::Kind::unplaced;
    }
    return areas;
}

assembly::PortChoice CompiledKernels::ports_of(ExternalFunction& function,
                                               std::vector<std::string>& names,
                                               const assembly::Code& code) {
    const auto port = [&](const std::string& name, const auto& make_use) {
        const std::size_t index = std::ranges::find(names, name) - names.begin();
        if (index == names.size()) {
            names.push_back(name);
            function.ports.push_back(make_use());
        }
        return static_cast<PortIndex>(index);
    };
    using Use = ExternalFunction::Use;
    return {[=, this, &code](const Area& area) -> assembly::PortPlace {
                return {port(area.name, [&] {
                    return area.kind == Area::Kind::stack
                               ? Use{.is_stack = true}
                               : Use{.ring = rings_.of(buffer_for(area, code), core_op_)};
                })};
            },
            [=](StreamEndKind kind) {
                const auto number = static_cast<unsigned>(kind);
                return port(std::array{"cascade_in", "cascade_out", "stream_in0", "stream_out0",
                                       "stream_in1", "stream_out1"}[number],
                            [&] {
                                return Use{.stream = StreamEnd{{},
                                                               assembly::is_cascade(kind)
                                                                   ? StreamEnd::Kind::cascade
                                                                   : StreamEnd::Kind::core,
                                                               assembly::stream_number(kind),
                                                               assembly::is_output(kind)}};
                            });
            },
            [=, this, &code](const assembly::LockOperation& lock) {
                return port(fmt::format("lock {} by {}", lock.id, lock.value), [&] {
                    const LockAction action = lock_for(lock, code.file);
                    return Use{.lock = LockUse{{action.lock}, action.value, {}, action.is_exact}};
                });
            }};
}

void CompiledKernels::warn(const std::string& name, std::vector<Diagnostic> warnings) {
    for (Diagnostic& warning : warnings) {
        // Every core has the same to say of a function, in other PCs.
        if (design_.warned.emplace(name, warning.hint).second)
            builder_.diagnostics.add(std::move(warning));
    }
}

void CompiledKernels::write_kernel(const std::vector<Variant>& variants) {
    const Called& first = variants_[variants.front() - 1];
    const assembly::Code& code = *first.call.code;
    decltype(design_.written)::key_type key;
    for (const Variant variant : variants) {
        const Called& called = variants_[variant - 1];
        if (!called.call.record) continue;
        key.emplace_back(called.call.record.get(), called.call.shift,
                         code.bundles[code.functions.at(sources_.at(called.name).symbol)].pc);
        design_.settled[called.entry].insert(called.call.record->profile.settled.begin(),
                                             called.call.record->profile.settled.end());
    }
    auto shared = design_.written.find(key);
    std::pair<ExternalFunction, std::vector<InstructionRange>> own;
    if (shared == design_.written.end()) {
        auto& [function, ranges] = own;
        std::vector<std::string> names;
        for (std::size_t index = 0; index < first.sizes.size(); ++index) {
            names.push_back(fmt::format("arg{}", index));
            function.ports.push_back({index});
        }
        const assembly::PortChoice ports = ports_of(function, names, code);
        assembly::FunctionWriter writer(first.name, first.call.code);
        for (const Variant variant : variants) {
            const Called& called = variants_[variant - 1];
            const assembly::CallRecord* record = called.call.record.get();
            const assembly::Profile& profile = record != nullptr ? record->profile : main_.profile;
            const std::vector<Area> areas = placed_areas(called);
            const std::string name =
                record != nullptr ? called.name : builder_.name_of(tile_) + '.' + kOwnCode;
            writer.add_unknowns(profile);
            ranges.push_back(
                writer.add(record != nullptr ? record->trace : main_.inline_code[called.stretch],
                           areas, called.call.shift, ports));
            if (record != nullptr || variant == variants.front())
                warn(called.name, warnings_about({name, "functions." + called.name, code,
                                                  called.call.shift, profile, areas}));
        }
        Function body = writer.finish();
        body.port_names = names;
        function.id = builder_.image.functions.add(std::move(body));
        const bool names_own_parts = std::ranges::any_of(
            function.ports, [](const ExternalFunction::Use& use) { return use.ring || use.lock; });
        if (!key.empty() && !names_own_parts) design_.written.emplace(key, own);
    } else {
        own = shared->second;
    }
    const ExternalFunction& function = own_functions_.emplace_back(std::move(own.first));
    for (std::size_t index = 0; index < variants.size(); ++index) {
        variants_[variants[index] - 1].function = &function;
        variants_[variants[index] - 1].range = own.second[index];
    }
}

void CompiledKernels::write(const Effects& effects) {
    std::set<Variant> used;
    collect_variants(effects, used);
    std::map<std::tuple<std::string, bool, std::vector<Bytes>>, std::vector<Variant>> kernels;
    for (const Variant variant : used) {
        const Called& called = variants_[variant - 1];
        kernels[{called.name, called.call.record != nullptr, called.sizes}].push_back(variant);
    }
    for (const auto& entry : kernels) write_kernel(entry.second);
}

void place_linked_data(ImageBuilder& builder, const std::map<BufferId, Bytes>& linked_data) {
    constexpr Bytes kAlignment = 64;
    Image& image = builder.image;
    for (const auto& [id, linked_at] : linked_data) {
        Buffer& data = image.buffers[id];
        const Bytes bytes = image.regions[builder.region_of(id)].bytes;
        std::map<Bytes, Bytes> taken{{image.device.compute_tile.memory.bytes, 0}};
        for (const Buffer& other : image.buffers) {
            if (other.tile == data.tile && other.bytes > 0) taken[other.address] = other.bytes;
        }
        std::pair<std::int64_t, Bytes> best{-1, 0};  // The room, and where.
        Bytes start = 0;
        for (const auto& [address, size] : taken) {
            if (linked_at >= start && linked_at + bytes <= address) best = {INT64_MAX, linked_at};
            best = std::max(best, {std::int64_t{address} - round_up(start, kAlignment),
                                   round_up(start, kAlignment)});
            start = address + size;
        }
        if (best.first < bytes) {
            builder.finding(data.requested.where, "memory_full",
                            fmt::format("the buffers leave no gap for the {} of '{}'",
                                        counted(bytes, "byte"), image.name(id)),
                            "the linker needs one for the code's constants and variables");
            continue;
        }
        data.bytes = bytes;
        data.requested.address = data.address = best.second;
    }
}

}  // namespace aiestall::mlir
