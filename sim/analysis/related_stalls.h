#pragma once

#include "sim/analysis/stall_log.h"

namespace aiestall {

/// Finds what may have caused a stall: those of the core at the other end that overlap it in time.
/// AMD does not publish its own rule.
class RelatedStalls {
public:
    static constexpr std::size_t kMost = 8;

    /// `log` is closed, and outlives this.
    RelatedStalls(const Image& image, const StallLog& log);

    /// The earliest first.
    [[nodiscard]] std::vector<const StallRecord*> of(const StallRecord& record) const;

private:
    std::vector<std::vector<const StallRecord*>> by_core_;
};

}  // namespace aiestall
