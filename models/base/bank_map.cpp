#include "models/base/bank_map.h"

#include <map>
#include <mutex>
#include <vector>

namespace aiestall {
namespace {

// A table depends on the shape alone, and 400 tiles that share one keep it in the cache.
const std::uint16_t* table_for(const MemoryShape& shape) {
    static std::mutex mutex;
    static std::map<MemoryShape, std::vector<std::uint16_t>> tables;
    const std::scoped_lock guard(mutex);
    std::vector<std::uint16_t>& table = tables[shape];
    if (table.empty()) {
        for (Bytes address = 0; address < shape.bytes; address += shape.bank_width) {
            table.push_back(static_cast<std::uint16_t>(1U << shape.physical(address)));
        }
    }
    return table.data();
}

}  // namespace

BankMap::BankMap(const MemoryShape& shape)
    : table_(table_for(shape)),
      last_address_(shape.bytes - 1),
      width_shift_(static_cast<std::uint8_t>(std::countr_zero(shape.bank_width))),
      interleave_shift_(static_cast<std::uint8_t>(std::countr_zero(shape.interleave))) {}

}  // namespace aiestall
