#include "sim/kernel/language/program_builder.h"

#include "sim/support/diagnostics.h"

namespace aiestall {
namespace {

// Passes that take no cycles would keep the simulator busy while no limit on cycles can stop it.
constexpr Wide kMostTimelessSteps = 1'000'000;

}  // namespace

void ProgramBuilder::visit(const void* item) {
    if (++items_ > limits::kProgramItems) {
        throw InputError(
            blocks_.back().where,
            fmt::format("the program unrolls to over {} items", grouped(limits::kProgramItems)),
            "a loop that uses its 'as:' name is unrolled; use step= or move instead");
    }
    position_ = positions_.try_emplace(item, next_new_position_).first->second;
}

void ProgramBuilder::add_bundle(const Bundle& bundle, const Location& where) {
    check_bundle(bundle, device_);
    const Operation& first = bundle.front();
    if (bundle.size() == 1 && first.count) {
        add_idle(*first.count, first.kind == Operation::Kind::mac, where);
    } else if (std::ranges::all_of(bundle, &Operation::is_move)) {
        Instruction moves{.kind = Instruction::Kind::moves, .where = where};
        for (const Operation& op : bundle) moves.pointer_ops.push_back(op.pointer_op);
        emit(std::move(moves), 0);
    } else {
        add_packed(bundle, where);
    }
}

void ProgramBuilder::add_schedule(const std::vector<Operation>& ops,
                                  std::optional<std::uint64_t> cycles, const Location& where) {
    const std::vector<Bundle> bundles = schedule(ops, device_);
    if (cycles && *cycles < bundles.size()) {
        throw InputError(where,
                         fmt::format("the pass needs {}, but 'cycles' is {}",
                                     counted(bundles.size(), "bundle"), *cycles),
                         "raise 'cycles' or leave it out");
    }
    for (const Bundle& bundle : bundles) add_packed(bundle, bundle.front().where);
    if (cycles) add_idle(*cycles - bundles.size(), false, where);
}

void ProgramBuilder::add_packed(const Bundle& bundle, const Location& where) {
    Instruction instruction{.where = where};
    std::uint8_t loads = 0;
    bool delays = false;
    for (const Operation& op : bundle) {
        if (op.kind == Operation::Kind::mac) instruction.vector_work = true;
        if (op.kind == Operation::Kind::acquire) instruction.acquires = op.port;
        if (op.kind == Operation::Kind::release) instruction.releases = op.port;
        if (op.is_stream()) {
            std::vector<StreamOp>& ops = instruction.stream_ops;
            ops.insert(op.on_cascade ? ops.begin() : ops.end(),
                       {op.port, op.words, op.kind == Operation::Kind::put});
            instruction.has_streams = true;
        }
        if (op.kind != Operation::Kind::pointer) continue;
        PointerOp& added = instruction.pointer_ops.emplace_back(op.pointer_op);
        added.unit = op.is_load() ? loads++ : kStoreUnit;
        added.site = static_cast<std::uint32_t>(function_.sites.size());
        function_.sites.push_back(op.where);
        delays = delays || added.delay > 0;
    }
    // The bundle's own delayed accesses have to drain before its release, like any others.
    const std::optional<PortIndex> late_release =
        delays ? std::exchange(instruction.releases, std::nullopt) : std::nullopt;
    emit(std::move(instruction), 1);
    if (late_release) emit({.releases = late_release, .where = where}, 1);
}

void ProgramBuilder::add_idle(std::uint64_t cycles, bool vector_work, const Location& where) {
    if (cycles == 0) return;
    emit({.kind = Instruction::Kind::idle,
          .vector_work = vector_work,
          .count = cycles,
          .where = where},
         cycles);
}

void ProgramBuilder::emit(Instruction instruction, std::uint64_t cycles) {
    const bool in_loop = std::ranges::any_of(blocks_, &Block::repeats);
    instruction.phase = in_loop        ? CallPhase::loop
                        : past_a_loop_ ? CallPhase::after_loop
                                       : CallPhase::start;
    instruction.pc = position_ * kBundleBytes;
    position_ += cycles;
    next_new_position_ = std::max(next_new_position_, position_);
    absorb({.where = instruction.where,
            .most_cycles = cycles,
            .always_takes_time = cycles > 0,
            .timeless_steps = cycles == 0 ? 1 : 0});
    function_.code.push_back(std::move(instruction));
}

void ProgramBuilder::absorb(const Block& block) {
    Block& outer = blocks_.back();
    if (outer.most_cycles + block.most_cycles > kMaxCallCycles) {
        throw InputError(block.where, "one call would take more than 10^15 cycles",
                         "check the loop counts");
    }
    outer.most_cycles += block.most_cycles;
    outer.always_takes_time = outer.always_takes_time || block.always_takes_time;
    outer.timeless_steps += block.timeless_steps;
}

void ProgramBuilder::open_loop(std::uint64_t passes, const Location& where) {
    open(Block::Kind::loop, passes, where);
}

void ProgramBuilder::open_unrolled(std::uint64_t passes, const Location& where) {
    open(Block::Kind::unrolled, passes, where);
}

void ProgramBuilder::open_every(std::uint64_t calls, const Location& where) {
    open(Block::Kind::every, calls, where);
}

void ProgramBuilder::reroll() { blocks_.back().kind = Block::Kind::loop; }

void ProgramBuilder::open(Block::Kind kind, std::uint64_t count, const Location& where) {
    if (blocks_.size() > limits::kLoopNesting) {
        throw InputError(where, fmt::format("loops nest at most {} deep", limits::kLoopNesting),
                         "merge the loops that only repeat one another");
    }
    blocks_.push_back({kind, count, where, function_.code.size()});
    // An unrolled loop opens as a loop of one pass, so that it can still become a counted one.
    const bool every = kind == Block::Kind::every;
    function_.code.push_back({.kind = every ? Instruction::Kind::every : Instruction::Kind::loop,
                              .count = 1,
                              .where = where});
}

void ProgramBuilder::close() {
    Block block = std::move(blocks_.back());
    blocks_.pop_back();
    std::vector<Instruction>& code = function_.code;
    if (block.count == 0 || code.size() == block.start + 1) {
        code.resize(block.start);
        return;
    }
    past_a_loop_ = past_a_loop_ || block.repeats();
    if (block.kind != Block::Kind::unrolled) code[block.start].count = block.count;
    if (block.kind == Block::Kind::every) {
        code[block.start].jump = static_cast<std::uint32_t>(code.size());
        block.always_takes_time = false;
    } else {
        code.push_back({.kind = Instruction::Kind::end_loop,
                        .jump = static_cast<std::uint32_t>(block.start + 1)});
    }
    if (block.kind == Block::Kind::loop) {
        block.most_cycles *= block.count;
        if (!block.always_takes_time)
            block.timeless_steps = (block.timeless_steps + 1) * block.count;
    }
    if (block.timeless_steps > kMostTimelessSteps) {
        throw InputError(block.where, "over a million passes of this loop may take no cycle at all",
                         "use one 'move', or put the loop inside its 'every'");
    }
    absorb(block);
}

}  // namespace aiestall
