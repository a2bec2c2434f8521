#pragma once

#include <map>
#include <vector>

#include "models/base/function.h"
#include "sim/input/graph/terminal.h"

namespace aiestall {

/// What a core of a Vitis build does, by its listing. It holds no address, and takes the place of
/// the wrapper that lowering would write around the core's kernels.
struct CompiledMain {
    /// What a port of a kernel's Function stands for, beyond those that it declares and its stack.
    struct Use {
        enum class Kind : std::uint8_t { port, system, reservation };

        Kind kind = Kind::port;
        Terminal terminal;   ///< For a reservation, its `node` is the index among the design's.
        unsigned ahead = 0;  ///< Halves past the oldest that is not released.

        auto operator<=>(const Use&) const = default;
    };
    /// One call of a kernel, or the code between two calls.
    struct Part {
        std::size_t kernel = 0;
        InstructionRange range;
        bool is_wrapper = false;
        std::map<Terminal, std::uint64_t> releases;
        std::map<Terminal, Words> words;  ///< What it gives to each port, or takes from it.
    };

    std::vector<std::vector<Part>> iterations;
    std::size_t first_repeated = 0;  ///< Those from this one on repeat for ever.
    std::map<std::size_t, std::vector<Use>> further_uses;  ///< By kernel.
    /// The buffer ports whose locks the code takes, and the halves that it was linked with.
    std::map<Terminal, std::size_t> locked_halves;

    [[nodiscard]] const std::vector<Part>& iteration(std::uint64_t number) const {
        return iterations[number < first_repeated
                              ? number
                              : first_repeated + (number - first_repeated) % period()];
    }
    [[nodiscard]] std::size_t period() const { return iterations.size() - first_repeated; }
};

}  // namespace aiestall
