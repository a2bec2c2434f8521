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
        if (levels_.empty() && (dimension.stride == run_words_ || dimension.count == 1)) {
            run_words_ *= dimension.count;
        } else {
            levels_.push_back({dimension});
        }
    }
    run_left_ = run_words_;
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
