#include "sim/input/mlir/export/lowered_file.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "sim/input/mlir/export/fifo_text.h"
#include "sim/input/mlir/lower/dma_programs.h"

namespace aiestall::mlir {
namespace {

using Replacements = std::vector<MlirFile::Replacement>;

std::string_view end_of_text(std::string_view text) { return text.substr(text.size()); }

/// `place` is where a dictionary would stand, if `op` has none.
void set_attributes(const Op& op, std::string_view place,
                    const std::vector<std::pair<const char*, Bytes>>& values,
                    Replacements& replacements) {
    std::vector<std::string> added;
    for (const auto& [key, value] : values) {
        const std::optional<Terms> old = op.attribute(key);
        if (!old) added.push_back(fmt::format("{} = {} : i32", key, value));
        if (old && literal(old->front()) != value)
            replacements.emplace_back(old->front().text, std::to_string(value));
    }
    if (added.empty()) return;
    const Term* braces = op.attributes.empty() ? nullptr : &op.attributes.front();
    const char* form = braces == nullptr ? " {{{}}}" : braces->children.empty() ? "{}" : "{}, ";
    replacements.emplace_back(braces != nullptr ? braces->text.substr(1, 0) : place,
                              fmt::format(fmt::runtime(form), fmt::join(added, ", ")));
}

void set_addresses(const Lowering& lowering, const Image& image, Replacements& replacements) {
    constexpr Bytes kDefaultStackBytes = 1024;
    for (const auto& [op, id] : lowering.buffers) {
        const Buffer& buffer = image.buffers[id];
        if (op->name == "aie.buffer") {
            set_attributes(
                *op, end_of_text(group_in(op->head(), '(')->text),
                {{"address", buffer.address},
                 {"mem_bank", buffer.address / mlir_bank_bytes(image.device, buffer.tile)}},
                replacements);
        } else if (op->integer("stack_size", 1, INT32_MAX).value_or(kDefaultStackBytes) !=
                   buffer.bytes) {
            set_attributes(*op, op->text.substr(op->text.rfind('}') + 1, 0),
                           {{"stack_size", buffer.bytes}}, replacements);
        }
    }
}

/// Declares each tile once, at the top, since several logical ones may have become one. Returns
/// that text, and the names.
std::pair<std::string, std::map<Tile, std::string>> gather_tiles(const Lowering& lowering,
                                                                 const Image& image,
                                                                 Replacements& replacements) {
    std::map<Tile, std::string> names;
    std::map<Tile, std::string_view> attributes;
    std::map<std::string_view, std::string> renamed;
    walk(*lowering.body, [&](const Op& op) {
        const auto tile = lowering.tiles.find(&op);
        if (tile == lowering.tiles.end() || op.results.empty()) return;
        const auto [name, is_first] = names.try_emplace(tile->second, op.results.front());
        if (!is_first) renamed[op.results.front()] = name->second;
        if (!op.attributes.empty()) attributes[tile->second] = op.attributes.front().text;
        replacements.emplace_back(op.text, "");
    });
    walk(*lowering.body, [&](const Op& op) {
        walk(Terms(op.terms), [&](const Term& term) {
            if (renamed.contains(term.text))
                replacements.emplace_back(term.text, renamed.at(term.text));
        });
    });
    for (const Buffer& buffer : image.buffers)
        names.try_emplace(buffer.tile, fmt::format("%fifo.tile{}", names.size()));
    std::string text;
    for (const auto& [tile, name] : names)
        text += fmt::format("    {} = aie.tile({}, {}){}{}\n", name, tile.column, tile.written_row,
                            attributes.contains(tile) ? " " : "", attributes[tile]);
    return {text, names};
}

}  // namespace

const Op* obstacle_to_lowering(const Lowering& lowering, const Image& image) {
    std::set<std::string_view> with_chains;
    for (const auto& [op, tile] : lowering.tiles) {
        const auto is_here = [&, own = tile](const LoweredFifos::Chain& chain) {
            return chain.channel.tile == own;
        };
        if (std::ranges::any_of(lowering.fifos.chains, is_here) && !op->results.empty())
            with_chains.insert(op->results.front());
    }
    const Op* obstacle = nullptr;
    const auto look_at = [&](const Op& op, bool is_in_core) {
        const Terms tile = op.argument(0).value_or(Terms());
        const bool is_odd_fifo =
            op.name == "aie.objectfifo" &&
            (image.device.lock_kind == LockKind::binary || lowering.version.is_early ||
             op.flag("plio") || op.attribute("aie_stream") ||
             op.integer("pad_value", INT32_MIN, UINT32_MAX).value_or(0) != 0);
        const bool is_stray_use = !is_in_core && op.name.starts_with("aie.objectfifo.") &&
                                  op.name != "aie.objectfifo.link" &&
                                  op.name != "aie.objectfifo.allocate";
        if (obstacle == nullptr &&
            (is_odd_fifo || is_stray_use || op.name == "aiex.dmachannelresetfor" ||
             (is_dma_program(op) && !tile.empty() && with_chains.contains(tile.front().text))))
            obstacle = &op;
    };
    for (const Op& op : lowering.body->front().ops) {
        look_at(op, false);
        for (const Blocks& region : op.regions)
            walk(region, [&](const Op& inner) { look_at(inner, op.name == "aie.core"); });
    }
    return obstacle;
}

std::string lowered_file(const MlirFile& file, const Lowering& lowering, const Image& image) {
    Replacements replacements;
    set_addresses(lowering, image, replacements);
    const bool has_open_tiles = std::ranges::any_of(
        lowering.tiles, [](const auto& tile) { return tile.first->name != "aie.tile"; });
    if (!has_open_tiles && !lowering.has_moved_tiles && lowering.fifos.pools.empty() &&
        lowering.fifos.routes.empty())
        return file.with(std::move(replacements));

    const auto [tiles, names] = gather_tiles(lowering, image, replacements);
    FifoText fifos(lowering, image, names);
    const std::vector<Op>& ops = lowering.body->front().ops;
    replacements.emplace_back(ops.front().text.substr(0, 0),
                              fmt::format("{}\n    ", trim(tiles + fifos.declarations())));
    for (const Op& op : ops) {
        if (is_about_object_fifos(op)) replacements.emplace_back(op.text, "");
        if (op.name == "aie.core")
            fifos.lower_core(op, image.buffers[lowering.buffers.at(&op)].tile, replacements);
    }
    return file.with(std::move(replacements));
}

std::string build_command(const Lowering& lowering, const std::string& name) {
    const bool has_sequence = std::ranges::any_of(lowering.body->front().ops, [](const Op& op) {
        return op.name.ends_with(".runtimesequence");
    });
    const bool is_new = lowering.version.has_short_options;
    if (!has_sequence) return (is_new ? "aiecc " : "aiecc.py ") + name;
    return fmt::format(
        "{} --xclbin-name=final.xclbin --npu-insts-name=insts.bin {}",
        is_new ? "aiecc --get-xclbin --get-npu-insts"
               : "aiecc.py --aie-generate-xclbin --aie-generate-npu-insts --no-compile-host",
        name);
}

}  // namespace aiestall::mlir
