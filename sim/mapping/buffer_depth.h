#pragma once

#include "sim/mapping/edits.h"

namespace aiestall {

/// Whether one number in the design says how many buffers the set has. What the user's file spells
/// out buffer by buffer has its depth in a connection, if at all.
[[nodiscard]] inline bool has_own_depth(const Image& image, BufferSetId id) {
    const BufferSet& set = image.sets[id];
    return !image.labels[set.names.front().label].is_explicit &&
           (set.kind == BufferSet::Kind::shared ||
            (set.kind == BufferSet::Kind::buffer && set.locked));
}

/// The edits that give a set so many buffers; none unless it `has_own_depth`.
[[nodiscard]] inline Edits with_depth(const Image& image, BufferSetId id, unsigned depth) {
    Edits edits;
    if (!has_own_depth(image, id)) return edits;
    for (const SetName& name : image.sets[id].names) {
        const Label& label = image.labels[name.label];
        edits.push_back(image.sets[id].kind == BufferSet::Kind::shared
                            ? Edit(edit::SharedBufferDepth{label.name, depth})
                            : Edit(edit::PortDepth{label.owner, label.member, depth}));
    }
    return edits;
}

}  // namespace aiestall
