#include "sim/input/snapshot_front_end.h"

#include "sim/support/file_snapshot.h"

namespace aiestall {
namespace {

using Files = std::shared_ptr<FileSnapshot>;

template <class Work>
auto reading(const Files& files, const Work& work) {
    const FileSnapshot::Use use(files.get());
    return work();
}

class SnapshotFrontEnd final : public FrontEnd {
public:
    SnapshotFrontEnd(Files files, std::unique_ptr<const FrontEnd> design)
        : files_(std::move(files)), design_(std::move(design)) {}

    [[nodiscard]] Build build(const Edits& edits) const override {
        Build built = reading(files_, [&] { return design_->build(edits); });
        if (built.with_iterations)
            built.with_iterations = [files = files_,
                                     make = std::move(built.with_iterations)](std::uint64_t count) {
                return reading(files, [&] { return make(count); });
            };
        return built;
    }
    [[nodiscard]] std::vector<std::string> settings_for(const Edits& edits) const override {
        return reading(files_, [&] { return design_->settings_for(edits); });
    }
    [[nodiscard]] std::vector<SourceLayout> layouts_for(Tile tile) const override {
        return reading(files_, [&] { return design_->layouts_for(tile); });
    }
    [[nodiscard]] std::vector<Configuration> configurations() const override {
        return reading(files_, [&] { return design_->configurations(); });
    }
    [[nodiscard]] std::unique_ptr<const FrontEnd> configured(std::size_t index) const override {
        return open_on_snapshot(files_, [&] { return design_->configured(index); });
    }
    [[nodiscard]] std::unique_ptr<const FrontEnd> with(const Edits& edits) const override {
        return open_on_snapshot(files_, [&] { return design_->with(edits); });
    }
    [[nodiscard]] std::vector<Edits> floorplans(const FloorplanScope& scope) const override {
        return reading(files_, [&] { return design_->floorplans(scope); });
    }
    [[nodiscard]] std::unique_ptr<const FrontEnd> excerpt(
        const std::vector<KernelId>& kernels) const override {
        return open_on_snapshot(files_, [&] { return design_->excerpt(kernels); });
    }
    [[nodiscard]] bool takes_placement_rules() const override {
        return design_->takes_placement_rules();
    }
    [[nodiscard]] PlacementExport export_placement(const Image& image, const Edits& floorplan,
                                                   const PlacementRules& rules) const override {
        return reading(files_, [&] { return design_->export_placement(image, floorplan, rules); });
    }
    WrittenDesign write_design(std::ostream& out) const override {
        return reading(files_, [&] { return design_->write_design(out); });
    }
    [[nodiscard]] const Node& tree() const override {
        return *reading(files_, [&] { return &design_->tree(); });
    }
    [[nodiscard]] std::vector<std::string> texts_beside_tree() const override {
        return reading(files_, [&] { return design_->texts_beside_tree(); });
    }
    [[nodiscard]] std::string path() const override { return design_->path(); }
    void refuse_unless_runnable(const Build& built) const override {
        reading(files_, [&] { design_->refuse_unless_runnable(built); });
    }

private:
    Files files_;
    std::unique_ptr<const FrontEnd> design_;
};

}  // namespace

std::unique_ptr<const FrontEnd> open_on_snapshot(
    const Files& files, const std::function<std::unique_ptr<const FrontEnd>()>& open) {
    std::unique_ptr<const FrontEnd> design = reading(files, open);
    return design ? std::make_unique<SnapshotFrontEnd>(files, std::move(design)) : nullptr;
}

}  // namespace aiestall
