#pragma once

#include <compare>
#include <cstdint>
#include <utility>
#include <vector>

namespace aiestall {

/// Names a row of a `Table<T>`. A default one names nothing, and is false.
template <class T>
struct Id {
    static constexpr std::uint32_t kNone = ~std::uint32_t{0};

    std::uint32_t index = kNone;

    explicit operator bool() const { return index != kNone; }
    auto operator<=>(const Id&) const = default;
};

/// A list that only grows, and that only the matching kind of id can index.
template <class T>
class Table {
public:
    /// Every id of a table, for a range-based loop.
    struct Ids {
        std::uint32_t at = 0;
        std::uint32_t count = 0;

        [[nodiscard]] Ids begin() const { return *this; }
        [[nodiscard]] Ids end() const { return {count, count}; }
        Id<T> operator*() const { return {at}; }
        void operator++() { ++at; }
        bool operator==(const Ids&) const = default;
    };

    Id<T> add(T row) {
        rows_.push_back(std::move(row));
        return {size() - 1};
    }

    [[nodiscard]] T& operator[](Id<T> id) { return rows_[id.index]; }
    [[nodiscard]] const T& operator[](Id<T> id) const { return rows_[id.index]; }
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(rows_.size()); }
    [[nodiscard]] bool empty() const { return rows_.empty(); }
    [[nodiscard]] Ids ids() const { return {0, size()}; }
    [[nodiscard]] auto begin() { return rows_.begin(); }
    [[nodiscard]] auto end() { return rows_.end(); }
    [[nodiscard]] auto begin() const { return rows_.begin(); }
    [[nodiscard]] auto end() const { return rows_.end(); }

private:
    std::vector<T> rows_;
};

}  // namespace aiestall
