#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "models/base/function.h"
#include "sim/kernel/assembly/peano/encodings.h"
#include "sim/kernel/assembly/peano/operations.h"
#include "sim/kernel/assembly/peano/readers.h"
#include "sim/kernel/assembly/syntax.h"
#include "sim/support/diagnostics.h"
#include "sim/support/expression.h"

namespace aiestall::assembly {
namespace {

constexpr std::string_view kSectionHeading = "Disassembly of section ";

struct Line {
    std::string_view text;  ///< Trimmed, not empty, and without its comment.
    Location where;
};

std::vector<Line> lines_of(std::string_view text, const Location& file) {
    std::vector<Line> lines;
    for_each_line(text, file, [&](std::string_view line, const Location& where) {
        const std::string_view kept = trim(line.substr(0, line.find("//")));
        if (!kept.empty() && !kept.starts_with(';') && !kept.starts_with("# "))
            lines.push_back({kept, where});
    });
    return lines;
}

std::optional<std::uint32_t> hexadecimal(std::string_view text) {
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, 16);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

/// `0000004c <name>:`
std::optional<std::pair<std::uint32_t, std::string_view>> as_symbol(std::string_view line) {
    const auto [address, rest] = first_word(line);
    if (!hexadecimal(address) || !rest.starts_with('<') || !rest.ends_with(">:")) return {};
    return std::pair(*hexadecimal(address), rest.substr(1, rest.size() - 3));
}

/// `4c: 11 22 op; op`, where the bytes may be left out; or a relocation.
struct Addressed {
    std::uint32_t pc = 0;
    std::vector<std::uint8_t> bytes;
    std::string_view text;
};

std::optional<Addressed> as_addressed(std::string_view line) {
    const std::size_t colon = line.find(':');
    const std::optional<std::uint32_t> pc = hexadecimal(line.substr(0, colon));
    if (colon == std::string_view::npos || !pc) return {};
    Addressed addressed{*pc, {}, trim(line.substr(colon + 1))};
    for (;;) {
        const auto [word, rest] = first_word(addressed.text);
        if (word.size() != 2 || !hexadecimal(word)) return addressed;
        addressed.bytes.push_back(static_cast<std::uint8_t>(*hexadecimal(word)));
        addressed.text = rest;
    }
}

/// What the lines show the generation to be; else the device's.
Isa find_generation(const std::vector<Line>& lines, bool is_disassembly,
                    std::optional<Isa> wanted) {
    for (const Line& line : lines) {
        const std::optional<Addressed> addressed =
            is_disassembly ? as_addressed(line.text) : std::nullopt;
        if (is_disassembly && !addressed) continue;
        std::optional<Isa> found = generation_of(addressed ? addressed->text : line.text);
        for (const Isa isa : {Isa::aie2, Isa::aie2p}) {
            if (!found && addressed && !addressed->bytes.empty() &&
                instructions_of(isa).disassemble(addressed->bytes))
                found = isa;
        }
        if (!found) continue;
        need_later_generation(*found, wanted, line.where);
        return *found;
    }
    need_later_generation(wanted.value_or(Isa::aie2), {}, {lines.front().where.file});
    return wanted.value_or(Isa::aie2);
}

/// Returns the operation that a relocation would be for.
std::optional<std::size_t> add_bundle(Linker& linker, std::string_view text, std::uint32_t pc,
                                      int line, const Scope& constants) {
    ParsedBundle parsed = parse_peano_bundle(text, linker.code().isa, constants);
    parsed.bundle.pc = pc;
    parsed.bundle.line = line;
    linker.add_bundle(std::move(parsed.bundle));
    for (auto& [operation, use] : parsed.symbols) linker.refer(operation, std::move(use));
    return parsed.relocatable;
}

class DisassemblyReader {
public:
    explicit DisassemblyReader(Linker& linker) : linker_(linker) {}

    void read(const Line& line) {
        if (line.text.starts_with(kSectionHeading)) {
            const std::string_view name = line.text.substr(kSectionHeading.size());
            linker_.begin_text(std::string(name.substr(0, name.rfind(':'))));
            next_pc_.reset();
            hides_zeros_ = false;
        } else if (const auto symbol = as_symbol(line.text)) {
            linker_.add_label(std::string(symbol->second), symbol->first,
                              !symbol->second.starts_with('.'));
        } else if (line.text == "...") {
            hides_zeros_ = true;
        } else if (const std::optional<Addressed> addressed = as_addressed(line.text)) {
            if (addressed->text.starts_with("R_AIE")) return relocate(*addressed, line);
            add(*addressed, line);
        } else if (line.text.find("file format ") == std::string_view::npos &&
                   !line.text.ends_with("():")) {
            throw InputError(line.where, "this line is no part of a disassembly",
                             "give the output of 'llvm-objdump -dr' as it is");
        } else if (line.text.find("file format ") != std::string_view::npos &&
                   !line.text.ends_with("-aie")) {
            throw InputError(line.where, "this is no disassembly of an AI Engine's code",
                             "its format should be elf32-aie");
        }
    }

private:
    void relocate(const Addressed& addressed, const Line& line) {
        const SymbolUse use = parse_symbol_use(first_word(addressed.text).second);
        if (!relocatable_ || use.symbol.empty())
            throw InputError(line.where, "this relocation follows no jump and no movxm",
                             "give the output of 'llvm-objdump -dr' as it is");
        if (!linker_.code().is_linked) linker_.relocate(*relocatable_, use);
    }

    void add(const Addressed& addressed, const Line& line) {
        const Isa isa = linker_.code().isa;
        if (next_pc_ && hides_zeros_) {
            // Zero bytes are empty bundles: of 2 bytes on AIE2P, and of 16 on AIE2.
            for (const unsigned step = instructions_of(isa).length_of(0); *next_pc_ < addressed.pc;
                 *next_pc_ += step)
                add_bundle(linker_, "nop", *next_pc_, line.where.line - 1, constants_);
        } else if (hides_zeros_ && !linker_.code().bundles.empty()) {
            throw InputError(line.where,
                             "'...' hides bundles before this one, and no bytes say how many",
                             "disassemble with -z, or without --no-show-raw-insn");
        }
        if (next_pc_ && *next_pc_ != addressed.pc)
            throw InputError(line.where,
                             fmt::format("the bundle before this one ends at {:#x}", *next_pc_),
                             "lines are missing; give the output of 'llvm-objdump -dr' as it is");
        hides_zeros_ = false;
        next_pc_.reset();
        if (!addressed.bytes.empty()) next_pc_ = addressed.pc + addressed.bytes.size();
        if (addressed.text.empty())
            throw InputError(line.where, "this bundle has no operation",
                             "the listing is cut short");
        relocatable_ =
            add_bundle(linker_, addressed.text, addressed.pc, line.where.line, constants_);
    }

    Linker& linker_;
    Scope constants_;
    std::optional<std::uint32_t> next_pc_;
    std::optional<std::size_t> relocatable_;
    bool hides_zeros_ = false;
};

class AssemblyReader {
public:
    explicit AssemblyReader(Linker& linker) : linker_(linker) { linker.begin_text(".text"); }

    void read(const Line& line) {
        std::string_view text = line.text;
        for (std::size_t colon;
             (colon = first_word(text).first.find(':')) != std::string_view::npos;
             text = trim(text.substr(colon + 1)))
            add_label(parse_symbol_use(text.substr(0, colon)).symbol);
        if (text.starts_with('.')) return read_directive(text, line.where);
        if (text.empty()) return;
        if (data_)
            throw InputError(line.where, "this bundle stands in a section of data",
                             "put '.text' before it");
        add_bundle(linker_, text, pc_, line.where.line, constants_);
        pc_ += kBundleBytes;
    }

private:
    void add_label(const std::string& name) {
        if (data_) return linker_.add_data_label(name, *data_, linker_.section(*data_).bytes);
        linker_.add_label(name, pc_, !name.empty() && !name.starts_with('.'));
    }

    [[nodiscard]] std::int64_t number(std::string_view text, const Location& where) const {
        return parse_integer(substitute(fmt::format("$({})", text), constants_, where)).value_or(0);
    }

    void add_bytes(std::int64_t value, std::int64_t count, const Location& where) {
        Section& section = linker_.section(*data_);
        if (count < 0 || section.bytes + Wide{count} > 0x10000)
            throw InputError(where, "this data does not fit a core's memory", "it has 64 KB");
        section.bytes += static_cast<Bytes>(count);
        // What starts as zeros is there to be written.
        for (; count > 0 && !section.name.starts_with(".bss"); --count, value >>= 8)
            section.contents.push_back(static_cast<std::uint8_t>(value));
    }

    void read_directive(std::string_view text, const Location& where) {
        static const std::map<std::string, int> sizes{{".byte", 1}, {".short", 2}, {".half", 2},
                                                      {".word", 4}, {".long", 4},  {".quad", 8}};
        const std::string name = fold(first_word(text).first);
        const std::vector<std::string_view> values =
            split_outside_brackets(first_word(text).second, ',');
        const std::string first(values.empty() ? "" : values.front());
        if (name == ".section" || name == ".text" || name == ".data" || name == ".bss") {
            const std::string section = name == ".section" ? parse_symbol_use(first).symbol : name;
            data_.reset();
            if (!section.starts_with(".text"))
                data_ = linker_.add_section({section, Section::Kind::unlinked_data});
        } else if ((name == ".set" || name == ".equ") && values.size() == 2) {
            constants_.define(first, number(values[1], where));
        } else if (name == ".macro" || name == ".rept" || name == ".irp" || name == ".include" ||
                   name.starts_with(".if") || (!data_ && sizes.contains(name))) {
            throw InputError(where, fmt::format("aiestall does not expand '{}'", name),
                             "assemble the file, and give the object");
        } else if (data_ && sizes.contains(name)) {
            for (const std::string_view value : values) {
                const SymbolUse use = parse_symbol_use(value);
                const bool is_address = !use.symbol.empty() && !constants_.knows(use.symbol);
                if (is_address) linker_.refer_in_data(*data_, linker_.section(*data_).bytes, use);
                add_bytes(is_address ? 0 : number(value, where), sizes.at(name), where);
            }
        } else if (data_ && (name == ".zero" || name == ".space")) {
            add_bytes(0, number(first, where), where);
        } else if (data_ && name == ".p2align") {
            const Bytes size = linker_.section(*data_).bytes;
            add_bytes(0, round_up(size, Bytes{1} << (number(first, where) & 15)) - size, where);
        } else if (data_ && name.starts_with(".asci")) {
            // A text's escapes decide its length, so what follows goes into a section of its own.
            linker_.section(*data_).bytes += static_cast<Bytes>(first.size());
            data_ =
                linker_.add_section({linker_.section(*data_).name, Section::Kind::unlinked_data});
        }
    }

    Linker& linker_;
    Scope constants_;
    std::optional<std::size_t> data_;
    std::uint32_t pc_ = 0;
};

}  // namespace

Code read_peano_text(std::string_view text, const Location& file, std::optional<Isa> wanted) {
    const std::vector<Line> lines = lines_of(text, file);
    const auto has = [&](const auto& test) {
        return std::ranges::any_of(lines, test, &Line::text);
    };
    const bool is_disassembly = has(
        [](std::string_view line) { return as_symbol(line) || line.starts_with(kSectionHeading); });
    // An object's listing has relocations, or sections that each start at 0.
    const bool is_linked = is_disassembly && !has([](std::string_view line) {
                               return line.find("R_AIE") != std::string_view::npos ||
                                      (line.starts_with(kSectionHeading) &&
                                       line.substr(kSectionHeading.size()).starts_with(".text."));
                           });
    if (lines.empty())
        throw InputError(file, "the file is empty", "give an ELF, an object or a listing");
    Linker linker(file, find_generation(lines, is_disassembly, wanted), is_linked);
    const auto read_with = [&](auto reader) {
        for (const Line& line : lines) reader.read(line);
    };
    if (is_disassembly) read_with(DisassemblyReader(linker));
    if (!is_disassembly) read_with(AssemblyReader(linker));
    Code code = linker.finish();
    if (code.functions.empty() || std::ranges::all_of(code.bundles, [](const Bundle& bundle) {
            return !bundle.fault.empty();
        }))
        throw InputError(file, "this is no ELF, and no listing with a function in it",
                         "give an ELF, an object, the output of 'llvm-objdump -dr', or assembly");
    return code;
}

}  // namespace aiestall::assembly
