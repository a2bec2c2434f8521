#include "sim/kernel/assembly/peano/encodings.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string.hpp>

namespace aiestall::assembly {
namespace {

constexpr std::uint64_t ones(unsigned count) { return (std::uint64_t{1} << count) - 1; }

/// The number that follows `mark` in `text`, or `otherwise`.
unsigned number_after(std::string_view text, char mark, unsigned otherwise) {
    const std::size_t at = text.rfind(mark);
    return at == std::string_view::npos ? otherwise : std::stoi(std::string(text.substr(at + 1)));
}

std::vector<std::string> split(std::string_view text, const char* separators) {
    std::vector<std::string> parts;
    boost::split(parts, text, boost::is_any_of(separators));
    return parts;
}

}  // namespace

std::uint64_t Field::value_in(std::uint64_t bits) const {
    return (bits >> low & ones(low_width)) | (bits >> high & ones(width - low_width)) << low_width;
}

std::uint64_t Field::bits_for(std::uint64_t value) const {
    return (value & ones(low_width)) << low | (value & ones(width)) >> low_width << high;
}

std::optional<std::string> Field::text_for(std::uint64_t value) const {
    auto number = static_cast<std::int64_t>(value);
    switch (kind) {
    case Kind::name: return (*names)[value] == "-" ? std::nullopt : std::optional((*names)[value]);
    case Kind::ignored: return "";
    case Kind::hex: return fmt::format("{:#x}", static_cast<std::int32_t>(value));
    case Kind::signed_number: number -= number >> (width - 1) << width; break;
    case Kind::negative: number -= std::int64_t{1} << width; break;
    case Kind::unsigned_number: break;
    }
    return std::to_string(number * scale);
}

std::optional<std::string> Encoding::text_for(std::uint64_t bits) const {
    if ((bits & mask) != fixed) return {};
    std::string text = text_before;
    for (const Field& field : fields) {
        const std::optional<std::string> part = field.text_for(field.value_in(bits));
        if (!part) return {};
        text.append(*part).append(field.text_after);
    }
    return text;
}

RegisterRun register_pairs(unsigned first) {
    RegisterRun run;
    for (unsigned low = first; low < 32; low += 2)
        run.prefixes.push_back(fmt::format("r{}:r{}", low + 1, low));
    return run;
}

void InstructionSet::add_class(const std::string& name, unsigned width,
                               const std::vector<RegisterRun>& runs) {
    std::vector<std::string> names(std::size_t{1} << width, "-");
    for (const RegisterRun& run : runs) {
        unsigned code = run.first_code;
        for (unsigned index = 0; index < std::max(run.count, 1U); ++index) {
            const unsigned number = run.first_number + index * run.number_step;
            for (const std::string& prefix : run.prefixes) {
                names.at(code) = run.count == 0 ? prefix : prefix + std::to_string(number);
                code += run.code_step;
            }
        }
    }
    classes_[name] = {width, std::move(names)};
}

void InstructionSet::add_format(const FormatRow& row) {
    BundleFormat& format =
        formats_.emplace_back(BundleFormat{row.bytes, row.fixed, ~BundleBits{0}});
    for (const std::string& text : split(row.slots, " ")) {
        const BundleFormat::Slot slot{kSlotLetters.find(text[0]), number_after(text, text[0], 0)};
        format.slots.push_back(slot);
        format.mask &= ~(BundleBits{ones(slot_widths_[slot.kind])} << slot.low);
    }
}

Field InstructionSet::read_field(std::string_view text) {
    const std::string what(text.substr(0, text.rfind(':')));
    const std::string_view place = text.substr(what.size());
    Field field{.low = number_after(place, ':', 0)};
    if (what.find('|') != std::string::npos && !classes_.contains(what)) {
        const std::vector<std::string> words = split(what, "|");
        add_class(what, static_cast<unsigned>(std::bit_width(words.size() - 1)), {{words}});
    }
    if (const auto found = classes_.find(what); found != classes_.end()) {
        field.width = found->second.width;
        field.names = &found->second.names;
    } else {
        field.kind = static_cast<Field::Kind>(std::string_view(" _usnx").find(what[0]));
        field.width = number_after(what, what[0], 0);
        field.scale = static_cast<int>(number_after(what, '*', 1));
    }
    field.low_width = number_after(place, '/', field.width);
    field.high = number_after(place, ',', 0);
    return field;
}

void InstructionSet::add(std::uint64_t fixed, std::string_view spelling) {
    const std::vector<std::string> parts = split(spelling, "{}");
    Encoding encoding{fixed, ones(slot_widths_[slot_]), parts.front()};
    for (std::size_t index = 1; index < parts.size(); index += 2) {
        Field& field = encoding.fields.emplace_back(read_field(parts[index]));
        field.text_after = parts[index + 1];
        encoding.mask &= ~field.bits_for(~std::uint64_t{0});
    }
    std::vector<Encoding>& all = encodings_[slot_];
    const auto fixed_bits = [](const Encoding& one) { return std::popcount(one.mask); };
    all.insert(std::ranges::upper_bound(all, fixed_bits(encoding), std::greater{}, fixed_bits),
               std::move(encoding));
}

void InstructionSet::add(
    std::initializer_list<std::pair<std::uint64_t, std::string_view>> mnemonics,
    std::string_view operands) {
    for (const auto& [fixed, mnemonic] : mnemonics)
        add(fixed, fmt::format("{} {}", mnemonic, operands));
}

void InstructionSet::add_family(std::span<const AddressForm> forms, std::uint64_t fixed,
                                unsigned step, std::string_view spelling) {
    for (const AddressForm& form : forms) {
        std::string text(spelling);
        boost::replace_first(text, "%", form.dimensions);
        boost::replace_first(text, "@", form.text);
        boost::replace_first(text, "$", std::to_string(step));
        add(fixed | form.fixed, text);
    }
}

std::optional<std::string> InstructionSet::disassemble(std::span<const std::uint8_t> bytes) const {
    BundleBits bits = 0;
    for (std::size_t index = bytes.size(); index-- > 0;) bits = bits << 8U | bytes[index];
    const auto format = std::ranges::find_if(formats_, [&](const BundleFormat& one) {
        return one.bytes == bytes.size() && (bits & one.mask) == one.fixed;
    });
    if (format == formats_.end()) return {};
    std::string text;
    for (const BundleFormat::Slot& slot : format->slots) {
        const auto own =
            static_cast<std::uint64_t>(bits >> slot.low) & ones(slot_widths_[slot.kind]);
        std::optional<std::string> operation;
        for (const Encoding& encoding : encodings_[slot.kind]) {
            if ((own & encoding.mask) == encoding.fixed) operation = encoding.text_for(own);
            if (operation) break;
        }
        if (!operation) return {};
        text.append(text.empty() ? "" : "; ").append(*operation);
    }
    return text;
}

}  // namespace aiestall::assembly
