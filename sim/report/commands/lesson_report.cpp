#include "sim/report/commands/lesson_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "sim/report/page/page.h"
#include "sim/report/text/text_table.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

/// In folded YAML, a blank line leaves a line break between two paragraphs.
std::vector<std::string> lines_in(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

void write_prose(std::ostream& out, const std::string& text) {
    for (const std::string& paragraph : lines_in(text)) write_wrapped(out << '\n', "", paragraph);
}

/// What stands between backticks is code.
std::string as_html(const std::string& text) {
    std::string html;
    for (const std::string& paragraph : lines_in(text)) {
        bool is_code = false;
        html += "<p>";
        for (const char letter : html_text(paragraph)) {
            is_code = is_code != (letter == '`');
            html += letter != '`' ? std::string(1, letter) : is_code ? "<code>" : "</code>";
        }
        html += "</p>\n";
    }
    return html;
}

std::string link_to(const Lesson& lesson) {
    return fmt::format(R"(<a href="{}.html">{}</a>)", file_stem(lesson), html_text(lesson.title));
}

void write_lesson(JsonWriter& json, const Lesson& lesson) {
    json.member("number", lesson.number).member("name", lesson.name).member("title", lesson.title);
    json.member("design", lesson.design.string()).member("solution", lesson.solution.string());
}

std::string mark_text(const Mark& mark) {
    switch (mark.kind) {
    case Mark::Kind::changed:
        return fmt::format("'{}' is changed, but only {} may be", mark.subject, mark.figure);
    case Mark::Kind::hangs: return "the run hangs: " + mark.subject;
    case Mark::Kind::too_long: return "the run takes far too long";
    case Mark::Kind::breach: return mark.subject;
    case Mark::Kind::other_work:
        return "the kernels no longer make the same accesses and vector operations";
    case Mark::Kind::finishes: return kGoalToFinish;
    case Mark::Kind::goal: break;
    }
    return fmt::format("{}; yours has {}", mark.subject, mark.figure);
}

}  // namespace

std::string goal_text(const LessonGoal& goal, const std::string& figure) {
    return figure == "0"
               ? "no " + goal.unit
               : fmt::format("at {} {} {}", goal.is_least ? "least" : "most", figure, goal.unit);
}

void write_json(JsonWriter& json, const std::vector<Lesson>& lessons) {
    json.object([&] {
        json.member("version", 1).key("lessons").objects(lessons, [&](const Lesson& lesson) {
            write_lesson(json, lesson);
        });
    });
}

void write_json(JsonWriter& json, const TaughtLesson& taught) {
    const Lesson& lesson = taught.lesson;
    json.object([&] {
        write_lesson(json.member("version", 1), lesson);
        json.member("intro", lesson.intro).member("question", lesson.question);
        json.member("answer", taught.answer).member("explanation", lesson.explanation);
        json.member("exercise", lesson.exercise).key("goals").values(taught.goals);
    });
}

void write_json(JsonWriter& json, const std::vector<Mark>& marks) {
    json.object([&] {
        json.member("version", 1).member("ok", std::ranges::all_of(marks, &Mark::passes));
        json.key("marks").objects(marks, [&](const Mark& mark) {
            json.member("ok", mark.passes).member("message", mark_text(mark));
        });
    });
}

void write_text(std::ostream& out, const std::vector<Lesson>& lessons, bool /*in_full*/) {
    out << "Lessons (aiestall learn NUMBER, or NAME)\n";
    TextTable table("><<");
    for (const Lesson& lesson : lessons)
        table.add({std::to_string(lesson.number), lesson.name, lesson.title});
    table.write(out);
}

void write_lesson_question(std::ostream& out, const TaughtLesson& taught) {
    out << fmt::format("Lesson {}: {}\n", taught.lesson.number, taught.lesson.title);
    write_prose(out, taught.lesson.intro);
    out << '\n';
    for (const std::string& line : lines_in(taught.design)) out << "    " << line << '\n';
    write_wrapped(out << '\n', "Predict: ", taught.lesson.question);
}

void write_lesson_answer(std::ostream& out, const TaughtLesson& taught,
                         const std::string& prediction) {
    const Lesson& lesson = taught.lesson;
    const auto plain = [](std::string figure) {
        std::erase(figure, ',');
        return fold(trim(figure));
    };
    out << '\n'
        << (plain(prediction).empty()                   ? ""
            : plain(prediction) == plain(taught.answer) ? "Right. "
                                                        : "You said " + prediction + ". ")
        << "The run says: " << taught.answer << '\n';
    write_prose(out, lesson.explanation);
    if (!taught.timeline.empty()) out << '\n' << taught.timeline;
    write_wrapped(out << '\n', "Exercise: ", lesson.exercise);
    for (const std::string& goal : taught.goals) write_wrapped(out, "  Goal: ", goal);
    out << fmt::format(
        "\n  aiestall learn {0} --exercise > mine.yaml\n"
        "  aiestall learn {0} --check mine.yaml\n",
        lesson.name);
}

void write_text(std::ostream& out, const std::vector<Mark>& marks, bool /*in_full*/) {
    for (const Mark& mark : marks)
        write_wrapped(out, mark.passes ? "  ok    " : "  FAIL  ", mark_text(mark));
    out << (std::ranges::all_of(marks, &Mark::passes) ? "Passed.\n" : "Not yet.\n");
}

std::string file_stem(const Lesson& lesson) {
    return fmt::format("{:02}-{}", lesson.number, lesson.name);
}

void write_course_index(std::ostream& out, const std::vector<Lesson>& lessons) {
    out << page_head("A course on stalls") << R"(<article class="lesson">
<h1>A course on stalls in AI Engines</h1>
<p>Each lesson asks for a prediction, runs a design, explains what happened and sets an exercise.
Every figure comes from a simulation.</p>
<ol>
)";
    for (const Lesson& lesson : lessons) out << "<li>" << link_to(lesson) << "</li>\n";
    out << "</ol></article></body></html>\n";
}

void write_lesson_page(std::ostream& out, const TaughtLesson& taught,
                       const std::vector<Lesson>& lessons) {
    const Lesson& lesson = taught.lesson;
    std::string goals;
    for (const std::string& goal : taught.goals) goals += as_html("Goal: " + goal);
    out << page_head(lesson.title)
        << fmt::format(
               R"(<article class="lesson"><a href="index.html">All lessons</a>
<h1>{number}. {title}</h1>
{intro}<pre>{design}</pre>
<h2>Predict</h2>
{question}<details><summary>Show what happened</summary>
<p>The run says: <strong>{answer}</strong></p>
{explanation}{timeline}<p><a href="{stem}.report.html">Explore this run</a></p>
</details>
<h2>Exercise</h2>
{exercise}{goals}<p>Start from <a href="{stem}.yaml" download>{stem}.yaml</a>, then:</p>
<pre>aiestall learn {name} --check {stem}.yaml</pre>
{next}</article></body></html>
)",
               fmt::arg("number", lesson.number), fmt::arg("title", html_text(lesson.title)),
               fmt::arg("intro", as_html(lesson.intro)),
               fmt::arg("design", html_text(taught.design)),
               fmt::arg("question", as_html(lesson.question)),
               fmt::arg("answer", html_text(taught.answer)),
               fmt::arg("explanation", as_html(lesson.explanation)),
               fmt::arg("timeline", taught.timeline.empty()
                                        ? ""
                                        : "<pre>" + html_text(taught.timeline) + "</pre>\n"),
               fmt::arg("exercise", as_html(lesson.exercise)), fmt::arg("goals", goals),
               fmt::arg("stem", file_stem(lesson)), fmt::arg("name", lesson.name),
               fmt::arg("next", lesson.number < lessons.size()
                                    ? "<p>Next: " + link_to(lessons[lesson.number]) + "</p>\n"
                                    : ""));
}

}  // namespace aiestall
