#pragma once

#include <deque>
#include <vector>

#include "models/clock/context.h"
#include "models/tile/bank_array.h"
#include "models/tile/lock_unit.h"

namespace aiestall {

/// A core reaches so many memories, and a memory is reached by so many cores.
inline constexpr unsigned kMemoriesInReach = 4;

/// The banks and the locks of one tile.
class TileMemory {
public:
    /// `locks` are the Image's locks that lie in `tile`.
    TileMemory(const Context& context, Tile tile, std::vector<LockId> locks);

    [[nodiscard]] Tile tile() const { return tile_; }
    [[nodiscard]] BankArray& banks() { return banks_; }
    [[nodiscard]] LockUnit& lock(LockId id);

private:
    BankArray banks_;
    Tile tile_;
    std::vector<LockId> lock_ids_;
    std::deque<LockUnit> locks_;
};

/// A region as one agent addresses it.
struct Window {
    BankArray* memory = nullptr;
    RegionId region;
    Bytes base = 0;
    Bytes bytes = 0;
    ArbiterPort port{};  ///< The agent's first port there.
};

/// An acquire or a release, resolved to its hardware.
struct LockHandle {
    LockId id;
    LockUnit* unit = nullptr;
    LockRequest request;

    void describe(Snapshot& snapshot) const {
        snapshot.same(unit, request.value, request.is_exact, request.parked);
    }
    void acquire() { unit->acquire(request); }
    void withdraw() { unit->withdraw(request); }
    void release(Cycle now) const { unit->release(request.value, now); }
    /// When to try again after a cycle in which the lock was not won.
    [[nodiscard]] Cycle retry_after(Cycle now) const { return request.parked ? kNever : now + 1; }
};

/// The memories that one agent is wired to. Its port at each follows from geometry alone: the
/// tile's own core, then the cores to the south, the side and the north, the DMA, the host.
class Reach {
public:
    Reach(const Image& image, AgentId agent, const std::vector<TileMemory*>& memories);

    /// These throw `std::logic_error` if the Image names something out of reach.
    [[nodiscard]] Window window(RegionId region) const;
    [[nodiscard]] LockHandle lock(LockAction action, Agent& agent) const;

private:
    struct Entry {
        TileMemory* memory;
        ArbiterPort port;
    };

    [[nodiscard]] const Entry& find(Tile tile) const;

    const Image& image_;
    std::vector<Entry> entries_;
};

}  // namespace aiestall
