#include "sim/input/mlir/lower/object_fifos.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/mlir/lower/descriptor_limits.h"

namespace aiestall::mlir {
namespace {

using Pool = LoweredFifos::Pool;
using FifoSide = std::pair<const Fifo*, std::size_t>;

class FifoLowering {
public:
    FifoLowering(ImageBuilder& builder, Flows& flows, const Fifos& fifos)
        : builder_(builder), flows_(flows), fifos_(fifos) {}

    LoweredFifos run() {
        for (const auto& entry : builder_.bodies_and_stacks) {
            std::set<const Op*> seen;
            note_acquires(*entry.second.first, builder_.image.cores[entry.first].tile, seen, 0);
        }
        for (const FifoLink& link : fifos_.links) {
            for (const auto* side : {&link.inputs, &link.outputs}) {
                for (const FifoLink::End& end : *side) links_[end] = &link;
            }
        }
        std::vector<FifoSide> with_dma;
        for (const Fifo& fifo : fifos_.all) {
            const std::size_t queues = shared_memory(fifo) ? 1 : fifo.ends.size();
            add_connection(fifo, queues);
            for (std::size_t end = 0; queues > 1 && end < queues; ++end)
                with_dma.emplace_back(&fifo, end);
        }
        add_pools();
        for (const Fifo& fifo : fifos_.all) {
            if (fifo.ends[0].is_linked && shared_memory(fifo))
                show_to_core(fifo, 1, *pool_of({&fifo, 0}));
        }
        take_channels(with_dma);
        for (const Fifo& fifo : fifos_.all) {
            if (!shared_memory(fifo)) add_flow_and_chains(fifo);
        }
        return std::move(lowered_);
    }

private:
    /// Ends that share their memory have one queue between them.
    void add_connection(const Fifo& fifo, std::size_t queues) {
        Connection connection{builder_.add_label(std::string(fifo.name), *fifo.op),
                              Connection::Unit::objects};
        for (std::size_t end = 0; end < queues; ++end)
            connection.queues.push_back(
                {.name = stem_of(fifo, end), .depth = static_cast<Words>(fifo.ends[end].depth)});
        builder_.allocation.fifos.emplace_back(fifo.name);
        connections_[&fifo] = builder_.image.connections.add(std::move(connection));
    }

    void note_queue(const Fifo& fifo, std::size_t end, const Pool& pool) {
        Connection::Queue& queue = builder_.image.connections[connections_.at(&fifo)].queues[end];
        for (const Pool::Piece& piece : pool.pieces) {
            queue.empty_locks.insert(queue.empty_locks.end(), piece.empty.begin(),
                                     piece.empty.end());
            queue.full_locks.insert(queue.full_locks.end(), piece.full.begin(), piece.full.end());
        }
        if (fifo.ends[end].tile.is_shim()) return;
        for (const Value& memory : pool.memories) queue.buffers.push_back({memory.index});
        queue.depth = queue.buffers.size();
        // Without locks, or with initial values, the depth decides the data and not only its pace.
        if (queue.empty_locks.empty() || (end == 0 && fifo.initial_objects > 0)) return;
        queue.least = 1;
        queue.most = builder_.has_binary_locks()
                         ? builder_.image.device.compute_tile.locks
                         : builder_.image.device.lock_max_value / pool.pieces.front().lock_count;
    }

    void note_acquires(const Op& body, Tile tile, std::set<const Op*>& seen, std::size_t depth) {
        if (!seen.insert(&body).second || body.regions.empty() || depth > limits::kLoopNesting)
            return;
        walk(body.regions.front(), [&](const Op& op) {
            const auto callee = op.name == "func.call" ? builder_.functions.find(op.symbol())
                                                       : builder_.functions.end();
            if (callee != builder_.functions.end())
                note_acquires(*callee->second, tile, seen, depth + 1);
            if (op.name != "aie.objectfifo.acquire") return;
            const FifoUse use = read_fifo_use(op);
            std::int64_t& most = most_acquired_[{use.fifo, tile, use.produces}];
            most = std::max(most, use.count);
        });
    }

    [[nodiscard]] bool reaches(Tile core, Tile memory) const {
        return std::ranges::count(builder_.image.device.reach_of(core), memory) > 0;
    }
    [[nodiscard]] bool do_both_reach_delegate(const Fifo& fifo) const {
        return reaches(fifo.ends[0].tile, *fifo.delegate) &&
               reaches(fifo.ends[1].tile, *fifo.delegate);
    }

    /// A linked FIFO between neighbours takes a DMA, unless `aie.objectfifo.allocate` names a
    /// memory of both its ends, and the link passes its input's objects on as they are.
    [[nodiscard]] bool links_through_memory(const Fifo& fifo, const FifoLink& link) const {
        const Fifo::End& from = fifo.ends[0];
        const Fifo::End& to = fifo.ends[1];
        const ShapedType& taken = FifoLink::type_at(link.inputs[0]);
        const ShapedType& given = FifoLink::type_at(link.outputs[0]);
        return fifo.delegate && do_both_reach_delegate(fifo) && from.is_linked != to.is_linked &&
               (reaches(from.tile, to.tile) || reaches(to.tile, from.tile)) &&
               link.inputs.size() + link.outputs.size() == 2 && link.owner() == link.inputs[0] &&
               taken.elements() == given.elements() && taken.element_bits == given.element_bits;
    }

    [[nodiscard]] std::optional<Tile> shared_memory(const Fifo& fifo) const {
        const Op& op = *fifo.op;
        const bool needs_dma = std::ranges::any_of(fifo.ends, [](const Fifo::End& end) {
            return !end.tile.is_compute() || !end.levels.empty() || end.is_stream;
        });
        if (needs_dma || fifo.ends.size() != 2 || fifo.consumer_type || op.flag("via_DMA") ||
            op.attribute("repeat_count"))
            return {};
        for (std::size_t end = 0; end < 2; ++end) {
            if (fifo.ends[end].is_linked && !links_through_memory(fifo, *links_.at({&fifo, end})))
                return {};
        }
        if (fifo.delegate) return fifo.delegate;
        for (std::size_t end = 0; end < 2; ++end) {
            if (reaches(fifo.ends[1 - end].tile, fifo.ends[end].tile)) return fifo.ends[end].tile;
        }
        return {};
    }

    /// What mlir-aie gives a core's end of a FIFO that has one depth for all; 0 if that depth
    /// holds.
    [[nodiscard]] std::int64_t depth_by_use(const Fifo& fifo, std::size_t index) const {
        const auto acquired = most_acquired_.find({fifo.name, fifo.ends[index].tile, index == 0});
        return acquired == most_acquired_.end() || (index == 0 && fifo.initial_objects > 0)
                   ? 0
                   : acquired->second + 1;
    }

    [[nodiscard]] std::int64_t depth_with_dma(const Fifo& fifo, std::size_t index) const {
        const Fifo::End& end = fifo.ends[index];
        // The earlier lowering overlooked a consumer's own depth if it had a layout.
        const bool is_sized_by_use = fifo.has_one_depth || (builder_.version.puts_last_fifo_first &&
                                                            index > 0 && !end.levels.empty());
        const std::int64_t by_use = is_sized_by_use ? depth_by_use(fifo, index) : 0;
        return by_use == 0 || (end.depth == 1 && by_use == 2) ? end.depth : by_use;
    }

    static std::string stem_of(const Fifo& fifo, std::size_t end) {
        if (end == 0) return std::string(fifo.name);
        return fifo.ends.size() == 2 ? fmt::format("{}_cons", fifo.name)
                                     : fmt::format("{}_{}_cons", fifo.name, end - 1);
    }

    /// What does not fit a memory tile goes to the one to its west or east.
    Tile tile_with_room(Tile tile, std::int64_t bytes) {
        if (tile.kind != Tile::Kind::memory) return tile;
        const Device& device = builder_.image.device;
        std::vector<Tile> tiles{tile};
        for (const int column : {tile.column - 1, tile.column + 1}) {
            if (column >= 0 && std::cmp_less(column, builder_.image.usable_columns()))
                tiles.push_back(device.tile_at(column, tile.written_row));
        }
        if (builder_.version.spills_largest_first && tiles.size() == 3 &&
            taken_bytes_[tiles[2]] < taken_bytes_[tiles[1]])
            std::swap(tiles[1], tiles[2]);
        const auto roomy = std::ranges::find_if(tiles, [&](Tile other) {
            return taken_bytes_[other] + bytes <= device.memory_tile.memory.bytes;
        });
        if (roomy != tiles.end()) tile = *roomy;
        taken_bytes_[tile] += bytes;
        return tile;
    }

    static int repeats_of(FifoSide side) {
        return side.second > 0
                   ? 1
                   : static_cast<int>(side.first->op->integer("repeat_count", 1, limits::kFifoDepth)
                                          .value_or(1));
    }

    /// In mlir-aie's order: a FIFO's producer, then its consumers from the last.
    void add_pools() {
        // The earlier lowering did not count the file's own buffers.
        for (const Buffer& buffer : builder_.image.buffers)
            taken_bytes_[buffer.tile] += builder_.version.puts_last_fifo_first ? 0 : buffer.bytes;
        std::vector<FifoSide> sides;
        for (const Fifo& fifo : fifos_.all) {
            sides.emplace_back(&fifo, 0);
            for (std::size_t end = fifo.ends.size() - 1; end > 0 && !shared_memory(fifo); --end)
                sides.emplace_back(&fifo, end);
        }
        std::ranges::stable_sort(sides, std::greater{}, [&](FifoSide side) {
            const bool goes_by_size = builder_.version.spills_largest_first &&
                                      side.first->ends[side.second].tile.kind == Tile::Kind::memory;
            return goes_by_size ? side.first->type_at(side.second).bytes() : 0;
        });
        for (const auto& [fifo, index] : sides) {
            const Fifo::End& end = fifo->ends[index];
            const Tile tile = index == 0 ? fifo->delegate.value_or(end.tile) : end.tile;
            if (const std::optional<Tile> memory = shared_memory(*fifo)) {
                if (!end.is_linked) add_shared_pool(*fifo, *memory);
            } else if (end.is_linked) {
                if (FifoSide(links_.at({fifo, index})->owner()) == FifoSide(fifo, index))
                    add_pool(*fifo, index, tile, end.depth);
            } else if (!end.is_stream && (!end.tile.is_shim() || (!end.external_buffers.empty() &&
                                                                  !fifo->op->flag("plio")))) {
                const Pool& pool = add_pool(*fifo, index, tile, depth_with_dma(*fifo, index));
                if (end.tile.is_compute()) show_to_core(*fifo, index, pool);
                builder_.image.connections[connections_.at(fifo)].queues[index].depth_among_equals =
                    static_cast<Words>(depth_by_use(*fifo, index));
            }
        }
    }

    void add_shared_pool(const Fifo& fifo, Tile memory) {
        if (fifo.delegate && !do_both_reach_delegate(fifo))
            builder_.finding(
                fifo.op->where, "reach",
                fmt::format("'{}' is allocated in {}, which not both of its cores reach", fifo.name,
                            tile_phrase(memory)),
                "name a tile whose memory they share");
        const Pool& pool = add_pool(fifo, 0, memory, fifo.ends[0].depth);
        show_to_core(fifo, 0, pool);
        fifo.ends[1].is_linked ? static_cast<void>(pools_[{&fifo, 1}] = &pool)
                               : show_to_core(fifo, 1, pool);
    }

    Pool& add_pool(const Fifo& fifo, std::size_t end, Tile tile, std::int64_t depth) {
        const Op& op = *fifo.op;
        const ShapedType& type = fifo.type_at(end);
        Pool& pool = lowered_.pools.emplace_back(
            Pool{&op, end > 0, fifo.ends[end].external_buffers, type.element_bits});
        pools_[{&fifo, end}] = &pool;
        for (std::int64_t index = 0; index < depth && !tile.is_shim(); ++index) {
            const BufferId id =
                builder_.add_buffer(fmt::format("{}_buff_{}", stem_of(fifo, end), index),
                                    tile_with_room(tile, type.bytes()), type.bytes(), op);
            builder_.allocation.fifo_buffers[id] = {std::string(fifo.name), end > 0};
            pool.memories.push_back({.kind = Value::Kind::buffer, .index = id.index});
        }
        const FifoLink* link = fifo.ends[end].is_linked ? links_.at({&fifo, end}) : nullptr;
        const std::vector<std::int64_t> bounds =
            link != nullptr ? link->bounds : std::vector<std::int64_t>{0, type.elements()};
        for (std::size_t index = 0; index + 1 < bounds.size(); ++index) {
            const FifoSide sender = link != nullptr
                                        ? FifoSide(link->outputs[index % link->outputs.size()])
                                        : FifoSide(&fifo, end);
            pool.pieces.push_back({bounds[index], bounds[index + 1] - bounds[index],
                                   builder_.has_binary_locks() ? 1 : repeats_of(sender)});
        }
        // Constants that are sent again and again need no locks.
        const bool is_constant = end == 0 && link == nullptr && fifo.initial_objects == depth &&
                                 op.integer("iter_count", 1, INT32_MAX).value_or(1) > 1;
        if (!op.flag("disable_synchronization") && !is_constant) add_locks(fifo, end, tile, pool);
        note_queue(fifo, end, pool);
        return pool;
    }

    void add_locks(const Fifo& fifo, std::size_t end, Tile tile, Pool& pool) {
        const auto count = static_cast<int>(pool.memories.size());
        const int filled =
            end == 0 ? static_cast<int>(std::min<std::int64_t>(fifo.initial_objects, count)) : 0;
        const auto add = [&](const char* role, std::size_t number, int initial) {
            const LockId id = builder_.add_lock(
                fmt::format("{}_{}_{}", stem_of(fifo, end), role, number), tile, initial, *fifo.op);
            if (!tile.is_shim()) builder_.fifo_parts[fifo.name].locks.push_back(id);
            return id;
        };
        for (std::size_t index = 0; index < pool.pieces.size(); ++index) {
            Pool::Piece& piece = pool.pieces[index];
            if (!builder_.has_binary_locks()) {
                piece.empty = {add("prod_lock", index, (count - filled) * piece.lock_count)};
                piece.full = {add("cons_lock", index, filled * piece.lock_count)};
                continue;
            }
            if (index > 0)
                fifo.op->fail("first-generation locks cannot split or join an object",
                              "link one FIFO to one");
            for (int buffer = 0; buffer < count; ++buffer)
                piece.empty.push_back(add("lock", buffer, buffer < filled ? 1 : 0));
            piece.full = piece.empty;
        }
    }

    void show_to_core(const Fifo& fifo, std::size_t index, const Pool& pool) {
        const bool produces = index == 0;
        const Tile tile = fifo.ends[index].tile;
        const Pool::Piece& locks = pool.pieces.front();
        const std::string owner = builder_.name_of(tile);
        FifoEnd end{builder_.image.labels.add({fmt::format("{}.{}", owner, fifo.name),
                                               fifo.op->where,
                                               owner,
                                               std::string(fifo.name),
                                               {},
                                               true}),
                    produces,
                    {},
                    produces ? locks.empty : locks.full,
                    produces ? locks.full : locks.empty,
                    locks.lock_count};
        for (const Value& memory : pool.memories) end.buffers.push_back({memory.index});
        builder_.fifo_end_numbers[{fifo.name, tile, produces}] =
            static_cast<std::uint32_t>(builder_.fifo_ends.size());
        builder_.fifo_ends.push_back(std::move(end));
    }

    /// None for an end that the host or a core's own port serves.
    [[nodiscard]] const Pool* pool_of(FifoSide side) const {
        const auto link = links_.find(side);
        const auto pool =
            pools_.find(link != links_.end() ? FifoSide(link->second->owner()) : side);
        return pool != pools_.end() ? pool->second : nullptr;
    }

    /// The pinned ones go first, and then those whose buffers have spilled, as only the low
    /// channels reach them.
    void take_channels(std::vector<FifoSide> sides) {
        std::ranges::stable_sort(sides, std::greater{}, [&](FifoSide side) {
            const Fifo::End& end = side.first->ends[side.second];
            const Pool* pool = pool_of(side);
            const bool has_spilled =
                pool != nullptr && std::ranges::any_of(pool->memories, [&](const Value& memory) {
                    return memory.kind == Value::Kind::buffer &&
                           builder_.image.buffers[BufferId{memory.index}].tile != end.tile;
                });
            return std::pair(end.channel.has_value(), has_spilled);
        });
        for (const auto& [fifo, index] : sides) take_channel(*fifo, index);
    }

    void take_channel(const Fifo& fifo, std::size_t index) {
        const Fifo::End& end = fifo.ends[index];
        StreamEnd port{end.tile, StreamEnd::Kind::dma, end.channel.value_or(0), index == 0};
        if (end.tile.is_shim() && fifo.op->flag("plio")) port.kind = StreamEnd::Kind::plio;
        if (end.is_stream) {
            port.kind = StreamEnd::Kind::core;
            port.number =
                static_cast<unsigned>(fifo.op->integer("aie_stream_port", 0, 1).value_or(0));
        }
        const auto is_taken = [&] {
            return builder_.endpoints.contains(port) || flows_.is_for_tracing(port) ||
                   (end.tile.is_shim() &&
                    std::ranges::any_of(builder_.shim_channels,
                                        [&](const auto& named) { return named.second == port; }));
        };
        if (end.channel && is_taken())
            builder_.finding(fifo.op->where, "channels",
                             fmt::format("'{}' is pinned to {}, which is taken", fifo.name,
                                         builder_.name_of(port)),
                             "pin it to a free channel, or to none");
        constexpr unsigned kPastAnyTile = 32;
        while (!end.is_stream && port.number < kPastAnyTile && is_taken()) ++port.number;
        const AgentId agent = builder_.endpoint(port, *fifo.op).agent;
        if (agent.channel())
            builder_.image.channels[agent.channel()].serves = connections_.at(&fifo);
        if (agent.io()) {
            builder_.rename(agent, fifo.name);
            builder_.shim_channels.try_emplace(std::string(fifo.name), port);
            builder_.shim_channels.try_emplace(fmt::format("{}_shim_alloc", fifo.name), port);
        }
        ports_[{&fifo, index}] = port;
    }

    void add_flow_and_chains(const Fifo& fifo) {
        LoweredFifos::Route route{fifo.name};
        for (std::size_t end = 0; end < fifo.ends.size(); ++end) {
            route.ends.push_back(ports_.at({&fifo, end}));
            if (end > 0) flows_.connect(route.ends.front(), route.ends.back(), fifo.name, *fifo.op);
        }
        lowered_.routes.push_back(std::move(route));
        for (std::size_t end = 0; end < fifo.ends.size(); ++end) {
            const FifoSide side(&fifo, end);
            const Pool* pool = pool_of(side);
            if (pool == nullptr) continue;
            std::span<const Pool::Piece> pieces = pool->pieces;
            if (fifo.ends[end].is_linked) {
                const std::vector<FifoLink::End>& ends =
                    end == 0 ? links_.at(side)->outputs : links_.at(side)->inputs;
                if (ends.size() > 1)
                    pieces = pieces.subspan(
                        std::ranges::find(ends, &fifo, &FifoLink::End::first) - ends.begin(), 1);
            }
            add_chain(side, *pool, pieces);
        }
    }

    [[nodiscard]] LoweredFifos::Bd bd_for(FifoSide side, const Pool& pool, std::size_t buffer,
                                          const Pool::Piece& piece) const {
        const auto [fifo, end] = side;
        const bool sends = end == 0;
        LoweredFifos::Bd bd{{pool.memories[buffer], pool.element_bits, piece.offset, piece.length,
                             fifo->ends[end].levels}};
        if (sends && fifo->op->attribute("padDimensions"))
            bd.transfer.length = padded_size(bd.transfer.levels);
        if (piece.full.empty()) return bd;
        const std::size_t which = buffer % piece.full.size();
        const bool counts = !builder_.has_binary_locks();
        const int amount = sends ? 1 : piece.lock_count;
        bd.acquire = {(sends ? piece.full : piece.empty)[which], counts || sends ? amount : 0};
        bd.release = {(sends ? piece.empty : piece.full)[which], counts || !sends ? amount : 0};
        return bd;
    }

    /// A descriptor for each of `pieces` of each buffer, and for each time that it is sent.
    void add_chain(FifoSide side, const Pool& pool, std::span<const Pool::Piece> pieces) {
        const Op& op = *side.first->op;
        LoweredFifos::Chain chain{ports_.at(side)};
        const std::optional<std::int64_t> passes = op.integer("iter_count", 1, INT32_MAX);
        if (passes && chain.channel.tile.kind == Tile::Kind::memory)
            check_passes(builder_, chain.passes = *passes, op);
        // A chain that loops sends its only buffer again and again anyway.
        const bool is_one = pool.memories.size() * pieces.size() == 1 && chain.passes == kEndless &&
                            !builder_.has_binary_locks();
        const std::size_t repeats = is_one ? 1 : repeats_of(side);
        const TakenDescriptors taken = take_descriptors(
            builder_, chain.channel, pool.memories.size() * pieces.size() * repeats, op);
        if (taken.ids.size() < taken.count) return;

        DescriptorWriter writer(builder_, flows_, chain.channel);
        Task task{{}, chain.passes};
        for (std::size_t index = 0; index < taken.count; ++index) {
            const std::size_t turn = index / pieces.size();
            LoweredFifos::Bd& bd = chain.bds.emplace_back(
                bd_for(side, pool, turn / repeats, pieces[index % pieces.size()]));
            // A binary lock cannot count the repeats, so it is held over all of them.
            if (builder_.has_binary_locks() && turn % repeats > 0) bd.acquire.reset();
            if (builder_.has_binary_locks() && turn % repeats + 1 < repeats) bd.release.reset();
            check_fields(builder_, chain.channel, bd.transfer, op);
            Descriptor& descriptor = task.chain.emplace_back(writer.write(bd.transfer, op));
            if (bd.acquire) writer.add_lock(descriptor, {*bd.acquire, true}, op);
            if (bd.release) writer.add_lock(descriptor, {*bd.release, false}, op);
        }
        note_chain(builder_, chain.channel.tile, taken.ids.front(), {task});
        builder_.tasks_of(builder_.endpoint(chain.channel, op).agent) = {std::move(task)};
        if (!chain.channel.tile.is_shim())
            builder_.fifo_parts[side.first->name].channels.push_back(chain.channel);
        lowered_.chains.push_back(std::move(chain));
    }

    ImageBuilder& builder_;
    Flows& flows_;
    const Fifos& fifos_;
    std::map<const Fifo*, Id<Connection>> connections_;
    std::map<Tile, std::int64_t> taken_bytes_;
    std::map<std::tuple<std::string_view, Tile, bool>, std::int64_t> most_acquired_;
    std::map<FifoSide, const FifoLink*> links_;
    std::map<FifoSide, const Pool*> pools_;
    std::map<FifoSide, StreamEnd> ports_;
    LoweredFifos lowered_;
};

}  // namespace

bool is_about_object_fifos(const Op& op) {
    return op.name == "aie.objectfifo" || op.name == "aie.objectfifo.link" ||
           op.name == "aie.objectfifo.allocate" ||
           op.name == "aie.objectfifo.registerexternalbuffers";
}

LoweredFifos lower_object_fifos(ImageBuilder& builder, Flows& flows, const Fifos& fifos) {
    return FifoLowering(builder, flows, fifos).run();
}

FifoUse read_fifo_use(const Op& op) {
    const std::vector<Terms> arguments = op.arguments();
    if (arguments.size() != 2 || arguments[0].empty() ||
        (!arguments[0][0].is_word("Produce") && !arguments[0][0].is_word("Consume")))
        op.malformed("aie.objectfifo.acquire @f(Consume, 1)");
    return {op.symbol(), arguments[0][0].is_word("Produce"),
            integer_in(arguments[1], 0, limits::kFifoDepth, "a count of objects", op)};
}

}  // namespace aiestall::mlir
