#include "sim/input/graph/graph_front_end.h"

#include <mutex>

#include "sim/input/common/placement_overlay.h"
#include "sim/input/graph/adf_language.h"
#include "sim/input/graph/design_tree.h"
#include "sim/input/graph/floorplan/excerpt.h"
#include "sim/input/graph/floorplan/open_tiles.h"
#include "sim/input/graph/lowering/map_design.h"
#include "sim/input/graph/vitis/placement_files.h"
#include "sim/input/graph/yaml/design_reader.h"
#include "sim/input/graph/yaml/design_writer.h"

namespace aiestall {
namespace {

/// Makes the edits that searches try by the hundred, without reading the design again.
class DesignEditor {
public:
    explicit DesignEditor(Design& design) : design_(design) {
        for (std::size_t node = 0; node < design.kernels.size(); ++node) {
            for (PortIndex port = 0; port <= design.kernels[node].function->stack_port(); ++port) {
                const Terminal terminal{Terminal::Kind::kernel, node, port};
                const Port* declared = design.port(terminal);
                if (declared == nullptr ||
                    (declared->has_memory() && declared->kind != Port::Kind::variable))
                    memories_[design.name(terminal)] = terminal;
            }
        }
        for (Net& net : design.nets) {
            branches_[{net.name, design.name(net.to)}] = &net;
            if (!design.has_dma_fifo(net)) continue;
            for (const std::string& name : design.fifo_names(net)) dma_fifos_.emplace(name, &net);
        }
    }

    /// Returns false if only its settings can make it, or say what is wrong with it.
    bool make(const Edit& change) {
        if (const auto* place = std::get_if<edit::Place>(&change)) return make(*place);
        const auto* depths = std::get_if<edit::Depths>(&change);
        return depths != nullptr && std::ranges::all_of(depths->by_queue, [&](const auto& queue) {
                   const auto branch = branches_.find({depths->connection, queue.first});
                   if (branch != branches_.end()) branch->second->fifo_depth = queue.second;
                   return branch != branches_.end();
               });
    }

private:
    bool make(const edit::Place& place) {
        if (!std::ranges::all_of(place.places,
                                 [](const RequestedPlace& one) { return one.tile && one.address; }))
            return false;
        const auto [first, last] = dma_fifos_.equal_range(place.memory);
        for (auto fifo = first; fifo != last; ++fifo)
            fifo->second->fifo_place =
                place.places.empty() ? std::nullopt : std::optional(place.places.front());
        const auto memory = memories_.find(place.memory);
        if (memory == memories_.end()) return first != last;
        std::erase_if(design_.placements,
                      [&](const Placement& given) { return given.of == memory->second; });
        if (!place.places.empty()) design_.placements.push_back({memory->second, {}, place.places});
        return true;
    }

    Design& design_;
    std::map<std::string, Terminal> memories_;
    std::multimap<std::string, Net*> dma_fifos_;
    std::map<std::pair<std::string, std::string>, Net*> branches_;
};

ImageMaker maker_of(Design given) {
    return [shared = std::make_shared<const Design>(std::move(given))](std::uint64_t iterations) {
        Design design = *shared;
        design.iterations = iterations;
        Diagnostics diagnostics;
        std::optional<Image> image;
        if (!diagnostics.attempt([&] { image = map_design(design, diagnostics); })) image.reset();
        return image;
    };
}

class GraphFrontEnd final : public FrontEnd {
public:
    explicit GraphFrontEnd(DesignSource source)
        : source_(std::move(source)), tree_(load_design_tree(source_, diagnostics_)) {}

    explicit GraphFrontEnd(Design excerpt) : design_(std::move(excerpt)) {}

    Build build(const Edits& edits) const override {
        Design edited = design();
        if (!edits.empty()) {
            DesignEditor editor(edited);
            if (!std::ranges::all_of(edits,
                                     [&](const Edit& change) { return editor.make(change); }))
                return with(edits)->build({});
        }
        Build built{.language = &adf_language(), .diagnostics = diagnostics_};
        built.image = map_as_far_as_legal(edited, built.diagnostics);
        if (!built.image.ending.input_ends || !edited.kernels.empty())
            built.with_iterations = maker_of(std::move(edited));
        return built;
    }

    std::vector<std::string> settings_for(const Edits& edits) const override {
        return adf_language().arguments(edits);
    }

    std::unique_ptr<const FrontEnd> with(const Edits& edits) const override {
        return std::make_unique<GraphFrontEnd>(source_.with(settings_for(edits)));
    }
    std::vector<Edits> floorplans(const FloorplanScope& scope) const override {
        return floorplans_for(design(), scope);
    }
    std::unique_ptr<const FrontEnd> excerpt(const std::vector<KernelId>& kernels) const override {
        std::optional<Design> part = excerpt_of(design(), kernels);
        return part ? std::make_unique<GraphFrontEnd>(std::move(*part)) : nullptr;
    }

    bool takes_placement_rules() const override { return true; }
    PlacementExport export_placement(const Image& image, const Edits& floorplan,
                                     const PlacementRules& rules) const override {
        PlacementExport exported = placement_for_vitis(design(), image, rules);
        exported.files.emplace(exported.files.begin(), "placement.yaml",
                               placement_overlay(image, adf_language().settings_of(floorplan)));
        return exported;
    }

    WrittenDesign write_design(std::ostream& out) const override {
        refuse_unless_runnable({});
        const std::scoped_lock lock(reading_);
        aiestall::write_design(out, tree_, source_.design);
        return {design().kernels.size(), design().nets.size(), diagnostics_.all()};
    }

    const Node& tree() const override {
        const std::scoped_lock lock(reading_);
        diagnostics_.throw_if_errors();
        return tree_;
    }
    std::string path() const override { return source_.design; }

private:
    void refuse_unless_runnable(const Build& /*built*/) const override {
        if (design().is_partial)
            throw InputError(tree_.where, "a map report has no streams, so it serves 'check' only",
                             "name the build's Work folder, or its compiler_report.json");
    }

    // A sweep needs only the tree, and its points may give what that lacks.
    const Design& design() const {
        const std::scoped_lock lock(reading_);
        if (!design_) design_ = read_design(tree_, diagnostics_);
        return *design_;
    }

    DesignSource source_;
    // Held while the tree is read, which notes the keys that were used. Nothing changes afterwards.
    mutable std::recursive_mutex reading_;
    mutable Diagnostics diagnostics_;
    Node tree_;
    mutable std::optional<Design> design_;
};

}  // namespace

std::unique_ptr<const FrontEnd> open_graph(const DesignSource& source) {
    return std::make_unique<GraphFrontEnd>(source);
}

}  // namespace aiestall
