#pragma once

#include "sim/analysis/banks/self_conflicts.h"
#include "sim/analysis/result.h"

namespace aiestall {

/// A conflict that the programs and the placement let one foresee.
struct LikelyConflict {
    enum class Rival : std::uint8_t { self, core, dma, system_memory };

    double cycles_a_call = 0;
    KernelId kernel;
    std::vector<BufferId> buffers;
    Rival rival = Rival::self;
    std::size_t own = 0;  ///< Against itself: which of the layout's conflicts.
    KernelId neighbour;
    unsigned bank = 0;
};

/// The cores' own conflicts in `layout`, and each pair of buffers in a bank that could meet by way
/// of a DMA, a neighbour or system memory. The costliest comes first.
[[nodiscard]] std::vector<LikelyConflict> likely_conflicts(const Image& image,
                                                           const Forecast& foreseen,
                                                           const Result& layout);

}  // namespace aiestall
