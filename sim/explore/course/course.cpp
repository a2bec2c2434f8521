#include "sim/explore/course/course.h"

#include <fmt/format.h>

#include <sstream>

#include "sim/analysis/banks/self_conflicts.h"
#include "sim/explore/evaluate.h"
#include "sim/explore/retrace.h"
#include "sim/input/design_source.h"
#include "sim/input/graph/yaml/design_reader.h"
#include "sim/report/figures.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/page/page.h"
#include "sim/report/traces/timeline.h"
#include "sim/support/expression.h"
#include "sim/support/text_file.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

// Hundreds of times the longest lesson, so that a wild answer is still judged at once.
constexpr Cycle kMostCycles = 50'000'000;

/// A run, with its summary as a tree to look figures up in.
class Figures {
public:
    explicit Figures(const Node& design) {
        Diagnostics diagnostics;
        run = evaluate(read_design(design, diagnostics), {kMostCycles});
        std::ostringstream text;
        {
            JsonWriter json(text);
            write_summary(json, run.result);
        }
        summary_ = parse_json(text.str(), Location::of_file("summary.json"));
    }

    [[nodiscard]] double number(const std::string& path) const {
        return std::stod(find(path).text);
    }
    [[nodiscard]] std::string text(const std::string& path) const {
        return find(path).quoted ? find(path).text : decimal(number(path));
    }

    Run run;

private:
    [[nodiscard]] const Node& find(const std::string& path) const {
        const Node* node = &summary_;
        std::istringstream keys(path);
        for (std::string key; std::getline(keys, key, '/');) {
            node = node->is_list() ? &node->children.at(std::stoul(key)) : node->find(key);
            if (node == nullptr) throw std::logic_error("a lesson's run has no figure " + path);
        }
        return *node;
    }

    Node summary_;
};

Node load(const DesignSource& source) {
    Diagnostics diagnostics;
    Node root = load_design_tree(source, diagnostics);
    diagnostics.throw_if_errors();
    return root;
}

Figures solved(const Lesson& lesson) { return Figures(load({lesson.design, {lesson.solution}})); }

void fill_in(std::string& prose, const Figures& plain, const Figures& solution) {
    constexpr std::string_view kSolved = "solved/";
    bool is_code = false;
    for (std::size_t at = 0; at < prose.size(); ++at) {
        is_code = is_code != (prose[at] == '`');
        if (is_code || prose[at] != '{') continue;
        const std::string path = prose.substr(at + 1, prose.find('}', at) - at - 1);
        prose.replace(at, path.size() + 2,
                      path.starts_with(kSolved) ? solution.text(path.substr(kSolved.size()))
                                                : plain.text(path));
    }
}

std::string wording_of(const LessonGoal& goal, const Figures& solution) {
    const std::string figure = solution.text(goal.figure);
    if (figure == "0") return "no " + goal.unit;
    return fmt::format("at {} {} {}", goal.is_least ? "least" : "most", figure, goal.unit);
}

/// The first path at which the trees differ and must not.
std::optional<std::string> forbidden_change(const Node* given, const Node* mine,
                                            const std::string& path, const Lesson& lesson) {
    if (std::ranges::any_of(lesson.may_change,
                            [&](const std::string& open) { return matches(open, path); }))
        return {};
    if (given == nullptr || mine == nullptr)
        return given == mine ? std::nullopt : std::optional(path);
    if (given->kind != mine->kind ||
        (given->is_list() && given->children.size() != mine->children.size()))
        return path;
    if (fold(given->text) != fold(mine->text) &&
        (!parse_integer(given->text) || parse_integer(given->text) != parse_integer(mine->text)))
        return path;
    for (const Node* parent : {given, mine}) {
        for (std::size_t index = 0; index < parent->children.size(); ++index) {
            const std::string key = fold(parent->children[index].key);
            const auto child = [&](const Node* of) {
                return of->is_list() ? &of->children[index] : of->find(key);
            };
            const std::string below =
                parent->is_list() ? path
                                  : fmt::format("{}{}{}", path, path.empty() ? "" : ".", key);
            if (auto change = forbidden_change(child(given), child(mine), below, lesson))
                return change;
        }
    }
    return {};
}

/// The accesses and the vector operations of a call of each kernel.
std::vector<std::pair<std::uint64_t, std::uint64_t>> work_of(const Run& run) {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> work(run.image.kernels.size());
    for (const auto& [key, accesses] : forecast(run.image).accesses)
        work[std::get<KernelId>(key).index].first += accesses;
    for (std::size_t kernel = 0; kernel < work.size(); ++kernel)
        work[kernel].second = run.result.kernels[kernel].counters.vector_cycles;
    return work;
}

}  // namespace

TaughtLesson teach(const Lesson& lesson) {
    const Figures plain(load({lesson.design}));
    const Figures solution = solved(lesson);
    TaughtLesson taught{lesson, read_text_file(lesson.design), plain.text(lesson.answer)};
    for (std::string* prose : {&taught.lesson.intro, &taught.lesson.question,
                               &taught.lesson.explanation, &taught.lesson.exercise})
        fill_in(*prose, plain, solution);
    if (plain.run.result.status != Status::finished) taught.goals.emplace_back("the run finishes");
    for (const LessonGoal& goal : lesson.goals) taught.goals.push_back(wording_of(goal, solution));
    if (!lesson.shows_timeline) return taught;
    Excerpt excerpt(plain.run.image, timeline_scope(plain.run.result, {}));
    retrace(plain.run.image, plain.run.result.cycles, {&excerpt});
    std::ostringstream timeline;
    write_timeline(timeline, plain.run.image, excerpt, true);
    taught.timeline = timeline.str();
    return taught;
}

std::vector<Mark> judge(const Lesson& lesson, const std::string& file) {
    Diagnostics diagnostics;
    const Node written = load_tree(file, {}, diagnostics);
    const bool is_whole = written.is_map() && written.find("device") != nullptr;
    const Node given = load({lesson.design});
    const Node answer = load(is_whole ? DesignSource{file} : DesignSource{lesson.design, {file}});
    std::ignore = read_design(answer, diagnostics);
    if (const std::optional<std::string> path = forbidden_change(&given, &answer, "", lesson)) {
        return {{false, fmt::format("'{}' is changed, but only {} may be", *path,
                                    join(lesson.may_change))}};
    }
    const Figures mine(answer);
    const Figures solution = solved(lesson);
    const Result& result = mine.run.result;
    if (result.status == Status::deadlock)
        return {{false, "the run hangs: " + result.deadlock.waits.front().reason}};
    if (result.status != Status::finished) return {{false, "the run takes far too long"}};
    if (const Diagnostic* breach = first_breach(result)) return {{false, breach->problem}};
    if (work_of(mine.run) != work_of(solution.run))
        return {{false, "the kernels no longer make the same accesses and vector operations"}};
    std::vector<Mark> marks{{true, "the run finishes"}};
    for (const LessonGoal& goal : lesson.goals) {
        // Figures are shown to a tenth, and an answer must not fail by less than that.
        constexpr double kRounding = 0.05;
        const double excess = mine.number(goal.figure) - solution.number(goal.figure);
        marks.push_back(
            {(goal.is_least ? -excess : excess) < kRounding,
             fmt::format("{}; yours has {}", wording_of(goal, solution), mine.text(goal.figure))});
    }
    return marks;
}

void write_lesson_run(std::ostream& out, const Lesson& lesson) {
    const Run run = Figures(load({lesson.design})).run;
    StallLog log(run.image, kDefaultMaxRecords);
    std::ignore = simulate(run.image, {kMostCycles, &log});
    log.close();
    std::deque<Excerpt> excerpts = page_excerpts(run.image, run.result, {});
    std::vector<TraceSink*> sinks;
    sinks.reserve(excerpts.size());
    for (Excerpt& excerpt : excerpts) sinks.push_back(&excerpt);
    retrace(run.image, run.result.cycles, sinks);
    write_run_page(out, lesson.title, run.image, run.result, log, excerpts);
}

}  // namespace aiestall
