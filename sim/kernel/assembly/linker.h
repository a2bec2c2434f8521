#pragma once

#include "sim/kernel/assembly/code.h"

namespace aiestall::assembly {

/// An address by name.
struct SymbolUse {
    std::string symbol;
    std::int32_t addend = 0;
};

/// Puts a Code together from what a reader finds, in order. Unlinked sections get addresses of our
/// own, so that the machine runs objects and assembly as it runs linked code.
class Linker {
public:
    Linker(Location file, Isa isa, bool is_linked);

    /// What follows comes from another object, whose local names are its own.
    void begin_object() { ++object_; }
    /// The bundles that follow belong to it.
    void begin_text(const std::string& name);
    /// `bundle.pc` must lie above that of the section's last one.
    void add_bundle(Bundle bundle);
    /// Names `pc` in the current text section.
    void add_label(const std::string& name, std::uint32_t pc, bool is_function);
    /// The constant of that operation of the newest bundle stands for `use`.
    void refer(std::size_t operation, SymbolUse use);
    /// The same, where the bundle's text has a 0 in its place.
    void relocate(std::size_t operation, const SymbolUse& use);

    /// Returns its index. Unlinked data gets its address in `finish`.
    std::size_t add_section(Section section);
    [[nodiscard]] Section& section(std::size_t index) { return code_.sections[index]; }
    void add_data_label(const std::string& name, std::size_t section, std::uint32_t offset);
    /// The word at `offset` of the section holds the address of `use`.
    void refer_in_data(std::size_t section, std::uint32_t offset, SymbolUse use);

    [[nodiscard]] Code& code() { return code_; }
    [[nodiscard]] Code finish();

private:
    struct Definition {
        std::uint32_t value = 0;  ///< An address of code, or an offset in the data section.
        std::optional<std::size_t> section;
        std::uint32_t text_base = 0;
        unsigned object = 0;
    };
    struct Reference {
        std::size_t owner = 0;  ///< A bundle or a section.
        std::size_t place = 0;  ///< An operation or an offset.
        SymbolUse use;
        std::uint32_t text_base = 0;
        unsigned object = 0;
    };

    void give_address(Section& section);
    /// The address, and the section from 1 or 0 for code. A name that is defined several times
    /// means the one nearest to its use.
    std::pair<std::uint32_t, std::uint16_t> resolve(const Reference& reference);

    Code code_;
    std::uint32_t text_base_ = 0;
    unsigned object_ = 0;
    std::uint32_t next_data_address_;
    std::multimap<std::string, Definition> definitions_;
    std::vector<std::pair<std::string, std::uint32_t>> functions_;
    std::vector<Reference> in_code_;
    std::vector<Reference> in_data_;
};

}  // namespace aiestall::assembly
