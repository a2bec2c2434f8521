#pragma once

#include "sim/kernel/assembly/machine/interpreter.h"

// The core of an ADF graph, run from PC 0. Its `main` takes the ports' locks, calls the kernels and
// releases the locks again, once for each iteration of the graph.
namespace aiestall::assembly {

inline constexpr const char* kStaleListingHint =
    "the listing and the report are from different builds; compile again";

/// A port with memory, as the code was linked. Addresses and locks are in the core's view.
struct LinkedPort {
    std::string name;
    std::vector<std::uint32_t> halves;
    Bytes bytes = 0;
    /// One for each half if locks are binary; otherwise all that belong to the port.
    std::vector<unsigned> locks;
    /// Its halves change hands with its locks. Otherwise the code's use of those is passed over.
    bool is_buffer = true;
    /// For each half, the words that are known, by offset.
    std::vector<std::map<std::uint32_t, std::uint32_t>> words;
};

struct IterationRequest {
    struct Kernel {
        std::string function;
        std::uint64_t calls = 1;  ///< In an iteration.
    };

    std::vector<Kernel> kernels;  ///< In the order of their turns.
    std::vector<LinkedPort> ports;
    std::uint32_t system_address = 0;
    Bytes system_bytes = 0;
    Settlements settlements;
    std::uint64_t iterations = 1;
};

/// One call of a kernel, or the code between two calls.
struct Stretch {
    /// Its halves are counted from the oldest that is not released when it begins, so ping and pong
    /// have the same trace. The `id` of a lock is the area of its half.
    Trace trace;
    std::size_t kernel = 0;
    bool is_wrapper = true;
    std::uint64_t cycles = 0;
    std::vector<std::uint64_t> acquires;  ///< By port.
    std::vector<std::uint64_t> releases;
    std::array<std::uint64_t, kStreamEndKinds> stream_words{};
};

struct IterationRecord {
    std::vector<std::vector<Stretch>> iterations;  ///< The first has the core's start-up too.
    /// Those from this one on repeat for ever. That is a guess unless `repeats_surely`.
    std::size_t first_repeated = 0;
    bool repeats_surely = true;
    std::vector<Area> areas;
    std::vector<AreaId> first_halves;  ///< By port; its other halves follow that area.
    Profile profile;
};

/// The last bundle and the first of the loop over the iterations, if the code has one.
[[nodiscard]] std::optional<std::pair<std::uint32_t, std::uint32_t>> iteration_loop(
    const Code& code);

/// `filter` for `dsp::Fir<16>::filter<8>`. Reports, profiles and symbols agree on no more.
[[nodiscard]] std::string bare_name(std::string_view function);

/// Throws a LostTrack, or a located error.
[[nodiscard]] IterationRecord interpret_iterations(const Code& code,
                                                   const IterationRequest& request);

}  // namespace aiestall::assembly
