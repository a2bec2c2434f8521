#pragma once

#include "models/tile/address_walk.h"
#include "models/tile/bank_array.h"

namespace aiestall {

/// The visits of a DMA channel in a steady flow, through consecutive words of banks that it has to
/// itself. Each cycle makes a beat of words ready, and a visit takes a bank word as soon as there
/// is one, so their number follows from the time alone.
class DmaBurst {
public:
    /// What the channel is like at the start of a cycle.
    struct Start {
        Cycle cycle = 0;
        unsigned ready_words = 0;  ///< Staged by a receiver, or free in a sender's FIFO.
        unsigned beat_words = 0;
        unsigned fifo_words = 0;
        Bytes logical_bank_bytes = 0;
    };

    [[nodiscard]] bool is_under_way() const { return banks_ != 0; }
    /// Call for each visit that is made as usual. Most calls return false, after a burst that was
    /// cut short.
    [[nodiscard]] bool is_worth_a_try() { return --visits_to_try_ == 0; }

    /// Reserves the banks for `holder`, and returns the cycles that the burst lasts; or 0. It ends
    /// before `reach`, and leaves the last visit of a run to be made as usual.
    [[nodiscard]] Cycle begin(const Start& start, const AddressWalk& walk, BankArray& memory,
                              Cycle reach, Shortcut& holder);
    /// Makes the visits before `now`, gives the banks back, and returns the words that were moved.
    [[nodiscard]] unsigned end(Cycle now, AddressWalk& walk, BankArray& memory, ArbiterPort port);

private:
    BankMask banks_ = 0;
    unsigned visits_to_try_ = 1;
    unsigned pause_ = 0;
    Start start_;
};

}  // namespace aiestall
