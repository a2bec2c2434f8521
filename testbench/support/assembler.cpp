#include "testbench/support/assembler.h"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "sim/kernel/assembly/peano/encodings.h"
#include "sim/kernel/assembly/syntax.h"
#include "sim/support/expression.h"
#include "sim/support/wording.h"

namespace aiestall::test {
namespace {

using assembly::Encoding;
using assembly::Field;
using assembly::Isa;
using Symbols = std::map<std::string, std::uint32_t>;

/// The values that `field` may have where `text` starts, each with the length of its spelling.
std::vector<std::pair<std::uint64_t, std::size_t>> readings(const Field& field,
                                                            std::string_view text) {
    std::vector<std::pair<std::uint64_t, std::size_t>> found;
    if (field.kind == Field::Kind::ignored) return {{0, 0}};
    if (field.kind == Field::Kind::name) {
        for (std::size_t value = 0; value < field.names->size(); ++value) {
            const std::string& name = (*field.names)[value];
            if (name != "-" && text.starts_with(name)) found.emplace_back(value, name.size());
        }
        return found;
    }
    const std::string_view digits = text.substr(0, text.find_first_not_of("-0123456789abcdefx"));
    const std::optional<std::int64_t> number = parse_integer(digits);
    if (!number) return {};
    const std::uint64_t value = (*number / field.scale) & ((std::uint64_t{1} << field.width) - 1);
    if (parse_integer(*field.text_for(value)) == number) found.emplace_back(value, digits.size());
    return found;
}

std::optional<std::uint64_t> match(std::span<const Field> fields, std::string_view text,
                                   std::uint64_t bits, std::uint64_t decided) {
    if (fields.empty()) return text.empty() ? std::optional(bits) : std::nullopt;
    const Field& field = fields.front();
    const std::uint64_t own = field.bits_for(~std::uint64_t{0});
    for (const auto& [value, length] : readings(field, text)) {
        if (((field.bits_for(value) ^ bits) & own & decided) != 0 ||
            !text.substr(length).starts_with(field.text_after))
            continue;
        if (const auto all = match(fields.subspan(1), text.substr(length + field.text_after.size()),
                                   bits | field.bits_for(value), decided | own))
            return all;
    }
    return {};
}

/// The slot and its bits.
std::pair<std::size_t, std::uint64_t> encode_operation(std::string_view text, Isa isa) {
    for (std::size_t slot = 0; slot < assembly::kSlotLetters.size(); ++slot) {
        for (const Encoding& one : assembly::instructions_of(isa).encodings(slot)) {
            if (!text.starts_with(one.text_before)) continue;
            if (const auto bits =
                    match(one.fields, text.substr(one.text_before.size()), one.fixed, 0))
                return {slot, *bits};
        }
    }
    throw std::runtime_error(fmt::format("cannot assemble '{}'", text));
}

template <class Struct>
std::string bytes_of(const Struct& value) {
    const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
    return {bytes.begin(), bytes.end()};
}

class ElfWriter {
public:
    ElfWriter(Isa isa, std::optional<Symbols> script) : isa_(isa), script_(std::move(script)) {}

    std::string write(const std::string& source) {
        if (script_ && script_->contains(".data")) data_address_ = script_->at(".data");
        for (const auto& [name, address] : script_.value_or(Symbols())) {
            if (name != ".data") define(name, address, SHN_ABS);
        }
        for (int pass = 0; pass < 2; ++pass) read(source);  // The first finds the labels.
        std::string table;
        for (const Elf32_Sym& symbol : symbols_) table += bytes_of(symbol);
        add_section(".text", {0, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR}, text_);
        add_section(".data", {0, SHT_PROGBITS, SHF_ALLOC | SHF_WRITE, data_address_}, data_);
        add_section(".symtab", {.sh_type = SHT_SYMTAB, .sh_link = kNames}, table);
        add_section(".rela.text", {.sh_type = SHT_RELA, .sh_link = kTable, .sh_info = kText},
                    relocations_);
        add_section("", {.sh_type = SHT_STRTAB}, names_ + '\0');
        const Elf32_Ehdr header{
            .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
            .e_type = static_cast<Elf32_Half>(script_ ? ET_EXEC : ET_REL),
            .e_machine = 0x108,
            .e_version = EV_CURRENT,
            .e_shoff = static_cast<Elf32_Off>(sizeof(Elf32_Ehdr) + body_.size()),
            .e_flags = isa_ == Isa::aie2p ? 3U : 2U,
            .e_ehsize = sizeof(Elf32_Ehdr),
            .e_shentsize = sizeof(Elf32_Shdr),
            .e_shnum = kNames + 1,
            .e_shstrndx = kNames};
        return bytes_of(header) + body_ + headers_;
    }

private:
    enum SectionIndex : std::uint8_t { kText = 1, kData, kTable, kRelocations, kNames };

    Elf32_Word add_name(const std::string& name) {
        names_ += name + '\0';
        return static_cast<Elf32_Word>(names_.size() - name.size() - 1);
    }

    std::size_t index_of(const std::string& name) {
        const auto [known, is_new] = indices_.try_emplace(name, symbols_.size());
        if (is_new)
            symbols_.push_back({add_name(name), 0, 0, ELF32_ST_INFO(STB_GLOBAL, STT_NOTYPE)});
        return known->second;
    }

    void define(const std::string& name, std::size_t address, Elf32_Section section) {
        Elf32_Sym& symbol = symbols_[index_of(name)];
        symbol.st_value = static_cast<Elf32_Addr>(address);
        symbol.st_shndx = section;
        if (section == kText)
            symbol.st_info = name.starts_with('.') ? 0 : ELF32_ST_INFO(STB_GLOBAL, STT_FUNC);
    }

    void add_bundle(std::string text) {
        static const std::regex use(R"(#([._A-Za-z][.\w]*))");
        if (std::smatch found; std::regex_search(text, found, use)) {
            const std::size_t index = index_of(found[1]);
            if (!script_)
                relocations_ +=
                    bytes_of(Elf32_Rela{static_cast<Elf32_Addr>(text_.size()),
                                        static_cast<Elf32_Word>(ELF32_R_INFO(index, 1))});
            text = found.format(fmt::format("$`#{}$'", script_ ? symbols_[index].st_value : 0));
        }
        text_ += encode_bundle(text, isa_);
    }

    void read(const std::string& source) {
        text_ = data_ = relocations_ = "";
        bool is_data = false;
        std::istringstream lines(source);
        for (std::string whole; std::getline(lines, whole);) {
            const std::string line = assembly::tidy_bundle(whole.substr(0, whole.find("//")));
            if (trim(whole).empty() || trim(whole).starts_with("//") || line.starts_with(".globl"))
                continue;
            if (line.ends_with(':')) {
                define(line.substr(0, line.size() - 1),
                       is_data ? data_address_ + data_.size() : text_.size(),
                       is_data ? kData : kText);
            } else if (line.starts_with(".word ")) {
                data_ += bytes_of(std::stoi(line.substr(6)));
            } else if (line == ".data" || line == ".text") {
                is_data = line == ".data";
            } else {
                add_bundle(line);
            }
        }
    }

    void add_section(const std::string& name, Elf32_Shdr header, std::string contents) {
        header.sh_name = name.empty() ? 0 : add_name(name);
        header.sh_offset = static_cast<Elf32_Off>(sizeof(Elf32_Ehdr) + body_.size());
        header.sh_size = static_cast<Elf32_Word>(contents.size());
        contents.resize(round_up(header.sh_size, 4U));
        body_ += contents;
        headers_ += bytes_of(header);
    }

    Isa isa_;
    std::optional<Symbols> script_;
    std::uint32_t data_address_ = 0;
    std::vector<Elf32_Sym> symbols_{1};
    std::map<std::string, std::size_t> indices_;
    std::string names_ = std::string(1, '\0');
    std::string text_;
    std::string data_;
    std::string relocations_;
    std::string body_;
    std::string headers_ = bytes_of(Elf32_Shdr{});
};

}  // namespace

std::string encode_bundle(const std::string& text, Isa isa) {
    std::map<std::size_t, std::uint64_t> slots;
    for (const std::string_view operation : assembly::split_outside_brackets(text, ';')) {
        if (!slots.insert(encode_operation(operation, isa)).second)
            throw std::runtime_error(fmt::format("'{}' uses a slot twice", text));
    }
    const assembly::BundleFormat* shortest = nullptr;
    for (const assembly::BundleFormat& format : assembly::instructions_of(isa).formats()) {
        const auto filled = std::ranges::count_if(
            format.slots, [&](const auto& slot) { return slots.contains(slot.kind); });
        if (filled == std::ssize(slots) && (shortest == nullptr || format.bytes < shortest->bytes))
            shortest = &format;
    }
    if (shortest == nullptr) throw std::runtime_error(fmt::format("no format holds '{}'", text));
    constexpr std::array kEmpty{"nopa", "nopb", "nops", "nopx", "nopm", "nopv", "nopxm", "nop"};
    assembly::BundleBits bits = shortest->fixed;
    for (const auto& [kind, low] : shortest->slots) {
        slots.insert(encode_operation(kEmpty[kind], isa));
        bits |= assembly::BundleBits{slots.at(kind)} << low;
    }
    return bytes_of(bits).substr(0, shortest->bytes);
}

std::string assemble_object(const std::string& source, Isa isa) {
    return ElfWriter(isa, std::nullopt).write(source);
}

std::string link_elf(const std::string& source, Isa isa, const Symbols& symbols) {
    return ElfWriter(isa, symbols).write(source);
}

}  // namespace aiestall::test
