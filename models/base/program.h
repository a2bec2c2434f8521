#pragma once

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
};

struct Task {
    std::vector<Descriptor> chain;
    std::uint64_t passes = kEndless;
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
};
/// Repeats the steps up to the matching `EndLoop`, at least once.
struct Loop {
    std::uint64_t passes = kEndless;
};
struct EndLoop {};
/// Marks the end of a graph iteration, for the period. Cores only.
struct EndIteration {};
/// For a DMA channel or a shim channel. Hosts only.
struct QueueTask {
    AgentId channel;
    Task task;
};
/// Waits until a channel has ended all its tasks but the `newest`. Hosts only.
struct AwaitTasks {
    AgentId channel;
    std::size_t newest = 0;
};

}  // namespace step

struct Step {
    std::variant<step::Acquire, step::Release, step::Call, step::Advance, step::Delay, step::Loop,
                 step::EndLoop, step::EndIteration, step::QueueTask, step::AwaitTasks>
        action;
    KernelId kernel;  ///< On a core, the kernel that the step's cycles count for.
    LabelId site;     ///< Where it was written, if it was.
};

/// What a core does between kernel bodies, or all that a host does.
struct MainProgram {
    Table<Ring> rings;
    std::vector<Step> steps;
};

}  // namespace aiestall
