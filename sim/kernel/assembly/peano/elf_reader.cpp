#include <fmt/format.h>
#include <gelf.h>

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "sim/kernel/assembly/core_view.h"
#include "sim/kernel/assembly/peano/encodings.h"
#include "sim/kernel/assembly/peano/operations.h"
#include "sim/kernel/assembly/peano/readers.h"
#include "sim/support/diagnostics.h"

namespace aiestall::assembly {
namespace {

constexpr unsigned kMachine = 0x108;  // EM_AIE
constexpr unsigned kGenerationBits = 0x7;
constexpr std::string_view kStackSymbol = "_sp_start_value_DM_stack";

using ElfHandle = std::unique_ptr<Elf, decltype(&elf_end)>;

/// Reads one ELF into `linker`, which it makes if it is the first.
class ElfReader {
public:
    ElfReader(Elf* elf, Location file, std::optional<Linker>& linker)
        : elf_(elf), file_(std::move(file)), linker_(linker) {
        need(elf_ != nullptr && gelf_getehdr(elf_, &header_) != nullptr);
    }

    void read(std::optional<Isa> wanted) {
        const Isa isa = generation();
        need_later_generation(isa, linker_ ? linker_->code().isa : wanted, file_);
        read_sections();
        read_symbols();
        if (!linker_) linker_.emplace(file_, isa, header_.e_type != ET_REL);
        linker_->begin_object();
        for (std::size_t index = 0; index < sections_.size(); ++index) {
            const GElf_Shdr& header = sections_[index].header;
            if ((header.sh_flags & SHF_ALLOC) == 0 || header.sh_size == 0) continue;
            if ((header.sh_flags & SHF_EXECINSTR) != 0) {
                add_text(index);
            } else {
                add_data(index);
            }
        }
        if (linker_->code().is_linked) add_buffers();
    }

private:
    struct ElfSection {
        GElf_Shdr header{};
        std::string name;
        Elf_Data* data = nullptr;

        [[nodiscard]] std::span<const std::uint8_t> contents() const {
            if (data == nullptr || data->d_buf == nullptr) return {};
            return {static_cast<const std::uint8_t*>(data->d_buf), data->d_size};
        }
    };
    struct Symbol {
        std::string name;
        GElf_Sym entry{};
    };

    void need(bool holds) const {
        if (!holds)
            throw InputError(file_, "this ELF is cut short or damaged", "build or copy it again");
    }

    [[nodiscard]] Isa generation() const {
        const unsigned flags = header_.e_flags & kGenerationBits;
        if (header_.e_machine != kMachine || header_.e_ident[EI_CLASS] != ELFCLASS32 ||
            header_.e_ident[EI_DATA] != ELFDATA2LSB)
            throw InputError(file_,
                             fmt::format("this ELF is not for an AI Engine, but for machine {:#x}",
                                         header_.e_machine),
                             "give a core's ELF or a kernel's object, not the host's program");
        if (flags > 3)
            throw InputError(file_,
                             fmt::format("this ELF is for generation {} of the AI Engine", flags),
                             "aiestall decodes AIE2 and AIE2P, which are 2 and 3");
        return flags == 3 ? Isa::aie2p : flags == 2 ? Isa::aie2 : Isa::aie;
    }

    [[nodiscard]] std::string text_at(std::size_t table, std::size_t offset) const {
        const char* text = elf_strptr(elf_, table, offset);
        need(text != nullptr);
        return text;
    }

    void read_sections() {
        std::size_t names = 0;
        std::size_t count = 0;
        need(elf_getshdrstrndx(elf_, &names) == 0 && elf_getshdrnum(elf_, &count) == 0 &&
             count > 0);
        sections_.resize(1);
        for (Elf_Scn* scn = nullptr; (scn = elf_nextscn(elf_, scn)) != nullptr;) {
            ElfSection& section = sections_.emplace_back();
            need(gelf_getshdr(scn, &section.header) != nullptr);
            section.name = text_at(names, section.header.sh_name);
            section.data = elf_getdata(scn, nullptr);
            need(section.data != nullptr || section.header.sh_size == 0);
        }
    }

    void read_symbols() {
        const auto table =
            std::ranges::find(sections_, unsigned{SHT_SYMTAB},
                              [](const ElfSection& one) { return one.header.sh_type; });
        if (table == sections_.end())
            throw InputError(file_, "this ELF has no symbols, so its functions cannot be found",
                             "give the file as the build left it, not stripped");
        for (GElf_Sym entry;
             gelf_getsym(table->data, static_cast<int>(symbols_.size()), &entry) != nullptr;) {
            const bool is_section = GELF_ST_TYPE(entry.st_info) == STT_SECTION;
            need(!is_section || entry.st_shndx < sections_.size());
            symbols_.push_back({is_section ? sections_[entry.st_shndx].name
                                           : text_at(table->header.sh_link, entry.st_name),
                                entry});
            by_section_.emplace(entry.st_shndx, symbols_.size() - 1);
        }
    }

    /// By the offset that each is for. A linked file has them applied.
    [[nodiscard]] std::map<std::uint32_t, SymbolUse> relocations_of(std::size_t index) const {
        std::map<std::uint32_t, SymbolUse> uses;
        for (const ElfSection& table : sections_) {
            if (header_.e_type != ET_REL || table.header.sh_type != SHT_RELA ||
                table.header.sh_info != index)
                continue;
            GElf_Rela entry;
            for (int number = 0; gelf_getrela(table.data, number, &entry) != nullptr; ++number) {
                need(GELF_R_SYM(entry.r_info) < symbols_.size());
                uses[static_cast<std::uint32_t>(entry.r_offset)] = {
                    symbols_[GELF_R_SYM(entry.r_info)].name,
                    static_cast<std::int32_t>(entry.r_addend)};
            }
        }
        return uses;
    }

    const ParsedBundle& decode(std::span<const std::uint8_t> bytes) {
        const auto [known, is_new] = decoded_.try_emplace(std::string(bytes.begin(), bytes.end()));
        if (!is_new) return known->second;
        const Isa isa = linker_->code().isa;
        if (const std::optional<std::string> text = instructions_of(isa).disassemble(bytes))
            return known->second = parse_peano_bundle(*text, isa, Scope());
        const std::string shown = fmt::format("{:02x}", fmt::join(bytes, " "));
        return known->second = {
                   {.operations = {{Opcode::unreadable}},
                    .text = fmt::format("<unknown: {}>", shown),
                    .fault = fmt::format(
                        "the bytes {} hold an operation that aiestall's tables lack", shown)}};
    }

    void add_text(std::size_t index) {
        const ElfSection& section = sections_[index];
        linker_->begin_text(section.name);
        for (auto [at, end] = by_section_.equal_range(index); at != end; ++at) {
            const auto& [name, entry] = symbols_[at->second];
            linker_->add_label(
                name, static_cast<std::uint32_t>(entry.st_value),
                GELF_ST_TYPE(entry.st_info) == STT_FUNC ||
                    (header_.e_type == ET_REL && GELF_ST_BIND(entry.st_info) != STB_LOCAL));
        }
        const std::map<std::uint32_t, SymbolUse> relocations = relocations_of(index);
        const std::span<const std::uint8_t> bytes = section.contents();
        for (std::uint32_t offset = 0; offset < bytes.size();) {
            const std::size_t length =
                std::min<std::size_t>(instructions_of(linker_->code().isa).length_of(bytes[offset]),
                                      bytes.size() - offset);
            const ParsedBundle& parsed = decode(bytes.subspan(offset, length));
            Bundle bundle = parsed.bundle;
            bundle.pc = static_cast<std::uint32_t>(section.header.sh_addr) + offset;
            linker_->add_bundle(std::move(bundle));
            const auto use = relocations.lower_bound(offset);
            offset += static_cast<std::uint32_t>(length);
            if (use != relocations.end() && use->first < offset && parsed.relocatable)
                linker_->relocate(*parsed.relocatable, use->second);
        }
    }

    void add_data(std::size_t index) {
        const ElfSection& section = sections_[index];
        const std::span<const std::uint8_t> contents = section.contents();
        const std::size_t added = linker_->add_section(
            {section.name,
             linker_->code().is_linked ? Section::Kind::linked_data : Section::Kind::unlinked_data,
             static_cast<std::uint32_t>(section.header.sh_addr),
             static_cast<Bytes>(section.header.sh_size),
             {contents.begin(), contents.end()}});
        if (linker_->code().is_linked) return;
        for (auto [at, end] = by_section_.equal_range(index); at != end; ++at) {
            const Symbol& symbol = symbols_[at->second];
            linker_->add_data_label(symbol.name, added,
                                    static_cast<std::uint32_t>(symbol.entry.st_value));
        }
        for (const auto& [offset, use] : relocations_of(index))
            linker_->refer_in_data(added, offset, use);
    }

    /// The linker script gives each buffer of the design a symbol that lies in no section.
    void add_buffers() {
        const std::vector<Section> data = linker_->code().sections;
        for (const auto& [name, entry] : symbols_) {
            const auto address = static_cast<std::uint32_t>(entry.st_value);
            if (name == kStackSymbol) {
                linker_->code().stack_address = address;
            } else if ((GELF_ST_TYPE(entry.st_info) == STT_NOTYPE || entry.st_shndx == SHN_ABS) &&
                       address >= CoreView(linker_->code().isa).first_address() &&
                       !name.starts_with("_sp_") && GELF_ST_BIND(entry.st_info) == STB_GLOBAL &&
                       std::ranges::none_of(data, [&](const Section& own) {
                           return address - own.address < own.bytes;
                       })) {
                linker_->add_section({name, Section::Kind::symbol, address});
            }
        }
    }

    Elf* elf_;
    Location file_;
    std::optional<Linker>& linker_;
    GElf_Ehdr header_{};
    std::vector<ElfSection> sections_;
    std::vector<Symbol> symbols_;
    std::multimap<std::size_t, std::size_t> by_section_;
    std::unordered_map<std::string, ParsedBundle> decoded_;
};

}  // namespace

void need_later_generation(Isa found, std::optional<Isa> wanted, const Location& where) {
    if (found == Isa::aie)
        throw InputError(where,
                         "this is code for AIE1, the first generation, of which aiestall reads "
                         "only the listings of Chess",
                         "give the .lst beside the core's ELF, or give the function a 'program' or "
                         "its 'cycles' in an overlay");
    need_generation(found, wanted, where);
}

Code read_elf(std::string bytes, const Location& file, std::optional<Isa> wanted) {
    elf_version(EV_CURRENT);
    const ElfHandle whole(elf_memory(bytes.data(), bytes.size()), elf_end);
    std::optional<Linker> linker;
    if (elf_kind(whole.get()) != ELF_K_AR) ElfReader(whole.get(), file, linker).read(wanted);
    for (Elf_Cmd next = ELF_C_READ_MMAP; elf_kind(whole.get()) == ELF_K_AR && next != ELF_C_NULL;) {
        const ElfHandle member(elf_begin(-1, next, whole.get()), elf_end);
        if (elf_kind(member.get()) == ELF_K_ELF) ElfReader(member.get(), file, linker).read(wanted);
        next = elf_next(member.get());
    }
    if (!linker) throw InputError(file, "this archive holds no object", "build it again");
    return linker->finish();
}

}  // namespace aiestall::assembly
