#include "models/tile/address_walk.h"

namespace aiestall {

void AddressWalk::begin(const Descriptor& descriptor, Bytes base, Bytes bank_width) {
    bank_words_ = bank_width / kWordBytes;
    word_ = run_start_ = base / kWordBytes + descriptor.offset;
    words_left_ = 1;
    run_words_ = 1;
    levels_.clear();
    const std::vector<Dimension>& dimensions = descriptor.dimensions;
    for (std::size_t level = dimensions.size(); level-- > 0;) {
        const Dimension& dimension = dimensions[level];
        words_left_ *= dimension.count;
        // Padding comes between the rows, so no visit may span two.
        const bool may_join = descriptor.padding.empty() || level + 1 == dimensions.size();
        if (may_join && levels_.empty() &&
            (dimension.stride == run_words_ || dimension.count == 1)) {
            run_words_ *= dimension.count;
        } else {
            levels_.push_back({dimension});
        }
    }
    run_left_ = run_words_;
}

Words AddressWalk::padding_due(const Descriptor& descriptor) const {
    Words all = 1;
    for (const Dimension& dimension : descriptor.dimensions) all *= dimension.count;
    Words zeros = 0;
    Words entry = 1;  // The words of one entry of the level, with all padding inside it.
    Words span = 1;
    for (std::size_t level = descriptor.padding.size(); level-- > 0;) {
        const auto [before, after] = descriptor.padding[level];
        span *= descriptor.dimensions[level].count;
        if (words_left_ % span != 0) break;
        zeros += entry * (Words{done() ? 0 : before} + (words_left_ == all ? 0 : after));
        entry *= Words{before} + descriptor.dimensions[level].count + after;
    }
    return zeros;
}

void AddressWalk::next_run() {
    for (Level& level : levels_) {
        if (++level.index < level.dimension.count) {
            run_start_ += level.dimension.stride;
            break;
        }
        run_start_ -= (level.dimension.count - 1) * level.dimension.stride;
        level.index = 0;
    }
    word_ = run_start_;
    run_left_ = run_words_;
}

}  // namespace aiestall
