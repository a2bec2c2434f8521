#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include "models/base/units.h"

namespace aiestall {

/// The state of an island between two cycles. It keeps apart what decides timing, with times
/// relative to now, and what only counts. If the first recurs, the island is periodic, and whole
/// periods can be added to the second.
class Snapshot {
public:
    /// What a period may be made of. Passes can be counted down only inside one call, so a
    /// snapshot that does so never recurs in another.
    enum class Unit : std::uint8_t { calls, passes };

    explicit Snapshot(Unit of) : unit(of) {}

    /// Starts afresh. `now` is the next cycle to run.
    void reset(Cycle now) {
        now_ = now;
        timing_.clear();
        values_.clear();
    }
    [[nodiscard]] Cycle now() const { return now_; }

    /// Integers, enums and pointers that decide timing.
    template <class... Values>
    void same(Values... values) {
        (timing_.push_back(word_of(values)), ...);
    }
    /// A cycle from which something holds, so that all in the past are alike; or `kNever`.
    void deadline(Cycle& cycle) {
        same(cycle == kNever ? kNever : cycle - std::min(cycle, now_));
        if (cycle != kNever) values_.push_back({&cycle, cycle, 0, Kind::deadline});
    }
    /// When something last happened, which may be once in every period or not at all; or `kNever`.
    void stamp(Cycle& cycle) { values_.push_back({&cycle, cycle, 0, Kind::stamp}); }
    /// Grows by the same in every period.
    void counter(std::uint64_t& count) { counter(count, count); }
    /// The same for a count of which only `part` can be changed.
    void counter(std::uint64_t& part, std::uint64_t count) {
        values_.push_back({&part, count, kEndless, Kind::counter});
    }
    /// A count that something happens at: `count` is described elsewhere, and a jump ends before it
    /// is `mark`.
    void stop_short_of(std::uint64_t mark, std::uint64_t count) {
        values_.push_back({nullptr, count, count < mark ? mark - 1 : kEndless, Kind::counter});
    }
    /// Passes that remain. A jump leaves at least one.
    void countdown(std::uint64_t& left) { values_.push_back({&left, left, 0, Kind::countdown}); }

    [[nodiscard]] std::size_t size() const { return timing_.size() + values_.size(); }
    /// Of what decides timing.
    [[nodiscard]] std::uint64_t hash() const;
    /// Whether this is `earlier` one period later.
    [[nodiscard]] bool repeats(const Snapshot& earlier) const;
    /// If so, how many more such periods fit before any count runs out, and before cycle `bound`.
    [[nodiscard]] std::uint64_t periods_ahead(const Snapshot& earlier, Cycle bound) const;
    /// Moves the island that many periods on.
    void advance(const Snapshot& earlier, std::uint64_t periods) const;

    const Unit unit;

private:
    enum class Kind : std::uint8_t { deadline, stamp, counter, countdown };
    struct Value {
        std::uint64_t* place;
        std::uint64_t value;
        std::uint64_t most;
        Kind kind;
    };

    template <class T>
    static std::uint64_t word_of(T value) {
        if constexpr (std::is_pointer_v<T>) {
            return reinterpret_cast<std::uintptr_t>(value);
        } else {
            return static_cast<std::uint64_t>(value);
        }
    }

    Cycle now_ = 0;
    std::vector<std::uint64_t> timing_;
    std::vector<Value> values_;
};

/// A part of an island. Whatever it leaves out of `describe` must have no effect on later cycles.
class Stateful {
public:
    Stateful() = default;
    Stateful(const Stateful&) = delete;
    Stateful& operator=(const Stateful&) = delete;
    virtual ~Stateful() = default;

    virtual void describe(Snapshot& snapshot) = 0;
};

}  // namespace aiestall
