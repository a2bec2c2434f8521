#include "sim/input/mlir/export/fifo_text.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace aiestall::mlir {
namespace {

const std::string kInCore(8, ' ');

/// The `memref<...>` of a FIFO's objects at its producer, or at a consumer.
std::string object_type(const Op& fifo, bool is_consumers) {
    std::vector<std::string> types;
    for (const Term& term : fifo.types()) {
        if (!term.is_group('<') || term.children.size() != 2 ||
            !term.children.front().is_word("memref"))
            continue;
        types.push_back(fmt::format("memref{}", term.children.back().text));
    }
    if (types.empty())
        fifo.malformed("aie.objectfifo @f(%a, {%b}, 2 : i32) : !aie.objectfifo<memref<64xi32>>");
    return is_consumers ? types.back() : types.front();
}

const char* direction_of(const StreamEnd& end) { return end.is_source ? "MM2S" : "S2MM"; }

template <class Spell>
std::string list_of(const std::vector<Transfer::Level>& levels, Spell spell) {
    std::vector<std::string> entries;
    std::ranges::transform(levels, std::back_inserter(entries), spell);
    return fmt::format("[{}]", fmt::join(entries, ", "));
}

}  // namespace

std::string FifoText::name_of(BufferId buffer) {
    return fmt::format("%fifo.buffer{}", buffer.index);
}
std::string FifoText::name_of(LockId lock) { return fmt::format("%fifo.lock{}", lock.index); }
std::string FifoText::new_name() { return fmt::format("%fifo.v{}", names_++); }

std::string FifoText::use_lock(LockId lock, const char* action, std::int64_t count,
                               const std::string& indent) {
    if (!lowering_.version.has_lock_operands)
        return fmt::format("{}aie.use_lock({}, {}, {})\n", indent, name_of(lock), action, count);
    return fmt::format("{0}{1} = arith.constant {2} : i32\n{0}aie.use_lock({3}, {4}, {1})\n",
                       indent, new_name(), count, name_of(lock), action);
}

std::string FifoText::buffers_of(const LoweredFifos::Pool& pool) {
    const Term* initial = pool.is_consumers ? nullptr : group_in(pool.fifo->types(), '[');
    const std::vector<Terms> values =
        split(initial != nullptr ? Terms(initial->children) : Terms());
    std::string text;
    for (std::size_t index = 0; index < pool.memories.size(); ++index) {
        const BufferId id{pool.memories[index].index};
        const Buffer& buffer = image_.buffers[id];
        const Term* value = index < values.size() ? group_in(values[index], '<') : nullptr;
        text += fmt::format(
            "    {} = aie.buffer({}) {{address = {} : i32, mem_bank = {} : i32, sym_name = "
            "\"{}\"}} : {}{}\n",
            name_of(id), tiles_.at(buffer.tile), buffer.address,
            buffer.address / mlir_bank_bytes(image_.device, buffer.tile), image_.name(id),
            types_[id] = object_type(*pool.fifo, pool.is_consumers),
            value != nullptr ? fmt::format(" = dense{}", value->text) : "");
    }
    for (const LoweredFifos::Pool::Piece& piece : pool.pieces) {
        for (const auto* locks : {&piece.empty, &piece.full}) {
            for (const LockId id : *locks) {
                const Lock& lock = image_.locks[id];
                text += fmt::format(
                    "    {} = aie.lock({}, {}) {{init = {} : i32, sym_name = \"{}\"}}\n",
                    name_of(id), tiles_.at(lock.tile), lowering_.lock_numbers.at(id), lock.initial,
                    image_.name(lock.label));
            }
        }
    }
    return text;
}

std::string FifoText::descriptor(const LoweredFifos::Bd& bd) {
    using Level = Transfer::Level;
    const Transfer& transfer = bd.transfer;
    const bool has_names = lowering_.version.names_bd_operands;
    std::string operands =
        fmt::format(fmt::runtime(has_names ? " offset = {} len = {}" : ", {}, {}"), transfer.offset,
                    transfer.length);
    if (!transfer.levels.empty() && has_names)
        operands += " sizes = " +
                    list_of(transfer.levels,
                            [](const Level& level) { return std::to_string(level.size); }) +
                    " strides = " + list_of(transfer.levels, [](const Level& level) {
                        return std::to_string(level.stride);
                    });
    if (!transfer.levels.empty() && !has_names)
        operands += ", " + list_of(transfer.levels, [](const Level& level) {
                        return fmt::format("<size = {}, stride = {}>", level.size, level.stride);
                    });
    if (std::ranges::any_of(transfer.levels,
                            [](const Level& level) { return level.before + level.after > 0; }))
        operands += (has_names ? " pad " : ", ") + list_of(transfer.levels, [](const Level& level) {
                        return fmt::format("<const_pad_before = {}, const_pad_after = {}>",
                                           level.before, level.after);
                    });
    const std::string indent(6, ' ');
    const BufferId buffer{transfer.memory.index};
    std::string text =
        bd.acquire ? use_lock(bd.acquire->lock, "AcquireGreaterEqual", bd.acquire->value, indent)
                   : "";
    text += fmt::format("{}aie.dma_bd({} : {}{})\n", indent, name_of(buffer), types_.at(buffer),
                        operands);
    return bd.release ? text + use_lock(bd.release->lock, "Release", bd.release->value, indent)
                      : text;
}

std::string FifoText::dma_program(Tile tile,
                                  const std::vector<const LoweredFifos::Chain*>& chains) {
    std::string text = fmt::format("    {} = aie.{}({}) {{\n", new_name(),
                                   tile.is_compute() ? "mem" : "memtile_dma", tiles_.at(tile));
    for (std::size_t number = 0; number < chains.size(); ++number) {
        const LoweredFifos::Chain& chain = *chains[number];
        const bool loops = chain.passes == kEndless;
        text += fmt::format(
            "      {} = aie.dma_start({}, {}, ^bd{}_0, ^next{}{})\n", new_name(),
            direction_of(chain.channel), chain.channel.number, number, number,
            loops || chain.passes == 1 ? "" : fmt::format(", repeat_count = {}", chain.passes - 1));
        for (std::size_t index = 0; index < chain.bds.size(); ++index)
            text += fmt::format("    ^bd{0}_{1}:\n{2}      aie.next_bd ^bd{0}_{3}\n", number, index,
                                descriptor(chain.bds[index]),
                                loops ? (index + 1) % chain.bds.size() : index + 1);
        if (!loops) text += fmt::format("    ^bd{}_{}:\n      aie.end\n", number, chain.bds.size());
        text += fmt::format("    ^next{}:\n", number);
    }
    return text + "      aie.end\n    }\n";
}

std::string FifoText::declarations() {
    std::string text;
    for (const LoweredFifos::Pool& pool : lowering_.fifos.pools) text += buffers_of(pool);
    for (const LoweredFifos::Route& route : lowering_.fifos.routes) {
        const StreamEnd& source = route.ends.front();
        for (const StreamEnd& end : route.ends) {
            if (!end.is_source)
                text += fmt::format("    aie.flow({}, DMA : {}, {}, DMA : {})\n",
                                    tiles_.at(source.tile), source.number, tiles_.at(end.tile),
                                    end.number);
            if (end.tile.is_shim())
                text += fmt::format("    aie.shim_dma_allocation @\"{}\"({}, {}, {})\n", route.fifo,
                                    tiles_.at(end.tile), direction_of(end), end.number);
        }
    }
    std::map<Tile, std::vector<const LoweredFifos::Chain*>> chains;
    for (const LoweredFifos::Chain& chain : lowering_.fifos.chains)
        chains[chain.channel.tile].push_back(&chain);
    for (const auto& [tile, own] : chains) text += dma_program(tile, own);
    return text;
}

std::string FifoText::acquire(std::uint32_t end, std::int64_t count, const std::string& turn) {
    const FifoEnd& fifo = lowering_.fifo_ends[end];
    const auto load = [&](const std::string& result, const char* counter) {
        return fmt::format(
            "{0}{1} = memref.load %fifo.{2}{3}[] : memref<i32>\n{0}{4} = arith.index_cast {1} : "
            "i32 to index\n",
            kInCore, new_name(), counter, end, result);
    };
    std::string text = load(turn, "turn");
    if (fifo.acquired.empty()) return text;
    const std::string held = new_name();
    text += load(held, "held");
    text += fmt::format("{}scf.index_switch {}\n", kInCore, held);
    for (std::int64_t before = 0; before < count; ++before)
        text += fmt::format(
            "{0}case {1} {{\n{2}{0}  {3} = arith.constant {4} : i32\n{0}  memref.store {3}, "
            "%fifo.held{5}[] : memref<i32>\n{0}  scf.yield\n{0}}}\n",
            kInCore, before,
            use_lock(fifo.acquired.front(), "AcquireGreaterEqual",
                     (count - before) * fifo.lock_count, kInCore + "  "),
            fmt::format("{}.{}", held, before), count, end);
    return text + fmt::format("{0}default {{\n{0}  scf.yield\n{0}}}\n", kInCore);
}

std::string FifoText::release(std::uint32_t end, std::int64_t count) {
    const FifoEnd& fifo = lowering_.fifo_ends[end];
    const std::string name = new_name();
    const std::string text = fifo.released.empty() ? ""
                                                   : use_lock(fifo.released.front(), "Release",
                                                              count * fifo.lock_count, kInCore);
    return text + fmt::format(
                      "{0}{1}.count = arith.constant {2} : i32\n"
                      "{0}{1}.depth = arith.constant {3} : i32\n"
                      "{0}{1}.held = memref.load %fifo.held{4}[] : memref<i32>\n"
                      "{0}{1}.less = arith.subi {1}.held, {1}.count : i32\n"
                      "{0}{1}.left = arith.maxsi {1}.less, %fifo.zero : i32\n"
                      "{0}memref.store {1}.left, %fifo.held{4}[] : memref<i32>\n"
                      "{0}{1}.turn = memref.load %fifo.turn{4}[] : memref<i32>\n"
                      "{0}{1}.sum = arith.addi {1}.turn, {1}.count : i32\n"
                      "{0}{1}.wraps = arith.cmpi sge, {1}.sum, {1}.depth : i32\n"
                      "{0}{1}.wrapped = arith.subi {1}.sum, {1}.depth : i32\n"
                      "{0}{1}.next = arith.select {1}.wraps, {1}.wrapped, {1}.sum : i32\n"
                      "{0}memref.store {1}.next, %fifo.turn{4}[] : memref<i32>\n",
                      kInCore, name, count, fifo.buffers.size(), end);
}

std::string FifoText::objects(const Op& op, std::uint32_t end, const std::string& turn,
                              std::int64_t first, std::size_t count) const {
    const std::vector<BufferId>& buffers = lowering_.fifo_ends[end].buffers;
    const std::string types =
        fmt::format("{}", fmt::join(std::vector(count, types_.at(buffers.front())), ", "));
    std::string text = fmt::format("{}{}= scf.index_switch {} -> {}\n", kInCore,
                                   op.text.substr(0, op.text.find('=')), turn, types);
    for (std::size_t oldest = 1; oldest <= buffers.size(); ++oldest) {
        std::vector<std::string> names(count);
        for (std::size_t index = 0; index < count; ++index)
            names[index] = name_of(buffers[(oldest + first + index) % buffers.size()]);
        text += fmt::format("{0}{1} {{\n{0}  scf.yield {2} : {3}\n{0}}}\n", kInCore,
                            oldest < buffers.size() ? fmt::format("case {}", oldest) : "default",
                            fmt::join(names, ", "), types);
    }
    return text;
}

void FifoText::lower_core(const Op& core, Tile tile,
                          std::vector<MlirFile::Replacement>& replacements) {
    std::set<std::uint32_t> ends;
    std::map<std::string_view, std::pair<std::uint32_t, std::string>>
        subviews;  // Its end, and its turn.
    std::vector<MlirFile::Replacement> own;
    walk(core.regions.front(), [&](const Op& op) {
        if (!op.name.starts_with("aie.objectfifo.")) return;
        std::string text;
        if (op.name == "aie.objectfifo.subview.access") {
            const auto subview = subviews.find(op.terms.empty() ? "" : op.terms.front().text);
            const Term* index = group_in(op.head(), '[');
            if (subview == subviews.end() || index == nullptr)
                op.malformed("aie.objectfifo.subview.access %acquired[0]");
            text = objects(op, subview->second.first, subview->second.second,
                           integer_in(index->children, 0, limits::kFifoDepth, "an index", op), 1);
        } else {
            const FifoUse use = read_fifo_use(op);
            const auto number = lowering_.fifo_end_numbers.find({use.fifo, tile, use.produces});
            if (number == lowering_.fifo_end_numbers.end())
                op.fail(fmt::format("this core is no such end of '{}'", use.fifo),
                        "check the name and the port");
            const std::uint32_t end = *ends.insert(number->second).first;
            const std::string turn = new_name();
            text = op.name.ends_with("release") ? release(end, use.count)
                                                : acquire(end, use.count, turn);
            const bool is_subview = first_of(op.types(), Term::Kind::alias) != nullptr;
            if (!op.results.empty() && is_subview) subviews[op.results.front()] = {end, turn};
            if (!op.results.empty() && !is_subview)
                text += objects(op, end, turn, 0, op.results.size());
        }
        own.emplace_back(op.text, trim(text));
    });
    if (ends.empty()) return;
    std::string counters = "%fifo.zero = arith.constant 0 : i32\n      ";
    for (const std::uint32_t end : ends) {
        for (const char* counter : {"held", "turn"})
            counters += fmt::format(
                "%fifo.{0}{1} = memref.alloca() : memref<i32>\n      memref.store %fifo.zero, "
                "%fifo.{0}{1}[] : memref<i32>\n      ",
                counter, end);
    }
    replacements.emplace_back(core.regions.front().front().ops.front().text.substr(0, 0), counters);
    std::ranges::move(own, std::back_inserter(replacements));
}

}  // namespace aiestall::mlir
