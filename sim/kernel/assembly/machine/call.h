#pragma once

#include <memory>

#include "sim/kernel/assembly/machine/interpreter.h"

namespace aiestall::assembly {

inline constexpr Register kPointerArguments = 6;

/// Where a caller puts an argument: a register, or else a word below the entry `sp`.
struct ArgumentPlace {
    Register id = reg::untracked;
    std::int32_t below_sp = 0;

    /// `p0`, `r3` or `sp-8`, in any letter case.
    [[nodiscard]] static std::optional<ArgumentPlace> named(std::string_view text);
    [[nodiscard]] std::string name() const;
    auto operator<=>(const ArgumentPlace&) const = default;
};

/// Hands out the places of a function's arguments, in order: pointers go in `p0` to `p5`, numbers
/// in `r0` to `r7`, and any further ones on the stack. A result takes its place before them all.
/// The first generation has its numbers in `r6` to `r9`.
class CallingConvention {
public:
    explicit CallingConvention(Isa isa) : isa_(isa) {}

    [[nodiscard]] ArgumentPlace next(bool is_pointer);

private:
    Isa isa_;
    Register pointers_ = 0;
    Register numbers_ = 0;
    std::int32_t below_sp_ = 0;
};

struct Argument {
    static constexpr std::size_t kStack = SIZE_MAX;

    std::optional<std::size_t> buffer;   ///< Which of the request's it points into, or `kStack`.
    std::optional<std::int32_t> number;  ///< For a pointer, its offset. None if it is data.

    auto operator<=>(const Argument&) const = default;
};

/// Everything that decides what one call does. It holds no address.
struct CallRequest {
    std::string function;
    std::vector<Area> buffers;
    std::map<ArgumentPlace, Argument> arguments;
    Bytes stack_bytes = 0;   ///< 0 if that is not known.
    Bytes stack_offset = 0;  ///< Of `sp` at the entry, at least.
    Settlements settlements;
    Variables variables;
    /// `variables` has all that was written since the core started. Otherwise the request stands
    /// for any call of the function.
    bool knows_history = false;
    /// The call is the first that the linked code makes, from its start, with the arguments that it
    /// passes.
    bool runs_from_start = false;

    auto operator<=>(const CallRequest&) const = default;
};

/// One call, from its entry to the last delay slot of its return.
struct CallRecord {
    std::shared_ptr<const Code> code;
    Trace trace;
    std::vector<Area> areas;  ///< The request's buffers are the last ones.
    Profile profile;
    std::optional<std::int32_t> result;
    std::set<DataWord> data_read;
    Variables data_written;
    std::optional<LostTrack> lost;  ///< If so, there is no trace.
};

/// A record, and how to read it as one of `code`, which may hold the same bundles elsewhere.
struct CompiledCall {
    std::shared_ptr<const CallRecord> record;
    std::shared_ptr<const Code> code;
    std::int32_t shift = 0;

    /// The index in `code` of a bundle that the record names.
    [[nodiscard]] std::uint32_t own(std::uint32_t bundle) const { return bundle + shift; }
    /// No guess went into it.
    [[nodiscard]] bool is_exact() const {
        return !record->lost && record->profile.unknowns.empty();
    }
};

/// Interprets the call, unless one with the same request has run through the same bundles before,
/// in whatever file. Throws a located error if the function is missing or cannot run.
[[nodiscard]] CompiledCall interpret_call(const std::shared_ptr<const Code>& code,
                                          const CallRequest& request);

/// The first bundle of the function; `where` names it, for the error if there is none.
[[nodiscard]] std::uint32_t find_function(const Code& code, const std::string& name,
                                          const Location& where);

}  // namespace aiestall::assembly
