#pragma once

#include <map>
#include <vector>

#include "models/base/counters.h"
#include "models/clock/snapshot.h"

namespace aiestall {

/// One agent's conflict counters. It allocates only the first time that it sees a conflict.
class ConflictTable {
public:
    /// The reference stays valid as long as the table.
    ConflictCount& operator[](const ConflictKey& key) {
        if (recent_ == nullptr || recent_->key != key) {
            recent_ = &counts_.try_emplace(key, ConflictCount{key}).first->second;
        }
        return *recent_;
    }

    /// Adds `count`, whose times are from cycle `start`.
    void add(const ConflictCount& count, Cycle start) {
        ConflictCount& sum = (*this)[count.key];
        sum.physical_banks |= count.physical_banks;
        sum.lose(start + count.first_loss, count.lost_cycles);
        sum.stall(start + count.first_stall, count.stall_cycles);
    }

    void append_to(std::vector<ConflictCount>& all) const {
        for (const auto& entry : counts_) all.push_back(entry.second);
    }

    void describe(Snapshot& snapshot) {
        for (auto& entry : counts_) {
            snapshot.counter(entry.second.lost_cycles);
            snapshot.counter(entry.second.stall_cycles);
        }
    }

private:
    ConflictCount* recent_ = nullptr;  // A loop loses the same way many times in a row.
    std::map<ConflictKey, ConflictCount> counts_;
};

}  // namespace aiestall
