#include "sim/input/mlir/mlir_front_end.h"

#include <fmt/format.h>

#include <mutex>

#include "sim/input/common/placement_overlay.h"
#include "sim/input/mlir/export/lowered_file.h"
#include "sim/input/mlir/iron_language.h"
#include "sim/input/mlir/mlir_reader.h"
#include "sim/input/mlir/placer/core_floorplans.h"
#include "sim/mapping/memory_plan.h"
#include "sim/support/text_file.h"
#include "sim/support/wording.h"

namespace aiestall::mlir {
namespace {

/// Makes the edits that a search tries by the hundred, without reading the design again. Returns
/// false if there are others, or if buffers would overlap.
bool set_addresses(Image& image, const Edits& edits) {
    std::map<std::string, BufferId> by_name;
    for (const BufferId id : image.buffers.ids()) by_name[image.name(id)] = id;
    MemoryPlan plan = MemoryPlan::as_placed(image);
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
    explicit MlirFrontEnd(DesignSource source, std::shared_ptr<const ParsedFile> parsed = {})
        : source_(std::move(source)), parsed_(std::move(parsed)) {}

    Build build(const Edits& edits) const override {
        if (const std::vector<Configuration>& all = design().configurations; !all.empty())
            throw InputError(
                all.front().where,
                "the host loads the array more than once, and this command works on one "
                "configuration",
                fmt::format(
                    "choose it with --set select.configuration=N, from 1 to {}; 'run' lists them",
                    all.size()));
        Build built{design().image, &iron_language(), diagnostics_};
        if (edits.empty() || (diagnostics_.error_count() == 0 && set_addresses(built.image, edits)))
            return built;
        return with(edits)->build({});
    }

    std::unique_ptr<const FrontEnd> with(const Edits& edits) const override {
        return std::make_unique<MlirFrontEnd>(source_.with(settings_for(edits)), parsed_);
    }

    std::vector<Edits> floorplans(const FloorplanScope& scope) const override {
        std::vector<Edits> all = other_floorplans(design().image, scope);
        all.emplace(all.begin());
        return all;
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

    std::vector<SourceLayout> layouts_for(Tile tile) const override {
        return design().reallocation.layouts_for(design().image, tile);
    }

    std::vector<Configuration> configurations() const override { return design().configurations; }
    std::unique_ptr<const FrontEnd> configured(std::size_t index) const override {
        return std::make_unique<MlirFrontEnd>(
            source_.with({design().configurations.at(index).setting}), parsed_);
    }

    PlacementExport export_placement(const Image& image, const Edits& floorplan,
                                     const PlacementRules& /*rules*/) const override {
        constexpr const char* kPlacedFile = "placed.mlir";
        const Lowering& lowering = design().lowering;
        PlacementExport exported{
            {{"placement.yaml", placement_overlay(image, iron_language().settings_of(floorplan))}}};
        if (const Op* obstacle = obstacle_to_lowering(lowering, image)) {
            exported.warnings.push_back(
                {obstacle->where,
                 fmt::format("only mlir-aie can lower the FIFOs of a design with this '{}', so "
                             "'place' writes no {}",
                             obstacle->spelling, kPlacedFile),
                 "give it the build's .prj folder, or the input_with_addresses.mlir there",
                 Severity::warning, "needs_lowered_file"});
            return exported;
        }
        exported.files.emplace(exported.files.begin(), kPlacedFile,
                               lowered_file(parsed().file, lowering, image));
        exported.build_command = build_command(lowering, kPlacedFile);
        return exported;
    }

    WrittenDesign write_design(std::ostream& /*out*/) const override {
        throw InputError(Location::of_file(source_.design),
                         "this command needs a graph of kernels and nets, and MLIR has none",
                         "change an MLIR design with an overlay; see docs/mlir.md");
    }

    const Node& tree() const override {
        const std::scoped_lock lock(reading_);
        Diagnostics faults;
        if (!tree_) tree_ = load_overlays(source_, parsed().file.location(), faults);
        faults.throw_if_errors();
        return *tree_;
    }
    std::vector<std::string> texts_beside_tree() const override {
        return {parsed().file.text(), std::to_string(source_.file_case)};
    }
    std::string path() const override { return file_of(source_.design); }

private:
    void refuse_unless_runnable(const Build& built) const override {
        const Image& image = built.image;
        if (built.diagnostics.error_count() == 0 && image.cores.empty() && image.channels.empty() &&
            image.io_ports.empty())
            throw InputError(parsed().file.location(),
                             "there is nothing to simulate: no core, and no DMA channel",
                             "'check' shows where the buffers lie");
    }

    const MlirDesign& design() const {
        const std::scoped_lock lock(reading_);
        if (!design_) design_ = read_mlir(parsed(), source_, diagnostics_);
        return *design_;
    }
    const ParsedFile& parsed() const {
        const std::scoped_lock lock(reading_);
        if (!parsed_) parsed_ = std::make_shared<const ParsedFile>(source_);
        return *parsed_;
    }

    DesignSource source_;
    mutable std::recursive_mutex reading_;  // Each of the rest is made under it, and then stays.
    mutable std::shared_ptr<const ParsedFile> parsed_;
    mutable Diagnostics diagnostics_;
    mutable std::optional<Node> tree_;
    mutable std::optional<MlirDesign> design_;
};

}  // namespace

std::unique_ptr<const FrontEnd> open_design(const DesignSource& source) {
    return std::make_unique<MlirFrontEnd>(source);
}

}  // namespace aiestall::mlir
