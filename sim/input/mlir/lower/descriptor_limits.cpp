#include "sim/input/mlir/lower/descriptor_limits.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall::mlir {
namespace {

/// The first BD that `channel` reaches, and how many. In a memory tile the even channels have the
/// lower half and the odd ones the upper.
std::pair<unsigned, unsigned> ids_for(const ImageBuilder& builder, const StreamEnd& channel) {
    const unsigned all = builder.image.device.shape_of(channel.tile).dma_descriptors;
    if (channel.tile.kind != Tile::Kind::memory) return {0, all};
    return {channel.number % 2 * (all / 2), all / 2};
}

TakenDescriptors count_in(ImageBuilder& builder, const StreamEnd& channel, std::size_t count,
                          const Op& op) {
    const auto [first, capacity] = ids_for(builder, channel);
    DescriptorSet& set = builder.descriptor_sets[{channel.tile, first}];
    set.most_in_use = std::max(set.most_in_use, set.in_use += count);
    set.channels.insert(fmt::format("{}{}", channel.is_source ? "MM2S" : "S2MM", channel.number));
    if (set.in_use > capacity && set.first_too_many == nullptr) set.first_too_many = &op;
    return {&set, count};
}

/// The widths of a BD's fields, from aie-rt's register tables for AIE-ML. They count words.
struct FieldWidths {
    const char* tile;
    std::size_t dimensions;
    unsigned length_bits;
    unsigned wrap_bits;
    unsigned step_bits;
};
constexpr FieldWidths kCoreTileFields{"a core tile", 3, 14, 8, 13};
constexpr FieldWidths kMemoryTileFields{"a memory tile", 4, 17, 10, 17};
constexpr FieldWidths kShimFields{"a shim", 4, 32, 10, 20};
constexpr std::int64_t kMostIterationSteps = 64;

/// The levels of `transfer` in words, innermost first.
std::vector<Transfer::Level> levels_in_words(const Transfer& transfer) {
    const auto words = [&](std::int64_t elements) {
        return elements * transfer.element_bits / kWordBits;
    };
    std::vector levels(transfer.levels.rbegin(), transfer.levels.rend());
    for (Transfer::Level& level : levels) {
        if (&level == levels.data() && level.stride == 1) {
            level = {words(level.size), 1, words(level.before), words(level.after)};
        } else {
            level.stride = words(level.stride);
        }
    }
    return levels;
}

/// What is wrong with a size or a stride; empty if all fit.
std::string fault_in(const std::vector<Transfer::Level>& levels, const FieldWidths& fields,
                     bool is_shim) {
    Wide run = 1;
    bool is_contiguous = is_shim;
    for (std::size_t index = 0; index < std::min<std::size_t>(levels.size(), 3); ++index) {
        is_contiguous = is_contiguous && (levels[index].size == 1 || levels[index].stride == run);
        run *= levels[index].size;
    }
    for (std::size_t index = 0; index < levels.size(); ++index) {
        const Transfer::Level& level = levels[index];
        const bool iterates = is_shim && index == 3;
        if (is_contiguous && !iterates) continue;
        // The outermost dimension has no size: the length ends it.
        const bool wraps = is_shim ? index < 2 : index + 1 < levels.size();
        const std::int64_t most = !iterates          ? (1 << fields.wrap_bits) - (is_shim ? 1 : 0)
                                  : level.stride > 0 ? kMostIterationSteps
                                                     : static_cast<std::int64_t>(kMostTaskPasses);
        if ((wraps || iterates) && level.size > most)
            return fmt::format(
                "dimension {}, counted from the innermost, has the size {}{}, and a BD of {} "
                "counts to {}",
                index, grouped(level.size), index == 0 ? " in words" : "", fields.tile,
                grouped(most));
        if (level.size > 1 && level.stride > 1 << fields.step_bits)
            return fmt::format(
                "dimension {}, counted from the innermost, has a stride of {} words, and a BD of "
                "{} steps by at most {}",
                index, grouped(level.stride), fields.tile, grouped(1 << fields.step_bits));
    }
    return {};
}

void check_padding(ImageBuilder& builder, const StreamEnd& channel,
                   const std::vector<Transfer::Level>& levels, const Op& op) {
    for (std::size_t index = 0; index < levels.size(); ++index) {
        const std::int64_t padding = std::max(levels[index].before, levels[index].after);
        if (padding > 0 && (channel.tile.kind != Tile::Kind::memory || !channel.is_source))
            return builder.finding(op.where, "descriptor_fields",
                                   fmt::format("{} cannot pad", builder.name_of(channel)),
                                   "only a memory tile's MM2S does");
        if (padding > kMostPadding[index])
            return builder.finding(
                op.where, "descriptor_fields",
                fmt::format("dimension {}, counted from the innermost, has a padding of {}, and a "
                            "BD pads it by at most {}",
                            index, padding, kMostPadding[index]),
                "the innermost counts words; pad less, or send the zeros from a buffer");
    }
}

}  // namespace

void TakenDescriptors::give_back() {
    set->in_use -= std::exchange(count, 0);
    for (const unsigned id : std::exchange(ids, {})) set->ids.erase(id);
}

TakenDescriptors take_descriptors(ImageBuilder& builder, const StreamEnd& channel,
                                  std::size_t count, const Op& op) {
    TakenDescriptors taken = count_in(builder, channel, count, op);
    const auto [first, capacity] = ids_for(builder, channel);
    for (unsigned id = first; id < first + capacity && taken.ids.size() < count; ++id) {
        if (taken.set->ids.insert(id).second) taken.ids.push_back(id);
    }
    return taken;
}

TakenDescriptors take_descriptor(ImageBuilder& builder, const StreamEnd& channel, const Op& op) {
    const std::optional<std::int64_t> id = op.integer("bd_id", 0, INT32_MAX);
    if (!id || !check_descriptor_id(builder, channel, *id, op))
        return take_descriptors(builder, channel, 1, op);
    TakenDescriptors taken = count_in(builder, channel, 0, op);
    // A host may write over a BD that the design has, and that takes no further one.
    if (taken.set->ids.insert(static_cast<unsigned>(*id)).second)
        taken = count_in(builder, channel, 1, op);
    taken.ids = {static_cast<unsigned>(*id)};
    return taken;
}

bool check_descriptor_id(ImageBuilder& builder, const StreamEnd& channel, std::int64_t id,
                         const Op& op) {
    const auto [first, capacity] = ids_for(builder, channel);
    if (id >= first && id < first + capacity) return true;
    builder.finding(op.where, "descriptors",
                    fmt::format("{} cannot use the descriptor {}", builder.name_of(channel), id),
                    fmt::format("it reaches those from {} to {}", first, first + capacity - 1));
    return false;
}

void report_lacking_descriptors(ImageBuilder& builder) {
    for (const auto& [place, set] : builder.descriptor_sets) {
        if (set.first_too_many == nullptr) continue;
        const auto [tile, first] = place;
        const unsigned all = builder.image.device.shape_of(tile).dma_descriptors;
        const std::string channels = join({set.channels.begin(), set.channels.end()});
        std::string why =
            fmt::format("it has {}, and {} are needed, by {}", all, set.most_in_use, channels);
        if (tile.kind == Tile::Kind::memory)
            why = fmt::format("its {} channels reach only {} of its {}, and {} are needed, by {}",
                              first == 0 ? "even" : "odd", all / 2, all, set.most_in_use, channels);
        if (tile.is_shim())
            why = fmt::format(
                "that shim has {}, and the tasks that are alive, neither awaited nor freed, need "
                "{}",
                all, set.most_in_use);
        builder.finding(set.first_too_many->where, "descriptors",
                        fmt::format("too many DMA descriptors in {}: {}", tile_phrase(tile), why),
                        tile.is_shim()
                            ? "await or free earlier tasks before these are configured"
                            : "shorten a chain, or lower a FIFO's depth or its repeat_count");
    }
}

void note_chain(ImageBuilder& builder, Tile tile, unsigned id, const std::vector<Task>& tasks) {
    if (tasks.size() != 1) return;
    builder.chains[{tile, id}] = [task = tasks.front()](const StreamEnd&, std::uint64_t passes) {
        return std::vector<Task>{{task.chain, task.passes == kEndless ? kEndless : passes}};
    };
}

void check_fields(ImageBuilder& builder, const StreamEnd& channel, const Transfer& transfer,
                  const Op& op) {
    const std::vector<Transfer::Level> levels = levels_in_words(transfer);
    check_padding(builder, channel, levels, op);
    if (builder.has_binary_locks()) return;
    const Tile tile = channel.tile;
    const FieldWidths& fields = tile.is_shim()      ? kShimFields
                                : tile.is_compute() ? kCoreTileFields
                                                    : kMemoryTileFields;
    const auto report = [&](std::string problem, std::string hint) {
        builder.finding(op.where, "descriptor_fields", std::move(problem), std::move(hint));
    };
    const std::int64_t most_words = (std::int64_t{1} << fields.length_bits) - 1;
    if (const Wide words = Wide{transfer.length} * transfer.element_bits / kWordBits;
        words > most_words && !tile.is_shim())
        report(fmt::format("this transfer has {} words, and a BD of {} moves at most {}",
                           grouped(static_cast<std::int64_t>(words)), fields.tile,
                           grouped(most_words)),
               "chain two shorter ones");
    if (levels.size() > fields.dimensions && levels.back().size > 1)
        return report(fmt::format("this transfer has {} dimensions, and a BD of {} has {}",
                                  levels.size(), fields.tile, fields.dimensions),
                      "let a memory tile reorder it");
    // A BD holds each stride less one. Only a shim's fourth may be 0, and then becomes a repeat.
    for (std::size_t index = 0;
         index < std::min<std::size_t>(levels.size(), tile.is_shim() ? 3 : 4); ++index) {
        const Transfer::Level& level = transfer.levels[levels.size() - 1 - index];
        if (level.size > 1 && level.stride == 0)
            return report(
                fmt::format(
                    "dimension {}, counted from the innermost, has a stride of 0, which no BD has",
                    index),
                "to send the same data again, use a repeat count or the outermost of a shim's four "
                "dimensions");
    }
    std::string fault = fault_in(levels, fields, tile.is_shim());
    if (fault.empty()) return;
    if (!tile.is_shim() || !builder.version.splits_transfers.value_or(true))
        return report(std::move(fault), "cut that dimension in two, or use several transfers");
    const bool is_split = builder.version.splits_transfers.has_value();
    builder.diagnostics.add({.where = op.where,
                             .problem = std::move(fault),
                             .hint = is_split
                                         ? "mlir-aie splits it into several; here it runs as one"
                                         : "only mlir-aie from 24 July 2026 on splits it; if yours "
                                           "does, give its date with --set mlir_aie=YYYY-MM-DD",
                             .severity = Severity::warning,
                             .rule = "descriptor_fields",
                             .is_unbuildable = !is_split});
}

void check_task_length(ImageBuilder& builder, const Transfer& transfer, const Op& op) {
    const std::span levels(transfer.levels);
    const std::int64_t elements = padded_size(levels.last(std::min<std::size_t>(levels.size(), 3)));
    if (!levels.empty() && elements != transfer.length)
        builder.finding(op.where, "descriptor_fields",
                        fmt::format("this descriptor has the length {}, but its sizes make {}",
                                    grouped(transfer.length), counted(elements, "element")),
                        "in a task, the length is the product of the innermost three sizes");
}

void check_passes(ImageBuilder& builder, std::uint64_t passes, const Op& op) {
    if (passes > kMostTaskPasses && !builder.has_binary_locks())
        builder.finding(op.where, "descriptor_fields",
                        fmt::format("this task runs {} times, and the hardware counts to {}",
                                    grouped(passes), kMostTaskPasses),
                        "start it several times, or close its chain into a loop");
}

}  // namespace aiestall::mlir
