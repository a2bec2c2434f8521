#pragma once

#include <cstdint>
#include <vector>

namespace aiestall::assembly {

/// Which of the machine's memories, from 1.
using AreaId = std::uint16_t;

/// What a register or a word of memory holds: a number, an address in one memory, or something
/// that only the real run would know.
struct Value {
    static constexpr std::uint8_t kAllBytes = 0xF;

    /// While one period of a loop is run to prove that more like it follow: how the value differs
    /// from one period to the next.
    enum class Drift : std::uint8_t {
        linear,   ///< By `slope`.
        nonzero,  ///< Somehow, but it is never 0.
        erratic,
    };

    /// If it is unknown: the register, from 1, whose missing argument is the reason; or 0.
    std::uint32_t bits = 0;
    std::int32_t slope = 0;
    AreaId area = 0;  ///< What it points into. That may be known where the address is not.
    std::uint8_t known_bytes = 0;
    std::uint8_t proof = 0;  ///< The proof in which it drifts, from 1.
    Drift drift = Drift::linear;

    [[nodiscard]] static Value of(std::uint32_t bits, AreaId area = 0) {
        return {bits, 0, area, kAllBytes};
    }
    [[nodiscard]] bool is_known() const { return known_bytes == kAllBytes; }
    [[nodiscard]] Value steady() const { return {bits, 0, area, known_bytes}; }
    bool operator==(const Value&) const = default;
};

/// For each proof that is under way, outermost first: how many periods, its own included, are sure
/// to take the same way through the code.
class Horizons {
public:
    void limit(const Value& value, std::uint64_t periods) {
        if (value.proof > 0 && periods < periods_[value.proof - 1])
            periods_[value.proof - 1] = periods;
    }
    /// `value` decides an address, a lock or a jump, so it must be the same in every period.
    void need_steady(const Value& value) { limit(value, 1); }

    std::vector<std::uint64_t>& periods() { return periods_; }

private:
    std::vector<std::uint64_t> periods_;
};

}  // namespace aiestall::assembly
