#include "sim/input/common/values.h"

#include <cmath>

#include "sim/input/common/keywords.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

std::string subject(const Node& node) {
    return node.key.empty() ? "this value" : fmt::format("'{}'", node.key);
}

std::string found(const Node& node) {
    if (node.is_scalar()) return fmt::format("'{}'", node.text);
    return node.is_map() ? "a map" : node.is_list() ? "a list" : "nothing";
}

[[noreturn]] void mismatch(const Node& node, std::string_view wanted, std::string hint) {
    throw InputError(node.where,
                     fmt::format("{} must be {}, not {}", subject(node), wanted, found(node)),
                     std::move(hint));
}

std::string scalar(const Node& node, const Scope& scope, std::string_view wanted) {
    if (!node.is_scalar()) mismatch(node, wanted, "give a single value");
    return std::string(trim(substitute(node.text, scope, text_start(node))));
}

}  // namespace

Location text_start(const Node& node) { return shifted(node.where, node.quoted ? 1 : 0); }

void refuse_if_for_mlir(const std::string& word, const Location& where) {
    if (fold(word) != "release" && std::ranges::count(keywords::kMlirAllocators, fold(word)) == 0)
        return;
    throw InputError(where, fmt::format("'{}' is not for this place", word),
                     "it belongs at the top of an overlay for an MLIR design; see docs/mlir.md");
}

std::string read_text(const Node& node, const Scope& scope) { return scalar(node, scope, "text"); }

std::int64_t read_integer(const Node& node, const Scope& scope, Range range) {
    const std::string text = scalar(node, scope, "a whole number");
    const std::optional<std::int64_t> value = parse_integer(text);
    const std::optional<double> real = parse_real(text);
    if (!value && !(real && *real == std::floor(*real))) {
        const bool computes = scope.knows(text) || text.find_first_of("+*/") != std::string::npos;
        mismatch(node, "a whole number",
                 computes ? fmt::format("an expression goes in brackets: $({})", text)
                          : "write digits alone, as in 1024 or 0x400");
    }
    if (!value || *value < range.least || *value > range.most) {
        throw InputError(node.where, fmt::format("{} is out of range: {}", subject(node), text),
                         fmt::format("it runs from {} to {}", range.least, range.most));
    }
    return *value;
}

std::int64_t read_parameter(const Node& node, const Scope& scope) {
    const Scope& types = Scope::element_types();
    if (node.is_scalar() && types.knows(fold(node.text))) {
        return types.value(fold(node.text), node.where);
    }
    if (node.is_scalar() && is_identifier(node.text) && !scope.knows(node.text)) {
        const std::string word = fold(node.text);
        if (word == "true" || word == "false") return word == "true" ? 1 : 0;
        mismatch(
            node, "a whole number or an element type",
            "the types are int8, int16, int32, int64, bfloat16, float, cint16, cint32, cfloat");
    }
    return read_integer(node, scope, {INT64_MIN, INT64_MAX});
}

bool read_flag(const Node& node, const Scope& scope) {
    const std::string text = scalar(node, scope, "true or false");
    const std::string word = fold(text);
    if (word == "true" || word == "yes" || word == "on") return true;
    if (word == "false" || word == "no" || word == "off") return false;
    if (const std::optional<std::int64_t> value = parse_integer(text)) return *value != 0;
    mismatch(node, "true or false", "a condition goes in brackets, as in $(n > 0)");
}

Frequency read_megahertz(const Node& node, const Scope& scope) {
    constexpr double kLeast = 0.001;
    constexpr double kMost = 100'000;
    const std::string text = scalar(node, scope, "a number");
    const std::optional<double> value = parse_real(text);
    if (!value) mismatch(node, "a number", "write it in MHz with a decimal point, as in 312.5");
    if (*value < kLeast || *value > kMost) {
        throw InputError(node.where, fmt::format("{} is out of range: {}", subject(node), text),
                         fmt::format("it is in MHz, from {} to {}", kLeast, kMost));
    }
    // In steps of 4 Hz, so that a quarter of any clock is exact.
    return {static_cast<std::uint64_t>(std::llround(*value * 250'000)) * 4};
}

std::size_t read_choice(const Node& node, const Scope& scope,
                        const std::vector<std::string>& choices) {
    const std::string word = read_text(node, scope);
    const auto chosen = std::ranges::find(choices, fold(word), fold);
    if (chosen != choices.end()) return chosen - choices.begin();
    refuse_if_for_mlir(word, node.where);
    throw InputError(node.where, fmt::format("unknown {} '{}'", node.key, word),
                     suggest(word, choices, "choices"));
}

Tile read_coordinates(const Node& node, const Scope& scope) {
    if (!node.is_list() || node.children.size() != 2) {
        throw InputError(node.where, subject(node) + " must be a column and a row",
                         "write it as in [24, 0]");
    }
    const Range any{INT32_MIN / 2, INT32_MAX / 2};
    return {static_cast<int>(read_integer(node.children[0], scope, any)),
            static_cast<int>(read_integer(node.children[1], scope, any))};
}

Tile read_tile(const Node& node, const Scope& scope, const Device& device) {
    const Tile tile = read_coordinates(node, scope);
    if (device.tile_notation != nullptr) {
        const int first_row = static_cast<int>(device.memory_tile_rows) + 1;
        if (device.has_core({tile.column, tile.row - first_row}))
            return device.tile_at(tile.column, tile.row);
        throw InputError(
            node.where,
            fmt::format("{}({}, {}) is no compute tile", device.tile_notation->constructor,
                        tile.column, tile.row),
            fmt::format("{} has them in columns 0 to {} and rows {} to {}", device.name,
                        device.columns - 1, first_row, first_row + device.rows - 1));
    }
    if (device.has_core(tile)) return tile;
    throw InputError(node.where, fmt::format("tile {} is off the array", tile_text(tile)),
                     fmt::format("{} has columns 0 to {} and rows 0 to {}; row 0 is the lowest "
                                 "compute row",
                                 device.name, device.columns - 1, device.rows - 1));
}

bool is_kept(const Node& node, const Scope& scope) {
    const Node* condition = node.is_map() ? node.find("if") : nullptr;
    return condition == nullptr || read_flag(*condition, scope);
}

std::span<const Node> members_of(const Node* node) {
    if (node == nullptr) return {};
    if (!node->is_map()) mismatch(*node, "a map", "write each entry as 'name: value'");
    return node->children;
}

std::span<const Node> items_of(const Node* node) {
    if (node == nullptr) return {};
    if (!node->is_list())
        mismatch(*node, "a list", "write it as [a, b], or start each item with '- '");
    return node->children;
}

std::string read_identifier_key(const Node& member, const Scope& scope) {
    std::string name = substitute(member.key, scope, member.key_where);
    if (is_identifier(name)) return name;
    throw InputError(member.key_where, fmt::format("'{}' cannot be a name here", name),
                     "use letters, digits and '_', and start with a letter");
}

}  // namespace aiestall
