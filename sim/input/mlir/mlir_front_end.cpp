#include "sim/input/mlir/mlir_front_end.h"

#include "sim/input/common/placement_overlay.h"
#include "sim/input/mlir/iron_language.h"
#include "sim/input/mlir/lower/allocator.h"
#include "sim/input/mlir/mlir_reader.h"
#include "sim/mapping/floorplan.h"
#include "sim/support/text_file.h"
#include "sim/support/wording.h"

namespace aiestall::mlir {
namespace {

/// Makes the edits that a search tries by the hundred, without reading the design again. Returns
/// false if there are others, or if buffers would overlap.
bool set_addresses(Image& image, const Edits& edits) {
    std::map<std::string, BufferId> by_name;
    for (const BufferId id : image.buffers.ids()) by_name[image.name(id)] = id;
    Floorplan plan = Floorplan::as_placed(image);
    std::set<BufferId> moved;
    const bool are_addresses = std::ranges::all_of(edits, [&](const Edit& change) {
        const auto* place = std::get_if<edit::Place>(&change);
        if (place == nullptr || place->places.size() != 1 || !place->places.front().address ||
            !by_name.contains(place->memory))
            return false;
        const BufferId id = *moved.insert(by_name.at(place->memory)).first;
        Buffer& buffer = image.buffers[id];
        plan.vacate(id);
        buffer.requested.address = buffer.address = *place->places.front().address;
        return image.sets[buffer.set].is_movable() && place->places.front().tile == buffer.tile;
    });
    return are_addresses && std::ranges::all_of(moved, [&](BufferId id) {
               const Buffer& buffer = image.buffers[id];
               const bool is_free = plan.is_free(buffer.tile, buffer.address, buffer.bytes);
               plan.occupy(id, {buffer.tile, buffer.address});
               return is_free;
           });
}

class MlirFrontEnd final : public FrontEnd {
public:
    explicit MlirFrontEnd(DesignSource source) : source_(std::move(source)) {}

    Build build(const Edits& edits) const override {
        Build built{design().image, &iron_language(), diagnostics_};
        if (edits.empty() || (diagnostics_.error_count() == 0 && set_addresses(built.image, edits)))
            return built;
        return MlirFrontEnd(source_.with(settings_for(edits))).build({});
    }

    std::vector<std::string> settings_for(const Edits& edits) const override {
        Edits in_own_numbers = edits;
        const Device& device = design().image.device;
        for (Edit& change : in_own_numbers) {
            if (auto* move = std::get_if<edit::MoveKernel>(&change))
                move->tile = device.tile_at(move->tile.column, device.level_of(move->tile));
        }
        return iron_language().arguments(in_own_numbers);
    }

    PlacementExport export_placement(const Image& image) const override {
        PlacementExport exported{{{"placement.yaml", placement_overlay(image)}}};
        if (!design().has_fifo_buffers && !design().has_moved_tiles) {
            exported.files.emplace(exported.files.begin(), "placed.mlir",
                                   design().file.with_addresses(image));
            return exported;
        }
        exported.warnings.push_back(
            {design().file.location(),
             fmt::format("these buffers {}, so 'place' lists their addresses, and needs the "
                         "lowered file to write them",
                         design().has_fifo_buffers ? "come from object FIFOs"
                                                   : "lie in tiles that an overlay has moved"),
             "give it the build's .prj folder, or the input_with_addresses.mlir there",
             Severity::warning, "needs_lowered_file"});
        exported.addresses.push_back({"buffer", "tile", "line", "address", "mem_bank"});
        for (const Buffer& buffer : image.buffers) {
            if (image.sets[buffer.set].kind == BufferSet::Kind::system) continue;
            exported.addresses.push_back(
                {image.name(buffer.label), tile_text(buffer.tile),
                 std::to_string(image.labels[buffer.label].where.line),
                 std::to_string(buffer.address),
                 std::to_string(buffer.address / mlir_bank_bytes(image.device, buffer.tile))});
        }
        return exported;
    }

    WrittenDesign write_design(std::ostream& /*out*/) const override {
        throw InputError(Location::of_file(source_.design),
                         "this command needs a graph of kernels and nets, and MLIR has none",
                         "change an MLIR design with an overlay; see docs/mlir.md");
    }

    const Node& tree() const override {
        Diagnostics faults;
        if (!tree_) tree_ = read_overlays(source_, faults);
        faults.throw_if_errors();
        return *tree_;
    }
    std::vector<std::string> texts_beside_tree() const override {
        return {read_text_file(path()), std::to_string(source_.file_case)};
    }
    std::string path() const override { return file_of(source_.design); }

private:
    void refuse_unless_runnable(const Build& built) const override {
        const Image& image = built.image;
        if (built.diagnostics.error_count() == 0 && image.cores.empty() && image.channels.empty() &&
            image.io_ports.empty())
            throw InputError(design().file.location(),
                             "there is nothing to simulate: no core, and no DMA channel",
                             "'check' shows where the buffers lie");
    }

    const MlirDesign& design() const {
        if (!design_) design_ = read_mlir(source_, diagnostics_);
        return *design_;
    }

    DesignSource source_;
    mutable Diagnostics diagnostics_;
    mutable std::optional<Node> tree_;
    mutable std::optional<MlirDesign> design_;
};

}  // namespace

std::unique_ptr<const FrontEnd> open_design(const DesignSource& source) {
    return std::make_unique<MlirFrontEnd>(source);
}

}  // namespace aiestall::mlir
