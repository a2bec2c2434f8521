#pragma once

#include <array>
#include <optional>
#include <variant>
#include <vector>

#include "models/base/function.h"
#include "models/base/ids.h"
#include "models/base/units.h"

namespace aiestall {

/// What is asked of a lock. A binary lock is acquired when it is free with this value, and
/// released with it. A counting lock is acquired by subtracting the value, and released by adding.
struct LockAction {
    LockId lock;
    int value = 0;
    bool is_exact = false;  ///< The acquire waits for a count of just `value`, and leaves it.
};

/// One level of a strided transfer, in words.
struct Dimension {
    std::uint32_t count = 0;
    std::uint32_t stride = 0;
};

/// Entries of a dimension that are zeros, and read no memory.
struct Padding {
    std::uint32_t before = 0;
    std::uint32_t after = 0;
};

/// The most before or after each dimension of a memory tile's descriptor, from the innermost
/// (aie-rt).
inline constexpr std::array<std::int64_t, 4> kMostPadding{63, 31, 15, 0};

/// One transfer of a DMA channel: acquire, move the words, release.
struct Descriptor {
    RegionId region;                    ///< None in the shim, whose offsets are in DDR.
    std::uint32_t offset = 0;           ///< In words, from the region's start.
    std::vector<Dimension> dimensions;  ///< Outermost first; at least one.
    std::optional<LockAction> acquire;
    std::vector<LockAction> releases;
    std::vector<Padding> padding;  ///< None, or one for each dimension.
    FlowId packet;                 ///< If set, a header goes first that takes that flow's route.
    LabelId site;                  ///< Where it was written, if it was.
    Bytes burst = 0;               ///< In the shim: its longest burst, if that is not the port's.

    /// What it moves, with its padding but without a header.
    [[nodiscard]] Wide words() const {
        Wide all = 1;
        for (std::size_t level = 0; level < dimensions.size(); ++level) {
            const Padding zeros = padding.empty() ? Padding{} : padding[level];
            all *= Wide{zeros.before} + dimensions[level].count + zeros.after;
        }
        return all;
    }
};

/// The tasks that can wait behind the one that a channel runs (AM020, "DMA"; aie-rt).
inline constexpr std::size_t kTaskQueueEntries = 4;

struct Task {
    std::vector<Descriptor> chain;
    std::uint64_t passes = kEndless;
    bool continues = false;  ///< To the hardware it is one task with the one before.
};

/// The regions that a port uses in turn: one for plain memory, two for ping-pong.
struct Ring {
    LabelId port;
    bool writes = false;
    std::vector<RegionId> regions;
};

/// A lock operation whose lock may follow a ring's position, as where each half has its own.
struct LockUse {
    std::vector<LockId> locks;  ///< One, or one for each position of `ring`.
    int value = 0;
    RingId ring;
    bool is_exact = false;  ///< As in a LockAction.
};

/// What one of a function's ports stands for during a call.
struct Binding {
    RingId ring;
    std::uint32_t ahead = 0;  ///< Positions past the ring's current one.
    /// For a function that acquires and releases the port itself. With no ring, the port is a lock.
    std::optional<LockUse> acquire;
    std::optional<LockUse> release;
    StreamPortId stream;  ///< In place of a ring.
};

namespace step {

struct Acquire {
    LockUse use;
    std::uint32_t ahead = 0;  ///< Positions past the ring's current one.
    bool is_in_bundle =
        false;  ///< It is part of the bundle that follows, and takes no cycle itself.
};
struct Release {
    LockUse use;
    bool is_in_bundle = false;  ///< Likewise, of the bundle before.
};
/// Calls the step's kernel. Cores only.
struct Call {
    std::vector<Binding> ports;
    bool is_inline = false;  ///< It is part of the main program, and has no overhead.
    InstructionRange range;
    bool is_wrapper = false;  ///< The range is the code between two calls, and counts as none.
};
struct Advance {
    RingId ring;
};
/// Work that touches no bank, such as a margin's copy or the host's write to an RTP.
struct Delay {
    Cycle cycles = 1;
    bool is_pause = false;  ///< It is no work, but the time between two runs of a host's program.
};
/// Repeats the steps up to the matching `EndLoop`, at least once.
struct Loop {
    std::uint64_t passes = kEndless;
};
struct EndLoop {};
/// Marks the end of a graph iteration, for the period. Cores only.
struct EndIteration {};
/// For a DMA channel or a shim channel; it waits while the queue is full. Hosts only.
struct QueueTask {
    AgentId channel;
    Task task;
};
/// Waits until a channel has ended all its tasks but the `newest`. Hosts only.
struct AwaitTasks {
    AgentId channel;
    std::size_t newest = 0;
    /// Nobody wrote this wait, nor any step after it, so the host has finished if it never ends.
    bool is_optional = false;
};
/// Overwrites a lock's value. Hosts only.
struct SetLock {
    LockAction action;
};
/// Drops the tasks of a tile's DMA channel, and the words inside it. Hosts only.
struct ResetChannel {
    ChannelId channel;
};
/// A core obeys once it is between two bundles that touch no memory. Hosts only.
struct ControlCore {
    CoreId core;
    bool runs = true;
    bool rewinds = false;  ///< To the start of its program.
};
/// Notes how many locks a core has acquired so far. Hosts only.
struct ObserveCore {
    CoreId core;
};

}  // namespace step

struct Step {
    std::variant<step::Acquire, step::Release, step::Call, step::Advance, step::Delay, step::Loop,
                 step::EndLoop, step::EndIteration, step::QueueTask, step::AwaitTasks,
                 step::SetLock, step::ResetChannel, step::ControlCore, step::ObserveCore>
        action;
    KernelId kernel;  ///< On a core, the kernel that the step's cycles count for.
    LabelId site;     ///< Where it was written, if it was.
};

/// The channel or the core that a host's step acts on, if any.
[[nodiscard]] inline AgentId agent_served_by(const Step& step) {
    if (const auto* queue = std::get_if<step::QueueTask>(&step.action)) return queue->channel;
    if (const auto* await = std::get_if<step::AwaitTasks>(&step.action)) return await->channel;
    if (const auto* reset = std::get_if<step::ResetChannel>(&step.action))
        return AgentId::of(reset->channel);
    if (const auto* control = std::get_if<step::ControlCore>(&step.action))
        return AgentId::of(control->core);
    const auto* observe = std::get_if<step::ObserveCore>(&step.action);
    return observe != nullptr ? AgentId::of(observe->core) : AgentId{};
}

/// What a core does between kernel bodies, or all that a host does.
struct MainProgram {
    Table<Ring> rings;
    std::vector<Step> steps;
};

}  // namespace aiestall
