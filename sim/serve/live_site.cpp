#include "sim/serve/live_site.h"

#include <sstream>

#include "sim/explore/course/course.h"
#include "sim/report/page/page.h"
#include "sim/report/sentences/advice_sentences.h"
#include "sim/serve/changes.h"
#include "sim/serve/live_json.h"
#include "sim/serve/live_request.h"

namespace aiestall {
namespace {

constexpr unsigned kNotFound = 404;
constexpr unsigned kRefused = 422;
constexpr unsigned kInternalError = 500;

HttpAnswer refusal(unsigned status, const std::vector<Diagnostic>& faults) {
    return {.status = status,
            .body = json_object([&](JsonWriter& json) { write_findings(json, faults); })};
}

std::vector<Landing> landings_for(const EditedDesign& design, const std::string& path,
                                  const LiveRequest& request) {
    const Device& device = design.build.image.device;
    const std::string name = request.text("name");
    const std::vector<Tile> tiles = request.tiles("tiles", device);
    request.refuse_the_rest();
    std::vector<Landing> landings;
    for (const Tile tile : tiles) {
        if (path == "kernel-landings") {
            landings.push_back(kernel_landing(design, name, tile));
            continue;
        }
        for (unsigned bank = 0; bank < device.shape_of(tile).memory.logical_banks(); ++bank)
            landings.push_back(design.landings().of(name, tile, bank));
    }
    return landings;
}

Change advised_change(const Workbench::State& state, std::uint64_t run, std::size_t index) {
    if (!state.is_current() || state.shown->number != run ||
        index >= state.shown->run.result.advice.size() ||
        state.shown->run.result.advice[index].edits.empty())
        throw InputError({}, "that advice is not for the design as it is now",
                         "wait for the new advice");
    const Run& shown = state.shown->run;
    const Advice& advice = shown.result.advice[index];
    return {"advice: " + word_advice(shown, advice).problem, advice.edits};
}

}  // namespace

LiveSite::LiveSite(const DesignSource& source, const RunOptions& options) : desk_(&desks_[0]) {
    desk_->workbench = std::make_unique<Workbench>(source, options, true);
}

LiveSite::LiveSite(const Lesson& first) { open(first); }

void LiveSite::open(const Lesson& lesson) {
    Desk& desk = desks_[lesson.number];
    if (!desk.workbench)
        desk = {std::make_unique<Workbench>(DesignSource{lesson.design},
                                            RunOptions{kMostLessonCycles}, false),
                teach(lesson)};
    desk_ = &desk;
}

DesignPointer LiveSite::current() {
    DesignPointer design;
    desk_->workbench->look(
        [&](const Workbench::State& state) { design = state.history.current(); });
    return design;
}

std::optional<HttpAnswer> LiveSite::answer(const HttpRequest& request) {
    try {
        if (!request.is_post) return get(request);
        LiveRequest members(request.body);
        return HttpAnswer{.body = post(request.path, members)};
    } catch (const InputError& failure) {
        return refusal(kRefused, failure.diagnostics());
    } catch (const std::exception& failure) {
        return refusal(kInternalError, {{{},
                                         std::string("internal error: ") + failure.what(),
                                         "please report it, with the design"}});
    }
}

std::string LiveSite::state_json() {
    return json_object([&](JsonWriter& json) {
        desk_->workbench->look([&](const Workbench::State& state) { write_state(json, state); });
        json.member("lesson", desk_->taught ? desk_->taught->lesson.number : 0);
    });
}

std::optional<HttpAnswer> LiveSite::get(const HttpRequest& request) {
    Workbench::ShownPointer shown;
    std::string known;
    desk_->workbench->look([&](const Workbench::State& state) {
        shown = state.shown;
        known = fmt::format("state?after={}.{}", desk_->taught ? desk_->taught->lesson.number : 0,
                            state.version);
    });
    if (request.path.empty()) {
        std::ostringstream page;
        write_page(page, desk_->taught ? "The course" : current()->project.title(), {});
        return HttpAnswer{.type = "text/html; charset=utf-8", .body = std::move(page).str()};
    }
    if (request.path == known && request.may_wait) return {};
    if (request.path == "state" || request.path.starts_with("state?after="))
        return HttpAnswer{.body = state_json()};
    if (request.path == "run" && shown) return HttpAnswer{.body = shown_json(*shown)};
    if (request.path == "lesson" && desk_->taught)
        return HttpAnswer{.body = json_object([&](JsonWriter& json) {
                              write_json(json.key("course"), read_lessons());
                              write_json(json.key("lesson"), *desk_->taught);
                          })};
    return refusal(kNotFound, {{{}, "there is no such thing to get", "see docs/live.md"}});
}

std::optional<std::string> LiveSite::post_of_course(const std::string& path, LiveRequest& request) {
    const TaughtLesson& taught = *desk_->taught;
    if (path == "lesson") {
        const Lesson lesson = find_lesson(std::to_string(request.number("number")));
        request.refuse_the_rest();
        open(lesson);
        return state_json();
    }
    if (path == "predict") {
        const std::string prediction = request.text("text");
        request.refuse_the_rest();
        return json_object([&](JsonWriter& json) {
            json.member("verdict", verdict_on(prediction, taught.answer));
        });
    }
    if (path == "choose") {
        const std::size_t index = request.number("choice");
        request.refuse_the_rest();
        if (index >= taught.lesson.choices.size())
            throw InputError({}, "the lesson has no such choice", "reload the page");
        const LessonChoice& choice = taught.lesson.choices[index];
        desk_->workbench->change([&](Workbench::State& state) {
            state.history.add({choice.text, {}, {choice.setting}});
        });
        return state_json();
    }
    if (path == "search")
        throw InputError({}, "a lesson has no search", "the exercise is yours to do");
    if (path != "check" && path != "export") return {};
    request.refuse_the_rest();
    const api::Project project = current()->project;
    if (path == "check")
        return json_object([&](JsonWriter& json) {
            write_json(json.key("check"), judge(taught.lesson, project.source()));
        });
    std::string answer = fmt::format("# An answer to lesson {}: aiestall learn {} --check FILE\n",
                                     taught.lesson.number, taught.lesson.name);
    std::stringstream design;
    std::ignore = project.write_design({}, design);
    // Its comments are those of an import.
    for (std::string line; std::getline(design, line);) {
        if (!line.empty() && !line.starts_with('#')) answer += line + '\n';
    }
    return json_object([&](JsonWriter& json) {
        write_export(json, {{{file_stem(taught.lesson) + ".yaml", answer}}});
    });
}

std::string LiveSite::post(const std::string& path, LiveRequest& request) {
    if (desk_->taught) {
        if (std::optional<std::string> answer = post_of_course(path, request))
            return std::move(*answer);
    }
    if (path == "buffer-landings" || path == "kernel-landings")
        return json_object([&](JsonWriter& json) {
            write_landings(json, landings_for(*current(), path, request));
        });
    if (path != "export") return edit(path, request);
    request.refuse_the_rest();
    PlacementExport files;
    desk_->workbench->look([&](const Workbench::State& state) {
        files = exported(*state.history.start(), *state.history.current(), state.history.changes());
    });
    return json_object([&](JsonWriter& json) { write_export(json, files); });
}

std::string LiveSite::edit(const std::string& path, LiveRequest& request) {
    desk_->workbench->change([&](Workbench::State& state) {
        EditHistory& history = state.history;
        const EditedDesign& design = *history.current();
        const Device& device = design.build.image.device;
        std::optional<Change> change;
        if (path == "move-buffer") {
            change = buffer_move(design, request.text("name"), request.tile("tile", device),
                                 request.number("bank"));
        } else if (path == "move-kernel") {
            change = kernel_move(design, request.text("name"), request.tile("tile", device));
        } else if (path == "set-depth") {
            change = depth_change(design, request.text("name"), request.number("depth"));
        } else if (path == "try-advice") {
            change = advised_change(state, request.number("run"), request.number("advice"));
        } else if (std::ranges::count(std::array{"undo", "redo", "reset", "search", "cancel"},
                                      path) == 0) {
            throw InputError({}, "there is no such edit", "see docs/live.md");
        }
        request.refuse_the_rest();
        if (change) history.add(std::move(*change));
        if (path == "undo") history.undo();
        if (path == "redo") history.redo();
        if (path == "reset") history.reset();
        const bool was_searching = std::exchange(state.searches, path == "search");
        state.news = state.searches  ? "Searching."
                     : was_searching ? "The search was cancelled."
                                     : "";
    });
    return state_json();
}

}  // namespace aiestall
