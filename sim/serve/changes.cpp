#include "sim/serve/changes.h"

#include <fmt/format.h>

#include "sim/explore/live/depths.h"
#include "sim/explore/live/steadying.h"
#include "sim/explore/placement/rearranger.h"
#include "sim/input/common/placement_overlay.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

KernelId kernel_named(const Image& image, const std::string& name) {
    std::vector<std::string> known;
    for (const KernelId id : image.kernels.ids()) {
        if (known.emplace_back(image.name(id)) == name) return id;
    }
    throw InputError({}, fmt::format("there is no kernel '{}'", name),
                     suggest(name, known, "kernels"));
}

/// The places of those of `sets` that the design has placed, moved by so many tiles.
Edits shifted(const Image& image, const std::vector<BufferSetId>& sets, int columns, int rows) {
    std::vector<BufferSetId> placed;
    std::ranges::copy_if(sets, std::back_inserter(placed), [&](BufferSetId id) {
        return std::ranges::any_of(image.sets[id].names, &SetName::placed);
    });
    Edits edits = pinning(image, MemoryPlan::as_placed(image), placed);
    for (Edit& change : edits) {
        for (RequestedPlace& place : std::get<edit::Place>(change).places)
            place.tile = Tile{place.tile->column + columns, place.tile->row + rows};
    }
    return edits;
}

struct KernelMove {
    Steadied design;
    bool keeps_banks = true;
};

/// The kernels of a core move together, and their buffers stay in their banks if they can.
KernelMove with_kernel_at(const EditedDesign& design, const std::string& name, Tile tile) {
    const Image& image = design.build.image;
    const FrontEnd& source = design.project.design();
    const Core& core = image.cores[image.kernels[kernel_named(image, name)].core];
    Edits edits;
    for (const KernelId id : core.kernels)
        edits.emplace_back(edit::MoveKernel{image.name(id), tile});
    std::vector<BufferSetId> own;
    for (const BufferSetId id : image.sets.ids()) {
        const std::vector<KernelId>& users = image.sets[id].users;
        if (std::ranges::find_first_of(users, core.kernels) != users.end()) own.push_back(id);
    }
    Edits carried = edits;
    std::ranges::move(shifted(image, own, tile.column - core.tile.column, tile.row - core.tile.row),
                      std::back_inserter(carried));
    const bool can_carry = carried.size() > edits.size() && Diagnostics().attempt([&] {
        source.build_to_run(carried).diagnostics.throw_if_errors();
    });
    KernelMove move{steadied(source, image, can_carry ? carried : edits, own)};
    move.keeps_banks = std::ranges::none_of(move.design.edits, [](const Edit& change) {
        const auto* place = std::get_if<edit::Place>(&change);
        return place != nullptr && place->places.empty();
    });
    return move;
}

/// A `--set` comes after every overlay, so one that an edit has replaced must be left out.
std::string command_for(const DesignSource& source, const std::vector<Setting>& settings) {
    std::string command = "aiestall run " + shell_word(source.design);
    const auto add = [&](const char* option, const std::vector<std::string>& files) {
        for (const std::string& file : files)
            command += fmt::format(" {} {}", option, shell_word(file));
    };
    add("--code", source.code_files);
    add("--constraints", source.constraint_files);
    if (source.file_case > 0) add("--case", {std::to_string(source.file_case)});
    add("--with", source.overlays);
    add("--with", {"edits.yaml"});
    std::vector<std::string> kept = source.settings;
    std::erase_if(kept, [&](const std::string& given) {
        return std::ranges::any_of(settings, [&](const Setting& edited) {
            return given.starts_with(edited.path + '=') || given.starts_with(edited.path + '.');
        });
    });
    add("--set", kept);
    return command;
}

}  // namespace

Change buffer_move(const EditedDesign& design, const std::string& name, Tile tile, unsigned bank) {
    return {fmt::format("{} to bank {} of {}{}", name, bank, tile_text(tile),
                        design.landings().of(name, tile, bank).takes_other_halves
                            ? ", with its other half"
                            : ""),
            steadied(design.project.design(), design.build.image,
                     design.landings().move(name, tile, bank))
                .edits};
}

Change kernel_move(const EditedDesign& design, const std::string& name, Tile tile) {
    KernelMove move = with_kernel_at(design, name, tile);
    return {fmt::format("{} to {}{}", name, tile_text(tile),
                        move.keeps_banks ? "" : ", where its buffers are placed afresh"),
            std::move(move.design.edits)};
}

Landing kernel_landing(const EditedDesign& design, const std::string& name, Tile tile) {
    Landing landing{tile, 0, Landing::Obstacle::refused};
    try {
        const Image image = with_kernel_at(design, name, tile).design.build.image;
        for (const KernelId id : image.kernels.ids()) {
            if (image.tile_of(id) == tile) landing = Landings(image).as_placed(id);
        }
    } catch (const InputError& refusal) {
        const auto first =
            std::ranges::find(refusal.diagnostics(), Severity::error, &Diagnostic::severity);
        if (first != refusal.diagnostics().end()) landing.subject = first->problem;
    }
    return landing;
}

Change depth_change(const EditedDesign& design, const std::string& name, Words depth) {
    std::vector<std::string> known;
    for (const DepthKnob& knob : depth_knobs(design.build.image)) {
        if (known.emplace_back(knob.name) != name) continue;
        if (depth < knob.least || depth > knob.most)
            throw InputError({}, fmt::format("{} cannot have a depth of {}", name, depth),
                             fmt::format("give {} to {} {}", knob.least, knob.most, knob.unit));
        return {fmt::format("{}: a depth of {}", name, depth),
                steadied(design.project.design(), design.build.image, knob.edits(depth), knob.sets,
                         true)
                    .edits};
    }
    throw InputError({}, fmt::format("'{}' has no depth to set", name),
                     suggest(name, known, "names"));
}

Change found_change(const EditedDesign& design, const FoundPlacement& found) {
    if (found.moved == 0) return {};
    Change change{fmt::format("the search moved {}", counted(found.moved, "buffer"))};
    const Image& wanted = found.after.image;
    const auto is_as_wanted = [&](const Image& image) {
        return std::ranges::equal(image.buffers, wanted.buffers,
                                  [](const Buffer& one, const Buffer& other) {
                                      return one.tile == other.tile && one.address == other.address;
                                  });
    };
    // Only what has moved is named, if that is enough.
    Diagnostics().attempt([&] {
        Steadied few = steadied(design.project.design(), wanted, {});
        if (is_as_wanted(few.build.image)) change.edits = std::move(few.edits);
    });
    if (change.edits.empty()) change.edits = edits_of(found);
    return change;
}

PlacementExport exported(const EditedDesign& start, const EditedDesign& design,
                         const std::vector<Change>& changes) {
    Edits all;
    for (const Change& change : changes) {
        if (change.obstacle.empty())
            all.insert(all.end(), change.edits.begin(), change.edits.end());
    }
    const Image& image = design.build.image;
    const Language& language = *design.build.language;
    const std::vector<Setting> settings = language.settings_of(all);
    PlacementExport files = design.project.design().export_placement(image, {}, {});
    // It starts with an overlay of every address, where this one has only the edits.
    std::erase_if(files.files, [](const auto& file) { return file.first.ends_with(".yaml"); });
    std::string command = command_for(start.project.source(), settings);
    std::ranges::replace(command, '\n', ' ');
    files.files.emplace(files.files.begin(), "edits.yaml",
                        "# " + command + '\n' + overlay_of(settings));

    // Of several edits to one thing, the last holds.
    std::set<std::string> paths;
    std::string lines;
    std::ranges::reverse(all);
    for (const Edit& change : all) {
        const std::vector<Setting> own = language.settings(change);
        if (!own.empty() && paths.insert(own.front().path).second)
            lines.insert(0, language.source_lines(image, change));
    }
    if (!lines.empty())
        files.files.emplace(files.files.begin() + 1, language.terms.edits_file, lines);
    return files;
}

}  // namespace aiestall
