#pragma once

#include <span>

#include "sim/analysis/records/stall_log.h"

namespace aiestall {

/// Finds what may have caused a stall: those of the core at the other end that overlap it in time.
/// AMD does not publish its own rule.
class RelatedStalls {
public:
    static constexpr std::size_t kMost = 8;

    /// `log` is closed, and outlives this.
    RelatedStalls(const Image& image, const StallLog& log);

    /// Stalls of one core that follow one another, the earliest first.
    [[nodiscard]] std::span<const StallRecord* const> of(const StallRecord& record) const;

private:
    const StallLog& log_;
    std::vector<std::vector<const StallRecord*>> by_core_;
};

}  // namespace aiestall
