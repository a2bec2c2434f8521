#include "sim/input/mlir/lower/dma_programs.h"

#include <fmt/format.h>

#include "sim/input/mlir/evaluate/arithmetic.h"
#include "sim/input/mlir/lower/declarations.h"
#include "sim/input/mlir/lower/descriptor_limits.h"
#include "sim/input/mlir/lower/descriptors.h"

namespace aiestall::mlir {
namespace {

const Op* descriptor_in(const Block& block) {
    const auto found = std::ranges::find(block.ops, "aie.dmabd", &Op::name);
    return found != block.ops.end() ? &*found : nullptr;
}

/// The program of one tile's DMA.
class DmaProgram {
public:
    DmaProgram(ImageBuilder& builder, Flows& flows, Tile tile, const Blocks& region)
        : builder_(builder), flows_(flows), tile_(tile), region_(region) {}

    void read() {
        for (const Block& block : region_) {
            const bool is_descriptor = std::ranges::any_of(block.ops, [](const Op& op) {
                return op.name == "aie.dmabd" || op.name == "aie.nextbd";
            });
            for (const Op& op : is_descriptor ? std::span<const Op>() : block.ops) {
                if (op.name == "aie.dma" || op.name == "aie.dmastart") {
                    read_channel(op);
                } else if (is_arithmetic(op)) {
                    scope_->define(op, {calculate(op, *scope_, one_pass())});
                } else if (!is_ignored(op) && !bind_declaration(builder_, op, *scope_)) {
                    builder_.meet_unknown(op, *scope_, true);
                }
            }
        }
        number_descriptors();
    }

private:
    /// Those with a `bd_id` go first.
    void number_descriptors() {
        std::vector<const Op*> descriptors;
        walk(region_, [&](const Op& op) {
            if (op.name == "aie.dmabd") descriptors.push_back(&op);
        });
        std::ranges::stable_partition(
            descriptors, [](const Op* op) { return op->attribute("bd_id").has_value(); });
        for (const Op* op : descriptors) {
            // No channel starts at this one, so its number tells which half of a memory tile's it
            // is in.
            const bool is_upper = op->integer("bd_id", 0, INT32_MAX).value_or(0) >=
                                  builder_.image.device.shape_of(tile_).dma_descriptors / 2;
            const StreamEnd channel =
                channels_.try_emplace(op, StreamEnd{.tile = tile_, .number = is_upper ? 1U : 0U})
                    .first->second;
            for (const unsigned id : take_descriptor(builder_, channel, *op).ids)
                note_chain_at(*op, id);
        }
    }

    void note_chain_at(const Op& op, unsigned id) {
        if (listed_.contains(&op)) return note_chain(builder_, tile_, id, listed_.at(&op));
        const auto block = std::ranges::find(region_, &op, descriptor_in);
        if (block == region_.end()) return;
        builder_.chains[{tile_, id}] = [&builder = builder_, &flows = flows_, &region = region_,
                                        scope = scope_, first = block - region_.begin()](
                                           const StreamEnd& channel, std::uint64_t passes) {
            return DescriptorWriter(builder, flows, channel)
                .read_chain(region, first, passes, *scope);
        };
    }

    void claim_chain(std::size_t block, const StreamEnd& channel) {
        for (const Op* op = descriptor_in(region_[block]);
             op != nullptr && channels_.emplace(op, channel).second;
             op = descriptor_in(region_[block])) {
            const Op& last = region_[block].ops.back();
            if (last.name == "aie.nextbd")
                block = block_named(region_, first_of(last.terms, Term::Kind::block), last);
        }
    }

    void read_channel(const Op& op) {
        const std::vector<Terms> arguments = op.arguments();
        const bool has_regions = op.name == "aie.dma";
        if (arguments.size() < (has_regions ? 2 : 4))
            op.malformed(has_regions ? "aie.dma(S2MM, 0) [{ ... }]"
                                     : "aie.dma_start(S2MM, 0, ^first, ^next_channel)");
        const StreamEnd end = dma_end(tile_, arguments[0], arguments[1], op);
        const AgentId channel = builder_.endpoint(end, op).agent;
        const std::optional<Terms> repeat =
            has_regions ? op.attribute("repeat_count")
                        : after(Terms(group_in(op.head(), '(')->children), "repeat_count");
        const std::uint64_t passes =
            1 + (repeat ? scope_->integer(*repeat, 0, INT32_MAX, "repeat_count", op) : 0);
        check_passes(builder_, passes, op);

        DescriptorWriter writer(builder_, flows_, end);
        std::vector<Task> tasks;
        if (has_regions) {
            Task task{{}, op.flag("loop", true) ? kEndless : passes};
            for (const Blocks& one : op.regions) {
                if (std::optional<Descriptor> descriptor = writer.read_block(one.front(), *scope_))
                    task.chain.push_back(std::move(*descriptor));
                channels_.emplace(descriptor_in(one.front()), end);
            }
            if (!task.chain.empty())
                listed_[descriptor_in(op.regions.front().front())] = tasks = {std::move(task)};
        } else {
            const std::size_t first =
                block_named(region_, first_of(arguments[2], Term::Kind::block), op);
            tasks = writer.read_chain(region_, first, passes, *scope_);
            claim_chain(first, end);
        }
        std::vector<Task>& queue = builder_.tasks_of(channel);
        if (!queue.empty() && queue.back().passes == kEndless)
            builder_.diagnostics.warn(
                op.where, "never_runs",
                fmt::format("this task of {} never runs, since the chain before it loops",
                            builder_.name_of(end)),
                "end that chain, or use another channel");
        if (std::ranges::count(queue, false, &Task::continues) > std::ptrdiff_t{kTaskQueueEntries})
            builder_.finding(
                op.where, "descriptors",
                fmt::format("this task does not fit the queue of {}", builder_.name_of(end)),
                fmt::format("{} can wait behind the one that runs; join the chains",
                            kTaskQueueEntries));
        queue.insert(queue.end(), tasks.begin(), tasks.end());
    }

    ImageBuilder& builder_;
    Flows& flows_;
    Tile tile_;
    const Blocks& region_;
    // The host may queue a chain later, and that needs its constants.
    std::shared_ptr<Names> scope_ = std::make_shared<Names>(&builder_.names);
    std::map<const Op*, StreamEnd> channels_;        // Of each `aie.dma_bd`.
    std::map<const Op*, std::vector<Task>> listed_;  // Of each `aie.dma`, by its first descriptor.
};

}  // namespace

bool read_dma_program(ImageBuilder& builder, Flows& flows, const Op& op) {
    if (!is_dma_program(op)) return false;
    if (op.arguments().size() != 1 || op.regions.size() != 1) op.malformed("aie.mem(%t) { ... }");
    DmaProgram(builder, flows, builder.tile_in(op.arguments()[0], op), op.regions.front()).read();
    return true;
}

bool is_dma_program(const Op& op) {
    return op.name == "aie.mem" || op.name == "aie.memtiledma" || op.name == "aie.shimdma";
}

}  // namespace aiestall::mlir
