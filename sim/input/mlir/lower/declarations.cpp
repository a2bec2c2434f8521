#include "sim/input/mlir/lower/declarations.h"

#include "sim/input/mlir/lower/transfer.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/mlir/evaluate/arithmetic.h"

namespace aiestall::mlir {
namespace {

class Declarations {
public:
    explicit Declarations(ImageBuilder& builder) : builder_(builder), image_(builder.image) {}

    void read(const Blocks& device) {
        each(device, [&](const Op& op) {
            if (is_tile(op)) read_tile(op);
            if (op.name == "func.func") builder_.functions[op.symbol()] = &op;
            if (is_arithmetic(op))
                builder_.names.define(op, {calculate(op, builder_.names, one_pass())});
        });
        builder_.diagnostics.throw_if_errors();
        each(device, [&](const Op& op) {
            if (op.name == "aie.core") read_core(op);
            if (op.name == "aie.shimdmaallocation") read_allocation(op);
            declare(op, false);
            if (builder_.declared.contains(&op))
                builder_.names.define(op, {builder_.declared.at(&op)});
            for (const Blocks& region : op.regions)
                walk(region, [&](const Op& inner) { declare(inner, op.name == "aie.core"); });
        });
    }

private:
    template <class Visit>
    void each(const Blocks& device, const Visit& visit) {
        for (const Block& block : device) {
            for (const Op& op : block.ops) builder_.diagnostics.attempt([&] { visit(op); });
        }
    }

    [[nodiscard]] Tile written_tile_of(const Op& op) const {
        if (builder_.placed_tiles.contains(&op)) return builder_.placed_tiles.at(&op);
        const std::vector<Terms> arguments = op.arguments();
        if (arguments.size() != 2) op.malformed("%t = aie.tile(0, 2)");
        const std::int64_t column = integer_in(arguments[0], 0, INT16_MAX, "a column", op);
        const std::int64_t level = integer_in(arguments[1], 0, INT16_MAX, "a row", op);
        const Device& device = image_.device;
        const unsigned top = device.memory_tile_rows + device.rows;
        if (column >= builder_.image.usable_columns() || level > top)
            op.fail(fmt::format("aie.tile({}, {}) is off the array", column, level),
                    fmt::format("this device has the columns 0 to {} and the rows 0 to {}",
                                builder_.image.usable_columns() - 1, top));
        return device.tile_at(static_cast<int>(column), static_cast<int>(level));
    }

    void read_tile(const Op& op) {
        Tile tile = written_tile_of(op);
        if (const auto moved = builder_.moved_tiles.find(tile); moved != builder_.moved_tiles.end())
            tile = moved->second;
        if (std::ranges::any_of(op.arguments(),
                                [](Terms number) { return number.front().text == "?"; }))
            image_.chosen.tiles.emplace_back(builder_.add_label(op.results.front(), op), tile);
        // mlir-aie puts the tiles that it has placed at the top.
        if (op.name == "aie.tile") last_tile_line_ = op.where.line;
        builder_.names.define(op, {{.kind = Value::Kind::tile,
                                    .index = static_cast<std::uint32_t>(tile.column),
                                    .turn = tile.written_row}});
        const std::optional<Terms> scheme = op.attribute("allocation_scheme");
        if (!scheme || scheme->empty()) return;
        const bool by_bank = scheme->front().is_word("bank-aware");
        if (!by_bank && !scheme->front().is_word("basic-sequential"))
            op.fail(fmt::format("unknown allocation scheme '{}'", scheme->front().text),
                    "it is bank-aware or basic-sequential");
        builder_.allocation.by_tile[tile] =
            by_bank ? MlirScheme::bank_aware : MlirScheme::sequential;
    }

    [[nodiscard]] Tile own_tile(const Op& op, std::string_view example) const {
        const std::vector<Terms> arguments = op.arguments();
        if (arguments.empty()) op.malformed(example);
        return builder_.tile_in(arguments.front(), op);
    }

    void read_core(const Op& op) {
        const Tile tile = own_tile(op, "aie.core(%t) { ... }");
        if (op.regions.size() != 1) op.malformed("aie.core(%t) { ... }");
        if (!tile.is_compute() || builder_.cores.contains(tile))
            op.fail(fmt::format("{} has no {}core", tile_phrase(tile),
                                tile.is_compute() ? "second " : ""),
                    "each compute tile has one");
        if (op.attribute("stackSize"))
            builder_.diagnostics.warn(op.where, "skipped",
                                      "stackSize has no effect, here or in mlir-aie",
                                      "the attribute is stack_size");
        if (op.attribute("elf_file") && op.regions.front().front().ops.size() <= 1)
            builder_.omit(op, "this core's program is only in its elf_file",
                          "give the design with the core's body", Omission::Matters::in_a_hang);
        const CoreId core = builder_.cores[tile] = image_.cores.add({tile});
        const BufferId id =
            builder_.add_buffer(builder_.name_of(tile) + ".stack", tile,
                                op.integer("stack_size", 1, INT32_MAX).value_or(1024), op);
        Buffer& stack = image_.buffers[id];
        stack.requested.address = op.integer("stack_address", 0, INT32_MAX)
                                      .value_or(op.integer("stack_bank", 0, 3).value_or(0) *
                                                mlir_bank_bytes(image_.device, tile));
        image_.sets[stack.set].kind = BufferSet::Kind::system;
        image_.sets[stack.set].homes.clear();
        image_.regions[builder_.region_of(id)].kind = Region::Kind::stack;
        image_.labels[stack.label].owner = builder_.name_of(tile);
        builder_.bodies_and_stacks[core] = {&op, id};
    }

    void read_allocation(const Op& op) {
        const std::vector<Terms> arguments = op.arguments();
        if (arguments.size() < 3 || std::ranges::any_of(arguments, &Terms::empty))
            op.malformed("aie.shim_dma_allocation @in(%shim, MM2S, 0)");
        const bool names_tile = arguments[0].front().kind == Term::Kind::value;
        const std::size_t way = names_tile ? 1 : 0;
        Tile tile =
            names_tile
                ? builder_.tile_in(arguments[0], op)
                : image_.device.tile_at(
                      static_cast<int>(integer_in(
                          arguments[2], 0, builder_.image.usable_columns() - 1, "a column", op)),
                      0);
        if (!names_tile && builder_.moved_tiles.contains(tile))
            tile = builder_.moved_tiles.at(tile);
        if (!tile.is_shim())
            op.fail(fmt::format("{} is no shim", tile_phrase(tile)), "shims are in row 0");
        builder_.shim_channels[std::string(op.symbol())] =
            dma_end(tile, arguments[way], arguments[way + 1], op);
        if (const std::optional<unsigned> id = find_packet_id(op.terms, op))
            builder_.shim_packet_ids[std::string(op.symbol())] = *id;
    }

    void declare(const Op& op, bool in_core) {
        if (op.name == "aie.buffer") {
            builder_.declared[&op] = {.kind = Value::Kind::buffer,
                                      .index = read_buffer(op, in_core).index};
        } else if (op.name == "aie.lock") {
            builder_.declared[&op] = {.kind = Value::Kind::lock, .index = read_lock(op).index};
        } else if (op.name == "aie.externalbuffer") {
            builder_.declared[&op] = builder_.add_ddr_buffer(memref_in(op.terms, op));
            builder_.symbols.try_emplace(std::string(op.symbol()), builder_.declared[&op]);
        }
    }

    BufferId read_buffer(const Op& op, bool in_core) {
        const Tile tile = own_tile(op, "%b = aie.buffer(%t) : memref<64xi32>");
        const ShapedType type = sized_memref_in(op.types(), op);
        const std::string name = op.symbol().empty() ? fmt::format("_anonymous{}", anonymous_++)
                                                     : std::string(op.symbol());
        const BufferId id = builder_.add_buffer(name, tile, type.bytes(), op);
        if (op.where.line < last_tile_line_) builder_.allocation.among_tiles.insert(id);
        Buffer& buffer = image_.buffers[id];
        buffer.requested.address = op.integer("address", 0, INT32_MAX);
        buffer.requested.bank = op.integer("mem_bank", 0, INT32_MAX);
        if (!op.flag("aligned", true)) builder_.allocation.unaligned.insert(id);
        // The address spaces 5 to 8 demand a bank, and 9 to 14 one of two; the lower one serves.
        constexpr std::array<unsigned, 10> kDemandedBanks{0, 1, 2, 3, 0, 0, 0, 1, 1, 2};
        if (type.space >= 5 && type.space <= 14 && tile.is_compute()) {
            if (!buffer.requested.bank && !buffer.requested.address)
                buffer.requested.bank = kDemandedBanks[type.space - 5];
            image_.sets[buffer.set].homes.clear();
        }
        const std::optional<Terms> initial =
            after(op.attribute("initial_value").value_or(op.types()), "dense");
        if (initial && !initial->empty()) read_initial_value(id, type, initial->front());
        if (in_core && !initial)
            builder_.diagnostics.add(
                {op.where,
                 fmt::format("'{}' is declared inside a core, and has no initial value", name),
                 "declare it before the core",
                 Severity::error,
                 "uninitialised",
                 {name}});
        return id;
    }

    void read_initial_value(BufferId id, const ShapedType& type, const Term& brackets) {
        if (type.bytes() > kMostKnownBytes) return;
        Values elements;
        walk(Terms(brackets.children), [&](const Term& term) {
            const std::optional<std::int64_t> number = literal(term);
            if (term.kind != Term::Kind::mark && term.kind != Term::Kind::group)
                elements.push_back(number ? Value::of(*number) : Value{});
        });
        for (std::int64_t index = 0; index < type.elements(); ++index) {
            const std::size_t which = elements.size() == 1 ? 0 : index;
            if (which < elements.size() && elements[which].is_number())
                builder_.first_cells[{Value::Kind::buffer, id.index, type.bytes_of(index)}] =
                    elements[which];
        }
    }

    LockId read_lock(const Op& op) {
        const Tile tile = own_tile(op, "%l = aie.lock(%t, 0) {init = 1 : i32}");
        const std::string name = !op.symbol().empty() ? std::string(op.symbol())
                                 : op.results.empty() ? "lock"
                                                      : op.results.front();
        const LockId id = builder_.add_lock(
            name, tile, static_cast<int>(op.integer("init", 0, INT32_MAX).value_or(0)), op);
        if (op.arguments().size() < 2) return id;
        const std::int64_t number =
            integer_in(op.arguments()[1], 0, INT32_MAX, "a lock's number", op);
        const unsigned locks = image_.device.shape_of(tile).locks;
        const auto [owner, is_free] = builder_.lock_numbers.try_emplace({tile, number}, id);
        if (!is_free || number >= locks) {
            builder_.finding(
                op.where, "locks",
                fmt::format(
                    "lock {} of {} {}", number, tile_phrase(tile),
                    is_free
                        ? "does not exist"
                        : fmt::format("is taken, in line {}",
                                      image_.labels[image_.locks[owner->second].label].where.line)),
                fmt::format("give a free number from 0 to {}, or none", locks - 1));
        }
        return id;
    }

    ImageBuilder& builder_;
    Image& image_;
    std::size_t anonymous_ = 0;
    int last_tile_line_ = 0;
};

}  // namespace

void read_declarations(ImageBuilder& builder, const Blocks& device) {
    Declarations(builder).read(device);
}

bool is_tile(const Op& op) { return op.name == "aie.tile" || op.name == "aie.logicaltile"; }

bool is_declaration(const Op& op) {
    const auto names = {"aie.buffer", "aie.lock",  "aie.externalbuffer",
                        "aie.core",   "func.func", "aie.shimdmaallocation"};
    return is_tile(op) || is_arithmetic(op) || std::ranges::count(names, op.name) > 0;
}

bool bind_declaration(const ImageBuilder& builder, const Op& op, Names& scope) {
    if (const auto found = builder.declared.find(&op); found != builder.declared.end()) {
        scope.define(op, {found->second});
    } else if (op.name == "aie.getbuffer") {
        scope.define(op, {builder.operand(op.terms, scope, Value::Kind::buffer, "a buffer", op)});
    } else {
        return false;
    }
    return true;
}

void number_locks(ImageBuilder& builder) {
    std::set<LockId> numbered;
    for (const auto& entry : builder.lock_numbers) numbered.insert(entry.second);
    std::map<Tile, std::int64_t> next;
    for (const LockId id : builder.image.locks.ids()) {
        if (numbered.contains(id)) continue;
        const Lock& lock = builder.image.locks[id];
        std::int64_t& number = next[lock.tile];
        while (!builder.lock_numbers.try_emplace({lock.tile, number}, id).second) ++number;
        if (number != builder.image.device.shape_of(lock.tile).locks) continue;
        builder.finding(builder.image.labels[lock.label].where, "locks",
                        fmt::format("too many locks in {}: it has {}, and none is left for '{}'",
                                    tile_phrase(lock.tile), number, builder.image.name(lock.label)),
                        "use fewer FIFOs in that tile, or fewer pieces in its links");
    }
}

}  // namespace aiestall::mlir
