#include "sim/kernel/assembly/operation_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall::assembly {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

std::pair<std::string, int> split_register(std::string_view text) {
    const std::size_t digits = text.find_last_not_of("0123456789") + 1;
    const bool has_number = digits < text.size() && text.size() - digits <= 2;
    return {fold(text.substr(0, has_number ? digits : text.size())),
            has_number ? std::stoi(std::string(text.substr(digits))) : -1};
}

std::optional<Register> find_register(std::span<const RegisterFile> files, std::string_view text) {
    const auto [prefix, number] = split_register(text);
    for (const RegisterFile& file : files) {
        if (file.prefix == prefix && number < file.count && (number >= 0) == (file.count > 0))
            return static_cast<Register>(file.first + std::max(number, 0));
    }
    return {};
}

std::optional<ScalarForm> scalar_form(std::string_view mnemonic) {
    using enum Opcode;
    // clang-format off
    static const std::map<std::string_view, ScalarForm> forms{
        {"add", {add, {}, true}}, {"add.nc", {add}}, {"adc", {add_with_carry, {}, true}},
        {"sub", {subtract, {}, true}}, {"sbc", {subtract_with_borrow, {}, true}},
        {"mul", {multiply}}, {"mac", {multiply_add}}, {"msc", {multiply_subtract}},
        {"and", {bit_and}}, {"or", {bit_or}}, {"xor", {bit_xor}},
        {"lshl", {shift_logical}}, {"ashl", {shift_arithmetic}},
        {"eq", {equal}}, {"ne", {not_equal}}, {"eqz", {equal, 0}}, {"nez", {not_equal, 0}},
        {"lt", {less}}, {"ltu", {less_unsigned}}, {"ge", {at_least}}, {"geu", {at_least_unsigned}},
        {"abs", {absolute, 0}}, {"clz", {leading_zeros, 0}}, {"clb", {leading_bits, 0}},
        {"popcount", {count_ones, 0}}, {"divs", {divide_step}},
        {"extend.s8", {sign_extend, 8}}, {"extend.s16", {sign_extend, 16}},
        {"extend.u8", {zero_extend, 8}}, {"extend.u16", {zero_extend, 16}},
        {"sel.eqz", {select_if_zero}}, {"sel.nez", {select_if_zero}}};
    // clang-format on
    const auto found = forms.find(mnemonic);
    return found == forms.end() ? std::nullopt : std::optional(found->second);
}

OperationText::OperationText(std::string_view text)
    : mnemonic_(fold(first_word(text).first)),
      parts_(split_outside_brackets(mnemonic_, '.')),
      operands_(split_outside_brackets(first_word(text).second, ',')) {}

bool OperationText::has(std::string_view part) const {
    return std::ranges::count(parts_, part) > 0;
}

std::uint8_t OperationText::scalar_bytes() const {
    return has("s8") || has("u8") ? 1 : has("s16") || has("u16") ? 2 : 4;
}

std::string_view OperationText::operand(std::size_t index) const {
    if (index >= operands_.size()) fail("it lacks an operand");
    return operands_[index];
}

OperationText::Address OperationText::address() const {
    const auto bracket = std::ranges::find_if(operands_, [](std::string_view text) {
        return text.starts_with('[') && text.ends_with(']');
    });
    if (bracket == operands_.end()) fail("it has no address in brackets");
    Address address{split_outside_brackets(bracket->substr(1, bracket->size() - 2), ','),
                    {bracket + 1, operands_.end()}};
    if (address.inside.empty()) fail("its brackets are empty");
    return address;
}

bool OperationText::parse_jump(const JumpNames& names, const RegisterReader& source,
                               const RegisterReader& scalar, Operation& op) const {
    constexpr std::uint8_t kLinkLatency = 4;
    // Each opcode, and which of its operands is the target.
    static constexpr std::pair<Opcode, std::size_t> kForms[] = {
        {Opcode::jump, 0},       {Opcode::jump_if_zero, 1}, {Opcode::jump_unless_zero, 1},
        {Opcode::count_down, 2}, {Opcode::call, 0},         {Opcode::return_to, 0}};
    const std::size_t index = std::ranges::find(names, mnemonic_) - names.begin();
    if (index == names.size()) return false;
    const auto [code, target] = kForms[index];
    op.code = code;
    op.b = source(operand(target));
    if (target > 0) op.a = scalar(operand(target - 1));
    if (target > 1) op.result = scalar(operand(0));
    if (code == Opcode::call) std::tie(op.result, op.latency) = std::pair(reg::lr, kLinkLatency);
    return true;
}

Bundle unreadable_bundle(std::string text, std::string_view operation, const InputError& error) {
    return {.operations = {{Opcode::unreadable}},
            .text = std::move(text),
            .fault = fmt::format("cannot read '{}': {}", operation,
                                 error.diagnostics().front().problem)};
}

}  // namespace aiestall::assembly
