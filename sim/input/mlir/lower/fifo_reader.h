#pragma once

#include <deque>

#include "sim/input/mlir/lower/descriptors.h"

namespace aiestall::mlir {

/// An `aie.objectfifo`, as it is written.
struct Fifo {
    struct End {
        Tile tile;
        std::int64_t depth = 1;
        std::vector<Transfer::Level> levels;
        bool is_stream = false;  ///< The core's own port serves it.
        bool is_linked = false;
        Values external_buffers;
        std::optional<unsigned> channel;  ///< If it is pinned to one.
    };

    const Op* op = nullptr;
    std::string_view name;
    ShapedType type;
    std::vector<End> ends;  ///< The producer, then the consumers.
    bool has_one_depth = true;
    std::int64_t initial_objects = 0;
    std::optional<Tile> delegate;             ///< The memory that its ends are to share.
    std::optional<ShapedType> consumer_type;  ///< If its objects arrive in other portions.

    [[nodiscard]] const ShapedType& type_at(std::size_t end) const {
        return end > 0 && consumer_type ? *consumer_type : type;
    }
};

/// An `aie.objectfifo.link`: FIFO ends that share their buffers.
struct FifoLink {
    using End = std::pair<Fifo*, std::size_t>;

    const Op* op = nullptr;
    std::vector<End> inputs;
    std::vector<End> outputs;
    /// In elements: where each piece starts, and where the last ends.
    std::vector<std::int64_t> bounds;

    /// The end whose objects the buffers hold whole.
    [[nodiscard]] End owner() const;
    [[nodiscard]] static const ShapedType& type_at(End end) {
        return end.first->type_at(end.second);
    }
};

struct Fifos {
    std::deque<Fifo> all;
    std::vector<FifoLink> links;
};

[[nodiscard]] Fifos read_fifos(ImageBuilder& builder, const std::vector<const Op*>& ops);

}  // namespace aiestall::mlir
