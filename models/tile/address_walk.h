#pragma once

#include <algorithm>
#include <vector>

#include "models/base/program.h"
#include "models/clock/snapshot.h"

namespace aiestall {

/// The words of a descriptor in order, grouped into bank visits. A visit takes the contiguous
/// words that share one bank word, so a strided transfer makes a visit for every word.
class AddressWalk {
public:
    /// `base` is the address of the descriptor's region.
    void begin(const Descriptor& descriptor, Bytes base, Bytes bank_width);

    [[nodiscard]] bool done() const { return words_left_ == 0; }
    [[nodiscard]] Words words_left() const { return words_left_; }
    [[nodiscard]] Bytes address() const { return word_ * kWordBytes; }
    /// The words of the visit at `address`.
    [[nodiscard]] unsigned visit_words() const {
        return std::min(run_left_, bank_words_ - (word_ & (bank_words_ - 1)));
    }
    /// The words from `address` on that are consecutive.
    [[nodiscard]] unsigned run_words_left() const { return run_left_; }
    /// Passes `words` words, at most those of the run.
    void advance(unsigned words) {
        word_ += words;
        words_left_ -= words;
        run_left_ -= words;
        if (run_left_ == 0 && !done()) next_run();
    }

    /// The zeros that `descriptor`, which is being walked, puts in at this point.
    [[nodiscard]] Words padding_due(const Descriptor& descriptor) const;

    void describe(Snapshot& snapshot) const {
        snapshot.same(word_, run_left_, words_left_, run_start_);
        for (const Level& level : levels_) snapshot.same(level.index);
    }

private:
    struct Level {
        Dimension dimension;
        std::uint32_t index = 0;
    };

    void next_run();

    std::uint32_t word_ = 0;
    std::uint32_t run_left_ = 0;
    std::uint32_t bank_words_ = 1;
    Words words_left_ = 0;
    std::uint32_t run_start_ = 0;
    std::uint32_t run_words_ = 1;
    std::vector<Level> levels_;  // Those outside the contiguous run, innermost first.
};

}  // namespace aiestall
