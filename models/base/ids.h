#pragma once

#include "models/base/table.h"

namespace aiestall {

using BufferId = Id<struct Buffer>;
using BufferSetId = Id<struct BufferSet>;
using ChannelId = Id<struct Channel>;
using ConstraintId = Id<struct Constraint>;
using ControllerId = Id<struct Controller>;
using CoreId = Id<struct Core>;
using FlowId = Id<struct Flow>;
using JunctionId = Id<struct Junction>;
using FunctionId = Id<struct Function>;
using HostId = Id<struct Host>;
using KernelId = Id<struct Kernel>;
using LabelId = Id<struct Label>;
using LinkId = Id<struct Link>;
using LockId = Id<struct Lock>;
using IoPortId = Id<struct IoPort>;
using RegionId = Id<struct Region>;
using RingId = Id<struct Ring>;
using StreamPortId = Id<struct StreamPort>;

/// Something that acts by itself, and may have to wait.
struct AgentId {
    enum class Kind : std::uint8_t { none, core, channel, io, host, junction, controller };

    Kind kind = Kind::none;
    std::uint32_t index = 0;

    [[nodiscard]] static AgentId of(CoreId id) { return {Kind::core, id.index}; }
    [[nodiscard]] static AgentId of(ChannelId id) { return {Kind::channel, id.index}; }
    [[nodiscard]] static AgentId of(IoPortId id) { return {Kind::io, id.index}; }
    [[nodiscard]] static AgentId of(HostId id) { return {Kind::host, id.index}; }

    [[nodiscard]] static AgentId of(JunctionId id) { return {Kind::junction, id.index}; }

    [[nodiscard]] static AgentId of(ControllerId id) { return {Kind::controller, id.index}; }

    // Each of these is false if the agent is of another kind.
    [[nodiscard]] CoreId core() const { return kind == Kind::core ? CoreId{index} : CoreId{}; }
    [[nodiscard]] IoPortId io() const { return kind == Kind::io ? IoPortId{index} : IoPortId{}; }
    [[nodiscard]] HostId host() const { return kind == Kind::host ? HostId{index} : HostId{}; }
    [[nodiscard]] JunctionId junction() const {
        return kind == Kind::junction ? JunctionId{index} : JunctionId{};
    }
    [[nodiscard]] ControllerId controller() const {
        return kind == Kind::controller ? ControllerId{index} : ControllerId{};
    }
    [[nodiscard]] ChannelId channel() const {
        return kind == Kind::channel ? ChannelId{index} : ChannelId{};
    }

    explicit operator bool() const { return kind != Kind::none; }
    auto operator<=>(const AgentId&) const = default;
};

/// Something that an agent waits for.
struct Resource {
    enum class Kind : std::uint8_t {
        none,
        lock,       ///< `index` is a lock.
        words,      ///< `index` is a link that is empty.
        room,       ///< `index` is a link that is full.
        tasks,      ///< `index` is a DMA channel that is still at work.
        ddr,        ///< `index` is a controller that has yet to answer.
        transfers,  ///< `index` is a shim channel, as an io port, that is still at work.
        orders,     ///< `index` is a host that has yet to queue a task.
    };

    Kind kind = Kind::none;
    std::uint32_t index = 0;

    [[nodiscard]] static Resource lock(LockId id) { return {Kind::lock, id.index}; }
    [[nodiscard]] static Resource words_in(LinkId id) { return {Kind::words, id.index}; }
    [[nodiscard]] static Resource room_in(LinkId id) { return {Kind::room, id.index}; }
    /// Of a DMA channel, or of a shim channel.
    [[nodiscard]] static Resource tasks_of(AgentId id) {
        return {id.io() ? Kind::transfers : Kind::tasks, id.index};
    }

    [[nodiscard]] static Resource data_of(ControllerId id) { return {Kind::ddr, id.index}; }

    /// False unless this is a wait on a link.
    [[nodiscard]] LinkId link() const {
        return kind == Kind::words || kind == Kind::room ? LinkId{index} : LinkId{};
    }

    explicit operator bool() const { return kind != Kind::none; }
    auto operator<=>(const Resource&) const = default;
};

}  // namespace aiestall
