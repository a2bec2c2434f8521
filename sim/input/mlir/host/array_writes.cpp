#include "sim/input/mlir/host/array_writes.h"

#include <fmt/format.h>

#include <boost/endian/conversion.hpp>

namespace aiestall::mlir {

/// One operation, with the names around it.
class ArrayWrites::Write {
public:
    Write(const ArrayWrites& owner, const Names& names, const Values& arguments)
        : owner_(owner), names_(names), arguments_(arguments) {}

    void write(const Op& op) {
        const std::string& name = op.name;
        const auto tile = [&] { return builder_.tile_in(op.argument(0).value_or(Terms()), op); };
        if (name == "aiex.npu.write32" || name == "aiex.npu.maskwrite32") {
            write_words(op, constant_of(word(op, 0, "address"), "this address", op),
                        {word(op, 1, "value")},
                        name == "aiex.npu.write32" ? ~0U
                                                   : static_cast<std::uint32_t>(constant_of(
                                                         word(op, 2, "mask"), "this mask", op)));
        } else if (name == "aiex.npu.blockwrite") {
            write_words(op, address_in(op, "address"), block_of(op));
        } else if (name == "aiex.npu.updatefromscratchpad") {
            write_words(op, address_in(op, "address"), {Value{}});
        } else if (name == "aiex.controlpacket") {
            const Term* data = group_in(op.attribute("data").value_or(Terms()), '<');
            if (op.integer("opcode", 0, 3) != 1 && data != nullptr)
                write_words(op, address_in(op, "address"), numbers_in(*data));
        } else if (name == "aiex.npu.writebd" || name == "aiex.npu.writebdshimtile") {
            write_bd(op);
        } else if (name == "aiex.npu.addresspatch") {
            const std::optional<Terms> operand = after(op.terms, "addr");
            const Value offset = word(op, 0, "arg_plus");
            registers_.patch(
                registers_.locate(
                    operand ? names_.integer(*operand, INT32_MIN, UINT32_MAX, "this address", op)
                            : address_in(op, "addr"),
                    op),
                ddr_address_of(op, "arg_idx") + (offset.is_constant() ? offset.number.constant : 0),
                op);
        } else if (name == "aiex.npu.rtpwrite") {
            write_rtp(op);
        } else if (name == "aiex.setlock") {
            if (op.arguments().size() != 2) op.malformed("aiex.set_lock(%lock, 1)");
            program_.set_lock(
                {builder_.operand(op.arguments()[0], names_, Value::Kind::lock, "a lock", op)
                     .index},
                static_cast<int>(names_.integer(op.arguments()[1], 0, hardware_.lock_max_value,
                                                "this lock's value", op)),
                op);
        } else if (name == "aiex.corereset") {
            registers_.reset_core(tile(), op);
        } else if (name == "aiex.dmachannelreset") {
            if (op.arguments().size() != 3) op.malformed("aiex.dma_channel_reset(%t, MM2S, 0)");
            program_.reset_channel(dma_end(tile(), op.arguments()[1], op.arguments()[2], op), op);
        } else {
            restart_fifo(op);
        }
    }

private:
    /// From an operand if there is one, as since July 2026, and else from the attribute `key`.
    [[nodiscard]] Value word(const Op& op, std::size_t position, const char* key) const {
        std::optional<Terms> terms = op.argument(position);
        if (!terms) terms = op.attribute(key);
        if (!terms || terms->empty())
            op.fail(fmt::format("this '{}' has no {}", op.spelling, key),
                    "give it as an operand or an attribute");
        return names_.value(terms->front(), op);
    }

    static std::int64_t address_in(const Op& op, const char* key) {
        return integer_in(op.attribute(key).value_or(Terms()), INT32_MIN, UINT32_MAX, key, op);
    }

    /// An argument that the sequence does not have is a buffer that the runtime adds, as for a
    /// trace.
    [[nodiscard]] std::int64_t ddr_address_of(const Op& op, const char* key) const {
        const std::int64_t index = op.integer(key, 0, INT32_MAX).value_or(INT32_MAX);
        return index < std::ssize(arguments_) ? arguments_[index].turn : 0;
    }

    void write_bd(const Op& op) {
        registers_.write_bd(op);
        // Before there were address patches, a shim's BD named its argument itself.
        if (op.attribute("ddr_id") && op.integer("row", 0, INT32_MAX).value_or(0) == 0)
            registers_.patch(
                {hardware_.tile_at(static_cast<int>(op.integer("column", 0, INT32_MAX).value_or(0)),
                                   0),
                 Registers::shim_address_word(
                     static_cast<unsigned>(op.integer("bd_id", 0, 15).value_or(0)))},
                ddr_address_of(op, "ddr_id") +
                    op.integer("buffer_offset", 0, UINT32_MAX).value_or(0),
                op);
    }

    static Values numbers_in(const Term& brackets) {
        Values numbers;
        walk(Terms(brackets.children), [&](const Term& term) {
            if (const std::optional<std::int64_t> number = literal(term))
                numbers.push_back(Value::of(*number));
        });
        return numbers;
    }

    /// The words of an `aiex.npu.blockwrite`.
    [[nodiscard]] Values block_of(const Op& op) const {
        const Terms operand = op.argument(0).value_or(Terms());
        const auto name = owner_.constants_.find(operand.empty() ? "" : operand.front().text);
        const auto global =
            owner_.globals_.find(name != owner_.constants_.end() ? name->second : "");
        const std::optional<Terms> dense =
            global != owner_.globals_.end() ? after(global->second->terms, "dense") : std::nullopt;
        const auto count = static_cast<std::size_t>(memref_in(op.types(), op).elements());
        if (count > limits::kValues)
            op.fail("this block is larger than the array's memories", "check its type");
        Values words = dense && !dense->empty() ? numbers_in(dense->front()) : Values{};
        // Long lists are printed as one string of bytes, in hexadecimal.
        const Term* text = dense && !dense->empty()
                               ? first_of(dense->front().children, Term::Kind::string)
                               : nullptr;
        for (std::size_t at = 2; text != nullptr && at + 8 <= text->text.size(); at += 8) {
            const std::string digits = fmt::format("0x{}", text->text.substr(at, 8));
            const std::optional<std::int64_t> word = literal({Term::Kind::number, digits});
            words.push_back(
                word ? Value::of(boost::endian::endian_reverse(static_cast<std::uint32_t>(*word)))
                     : Value{});
        }
        words.resize(count, words.size() == 1 ? Value(words.front()) : Value{});
        return words;
    }

    /// With a `buffer` attribute, `address` counts that buffer's words.
    void write_words(const Op& op, std::int64_t address, const Values& words,
                     std::uint32_t mask = ~0U) {
        const std::optional<Terms> buffer = op.attribute("buffer");
        for (std::int64_t index = 0; index < std::ssize(words); ++index) {
            if (buffer) {
                registers_.write_memory(
                    {builder_.operand(*buffer, names_, Value::Kind::buffer, "a buffer", op).index},
                    (static_cast<std::uint32_t>(address) + index) * kWordBytes, words[index], mask,
                    op);
            } else {
                registers_.write(
                    registers_.locate(static_cast<std::uint32_t>(address) + index * kWordBytes, op),
                    words[index], mask, op);
            }
        }
    }

    void write_rtp(const Op& op) {
        const std::vector<Terms> arguments = op.arguments();
        if (arguments.size() != 3 || arguments[2].empty())
            op.malformed("aiex.npu.rtp_write(@buffer, 0, 42)");
        program_.write_parameter(
            {builder_.operand(arguments[0], names_, Value::Kind::buffer, "a buffer", op).index},
            kWordBytes * names_.integer(arguments[1], 0, INT32_MAX, "an index", op),
            names_.value(arguments[2].front(), op), op);
    }

    /// Resets a FIFO's channels and locks, and queues its chains again.
    void restart_fifo(const Op& op) {
        const Terms name = op.argument(0).value_or(Terms());
        const auto parts = builder_.fifo_parts.find(name.empty() ? "" : name.front().text);
        if (parts == builder_.fifo_parts.end()) op.malformed("aiex.dma_channel_reset_for(@fifo)");
        for (const StreamEnd& channel : parts->second.channels) program_.reset_channel(channel, op);
        for (const LockId lock : parts->second.locks)
            program_.set_lock(lock, builder_.image.locks[lock].initial, op);
        for (const StreamEnd& channel : parts->second.channels)
            program_.push(channel, builder_.tasks_of(builder_.endpoint(channel, op).agent), false,
                          op);
    }

    const ArrayWrites& owner_;
    const Names& names_;
    const Values& arguments_;
    ImageBuilder& builder_ = owner_.builder_;
    const Device& hardware_ = builder_.image.device;
    HostProgram& program_ = owner_.program_;
    Registers& registers_ = owner_.registers_;
};

ArrayWrites::ArrayWrites(ImageBuilder& builder, const Blocks& body, HostProgram& program,
                         Registers& registers)
    : builder_(builder), program_(program), registers_(registers) {
    for (const Op& op : body.front().ops) {
        if (op.name == "memref.global") globals_[op.symbol()] = &op;
    }
}

bool ArrayWrites::read(const Op& op, Names& names, const Values& arguments) {
    if (op.name == "memref.getglobal") {
        if (!op.results.empty()) constants_[op.results.front()] = op.symbol();
        names.define(op, {});
        return true;
    }
    const auto writes = {"aiex.npu.write32",         "aiex.npu.maskwrite32",
                         "aiex.npu.blockwrite",      "aiex.npu.updatefromscratchpad",
                         "aiex.controlpacket",       "aiex.npu.writebd",
                         "aiex.npu.writebdshimtile", "aiex.npu.addresspatch",
                         "aiex.npu.rtpwrite",        "aiex.setlock",
                         "aiex.corereset",           "aiex.dmachannelreset",
                         "aiex.dmachannelresetfor"};
    if (std::ranges::count(writes, op.name) == 0) return false;
    program_.take_time(builder_.image.device.host_write_cycles, op);
    Write(*this, names, arguments).write(op);
    return true;
}

}  // namespace aiestall::mlir
