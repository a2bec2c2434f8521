#include "sim/input/mlir/host/sequence_walker.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall::mlir {
namespace {

std::string_view name_of_device(const Op& device) {
    return device.symbol().empty() ? "main" : device.symbol();
}
std::string_view name_of_sequence(const Op& sequence) {
    return sequence.symbol().empty() ? "sequence" : sequence.symbol();
}

/// The one of `ops` that has that name.
template <class NameOf>
const Op& op_named(const std::vector<const Op*>& ops, std::string_view name, NameOf name_of,
                   const std::string& noun, const Op& user) {
    std::vector<std::string> names;
    for (const Op* op : ops) {
        if (names.emplace_back(name_of(*op)) == name) return *op;
    }
    user.fail(fmt::format("unknown {} '{}'", noun, name), suggest(name, names, noun + 's'));
}

class PhaseLister final : public SequenceWalker {
public:
    PhaseLister(ImageBuilder& scratch, const Launch& launch)
        : SequenceWalker(scratch, launch), phase_{launch.device, launch.sequence} {}

    std::vector<Phase> list() {
        walk_launch();
        end_phase();
        if (phases_.empty()) phases_.push_back(phase_);
        return std::move(phases_);
    }

private:
    /// The operations and the sequences that a phase runs, each with the numbers that it gets.
    using Work = std::vector<std::pair<const Op*, std::vector<std::int64_t>>>;

    void end_phase() {
        if (work_.empty()) return;
        const auto [known, is_new] = by_work_.try_emplace(std::exchange(work_, {}), phases_.size());
        if (is_new) return phases_.push_back(phase_);
        ++phases_[known->second].times;
    }
    void loaded(const Op& op) override {
        end_phase();
        phase_ = {device(), &op, phase_.number + 1};
    }
    bool enters(const Op& sequence, const Values& arguments) override {
        note(sequence, arguments);
        return false;
    }
    void act(const Op& op) override {
        Values operands;
        const auto add = [&](const Op& user) {
            walk(Terms(user.terms), [&](const Term& term) {
                if (const Value* value =
                        term.kind == Term::Kind::value ? names_.find(term.text) : nullptr)
                    operands.push_back(*value);
            });
        };
        add(op);
        for (const Blocks& region : op.regions) walk(region, add);
        if (op.name.starts_with("aie") && !is_ignored(op)) note(op, operands);
        names_.define(op, {});
    }
    void note(const Op& op, const Values& operands) {
        std::vector<std::int64_t>& numbers = work_.emplace_back(&op, 0).second;
        for (const Value& value : operands) {
            if (value.is_constant()) numbers.push_back(value.number.constant);
        }
    }

    Phase phase_;
    Work work_;
    std::vector<Phase> phases_;
    std::map<Work, std::size_t> by_work_;
};

}  // namespace

bool is_host_sequence(const Op& op) {
    if (op.name == "aie.runtimesequence" || op.name == "aiex.runtimesequence") return true;
    bool commands = false;
    if (op.name == "func.func" && !op.regions.empty())
        walk(op.regions.front(),
             [&](const Op& inner) { commands = commands || inner.name.starts_with("aiex."); });
    return commands;
}

bool loads_a_device(const Op& op) {
    bool loads = op.name == "aiex.configure" ||
                 (op.name == "aiex.npu.loadpdi" && op.attribute("device_ref"));
    for (const Blocks& region : op.regions) {
        for (const Block& block : region)
            loads = loads || std::ranges::any_of(block.ops, loads_a_device);
    }
    return loads;
}

void SequenceWalker::walk_launch() {
    const Op& sequence = *launch_.sequence;
    if (sequence.regions.empty())
        sequence.malformed("aie.runtime_sequence(%a: memref<64xi32>) { ... }");
    for (const Terms parameter : sequence.arguments()) {
        const std::string_view name = parameter.empty() ? "" : parameter.front().text.substr(1);
        const std::optional<ShapedType> type = find_type(parameter, "memref", sequence);
        std::int64_t address = arguments_
                                   .emplace_back(type ? builder_.add_ddr_buffer(*type)
                                                      : launch_.arguments->scalar(name))
                                   .turn;
        if (!type) continue;
        for (const std::uint32_t word : launch_.arguments->words(name))
            ddr_words_[std::exchange(address, address + kWordBytes)] = word;
    }
    for (std::uint64_t run = 0; run < launch_.runs; ++run) {
        if (run > 0) start_again(sequence);
        call(sequence, Values(arguments_), sequence);
    }
}

void SequenceWalker::execute(const Op& op) {
    if (op.name == "aiex.configure") {
        if (op.regions.size() != 1)
            op.malformed("aiex.configure @device { aiex.run @sequence(%a) : (memref<64xi32>) }");
        load(op.symbol(), op);
        run(op.regions.front());
    } else if (op.name == "aiex.npu.loadpdi") {
        const Term* symbol =
            first_of(op.attribute("device_ref").value_or(Terms()), Term::Kind::symbol);
        if (symbol != nullptr) load(symbol->text, op);
    } else if (op.name == "aiex.run") {
        run_sequence(op);
    } else if (is_view(op) && !op.terms.empty()) {
        names_.define(op, {view_of(op)});
    } else {
        act(op);
    }
}

void SequenceWalker::load(std::string_view name, const Op& op) {
    device_ = &op_named(launch_.devices, name, name_of_device, "device", op);
    loaded(op);
}

void SequenceWalker::run_sequence(const Op& op) {
    const Term* brackets = group_in(op.head(), '(');
    if (device_ == nullptr || brackets == nullptr)
        op.malformed("aiex.run @sequence(%a) : (memref<64xi32>)");
    std::vector<const Op*> sequences;
    for (const Op& inner : device_->regions.front().front().ops) {
        if (is_host_sequence(inner) && !inner.regions.empty()) sequences.push_back(&inner);
    }
    const Op& sequence = op_named(sequences, op.symbol(), name_of_sequence, "sequence", op);
    const Values passed = names_.values(brackets->children, op);
    if (passed.size() != sequence.arguments().size())
        op.fail(fmt::format("'{}' takes {}", op.symbol(),
                            counted(sequence.arguments().size(), "argument")),
                "give one for each parameter");
    if (!loads_a_device(sequence) && !enters(sequence, passed)) return;
    const Values callers = std::exchange(arguments_, passed);
    call(sequence, passed, op);
    arguments_ = callers;
}

Value SequenceWalker::view_of(const Op& op) const {
    Value part = names_.value(op.terms.front(), op);
    const Term* offsets = group_in(op.head(), '[');
    if (part.kind != Value::Kind::ddr) return part;
    part.number = {};  // Its size is no longer that of the argument.
    if (offsets == nullptr || (op.name != "memref.subview" && op.name != "memref.view"))
        return part;
    const ShapedType type = memref_in(op.types(), op);
    const std::vector<Terms> entries = split(offsets->children);
    Wide element = 0;
    for (std::size_t level = 0; level < std::min(entries.size(), type.shape.size()); ++level)
        element = element * type.shape[level] +
                  names_.integer(entries[level], 0, INT64_MAX >> 16U, "this offset", op);
    part.turn += static_cast<std::int64_t>(element * type.element_bits / 8 % (Wide{1} << 32U));
    return part;
}

std::vector<Phase> phases_of(ImageBuilder& scratch, const Launch& launch) {
    if (launch.sequence == nullptr || launch.device == nullptr || !loads_a_device(*launch.sequence))
        return {{launch.device, launch.sequence}};
    for (const Op& op : launch.device->regions.front().front().ops) {
        if (is_arithmetic(op)) scratch.names.define(op, {calculate(op, scratch.names, one_pass())});
    }
    return PhaseLister(scratch, launch).list();
}

}  // namespace aiestall::mlir
