#include "sim/input/mlir/syntax/types.h"

#include <fmt/format.h>

#include <charconv>

namespace aiestall::mlir {
namespace {

constexpr std::int64_t kMostElements = std::int64_t{1} << 40U;

std::int64_t bits_of(std::string_view element, const Op& op) {
    if (element == "index") return 32;
    // Block floating point: eight or sixteen bytes that share one more as their exponent.
    if (element.find("v8bfp16") != std::string_view::npos) return 72;
    if (element.find("v16bfp16") != std::string_view::npos) return 136;
    for (const std::string_view prefix : {"i", "ui", "si", "f", "bf"}) {
        if (!element.starts_with(prefix)) continue;
        std::int64_t bits = 0;
        std::from_chars(element.begin() + prefix.size(), element.end(), bits);
        if (bits > 0 && bits <= 1024) return bits == 1 ? 8 : bits;
    }
    op.fail(fmt::format("unknown element type '{}'", element.substr(0, 60)),
            "it is an integer or a float, such as i8, ui16, i32, bf16 or f32");
}

ShapedType read_type(const Term& brackets, const Op& op) {
    const std::vector<Terms> parts = split(brackets.children);
    std::string joined;
    for (const Term& term : parts.empty() ? Terms() : parts.front()) joined += fold(term.text);
    ShapedType type;
    std::string_view rest = joined;
    for (std::int64_t elements = 1;;) {
        std::int64_t size = 1;
        const bool is_open = rest.starts_with('?') || rest.starts_with('*');
        type.is_dynamic = type.is_dynamic || is_open;
        const std::size_t digits =
            is_open ? 1 : std::from_chars(rest.begin(), rest.end(), size).ptr - rest.begin();
        if (digits == 0 || !rest.substr(digits).starts_with('x')) break;
        if (size < 1 || digits > 13 || size > kMostElements / elements)
            op.fail(fmt::format("the size of {} is out of range", brackets.text.substr(0, 60)),
                    "it has from 1 to 2^40 elements");
        elements *= type.shape.emplace_back(size);
        rest.remove_prefix(digits + 1);
    }
    type.element_bits = bits_of(rest, op);
    if (parts.size() > 1 && !parts.back().empty())
        type.space = literal(parts.back().front()).value_or(0);
    return type;
}

}  // namespace

std::int64_t ShapedType::elements() const {
    std::int64_t product = 1;
    for (const std::int64_t size : shape) product *= size;
    return product;
}

std::optional<ShapedType> find_type(Terms terms, std::string_view family, const Op& op) {
    for (std::size_t index = 0; index < terms.size(); ++index) {
        if (index > 0 && terms[index].is_group('<') && terms[index - 1].is_word(family))
            return read_type(terms[index], op);
        if (std::optional<ShapedType> inner = find_type(terms[index].children, family, op))
            return inner;
    }
    return {};
}

ShapedType memref_in(Terms terms, const Op& op) {
    if (std::optional<ShapedType> type = find_type(terms, "memref", op)) return *type;
    op.fail(fmt::format("this '{}' has no memref type", op.spelling),
            "add one, as in: memref<64xi32>");
}

ShapedType sized_memref_in(Terms terms, const Op& op) {
    ShapedType type = memref_in(terms, op);
    if (type.is_dynamic)
        op.fail("the size of this memref is not known", "put a number in place of each '?'");
    return type;
}

}  // namespace aiestall::mlir
