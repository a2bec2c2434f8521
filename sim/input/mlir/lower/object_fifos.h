#pragma once

#include "sim/input/mlir/lower/fifo_reader.h"

namespace aiestall::mlir {

[[nodiscard]] bool is_about_object_fifos(const Op& op);

/// What the FIFOs have become, in the file's own terms.
struct LoweredFifos {
    /// The buffers of one end, or of the ends that a link joins.
    struct Pool {
        /// A part of each object with locks of its own: one of each, one for each buffer, or none.
        struct Piece {
            std::int64_t offset = 0;
            std::int64_t length = 0;
            int lock_count = 1;  ///< What one object counts for: how often it is sent.
            std::vector<LockId> empty;
            std::vector<LockId> full;
        };

        const Op* fifo = nullptr;
        bool is_consumers = false;
        Values memories;
        std::int64_t element_bits = 0;
        std::vector<Piece> pieces;
    };
    struct Bd {
        Transfer transfer;
        std::optional<LockAction> acquire;
        std::optional<LockAction> release;
    };
    struct Chain {
        StreamEnd channel;
        std::vector<Bd> bds;
        std::uint64_t passes = kEndless;
    };
    struct Route {
        std::string_view fifo;
        std::vector<StreamEnd> ends;  ///< The source, then the sinks.
    };

    std::deque<Pool> pools;
    std::vector<Chain> chains;
    std::vector<Route> routes;
};

/// Turns object FIFOs into buffers, locks, descriptors and flows, as mlir-aie's lowering does, and
/// into a connection each. They take the channels that are still free.
LoweredFifos lower_object_fifos(ImageBuilder& builder, Flows& flows, const Fifos& fifos);

/// Of an `aie.objectfifo.acquire` or `release`.
struct FifoUse {
    std::string_view fifo;
    bool produces = false;
    std::int64_t count = 0;
};

[[nodiscard]] FifoUse read_fifo_use(const Op& op);

}  // namespace aiestall::mlir
