#include "sim/kernel/assembly/function_writer.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall::assembly {
namespace {

/// The engine takes a shorter stretch of empty bundles more quickly one by one.
constexpr std::uint64_t kShortestIdle = 4;
constexpr std::size_t kMostPointers = 4096;

bool is_empty(const Instruction& bundle) {
    return bundle.kind <= Instruction::Kind::idle && bundle.pointer_ops.empty() &&
           !bundle.has_streams && !bundle.acquires && !bundle.releases && bundle.events == 0;
}

}  // namespace

/// Accesses that have the same stride in each loop share a pointer, which moves once a pass; their
/// distances from it stay the same.
class FunctionWriter::RangeWriter {
public:
    RangeWriter(FunctionWriter& writer, const std::vector<Area>& areas, std::int32_t shift,
                const PortChoice& ports)
        : writer_(writer),
          code_(writer.function_.code),
          areas_(areas),
          shift_(shift),
          ports_(ports),
          barrier_(code_.size()) {}

    void write(const Trace& trace) {
        for (const TraceItem& item : trace) {
            if (item.kind != TraceItem::Kind::access && item.kind != TraceItem::Kind::lock &&
                item.kind != TraceItem::Kind::stream)
                join_empty_bundles();
            switch (item.kind) {
            case TraceItem::Kind::bundle:
            case TraceItem::Kind::pause: add_bundle(item); break;
            case TraceItem::Kind::stream: add_stream(item); break;
            case TraceItem::Kind::access: add_access(item); break;
            case TraceItem::Kind::lock: add_lock(item); break;
            case TraceItem::Kind::begin_loop:
                loops_.push_back({code_.size()});
                code_.push_back({.kind = Instruction::Kind::loop});
                break;
            case TraceItem::Kind::end_loop: end_loop(item.offset); break;
            }
        }
        join_empty_bundles();
    }

    bool has_unplaced = false;  ///< Some memory that was used has no known place.

private:
    struct Walker {
        std::vector<std::int32_t> strides;
        std::int64_t position = 0;  // In the first pass of every open loop.
        // Its last access.
        std::size_t instruction = 0;
        std::size_t op = 0;
        std::size_t loop = 0;
    };
    struct Loop {
        std::size_t start = 0;
        std::map<PointerIndex, std::int64_t> positions;  // At its start, of those that it uses.
    };

    void note_run(std::uint32_t index) {
        const Code& code = *writer_.code_;
        const auto function = code.function_names.upper_bound(index);
        writer_.functions_run_.insert(
            function == code.function_names.begin() ? 0 : std::prev(function)->first);
    }

    void add_bundle(const TraceItem& item) {
        const Code& code = *writer_.code_;
        const bool is_pause = item.kind == TraceItem::Kind::pause;
        own_bundle_ = item.id + shift_;
        const std::uint32_t shown = own_bundle_ + (is_pause ? 0 : item.offset);
        note_run(own_bundle_);
        note_run(shown);
        code_.push_back({.kind = is_pause ? Instruction::Kind::idle : Instruction::Kind::bundle,
                         .vector_work = !is_pause && code.bundles[own_bundle_].is_vector_work,
                         .phase = !loops_.empty()   ? CallPhase::loop
                                  : is_past_a_loop_ ? CallPhase::after_loop
                                                    : CallPhase::start,
                         .events = item.bytes,
                         .line = shown,
                         .count = is_pause ? static_cast<std::uint64_t>(item.offset) : 0,
                         .pc = code.bundles[shown].pc,
                         .where = code.source_of(own_bundle_)});
    }

    void add_stream(const TraceItem& item) {
        Instruction& bundle = code_.back();
        const auto kind = static_cast<StreamEndKind>(item.id);
        bundle.stream_ops.push_back({ports_.stream(kind), item.bytes, is_output(kind)});
        bundle.has_streams = true;
        // A wait for a stream shows at the bundle itself.
        const std::uint32_t own_pc = writer_.code_->bundles[own_bundle_].pc;
        bundle.bank_pc_lead += static_cast<std::int32_t>(bundle.pc - own_pc);
        bundle.pc = own_pc;
        bundle.line = own_bundle_;
    }

    void add_lock(const TraceItem& item) {
        const bool acquires = item.unit == 1;
        (acquires ? code_.back().acquires : code_.back().releases) =
            ports_.lock({acquires, item.id, item.offset});
    }

    void join_empty_bundles() {
        std::size_t first = code_.size();
        std::uint64_t cycles = 0;
        for (; first > barrier_ && is_empty(code_[first - 1]) &&
               code_[first - 1].vector_work == code_.back().vector_work;
             --first)
            cycles += std::max<std::uint64_t>(code_[first - 1].count, 1);
        if (cycles < kShortestIdle) return;
        code_.resize(first + 1);
        code_.back().kind = Instruction::Kind::idle;
        code_.back().count = cycles;
    }

    void add_access(const TraceItem& item) {
        const Area& area = areas_[item.id - 1];
        const auto [known, is_new] = memory_ports_.try_emplace(item.id);
        if (is_new && area.kind != Area::Kind::unplaced) known->second = ports_.memory(area);
        if (!known->second) {
            has_unplaced = true;
            return;
        }
        std::vector<std::int32_t> strides(item.strides.rend() - item.depth, item.strides.rend());
        while (!strides.empty() && strides.back() == 0) strides.pop_back();
        std::vector<Pointer>& pointers = writer_.function_.pointers;
        const PointerIndex pointer =
            writer_.pointers_.try_emplace({known->second->port, strides}, pointers.size())
                .first->second;
        if (pointer == kMostPointers)
            throw InputError(
                code_.back().where,
                fmt::format("'{}' walks through memory in too many ways", writer_.function_.name),
                "give its 'cycles' or a 'program' in an overlay");
        if (pointer == pointers.size())
            pointers.push_back({.name = area.name, .port = known->second->port, .may_stray = true});

        Walker& walker = walkers_[pointer];
        for (Loop& loop : loops_) loop.positions.try_emplace(pointer, walker.position);
        std::vector<PointerOp>& ops = code_.back().pointer_ops;
        walker = {std::move(strides), walker.position, code_.size() - 1, ops.size(),
                  loops_.empty() ? SIZE_MAX : loops_.back().start};
        ops.push_back(
            {.kind = item.unit == kStoreUnit ? PointerOp::Kind::store : PointerOp::Kind::load,
             .unit = item.unit,
             .pointer = pointer,
             .bytes = item.bytes,
             .at =
                 static_cast<std::int32_t>(item.offset + known->second->offset - walker.position)});
    }

    void end_loop(std::int64_t passes) {
        const Loop& loop = loops_.back();
        Instruction moves{.kind = Instruction::Kind::moves};
        for (const auto& [pointer, start] : loop.positions) {
            Walker& walker = walkers_[pointer];
            const std::int64_t stride =
                loops_.size() <= walker.strides.size() ? walker.strides[loops_.size() - 1] : 0;
            const auto step = static_cast<std::int32_t>(start + stride - walker.position);
            if (walker.loop == loop.start) {
                code_[walker.instruction].pointer_ops[walker.op].step = step;
            } else if (step != 0) {
                moves.pointer_ops.push_back(
                    {.kind = PointerOp::Kind::move_by, .pointer = pointer, .step = step});
            }
            walker.position = start + stride * passes;
        }
        if (!moves.pointer_ops.empty()) code_.push_back(std::move(moves));
        code_[loop.start].count = passes;
        code_.push_back({.kind = Instruction::Kind::end_loop,
                         .jump = static_cast<std::uint32_t>(loop.start + 1)});
        loops_.pop_back();
        is_past_a_loop_ = true;
    }

    FunctionWriter& writer_;
    std::vector<Instruction>& code_;
    const std::vector<Area>& areas_;
    std::int32_t shift_;
    const PortChoice& ports_;
    std::size_t barrier_;  // Where the range starts.
    std::map<std::uint32_t, std::optional<PortPlace>> memory_ports_;
    std::uint32_t own_bundle_ = 0;  // The newest.
    std::map<PointerIndex, Walker> walkers_;
    std::vector<Loop> loops_;
    bool is_past_a_loop_ = false;
};

FunctionWriter::FunctionWriter(std::string name, std::shared_ptr<const Code> code)
    : code_(std::move(code)),
      function_{.name = std::move(name), .source = ProgramSource::compiled} {}

InstructionRange FunctionWriter::add(const Trace& trace, const std::vector<Area>& areas,
                                     std::int32_t shift, const PortChoice& ports) {
    const auto first = static_cast<std::uint32_t>(function_.code.size());
    RangeWriter writer(*this, areas, shift, ports);
    writer.write(trace);
    function_.has_unknown_banks = function_.has_unknown_banks || writer.has_unplaced;
    return {first, static_cast<std::uint32_t>(function_.code.size())};
}

void FunctionWriter::add_unknowns(const Profile& profile) {
    for (const Unknown& unknown : profile.unknowns) {
        function_.length = std::max(function_.length, unknown.kind == Unknown::Kind::loop_count
                                                          ? Certainty::unknown
                                                          : Certainty::estimate);
    }
    for (const Profile::Use& use : profile.uses)
        function_.has_unknown_banks = function_.has_unknown_banks || use.without_address > 0;
}

Function FunctionWriter::finish() {
    std::map<std::uint32_t, std::uint32_t> lines;  // By bundle.
    for (const std::uint32_t first : functions_run_) {
        const auto next = code_->function_names.upper_bound(first);
        const std::size_t end =
            next == code_->function_names.end() ? code_->bundles.size() : next->first;
        for (std::uint32_t index = first; index < end; ++index) {
            lines[index] = static_cast<std::uint32_t>(function_.disassembly.size());
            function_.disassembly.push_back(
                {index, code_->bundles[index].pc, code_->bundles[index].text,
                 index == first ? code_->function_of(first) : "", code_->source_of(index)});
        }
    }
    for (Instruction& instruction : function_.code) {
        if (instruction.kind <= Instruction::Kind::idle)
            instruction.line = lines.at(instruction.line);
    }
    return std::move(function_);
}

}  // namespace aiestall::assembly
