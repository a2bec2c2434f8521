#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/base/location.h"
#include "models/base/units.h"

namespace aiestall {

/// The position of a port among a function's ports, which a call binds in the same order.
using PortIndex = std::uint16_t;
using PointerIndex = std::uint16_t;

/// The most bundles by which an access may trail the bundle that issues it.
inline constexpr unsigned kMaxDelay = 16;
/// Where a program has no real PCs, a PC is this many times a bundle's index.
inline constexpr std::uint64_t kBundleBytes = 16;
/// A core's ports on a memory: its load units from 0, and last the store unit.
inline constexpr unsigned kCoreUnits = 4;
inline constexpr std::uint8_t kStoreUnit = kCoreUnits - 1;

struct Pointer {
    std::string name;
    PortIndex port = 0;
    std::int64_t start = 0;  ///< Where it points when its port is bound.
    bool circular = false;
    /// Compiled code reads ahead of its loops, and so past a buffer's end into whatever lies there.
    bool may_stray = false;
};

/// An access through a pointer, or a change to one.
struct PointerOp {
    enum class Kind : std::uint8_t { load, store, gather, move_by, move_to };

    Kind kind = Kind::load;
    std::uint8_t unit = 0;
    std::uint8_t delay = 0;  ///< Reaches the bank this many bundles later.
    PointerIndex pointer = 0;
    Bytes bytes = 0;
    std::int32_t step = 0;   ///< Added to the pointer afterwards; the operand of a move.
    std::int32_t at = 0;     ///< Added to the address for this access only.
    std::uint32_t site = 0;  ///< Which of the function's `sites` it was written at.

    [[nodiscard]] bool is_access() const { return kind < Kind::move_by; }
};

/// A `get` or a `put`.
struct StreamOp {
    PortIndex port = 0;
    std::uint8_t words = 1;
    bool is_put = false;
};

/// Where a bundle lies among a function's loops.
enum class CallPhase : std::uint8_t { start, loop, after_loop };

struct Instruction {
    enum class Kind : std::uint8_t {
        bundle,    ///< One cycle, unless it stalls.
        idle,      ///< `count` bundles that touch nothing.
        moves,     ///< Changes pointers in no time.
        loop,      ///< Starts `count` passes, at least one.
        end_loop,  ///< Returns to `jump` while passes remain.
        every,     ///< Goes to `jump` unless the call's number, from 1, is a multiple of `count`.
    };

    Kind kind = Kind::bundle;
    bool vector_work = false;
    CallPhase phase = CallPhase::start;
    bool has_streams = false;  ///< Spares the hot path a look at `stream_ops`.
    std::uint8_t events = 0;   ///< A bit for `event #0`, and one for `event #1`.
    std::optional<PortIndex> acquires;
    std::optional<PortIndex> releases;
    std::uint32_t jump = 0;
    std::uint32_t line = 0;  ///< Of its first bundle, in a compiled function's `disassembly`.
    std::int32_t bank_pc_lead = 0;  ///< Its memory stalls are shown so far after its `pc`.
    std::uint64_t count = 0;
    std::uint64_t pc = 0;                ///< Of its first bundle.
    std::vector<PointerOp> pointer_ops;  ///< Applied in order.
    std::vector<StreamOp>
        stream_ops;  ///< Cascades first: a stall is charged to the first that waits.
    Location where;

    /// Whether a bundle does nothing that anyone can notice, but in the banks.
    [[nodiscard]] bool touches_only_memory() const {
        return !has_streams && events == 0 && !acquires && !releases;
    }
};

/// The part of a function's code that a call runs.
struct InstructionRange {
    std::uint32_t first = 0;
    std::uint32_t end = ~0U;

    auto operator<=>(const InstructionRange&) const = default;
};

/// Where a kernel's program came from. The first of these that has one gives it.
enum class ProgramSource : std::uint8_t { overlay, compiled, library, assumed };

/// How far a call's cycles can be trusted.
enum class Certainty : std::uint8_t {
    exact,
    estimate,  ///< A branch on data was guessed, or a routine has no code.
    unknown,   ///< A loop's count is data, and one pass stands for them all.
};

/// What the vendor's simulator has counted in all calls of a kernel, its callees included.
struct ProfiledCalls {
    std::uint64_t calls = 0;
    std::uint64_t bundles = 0;
    std::uint64_t cycles = 0;
};

struct DisassembledBundle {
    std::uint32_t index = 0;  ///< Among the bundles of its file.
    std::uint64_t pc = 0;
    std::string text;
    std::string function;  ///< The one that starts here, if any.
    Location where;
};

/// A kernel's body. It holds no address, so any number of kernels can share it.
struct Function {
    std::string name;
    std::vector<Pointer> pointers;
    std::vector<Instruction> code;
    std::vector<Location> sites;
    std::vector<std::string> port_names;
    ProgramSource source = ProgramSource::overlay;
    Certainty length = Certainty::exact;
    bool has_unknown_banks = false;  ///< It makes accesses that `code` leaves out.
    std::vector<DisassembledBundle> disassembly;
};

}  // namespace aiestall
