#pragma once

#include <map>
#include <set>

#include <functional>
#include "sim/input/mlir/evaluate/effects.h"
#include "sim/input/mlir/lower/allocator.h"
#include "sim/input/mlir/syntax/types.h"
#include "sim/input/mlir/syntax/version.h"

namespace aiestall::mlir {

inline constexpr TileNotation kTileNotation{"MLIR", "aie.tile"};

/// Of a memory tile, in each direction (AM020, "AIE-ML Memory Tile").
inline constexpr unsigned kChannelsThatReachNeighbours = 4;

/// A port at which a stream or a cascade starts or ends.
struct StreamEnd {
    enum class Kind : std::uint8_t { dma, core, plio, cascade };

    Tile tile;
    Kind kind = Kind::dma;
    unsigned number = 0;
    bool is_source = false;

    auto operator<=>(const StreamEnd&) const = default;
};

/// The channel that `MM2S, 0` names.
[[nodiscard]] StreamEnd dma_end(Tile tile, Terms direction, Terms number, const Op& op);

/// What a core sees of an object FIFO.
struct FifoEnd {
    LabelId label;
    bool produces = false;
    std::vector<BufferId> buffers;
    // One lock, one for each buffer, or none.
    std::vector<LockId> acquired;
    std::vector<LockId> released;
    int lock_count = 1;  ///< What one object counts for.
};

/// What `aiex.dma_channel_reset_for` starts again.
struct FifoParts {
    std::vector<StreamEnd> channels;
    std::vector<LockId> locks;
};

/// The BDs that a channel can use: all of its tile's, or in a memory tile one half.
struct DescriptorSet {
    std::set<unsigned> ids;  ///< Those in use.
    std::size_t in_use = 0;
    std::size_t most_in_use = 0;
    std::set<std::string> channels;
    const Op* first_too_many = nullptr;
};

/// The tasks for the chain that starts at some BD, on a channel and for so many passes.
using ChainMaker = std::function<std::vector<Task>(const StreamEnd&, std::uint64_t)>;

/// A word of a buffer that the host gives more than one value.
struct RewrittenParameter {
    Value first;
    std::vector<std::pair<std::size_t, Value>> later;  ///< Each with the number of its rewrite.
    bool starts_unwritten = false;  ///< It has no initial value, and the host writes it late.
};

/// The buffers that descriptors hand over with a lock.
struct Handover {
    std::vector<BufferId> buffers;
    bool are_empty = false;
};

/// An Image while it is being read, with the file's names for its parts. Faults of syntax and of
/// naming are thrown; what merely does not fit the hardware is a finding, and reading goes on.
class ImageBuilder {
public:
    ImageBuilder(Device device, Diagnostics& faults) : diagnostics(faults) {
        image.device = std::move(device);
        image.device.tile_notation = &kTileNotation;
    }

    void finding(const Location& where, const char* rule, std::string problem, std::string hint) {
        diagnostics.add({where, std::move(problem), std::move(hint), Severity::error, rule});
    }
    LabelId add_label(const std::string& name, const Location& where) {
        return image.labels.add({name, where, name, name, {}, true});
    }
    LabelId add_label(const std::string& name, const Op& op) {
        return image.labels.add({name, op.where, name, name, op.origin, true});
    }
    /// Warns that something is not simulated, and has runs that it could have changed refused.
    void omit(const Op& op, std::string what, std::string remedy, Omission::Matters matters);
    /// The same for every call with one `op`.
    LabelId site_of(const Op& op);

    /// The `%value` or `@symbol` that `terms` start with, which must be `what`.
    [[nodiscard]] Value operand(Terms terms, const Names& scope, Value::Kind kind, const char* what,
                                const Op& op) const;
    [[nodiscard]] Tile tile_in(Terms terms, const Op& op) const;
    /// `core_0_2`, `memtile_0_1` or `shim_0_0`, in the file's numbers. A tile keeps its name when
    /// it is moved.
    [[nodiscard]] std::string name_of(Tile tile) const;
    [[nodiscard]] std::string name_of(const StreamEnd& end) const;
    [[nodiscard]] bool has_binary_locks() const {
        return image.device.lock_kind == LockKind::binary;
    }

    BufferId add_buffer(const std::string& name, Tile tile, std::int64_t bytes, const Op& op);
    LockId add_lock(const std::string& name, Tile tile, int initial, const Op& op);
    /// Sets host memory aside. The value's `number` is its bytes, or 0 if they are not known.
    Value add_ddr_buffer(const ShapedType& type);
    /// A buffer's whole region is made with it.
    [[nodiscard]] RegionId region_of(BufferId buffer) const { return regions_[buffer.index]; }

    /// The agent at `end`, which is made at its first mention.
    Endpoint endpoint(const StreamEnd& end, const Op& op);
    /// Those that a DMA channel or a shim channel starts with.
    std::vector<Task>& tasks_of(AgentId channel);
    void rename(AgentId channel, std::string_view name);

    /// A finding unless the core or the DMA of `user` reaches `tile`, where `what` lies.
    void need_reach(Tile user, bool is_core, Tile tile, LabelId what, const Op& op);
    void need_reach(const StreamEnd& channel, Tile tile, LabelId what, const Op& op);

    /// A warning if `op` cannot matter, and otherwise an error. With `is_executed` it stands in a
    /// program, and so takes its turn there.
    void meet_unknown(const Op& op, const Names& scope, bool is_executed);

    Image image;
    Diagnostics& diagnostics;
    MlirAllocation allocation;
    std::map<Tile, Tile> moved_tiles;  ///< By where the file has them.
    Version version;
    std::map<const Op*, Tile> placed_tiles;  ///< For each `aie.logical_tile`, before any move.
    Names names;

    std::size_t evaluations = 0;
    std::size_t instructions = 0;

    std::map<std::string, Value, std::less<>> symbols;  ///< Buffers and locks.
    std::map<const Op*, Value> declared;                ///< Those inside regions too.
    std::map<std::string_view, const Op*> functions;
    std::map<std::string, StreamEnd, std::less<>> shim_channels;
    std::map<std::string, unsigned, std::less<>> shim_packet_ids;  ///< Of those that name one.
    std::map<std::pair<Tile, std::int64_t>, LockId> lock_numbers;
    std::map<Tile, CoreId> cores;
    std::map<CoreId, std::pair<const Op*, BufferId>> bodies_and_stacks;

    std::map<StreamEnd, Endpoint> endpoints;
    std::map<std::pair<Tile, unsigned>, DescriptorSet> descriptor_sets;  ///< By the first id.
    std::map<std::pair<Tile, unsigned>, ChainMaker> chains;  ///< By the id of their first BD.
    std::set<std::pair<Tile, unsigned>> resident_bds;        ///< Those that the design loads.
    std::map<std::string_view, FifoParts> fifo_parts;
    std::map<LockId, Handover> handovers;
    std::vector<FifoEnd> fifo_ends;
    /// By the FIFO's name, the core's tile, and whether it produces.
    std::map<std::tuple<std::string_view, Tile, bool>, std::uint32_t> fifo_end_numbers;
    /// What initial values and the host have put into small buffers.
    std::map<MachineState::Cell, Value> first_cells;
    std::map<CoreId, const Op*> restarts;  ///< Where the host first resets each core.
    std::set<BufferId> parameter_buffers;  ///< Those that the host writes to.
    std::map<MachineState::Cell, RewrittenParameter> rewritten;  ///< These are not among the first.
    std::map<std::string, Value, std::less<>> scratchpad;  ///< The parameters' values, by name.

private:
    Endpoint add_shim_port(const StreamEnd& end, LabelId label, const Op& op);

    std::vector<RegionId> regions_;
    std::map<const Op*, LabelId> sites_;
    std::int64_t next_ddr_address_ = 0;
};

/// `in` for the `in_shim_alloc` that a FIFO is lowered to.
[[nodiscard]] inline std::string_view without_shim_suffix(std::string_view name) {
    constexpr std::string_view kSuffix = "_shim_alloc";
    return name.ends_with(kSuffix) ? name.substr(0, name.size() - kSuffix.size()) : name;
}

/// Whether `op` makes a memref of another one, or of a part of it.
[[nodiscard]] bool is_view(const Op& op);

/// For each buffer, the cores whose bodies mention it.
[[nodiscard]] std::map<BufferId, std::set<CoreId>> cores_by_buffer(const ImageBuilder& builder);

/// The contents of larger buffers are data: no loop's bound or index lives there.
inline constexpr std::int64_t kMostKnownBytes = 256;

/// Whether `op` only serves tracing, the compiler or the loader.
[[nodiscard]] bool is_ignored(const Op& op);

}  // namespace aiestall::mlir
