#include "sim/input/mlir/lower/transfer.h"

#include <fmt/format.h>

#include <algorithm>

#include <bit>
#include "sim/input/mlir/lower/switchboxes.h"

namespace aiestall::mlir {
namespace {

using Level = Transfer::Level;

/// The two numbers of each `<a = 1, b = 2>`, whose keys may be missing or in either order.
std::vector<std::pair<std::int64_t, std::int64_t>> pairs_in(const Term* list,
                                                            std::string_view second_key,
                                                            const Op& op) {
    std::vector<std::pair<std::int64_t, std::int64_t>> pairs;
    for (const Terms entry : split(list != nullptr ? Terms(list->children) : Terms())) {
        const Term* brackets = group_in(entry, '<');
        std::vector<Terms> parts = split(brackets != nullptr ? Terms(brackets->children) : Terms());
        if (parts.size() != 2 || parts[0].empty() || parts[1].empty())
            op.fail("cannot read this dimension", "it is written as in: <size = 8, stride = 1>");
        if (parts[0].front().is_word(second_key)) std::swap(parts[0], parts[1]);
        pairs.emplace_back(integer_in(parts[0].last(1), 0, INT32_MAX, "a size", op),
                           integer_in(parts[1].last(1), 0, INT32_MAX, second_key, op));
    }
    return pairs;
}

const Term* list_after(Terms terms, std::string_view keyword) {
    const std::optional<Terms> rest = after(terms, keyword);
    return rest ? group_in(*rest, '[') : nullptr;
}

/// The hardware's outermost dimension has no size: the length ends it.
std::vector<Level> fitted_levels(const Transfer& transfer, const Op& op) {
    std::vector<Level> levels = transfer.levels;
    if (levels.empty()) return {{transfer.length, 1}};
    while (levels.size() > 1 && padded_size({levels.data(), 1}) == 1) levels.erase(levels.begin());
    const Wide inner = padded_size(std::span(levels).subspan(1));
    Level& outer = levels.front();
    outer.size = static_cast<std::int64_t>(transfer.length / inner) - outer.before - outer.after;
    if (transfer.length % inner != 0 || outer.size < 1)
        op.fail(fmt::format("a length of {} does not suit these dimensions", transfer.length),
                "it is the product of their sizes, with their padding");
    return levels;
}

}  // namespace

Transfer read_transfer(const ImageBuilder& builder, const Op& op, const Names& scope) {
    const Term* brackets = group_in(op.terms, '(');
    if (brackets == nullptr || brackets->children.empty())
        op.malformed("aie.dma_bd(%b : memref<64xi32>, 0, 64)");
    if (brackets->children.front().is_group('<')) brackets = &brackets->children.front();
    const Terms all = brackets->children;
    const ShapedType type = memref_in(all, op);
    const std::vector<Terms> parts = split(all);
    std::vector<Terms> numbers;
    std::vector<const Term*> lists;
    for (const Terms part : std::span(parts).subspan(1)) {
        if (!part.empty() && part.front().is_group('[')) lists.push_back(&part.front());
        if (part.size() == 1 && !part.front().is_group('[')) numbers.push_back(part);
    }
    lists.resize(2);
    const auto number = [&](std::size_t position, const char* key, std::int64_t otherwise) {
        std::optional<Terms> given =
            position < numbers.size() ? numbers[position] : after(all, key);
        if (!given) given = op.attribute(key);
        return given ? scope.integer(*given, 0, INT32_MAX, key, op) : otherwise;
    };
    Transfer transfer{builder.operand(all, scope, Value::Kind::buffer, "a buffer", op),
                      type.element_bits, number(0, "offset", 0), number(1, "len", type.elements())};
    const Term* padding = lists[1] != nullptr ? lists[1] : list_after(all, "pad");
    if (const Term* sizes = list_after(all, "sizes")) {
        const Term* strides = list_after(all, "strides");
        transfer.levels = zip_levels(
            read_numbers(*sizes, scope, op),
            strides != nullptr ? read_numbers(*strides, scope, op) : std::vector<std::int64_t>{},
            op);
    } else {
        transfer.levels = read_levels(lists[0], op);
    }
    add_padding(transfer.levels, padding, op);
    transfer.packet = find_packet_id(op.attributes, op);
    transfer.burst = read_burst(op);
    return transfer;
}

Bytes read_burst(const Op& op) {
    const auto bytes = static_cast<Bytes>(op.integer("burst_length", 0, 512).value_or(0));
    if (bytes != 0 && (bytes < 64 || !std::has_single_bit(bytes)))
        op.fail(fmt::format("a shim has no bursts of {} bytes", bytes),
                "give 64, 128 or 256, or on npu2 also 512");
    return bytes;
}

void add_dimensions(Descriptor& descriptor, const Transfer& transfer, const Op& op) {
    const auto words = [&](std::int64_t elements, const char* what) {
        const Wide bits = Wide{elements} * transfer.element_bits;
        if (bits % kWordBits != 0 || bits / kWordBits > INT32_MAX)
            op.fail(fmt::format("{} of {} elements is {}", what, elements,
                                bits % kWordBits != 0 ? "not whole words" : "out of range"),
                    "a DMA counts 32-bit words, up to 2^31");
        return static_cast<std::uint32_t>(bits / kWordBits);
    };
    if (words(transfer.length, "a length") == 0)
        op.fail("this transfer has no length", "leave it out");
    std::vector<Level> levels = fitted_levels(transfer, op);
    // The innermost level is one of whole words.
    if (levels.back().stride != 1 && (levels.back().size > 1 || transfer.element_bits > kWordBits))
        levels.push_back({1, 1});
    for (const Level& level : levels) {
        const bool is_innermost = &level == &levels.back();
        const auto count = [&](std::int64_t entries) {
            return is_innermost ? words(entries, "a row") : static_cast<std::uint32_t>(entries);
        };
        descriptor.dimensions.push_back({count(level.size), is_innermost || level.size == 1
                                                                ? 1
                                                                : words(level.stride, "a stride")});
        descriptor.padding.push_back({count(level.before), count(level.after)});
    }
    if (std::ranges::all_of(levels,
                            [](const Level& level) { return level.before + level.after == 0; }))
        descriptor.padding.clear();
}

std::int64_t padded_size(std::span<const Level> levels) {
    Wide product = 1;
    for (const Level& level : levels)
        product =
            std::min<Wide>(product * (level.before + level.size + level.after), Wide{1} << 62U);
    return static_cast<std::int64_t>(product);
}

std::vector<Level> zip_levels(const std::vector<std::int64_t>& sizes,
                              const std::vector<std::int64_t>& strides, const Op& op) {
    if (sizes.size() != strides.size() || sizes.size() > kMostLevels ||
        std::ranges::count(sizes, 0) > 0)
        op.fail("these sizes and strides make no transfer",
                fmt::format("give up to {} sizes of 1 or more, each with its stride", kMostLevels));
    std::vector<Level> levels;
    for (std::size_t index = 0; index < sizes.size(); ++index)
        levels.push_back({sizes[index], strides[index]});
    return levels;
}

std::vector<Level> read_levels(const Term* dimensions, const Op& op) {
    std::vector<std::int64_t> sizes;
    std::vector<std::int64_t> strides;
    for (const auto& [size, stride] : pairs_in(dimensions, "stride", op)) {
        sizes.push_back(size);
        strides.push_back(stride);
    }
    return zip_levels(sizes, strides, op);
}

void add_padding(std::vector<Level>& levels, const Term* padding, const Op& op) {
    const auto pairs = pairs_in(padding, "const_pad_after", op);
    if (!pairs.empty() && pairs.size() != levels.size())
        op.fail("the padding does not match the dimensions", "give one entry for each");
    for (std::size_t index = 0; index < pairs.size(); ++index)
        std::tie(levels[index].before, levels[index].after) = pairs[index];
}

std::vector<std::int64_t> read_numbers(const Term& list, const Names& scope, const Op& op) {
    std::vector<std::int64_t> numbers;
    for (const Terms entry : split(list.children))
        numbers.push_back(scope.integer(entry, 0, INT32_MAX, "an entry of this list", op));
    return numbers;
}

std::optional<unsigned> find_packet_id(Terms terms, const Op& op) {
    std::optional<unsigned> id;
    walk(terms, [&](const Term& term) {
        if (const std::optional<Terms> value = after(term.children, "pkt_id"))
            id = integer_in(*value, 0, kLastPacketId, "a packet id", op);
    });
    return id;
}

}  // namespace aiestall::mlir
