#pragma once

#include <bit>

#include "sim/input/common/fields.h"

namespace aiestall {

/// A whole number of a device file or a memory file, and where it goes.
struct Figure {
    const char* key;
    unsigned& value;
    Range range;
    bool power_of_two = false;
    bool is_optional = false;  ///< A file from before the key existed keeps the default.
};

/// Reports it if it is missing or bad. Returns whether it was read.
inline bool read_figure(const Figure& figure, Fields& fields, std::string_view example,
                        Diagnostics& diagnostics) {
    if (figure.is_optional && fields.find(figure.key) == nullptr) return true;
    const Node* node = fields.require(figure.key, example);
    const std::optional<unsigned> value = fields.integer(figure.key, figure.range);
    if (!value) return false;
    if (figure.power_of_two && !std::has_single_bit(*value)) {
        diagnostics.error(node->where, fmt::format("'{}' must be a power of two", figure.key),
                          fmt::format("such as {}", std::bit_floor(*value)));
    }
    figure.value = *value;
    return true;
}

}  // namespace aiestall
