#pragma once

#include <functional>

#include "sim/kernel/assembly/machine/call.h"

namespace aiestall::assembly {

/// One thing that a core's own code does.
struct MainStep {
    enum class Kind : std::uint8_t {
        wrapper,      ///< `count` cycles that touch no data.
        inline_code,  ///< `id` is one of the record's `inline_code`.
        call,         ///< `id` is what the caller's `on_call` gave.
        lock,         ///< An acquire comes before its bundle, and a release after it.
        loop,         ///< `count` passes, which may be `kEndless`.
    };

    Kind kind = Kind::wrapper;
    std::uint64_t count = 0;
    std::size_t id = 0;
    LockOperation lock;
    std::vector<MainStep> body;

    bool operator==(const MainStep&) const = default;
};

/// A call of a kernel, as the core's own code makes it.
struct KernelCall {
    struct Passed {
        std::optional<Area> memory;          ///< What it points into, with what is known of that.
        std::optional<std::int32_t> number;  ///< For a pointer, the offset.
    };

    std::string function;
    std::map<ArgumentPlace, Passed> arguments;
    Bytes stack_offset = 0;
    /// Some values were made unknown, to see whether the kernel needs them. If it does, the answer
    /// is not used.
    bool is_trial = false;
    std::optional<Variables> variables;  ///< Those of the core's ELF, if it is run from its start.
};

struct KernelEffects {
    std::size_t id = 0;
    bool is_exact = true;
    std::optional<std::int32_t> result;
    std::set<std::string> written;  ///< The memories, by name.
    /// None if what ran was not the code in the core's ELF, or could not be followed.
    std::optional<Variables> data_written;
};

/// No counter of 32 bits that stands for "for ever" runs out sooner, however far it is unrolled.
inline constexpr std::uint64_t kEndlessPeriods = std::uint64_t{1} << 26U;

struct MainRequest {
    std::string entry;
    /// The design's buffers. The code's symbols say where they are; if it has none, their
    /// addresses.
    std::vector<Area> buffers;
    std::uint32_t stack_address = 0;  ///< Likewise.
    Bytes stack_bytes = 0;
    /// The functions that are kernels, and the places of their arguments. Any other is part of the
    /// core's own code.
    std::map<std::string, std::vector<ArgumentPlace>> kernels;
    std::function<KernelEffects(const KernelCall&)> on_call;
    Settlements settlements;
    /// A loop of `kEndlessPeriods` then means one that never ends.
    bool runs_for_ever = false;
};

struct MainRecord {
    std::vector<MainStep> steps;
    std::vector<Trace> inline_code;
    std::vector<Area> areas;
    Profile profile;
};

/// Interprets a linked ELF from its start, but not the kernels that it calls. Throws a LostTrack,
/// or a located error.
[[nodiscard]] MainRecord interpret_main(const Code& code, const MainRequest& request);

}  // namespace aiestall::assembly
