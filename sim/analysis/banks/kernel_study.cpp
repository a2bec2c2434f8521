#include "sim/analysis/banks/kernel_study.h"

#include <algorithm>

#include "models/base/stepper.h"
#include "sim/engine/simulate.h"
#include "sim/kernel/assembly/core_view.h"
#include "sim/kernel/assembly/function_writer.h"

namespace aiestall {
namespace {

using assembly::Area;
using assembly::CoreView;

/// The Stepper's client that counts which ports are used in one cycle, as if all lay in one bank.
class Meetings {
public:
    Meetings(const Function& function, const std::vector<KernelStudy::Memory>& memories,
             MemoryShape shape) {
        shape.banks = shape.interleave;
        for (const Pointer& pointer : function.pointers)
            walks_.push_back(
                {0, BankMap(shape), memories[pointer.port].address.value_or(0) % shape.bytes, 0});
        Stepper stepper;
        stepper.begin(function, {}, 1);
        for (Stepper::Next next; (next = stepper.fetch(*this)) != Stepper::Next::end;) {
            if (next == Stepper::Next::bundle) count(stepper.bundle(), function);
        }
    }

    [[nodiscard]] static bool is_draining() { return false; }
    void move(const PointerOp& op) { walks_[op.pointer].move(op); }
    static void begin_loop(std::uint64_t /*passes*/) {}
    static void end_pass(std::uint64_t& /*passes_left*/) {}

    using Counts = std::map<std::vector<PortIndex>, KernelStudy::Meeting>;
    Counts pairs;
    Counts groups;

private:
    void count(const Instruction& bundle, const Function& function) {
        uses_.clear();
        for (const PointerOp& op : bundle.pointer_ops)
            uses_.emplace_back(function.pointers[op.pointer].port,
                               walks_[op.pointer].access(op, function).banks);
        if (uses_.size() < 2) return;
        std::ranges::sort(uses_);
        std::vector<PortIndex> ports;
        std::map<std::vector<PortIndex>, bool> collide;
        for (auto one = uses_.begin(); one != uses_.end(); ++one) {
            ports.push_back(one->first);
            for (auto other = one + 1; other != uses_.end(); ++other)
                collide[{one->first, other->first}] |= (one->second & other->second) != 0;
        }
        ++groups[ports].cycles;
        for (const auto& [pair, stalls] : collide) {
            ++pairs[pair].cycles;
            pairs[pair].stalls_if_shared += stalls ? 1 : 0;
        }
    }

    std::vector<PointerWalk> walks_;
    std::vector<std::pair<PortIndex, BankMask>> uses_;
};

std::vector<KernelStudy::Meeting> ranked(const Meetings::Counts& counts,
                                         const std::vector<KernelStudy::Memory>& memories) {
    std::vector<KernelStudy::Meeting> meetings;
    for (const auto& [ports, meeting] : counts) {
        meetings.push_back(meeting);
        for (const PortIndex port : ports) meetings.back().pointers.push_back(memories[port].name);
    }
    std::ranges::stable_sort(meetings, std::greater{}, &KernelStudy::Meeting::cycles);
    return meetings;
}

void add_loops(const assembly::CompiledCall& call, KernelStudy& study) {
    for (const auto& [last, loop] : call.record->profile.loops) {
        KernelStudy::Loop& added = study.loops.emplace_back(
            KernelStudy::Loop{call.code->bundles[call.own(loop.first_bundle)].pc,
                              call.code->bundles[call.own(last)].pc, loop.is_hardware,
                              std::max<std::uint64_t>(loop.exits, 1), loop.passes});
        if (loop.timed_passes > 0) {
            added.initiation_interval =
                static_cast<double>(loop.timed_cycles) / static_cast<double>(loop.timed_passes);
        } else if (loop.is_hardware) {
            added.initiation_interval = last - loop.first_bundle + 1;
        }
    }
    std::ranges::stable_sort(study.loops, {}, &KernelStudy::Loop::first_pc);
}

/// One for each area that is used, the pointer arguments first.
void add_memories(const assembly::CallRecord& record,
                  const std::map<std::string, std::uint32_t>& addresses, KernelStudy& study) {
    for (std::size_t id = record.profile.uses.size(); id-- > 0;) {
        const assembly::Profile::Use& use = record.profile.uses[id];
        if (!use.is_used()) continue;
        const Area area = id > 0 ? record.areas[id - 1] : Area{Area::Kind::unplaced, "elsewhere"};
        KernelStudy::Memory memory{area.name, {}, use.by_unit, use.without_address};
        if (use.lowest < use.end) memory.reach = {use.lowest, use.end - 1};
        if (const auto given = addresses.find(area.name); given != addresses.end()) {
            memory.address = given->second;
        } else if (CoreView(study.isa).contains(area.address)) {
            memory.address = area.address;
        } else if (area.kind != Area::Kind::argument) {
            memory.unknown_banks = use.by_unit[0] + use.by_unit[1] + use.by_unit[kStoreUnit];
        }
        const auto place =
            area.kind == Area::Kind::argument ? study.memories.begin() : study.memories.end();
        study.memories.insert(place, std::move(memory));
    }
}

/// Its ports are the study's memories. Alone on the chip, it waits for no stream and no lock.
Function function_of(const assembly::CompiledCall& call, const KernelStudy& study) {
    assembly::FunctionWriter writer(study.function, call.code);
    writer.add_unknowns(call.record->profile);
    writer.add(call.record->trace, call.record->areas, call.shift,
               {[&](const Area& area) -> std::optional<assembly::PortPlace> {
                    const auto memory =
                        std::ranges::find(study.memories, area.name, &KernelStudy::Memory::name);
                    if (!memory->address && area.kind != Area::Kind::argument) return {};
                    return {{static_cast<PortIndex>(memory - study.memories.begin())}};
                },
                [](assembly::StreamEndKind) { return PortIndex{0}; },
                [](const assembly::LockOperation&) { return PortIndex{0}; }});
    Function function = writer.finish();
    for (Instruction& instruction : function.code) {
        instruction.has_streams = false;
        instruction.stream_ops.clear();
        instruction.acquires = instruction.releases = std::nullopt;
    }
    return function;
}

/// One call on one core. Without `uses_banks` its accesses are left out.
Outcome run_alone(Function function, const KernelStudy& study, const Device& device,
                  bool uses_banks) {
    if (!uses_banks) {
        for (Instruction& instruction : function.code) instruction.pointer_ops.clear();
    }
    const CoreView view(study.isa);
    Image image{.device = device};
    // The view is that of a core with a neighbour on each side, which a small array may lack.
    image.device.rows = std::max<unsigned>(device.rows, view.core().row + 2);
    const LabelId label = image.labels.add({study.function});
    const CoreId core = image.cores.add({view.core()});
    const KernelId kernel =
        image.kernels.add({label, image.functions.add(std::move(function)), core});
    image.cores[core].kernels = {kernel};
    step::Call call{.is_inline = true};
    for (const KernelStudy::Memory& memory : study.memories) {
        const std::uint32_t address = memory.address.value_or(view.own_address());
        const Tile tile = view.memory_at(address);
        // A region of no bytes leaves every access to find its bank by its address alone.
        const BufferId buffer = image.buffers.add({label, {}, 0, tile, view.offset_of(address)});
        const RegionId region = image.regions.add({Region::Kind::data, label, buffer});
        call.ports.push_back({uses_banks
                                  ? image.cores[core].program.rings.add({label, false, {region}})
                                  : RingId{}});
    }
    image.cores[core].program.steps.push_back({std::move(call), kernel});
    return simulate(image, {.max_cycles = kNever / 2});
}

void add_stalls(const Function& function, const Outcome& outcome, KernelStudy& study) {
    std::map<std::pair<std::vector<std::string>, unsigned>, Cycle> conflicts;
    for (const ConflictCount& count : outcome.conflicts) {
        study.listing[function.code[count.key.instruction].line].stall_cycles += count.stall_cycles;
        std::vector<std::string> pointers;
        for (const RegionId region : count.key.regions) {
            if (region) pointers.push_back(study.memories[region.index].name);
        }
        std::ranges::sort(pointers);
        conflicts[{pointers, count.key.bank}] += count.stall_cycles;
    }
    for (const auto& [key, cycles] : conflicts)
        study.conflicts.push_back({key.first, key.second, cycles});
    std::ranges::stable_sort(study.conflicts, std::greater{}, &KernelStudy::Conflict::stall_cycles);
    study.stall_cycles = outcome.kernels.front().cycles[CoreState::memory];
}

}  // namespace

KernelStudy study_kernel(const assembly::CompiledCall& call, const std::string& function,
                         const std::map<std::string, std::uint32_t>& addresses,
                         const Device& device) {
    const assembly::CallRecord& record = *call.record;
    const assembly::Code& code = *call.code;
    KernelStudy study{function, *code.file.file, device.name, code.isa, Certainty::unknown};
    for (const assembly::Unknown& unknown : record.profile.unknowns) {
        const std::string name = code.function_of(call.own(unknown.bundle));
        if (std::ranges::count(study.guessed_in, name) == 0) study.guessed_in.push_back(name);
    }
    if (record.lost) return study;
    study.cycles = record.profile.cycles;
    add_loops(call, study);
    add_memories(record, addresses, study);

    const Function body = function_of(call, study);
    study.certainty = body.length;
    for (const DisassembledBundle& bundle : body.disassembly)
        study.listing.push_back({bundle, record.profile.executions[bundle.index - call.shift]});
    const Meetings meetings(body, study.memories, device.compute_tile.memory);
    study.pairs = ranked(meetings.pairs, study.memories);
    study.groups = ranked(meetings.groups, study.memories);

    const bool has_addresses = std::ranges::all_of(body.pointers, [&](const Pointer& pointer) {
        return study.memories[pointer.port].address.has_value();
    });
    const Outcome outcome = run_alone(body, study, device, has_addresses);
    if (has_addresses) add_stalls(body, outcome, study);
    study.event_cycles = outcome.kernels.front().mean_event_cycles();
    return study;
}

}  // namespace aiestall
