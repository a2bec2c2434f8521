#pragma once

#include <map>
#include <memory>
#include <ostream>

#include "sim/mapping/configuration.h"
#include "sim/mapping/floorplan/netlist.h"
#include "sim/mapping/language.h"
#include "sim/mapping/placement_rules.h"
#include "sim/support/diagnostics.h"
#include "sim/support/tree.h"

namespace aiestall {

class FileSnapshot;

/// A design as the command line gives it.
struct DesignSource {
    std::string design;  ///< A file, the folder of a build, or the name of a bundled example.
    std::vector<std::string> overlays;
    std::vector<std::string> settings;  ///< Each is `PATH=VALUE`.
    std::vector<std::string> constraint_files;
    std::uint64_t file_case =
        0;  ///< Of a file with several designs; from 1, and 0 if none is chosen.
    std::vector<std::string> code_files;
    /// The design itself, as JSON or as MLIR, in place of the file. `design` then only names it.
    std::optional<std::string> text;
    /// Its files as they were first read, which its variants share. A Project provides it.
    std::shared_ptr<FileSnapshot> files;

    /// Overlays that were added to a design which had settings, each with the number of those.
    std::multimap<std::size_t, std::string> late_overlays;

    /// Visits the settings and the late overlays, in the order in which they were given.
    template <class OnSetting, class OnOverlay>
    void after_overlays(const OnSetting& on_setting, const OnOverlay& on_overlay) const {
        auto late = late_overlays.begin();
        for (std::size_t count = 1; count <= settings.size(); ++count) {
            on_setting(settings[count - 1]);
            for (; late != late_overlays.end() && late->first == count; ++late)
                on_overlay(late->second);
        }
    }
    /// The same with an overlay that comes after all else.
    [[nodiscard]] DesignSource with_overlay(const std::string& path) const {
        DesignSource changed = *this;
        settings.empty() ? changed.overlays.push_back(path)
                         : static_cast<void>(changed.late_overlays.emplace(settings.size(), path));
        return changed;
    }
    /// The same with more settings.
    [[nodiscard]] DesignSource with(const std::vector<std::string>& more) const {
        DesignSource changed = *this;
        changed.settings.insert(changed.settings.end(), more.begin(), more.end());
        return changed;
    }
};

/// A design that is placed and routed, as far as that was legal.
struct Build {
    Image image;
    const Language* language = nullptr;
    Diagnostics diagnostics;     ///< After an error the Image cannot run.
    ImageMaker with_iterations;  ///< None if iterations do not decide its work.
    /// If the design has several: all of them, and the one that this is.
    std::vector<Configuration> configurations;
    std::size_t configuration = 0;
};

/// A placement in the forms that go back into a design.
struct PlacementExport {
    std::vector<std::pair<std::string, std::string>> files;  ///< Each name and its text.
    std::vector<Diagnostic> warnings;
    std::string build_command;  ///< To be run in the folder that holds them.
};

/// A change to the source, and where the buffers then lie.
struct SourceLayout {
    Edit change;
    std::map<BufferId, Bytes> addresses;
};

struct WrittenDesign {
    std::size_t kernels = 0;
    std::size_t nets = 0;
    std::vector<Diagnostic> warnings;
};

/// A design with its overlays, and all that knows its format. Bad input is thrown as an InputError,
/// by `open` or when the design is first built. Any thread may use it.
class FrontEnd {
public:
    [[nodiscard]] static std::unique_ptr<const FrontEnd> open(const DesignSource& source);
    virtual ~FrontEnd() = default;

    /// The design with `edits`, which act as their settings would. It need not be able to run.
    [[nodiscard]] virtual Build build(const Edits& edits) const = 0;
    /// The same, but a design that can only be checked is bad input.
    [[nodiscard]] Build build_to_run(const Edits& edits = {}) const;

    /// The arguments of `--set` that make `edits`.
    [[nodiscard]] virtual std::vector<std::string> settings_for(const Edits& edits) const = 0;

    /// If the source cannot give addresses: the layouts that it can bring about in `tile` and in
    /// the tiles like it, those with the smallest change first.
    [[nodiscard]] virtual std::vector<SourceLayout> layouts_for(Tile /*tile*/) const { return {}; }

    /// If the host loads several into the array, one after another. Such a design is built only
    /// through `configured`.
    [[nodiscard]] virtual std::vector<Configuration> configurations() const { return {}; }
    /// The design of the one at `index`.
    [[nodiscard]] virtual std::unique_ptr<const FrontEnd> configured(std::size_t /*index*/) const {
        return nullptr;
    }

    /// The same design with `edits`.
    [[nodiscard]] virtual std::unique_ptr<const FrontEnd> with(const Edits& edits) const = 0;
    /// The edits that fix the floorplan that it has; and then, as far as `scope` allows any, those
    /// of other floorplans, which need not be legal.
    [[nodiscard]] virtual std::vector<Edits> floorplans(const FloorplanScope& scope) const = 0;
    /// Only these kernels, with ideal ports for all else; null if they cannot be cut out. It takes
    /// no edits but addresses.
    [[nodiscard]] virtual std::unique_ptr<const FrontEnd> excerpt(
        const std::vector<KernelId>& /*kernels*/) const {
        return nullptr;
    }

    /// Whether its compiler can be told less than every address.
    [[nodiscard]] virtual bool takes_placement_rules() const { return false; }
    /// Where the buffers of `image`, one of its own, lie. `floorplan` are the edits that made this
    /// design of the user's.
    [[nodiscard]] virtual PlacementExport export_placement(const Image& image,
                                                           const Edits& floorplan,
                                                           const PlacementRules& rules) const = 0;
    /// As a design file that the user can edit.
    virtual WrittenDesign write_design(std::ostream& out) const = 0;

    /// The design file, if there is one, with the overlays and settings merged into it.
    [[nodiscard]] virtual const Node& tree() const = 0;
    /// What else it is read from, compiled code apart.
    [[nodiscard]] virtual std::vector<std::string> texts_beside_tree() const { return {}; }
    /// The file or folder that the source's name stands for.
    [[nodiscard]] virtual std::string path() const = 0;
    /// Throws if `built`, one of its own, can only be checked.
    virtual void refuse_unless_runnable(const Build& built) const = 0;
};

}  // namespace aiestall
