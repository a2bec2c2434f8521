// Latencies are those of Xilinx/llvm-aie's AIESchedule.td (10f46a1b).
#include "sim/kernel/assembly/chess/aie_operations.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/base/function.h"
#include "sim/kernel/assembly/operation_text.h"

namespace aiestall::assembly {
namespace {

constexpr std::uint8_t kLoadLatency = 8;
/// Bits 8 to 11 of `md0` say which of a core's two streams an operation uses. Each has a register.
constexpr int kFirstStreamBit = 8;
constexpr int kStreamBits = 4;
constexpr Register kStreamChoices = reg::spare + 16;

std::optional<Register> scalar_named(std::string_view text) {
    static constexpr RegisterFile kFiles[] = {
        {"r", reg::r, 16},  {"cl", reg::spare, 8}, {"ch", reg::spare + 8, 8}, {"p", reg::p, 8},
        {"m", reg::m, 8},   {"cb", reg::cb, 8},    {"cs", reg::cs, 8},        {"sp", reg::sp, 0},
        {"lr", reg::lr, 0}, {"ls", reg::ls, 0},    {"le", reg::le, 0},        {"lc", reg::lc, 0}};
    if (const std::optional<Register> found = find_register(kFiles, text)) return found;
    // Shift counts, modes, masks and single bits of any register decide no address and no branch.
    const bool is_untracked =
        is_one_of(split_register(text).first, {"s", "mc", "md", "core_id"}) || text.ends_with(']');
    return is_untracked ? std::optional(reg::untracked) : std::nullopt;
}

/// The register for `md0[9]` at the end of `text`.
std::optional<Register> stream_choice_in(std::string_view text) {
    const std::size_t at = text.find("md0[");
    if (at == std::string_view::npos || !text.ends_with(']')) return {};
    const std::int64_t bit =
        parse_integer(trim(text.substr(at + 4, text.size() - at - 5))).value_or(0) -
        kFirstStreamBit;
    return bit >= 0 && bit < kStreamBits ? std::optional<Register>(kStreamChoices + bit)
                                         : std::nullopt;
}

class AieParser : OperationText {
public:
    AieParser(std::string_view text, Bundle& bundle) : OperationText(text), bundle_(bundle) {}

    void parse() {
        const std::string_view name = this->name();
        if (name.starts_with("nop")) return;
        if (parse_transfer()) return emit();
        if (is_one_of(name, {"lda", "ldb", "st", "vlda", "vldb", "vst"})) {
            parse_access();
        } else if (name.starts_with("padd")) {
            op_.code = Opcode::advance;
            parse_address();
        } else if (name == "movt") {
            op_.code = Opcode::insert_top;
            op_.a = op_.result = scalar(operand(0));
            op_.b = source(operand(1));
        } else if (name.starts_with("mov")) {
            return parse_move();
        } else if (name.starts_with('v') || (!parse_control() && !parse_arithmetic())) {
            return parse_other();
        }
        emit();
    }

private:
    void emit() { bundle_.operations.push_back(op_); }

    static Register scalar(std::string_view text) {
        const std::optional<Register> found = scalar_named(text);
        if (!found) fail(fmt::format("'{}' is no scalar register", text));
        return *found;
    }

    Register source(std::string_view text) {
        if (!text.starts_with('#')) return scalar(text);
        const std::optional<std::int64_t> number = parse_integer(text.substr(1));
        if (!number || *number < INT32_MIN || *number > UINT32_MAX)
            fail(fmt::format("'{}' is no number of 32 bits", text));
        op_.constant = static_cast<std::int32_t>(*number);
        return reg::constant;
    }

    /// As a move or a store reads it.
    Register data(std::string_view text) {
        const Register id = source(text);
        return reg::is_pointer(id) ? reg::twin_of(id) : id;
    }
    /// As an address generator reads it.
    Register modifier(std::string_view text) {
        const Register id = source(text);
        return reg::is_cyclic(id) ? reg::twin_of(id) : id;
    }

    /// `cN` is the pair of `chN` and `clN`.
    void forget(std::string_view text, std::uint8_t latency) {
        const auto [prefix, number] = split_register(text.substr(0, text.find_first_of(".[")));
        const std::vector<std::string> names =
            prefix == "c" ? std::vector{fmt::format("cl{}", number), fmt::format("ch{}", number)}
                          : std::vector{std::string(text.substr(0, text.find_first_of(".[")))};
        for (const std::string& name : names) {
            const Register id = scalar_named(name).value_or(reg::untracked);
            if (id != reg::untracked)
                bundle_.operations.push_back({.result = id, .latency = latency});
        }
    }

    /// Streams and cascades, whatever the move that names them.
    bool parse_transfer() {
        for (std::size_t index = 0; index < operands().size(); ++index) {
            const std::string text = fold(operand(index));
            const std::string_view port = std::string_view(text).substr(0, text.find('.'));
            if (is_one_of(port, {"scd", "mcd"})) {
                op_.code = port == "scd" ? Opcode::get_cascade : Opcode::put_cascade;
                return true;
            }
            if (!is_one_of(port, {"ss", "ms", "wss", "wms"})) continue;
            op_.code = port.ends_with("ss") ? Opcode::get_stream : Opcode::put_stream;
            op_.a = stream_choice_in(text).value_or(reg::untracked);
            op_.access.bytes = port.starts_with('w') ? 16 : 4;
            op_.never_waits = has("nb");
            if (port == "ss") op_.result = scalar(operand(0));
            return true;
        }
        return false;
    }

    void parse_move() {
        const std::string to = fold(operand(0));
        const auto take_bit = [&](Register choice, std::string_view from, std::int64_t bit) {
            op_ = {
                .code = Opcode::bit_and, .result = choice, .a = source(from), .b = reg::constant};
            if (op_.a == reg::constant)
                op_ = {.result = choice,
                       .a = reg::constant,
                       .constant = op_.constant >> (bit & 31) & 1};
            if (op_.code == Opcode::bit_and)
                op_.constant = static_cast<std::int32_t>(1U << (bit & 31));
            emit();
        };
        if (const std::optional<Register> choice = stream_choice_in(to)) {
            const std::string_view from = operand(1);
            const std::size_t bracket = std::min(from.find('['), from.size());
            const std::string_view bit = from.substr(std::min(bracket + 1, from.size()));
            return take_bit(*choice, from.substr(0, bracket),
                            parse_integer(trim(bit.substr(0, bit.find(']')))).value_or(0));
        }
        for (int bit = 0; to == "md0" && bit < kStreamBits; ++bit)
            take_bit(static_cast<Register>(kStreamChoices + bit), operand(1),
                     kFirstStreamBit + bit);
        // A conversion, a part of a register, or a pair.
        const bool is_plain = operands().size() == 2 && scalar_named(to) && !to.ends_with(']') &&
                              (operand(1).starts_with('#') || scalar_named(operand(1)));
        if (!is_plain) return forget(to, operand(1).find('.') == std::string_view::npos ? 1 : 2);
        op_ = {.result = scalar(to)};
        op_.a = data(operand(1));
        emit();
    }

    /// What is not modelled makes its scalar result unknown.
    void parse_other() {
        const std::string_view name = this->name();
        if (std::ranges::any_of(operands(),
                                [](std::string_view text) { return text.starts_with('['); }))
            fail("it is no load or store that aiestall knows");
        if (!name.starts_with('v') && (operands().empty() || !scalar_named(operand(0))))
            fail("it is no operation that aiestall knows");
        bundle_.is_vector_work =
            bundle_.is_vector_work || (name.starts_with('v') && !name.starts_with("vmov"));
        forget(operand(0), is_one_of(name, {"sqrt", "inv", "invsqrt", "sincos"}) ? 4 : 1);
        if (name.starts_with("vfp") || name == "vcmp") forget(operand(1), name == "vcmp" ? 2 : 6);
    }

    bool parse_control() {
        static constexpr JumpNames kJumps{"j", "beqz", "bnez", "bdec", "jal", "ret"};
        if (parse_jump(
                kJumps, [this](std::string_view text) { return source(text); }, scalar, op_))
            return true;
        if (name() == "acq" || name() == "rel") {
            op_.code = name() == "acq" ? Opcode::acquire : Opcode::release;
            if (operands().size() != 3 || operand(1) != "#1" || operand(2).starts_with('#'))
                fail("aiestall knows only locks that are taken with a value in a register");
            op_.a = source(operand(0));
            op_.b = scalar(operand(2));
        } else if (name() == "event") {
            source(operand(0));
            op_.code = op_.constant == 2 ? Opcode::done : Opcode::event;
        } else {
            return false;
        }
        return true;
    }

    bool parse_arithmetic() {
        static const std::map<std::string_view, std::string_view> later_names{
            {"se.8", "extend.s8"},   {"se.16", "extend.s16"}, {"ze.8", "extend.u8"},
            {"ze.16", "extend.u16"}, {"ite_eqz", "sel.eqz"},  {"ite_nez", "sel.nez"},
            {"dstep", "divs"}};
        const auto renamed = later_names.find(mnemonic());
        const std::optional<ScalarForm> form =
            scalar_form(renamed != later_names.end() ? renamed->second : mnemonic());
        if (!form) return false;
        op_.code = form->code;
        op_.latency = form->code == Opcode::multiply ? 3 : 1;
        op_.sets_carry = form->sets_carry;
        op_.result = scalar(operand(0));
        std::size_t next = 1;
        if (form->code == Opcode::divide_step) op_.c = scalar(operand(next++));
        op_.a = scalar(operand(next++));
        op_.constant = form->second.value_or(0);
        op_.b = form->second ? reg::constant : source(operand(next++));
        if (form->code == Opcode::select_if_zero) op_.c = scalar(operand(next));
        if (mnemonic() == "ite_nez") std::swap(op_.a, op_.b);
        return true;
    }

    void parse_address() {
        const auto [inside, after] = address();
        op_.access.pointer = scalar(inside.front());
        if (after.empty()) {
            op_.a = modifier(inside.size() > 1 ? inside[1] : "#0");
            return;
        }
        op_.a = modifier(after.front());
        op_.access.mode = Addressing::Mode::post_increment;
        if (after.size() == 1) return;
        const auto [word, group] = split_register(after[1]);
        if (word != "cyc" || group < 0 || group >= 8)
            fail("it is no way of addressing that aiestall knows");
        op_.access.mode = Addressing::Mode::cyclic;
        op_.access.group = static_cast<std::uint8_t>(group);
    }

    [[nodiscard]] bool has_part_starting(std::string_view start) const {
        return mnemonic().find(fmt::format(".{}", start)) != std::string::npos;
    }

    [[nodiscard]] unsigned vector_bytes() const {
        const std::string name = fold(operand(0));
        if (has_part_starting("srs") || has_part_starting("ups")) {
            // Lanes of 48 bits become 1, 2 or 4 bytes, and those of 80 bits 4 or 8.
            const unsigned lanes = (has("80") ? 4 : 8) * (name.starts_with("bm") ? 2 : 1);
            const unsigned size = has("srsb") || has("upsb")   ? 1
                                  : has("srss") || has("upss") ? 2
                                                               : 4;
            return std::min(lanes * size * (has("80") ? 2 : 1), 32U);
        }
        return name.starts_with('v') ? 16 : 32;
    }

    void parse_access() {
        const bool stores = name().ends_with("st");
        Addressing& access = op_.access;
        op_.code = stores ? Opcode::store : Opcode::load;
        access.unit = stores ? kStoreUnit : name().ends_with('b') ? 1 : 0;
        parse_address();
        if (name().starts_with('v')) {
            access.bytes = static_cast<std::uint8_t>(vector_bytes());
            // UG1702 has such a store in stage E6, one after the loads.
            access.delay = has_part_starting("srs") ? 1 : 0;
            return;
        }
        if (stores) op_.b = data(operand(0));
        if (!stores) op_.result = scalar(operand(0));
        op_.latency = kLoadLatency;
        access.is_signed = has("s8") || has("s16");
        access.bytes = scalar_bytes();
    }

    Bundle& bundle_;
    Operation op_;
};

}  // namespace

Bundle parse_aie_bundle(std::string_view text) {
    Bundle bundle{.text = tidy_bundle(text)};
    for (const std::string_view operation : split_outside_brackets(bundle.text, ';')) {
        try {
            AieParser(operation, bundle).parse();
        } catch (const InputError& error) {
            return unreadable_bundle(bundle.text, operation, error);
        }
    }
    return bundle;
}

}  // namespace aiestall::assembly
