#pragma once

#include "sim/input/common/values.h"

namespace aiestall {

/// A map with fixed keys. It reports the keys that do not belong, and each bad value, and goes on:
/// a value that is absent or bad reads as nothing.
class Fields {
public:
    /// `what` names the map in errors, as in "a kernel". Throws if `node` is no map.
    Fields(const Node& node, std::string what, const std::vector<std::string>& keys,
           const Scope& scope, Diagnostics& diagnostics);

    Fields(const Fields&) = delete;
    Fields& operator=(const Fields&) = delete;
    /// Warns of each key that is allowed there, but that its reader never looked up.
    ~Fields();

    [[nodiscard]] const Node* find(std::string_view key) const { return node_.find(key); }
    /// For keys that another reader uses, later or from a copy.
    void hand_on(const std::vector<std::string>& keys) const {
        for (const std::string& key : keys) std::ignore = find(key);
    }
    /// Reports the key if it is missing, with `example` as its value in the hint.
    const Node* require(std::string_view key, std::string_view example);

    /// `reader` takes the value's node and the scope.
    template <class Reader>
    auto read(std::string_view key, Reader&& reader) {
        std::optional<decltype(reader(node_, scope_))> value;
        if (const Node* node = find(key))
            diagnostics_.attempt([&] { value = reader(*node, scope_); });
        return value;
    }
    template <class Integer = unsigned>
    std::optional<Integer> integer(std::string_view key, Range range) {
        return read(key, [&](const Node& node, const Scope& scope) {
            return static_cast<Integer>(read_integer(node, scope, range));
        });
    }
    template <class Choice = std::size_t>
    std::optional<Choice> choice(std::string_view key, const std::vector<std::string>& choices) {
        return read(key, [&](const Node& node, const Scope& scope) {
            return static_cast<Choice>(read_choice(node, scope, choices));
        });
    }
    bool flag(std::string_view key) { return read(key, read_flag).value_or(false); }
    std::optional<Tile> tile(std::string_view key, const Device& device);

    /// Gives up, with no further message, if anything was reported since construction.
    void abandon_if_faulty() const;

private:
    const Node& node_;
    std::string what_;
    const Scope& scope_;
    Diagnostics& diagnostics_;
    std::size_t errors_before_;
    std::vector<std::string> misspelt_;
};

/// The position in `kinds` of a map's `kind`, which decides what other keys it may have.
[[nodiscard]] std::size_t read_kind(const Node& node, const std::string& what,
                                    const std::vector<std::string>& kinds, const Scope& scope);

}  // namespace aiestall
