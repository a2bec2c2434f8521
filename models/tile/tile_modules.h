#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "models/stream/link_module.h"
#include "models/tile/core/core_agent.h"
#include "models/tile/host_agent.h"

// The SystemC shells of a tile. They add hierarchy and wiring; each resolves its ports once, after
// elaboration, and hands what it found to a plain class.
namespace aiestall {

class MemoryInterface : public virtual sc_core::sc_interface {
public:
    [[nodiscard]] virtual TileMemory& contents() = 0;
};

class ChannelInterface : public virtual sc_core::sc_interface {
public:
    [[nodiscard]] virtual TaskQueue& tasks() = 0;
};

class CoreInterface : public virtual sc_core::sc_interface {
public:
    /// Once the ports are bound.
    [[nodiscard]] virtual CoreAgent& agent() = 0;
};

/// What `agent` reaches through `port`.
[[nodiscard]] Reach resolve(const Image& image, AgentId agent, MultiPort<MemoryInterface>& port);

/// A tile's banks and locks.
class DataMemory final : public sc_core::sc_module, public MemoryInterface {
public:
    DataMemory(const sc_core::sc_module_name& name, const Context& context, Tile tile,
               std::vector<LockId> locks)
        : sc_module(name), contents_(context, tile, std::move(locks)) {}

    [[nodiscard]] TileMemory& contents() override { return contents_; }

private:
    TileMemory contents_;
};

class CoreModule final : public sc_core::sc_module, public CoreInterface {
public:
    MultiPort<MemoryInterface> memories{"memories"};

    // Its streams and cascades, bound in the order of `stream_ports_of`.
    MultiPort<LinkInterface> inputs{"inputs"};
    MultiPort<LinkInterface> outputs{"outputs"};

    CoreModule(const sc_core::sc_module_name& name, const Context& context, CoreId id)
        : sc_module(name), context_(context), id_(id) {}

    [[nodiscard]] CoreId id() const { return id_; }
    [[nodiscard]] CoreAgent& agent() override;

private:
    void end_of_elaboration() override { static_cast<void>(agent()); }

    Context context_;
    CoreId id_;
    std::optional<CoreAgent> agent_;
};

class DmaModule final : public sc_core::sc_module, public ChannelInterface {
public:
    MultiPort<MemoryInterface> memories{"memories"};
    LinkPort stream{"stream"};
    MultiPort<LinkInterface> fifo{"fifo"};

    DmaModule(const sc_core::sc_module_name& name, const Context& context, ChannelId id)
        : sc_module(name), context_(context), id_(id) {}

    [[nodiscard]] ChannelId id() const { return id_; }
    /// Once the ports are bound.
    [[nodiscard]] DmaAgent& agent();
    [[nodiscard]] TaskQueue& tasks() override { return agent().tasks(); }

private:
    void end_of_elaboration() override { static_cast<void>(agent()); }

    Context context_;
    ChannelId id_;
    std::optional<DmaAgent> agent_;
};

/// The host's register path reaches every memory, channel and core; bind those that it uses.
class HostModule final : public sc_core::sc_module {
public:
    MultiPort<MemoryInterface> memories{"memories"};
    MultiPort<ChannelInterface> channels{"channels"};
    MultiPort<CoreInterface> cores{"cores"};

    HostModule(const sc_core::sc_module_name& name, const Context& context, HostId id)
        : sc_module(name), context_(context), id_(id) {}

private:
    void end_of_elaboration() override;

    Context context_;
    HostId id_;
    std::optional<HostAgent> agent_;
};

/// What an Image puts in one tile.
struct TileContents {
    CoreId core;
    std::vector<LockId> locks;
    std::vector<ChannelId> channels;
};

/// A tile of any kind. Its core and DMA channels are built only if they are used.
class TileModule final : public sc_core::sc_module {
public:
    /// `context` is its memory's; its agents may belong to other islands.
    TileModule(const sc_core::sc_module_name& name, const Context& context, Tile tile,
               const TileContents& contents, const std::function<Context(AgentId)>& context_of);

    DataMemory memory;
    std::unique_ptr<CoreModule> core;
    std::vector<std::unique_ptr<DmaModule>> channels;
};

}  // namespace aiestall
