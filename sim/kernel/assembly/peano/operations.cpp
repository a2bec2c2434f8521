// Latencies and the cycles of memory accesses are those of Xilinx/llvm-aie's AIE2Schedule.td
// (ff8589af) and AIE2PGenSchedule.td (f1061f60).
#include "sim/kernel/assembly/peano/operations.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/base/function.h"
#include "sim/kernel/assembly/operation_text.h"
#include "sim/kernel/assembly/syntax.h"
#include "sim/support/diagnostics.h"
#include "sim/support/expression.h"

namespace aiestall::assembly {
namespace {

constexpr std::uint8_t kLoadLatency = 7;
constexpr std::uint8_t kVectorLatency = 2;

std::optional<Register> scalar_named(std::string_view text) {
    static constexpr RegisterFile kFiles[] = {{"r", reg::r, 32},
                                              {"p", reg::p, 8},
                                              {"m", reg::m, 8},
                                              {"dn", reg::dn, 8},
                                              {"dj", reg::dj, 8},
                                              {"dc", reg::dc, 8},
                                              {"el", reg::spare, 12},
                                              {"eh", reg::spare + 12, 12},
                                              {"sp", reg::sp, 0},
                                              {"lr", reg::lr, 0},
                                              {"ls", reg::ls, 0},
                                              {"le", reg::le, 0},
                                              {"lc", reg::lc, 0},
                                              {"srcarry", reg::carry, 0},
                                              {"crscden", reg::cascade_in_enabled, 0},
                                              {"crmcden", reg::cascade_out_enabled, 0}};
    if (const std::optional<Register> found = find_register(kFiles, text)) return found;
    const std::string prefix = split_register(text).first;
    const bool is_untracked = is_one_of(prefix, {"s", "q", "dp", "core_id", "cntr"}) ||
                              prefix.starts_with("cr") || prefix.starts_with("sr") ||
                              prefix.ends_with("sign");
    return is_untracked ? std::optional(reg::untracked) : std::nullopt;
}

class OperationParser : OperationText {
public:
    OperationParser(std::string_view text, Isa isa, const Scope& constants, ParsedBundle& parsed)
        : OperationText(text), isa_(isa), constants_(constants), parsed_(parsed) {}

    void parse() {
        const std::string_view name = this->name();
        if (name.starts_with("nop")) return;
        if (is_one_of(name, {"lda", "st", "vlda", "vldb", "vst"})) return parse_access();
        if (is_one_of(name, {"padda", "paddb", "padds", "paddxm"})) {
            op_.code = Opcode::advance;
            parse_address();
        } else if (is_one_of(name, {"mov", "mova", "movx", "movxm", "movs"})) {
            return parse_move();
        } else if (name.starts_with('v')) {
            return parse_vector();
        } else if (!parse_control() && !parse_arithmetic()) {
            fail("it is no operation that aiestall knows");
        }
        emit();
    }

private:
    void emit() { parsed_.bundle.operations.push_back(op_); }

    static Register scalar(std::string_view text) {
        const std::optional<Register> found = scalar_named(text);
        if (!found) fail(fmt::format("'{}' is no scalar register", text));
        return *found;
    }

    Register constant(std::int64_t value) {
        if (value < INT32_MIN || value > UINT32_MAX) fail("its number has over 32 bits");
        op_.constant = static_cast<std::int32_t>(value);
        return reg::constant;
    }

    Register source(std::string_view text) {
        if (!text.starts_with('#')) return scalar(text);
        text = trim(text.substr(std::min(text.find_first_not_of('#'), text.size())));
        if (const std::optional<std::int64_t> number = parse_integer(text))
            return constant(*number);
        SymbolUse use = parse_symbol_use(text);
        if (use.symbol.empty() || constants_.knows(use.symbol)) {
            const std::string value = substitute(fmt::format("$({})", text), constants_, {});
            return constant(parse_integer(value).value_or(INT64_MAX));
        }
        parsed_.symbols.emplace_back(parsed_.bundle.operations.size(), std::move(use));
        return reg::constant;
    }

    /// A result that only the real run would know. It may be a pair, or no scalar at all.
    void forget(std::string_view registers, std::uint8_t latency) {
        for (const std::string_view name : split_outside_brackets(registers, ':')) {
            const Register id =
                scalar_named(name.substr(0, name.find('.'))).value_or(reg::untracked);
            if (id != reg::untracked)
                parsed_.bundle.operations.push_back({.result = id, .latency = latency});
        }
    }

    void parse_move() {
        const std::string from = fold(operand(1));
        op_.never_waits = has("nb");
        if (fold(operand(0)) == "ms") {
            op_.code = Opcode::put_stream;
        } else if (from == "ss") {
            op_.code = Opcode::get_stream;
            op_.result = scalar(operand(0));
            op_.latency = kLoadLatency;
        } else if (from == "cntr" || from.ends_with("2fx") || from.ends_with("2flt")) {
            return forget(operand(0), 1);
        } else {
            if (parts().size() > 1) {
                const auto [letter, delay] = split_register(parts()[1]);
                if (letter != "d" || delay < 1 || delay > 6)
                    fail("it is no move that aiestall knows");
                op_.latency = static_cast<std::uint8_t>(delay + 1);
            }
            op_.result = scalar(operand(0));
            op_.a = source(operand(1));
            if (mnemonic() == "movxm") parsed_.relocatable = parsed_.bundle.operations.size();
        }
        emit();
    }

    void parse_vector() {
        const std::string_view name = this->name();
        for (const std::string_view text : operands()) {
            const std::string word = fold(text);
            if (word.starts_with('[')) fail("it is no load or store that aiestall knows");
            if (word != "mcd" && !word.starts_with("scd")) continue;
            const bool puts = word == "mcd";
            parsed_.bundle.operations.push_back(
                {.code = puts ? Opcode::put_cascade : Opcode::get_cascade,
                 .c = puts ? reg::cascade_out_enabled : reg::cascade_in_enabled});
            if (word.find("++") != std::string::npos) forget("r31", 1);
        }
        parsed_.bundle.is_vector_work = parsed_.bundle.is_vector_work || name != "vmov";
        forget(operand(0), kVectorLatency);
        // Those that compare as they go leave the mask in their second operand.
        if (std::ranges::any_of(std::array{"_lt", "_ge", "_gtz"}, [&](const char* part) {
                return name.find(part) != std::string_view::npos;
            }))
            forget(operand(1), kVectorLatency);
    }

    bool parse_control() {
        static constexpr JumpNames kJumps{"j", "jz", "jnz", "jnzd", "jl", "ret"};
        const std::string_view name = this->name();
        if (parse_jump(
                kJumps, [this](std::string_view text) { return source(text); }, scalar, op_)) {
            if (op_.b == reg::constant) parsed_.relocatable = parsed_.bundle.operations.size();
        } else if (name == "acq" || name == "rel") {
            op_.code = name == "acq" ? Opcode::acquire : Opcode::release;
            op_.a = source(operand(0));
            op_.b = scalar(operand(1));
            if (has("cond")) op_.c = reg::r + 26;
        } else if (name == "event") {
            op_.code = Opcode::event;
            if (parts().size() > 1) constant(2);
            if (parts().size() == 1) source(operand(0));
        } else if (name == "done") {
            op_.code = Opcode::done;
        } else {
            return false;
        }
        return true;
    }

    bool parse_arithmetic() {
        if (is_one_of(mnemonic(), {"sqrt", "invsqrt", "inv"})) {
            op_.result = scalar(operand(0).substr(0, operand(0).find('.')));
            return true;
        }
        const std::optional<ScalarForm> found = scalar_form(mnemonic());
        if (!found) return false;
        const ScalarForm& form = *found;
        op_.code = form.code;
        op_.latency = is_one_of(mnemonic(), {"mul", "mac", "msc"}) ? 2 : 1;
        op_.result = scalar(operand(0));
        op_.sets_carry = form.sets_carry;
        std::size_t next = 1;
        if (is_one_of(mnemonic(), {"mac", "msc", "divs"})) op_.c = scalar(operand(next++));
        op_.a = scalar(operand(next++));
        op_.b = form.second ? constant(*form.second) : source(operand(next));
        if (has("sel")) op_.c = reg::r + 27;
        if (mnemonic() == "sel.nez") std::swap(op_.a, op_.b);
        return true;
    }

    /// `dN`, `mN` or a number, for after the access.
    void parse_modifier(std::string_view text) {
        Addressing& access = op_.access;
        if (!has("2d") && !has("3d")) {
            access.mode = Addressing::Mode::post_increment;
            op_.a = source(text);
            return;
        }
        const auto [letter, group] = split_register(text.substr(0, text.find('_')));
        if (letter != "d" || group < 0 || group >= (has("3d") ? 4 : 8))
            fail(fmt::format("'{}' is no register for that many dimensions", text));
        access.group = static_cast<std::uint8_t>(group);
        access.mode =
            has("3d") ? Addressing::Mode::three_dimensions : Addressing::Mode::two_dimensions;
    }

    void parse_address() {
        const auto [inside, after] = address();
        op_.access.pointer = scalar(inside.front());
        if (inside.size() > 2) return parse_fifo(inside);
        if (!after.empty()) return parse_modifier(after.front());
        op_.a = inside.size() > 1 ? source(inside[1]) : constant(0);
    }

    void parse_fifo(const std::vector<std::string_view>& inside) {
        using enum Addressing::Fifo;
        Addressing& access = op_.access;
        if (std::ranges::none_of(std::array{"push", "flush", "pop", "popx", "fill", "fillx"},
                                 [&](const char* part) { return has(part); }))
            fail("this way to use a FIFO is not known");
        access.fifo = has("push")                 ? push
                      : has("flush")              ? flush
                      : has("pop") || has("popx") ? pop
                                                  : fill;
        access.bytes = 64;
        access.fifo_bytes = static_cast<std::uint8_t>(
            parts().size() > 2
                ? std::clamp<std::int64_t>(parse_integer(parts()[2]).value_or(0) / 8, 64, 88)
                : 64);
        op_.c = scalar(inside[2]);
        if (inside.size() > 3) parse_modifier(inside[3]);
    }

    [[nodiscard]] unsigned vector_bytes() const {
        if (has("128")) return 16;
        if (isa_ == Isa::aie2) return 32;
        const std::string name = split_register(operand(0)).first;
        const unsigned own = name.starts_with('w')                   ? 32
                             : name == "y" || name.starts_with("cm") ? 128
                             : name == "dm"                          ? 256
                                                                     : 64;
        const bool halves = has("conv") || has("pack") || has("unpack") || has("2x");
        return std::min(own / (has("4x") ? 4 : halves ? 2 : 1), 64U);
    }

    [[nodiscard]] std::uint8_t store_delay() const {
        if (op_.access.fifo != Addressing::Fifo::none) return has("conv") ? 3 : 1;
        return has("srs") || (has("conv") && isa_ == Isa::aie2) ? 2 : 0;
    }

    void parse_access() {
        const std::string_view name = this->name();
        const bool stores = name.ends_with("st");
        Addressing& access = op_.access;
        op_.code = stores ? Opcode::store : Opcode::load;
        access.unit = stores ? kStoreUnit : name == "vldb" ? 1 : 0;
        if (name.starts_with('v')) {
            access.bytes = static_cast<std::uint8_t>(vector_bytes());
        } else {
            (stores ? op_.b : op_.result) = scalar(operand(0));
            op_.latency = kLoadLatency;
            access.is_signed = has("s8") || has("s16");
            access.bytes = has("tm")                                 ? 0
                           : split_register(operand(0)).first == "q" ? 16
                                                                     : scalar_bytes();
        }
        const bool gathers = parts().size() > 1 && name == "vldb" && parts()[1].starts_with("4x");
        if (!gathers) parse_address();
        if (gathers || has("sparse") || has("compr")) access.mode = Addressing::Mode::by_data;
        if (name == "vst") access.delay = store_delay();
        emit();
    }

    Isa isa_;
    const Scope& constants_;
    ParsedBundle& parsed_;
    Operation op_;
};

std::optional<Isa> generation_of_operation(std::string_view text) {
    const std::string mnemonic = fold(first_word(text).first);
    const std::string operands = fold(first_word(text).second);
    if (is_one_of(mnemonic,
                  {"jal", "bnez", "beqz", "mov.u20", "mov.s12", "movt.s12", "ldb", "padda.spil"}) ||
        mnemonic.ends_with(".spil") || mnemonic.starts_with("ite_"))
        return Isa::aie;
    if (mnemonic.starts_with("padd") && operands.starts_with("[sp"))
        return mnemonic == "paddxm" ? Isa::aie2p : Isa::aie2;
    if (is_one_of(mnemonic, {"movs", "mac", "msc"})) return Isa::aie2p;
    const bool is_access = mnemonic.starts_with("vld") || mnemonic.starts_with("vst");
    if (is_access && operands.starts_with('x') && mnemonic.find("pack") == std::string::npos)
        return Isa::aie2p;
    for (const std::string_view operand : split_outside_brackets(operands, ',')) {
        const auto [prefix, number] = split_register(operand);
        if (number < 0) continue;
        if (prefix.starts_with("am") || is_one_of(prefix, {"bml", "bmh", "cm"})) return Isa::aie2;
        if (prefix.starts_with("bm") || prefix.starts_with("cm") || is_one_of(prefix, {"dm", "ex"}))
            return Isa::aie2p;
    }
    return {};
}

}  // namespace

SymbolUse parse_symbol_use(std::string_view text) {
    while (text.starts_with('(') && text.ends_with(')'))
        text = trim(text.substr(1, text.size() - 2));
    const std::size_t end = text.starts_with('"')
                                ? text.find('"', 1) + 1
                                : std::min(text.find_first_of("+-*/%()<>|&~ "), text.size());
    std::string_view name = text.substr(0, end);
    if (name.starts_with('"')) name = name.substr(1, name.size() - 2);
    if (name.empty() || parse_integer(name)) return {};
    std::string rest(text.substr(end));
    std::erase(rest, ' ');
    const std::optional<std::int64_t> addend =
        rest.empty() ? 0 : parse_integer(rest.substr(rest.starts_with('+') ? 1 : 0));
    if (!addend) return {};
    return {std::string(name), static_cast<std::int32_t>(*addend)};
}

ParsedBundle parse_peano_bundle(std::string_view text, Isa isa, const Scope& constants) {
    ParsedBundle parsed{{.text = tidy_bundle(text)}};
    for (const std::string_view operation : split_outside_brackets(parsed.bundle.text, ';')) {
        try {
            OperationParser(operation, isa, constants, parsed).parse();
        } catch (const InputError& error) {
            return {unreadable_bundle(parsed.bundle.text, operation, error)};
        }
    }
    return parsed;
}

std::optional<Isa> generation_of(std::string_view bundle) {
    for (const std::string_view operation : split_outside_brackets(bundle, ';')) {
        if (const std::optional<Isa> isa = generation_of_operation(operation)) return isa;
    }
    return {};
}

}  // namespace aiestall::assembly
