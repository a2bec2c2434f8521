#include "sim/input/mlir/lower/reallocation.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace aiestall::mlir {
namespace {

constexpr std::size_t kMostReorderedFifos = 5;

/// All that the allocator looks at.
Image memory_of(const Image& image) {
    return {.device = image.device,
            .labels = image.labels,
            .sets = image.sets,
            .buffers = image.buffers,
            .regions = image.regions};
}

bool is_stack(const Image& image, const Buffer& buffer) {
    return image.sets[buffer.set].kind == BufferSet::Kind::system;
}

/// Those that a flow with several receivers fills.
std::set<BufferId> broadcast_buffers(const Image& image) {
    std::set<BufferId> buffers;
    for (const Flow& flow : image.flows) {
        for (const Endpoint& sink : flow.sinks) {
            if (flow.sinks.size() < 2 || !sink.agent.channel()) continue;
            for (const Task& task : image.channels[sink.agent.channel()].tasks) {
                for (const Descriptor& descriptor : task.chain)
                    buffers.insert(image.regions[descriptor.region].buffer);
            }
        }
    }
    return buffers;
}

}  // namespace

Reallocation::Reallocation(const Image& image, Table<Buffer> requests, MlirAllocation allocation,
                           std::map<std::string, Tile> cores, bool is_lowered)
    : requests_(std::move(requests)), allocation_(std::move(allocation)), cores_(std::move(cores)) {
    if (!is_lowered) return;
    find_fifos_by_name(image);
    allocation_.unaligned.clear();
    for (Buffer& buffer : requests_) {
        if (!is_stack(image, buffer) && image.sets[buffer.set].kind != BufferSet::Kind::reserved)
            buffer.requested = {.tile = buffer.tile, .where = buffer.requested.where};
    }
    // The file does not say whether aiecc was given --alloc-scheme.
    const auto tiles_that_differ = [&] {
        Image trial = memory_of(image);
        trial.buffers = requests_;
        Diagnostics ignored;
        allocate_as_mlir_aie(trial, allocation_, ignored);
        std::set<Tile> tiles;
        for (const BufferId id : image.buffers.ids()) {
            if (image.buffers[id].bytes > 0 &&
                trial.buffers[id].requested.address != image.buffers[id].address)
                tiles.insert(image.buffers[id].tile);
        }
        return tiles;
    };
    for (const Tile tile : tiles_that_differ()) allocation_.by_tile[tile] = MlirScheme::sequential;
    unexplained_ = tiles_that_differ();
}

// They are `F_buff_0` at the producer, `F_cons_buff_0` at the consumer, and `F_1_cons_buff_0` at
// one of several.
void Reallocation::find_fifos_by_name(const Image& image) {
    const std::set<BufferId> broadcasts = broadcast_buffers(image);
    for (const BufferId id : image.buffers.ids()) {
        std::string name = image.name(id);
        const std::size_t end = name.rfind("_buff_");
        if (end == std::string::npos || !image.buffers[id].tile.is_compute()) continue;
        name.resize(end);
        const bool is_consumers = name.ends_with("_cons");
        if (is_consumers) name.resize(name.rfind('_'));
        if (is_consumers && broadcasts.contains(id)) name = name.substr(0, name.rfind('_'));
        if (std::ranges::count(allocation_.fifos, name) == 0) allocation_.fifos.push_back(name);
        allocation_.fifo_buffers[id] = {name, is_consumers};
    }
    if (allocation_.puts_last_fifo_first) std::ranges::reverse(allocation_.fifos);
}

std::vector<std::string> Reallocation::fifos_in(Tile tile) const {
    std::set<std::string> here;
    for (const auto& [id, made] : allocation_.fifo_buffers) {
        if (requests_[id].tile == tile) here.insert(made.fifo);
    }
    std::vector<std::string> fifos = allocation_.fifos;
    std::erase_if(fifos, [&](const std::string& fifo) { return !here.contains(fifo); });
    return fifos;
}

void Reallocation::apply(Image& image, const std::vector<edit::Allocation>& changes,
                         Diagnostics& diagnostics) const {
    MlirAllocation allocation = allocation_;
    std::set<Tile> tiles;
    std::map<Tile, Bytes> stacks;
    for (const edit::Allocation& change : changes) {
        const std::set<std::string> named(change.order.begin(), change.order.end());
        auto next = change.order.begin();
        for (std::string& fifo : allocation.fifos) {
            if (named.contains(fifo)) fifo = *next++;
        }
        for (const auto& [id, made] : allocation.fifo_buffers) {
            if (named.contains(made.fifo) && requests_[id].tile.is_compute())
                tiles.insert(requests_[id].tile);
        }
        for (const std::string& core : change.cores) {
            const Tile tile = *tiles.insert(cores_.at(core)).first;
            if (!change.scheme.empty())
                allocation.by_tile[tile] = change.scheme == kAllocationSchemes.front()
                                               ? MlirScheme::bank_aware
                                               : MlirScheme::sequential;
            if (change.stack_bytes) stacks[tile] = *change.stack_bytes;
        }
    }
    for (const BufferId id : image.buffers.ids()) {
        Buffer& buffer = image.buffers[id];
        if (!tiles.contains(buffer.tile)) continue;
        buffer.requested = requests_[id].requested;
        if (is_stack(image, buffer) && stacks.contains(buffer.tile))
            buffer.bytes = stacks.at(buffer.tile);
    }
    for (Region& region : image.regions) {
        if (region.kind == Region::Kind::stack) region.bytes = image.buffers[region.buffer].bytes;
    }
    // The other tiles keep what they have, which need not be aligned.
    for (const BufferId id : image.buffers.ids()) {
        if (!tiles.contains(image.buffers[id].tile)) allocation.unaligned.insert(id);
    }
    allocate_as_mlir_aie(image, allocation, diagnostics);
}

std::vector<std::string> Reallocation::cores_like(const Image& image, Tile tile) const {
    auto buffers = buffers_in_order(image, allocation_);
    const auto sizes_in = [&](Tile one) {
        std::vector<Bytes> sizes{static_cast<Bytes>(fifos_in(one).size())};
        for (const BufferId id : buffers[one]) sizes.push_back(image.buffers[id].bytes);
        return sizes;
    };
    std::vector<std::string> cores;
    for (const auto& [name, other] : cores_) {
        if (!unexplained_.contains(other) && sizes_in(other) == sizes_in(tile))
            cores.push_back(name);
    }
    return cores;
}

std::vector<edit::Allocation> Reallocation::changes_for(const Image& image, Tile tile) const {
    const std::vector<std::string> cores = cores_like(image, tile);
    if (cores.empty()) return {};
    std::vector<std::size_t> slots(fifos_in(tile).size());
    std::iota(slots.begin(), slots.end(), 0);
    std::vector<std::vector<std::string>> fifos;
    for (const std::string& core : cores) fifos.push_back(fifos_in(cores_.at(core)));
    std::vector<std::vector<std::string>> orders{{}};
    while (slots.size() <= kMostReorderedFifos && std::ranges::next_permutation(slots).found) {
        // Those that stay first or last need no mention.
        std::size_t first = 0;
        std::size_t end = slots.size();
        while (slots[first] == first) ++first;
        while (slots[end - 1] == end - 1) --end;
        std::vector<std::string>& order = orders.emplace_back();
        for (std::size_t slot = first; slot < end; ++slot) {
            for (const std::vector<std::string>& own : fifos) {
                if (std::ranges::count(order, own[slots[slot]]) == 0)
                    order.push_back(own[slots[slot]]);
            }
        }
    }
    std::vector<std::optional<Bytes>> stacks{{}};
    const auto stack = std::ranges::find_if(image.buffers, [&](const Buffer& buffer) {
        return buffer.tile == tile && is_stack(image, buffer);
    });
    for (Bytes bytes = std::bit_ceil(stack != image.buffers.end() ? stack->bytes + 1 : ~0U >> 1U);
         bytes <= mlir_bank_bytes(image.device, tile); bytes *= 2)
        stacks.emplace_back(bytes);
    const auto own = allocation_.by_tile.find(tile);
    const bool is_sequential =
        (own != allocation_.by_tile.end() ? own->second : allocation_.scheme) ==
        MlirScheme::sequential;
    std::vector<edit::Allocation> changes;
    for (const std::optional<Bytes> bytes : stacks) {
        for (const std::string& scheme :
             {std::string(), kAllocationSchemes[is_sequential ? 0 : 1]}) {
            for (const std::vector<std::string>& order : orders)
                changes.push_back({bytes || !scheme.empty() ? cores : std::vector<std::string>{},
                                   scheme, bytes, order});
        }
    }
    changes.erase(changes.begin());
    std::ranges::stable_sort(changes, {}, [](const edit::Allocation& change) {
        return (change.order.empty() ? 0 : 1) + (change.scheme.empty() ? 0 : 1) +
               (change.stack_bytes ? 1 : 0);
    });
    return changes;
}

std::vector<SourceLayout> Reallocation::layouts_for(const Image& image, Tile tile) const {
    std::vector<SourceLayout> layouts;
    if (requests_.size() != image.buffers.size() || unexplained_.contains(tile)) return layouts;
    Image trial = memory_of(image);
    for (const edit::Allocation& change : changes_for(image, tile)) {
        trial.buffers = image.buffers;
        Diagnostics diagnostics;
        apply(trial, {change}, diagnostics);
        if (diagnostics.error_count() > 0) continue;
        SourceLayout layout{change};
        for (const BufferId id : image.buffers.ids()) {
            if (trial.buffers[id].address != image.buffers[id].address &&
                image.sets[image.buffers[id].set].kind != BufferSet::Kind::reserved)
                layout.addresses[id] = trial.buffers[id].address;
        }
        const auto is_unexplained = [&](const auto& entry) {
            return unexplained_.contains(image.buffers[entry.first].tile);
        };
        if (!layout.addresses.empty() && std::ranges::none_of(layout.addresses, is_unexplained))
            layouts.push_back(std::move(layout));
    }
    return layouts;
}

}  // namespace aiestall::mlir
