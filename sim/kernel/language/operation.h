#pragma once

#include <string_view>

#include "models/base/device.h"
#include "sim/kernel/language/kernel_function.h"

namespace aiestall {

/// One op of the kernel language, with its names resolved.
struct Operation {
    enum class Kind : std::uint8_t { pointer, acquire, release, get, put, mac, nop };

    Kind kind = Kind::nop;
    Location where;
    PointerOp pointer_op;
    PortIndex port = 0;      ///< The port that it touches, unless it is a `mac` or a `nop`.
    std::uint8_t words = 1;  ///< Of a `get` or a `put`.
    bool on_cascade = false;
    std::string resource;                ///< The virtual resource of an access, if it has one.
    std::optional<std::uint64_t> count;  ///< The N of `nop N` and `mac N`.

    [[nodiscard]] bool is_access() const { return kind == Kind::pointer && pointer_op.is_access(); }
    [[nodiscard]] bool is_move() const { return kind == Kind::pointer && !pointer_op.is_access(); }
    [[nodiscard]] bool is_lock() const { return kind == Kind::acquire || kind == Kind::release; }
    [[nodiscard]] bool is_stream() const { return kind == Kind::get || kind == Kind::put; }
    [[nodiscard]] bool is_store() const {
        return kind == Kind::pointer && pointer_op.kind == PointerOp::Kind::store;
    }
    [[nodiscard]] bool is_load() const { return is_access() && !is_store(); }
};

/// The most cycles that one call may take.
inline constexpr std::int64_t kMaxCallCycles = 1'000'000'000'000'000;
/// The furthest that one op may move a pointer.
inline constexpr std::int64_t kMaxPointerStep = 1 << 24;

/// Reads `text`, one op with its expressions already replaced. Faults are errors at `where`.
[[nodiscard]] Operation parse_operation(std::string_view text, const Location& where,
                                        const KernelFunction& function, const Device& device);

}  // namespace aiestall
