#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "models/base/bank_map.h"
#include "models/base/dram.h"
#include "models/base/units.h"

namespace aiestall {

enum class Arbitration : std::uint8_t {
    round_robin,
    core_priority,  ///< A core beats a DMA until the DMA's staging FIFO is nearly dry or full.
    weighted,       ///< The same, but a DMA also wins once for every few times that it has lost.
};

enum class LockKind : std::uint8_t {
    binary,    ///< A held flag and a one-bit value.
    counting,  ///< A semaphore.
};

/// The fourth memory that a core reaches, after its own, the northern and the southern one.
enum class SideNeighbour : std::uint8_t {
    west,
    checkerboard,  ///< West on even rows, east on odd ones.
};

/// Where a core's cascade output can lead.
enum class CascadePath : std::uint8_t {
    snake,  ///< East on even rows, west on odd ones, and north at a row's end.
    east_or_south,
};

/// Which of a tile's own outputs its switch can lead straight back into the tile.
enum class Loopback : std::uint8_t {
    any,
    same_port,  ///< Not a core's, and a DMA's only into the channel of the same number.
};

/// What a kind of tile has beside its core.
struct TileShape {
    MemoryShape memory;
    unsigned locks = 0;
    unsigned dma_channels = 0;  ///< In each direction.
    unsigned dma_descriptors = 0;
};

/// Every hardware number. The files in configs/devices say where each one comes from, and
/// docs/devices.md what it means.
struct Device {
    std::string name;
    std::string description;
    Frequency clock;
    unsigned columns = 0;
    unsigned rows = 0;
    unsigned memory_tile_rows = 0;

    TileShape compute_tile;
    TileShape memory_tile;
    unsigned memory_tile_dimensions = 0;
    SideNeighbour side_neighbour = SideNeighbour::west;
    Arbitration arbitration = Arbitration::round_robin;
    /// After a bundle that met itself in a bank, each request of the next one to that bank stalls
    /// too.
    bool conflict_holds_next_bundle = false;
    LockKind lock_kind = LockKind::counting;
    unsigned lock_max_value = 0;

    Bytes vector_bytes = 0;
    Bytes vector_alignment = 0;
    unsigned load_units = 0;
    unsigned scalar_load_units = 0;
    unsigned int8_macs = 0;
    Bytes sync_bytes = 0;
    unsigned call_cycles = 0;
    unsigned lock_cycles = 0;
    unsigned core_stream_ports = 0;
    unsigned core_stream_fifo_words = 0;
    unsigned core_stream_burst_words = 0;
    CascadePath cascade_path = CascadePath::east_or_south;
    unsigned cascade_depth = 0;
    unsigned cascade_cycles = 0;

    unsigned dma_read_fifo_words = 0;
    unsigned dma_write_fifo_words = 0;
    /// Whether a core tile's S2MM takes no word of a packet until a descriptor is ready for it.
    bool packets_wait_for_descriptor = false;
    unsigned dma_urgent_words = 0;
    unsigned dma_turn_losses = 4;
    unsigned dma_setup_cycles = 0;
    unsigned dma_gap_cycles = 0;
    unsigned dma_fifo_threshold_words = 0;
    unsigned dma_fifo_flush_cycles = 0;
    unsigned dma_fifo_max_words = 0;  ///< 0 if only the memory limits it.

    unsigned stream_bits = 0;
    unsigned switch_port_cycles = 0;
    unsigned switch_port_words = 0;
    unsigned switch_local_cycles = 0;
    unsigned switch_local_words = 0;
    unsigned switch_north_links = 0;
    unsigned switch_south_links = 0;
    unsigned switch_side_links = 0;
    unsigned switch_fifos = 0;
    unsigned switch_fifo_words = 0;
    Loopback switch_loopback = Loopback::any;

    unsigned plio_first_column = 0;
    unsigned plio_columns = 0;
    unsigned plio_inputs = 0;
    unsigned plio_outputs = 0;
    unsigned plio_fifo_beats = 0;
    unsigned plio_crossing_cycles = 0;
    unsigned plio_register_mhz = 0;
    unsigned plio_registered_wide_inputs = 0;  ///< 0 if no limit is known.

    // What the firmware spends on each operation of a host sequence.
    unsigned host_launch_cycles = 0;
    unsigned host_write_cycles = 0;
    unsigned host_task_cycles = 0;
    unsigned host_wait_cycles = 0;

    std::vector<int> noc_columns;
    unsigned gmio_channels = 0;  ///< In each direction of each of those columns.
    unsigned gmio_max_burst = 0;
    unsigned gmio_outstanding = 0;
    NocShape noc;
    Table<Controller> controllers;
    const TileNotation* tile_notation = nullptr;  ///< That of the user's file, if it has its own.

    [[nodiscard]] unsigned stream_words() const { return stream_bits / 32; }
    [[nodiscard]] const TileShape& shape_of(Tile tile) const {
        return tile.kind == Tile::Kind::memory ? memory_tile : compute_tile;
    }
    /// The addresses that one bank of a placement stands for. A memory tile interleaves its banks,
    /// yet the compiler numbers equal stretches of it.
    [[nodiscard]] Bytes placement_bank_bytes(Tile tile) const {
        const MemoryShape& memory = shape_of(tile).memory;
        return tile.is_compute() ? memory.logical_bank_bytes() : memory.bytes / memory.banks;
    }
    [[nodiscard]] Bytes alignment_of(Bytes access) const {
        return std::min(access, vector_alignment);
    }
    [[nodiscard]] bool has_noc(int column) const {
        return std::ranges::count(noc_columns, column) > 0;
    }
    [[nodiscard]] std::vector<ControllerId> default_controllers() const;
    /// Levels count all rows, from the shim's.
    [[nodiscard]] Tile tile_at(int column, int level) const;
    [[nodiscard]] int level_of(Tile tile) const;
    [[nodiscard]] bool has_core(Tile tile) const;
    [[nodiscard]] bool has_plio(int column) const;
    /// The memories that the core of `tile` addresses: its own, then north, south and the side.
    [[nodiscard]] std::vector<Tile> reach_of(Tile tile) const;
    /// The cores that the cascade output of `tile` can feed.
    [[nodiscard]] std::vector<Tile> cascade_targets(Tile tile) const;
};

}  // namespace aiestall
