#include "sim/analysis/records/related_stalls.h"

#include <algorithm>

namespace aiestall {

RelatedStalls::RelatedStalls(const Image& image, const StallLog& log)
    : log_(log), by_core_(image.cores.size()) {
    for (const StallRecord& record : log.stalls()) {
        if (const CoreId core = log.shape_of(record).stall.agent.core())
            by_core_[core.index].push_back(&record);
    }
}

std::span<const StallRecord* const> RelatedStalls::of(const StallRecord& record) const {
    const StallShape& shape = log_.shape_of(record);
    if (!shape.far_core || AgentId::of(shape.far_core) == shape.stall.agent) return {};
    const std::vector<const StallRecord*>& theirs = by_core_[shape.far_core.index];
    const auto first = std::ranges::upper_bound(theirs, record.start, {}, &StallRecord::end);
    std::size_t count = 0;
    for (auto next = first; next != theirs.end() && (*next)->start < record.end; ++next) {
        if (++count == kMost) break;
    }
    return {first, count};
}

}  // namespace aiestall
