#include "sim/formats/mlir/core_body.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/formats/mlir/core_program.h"
#include "sim/formats/mlir/declarations.h"
#include "sim/formats/mlir/descriptors.h"
#include "sim/formats/mlir/interpreter.h"
#include "sim/formats/mlir/object_fifos.h"

namespace aiestall::mlir {
namespace {

bool is_view(const Op& op) {
    const auto names = {"memref.subview",        "memref.view",        "memref.reinterpretcast",
                        "memref.collapseshape",  "memref.expandshape", "memref.cast",
                        "memref.memoryspacecast"};
    return std::ranges::count(names, op.name) > 0;
}

bool computes(const Op& op) {
    return op.name.starts_with("vector.") || op.name.starts_with("aievec") ||
           op.name.starts_with("math.") || op.name == "ub.poison";
}

/// The buffers that more than one core mentions.
std::set<BufferId> buffers_of_several_cores(const Chip& chip) {
    std::map<std::uint32_t, CoreId> first_users;
    std::set<BufferId> shared;
    for (const auto& entry : chip.bodies_and_stacks) {
        const auto note = [&](const Term& term) {
            const auto symbol = chip.symbols.find(term.text);
            const Value* value =
                symbol != chip.symbols.end() ? &symbol->second : chip.names.find(term.text);
            if (value != nullptr && value->kind == Value::Kind::buffer &&
                first_users.try_emplace(value->index, entry.first).first->second != entry.first)
                shared.insert({value->index});
        };
        walk(entry.second.first->regions.front(),
             [&](const Op& op) { walk(Terms(op.terms), note); });
    }
    return shared;
}

class CoreBody final : public Interpreter {
public:
    CoreBody(Chip& chip, CoreId id, ExternalFunctions& functions, const std::set<BufferId>& shared)
        : Interpreter(chip, true),
          image_(chip.image),
          id_(id),
          tile_(image_.cores[id].tile),
          functions_(functions),
          shared_(shared) {}

    void read() {
        const auto [op, stack] = chip_.bodies_and_stacks.at(id_);
        stack_ = stack;
        for (const auto& [cell, value] : chip_.first_cells) {
            const Value buffer{.kind = Value::Kind::buffer, .index = std::get<1>(cell)};
            if (image_.buffers[BufferId{buffer.index}].tile == tile_ && is_private(buffer))
                folder_.state.cells[cell] = value;
        }
        const RingId stack_ring = place_of({.kind = Value::Kind::stack}, *op).ring;
        try {
            run(op->regions.front());
        } catch (const Doubt&) {
            // Each loop settles the doubts about its own values, as long as it is open.
            op->fail("this core uses a value outside the loop that defines it",
                     "pass it out with iter_args and scf.yield");
        }
        image_.cores[id_].must_finish = !folder_.has_halted;
        write_core_program(chip_, id_, folder_.trail, stack_ring, functions_);
    }

private:
    void execute(const Op& op) override {
        const std::string& name = op.name;
        if (name == "memref.load" || name == "memref.store" || computes(op)) {
            access_or_compute(op);
        } else if (name == "aie.uselock") {
            use_lock(op);
        } else if (name == "func.call") {
            call_function(op);
        } else if (name == "aie.objectfifo.acquire" || name == "aie.objectfifo.release") {
            use_fifo(op);
        } else if (name == "aie.objectfifo.subview.access") {
            pick_object(op);
        } else if (name == "aie.putstream" || name == "aie.getstream" || name == "aie.putcascade" ||
                   name == "aie.getcascade") {
            transfer(op);
        } else if (name == "memref.alloca") {
            const auto [local, is_new] = locals_.try_emplace(&op, stack_used_);
            if (is_new)
                stack_used_ += static_cast<std::uint32_t>(
                    round_up<std::int64_t>(memref_in(op.terms, op).bytes(), 32));
            names_.define(op, {{.kind = Value::Kind::stack, .index = local->second}});
        } else if (is_view(op) && !op.terms.empty()) {
            Value whole = names_.value(op.terms.front(), op);
            whole.is_view = true;
            names_.define(op, {whole});
        } else if (is_ignored(op)) {
            names_.define(op, names_.values(op.results.empty() ? Terms() : op.terms, op));
        } else if (!bind_declaration(chip_, op, names_)) {
            chip_.meet_unknown(op, names_, true);
            names_.define(op, {});
        }
    }

    void note_work(const Op& op) override { folder_.trail.push_back({Deed::Kind::work, &op}); }

    template <class Action>
    void add(Action action, const Op& op) {
        spend(op);
        folder_.trail.push_back(
            {Deed::Kind::step, &op, {std::move(action), {}, chip_.site_of(op)}});
    }

    /// The same ring for the same `port`.
    RingId ring_of(LabelId port, bool writes, const std::vector<BufferId>& buffers) {
        RingId& id = rings_[port];
        if (id) return id;
        Ring ring{port, writes};
        for (const BufferId buffer : buffers) ring.regions.push_back(chip_.region_of(buffer));
        return id = image_.cores[id_].program.rings.add(std::move(ring));
    }

    void need_reach(BufferId id, const Op& op) {
        if (reached_.insert(id).second)
            chip_.need_reach(tile_, true, image_.buffers[id].tile, image_.buffers[id].label, op);
    }

    Place place_of(const Value& memory, const Op& op) {
        if (memory.kind == Value::Kind::object) {
            const FifoEnd& end = chip_.fifo_ends[memory.index];
            const MachineState::Hold& hold = folder_.state.fifo_ends[memory.index];
            return {ring_of(end.label, end.produces, end.buffers),
                    static_cast<std::uint32_t>(wrap(memory.turn - hold.turn, hold.depth))};
        }
        if (memory.kind == Value::Kind::doubtful) throw Doubt(memory.doubt);
        if (!memory.is_tile_memory())
            op.fail(fmt::format("cannot tell which buffer this '{}' uses", op.spelling),
                    "a core reaches buffers, objects of FIFOs and its stack");
        const BufferId id = memory.kind == Value::Kind::stack ? stack_ : BufferId{memory.index};
        need_reach(id, op);
        return {ring_of(image_.buffers[id].label,
                        image_.sets[image_.buffers[id].set].read_channels > 0, {id})};
    }

    /// Whether only this core changes it, so that what it stores there can be known.
    [[nodiscard]] bool is_private(const Value& memory) const {
        if (memory.kind != Value::Kind::buffer) return memory.kind == Value::Kind::stack;
        const Buffer& buffer = image_.buffers[BufferId{memory.index}];
        return buffer.bytes <= kMostKnownBytes && image_.sets[buffer.set].write_channels == 0 &&
               !shared_.contains({memory.index});
    }

    void forget(const Value& memory) {
        auto& cells = folder_.state.cells;
        cells.erase(cells.lower_bound({memory.kind, memory.index, INT64_MIN}),
                    cells.upper_bound({memory.kind, memory.index, INT64_MAX}));
        if (memory.kind == Value::Kind::buffer) changed_.insert(memory.index);
    }

    [[nodiscard]] Value known_at(const Value& memory, const Value& offset) const {
        if (memory.is_view || !offset.is_constant()) return {};
        const MachineState::Cell cell{memory.kind, memory.index, offset.number.constant};
        const bool is_own = is_private(memory) &&
                            (memory.kind == Value::Kind::stack || changed_.contains(memory.index) ||
                             image_.buffers[BufferId{memory.index}].tile == tile_);
        const auto& cells =
            is_own || changed_.contains(memory.index) ? folder_.state.cells : chip_.first_cells;
        const auto found = cells.find(cell);
        return found != cells.end() ? found->second : Value{};
    }

    void access_or_compute(const Op& op) {
        const Terms head = op.head();
        const Term* indices = group_in(head, '[');
        const std::size_t at = indices != nullptr ? indices - head.data() : 0;
        const Value memory = at > 0 ? names_.value(head[at - 1], op) : Value{};
        if (computes(op) && !find_type(op.types(), "memref", op)) {
            note_work(op);
            return names_.define(op, {});
        }
        const Place place = place_of(memory, op);
        const ShapedType type = memref_in(op.types(), op);
        const std::vector<Terms> parts = split(indices->children);
        if (parts.size() != type.shape.size() || std::ranges::any_of(parts, &Terms::empty))
            op.fail(fmt::format("this access has {} for {}", counted(parts.size(), "subscript"),
                                counted(type.shape.size(), "dimension")),
                    "give one for each");
        Value element = Value::of(0);
        for (std::size_t level = 0; level < parts.size(); ++level)
            element = mlir::add(names_.value(parts[level].front(), op), element, type.shape[level]);
        const Value offset = mlir::add(Value::of(0), element, type.bytes_of(1));

        const bool stores = op.results.empty();
        const std::optional<ShapedType> vector = find_type(op.types(), "vector", op);
        const std::int64_t width = image_.device.vector_bytes;
        const std::int64_t bytes = vector ? vector->bytes() : type.bytes_of(1);
        for (std::int64_t done = 0; done < bytes; done += width) {
            spend(op);
            const Value start = mlir::add(
                offset, Value::of(done + (memory.kind == Value::Kind::stack ? memory.index : 0)));
            folder_.trail.push_back(
                {.kind = stores ? Deed::Kind::store : Deed::Kind::load,
                 .op = &op,
                 .places = {place},
                 .offset = start.is_number() ? std::optional(start.number) : std::nullopt,
                 .bytes = static_cast<Bytes>(std::min(width, bytes - done))});
        }
        if (!stores) return names_.define(op, {vector ? Value{} : known_at(memory, offset)});
        if (memory.kind == Value::Kind::object) return;
        if (!is_private(memory) || memory.is_view || vector || !offset.is_constant() ||
            type.bytes() > kMostKnownBytes)
            return forget(memory);
        if (memory.kind == Value::Kind::buffer) changed_.insert(memory.index);
        folder_.state.cells[{memory.kind, memory.index, offset.number.constant}] =
            names_.value(head.front(), op);
    }

    void use_lock(const Op& op) {
        const auto [action, acquires] = read_lock_use(chip_, op, names_);
        const Lock& lock = image_.locks[action.lock];
        chip_.need_reach(tile_, true, lock.tile, lock.label, op);
        LockUse use{{action.lock}, action.value};
        if (!acquires) return add(step::Release{use}, op);
        // A ring of the buffers that descriptors hand over lets a stall name the one that it
        // awaits.
        const auto handover = chip_.handovers.find(action.lock);
        if (handover != chip_.handovers.end())
            use.ring = ring_of(lock.label, handover->second.are_empty, handover->second.buffers);
        add(step::Acquire{use}, op);
        if (use.ring && handover->second.buffers.size() > 1) {
            for (int count = 0; count < action.value; ++count) add(step::Advance{use.ring}, op);
        }
    }

    void use_fifo(const Op& op) {
        const FifoUse use = read_fifo_use(op);
        const auto number = chip_.fifo_end_numbers.find({use.fifo, tile_, use.produces});
        if (number == chip_.fifo_end_numbers.end())
            op.fail(fmt::format("{} is no {} of a FIFO '{}'", tile_phrase(tile_),
                                use.produces ? "producer" : "consumer", use.fifo),
                    "check the name and the port; a core cannot use an end that is linked, or is a "
                    "stream");
        const FifoEnd& end = chip_.fifo_ends[number->second];
        need_reach(end.buffers.front(), op);
        const RingId ring = ring_of(end.label, end.produces, end.buffers);
        MachineState::Hold& hold = folder_.state.fifo_ends[number->second];
        hold.depth = std::ssize(end.buffers);
        const bool acquires = op.name.ends_with("acquire");
        const std::int64_t count =
            acquires ? std::max<std::int64_t>(use.count - hold.held, 0) : use.count;
        if (acquires && use.count > hold.depth)
            chip_.diagnostics.warn(
                op.where, "too_shallow",
                fmt::format(
                    "this acquires {} of '{}', which has only {} here, so it waits for ever",
                    counted(use.count, "object"), use.fifo, counted(hold.depth, "buffer")),
                "raise that end's depth");
        if (!acquires && count > hold.held)
            chip_.diagnostics.warn(op.where, "not_held",
                                   fmt::format("this releases {} of '{}', of {} held",
                                               counted(count, "object"), use.fifo, hold.held),
                                   "an acquire counts the objects that are held already");
        // A binary lock is taken for each object, and a counting one once for all.
        const bool is_binary = chip_.has_binary_locks();
        const LockUse lock{
            acquires ? end.acquired : end.released,
            is_binary ? static_cast<int>(acquires != end.produces) : static_cast<int>(count), ring};
        for (std::int64_t index = 0; index < count; ++index) {
            const bool locks = !lock.locks.empty() && (is_binary || index == 0);
            if (locks && acquires)
                add(step::Acquire{lock, static_cast<std::uint32_t>(hold.held + index)}, op);
            if (locks && !acquires) add(step::Release{lock}, op);
            if (!acquires) add(step::Advance{ring}, op);
        }
        hold.held = acquires ? hold.held + count : std::max<std::int64_t>(hold.held - count, 0);
        if (!acquires) hold.turn = (hold.turn + count) % hold.depth;

        const bool is_subview = first_of(op.types(), Term::Kind::alias) != nullptr;
        for (std::size_t index = 0; index < op.results.size(); ++index) {
            names_.define(op.results[index],
                          {.kind = is_subview ? Value::Kind::objects : Value::Kind::object,
                           .index = number->second,
                           .turn = hold.turn + static_cast<std::int64_t>(index),
                           .number = {is_subview ? use.count : 0}});
        }
    }

    void pick_object(const Op& op) {
        const Value objects =
            chip_.operand(op.terms, names_, Value::Kind::objects, "the result of an acquire", op);
        const Term* index = group_in(op.head(), '[');
        if (index == nullptr) op.malformed("aie.objectfifo.subview.access %objects[0]");
        const std::int64_t which = names_.integer(index->children, 0, objects.number.constant - 1,
                                                  "an index into the acquired objects", op);
        names_.define(
            op,
            {{.kind = Value::Kind::object, .index = objects.index, .turn = objects.turn + which}});
    }

    void call_function(const Op& op) {
        const auto callee = chip_.functions.find(op.symbol());
        const Term* brackets = group_in(op.head(), '(');
        if (callee == chip_.functions.end() || brackets == nullptr) {
            std::vector<std::string> names;
            for (const auto& entry : chip_.functions) names.emplace_back(entry.first);
            op.fail(fmt::format("unknown function '{}'", op.symbol()),
                    suggest(op.symbol(), names, "functions"));
        }
        const Values arguments = names_.values(brackets->children, op);
        if (!callee->second->regions.empty() && !functions_.is_described(op.symbol(), tile_))
            return names_.define(op, call(*callee->second, arguments, op));
        const std::vector<Terms> parameters = callee->second->arguments();
        Deed deed{Deed::Kind::call, &op};
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            const bool is_memref = index < parameters.size() && after(parameters[index], "memref");
            if (!is_memref && !arguments[index].is_tile_memory()) continue;
            deed.places.push_back(place_of(arguments[index], op));
            // What an initial value or the host has put there is taken to be only read.
            if (arguments[index].kind == Value::Kind::stack ||
                changed_.contains(arguments[index].index))
                forget(arguments[index]);
        }
        folder_.trail.push_back(std::move(deed));
        names_.define(op, {});
    }

    void transfer(const Op& op) {
        const bool is_cascade = op.name.ends_with("cascade");
        StreamEnd end{tile_, is_cascade ? StreamEnd::Kind::cascade : StreamEnd::Kind::core, 0,
                      op.name.starts_with("aie.put")};
        std::size_t words = 1;
        if (!is_cascade) {
            if (op.arguments().empty()) op.malformed("%word = aie.get_stream(%port : i32) : i32");
            end.number = static_cast<unsigned>(
                names_.integer(op.arguments().front(), 0, 1, "a stream's number", op));
            walk(Terms(op.terms),
                 [&](const Term& term) { words = term.is_word("i128") ? 4 : words; });
        }
        folder_.trail.insert(
            folder_.trail.end(), words,
            {.kind = Deed::Kind::transfer, .op = &op, .port = chip_.endpoint(end, op).port});
        names_.define(op, {});
    }

    Image& image_;
    CoreId id_;
    Tile tile_;
    ExternalFunctions& functions_;
    const std::set<BufferId>& shared_;
    BufferId stack_;
    std::map<LabelId, RingId> rings_;
    std::set<BufferId> reached_;
    std::set<std::uint32_t> changed_;  // The buffers that it stores to.
    std::map<const Op*, std::uint32_t> locals_;
    std::uint32_t stack_used_ = 0;
};

}  // namespace

void read_cores(Chip& chip, ExternalFunctions& functions) {
    const std::set<BufferId> shared = buffers_of_several_cores(chip);
    for (const CoreId id : chip.image.cores.ids()) CoreBody(chip, id, functions, shared).read();
}

}  // namespace aiestall::mlir
