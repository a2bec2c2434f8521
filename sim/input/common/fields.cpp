#include "sim/input/common/fields.h"

#include <set>

namespace aiestall {
namespace {

void expect_map(const Node& node, const std::string& what, const std::string& first_key) {
    if (node.is_map()) return;
    throw InputError(
        node.where, what + " must be a map",
        fmt::format("write it as {{{}: ...}}, with a space after each colon", first_key));
}

}  // namespace

Fields::Fields(const Node& node, std::string what, const std::vector<std::string>& keys,
               const Scope& scope, Diagnostics& diagnostics)
    : node_(node),
      what_(std::move(what)),
      scope_(scope),
      diagnostics_(diagnostics),
      errors_before_(diagnostics.error_count()) {
    expect_map(node, what_, keys.front());
    std::set<std::string> seen;
    for (const Node& member : node.children) {
        diagnostics.attempt([&] {
            const std::string key = fold(member.key);
            if (!seen.insert(key).second) {
                throw InputError(member.key_where,
                                 fmt::format("the key '{}' is repeated", member.key),
                                 "letter case does not tell keys apart; keep one");
            }
            if (std::ranges::count(keys, key) > 0) return;
            refuse_if_for_mlir(key, member.key_where);
            const std::size_t colon = key.find(':');
            misspelt_.push_back(nearest(key.substr(0, colon), keys));
            throw InputError(member.key_where,
                             fmt::format("unknown key '{}' in {}", member.key, what_),
                             colon != std::string::npos ? "put a space after the colon"
                                                        : suggest(key, keys, "keys"));
        });
    }
}

Fields::~Fields() {
    if (std::uncaught_exceptions() > 0 || diagnostics_.error_count() != errors_before_) return;
    for (const Node& member : node_.children) {
        if (member.was_looked_up || member.is_absent() || fold(member.key) == "description")
            continue;
        diagnostics_.warn(member.key_where, "unused_key",
                          fmt::format("'{}' has no effect in {} such as this, and is not checked",
                                      member.key, what_),
                          "remove it, or give what it goes with");
    }
}

const Node* Fields::require(std::string_view key, std::string_view example) {
    const Node* value = find(key);
    if (value == nullptr && std::ranges::count(misspelt_, key) == 0) {
        diagnostics_.error(node_.key.empty() ? node_.where : node_.key_where,
                           fmt::format("{} needs '{}'", what_, key),
                           fmt::format("add it, as in {}: {}", key, example));
    }
    return value;
}

std::optional<Tile> Fields::tile(std::string_view key, const Device& device) {
    return read(
        key, [&](const Node& node, const Scope& scope) { return read_tile(node, scope, device); });
}

void Fields::abandon_if_faulty() const {
    if (diagnostics_.error_count() != errors_before_) throw InputError();
}

std::size_t read_kind(const Node& node, const std::string& what,
                      const std::vector<std::string>& kinds, const Scope& scope) {
    expect_map(node, what, "kind");
    if (const Node* kind = node.find("kind")) return read_choice(*kind, scope, kinds);
    for (const Node& member : node.children) {
        if (member.is_absent() || nearest(member.key, {"kind"}).empty()) continue;
        throw InputError(member.key_where, fmt::format("unknown key '{}' in {}", member.key, what),
                         "did you mean 'kind'?");
    }
    throw InputError(node.key_where, what + " needs 'kind'", "the kinds are: " + join(kinds, ", "));
}

}  // namespace aiestall
