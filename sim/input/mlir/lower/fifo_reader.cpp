#include "sim/input/mlir/lower/fifo_reader.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall::mlir {
namespace {

class FifoReader {
public:
    explicit FifoReader(ImageBuilder& builder) : builder_(builder) {}

    Fifos read(const std::vector<const Op*>& ops) {
        for (const Op* op : ops) {
            if (op->name == "aie.objectfifo") read_fifo(*op);
        }
        for (const Op* op : ops) {
            if (op->name == "aie.objectfifo.link") {
                read_link(*op);
            } else if (op->name != "aie.objectfifo") {
                read_memory(*op);
            }
        }
        return std::move(fifos_);
    }

private:
    [[nodiscard]] Fifo::End read_end(Terms terms, const Op& op) const {
        return {.tile = builder_.tile_in(terms, op),
                .levels = read_levels(group_in(terms, '['), op)};
    }

    void read_fifo(const Op& op) {
        const std::vector<Terms> arguments = op.arguments();
        if (arguments.size() < 3 || group_in(arguments[1], '{') == nullptr || op.symbol().empty() ||
            group_in(arguments[1], '{')->children.empty())
            op.malformed("aie.objectfifo @f(%a, {%b}, 2 : i32) : !aie.objectfifo<memref<64xi32>>");
        Fifo& fifo = fifos_.all.emplace_back(
            Fifo{&op, op.symbol(), sized_memref_in(op.types(), op), {read_end(arguments[0], op)}});
        if (!by_name_.try_emplace(fifo.name, &fifo).second)
            op.fail(fmt::format("the name '{}' is repeated", fifo.name), "give each FIFO its own");
        const Terms types = op.types();
        for (std::size_t index = 0; index < types.size(); ++index) {
            if (types[index].is_mark("->"))
                fifo.consumer_type = sized_memref_in(types.subspan(index), op);
        }
        std::set<Tile> consumers;
        for (const Terms consumer : split(group_in(arguments[1], '{')->children)) {
            if (!consumers.insert(fifo.ends.emplace_back(read_end(consumer, op)).tile).second)
                op.fail(fmt::format("{} consumes '{}' twice", tile_phrase(fifo.ends.back().tile),
                                    fifo.name),
                        "name it once");
        }
        const Term* list = group_in(arguments[2], '[');
        fifo.has_one_depth = list == nullptr;
        const std::vector<Terms> depths =
            list != nullptr ? split(list->children) : std::vector(fifo.ends.size(), arguments[2]);
        if (depths.size() != fifo.ends.size())
            op.fail(fmt::format("'{}' has {} for {}", fifo.name, counted(depths.size(), "depth"),
                                counted(fifo.ends.size(), "end")),
                    "give the producer's and then each consumer's, or one number");
        for (std::size_t index = 0; index < depths.size(); ++index)
            fifo.ends[index].depth =
                integer_in(depths[index], fifo.ends[index].tile.is_shim() ? 0 : 1,
                           limits::kFifoDepth, "a depth", op);

        if (const std::optional<Terms> padding = op.attribute("padDimensions")) {
            const Term* outer = group_in(*padding, '<');
            add_padding(fifo.ends.front().levels,
                        group_in(outer != nullptr ? Terms(outer->children) : *padding, '['), op);
        }
        if (const std::optional<std::int64_t> streams = op.integer("aie_stream", 0, 2)) {
            for (Fifo::End& end : fifo.ends)
                end.is_stream = *streams == 2 || (*streams == 0) == (&end == fifo.ends.data());
        }
        fifo.ends.front().channel = op.integer("prod_dma_channel", 0, 15);
        if (const Term* pins = group_in(op.attribute("cons_dma_channels").value_or(Terms()), '<')) {
            const std::vector<Terms> channels = split(pins->children);
            if (channels.size() + 1 != fifo.ends.size() ||
                std::ranges::any_of(channels, &Terms::empty))
                op.fail("cons_dma_channels does not have a channel for each consumer",
                        "give -1 for one that is not pinned");
            for (std::size_t index = 0; index < channels.size(); ++index) {
                const std::int64_t channel =
                    integer_in(channels[index].last(1), -1, 15, "a channel", op);
                if (channel >= 0) fifo.ends[index + 1].channel = channel;
            }
        }
        if (const Term* initial = group_in(op.types(), '['))
            fifo.initial_objects = std::ssize(split(initial->children));
    }

    [[nodiscard]] Fifo& named(std::string_view name, const Op& op) const {
        if (const auto found = by_name_.find(name); found != by_name_.end()) return *found->second;
        std::vector<std::string> names;
        for (const auto& entry : by_name_) names.emplace_back(entry.first);
        op.fail(fmt::format("unknown object FIFO '{}'", name), suggest(name, names, "FIFOs"));
    }

    void read_memory(const Op& op) {
        Fifo& fifo = named(op.symbol(), op);
        const std::vector<Terms> arguments = op.arguments();
        if (arguments.empty()) op.malformed("aie.objectfifo.allocate @f(%t)");
        const Tile tile = builder_.tile_in(arguments[0], op);
        if (op.name == "aie.objectfifo.allocate") {
            if (std::exchange(fifo.delegate, tile))
                op.fail(fmt::format("'{}' is allocated twice", fifo.name), "keep one of them");
            return;
        }
        const auto end = std::ranges::find(fifo.ends, tile, &Fifo::End::tile);
        const Term* list = arguments.size() > 1 ? group_in(arguments[1], '{') : nullptr;
        if (end == fifo.ends.end() || list == nullptr)
            op.malformed("aie.objectfifo.register_external_buffers @f(%its_shim, {%a, %b})");
        for (const Terms buffer : split(list->children))
            end->external_buffers.push_back(builder_.operand(
                buffer, builder_.names, Value::Kind::ddr, "an external buffer", op));
    }

    void read_link(const Op& op) {
        std::vector<const Term*> sides;
        for (const Term& term : op.terms) {
            if (term.is_group('[') && !term.children.empty()) sides.push_back(&term);
        }
        if (sides.size() != 2) op.malformed("aie.objectfifo.link [@a] -> [@b, @c] ([] [0, 24])");
        const auto fifos_in = [&](const Term& side) {
            std::vector<Fifo*> fifos;
            for (const Terms entry : split(side.children))
                fifos.push_back(&named(entry.empty() ? "" : entry.front().text, op));
            return fifos;
        };
        FifoLink link{&op};
        for (Fifo* fifo : fifos_in(*sides[1])) link.outputs.emplace_back(fifo, 0);
        const Tile tile = link.outputs.front().first->ends.front().tile;
        for (Fifo* fifo : fifos_in(*sides[0])) {
            const auto end = std::find_if(fifo->ends.begin() + 1, fifo->ends.end() - 1,
                                          [&](const Fifo::End& one) { return one.tile == tile; });
            link.inputs.emplace_back(fifo, end - fifo->ends.begin());
        }
        if (link.inputs.size() > 1 && link.outputs.size() > 1)
            op.fail("a link either joins or splits", "use two");
        for (const auto* side : {&link.inputs, &link.outputs}) {
            for (const auto& [fifo, index] : *side) {
                Fifo::End& end = fifo->ends[index];
                if (!end.is_linked && std::ranges::any_of(fifo->ends, &Fifo::End::is_linked))
                    builder_.diagnostics.add(
                        {.where = op.where,
                         .problem = fmt::format("'{}' is in two links, which mlir-aie refuses",
                                                fifo->name),
                         .hint = "let a core pass its objects on",
                         .severity = Severity::warning,
                         .rule = "vendor_limit",
                         .is_unbuildable = true});
                if (end.tile != tile || tile.is_shim() || end.is_stream ||
                    std::exchange(end.is_linked, true))
                    op.fail(
                        fmt::format("'{}' cannot be linked in {}", fifo->name, tile_phrase(tile)),
                        "the inputs end and the outputs start in one tile that has memory, each in "
                        "one link");
            }
        }
        read_bounds(link, op);
        fifos_.links.push_back(std::move(link));
    }

    void read_bounds(FifoLink& link, const Op& op) const {
        const bool joins = link.inputs.size() > 1;
        const std::vector<FifoLink::End>& pieces = joins ? link.inputs : link.outputs;
        const ShapedType& whole = FifoLink::type_at(link.owner());
        std::vector<const Term*> lists;
        if (const Term* brackets = group_in(op.terms, '(')) {
            for (const Term& term : brackets->children) {
                if (term.is_group('[')) lists.push_back(&term);
            }
        }
        if (lists.size() == 2 && pieces.size() > 1)
            link.bounds = read_numbers(*lists[joins ? 0 : 1], builder_.names, op);
        if (link.bounds.empty()) {
            std::int64_t start = 0;
            for (const FifoLink::End& piece : pieces)
                link.bounds.push_back(std::exchange(
                    start, start + FifoLink::type_at(piece).bytes() * 8 / whole.element_bits));
        }
        link.bounds.push_back(whole.elements());
        if (link.bounds.size() != pieces.size() + 1 ||
            std::ranges::adjacent_find(link.bounds, std::greater_equal{}) != link.bounds.end())
            op.fail(
                fmt::format("these offsets do not cut an object of {} into {}",
                            counted(whole.elements(), "element"), counted(pieces.size(), "piece")),
                "give each piece's first element, in rising order");
    }

    ImageBuilder& builder_;
    Fifos fifos_;
    std::map<std::string_view, Fifo*> by_name_;
};

}  // namespace

FifoLink::End FifoLink::owner() const {
    const bool output_is_whole =
        inputs.size() > 1 ||
        (outputs.size() == 1 && (outputs[0].first->initial_objects > 0 ||
                                 (type_at(outputs[0]).elements() > type_at(inputs[0]).elements() &&
                                  !outputs[0].first->op->attribute("padDimensions"))));
    return output_is_whole ? outputs.front() : inputs.front();
}

Fifos read_fifos(ImageBuilder& builder, const std::vector<const Op*>& ops) {
    return FifoReader(builder).read(ops);
}

}  // namespace aiestall::mlir
