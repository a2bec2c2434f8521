#include "sim/input/lesson_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/common/fields.h"
#include "sim/support/bundled.h"
#include "sim/support/expression.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

Lesson read_lesson(const std::filesystem::path& folder, std::size_t number) {
    Diagnostics diagnostics;
    const Scope scope;
    const Node root = load_tree(folder / "lesson.yaml", {}, diagnostics);
    Fields fields(root, "a lesson",
                  {"title", "intro", "question", "answer", "explanation", "exercise", "may_change",
                   "goals", "timeline", "adf", "iron", "choices"},
                  scope, diagnostics);
    const auto text = [&](Fields& of, const char* key) {
        const Node* node = of.require(key, "some text");
        return node != nullptr ? std::string(trim(node->text)) : "";
    };
    const std::string stem = folder.filename();
    Lesson lesson{number,
                  stem.substr(stem.find('-') + 1),
                  folder / "design.yaml",
                  folder / "solution.yaml",
                  text(fields, "title"),
                  text(fields, "intro"),
                  text(fields, "question"),
                  text(fields, "answer"),
                  text(fields, "explanation"),
                  text(fields, "exercise"),
                  text(fields, "adf"),
                  text(fields, "iron")};
    for (const Node& path : items_of(fields.find("may_change")))
        lesson.may_change.push_back(path.text);
    for (const Node& node : items_of(fields.find("goals"))) {
        Fields goal(node, "a goal", {"figure", "unit", "least"}, scope, diagnostics);
        lesson.goals.push_back({text(goal, "figure"), text(goal, "unit"), goal.flag("least")});
    }
    for (const Node& node : items_of(fields.find("choices"))) {
        Fields choice(node, "a choice", {"text", "set"}, scope, diagnostics);
        lesson.choices.push_back({text(choice, "text"), text(choice, "set")});
    }
    lesson.shows_timeline = fields.flag("timeline");
    diagnostics.throw_if_errors();
    return lesson;
}

}  // namespace

std::vector<Lesson> read_lessons() {
    std::vector<std::filesystem::path> folders(
        std::filesystem::directory_iterator(bundled_folder(BundledKind::lessons)), {});
    std::erase_if(folders, [](const std::filesystem::path& path) { return !is_directory(path); });
    std::ranges::sort(folders);
    std::vector<Lesson> lessons;
    lessons.reserve(folders.size());
    for (const std::filesystem::path& folder : folders)
        lessons.push_back(read_lesson(folder, lessons.size() + 1));
    return lessons;
}

Lesson find_lesson(const std::string& wanted) {
    std::vector<std::string> names;
    for (const Lesson& lesson : read_lessons()) {
        const std::string number = std::to_string(lesson.number);
        if (fold(wanted) == fold(lesson.name) || wanted == number || wanted == '0' + number ||
            fold(wanted) == fold(lesson.design.parent_path().filename().string()))
            return lesson;
        names.push_back(lesson.name);
    }
    throw InputError({}, fmt::format("there is no lesson '{}'", wanted),
                     suggest(wanted, names, "lessons"));
}

}  // namespace aiestall
