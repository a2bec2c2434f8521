#include "sim/explore/course/course.h"

#include <fmt/format.h>

#include <set>
#include <span>
#include <sstream>

#include "sim/analysis/records/stall_log.h"
#include "sim/explore/course/evasions.h"
#include "sim/explore/evaluate.h"
#include "sim/input/front_end.h"
#include "sim/report/figures.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/output/output_folder.h"
#include "sim/report/page/page.h"
#include "sim/report/sentences/hang_sentences.h"
#include "sim/report/traces/timeline.h"
#include "sim/support/expression.h"
#include "sim/support/text_file.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

/// What lessons speak of beside the summary.
Node lesson_figures(const Image& image) {
    const MemoryShape& memory = image.device.compute_tile.memory;
    Words fifo_words = 0;
    for (const Connection& connection : image.connections) {
        for (const Connection::Queue& queue : connection.queues)
            fifo_words += connection.unit == Connection::Unit::words ? queue.depth : 0;
    }
    std::uint64_t buffer_bytes = 0;
    for (const Buffer& buffer : image.buffers) {
        const BufferSet::Kind kind = image.sets[buffer.set].kind;
        buffer_bytes +=
            kind == BufferSet::Kind::buffer || kind == BufferSet::Kind::shared ? buffer.bytes : 0;
    }
    const bool has_banks = memory.banks > 0;
    Node figures = parse_json(
        fmt::format(R"({{"banks": {}, "bank_bytes": {}, "bank_width": {}, "call_cycles": {},
                        "lock_cycles": {}, "fifo_words": {}, "buffer_bytes": {}}})",
                    has_banks ? memory.logical_banks() : 0,
                    has_banks ? memory.logical_bank_bytes() : 0, memory.bank_width,
                    image.device.call_cycles, image.device.lock_cycles, fifo_words, buffer_bytes),
        Location::of_file("lesson"));
    figures.key = "lesson";
    return figures;
}

/// A run, with its summary as a tree to look figures up in.
class Figures {
public:
    explicit Figures(const DesignSource& design)
        : run(run_and_assess(*FrontEnd::open(design), {kMostLessonCycles})) {
        std::ostringstream text;
        {
            JsonWriter json(text);
            write_json(json, run);
        }
        summary_ = parse_json(text.str(), Location::of_file("summary.json"));
        summary_.children.push_back(lesson_figures(run.image));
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

Figures solved(const Lesson& lesson) { return Figures({lesson.design, {lesson.solution}}); }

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

/// Hidden files and folders are no answers, unless their names say so.
void find_answers(const std::filesystem::path& folder, std::set<std::filesystem::path>& visited,
                  std::set<std::filesystem::path>& files) {
    namespace fs = std::filesystem;
    std::error_code error;
    if (!visited.insert(fs::canonical(folder, error)).second) return;
    std::set<fs::path> entries{fs::directory_iterator(folder, error), fs::directory_iterator()};
    if (error) files.insert(folder);
    for (const fs::path& path : entries) {
        const std::string name = path.filename();
        if (name.starts_with("._") || (name.starts_with('.') && !has_extension(path, ".yaml")))
            continue;
        if (fs::is_directory(path, error)) {
            find_answers(path, visited, files);
        } else if (!fs::is_other(path, error)) {
            files.insert(path);
        }
    }
}

void add_conflicts(const Result& result, std::vector<Mark>& marks) {
    constexpr std::size_t kMostNamed = 4;
    for (const Conflict& conflict :
         std::span(result.conflicts).first(std::min(result.conflicts.size(), kMostNamed))) {
        if (conflict.stall_cycles == 0) continue;
        marks.push_back(
            {Mark::Kind::conflict, false,
             (conflict.parties.size() == 1 ? "two accesses to " : "") + join(conflict.parties),
             fmt::format("{} of {}", counted(conflict.stall_cycles, "stall cycle"),
                         conflict.kernel),
             fmt::format("bank {} of {}", conflict.bank, tile_phrase(conflict.tile))});
    }
}

void write_lesson_run(std::ostream& out, const Lesson& lesson) {
    Run run = Figures({lesson.design}).run;
    run.result.advice.clear();  // It would be the solution.
    StallLog log(run.image, kDefaultMaxRecords);
    std::ignore = simulate(run.image, {kMostLessonCycles, &log});
    log.close();
    std::deque<Excerpt> excerpts = page_excerpts(run.image, run.result, {}, kNever);
    std::vector<TraceSink*> sinks;
    sinks.reserve(excerpts.size());
    for (Excerpt& excerpt : excerpts) sinks.push_back(&excerpt);
    retrace(run, sinks);
    write_page(out, lesson.title, run_page_data(lesson.title, run, &log, excerpts));
}

}  // namespace

TaughtLesson teach(const Lesson& lesson) {
    const Figures plain({lesson.design});
    const Figures solution = solved(lesson);
    TaughtLesson taught{lesson, read_text_file(lesson.design), plain.text(lesson.answer)};
    for (std::string* prose : {&taught.lesson.intro, &taught.lesson.question,
                               &taught.lesson.explanation, &taught.lesson.exercise})
        fill_in(*prose, plain, solution);
    if (plain.run.result.status != Status::finished) taught.goals.emplace_back(kGoalToFinish);
    for (const LessonGoal& goal : lesson.goals)
        taught.goals.push_back(goal_text(goal, solution.text(goal.figure)));
    if (!lesson.shows_timeline) return taught;
    Excerpt excerpt(plain.run.image, timeline_scope(plain.run.result, {}));
    retrace(plain.run, {&excerpt});
    std::ostringstream timeline;
    write_timeline(timeline, plain.run.image, excerpt, true);
    taught.timeline = timeline.str();
    return taught;
}

std::vector<Mark> judge(const Lesson& lesson, const std::string& file) {
    Diagnostics diagnostics;
    const Node written = load_tree(file, {}, diagnostics);
    const bool is_whole = written.is_map() && written.find("device") != nullptr;
    return judge(lesson, is_whole ? DesignSource{file} : DesignSource{lesson.design, {file}});
}

std::vector<MarkedAnswer> judge_all(const Lesson& lesson, const std::string& folder) {
    namespace fs = std::filesystem;
    std::set<fs::path> files;
    std::set<fs::path> visited;
    find_answers(folder, visited, files);
    if (files.empty())
        throw InputError(Location::of_file(folder), "the folder has no answers",
                         "put a file for each student there");
    std::vector<MarkedAnswer> answers;
    for (const fs::path& file : files) {
        MarkedAnswer& answer = answers.emplace_back(MarkedAnswer{file.lexically_relative(folder)});
        const std::string fault = fault_in([&] { answer.marks = judge(lesson, file.string()); });
        if (answer.marks.empty()) answer.marks = {{Mark::Kind::unreadable, false, fault}};
    }
    return answers;
}

std::vector<Mark> judge(const Lesson& lesson, const DesignSource& source) {
    const auto given = FrontEnd::open({lesson.design});
    const auto answer = FrontEnd::open(source);
    std::ignore = answer->build_to_run();

    if (const std::optional<Mark> mark = forbidden_change(lesson, given->tree(), answer->tree()))
        return {*mark};

    const Figures mine(source);
    const Figures solution = solved(lesson);
    const Result& result = mine.run.result;
    if (result.status == Status::deadlock)
        return {
            {Mark::Kind::hangs, false, word_wait(mine.run, result.deadlock.waits.front()).reason}};
    if (result.status != Status::finished) return {{Mark::Kind::too_long}};
    if (const Diagnostic* broken = mine.run.first_breach())
        return {{Mark::Kind::breach, false, broken->problem}};
    if (const std::optional<Mark> mark = buffer_across_banks(mine.run.image)) return {*mark};
    if (const std::optional<Mark> mark = other_work(lesson, mine.run, solution.run)) return {*mark};
    std::vector<Mark> marks{{Mark::Kind::finishes, true}};
    for (const LessonGoal& goal : lesson.goals) {
        // Figures are shown to a tenth, and an answer must not fail by less than that.
        constexpr double kRounding = 0.05;
        const double excess = mine.number(goal.figure) - solution.number(goal.figure);
        marks.push_back({Mark::Kind::goal, (goal.is_least ? -excess : excess) < kRounding,
                         goal_text(goal, solution.text(goal.figure)), mine.text(goal.figure)});
    }
    if (!std::ranges::all_of(marks, &Mark::passes)) add_conflicts(result, marks);
    return marks;
}

std::size_t write_course(const std::string& folder_name, bool force) {
    const std::vector<Lesson> lessons = read_lessons();
    OutputFolder folder(folder_name, "learn", {.force = force});
    folder.reserve({"index.html"});
    for (const Lesson& lesson : lessons) {
        const std::string stem = file_stem(lesson);
        folder.reserve({stem + ".html", stem + ".report.html", stem + ".yaml"});
    }
    folder.write("index.html", [&](std::ostream& out) { write_course_index(out, lessons); });
    for (const Lesson& lesson : lessons) {
        const TaughtLesson taught = teach(lesson);
        const std::string stem = file_stem(lesson);
        folder.write(stem + ".html",
                     [&](std::ostream& out) { write_lesson_page(out, taught, lessons); });
        folder.write(stem + ".report.html",
                     [&](std::ostream& out) { write_lesson_run(out, lesson); });
        folder.write(stem + ".yaml", [&](std::ostream& out) { out << taught.design; });
    }
    folder.publish();
    return lessons.size();
}

}  // namespace aiestall
