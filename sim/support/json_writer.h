#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <ostream>
#include <string_view>
#include <type_traits>

#include "models/base/units.h"

namespace aiestall {

/// `text` in quotes, for JSON or YAML.
[[nodiscard]] std::string json_string(std::string_view text);

/// Writes one JSON value.
class JsonWriter {
public:
    enum class Layout : std::uint8_t {
        indented,  ///< A list of plain values takes one line.
        compact,
    };

    explicit JsonWriter(std::ostream& out, Layout layout = Layout::indented);
    JsonWriter(const JsonWriter&) = delete;
    JsonWriter& operator=(const JsonWriter&) = delete;
    ~JsonWriter();

    JsonWriter& key(std::string_view name);
    void value(std::string_view text);
    void value(const char* text) { value(std::string_view(text)); }
    void value(bool flag);
    void value(std::nullopt_t);
    template <class Value>
    void value(const std::optional<Value>& content) {
        content ? value(*content) : value(std::nullopt);
    }
    void value(double number);
    void value(Tile tile) { values(std::initializer_list<int>{tile.column, tile.row}); }
    template <class Integer>
    requires std::is_integral_v<Integer>
    void value(Integer number) { integer(static_cast<std::int64_t>(number)); }

    template <class Value>
    JsonWriter& member(std::string_view name, const Value& content) {
        key(name).value(content);
        return *this;
    }

    /// `tile`, with what tells a memory tile apart, and its numbers in the user's file.
    JsonWriter& tile_members(Tile tile);

    template <class Body>
    void object(const Body& write_members) {
        open('{');
        write_members();
        close('}');
    }

    template <class Items, class Body>
    void list(const Items& items, const Body& write_item) {
        open('[');
        for (const auto& item : items) write_item(item);
        close(']');
    }

    /// A list with an object for each item.
    template <class Items, class Body>
    void objects(const Items& items, const Body& write_members) {
        list(items, [&](const auto& item) { object([&] { write_members(item); }); });
    }

    /// An object with an object for each item, under the item's `name`.
    template <class Items, class Body>
    void by_name(const Items& items, const Body& write_members) {
        object([&] {
            for (const auto& item : items) key(item.name).object([&] { write_members(item); });
        });
    }

    template <class Items>
    void values(const Items& items) {
        open('[');
        set_single_line(true);
        for (const auto& item : items) value(item);
        close(']');
        set_single_line(false);
    }

private:
    void open(char bracket);
    void close(char bracket);
    void integer(std::int64_t number);
    void set_single_line(bool single);

    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace aiestall
