#include "sim/input/mlir/lower/dma_programs.h"

#include <fmt/format.h>

#include "sim/input/mlir/evaluate/arithmetic.h"
#include "sim/input/mlir/lower/declarations.h"
#include "sim/input/mlir/lower/descriptors.h"

namespace aiestall::mlir {
namespace {

void read_channel(ImageBuilder& builder, Flows& flows, Tile tile, const Blocks& region,
                  const Op& op, Names& scope) {
    const std::vector<Terms> arguments = op.arguments();
    const bool has_regions = op.name == "aie.dma";
    if (arguments.size() < (has_regions ? 2 : 4))
        op.malformed(has_regions ? "aie.dma(S2MM, 0) [{ ... }]"
                                 : "aie.dma_start(S2MM, 0, ^first, ^next_channel)");
    const StreamEnd end = dma_end(tile, arguments[0], arguments[1], op);
    const AgentId channel = builder.endpoint(end, op).agent;
    if (!builder.tasks_of(channel).empty())
        op.fail(fmt::format("{} is started twice", builder.name_of(end)),
                "join the chains, or use another channel");
    const std::optional<Terms> repeat =
        has_regions ? op.attribute("repeat_count") : after(arguments.back(), "repeat_count");
    const std::uint64_t passes =
        1 + (repeat ? scope.integer(*repeat, 0, INT32_MAX, "repeat_count", op) : 0);

    DescriptorWriter writer(builder, flows, end);
    std::vector<Task> tasks;
    if (has_regions) {
        Task task{{}, op.flag("loop", true) ? kEndless : passes};
        for (const Blocks& one : op.regions) {
            if (std::optional<Descriptor> descriptor = writer.read_block(one.front(), scope))
                task.chain.push_back(std::move(*descriptor));
        }
        if (!task.chain.empty()) tasks.push_back(std::move(task));
    } else {
        tasks = writer.read_chain(
            region, block_named(region, first_of(arguments[2], Term::Kind::block), op), passes,
            scope);
    }
    builder.tasks_of(channel) = std::move(tasks);
}

}  // namespace

bool read_dma_program(ImageBuilder& builder, Flows& flows, const Op& op) {
    if (op.name != "aie.mem" && op.name != "aie.memtiledma" && op.name != "aie.shimdma")
        return false;
    if (op.arguments().size() != 1 || op.regions.size() != 1) op.malformed("aie.mem(%t) { ... }");
    const Tile tile = builder.tile_in(op.arguments()[0], op);
    const Blocks& region = op.regions.front();
    Names scope(&builder.names);
    walk(region, [&](const Op& inner) {
        if (inner.name == "aie.dmabd") take_descriptors(builder, tile, 1, inner);
    });
    for (const Block& block : region) {
        const bool is_descriptor = std::ranges::any_of(block.ops, [](const Op& inner) {
            return inner.name == "aie.dmabd" || inner.name == "aie.nextbd";
        });
        for (const Op& inner : is_descriptor ? std::span<const Op>() : block.ops) {
            if (inner.name == "aie.dma" || inner.name == "aie.dmastart") {
                read_channel(builder, flows, tile, region, inner, scope);
            } else if (is_arithmetic(inner)) {
                scope.define(inner, {calculate(inner, scope, one_pass())});
            } else if (!is_ignored(inner) && !bind_declaration(builder, inner, scope)) {
                builder.meet_unknown(inner, scope, true);
            }
        }
    }
    return true;
}

void take_descriptors(ImageBuilder& builder, Tile tile, std::size_t count, const Op& op) {
    const unsigned capacity = builder.image.device.shape_of(tile).dma_descriptors;
    std::size_t& taken = builder.descriptors_taken[tile];
    if (taken <= capacity && taken + count > capacity)
        builder.finding(
            op.where, "descriptors",
            fmt::format("too many DMA descriptors in {}: it has {}", tile_phrase(tile), capacity),
            "shorten a chain, or lower a FIFO's depth");
    taken += count;
}

}  // namespace aiestall::mlir
