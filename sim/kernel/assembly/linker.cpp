#include "sim/kernel/assembly/linker.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/support/diagnostics.h"

namespace aiestall::assembly {
namespace {

// A pointer has 20 bits. Code takes the lower half, and unlinked data the next quarter.
constexpr std::uint32_t kDataStart = 0x80000;
constexpr std::uint32_t kDataEnd = 0xC0000;
constexpr std::uint32_t kAlignment = 64;

}  // namespace

Linker::Linker(Location file, Isa isa, bool is_linked)
    : code_{std::move(file), isa, is_linked}, next_data_address_(kDataStart) {}

void Linker::begin_text(const std::string& name) {
    if (!code_.bundles.empty()) code_.bundles.back().ends_section = true;
    if (!code_.is_linked)
        text_base_ =
            round_up((code_.bundles.empty() ? 0 : code_.bundles.back().address) + 1, kAlignment);
    add_label(name, 0, false);
}

void Linker::add_bundle(Bundle bundle) {
    const Location where{code_.file.file, bundle.line, bundle.line > 0 ? 1 : 0};
    if (code_.bundles.size() == limits::kBundles || Wide{text_base_} + bundle.pc >= kDataStart)
        throw InputError(where,
                         fmt::format("the code has over {} bundles, or lies above {:#x}",
                                     grouped(limits::kBundles), kDataStart),
                         "a core holds 16 KB of code; give the file of one core or kernel");
    bundle.address = text_base_ + bundle.pc;
    if (!code_.bundles.empty() && bundle.address <= code_.bundles.back().address)
        throw InputError(where, fmt::format("the PC goes back to {:#x}", bundle.pc),
                         "give the code of one core or object, as it was written");
    code_.bundles.push_back(std::move(bundle));
}

void Linker::add_label(const std::string& name, std::uint32_t pc, bool is_function) {
    definitions_.emplace(name, Definition{text_base_ + pc, {}, text_base_, object_});
    if (is_function) functions_.emplace_back(name, text_base_ + pc);
}

void Linker::refer(std::size_t operation, SymbolUse use) {
    in_code_.push_back({code_.bundles.size() - 1, operation, std::move(use), text_base_, object_});
}

void Linker::relocate(std::size_t operation, const SymbolUse& use) {
    std::string& text = code_.bundles.back().text;
    // A bundle has one jump or one `movxm`, not both; the jump may stand first.
    const std::size_t start = std::min(text.find("movxm"), text.find("; j"));
    const std::size_t zero = text.find("#0", start == std::string::npos ? 0 : start);
    if (zero != std::string::npos)
        text.replace(zero + 1, text.find(';', zero) - zero - 1,
                     use.addend == 0 ? use.symbol : fmt::format("{}{:+}", use.symbol, use.addend));
    refer(operation, use);
}

std::size_t Linker::add_section(Section section) {
    if (code_.sections.size() == limits::kSections)
        throw InputError(
            code_.file,
            fmt::format("the code names over {} pieces of data", grouped(limits::kSections)),
            "give the file of one core or kernel");
    add_data_label(section.name, code_.sections.size(), 0);
    code_.sections.push_back(std::move(section));
    return code_.sections.size() - 1;
}

void Linker::add_data_label(const std::string& name, std::size_t section, std::uint32_t offset) {
    definitions_.emplace(name, Definition{offset, section, 0, object_});
}

void Linker::refer_in_data(std::size_t section, std::uint32_t offset, SymbolUse use) {
    in_data_.push_back({section, offset, std::move(use), 0, object_});
}

void Linker::give_address(Section& section) {
    section.address = next_data_address_;
    if (Wide{section.address} + section.bytes + 2 * kAlignment > kDataEnd)
        throw InputError(code_.file, "the file has more data than a core can address",
                         "give the file of one core or kernel");
    next_data_address_ += round_up(section.bytes + 1, kAlignment);
}

std::pair<std::uint32_t, std::uint16_t> Linker::resolve(const Reference& reference) {
    const std::string& name = reference.use.symbol;
    if (!definitions_.contains(name))
        give_address(section(add_section({name, Section::Kind::undefined})));
    const auto [first, last] = definitions_.equal_range(name);
    const Definition& found = std::ranges::max_element(first, last, {}, [&](const auto& entry) {
                                  return std::pair(entry.second.object == reference.object,
                                                   entry.second.text_base == reference.text_base);
                              })->second;
    const std::uint32_t value = found.value + reference.use.addend;
    if (!found.section) return {value, 0};
    return {section(*found.section).address + value, *found.section + 1};
}

Code Linker::finish() {
    for (Section& section : code_.sections) {
        if (section.kind == Section::Kind::unlinked_data) give_address(section);
    }
    for (const Reference& reference : in_code_) {
        Operation& operation = code_.bundles[reference.owner].operations[reference.place];
        std::tie(operation.constant, operation.section) = resolve(reference);
    }
    for (const Reference& reference : in_data_) {
        const std::uint32_t address = resolve(reference).first;
        std::vector<std::uint8_t>& contents = section(reference.owner).contents;
        for (std::size_t byte = 0; byte < kWordBytes && reference.place + byte < contents.size();
             ++byte)
            contents[reference.place + byte] = static_cast<std::uint8_t>(address >> 8 * byte);
    }
    for (const auto& [name, address] : functions_) {
        const std::uint32_t bundle = code_.bundle_at(address);
        if (bundle == Code::kNoBundle) continue;
        code_.functions.emplace(name, bundle);
        std::string& shown = code_.function_names[bundle];
        if (shown.empty() || shown == "main") shown = name;
    }
    if (!code_.bundles.empty()) code_.bundles.back().ends_section = true;
    return std::move(code_);
}

}  // namespace aiestall::assembly
