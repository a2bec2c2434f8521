#include "sim/input/mlir/evaluate/core_body.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/mlir/evaluate/compiled_core.h"
#include "sim/input/mlir/evaluate/core_program.h"
#include "sim/input/mlir/evaluate/interpreter.h"
#include "sim/input/mlir/lower/declarations.h"
#include "sim/input/mlir/lower/descriptors.h"
#include "sim/input/mlir/lower/object_fifos.h"

namespace aiestall::mlir {
namespace {

bool computes(const Op& op) {
    return op.name.starts_with("vector.") || op.name.starts_with("aievec") ||
           op.name.starts_with("math.") || op.name == "ub.poison";
}

class CoreBody final : public Interpreter {
public:
    CoreBody(ImageBuilder& builder, CoreId id, CompiledDesign& design,
             const std::set<BufferId>& shared, const RewriteTimes* times)
        : Interpreter(builder, true),
          image_(builder.image),
          id_(id),
          tile_(image_.cores[id].tile),
          rings_(builder, id),
          compiled_(builder, design, id, rings_),
          shared_(shared),
          parameters_(builder, id, times) {}

    void read() {
        const auto [op, stack] = builder_.bodies_and_stacks.at(id_);
        stack_ = stack;
        for (const auto& [cell, value] : builder_.first_cells) {
            const Value buffer{.kind = Value::Kind::buffer, .index = std::get<1>(cell)};
            if (image_.buffers[BufferId{buffer.index}].tile == tile_ && is_private(buffer))
                folder_.state.cells[cell] = value;
        }
        parameters_.count_acquires(folder_.state, 0);
        const RingId stack_ring = place_of({.kind = Value::Kind::stack}, *op).ring;
        try {
            run(op->regions.front());
        } catch (const NotAffine&) {
            // Each loop settles the unknowns about its own values, as long as it is open.
            op->fail("this core uses a value outside the loop that defines it",
                     "pass it out with iter_args and scf.yield");
        } catch (const DependsOnData& failure) {
            parameters_.ask_for_times();
            if (!has_passed_parameters_) throw;
            // The run may well be over before the core gets there.
            const Diagnostic& why = failure.diagnostics().front();
            image_.omissions.push_back(
                {why.where, why.problem, why.hint, Omission::Matters::once_core_ends, id_});
        }
        if (parameters_.has_used_times() && builder_.restarts.contains(id_))
            builder_.omit(
                *builder_.restarts.at(id_),
                "this restarts a core whose parameters are rewritten, which is not simulated",
                "simulate each set of parameters by itself", Omission::Matters::always);
        if (parameters_.has_read_unwritten())
            builder_.omit(*op, "this core reads a parameter before the host has first written it",
                          "give its buffer an initial value, or let the core wait at a barrier",
                          Omission::Matters::always);
        image_.cores[id_].must_finish = !folder_.has_halted;
        const std::optional<Effects> compiled =
            parameters_.has_used_times()
                ? std::nullopt
                : read_compiled_core(builder_, {id_, folder_.effects, shared_}, rings_, compiled_);
        write_core_program(builder_, id_, compiled ? *compiled : folder_.effects, stack_ring,
                           compiled_, compiled.has_value());
    }

private:
    void execute(const Op& op) override {
        const std::string& name = op.name;
        if (name == "memref.load" || name == "memref.store" || name == "affine.load" ||
            name == "affine.store" || computes(op)) {
            access_or_compute(op);
        } else if (name == "memref.copy") {
            copy(op);
        } else if (name == "aiex.readscratchpadparameter") {
            const auto parameter = builder_.scratchpad.find(op.symbol());
            if (parameter == builder_.scratchpad.end())
                op.fail(fmt::format("unknown scratchpad parameter '{}'", op.symbol()),
                        "declare it with aiex.scratchpad_parameter");
            note_work(op);
            names_.define(op, {parameter->second});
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
            whole.number = {start_of_view(op, whole)};
            names_.define(op, {whole});
        } else if (is_ignored(op)) {
            names_.define(op, names_.values(op.results.empty() ? Terms() : op.terms, op));
        } else if (!bind_declaration(builder_, op, names_)) {
            builder_.meet_unknown(op, names_, true);
            names_.define(op, {});
        }
    }

    /// In bytes from the start of the whole memory; negative if that is not known.
    [[nodiscard]] std::int64_t start_of_view(const Op& op, const Value& source) const {
        std::int64_t start = source.number.constant;
        if (const Term* shift = op.name == "memref.view" ? group_in(op.head(), '[') : nullptr) {
            const Value bytes =
                shift->children.empty() ? Value{} : names_.value(shift->children.front(), op);
            return start < 0 || !bytes.is_constant() ? -1 : start + bytes.number.constant;
        }
        if (op.name != "memref.subview" && op.name != "memref.reinterpretcast") return start;
        // The result's type has the offset, unless that is 0. A kernel can take no other.
        const Terms types = op.types();
        const auto result = std::find_if(types.rbegin(), types.rend(),
                                         [](const Term& term) { return term.is_word("memref"); });
        walk(Terms(result.base(), types.end()),
             [&](const Term& term) { start = term.is_word("offset") ? -1 : start; });
        return start;
    }

    void note_work(const Op& op) override { folder_.effects.push_back({Effect::Kind::work, &op}); }

    void note_guess() override { parameters_.ask_for_times(); }

    template <class Action>
    void add(Action action, const Op& op) {
        spend(op);
        if (std::is_same_v<Action, step::Acquire>) parameters_.count_acquires(folder_.state, 1);
        folder_.effects.push_back(
            {Effect::Kind::step, &op, {std::move(action), {}, builder_.site_of(op)}});
    }

    Place place_of(const Value& memory, const Op& op) {
        if (memory.kind == Value::Kind::object) {
            const FifoEnd& end = builder_.fifo_ends[memory.index];
            const MachineState::Hold& hold = folder_.state.fifo_ends[memory.index];
            return {rings_.of(end.label, end.produces, end.buffers),
                    static_cast<std::uint32_t>(wrap(memory.turn - hold.turn, hold.depth))};
        }
        if (memory.kind == Value::Kind::not_affine) throw NotAffine(memory.why);
        if (!memory.is_tile_memory())
            op.fail(fmt::format("cannot tell which buffer this '{}' uses", op.spelling),
                    "a core reaches buffers, objects of FIFOs and its stack");
        return {rings_.of(memory.kind == Value::Kind::stack ? stack_ : BufferId{memory.index}, op)};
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

    [[nodiscard]] const std::map<MachineState::Cell, Value>& cells_of(const Value& memory) const {
        const bool is_own = is_private(memory) &&
                            (memory.kind == Value::Kind::stack || changed_.contains(memory.index) ||
                             image_.buffers[BufferId{memory.index}].tile == tile_);
        return is_own || changed_.contains(memory.index) ? folder_.state.cells
                                                         : builder_.first_cells;
    }

    [[nodiscard]] Value known_at(const Value& memory, const Value& offset) {
        const bool is_the_hosts = memory.kind == Value::Kind::buffer &&
                                  !changed_.contains(memory.index) &&
                                  builder_.parameter_buffers.contains({memory.index});
        if (memory.is_view || !offset.is_number()) return {};
        if (!offset.is_constant()) {
            // A loop that goes through a list of parameters is unrolled, if it needs their values.
            const bool is_inside =
                is_the_hosts &&
                std::cmp_less(offset.number.constant, image_.buffers[BufferId{memory.index}].bytes);
            const auto* slope = std::ranges::find_if(offset.number.slopes,
                                                     [](std::int64_t one) { return one != 0; });
            return is_inside ? Value::of(NotAffine{
                                   static_cast<std::size_t>(slope - offset.number.slopes.begin())})
                             : Value{};
        }
        const MachineState::Cell cell{memory.kind, memory.index, offset.number.constant};
        if (const auto rewritten = is_the_hosts
                                       ? parameters_.load(cell, folder_.state, folder_.passes())
                                       : std::nullopt)
            return *rewritten;
        const auto& cells = cells_of(memory);
        const auto found = cells.find(cell);
        if (found != cells.end()) return found->second;
        const MachineState::Cell before{memory.kind, memory.index,
                                        offset.number.constant - kWordBytes};
        has_passed_parameters_ =
            has_passed_parameters_ ||
            (is_the_hosts && (cells.contains(before) || builder_.rewritten.contains(before)));
        return {};
    }

    /// One subscript: a value, or in `affine` a sum of products such as `%i * 8 + symbol(%j) - 1`.
    [[nodiscard]] Value subscript(Terms terms, const Op& op) const {
        Value sum = Value::of(0);
        Value product = Value::of(1);
        for (std::size_t at = 0; at < terms.size(); ++at) {
            const Term& term = terms[at];
            if (term.is_mark("*") || term.is_word("symbol")) continue;
            const bool is_sign = term.is_mark("+") || term.is_mark("-");
            const bool follows_operand = at > 0 && terms[at - 1].kind != Term::Kind::mark &&
                                         !terms[at - 1].is_word("symbol");
            if (follows_operand) sum = mlir::add(sum, std::exchange(product, Value::of(1)));
            const Value factor = is_sign              ? Value::of(term.is_mark("-") ? -1 : 1)
                                 : term.is_group('(') ? subscript(term.children, op)
                                                      : names_.value(term, op);
            product =
                product.is_constant()  ? mlir::add(Value::of(0), factor, product.number.constant)
                : factor.is_constant() ? mlir::add(Value::of(0), product, factor.number.constant)
                                       : Value{};
        }
        return mlir::add(sum, product);
    }

    /// As a loop that loads a vector and stores it.
    void copy(const Op& op) {
        const Values memories = names_.values(op.head(), op);
        if (memories.size() != 2)
            op.malformed("memref.copy %from, %to : memref<64xi32> to memref<64xi32>");
        const std::int64_t bytes = memref_in(op.types(), op).bytes();
        const std::int64_t width = bytes % image_.device.vector_bytes == 0
                                       ? image_.device.vector_bytes
                                   : bytes % kWordBytes == 0 ? kWordBytes
                                                             : 1;
        Values offset{Value::of(0)};
        folder_.run(op, offset, bytes / width, [&](Values& carried) {
            add_access(Effect::Kind::load, memories[0], carried[0], width, op);
            add_access(Effect::Kind::store, memories[1], carried[0], width, op);
            carried[0] = mlir::add(carried[0], Value::of(width));
            return true;
        });
        if (memories[1].kind != Value::Kind::object) forget(memories[1]);
    }

    void add_access(Effect::Kind kind, const Value& memory, const Value& offset, std::int64_t bytes,
                    const Op& op) {
        spend(op);
        const Value start =
            mlir::add(offset, Value::of(memory.kind == Value::Kind::stack ? memory.index : 0));
        folder_.effects.push_back(
            {.kind = kind,
             .op = &op,
             .places = {place_of(memory, op)},
             .offset = start.is_number() ? std::optional(start.number) : std::nullopt,
             .bytes = static_cast<Bytes>(bytes)});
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
        std::ignore = place_of(memory, op);
        const ShapedType type = memref_in(op.types(), op);
        const std::vector<Terms> parts = split(indices->children);
        if (parts.size() != type.shape.size() || std::ranges::any_of(parts, &Terms::empty))
            op.fail(fmt::format("this access has {} for {}", counted(parts.size(), "subscript"),
                                counted(type.shape.size(), "dimension")),
                    "give one for each");
        Value element = Value::of(0);
        for (std::size_t level = 0; level < parts.size(); ++level)
            element = mlir::add(subscript(parts[level], op), element, type.shape[level]);
        const Value offset = mlir::add(Value::of(0), element, type.bytes_of(1));

        const bool stores = op.results.empty();
        const std::optional<ShapedType> vector = find_type(op.types(), "vector", op);
        const std::int64_t width = image_.device.vector_bytes;
        const std::int64_t bytes = vector ? vector->bytes() : type.bytes_of(1);
        // The compiler keeps a scalar of the stack in a register.
        const bool is_register = memory.kind == Value::Kind::stack && type.shape.empty();
        for (std::int64_t done = 0; done < bytes && !is_register; done += width)
            add_access(stores ? Effect::Kind::store : Effect::Kind::load, memory,
                       mlir::add(offset, Value::of(done)), std::min(width, bytes - done), op);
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
        const auto [action, acquires] = read_lock_use(builder_, op, names_);
        const Lock& lock = image_.locks[action.lock];
        builder_.need_reach(tile_, true, lock.tile, lock.label, op);
        LockUse use{{action.lock}, action.value, {}, action.is_exact};
        if (!acquires) return add(step::Release{use}, op);
        // A ring of the buffers that descriptors hand over lets a stall name the one that it
        // awaits.
        const auto handover = builder_.handovers.find(action.lock);
        if (handover != builder_.handovers.end())
            use.ring = rings_.of(lock.label, handover->second.are_empty, handover->second.buffers);
        add(step::Acquire{use}, op);
        if (use.ring && handover->second.buffers.size() > 1) {
            for (int count = 0; count < action.value; ++count) add(step::Advance{use.ring}, op);
        }
    }

    void use_fifo(const Op& op) {
        const FifoUse use = read_fifo_use(op);
        const auto number = builder_.fifo_end_numbers.find({use.fifo, tile_, use.produces});
        if (number == builder_.fifo_end_numbers.end())
            op.fail(fmt::format("{} is no {} of a FIFO '{}'", tile_phrase(tile_),
                                use.produces ? "producer" : "consumer", use.fifo),
                    "check the name and the port; a core cannot use an end that is linked, or is a "
                    "stream");
        const FifoEnd& end = builder_.fifo_ends[number->second];
        rings_.need_reach(end.buffers.front(), op);
        const RingId ring = rings_.of(end.label, end.produces, end.buffers);
        MachineState::Hold& hold = folder_.state.fifo_ends[number->second];
        hold.depth = std::ssize(end.buffers);
        const bool acquires = op.name.ends_with("acquire");
        const std::int64_t count =
            acquires ? std::max<std::int64_t>(use.count - hold.held, 0) : use.count;
        if (acquires && use.count > hold.depth)
            builder_.diagnostics.warn(
                op.where, "too_shallow",
                fmt::format(
                    "this acquires {} of '{}', which has only {} here, so it waits for ever",
                    counted(use.count, "object"), use.fifo, counted(hold.depth, "buffer")),
                "raise that end's depth");
        if (!acquires && count > hold.held)
            builder_.diagnostics.warn(op.where, "not_held",
                                      fmt::format("this releases {} of '{}', of {} held",
                                                  counted(count, "object"), use.fifo, hold.held),
                                      "an acquire counts the objects that are held already");
        // A binary lock is taken for each object, and a counting one once for all.
        const bool is_binary = builder_.has_binary_locks();
        const LockUse lock{acquires ? end.acquired : end.released,
                           is_binary ? static_cast<int>(acquires != end.produces)
                                     : static_cast<int>(count) * end.lock_count,
                           ring};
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
        const Value objects = builder_.operand(op.terms, names_, Value::Kind::objects,
                                               "the result of an acquire", op);
        const Term* index = group_in(op.head(), '[');
        if (index == nullptr) op.malformed("aie.objectfifo.subview.access %objects[0]");
        const std::int64_t which = names_.integer(index->children, 0, objects.number.constant - 1,
                                                  "an index into the acquired objects", op);
        names_.define(
            op,
            {{.kind = Value::Kind::object, .index = objects.index, .turn = objects.turn + which}});
    }

    void call_function(const Op& op) {
        const auto callee = builder_.functions.find(op.symbol());
        const Term* brackets = group_in(op.head(), '(');
        if (callee == builder_.functions.end() || brackets == nullptr) {
            std::vector<std::string> names;
            for (const auto& entry : builder_.functions) names.emplace_back(entry.first);
            op.fail(fmt::format("unknown function '{}'", op.symbol()),
                    suggest(op.symbol(), names, "functions"));
        }
        const Values arguments = names_.values(brackets->children, op);
        if (!callee->second->regions.empty() &&
            !compiled_.design().functions.is_described(op.symbol(), tile_))
            return names_.define(op, call(*callee->second, arguments, op));
        const std::vector<Terms> parameters = callee->second->arguments();
        Effect effect{Effect::Kind::call, &op};
        assembly::KernelEffects outcome;
        if (compiled_.has_code(*callee->second, op))
            outcome = interpret(*callee->second, arguments, effect);
        if (!outcome.is_exact) parameters_.ask_for_times();
        if (effect.variant == 0 &&
            std::ranges::count(arguments, Value::Kind::lock, &Value::kind) > 0)
            builder_.omit(
                op,
                fmt::format("'{}' is given a lock, and only its code says what it does with that",
                            op.symbol()),
                "give the build's .prj folder, or the kernel's object file with --code",
                Omission::Matters::in_a_hang);
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            const bool is_memref = index < parameters.size() && after(parameters[index], "memref");
            if (!is_memref && !arguments[index].is_tile_memory()) continue;
            effect.places.push_back(place_of(arguments[index], op));
            // What an initial value or the host has put there is taken to be only read.
            if (arguments[index].kind == Value::Kind::stack ||
                changed_.contains(arguments[index].index))
                forget(arguments[index]);
        }
        folder_.effects.push_back(std::move(effect));
        names_.define(op, {outcome.result ? Value::of(*outcome.result) : Value{}});
    }

    /// A memref as compiled code gets it.
    assembly::KernelCall::Passed pointer_to(const Value& memory, Terms type, const Op& op) {
        const Place place = place_of(memory, op);
        const BufferId buffer = rings_.first_of(place.ring);
        const bool is_stack = memory.kind == Value::Kind::stack;
        assembly::Area area{is_stack ? assembly::Area::Kind::stack : assembly::Area::Kind::buffer,
                            fmt::format("{}+{}", place.ring.index, place.ahead), 0,
                            image_.buffers[buffer].bytes};
        if (memory.kind == Value::Kind::buffer && !memory.is_view &&
            !image_.sets[image_.buffers[buffer].set].has_dma()) {
            const auto& known = cells_of(memory);
            std::map<MachineState::Cell, Value> cells(
                known.lower_bound({memory.kind, memory.index, 0}),
                known.upper_bound({memory.kind, memory.index, kMostKnownBytes}));
            if (!changed_.contains(memory.index))
                parameters_.add_words(buffer, cells, folder_.state, folder_.passes());
            area.words = known_words(cells, buffer, memref_in(type, op).bytes_of(1));
        }
        if (memory.number.constant < 0) return {area};
        return {area, memory.number.constant + (is_stack ? memory.index : 0)};
    }

    /// A number as compiled code gets it; a lock is its number among those in the core's reach.
    [[nodiscard]] Value number_for(const Value& value) const {
        for (const auto& [place, lock] : builder_.lock_numbers) {
            const std::optional<unsigned> id =
                compiled_.view().lock_id_of(place.first, static_cast<unsigned>(place.second));
            if (value.kind == Value::Kind::lock && lock.index == value.index && id)
                return Value::of(*id);
        }
        return value;
    }

    assembly::KernelEffects interpret(const Op& declaration, const Values& arguments,
                                      Effect& effect) {
        const Op& op = *effect.op;
        const std::vector<Parameter>& parameters = compiled_.design().parameters_of(declaration);
        if (parameters.size() != arguments.size())
            op.fail(
                fmt::format("'{}' takes {}", op.symbol(), counted(parameters.size(), "argument")),
                "give one for each parameter");
        assembly::KernelCall call{std::string(op.symbol()), {}, stack_used_};
        Values changing;
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            const std::vector<assembly::ArgumentPlace>& places = parameters[index].places;
            if (parameters[index].is_memref) {
                call.arguments[places.front()] =
                    pointer_to(arguments[index], declaration.arguments()[index], op);
                continue;
            }
            const Value value = arguments[index].kind == Value::Kind::lock
                                    ? number_for(arguments[index])
                                    : arguments[index];
            if (!value.is_constant() &&
                (value.is_number() || value.kind == Value::Kind::not_affine))
                changing.push_back(value);
            for (std::size_t word = 0; word < places.size(); ++word) {
                std::optional<std::int32_t>& number = call.arguments[places[word]].number;
                if (value.is_constant())
                    number = static_cast<std::int32_t>(value.number.constant >> 32 * word);
                if (word == 0) effect.numbers.push_back(number);
            }
        }
        // A kernel that needs a loop's counter has that loop unrolled, if it is short enough.
        call.is_trial = !changing.empty() && std::ranges::all_of(changing, [&](const Value& value) {
            for (std::size_t level = 0; level < limits::kLoopNesting; ++level) {
                const bool counts =
                    value.is_number() ? value.number.slopes[level] != 0 : value.why.level == level;
                if (counts && folder_.passes()[level] > limits::kUnrolledCalls) return false;
            }
            return true;
        });
        assembly::KernelEffects outcome = compiled_.interpret(call, declaration);
        if (call.is_trial && !outcome.is_exact)
            std::ignore = constant_of(changing.front(), "this argument", op);
        effect.variant = outcome.id;
        return outcome;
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
        folder_.effects.insert(
            folder_.effects.end(), words,
            {.kind = Effect::Kind::transfer, .op = &op, .port = builder_.endpoint(end, op).port});
        names_.define(op, {});
    }

    Image& image_;
    CoreId id_;
    Tile tile_;
    CoreRings rings_;
    CompiledKernels compiled_;
    const std::set<BufferId>& shared_;
    ParameterView parameters_;
    bool has_passed_parameters_ = false;  // It has read beyond a list that the host wrote.
    BufferId stack_;
    std::set<std::uint32_t> changed_;  // The buffers that it stores to.
    std::map<const Op*, std::uint32_t> locals_;
    std::uint32_t stack_used_ = 0;
};

}  // namespace

void read_cores(ImageBuilder& builder, CompiledDesign& design, const RewriteTimes* times) {
    std::set<BufferId> shared;
    for (const auto& [buffer, cores] : cores_by_buffer(builder)) {
        if (cores.size() > 1) shared.insert(buffer);
    }
    for (const CoreId id : builder.image.cores.ids())
        CoreBody(builder, id, design, shared, times).read();
}

}  // namespace aiestall::mlir
