#include "sim/input/mlir/lower/object_fifos.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/mlir/lower/dma_programs.h"

namespace aiestall::mlir {
namespace {

/// The buffers of one end, or of the ends that a link joins.
struct Pool {
    /// A part of each object with locks of its own: one of each, one for each buffer, or none.
    struct Piece {
        std::int64_t offset = 0;
        std::int64_t length = 0;
        std::vector<LockId> empty;
        std::vector<LockId> full;
    };

    Values memories;
    std::int64_t element_bits = 0;
    std::vector<Piece> pieces;
};

class FifoLowering {
public:
    FifoLowering(ImageBuilder& builder, Flows& flows, const Fifos& fifos)
        : builder_(builder), flows_(flows), fifos_(fifos) {}

    void run() {
        for (const Buffer& buffer : builder_.image.buffers)
            taken_bytes_[buffer.tile] += buffer.bytes;
        for (const auto& entry : builder_.bodies_and_stacks) {
            std::set<const Op*> seen;
            note_acquires(*entry.second.first, builder_.image.cores[entry.first].tile, seen, 0);
        }
        for (const Fifo& fifo : fifos_.all) {
            const std::optional<Tile> memory = shared_memory(fifo);
            add_connection(fifo, memory ? 1 : fifo.ends.size());
            if (memory) {
                const Pool pool = add_pool(fifo, 0, *memory, fifo.ends[0].depth, {});
                for (std::size_t end = 0; end < 2; ++end) show_to_core(fifo, end, pool);
            } else {
                lower_with_dma(fifo);
            }
        }
        for (const FifoLink& link : fifos_.links) lower_link(link);
    }

private:
    /// Ends that share their memory have one queue between them.
    void add_connection(const Fifo& fifo, std::size_t queues) {
        Connection connection{builder_.add_label(std::string(fifo.name), fifo.op->where),
                              Connection::Unit::objects};
        for (std::size_t end = 0; end < queues; ++end)
            connection.queues.push_back(
                {.name = stem_of(fifo, end), .depth = static_cast<Words>(fifo.ends[end].depth)});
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
        queue.most = builder_.has_binary_locks() ? builder_.image.device.compute_tile.locks
                                                 : builder_.image.device.lock_max_value;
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

    [[nodiscard]] std::optional<Tile> shared_memory(const Fifo& fifo) const {
        const Op& op = *fifo.op;
        const bool needs_dma = std::ranges::any_of(fifo.ends, [](const Fifo::End& end) {
            return !end.tile.is_compute() || !end.levels.empty() || end.is_linked || end.is_stream;
        });
        if (needs_dma || fifo.ends.size() != 2 || fifo.consumer_type || op.flag("via_DMA") ||
            op.attribute("repeat_count"))
            return {};
        if (fifo.delegate) return fifo.delegate;
        for (std::size_t end = 0; end < 2; ++end) {
            if (std::ranges::count(builder_.image.device.reach_of(fifo.ends[1 - end].tile),
                                   fifo.ends[end].tile) > 0)
                return fifo.ends[end].tile;
        }
        return {};
    }

    [[nodiscard]] std::int64_t depth_with_dma(const Fifo& fifo, std::size_t index) const {
        const Fifo::End& end = fifo.ends[index];
        const auto acquired = most_acquired_.find({fifo.name, end.tile, index == 0});
        if (!fifo.has_one_depth || acquired == most_acquired_.end() ||
            (index == 0 && fifo.initial_objects > 0))
            return end.depth;
        return end.depth == 1 && acquired->second == 1 ? 1 : acquired->second + 1;
    }

    static std::string stem_of(const Fifo& fifo, std::size_t end) {
        if (end == 0) return std::string(fifo.name);
        return fifo.ends.size() == 2 ? fmt::format("{}_cons", fifo.name)
                                     : fmt::format("{}_{}_cons", fifo.name, end - 1);
    }

    /// What does not fit a memory tile goes to the one to its west or east, as in mlir-aie.
    Tile tile_with_room(Tile tile, std::int64_t bytes) {
        if (tile.kind != Tile::Kind::memory) return tile;
        const Device& device = builder_.image.device;
        for (const int column : {tile.column, tile.column - 1, tile.column + 1}) {
            if (column < 0 || std::cmp_greater_equal(column, builder_.columns)) continue;
            const Tile other = device.tile_at(column, tile.written_row);
            if (taken_bytes_[other] + bytes > device.memory_tile.memory.bytes) continue;
            taken_bytes_[other] += bytes;
            return other;
        }
        return tile;
    }

    /// `bounds` cut each object into pieces; none leave it whole.
    Pool add_pool(const Fifo& fifo, std::size_t end, Tile tile, std::int64_t depth,
                  std::vector<std::int64_t> bounds) {
        const Op& op = *fifo.op;
        const std::string stem = stem_of(fifo, end);
        Pool pool{fifo.ends[end].external_buffers, fifo.type_at(end).element_bits};
        for (std::int64_t index = 0; index < depth && !tile.is_shim(); ++index) {
            const BufferId id = builder_.add_buffer(fmt::format("{}_buff_{}", stem, index),
                                                    tile_with_room(tile, fifo.type_at(end).bytes()),
                                                    fifo.type_at(end).bytes(), op);
            pool.memories.push_back({.kind = Value::Kind::buffer, .index = id.index});
        }
        if (bounds.empty()) bounds = {0, fifo.type_at(end).elements()};

        const auto count = static_cast<int>(pool.memories.size());
        const int filled =
            end == 0 ? static_cast<int>(std::min<std::int64_t>(fifo.initial_objects, count)) : 0;
        for (std::size_t index = 0; index + 1 < bounds.size(); ++index) {
            Pool::Piece& piece = pool.pieces.emplace_back(
                Pool::Piece{bounds[index], bounds[index + 1] - bounds[index]});
            if (op.flag("disable_synchronization")) continue;
            if (!builder_.has_binary_locks()) {
                piece.empty = {builder_.add_lock(fmt::format("{}_prod_lock_{}", stem, index), tile,
                                                 count - filled, op)};
                piece.full = {builder_.add_lock(fmt::format("{}_cons_lock_{}", stem, index), tile,
                                                filled, op)};
                continue;
            }
            if (index > 0)
                op.fail("first-generation locks cannot split or join an object",
                        "link one FIFO to one");
            for (int buffer = 0; buffer < count; ++buffer)
                piece.empty.push_back(builder_.add_lock(fmt::format("{}_lock_{}", stem, buffer),
                                                        tile, buffer < filled ? 1 : 0, op));
            piece.full = piece.empty;
        }
        note_queue(fifo, end, pool);
        return pool;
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
                    produces ? locks.full : locks.empty};
        for (const Value& memory : pool.memories) end.buffers.push_back({memory.index});
        builder_.fifo_end_numbers[{fifo.name, tile, produces}] =
            static_cast<std::uint32_t>(builder_.fifo_ends.size());
        builder_.fifo_ends.push_back(std::move(end));
    }

    StreamEnd free_port(const Fifo& fifo, std::size_t index) {
        const Fifo::End& end = fifo.ends[index];
        StreamEnd port{end.tile, StreamEnd::Kind::dma, 0, index == 0};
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
        constexpr unsigned kPastAnyTile = 32;
        while (!end.is_stream && port.number < kPastAnyTile && is_taken()) ++port.number;
        const AgentId agent = builder_.endpoint(port, *fifo.op).agent;
        if (agent.io()) {
            builder_.rename(agent, fifo.name);
            builder_.shim_channels.try_emplace(std::string(fifo.name), port);
            builder_.shim_channels.try_emplace(fmt::format("{}_shim_alloc", fifo.name), port);
        }
        return ports_[{&fifo, index}] = port;
    }

    void lower_with_dma(const Fifo& fifo) {
        const StreamEnd source = free_port(fifo, 0);
        for (std::size_t end = 1; end < fifo.ends.size(); ++end)
            flows_.connect(source, free_port(fifo, end), fifo.name, *fifo.op);
        for (std::size_t index = 0; index < fifo.ends.size(); ++index) {
            const Fifo::End& end = fifo.ends[index];
            const bool is_the_hosts = end.tile.is_shim() && end.external_buffers.empty();
            if (end.is_linked || is_the_hosts ||
                ports_.at({&fifo, index}).kind != StreamEnd::Kind::dma)
                continue;
            const Pool pool = add_pool(fifo, index, end.tile, depth_with_dma(fifo, index), {});
            add_chain(fifo, index, pool, pool.pieces);
            if (end.tile.is_compute()) show_to_core(fifo, index, pool);
        }
    }

    void lower_link(const FifoLink& link) {
        const auto [owner, own_end] = link.owner();
        const Pool pool = add_pool(*owner, own_end, owner->ends[own_end].tile,
                                   owner->ends[own_end].depth, link.bounds);
        for (const auto* side : {&link.inputs, &link.outputs}) {
            for (std::size_t index = 0; index < side->size(); ++index) {
                const std::span<const Pool::Piece> pieces = pool.pieces;
                add_chain(*(*side)[index].first, (*side)[index].second, pool,
                          side->size() > 1 ? pieces.subspan(index, 1) : pieces);
            }
        }
    }

    /// A descriptor for each of `pieces` of each buffer.
    void add_chain(const Fifo& fifo, std::size_t index, const Pool& pool,
                   std::span<const Pool::Piece> pieces) {
        const Op& op = *fifo.op;
        const StreamEnd& port = ports_.at({&fifo, index});
        const bool sends = port.is_source;
        const std::int64_t repeats =
            sends ? op.integer("repeat_count", 1, limits::kFifoDepth).value_or(1) : 1;
        take_descriptors(builder_, port.tile, pool.memories.size() * pieces.size(), op);
        if (builder_.descriptors_taken[port.tile] >
            builder_.image.device.shape_of(port.tile).dma_descriptors)
            return;

        DescriptorWriter writer(builder_, flows_, port);
        const std::optional<std::int64_t> passes = op.integer("iter_count", 1, INT32_MAX);
        Task task{{},
                  passes && port.tile.kind == Tile::Kind::memory
                      ? static_cast<std::uint64_t>(*passes)
                      : kEndless};
        for (std::size_t buffer = 0; buffer < pool.memories.size(); ++buffer) {
            for (const Pool::Piece& piece : pieces) {
                Transfer transfer{pool.memories[buffer], pool.element_bits, piece.offset,
                                  piece.length};
                if (pieces.size() == 1) transfer.levels = fifo.ends[index].levels;
                if (sends && op.attribute("padDimensions"))
                    transfer.length = padded_size(transfer.levels);
                const std::size_t first = task.chain.size();
                task.chain.resize(first + repeats, writer.write(transfer, op));
                if (piece.full.empty()) continue;
                const std::size_t which = buffer % piece.full.size();
                const bool counts = !builder_.has_binary_locks();
                writer.add_lock(
                    task.chain[first],
                    {{(sends ? piece.full : piece.empty)[which], counts || sends ? 1 : 0}, true},
                    op);
                writer.add_lock(
                    task.chain.back(),
                    {{(sends ? piece.empty : piece.full)[which], counts || !sends ? 1 : 0}, false},
                    op);
            }
        }
        builder_.tasks_of(builder_.endpoint(port, op).agent) = {std::move(task)};
    }

    ImageBuilder& builder_;
    Flows& flows_;
    const Fifos& fifos_;
    std::map<const Fifo*, Id<Connection>> connections_;
    std::map<Tile, std::int64_t> taken_bytes_;
    std::map<std::tuple<std::string_view, Tile, bool>, std::int64_t> most_acquired_;
    std::map<std::pair<const Fifo*, std::size_t>, StreamEnd> ports_;
};

}  // namespace

bool is_about_object_fifos(const Op& op) {
    return op.name == "aie.objectfifo" || op.name == "aie.objectfifo.link" ||
           op.name == "aie.objectfifo.allocate" ||
           op.name == "aie.objectfifo.registerexternalbuffers";
}

bool lower_object_fifos(ImageBuilder& builder, Flows& flows, const Fifos& fifos) {
    const std::uint32_t before = builder.image.buffers.size();
    FifoLowering(builder, flows, fifos).run();
    return builder.image.buffers.size() > before;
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
