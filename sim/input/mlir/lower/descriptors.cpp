#include "sim/input/mlir/lower/descriptors.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/mlir/evaluate/arithmetic.h"
#include "sim/input/mlir/lower/declarations.h"
#include "sim/input/mlir/lower/descriptor_limits.h"

namespace aiestall::mlir {
namespace {

using Level = Transfer::Level;

constexpr std::size_t kLongestChain = 1000;

/// The bytes from a descriptor's start to the end of its furthest word.
Wide extent_of(const Descriptor& descriptor) {
    Wide words = 1;
    for (const Dimension& dimension : descriptor.dimensions)
        words += Wide{dimension.count - 1} * dimension.stride;
    return words * kWordBytes;
}

void check_descriptor(ImageBuilder& builder, const Descriptor& descriptor) {
    if (!descriptor.region) return;
    Image& image = builder.image;
    const Region& region = image.regions[descriptor.region];
    const Buffer& buffer = image.buffers[region.buffer];
    const Location& where = image.labels[descriptor.site].where;
    if (buffer.bytes == 0) return;  // It stands for an address that the host has written.
    const std::string& name = image.name(region.buffer);
    const std::int64_t offset = region.offset + std::int64_t{descriptor.offset} * kWordBytes;
    const std::int64_t start = buffer.requested.address.value_or(0) + offset;
    if (start % kWordBytes != 0) {
        builder.diagnostics.add(
            {where,
             fmt::format("this descriptor's start is misaligned: byte {} of {}, in '{}'", start,
                         tile_phrase(buffer.tile), name),
             "the buffer's address plus the offset must be a multiple of 4 bytes",
             Severity::error,
             "misaligned",
             {name}});
    }
    const Wide end = offset + extent_of(descriptor);
    if (end <= buffer.bytes && region.offset == 0) return;
    image.sets[buffer.set]
        .homes.clear();  // At another address it could be misaligned, or leave the memory.
    if (end <= buffer.bytes) return;
    const bool leaves_memory =
        start - offset + end > image.device.shape_of(buffer.tile).memory.bytes;
    builder.diagnostics.add(
        {where,
         fmt::format("this descriptor runs past the end of '{}'{}", name,
                     leaves_memory ? ", and of its tile's memory" : ""),
         fmt::format("the buffer has {} bytes; offset, length and strides count elements",
                     buffer.bytes),
         leaves_memory ? Severity::error : Severity::warning,
         "out_of_range",
         {name}});
}

}  // namespace

LockOperation read_lock_use(ImageBuilder& builder, const Op& op, const Names& scope) {
    const std::vector<Terms> arguments = op.arguments();
    if (arguments.size() < 2 || arguments[1].empty())
        op.malformed("aie.use_lock(%l, AcquireGreaterEqual, 1)");
    const LockId lock{builder.operand(arguments[0], scope, Value::Kind::lock, "a lock", op).index};
    const Term& verb = arguments[1].front();
    const bool counts = verb.is_word("AcquireGreaterEqual");
    if (counts ? builder.has_binary_locks() : !verb.is_word("Acquire") && !verb.is_word("Release"))
        op.fail(
            fmt::format("a lock of {} has no action '{}'", builder.image.device.name, verb.text),
            builder.has_binary_locks() ? "use Acquire or Release"
                                       : "use AcquireGreaterEqual or Release");
    const bool has_value =
        arguments.size() > 2 && !arguments[2].empty() && !arguments[2].front().is_word("Blocking");
    const std::int64_t value =
        has_value ? scope.integer(arguments[2], 0, builder.image.device.lock_max_value,
                                  "this lock's value", op)
                  : 1;
    return {{lock, static_cast<int>(value), verb.is_word("Acquire") && !builder.has_binary_locks()},
            !verb.is_word("Release")};
}

void DescriptorWriter::aim(Descriptor& descriptor, const Transfer& transfer, const Op& op) {
    const bool in_ddr = transfer.memory.kind == Value::Kind::ddr;
    if (in_ddr != channel_.tile.is_shim())
        op.fail(fmt::format("the DMA of {} cannot reach this memory", tile_phrase(channel_.tile)),
                "a shim's descriptors are in DDR, and only a shim's");
    const auto offset = static_cast<std::int64_t>(Wide{transfer.offset} * transfer.element_bits /
                                                  8 % (Wide{1} << 40U));
    if (in_ddr) {
        if (offset % kWordBytes != 0)
            builder_.finding(
                op.where, "misaligned",
                fmt::format("this descriptor's start is misaligned: byte {} of its buffer", offset),
                "the offset must be a multiple of 4 bytes");
        descriptor.offset =
            static_cast<std::uint32_t>((transfer.memory.turn + offset) / kWordBytes);
        return;
    }
    Image& image = builder_.image;
    const BufferId id{transfer.memory.index};
    const Buffer& buffer = image.buffers[id];
    builder_.need_reach(channel_, buffer.tile, buffer.label, op);
    (channel_.is_source ? image.sets[buffer.set].read_channels
                        : image.sets[buffer.set].write_channels) = 1;
    const auto odd_bytes = static_cast<Bytes>(offset % kWordBytes);
    descriptor.region = odd_bytes == 0 ? builder_.region_of(id)
                                       : image.regions.add({.label = buffer.label,
                                                            .buffer = id,
                                                            .offset = odd_bytes,
                                                            .bytes = buffer.bytes});
    descriptor.offset =
        static_cast<std::uint32_t>(std::min<std::int64_t>(offset / kWordBytes, INT32_MAX));
}

Descriptor DescriptorWriter::write(const Transfer& transfer, const Op& op) {
    Descriptor descriptor{.site = builder_.site_of(op), .burst = transfer.burst};
    aim(descriptor, transfer, op);
    add_dimensions(descriptor, transfer, op);
    const std::int64_t bytes = transfer.memory.number.constant;
    if (!descriptor.region && bytes > 0 &&
        Wide{transfer.offset} * transfer.element_bits / 8 + extent_of(descriptor) >
            round_up<std::int64_t>(bytes, kWordBytes))
        builder_.diagnostics.warn(
            op.where, "out_of_range", "this transfer runs past the end of its buffer in DDR",
            fmt::format("the buffer has {} bytes; offsets, sizes and strides count elements",
                        bytes));
    if (!channel_.is_source) return descriptor;
    const std::optional<unsigned> packet = transfer.packet ? transfer.packet : packet_;
    if (flows_.carries_control(channel_, packet)) {
        control_transfers.push_back(
            {packet ? flows_.control_target(channel_, *packet) : std::nullopt,
             std::int64_t{descriptor.offset} * kWordBytes,
             transfer.length * transfer.element_bits / kWordBits});
    } else {
        descriptor.packet = flows_.route_of(channel_, packet, op);
    }
    return descriptor;
}

void DescriptorWriter::add_lock(Descriptor& descriptor, LockOperation use, const Op& op) {
    const Lock& lock = builder_.image.locks[use.action.lock];
    builder_.need_reach(channel_, lock.tile, lock.label, op);
    if (use.acquires && descriptor.acquire)
        op.fail("a descriptor acquires one lock at most", "chain two descriptors");
    if (use.acquires) {
        descriptor.acquire = use.action;
        return;
    }
    descriptor.releases.push_back(use.action);
    if (!descriptor.region) return;
    Handover& handover = builder_.handovers[use.action.lock];
    handover.are_empty = channel_.is_source;
    const BufferId buffer = builder_.image.regions[descriptor.region].buffer;
    if (handover.buffers.empty() || handover.buffers.back() != buffer)
        handover.buffers.push_back(buffer);
}

std::optional<Descriptor> DescriptorWriter::read_block(const Block& block, Names& scope) {
    const Op* moving = nullptr;
    Transfer transfer;
    std::optional<unsigned> packet;
    std::vector<std::pair<LockOperation, const Op*>> locks;
    for (const Op& op : block.ops) {
        if (op.name == "aie.dmabd") {
            if (std::exchange(moving, &op) != nullptr)
                op.fail("a block holds one descriptor", "chain them with aie.next_bd");
            transfer = read_transfer(builder_, op, scope);
        } else if (op.name == "aie.uselock") {
            if (op.flag("acq_en", true))
                locks.emplace_back(read_lock_use(builder_, op, scope), &op);
        } else if (op.name == "aie.dmabdpacket") {
            if (op.arguments().size() != 2) op.malformed("aie.dma_bd_packet(0, 3)");
            packet = integer_in(op.arguments()[1], 0, kLastPacketId, "a packet id", op);
        } else if (is_arithmetic(op)) {
            scope.define(op, {calculate(op, scope, one_pass())});
        } else if (op.name != "aie.nextbd" && !is_ignored(op) &&
                   !bind_declaration(builder_, op, scope)) {
            builder_.meet_unknown(op, scope, true);
        }
    }
    if (moving == nullptr && !locks.empty())
        locks.front().second->fail("this lock belongs to no descriptor",
                                   "add an aie.dma_bd to its block");
    if (moving == nullptr) return {};
    if (packet) transfer.packet = packet;
    check_fields(builder_, channel_, transfer, *moving);
    if (writes_a_task && channel_.tile.is_shim()) check_task_length(builder_, transfer, *moving);
    // A shim's fourth dimension is no part of the length: it steps once for each pass of the task.
    const bool iterates = channel_.tile.is_shim() && transfer.levels.size() == kMostLevels &&
                          padded_size(std::span(transfer.levels).subspan(1)) == transfer.length;
    iteration_ = {};
    if (iterates) {
        iteration_ = {transfer.levels.front().size,
                      transfer.levels.front().stride * transfer.element_bits / kWordBits};
        transfer.levels.erase(transfer.levels.begin());
    }
    if (const Term* fields = group_in(moving->attribute("iteration").value_or(Terms()), '<')) {
        const auto field = [&](const char* key, std::int64_t least, std::int64_t most) {
            return integer_in(after(fields->children, key).value_or(Terms()), least, most, key,
                              *moving);
        };
        iteration_ = {field("size", 1, 64),
                      field("stride", 0, INT32_MAX) * transfer.element_bits / kWordBits};
    }
    Descriptor descriptor = write(transfer, *moving);
    for (const auto& [use, op] : locks) add_lock(descriptor, use, *op);
    return descriptor;
}

std::vector<Task> DescriptorWriter::read_chain(const Blocks& region, std::size_t first,
                                               std::uint64_t passes, Names& scope) {
    std::vector<Descriptor> chain;
    std::map<std::size_t, std::size_t> positions;
    std::size_t block = first;
    for (; positions.try_emplace(block, chain.size()).second;) {
        std::optional<Descriptor> descriptor = read_block(region[block], scope);
        if (descriptor) chain.push_back(std::move(*descriptor));
        const std::vector<Op>& ops = region[block].ops;
        if (chain.size() > kLongestChain)
            ops.front().fail("this chain is longer than any DMA's", "shorten it");
        if (!descriptor || ops.back().name != "aie.nextbd") {
            if (chain.size() == 1 && iteration_.size > 1)
                return iterated(chain.front(), iteration_, passes, ops.back());
            return chain.empty() ? std::vector<Task>{} : std::vector<Task>{{chain, passes}};
        }
        block = block_named(region, first_of(ops.back().terms, Term::Kind::block), ops.back());
    }
    if (chain.size() == 1 && iteration_.size > 1)
        return {{iterated(chain.front(), iteration_, iteration_.size, region[block].ops.back())
                     .front()
                     .chain}};
    return looped(chain, positions.at(block));
}

std::vector<Task> looped(const std::vector<Descriptor>& chain, std::size_t loop) {
    const auto start = chain.begin() + static_cast<std::ptrdiff_t>(loop);
    std::vector<Task> tasks{{{start, chain.end()}, kEndless, loop > 0}};
    if (loop > 0) tasks.insert(tasks.begin(), Task{{chain.begin(), start}, 1});
    return tasks;
}

std::vector<Task> iterated(const Descriptor& descriptor, const Level& iteration,
                           std::uint64_t passes, const Op& op) {
    constexpr std::int64_t kMostIterations = 1024;
    if (iteration.stride == 0) return {{{descriptor}, passes}};
    if (iteration.size > kMostIterations)
        op.fail(
            fmt::format("the outermost of four dimensions cannot have the size {}", iteration.size),
            "the hardware's counts to 64");
    std::vector<Descriptor> chain(iteration.size, descriptor);
    for (std::size_t index = 0; index < chain.size(); ++index)
        chain[index].offset += static_cast<std::uint32_t>(index * iteration.stride);
    std::vector<Task> tasks;
    if (passes >= chain.size()) tasks.push_back({chain, passes / chain.size()});
    chain.resize(passes % chain.size());
    if (!chain.empty()) tasks.push_back({chain, 1, !tasks.empty()});
    return tasks;
}

std::size_t block_named(const Blocks& region, const Term* label, const Op& op) {
    const auto found =
        label == nullptr ? region.end() : std::ranges::find(region, label->text, &Block::label);
    if (found == region.end())
        op.fail(fmt::format("this '{}' leads to no block", op.spelling),
                "check the label's spelling");
    return found - region.begin();
}

void check_descriptors(ImageBuilder& builder) {
    const auto check = [&](const Task& task) {
        for (const Descriptor& descriptor : task.chain) check_descriptor(builder, descriptor);
    };
    for (const Channel& channel : builder.image.channels)
        std::ranges::for_each(channel.tasks, check);
    for (const Host& host : builder.image.hosts) {
        for (const Step& step : host.program.steps) {
            if (const auto* queue = std::get_if<step::QueueTask>(&step.action)) check(queue->task);
        }
    }
}

}  // namespace aiestall::mlir
