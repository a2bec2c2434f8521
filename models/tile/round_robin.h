#pragma once

#include <cstdint>

namespace aiestall {

/// The number of a requester at an arbiter. Ports are numbered by geometry (see reach.h).
enum class ArbiterPort : std::uint8_t {};

[[nodiscard]] constexpr ArbiterPort operator+(ArbiterPort port, unsigned offset) {
    return static_cast<ArbiterPort>(static_cast<unsigned>(port) + offset);
}

/// Serves ports in turn: the search for a winner starts just after the last one.
class RoundRobin {
public:
    static constexpr unsigned kPorts = 256;

    /// Of the ports that ask, the one with the lowest place is served.
    [[nodiscard]] unsigned place_of(ArbiterPort port) const {
        return (static_cast<unsigned>(port) - static_cast<unsigned>(last_) - 1) % kPorts;
    }
    void serve(ArbiterPort port) { last_ = port; }
    [[nodiscard]] ArbiterPort last() const { return last_; }

private:
    ArbiterPort last_{kPorts - 1};
};

}  // namespace aiestall
