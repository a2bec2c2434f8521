#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/base/ids.h"
#include "models/base/location.h"
#include "models/base/units.h"

namespace aiestall {

enum class Allocator : std::uint8_t {
    spread,  ///< The largest first, each in the bank that it shares least.
    packed,  ///< From the bottom of memory, heedless of banks.
};

/// What the user asked of a buffer's place. The allocator decides the rest.
struct RequestedPlace {
    std::optional<Tile> tile;
    std::optional<unsigned> bank;
    std::optional<Bytes> address;
    Location where;
};

/// A contiguous piece of one tile's memory.
struct Buffer {
    LabelId label;
    BufferSetId set;
    Bytes bytes = 0;
    Tile tile;
    Bytes address = 0;
    RequestedPlace requested;
};

/// A name by which a buffer set is listed and placed.
struct SetName {
    LabelId label;
    std::string
        adf;  ///< The same thing in an ADF graph, such as `add.in[0]`; for a FIFO, its receiver.
    bool placed = false;  ///< The user gave a location under this name.
};

/// Buffers that are placed under one name: a port's halves, a table, or system memory.
struct BufferSet {
    enum class Kind : std::uint8_t { buffer, rtp, table, system, fifo, shared, reserved };

    Kind kind = Kind::buffer;
    std::vector<SetName> names;
    std::vector<BufferId> buffers;
    std::vector<KernelId> users;
    std::vector<Tile> homes;  ///< The memories that all its users reach, the preferred first.
    bool locked = false;
    /// What its DMA takes from the tile, which must then hold all of the set.
    unsigned write_channels = 0;
    unsigned read_channels = 0;
    unsigned descriptors = 0;

    /// Whether another placement could put it elsewhere. A memory tile's banks are interleaved, so
    /// nothing moves there.
    [[nodiscard]] bool is_movable() const {
        return kind != Kind::shared && kind != Kind::reserved && !homes.empty();
    }
    [[nodiscard]] bool has_dma() const { return write_channels + read_channels > 0; }
};

/// The part of a buffer that a pointer or a descriptor moves in.
struct Region {
    enum class Kind : std::uint8_t { data, stack, variable };

    Kind kind = Kind::data;
    LabelId label;
    BufferId buffer;
    Bytes offset = 0;
    Bytes bytes = 0;
};

struct Lock {
    Tile tile;
    int initial = 0;
    BufferSetId guards;
    LabelId label;  ///< Only a lock that the user wrote has one, and it need guard nothing.
};

}  // namespace aiestall
