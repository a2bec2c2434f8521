#include "models/clock/snapshot.h"

#include <algorithm>

#include "models/base/random.h"

namespace aiestall {

std::uint64_t Snapshot::hash() const {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : timing_) {
        hash ^= word;
        hash = next_random(hash);
    }
    return hash;
}

bool Snapshot::repeats(const Snapshot& earlier) const {
    const Cycle period = now_ - earlier.now_;
    return timing_ == earlier.timing_ &&
           std::ranges::equal(values_, earlier.values_,
                              [&](const Value& mine, const Value& theirs) {
                                  if (mine.kind != theirs.kind) return false;
                                  // Deadlines lie in queues, whose entries move.
                                  if (mine.kind == Kind::deadline) return true;
                                  return mine.place == theirs.place &&
                                         (mine.kind != Kind::stamp || mine.value == theirs.value ||
                                          mine.value - theirs.value == period);
                              });
}

std::uint64_t Snapshot::periods_ahead(const Snapshot& earlier, Cycle bound) const {
    std::uint64_t periods = (bound - std::min(bound, now_)) / (now_ - earlier.now_);
    for (std::size_t index = 0; index < values_.size(); ++index) {
        const auto& [place, value, most, kind] = values_[index];
        const std::uint64_t before = earlier.values_[index].value;
        if (value == before) continue;
        if (kind == Kind::counter)
            periods = std::min(periods, (most - std::min(most, value)) / (value - before));
        if (kind == Kind::countdown) periods = std::min(periods, (value - 1) / (before - value));
    }
    return periods;
}

void Snapshot::advance(const Snapshot& earlier, std::uint64_t periods) const {
    for (std::size_t index = 0; index < values_.size(); ++index) {
        const Value& value = values_[index];
        if (value.place == nullptr) continue;
        // A countdown's step is negative, which unsigned arithmetic carries through.
        *value.place +=
            periods * (value.kind == Kind::deadline ? now_ - earlier.now_
                                                    : value.value - earlier.values_[index].value);
    }
}

}  // namespace aiestall
