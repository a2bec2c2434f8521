#pragma once

#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "models/base/image.h"

namespace aiestall {

struct Spot {
    Tile tile;
    Bytes address = 0;
};

/// The logical banks that a buffer lies in.
struct BankSpan {
    unsigned first = 0;
    unsigned last = 0;

    [[nodiscard]] static BankSpan of(const MemoryShape& memory, Bytes address, Bytes bytes) {
        return {memory.logical(address), memory.logical(address + std::max<Bytes>(bytes, 1) - 1)};
    }
    [[nodiscard]] bool meets(BankSpan other) const {
        return first <= other.last && other.first <= last;
    }
};

/// Which bytes of each memory are taken, while the buffers of an Image are being placed.
class MemoryPlan {
public:
    /// What it costs `buffer` to share a bank with `other`.
    using Penalty = std::function<std::uint64_t(BufferId buffer, BufferId other)>;
    struct Offer {
        Spot spot;
        std::uint64_t cost = 0;
    };

    /// Starts with every memory empty.
    explicit MemoryPlan(const Image& image) : image_(&image), spots_(image.buffers.size()) {}
    /// Starts with every buffer where the Image has it.
    [[nodiscard]] static MemoryPlan as_placed(const Image& image);

    void occupy(BufferId buffer, Spot spot);
    void vacate(BufferId buffer);
    [[nodiscard]] const std::optional<Spot>& spot_of(BufferId buffer) const {
        return spots_[buffer.index];
    }
    /// By address.
    [[nodiscard]] const std::vector<BufferId>& residents(Tile tile) const;
    [[nodiscard]] Bytes free_bytes(Tile tile) const;

    // These are about buffers that have been placed.
    [[nodiscard]] BankSpan span_of(BufferId buffer) const {
        return BankSpan::of(image_->device.shape_of(spot_of(buffer)->tile).memory,
                            spot_of(buffer)->address, image_->buffers[buffer].bytes);
    }
    [[nodiscard]] bool share_a_bank(BufferId one, BufferId other) const {
        const bool both_exist = image_->buffers[one].bytes > 0 && image_->buffers[other].bytes > 0;
        return both_exist && spot_of(one)->tile == spot_of(other)->tile &&
               span_of(one).meets(span_of(other));
    }

    [[nodiscard]] bool is_free(Tile tile, Bytes address, Bytes bytes) const;
    /// The lowest free address, from `from` on.
    [[nodiscard]] std::optional<Bytes> lowest_fit(BufferId buffer, Tile tile, Bytes from = 0) const;
    /// The lowest in `bank`. Only a buffer that is larger than a bank may run on into the next.
    [[nodiscard]] std::optional<Bytes> fit_in_bank(BufferId buffer, Tile tile, unsigned bank) const;
    /// The cheapest free place; among equals the one in the fewest banks, then the lowest. With
    /// `join_gaps` odd banks fill from the top, so what is left of two banks stays in one piece.
    [[nodiscard]] std::optional<Offer> best_offer(BufferId buffer, Tile tile,
                                                  const Penalty& penalty,
                                                  bool join_gaps = false) const;

    /// Whether `tile` has the locks, DMA channels and descriptors to take in all of `set`.
    [[nodiscard]] bool can_serve(BufferSetId set_id, Tile tile) const;
    /// Whether it has the locks for one half that lies apart from the others.
    [[nodiscard]] bool can_lock_half(BufferSetId set_id, Tile tile) const;

private:
    struct Demand {
        unsigned locks = 0;
        unsigned write_channels = 0;
        unsigned read_channels = 0;
        unsigned descriptors = 0;
    };
    [[nodiscard]] Demand demand_on(Tile tile, BufferSetId except) const;
    [[nodiscard]] unsigned locks_for(const BufferSet& set, std::size_t buffers_here) const;

    const Image* image_;
    std::vector<std::optional<Spot>> spots_;
    std::map<Tile, std::vector<BufferId>> residents_;
};

/// How likely two buffers are to meet if they share a bank, for want of knowing the programs.
[[nodiscard]] std::uint64_t sharing_penalty(const Image& image, BufferId buffer, BufferId other);

}  // namespace aiestall
