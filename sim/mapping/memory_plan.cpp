#include "sim/mapping/memory_plan.h"

#include <algorithm>

namespace aiestall {

MemoryPlan MemoryPlan::as_placed(const Image& image) {
    MemoryPlan plan(image);
    for (const BufferId id : image.buffers.ids())
        plan.occupy(id, {image.buffers[id].tile, image.buffers[id].address});
    return plan;
}

void MemoryPlan::occupy(BufferId buffer, Spot spot) {
    spots_[buffer.index] = spot;
    std::vector<BufferId>& list = residents_[spot.tile];
    const auto address_of = [&](BufferId other) { return spot_of(other)->address; };
    list.insert(std::ranges::upper_bound(list, spot.address, {}, address_of), buffer);
}

void MemoryPlan::vacate(BufferId buffer) {
    if (const auto spot = std::exchange(spots_[buffer.index], std::nullopt))
        std::erase(residents_[spot->tile], buffer);
}

const std::vector<BufferId>& MemoryPlan::residents(Tile tile) const {
    static const std::vector<BufferId> none;
    const auto found = residents_.find(tile);
    return found == residents_.end() ? none : found->second;
}

Bytes MemoryPlan::free_bytes(Tile tile) const {
    Bytes free = image_->device.shape_of(tile).memory.bytes;
    for (const BufferId buffer : residents(tile))
        free -= std::min(free, image_->buffers[buffer].bytes);
    return free;
}

bool MemoryPlan::is_free(Tile tile, Bytes address, Bytes bytes) const {
    const std::uint64_t end = std::uint64_t{address} + bytes;
    return end <= image_->device.shape_of(tile).memory.bytes &&
           std::ranges::none_of(residents(tile), [&](BufferId other) {
               return spot_of(other)->address < end &&
                      address < spot_of(other)->address + image_->buffers[other].bytes;
           });
}

std::optional<Bytes> MemoryPlan::lowest_fit(BufferId buffer, Tile tile, Bytes from) const {
    const std::uint64_t bytes = image_->buffers[buffer].bytes;
    std::uint64_t address = from;
    for (const BufferId other : residents(tile)) {
        const std::uint64_t start = spot_of(other)->address;
        if (start >= address + bytes) break;
        address = std::max(address, round_up<std::uint64_t>(start + image_->buffers[other].bytes,
                                                            image_->device.vector_bytes));
    }
    if (address + bytes > image_->device.shape_of(tile).memory.bytes) return {};
    return static_cast<Bytes>(address);
}

std::optional<Bytes> MemoryPlan::fit_in_bank(BufferId buffer, Tile tile, unsigned bank) const {
    const Bytes bank_bytes = image_->device.placement_bank_bytes(tile);
    const Bytes bytes = image_->buffers[buffer].bytes;
    const std::optional<Bytes> address = lowest_fit(buffer, tile, bank * bank_bytes);
    if (!address || *address / bank_bytes != bank ||
        (*address + bytes > (bank + 1) * bank_bytes && bytes <= bank_bytes))
        return {};
    return address;
}

std::optional<MemoryPlan::Offer> MemoryPlan::best_offer(BufferId buffer, Tile tile,
                                                        const Penalty& penalty,
                                                        bool join_gaps) const {
    const MemoryShape& memory = image_->device.shape_of(tile).memory;
    std::optional<Offer> best;
    unsigned best_extra_banks = 0;
    for (unsigned bank = 0; bank < memory.logical_banks(); ++bank) {
        std::optional<Bytes> address = lowest_fit(buffer, tile, bank * memory.logical_bank_bytes());
        if (!address) break;
        const Bytes padded = round_up(image_->buffers[buffer].bytes, image_->device.vector_bytes);
        if (join_gaps && bank % 2 == 1 && padded <= memory.logical_bank_bytes()) {
            const Bytes top = (bank + 1) * memory.logical_bank_bytes() - padded;
            if (lowest_fit(buffer, tile, top) == top) address = top;
        }
        const BankSpan span = BankSpan::of(memory, *address, image_->buffers[buffer].bytes);
        std::uint64_t cost = 0;
        for (const BufferId other : residents(tile)) {
            const BankSpan theirs =
                BankSpan::of(memory, spot_of(other)->address, image_->buffers[other].bytes);
            if (span.meets(theirs)) cost += penalty(buffer, other);
        }
        const unsigned extra_banks = span.last - span.first;
        if (best && std::pair(cost, extra_banks) >= std::pair(best->cost, best_extra_banks))
            continue;
        best = {{tile, *address}, cost};
        best_extra_banks = extra_banks;
    }
    return best;
}

unsigned MemoryPlan::locks_for(const BufferSet& set, std::size_t buffers_here) const {
    if (!set.locked) return 0;
    const auto buffers = static_cast<unsigned>(buffers_here);
    if (image_->device.lock_kind == LockKind::binary) return buffers;
    if (buffers_here < set.buffers.size()) return 2 * buffers;
    return set.kind == BufferSet::Kind::rtp ? 3 : 2;
}

MemoryPlan::Demand MemoryPlan::demand_on(Tile tile, BufferSetId except) const {
    std::map<BufferSetId, std::size_t> present;
    for (const BufferId buffer : residents(tile)) ++present[image_->buffers[buffer].set];
    present.erase(except);
    Demand demand;
    for (const auto& [id, buffers] : present) {
        const BufferSet& set = image_->sets[id];
        demand.locks += locks_for(set, buffers);
        demand.write_channels += set.write_channels;
        demand.read_channels += set.read_channels;
        demand.descriptors += set.descriptors;
    }
    return demand;
}

bool MemoryPlan::can_serve(BufferSetId id, Tile tile) const {
    const BufferSet& set = image_->sets[id];
    // The locks and descriptors of an explicit buffer are written out, and were checked there.
    if (image_->labels[set.names.front().label].is_explicit || (!set.locked && !set.has_dma()))
        return true;
    const TileShape& shape = image_->device.shape_of(tile);
    const Demand others = demand_on(tile, id);
    return others.locks + locks_for(set, set.buffers.size()) <= shape.locks &&
           others.write_channels + set.write_channels <= shape.dma_channels &&
           others.read_channels + set.read_channels <= shape.dma_channels &&
           others.descriptors + set.descriptors <= shape.dma_descriptors;
}

bool MemoryPlan::can_lock_half(BufferSetId id, Tile tile) const {
    return demand_on(tile, {}).locks + locks_for(image_->sets[id], 1) <=
           image_->device.shape_of(tile).locks;
}

std::uint64_t sharing_penalty(const Image& image, BufferId buffer, BufferId other) {
    constexpr std::uint64_t kOtherHalf = 1000;  // A DMA or a neighbour works there all the time.
    constexpr std::uint64_t kSameCall = 100;
    constexpr std::uint64_t kOtherCall = 30;
    constexpr std::uint64_t kSystem = 20;  // Most loops leave it alone.
    constexpr std::uint64_t kStranger = 10;
    const BufferSet& mine = image.sets[image.buffers[buffer].set];
    const BufferSet& theirs = image.sets[image.buffers[other].set];
    if (&mine == &theirs) return mine.kind == BufferSet::Kind::rtp ? 0 : kOtherHalf;
    if (std::ranges::find_first_of(mine.users, theirs.users) == mine.users.end()) return kStranger;
    if (mine.kind == BufferSet::Kind::system || theirs.kind == BufferSet::Kind::system)
        return kSystem;
    const auto half = [](const BufferSet& set, BufferId id) {
        return std::ranges::find(set.buffers, id) - set.buffers.begin();
    };
    const bool take_turns =
        mine.buffers.size() == theirs.buffers.size() && half(mine, buffer) != half(theirs, other);
    return take_turns ? kOtherCall : kSameCall;
}

}  // namespace aiestall
