#pragma once

#include <array>
#include <initializer_list>
#include <span>

#include "sim/kernel/assembly/code.h"

namespace aiestall::assembly {

/// A bundle's slots: the two loads, the store, scalar, move, vector, a long one that takes the
/// place of scalar and move, and the whole of an empty bundle.
inline constexpr std::string_view kSlotLetters = "absxmvln";

/// Some bits of an operation, and what they stand for.
struct Field {
    enum class Kind : std::uint8_t { name, ignored, unsigned_number, signed_number, negative, hex };

    Kind kind = Kind::name;
    unsigned width = 0;
    unsigned low = 0;
    // A field may be split: its first `low_width` bits are at `low`, and the rest at `high`.
    unsigned low_width = 0;
    unsigned high = 0;
    int scale = 1;
    const std::vector<std::string>* names = nullptr;  ///< By value; `-` where there is none.
    std::string text_after;

    [[nodiscard]] std::uint64_t value_in(std::uint64_t bits) const;
    [[nodiscard]] std::uint64_t bits_for(std::uint64_t value) const;
    /// Nothing if no register has that number, which is all that tells some operations apart.
    [[nodiscard]] std::optional<std::string> text_for(std::uint64_t value) const;
};

struct Encoding {
    std::uint64_t fixed = 0;
    std::uint64_t mask = 0;  ///< The bits that no field takes.
    std::string text_before;
    std::vector<Field> fields;

    [[nodiscard]] std::optional<std::string> text_for(std::uint64_t bits) const;
};

__extension__ using BundleBits = unsigned __int128;

struct BundleFormat {
    struct Slot {
        std::size_t kind = 0;  ///< In `kSlotLetters`.
        unsigned low = 0;
    };

    unsigned bytes = 0;
    BundleBits fixed = 0;
    BundleBits mask = 0;
    std::vector<Slot> slots;
};

/// A format as a table gives it.
struct FormatRow {
    unsigned bytes = 0;
    std::uint64_t fixed = 0;
    std::string_view slots;  ///< A letter and the lowest bit for each, as in "a28 m6".
};

/// Registers that follow one another in a class: `prefixes` take turns, and then the number goes
/// up. With no `count`, the prefixes are whole names.
struct RegisterRun {
    std::vector<std::string> prefixes;
    unsigned count = 0;
    unsigned first_code = 0;
    unsigned code_step = 1;
    unsigned first_number = 0;
    unsigned number_step = 1;
};

/// One way in which a family of loads or stores gives its address.
struct AddressForm {
    std::uint64_t fixed = 0;
    std::string_view dimensions;  ///< Takes the place of the `%` in the family's mnemonic.
    std::string_view text;        ///< Takes the place of its `@`. `$` is the size of a step.
};

/// The encodings of one generation. An operation is its fixed bits and its spelling, in which each
/// `{WHAT:LOWEST BIT}` is a field:
///
///     {r:10}            a register of the class `r`
///     {8|16|-|64:6}     one of these words; `-` is no operation
///     {u6:14} {s7:3}    an unsigned or a signed number of so many bits; `x` prints in hexadecimal
///     {s4*64:13}        times 64; `n` is a number whose minus sign is implied
///     {s11:3/6,15}      its six low bits at 3, and the rest at 15
///     {_2:4}            two bits that do not matter
class InstructionSet {
public:
    /// `lengths` are a bundle's bytes, by the low four bits of its first.
    InstructionSet(std::array<unsigned, 8> slot_widths, std::array<unsigned, 16> lengths)
        : slot_widths_(slot_widths), lengths_(lengths) {}

    void add_class(const std::string& name, unsigned width, const std::vector<RegisterRun>& runs);
    void add_format(const FormatRow& row);
    /// The operations that follow belong to it.
    void begin_slot(char letter) { slot_ = kSlotLetters.find(letter); }
    void add(std::uint64_t fixed, std::string_view spelling);
    void add(std::initializer_list<std::pair<std::uint64_t, std::string_view>> mnemonics,
             std::string_view operands);
    void add_family(std::span<const AddressForm> forms, std::uint64_t fixed, unsigned step,
                    std::string_view spelling);

    [[nodiscard]] unsigned length_of(std::uint8_t first_byte) const {
        return lengths_[first_byte % lengths_.size()];
    }
    /// A whole bundle as `llvm-objdump` spells it; nothing if the tables lack any part of it.
    [[nodiscard]] std::optional<std::string> disassemble(std::span<const std::uint8_t> bytes) const;

    [[nodiscard]] const std::vector<BundleFormat>& formats() const { return formats_; }
    /// Those with the most fixed bits first.
    [[nodiscard]] const std::vector<Encoding>& encodings(std::size_t slot) const {
        return encodings_[slot];
    }

private:
    struct RegisterClass {
        unsigned width = 0;
        std::vector<std::string> names;
    };

    [[nodiscard]] Field read_field(std::string_view text);

    std::array<unsigned, 8> slot_widths_;
    std::array<unsigned, 16> lengths_;
    std::map<std::string, RegisterClass, std::less<>> classes_;
    std::vector<BundleFormat> formats_;
    std::array<std::vector<Encoding>, kSlotLetters.size()> encodings_;
    std::size_t slot_ = 0;
};

/// `r1:r0`, `r3:r2` and so on, from register `first` to the last.
[[nodiscard]] RegisterRun register_pairs(unsigned first);

[[nodiscard]] const InstructionSet& aie2_instructions();
[[nodiscard]] const InstructionSet& aie2p_instructions();
[[nodiscard]] inline const InstructionSet& instructions_of(Isa isa) {
    return isa == Isa::aie2p ? aie2p_instructions() : aie2_instructions();
}

}  // namespace aiestall::assembly
