#pragma once

#include <algorithm>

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

/// Whether the source would read these depths of `connection` as one number, and then give some
/// queue fewer. IRON's ObjectFifo does.
[[nodiscard]] inline bool are_cut_as_equals(const Connection& connection,
                                            const edit::Depths& depths) {
    const Words first = depths.by_queue.front().second;
    return depths.by_queue.size() > 1 &&
           std::ranges::all_of(depths.by_queue,
                               [&](const auto& queue) { return queue.second == first; }) &&
           std::ranges::any_of(connection.queues, [&](const Connection::Queue& queue) {
               return queue.depth_among_equals > 0 && queue.depth_among_equals < first;
           });
}

/// Then one queue gets one more: if possible one that has no buffers, where that costs nothing.
[[nodiscard]] inline edit::Depths made_unequal(const Connection& connection, edit::Depths depths) {
    if (!are_cut_as_equals(connection, depths)) return depths;
    const auto spare =
        std::ranges::min_element(connection.queues, {}, [](const Connection::Queue& queue) {
            return std::pair(!queue.buffers.empty(), !queue.is_adjustable());
        });
    ++depths.by_queue[spare - connection.queues.begin()].second;
    return depths;
}

}  // namespace aiestall
