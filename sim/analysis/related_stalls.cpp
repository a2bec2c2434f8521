#include "sim/analysis/related_stalls.h"

#include <algorithm>

namespace aiestall {

RelatedStalls::RelatedStalls(const Image& image, const StallLog& log)
    : by_core_(image.cores.size()) {
    for (const StallRecord& record : log.stalls()) {
        if (record.stall.agent.core()) by_core_[record.stall.agent.index].push_back(&record);
    }
}

std::vector<const StallRecord*> RelatedStalls::of(const StallRecord& record) const {
    std::vector<const StallRecord*> related;
    if (!record.far_core || AgentId::of(record.far_core) == record.stall.agent) return related;
    const std::vector<const StallRecord*>& theirs = by_core_[record.far_core.index];
    auto next = std::ranges::upper_bound(theirs, record.start, {}, &StallRecord::end);
    for (; next != theirs.end() && (*next)->start < record.end && related.size() < kMost; ++next)
        related.push_back(*next);
    return related;
}

}  // namespace aiestall
