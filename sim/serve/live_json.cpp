#include "sim/serve/live_json.h"

#include <sstream>

#include "sim/explore/live/depths.h"
#include "sim/report/page/figures.h"
#include "sim/report/page/parts.h"
#include "sim/report/sentences/landing_sentences.h"

namespace aiestall {
namespace {

void write_tiles(JsonWriter& json, const std::vector<Tile>& tiles) {
    json.list(std::set(tiles.begin(), tiles.end()), [&](Tile tile) { json.value(tile_key(tile)); });
}

}  // namespace

std::string json_object(const std::function<void(JsonWriter&)>& write) {
    std::ostringstream text;
    {
        JsonWriter json(text, JsonWriter::Layout::compact);
        json.object([&] { write(json); });
    }
    return std::move(text).str();
}

void write_state(JsonWriter& json, const Workbench::State& state) {
    const EditHistory& history = state.history;
    json.member("version", state.version).member("run", state.shown ? state.shown->number : 0);
    json.member("isCurrent", state.is_current()).member("isBusy", state.is_busy());
    json.member("searches", state.searches).member("news", state.news);
    json.member("canUndo", history.can_undo()).member("canRedo", history.can_redo());
    json.key("changes").objects(history.changes(), [&](const Change& change) {
        json.member("text", change.text).member("obstacle", change.obstacle);
    });
    json.member("isFileBroken", !state.file_faults.empty());
    write_findings(json, !state.file_faults.empty()          ? state.file_faults
                         : state.failed == history.current() ? state.run_faults
                                                             : std::vector<Diagnostic>());
    if (!state.shown) return;
    json.member("whyUnknown", why_figures_are_unknown(state.shown->run.result));
    // A glance is held against a glance.
    const Workbench::ShownPointer& start =
        state.shown->is_whole && state.start_whole ? state.start_whole : state.start_glance;
    write_figures(json.key("figures"), state.shown->run, start ? &start->run : nullptr);
}

std::string shown_json(const Workbench::Shown& shown) {
    const Image& image = shown.design->build.image;
    const std::string controls = json_object([&](JsonWriter& json) {
        json.member("run", shown.number);
        json.key("memories").objects(image.sets.ids(), [&](BufferSetId id) {
            const BufferSet& set = image.sets[id];
            json.member("name", image.name(id)).member("isMovable", set.is_movable());
            json.key("buffers").list(set.buffers,
                                     [&](BufferId one) { json.value(image.name(one)); });
            json.key("users").list(set.users, [&](KernelId one) { json.value(image.name(one)); });
            write_tiles(json.key("homes"), set.homes);
        });
        json.key("depths").objects(depth_knobs(image), [&](const DepthKnob& knob) {
            json.member("name", knob.name).member("unit", knob.unit).member("depth", knob.depth);
            json.member("least", knob.least).member("most", knob.most).member("step", knob.step);
            write_tiles(json.key("tiles"), knob.tiles);
        });
    });
    return "{\"controls\":" + controls + ",\"data\":" + shown.page_data + '}';
}

void write_landings(JsonWriter& json, const std::vector<Landing>& landings) {
    json.key("landings").objects(landings, [&](const Landing& landing) {
        json.member("tile", tile_key(landing.tile)).member("bank", landing.bank);
        json.member("isLegal", landing.obstacle == Landing::Obstacle::none);
        json.member("hasConflict", landing.stall_cycles.value_or(0) >= 0.5);
        json.member("text", word_landing(landing));
    });
}

void write_export(JsonWriter& json, const PlacementExport& files) {
    json.key("files").objects(files.files, [&](const auto& file) {
        json.member("name", file.first).member("text", file.second);
    });
    json.member("buildCommand", files.build_command);
    write_findings(json, files.warnings);
}

}  // namespace aiestall
