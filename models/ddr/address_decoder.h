#pragma once

#include <bit>
#include <vector>

#include "models/base/dram.h"

namespace aiestall {

/// Packs the bits of an address that a mask selects.
class BitField {
public:
    explicit BitField(DdrAddress mask) {
        for (unsigned taken = 0; mask != 0;) {
            const unsigned low = std::countr_zero(mask);
            const unsigned width = std::countr_one(mask >> low);
            runs_.push_back({((DdrAddress{1} << width) - 1) << low, low - taken});
            mask ^= runs_.back().mask;
            taken += width;
        }
    }

    [[nodiscard]] std::uint32_t of(DdrAddress address) const {
        DdrAddress value = 0;
        for (const Run& run : runs_) value |= (address & run.mask) >> run.shift;
        return static_cast<std::uint32_t>(value);
    }

private:
    struct Run {
        DdrAddress mask;
        unsigned shift;
    };
    std::vector<Run> runs_;
};

struct AddressDecoder {
    explicit AddressDecoder(const AddressMap& map)
        : channel(map.channel), group(map.group), bank(map.bank), row(map.row) {}

    BitField channel;
    BitField group;
    BitField bank;
    BitField row;
};

}  // namespace aiestall
