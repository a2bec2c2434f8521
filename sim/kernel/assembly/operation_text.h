#pragma once

#include <array>
#include <functional>
#include <span>

#include "sim/kernel/assembly/code.h"
#include "sim/kernel/assembly/syntax.h"
#include "sim/support/diagnostics.h"
#include "sim/support/expression.h"

// What the parsers of every generation's operations share.
namespace aiestall::assembly {

[[nodiscard]] bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

/// `dj4` as `dj` and 4; the number is -1 if there is none.
[[nodiscard]] std::pair<std::string, int> split_register(std::string_view text);

struct RegisterFile {
    std::string_view prefix;
    Register first = 0;
    int count = 0;  ///< 0 for a single register, which has no number.
};
[[nodiscard]] std::optional<Register> find_register(std::span<const RegisterFile> files,
                                                    std::string_view text);

struct ScalarForm {
    Opcode code = Opcode::add;
    std::optional<int> second;  ///< The constant that it implies for `b`.
    bool sets_carry = false;
};
/// By its mnemonic from AIE2 on.
[[nodiscard]] std::optional<ScalarForm> scalar_form(std::string_view mnemonic);

/// One operation, cut into its parts. Whatever is wrong with it is an InputError with no place.
class OperationText {
public:
    explicit OperationText(std::string_view text);
    OperationText(const OperationText&) = delete;
    OperationText& operator=(const OperationText&) = delete;

    [[noreturn]] static void fail(const std::string& problem) { throw InputError({}, problem, ""); }

    /// In lower case, as its parts are, which dots separate.
    [[nodiscard]] const std::string& mnemonic() const { return mnemonic_; }
    [[nodiscard]] const std::vector<std::string_view>& parts() const { return parts_; }
    [[nodiscard]] std::string_view name() const { return parts_.empty() ? "" : parts_.front(); }
    [[nodiscard]] bool has(std::string_view part) const;
    /// What a scalar load or store of this mnemonic moves.
    [[nodiscard]] std::uint8_t scalar_bytes() const;

    [[nodiscard]] const std::vector<std::string_view>& operands() const { return operands_; }
    [[nodiscard]] std::string_view operand(std::size_t index) const;
    struct Address {
        std::vector<std::string_view> inside;  ///< Its brackets. There is at least one.
        std::span<const std::string_view> after;
    };
    [[nodiscard]] Address address() const;

    /// A generation's mnemonics of the opcodes from `jump` to `return_to`, in their order.
    using JumpNames = std::array<std::string_view, 6>;
    using RegisterReader = std::function<Register(std::string_view)>;
    /// Fills in `op` if this is a jump. `source` reads its target, and `scalar` its other operands.
    [[nodiscard]] bool parse_jump(const JumpNames& names, const RegisterReader& source,
                                  const RegisterReader& scalar, Operation& op) const;

private:
    std::string mnemonic_;
    std::vector<std::string_view> parts_;
    std::vector<std::string_view> operands_;
};

/// A bundle that stops the machine if it is ever run, because of `error` in `operation`.
[[nodiscard]] Bundle unreadable_bundle(std::string text, std::string_view operation,
                                       const InputError& error);

}  // namespace aiestall::assembly
