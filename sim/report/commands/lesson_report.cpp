#include "sim/report/commands/lesson_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "sim/report/page/page.h"
#include "sim/report/tables/csv.h"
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
    case Mark::Kind::conflict:
        return fmt::format("{} still meet in {}, for {}", mark.subject, mark.place, mark.figure);
    case Mark::Kind::unreadable:
    case Mark::Kind::breach: return mark.subject;
    case Mark::Kind::other_work:
        if (!mark.figure.empty())
            return fmt::format(
                "the kernels no longer make the same accesses: over the whole run there are {}, "
                "and the lesson has {}",
                mark.figure, mark.subject);
        return "the kernels no longer make the same accesses and vector operations";
    case Mark::Kind::finishes: return kGoalToFinish;
    case Mark::Kind::goal: break;
    }
    return fmt::format("the goal is {}; yours has {}", mark.subject, mark.figure);
}

/// The words of `text`, in which those for a hang and for a finish are the run's own.
std::vector<std::string> words_in(const std::string& text) {
    std::string folded = fold(text);
    std::ranges::replace_if(
        folded, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; },
        ' ');
    std::istringstream stream(folded);
    std::vector<std::string> words;
    for (std::string own; stream >> own;) {
        const auto starts = [&](const char* stem) { return own.starts_with(stem); };
        words.push_back(
            std::ranges::any_of(std::array{"hang", "hung", "deadlock", "stuck", "freez"}, starts)
                ? "deadlock"
            : starts("finish") || starts("complet") ? "finished"
                                                    : own);
    }
    return words;
}

std::optional<double> number_in(std::string text) {
    std::erase(text, ',');
    const std::size_t start = text.find_first_of("0123456789");
    if (start == std::string::npos) return {};
    return std::strtod(text.c_str() + start, nullptr);
}

void write_tool_lines(std::ostream& out, const char* title, const std::string& lines) {
    out << '\n' << title << '\n';
    for (const std::string& line : lines_in(lines)) out << "    " << line << '\n';
}

}  // namespace

std::string verdict_on(const std::string& prediction, const std::string& answer) {
    constexpr double kCloseShare = 0.02;
    const std::string said(trim(prediction));
    std::string truth = "The run says: " + answer;
    if (said.empty()) return truth;
    const std::vector<std::string> words = words_in(said);
    const auto has = [&](const std::string& word) { return std::ranges::count(words, word) > 0; };
    const std::optional<double> given = number_in(said);
    const std::optional<double> wanted =
        std::isdigit(answer.front()) != 0 ? number_in(answer) : std::nullopt;
    const bool is_denied = has("not") || has("no") || has("never") || has("t");
    if (wanted ? given == wanted : has(fold(answer)) && !is_denied) return "Right. " + truth;
    if (wanted && given && std::abs(*given - *wanted) <= kCloseShare * *wanted)
        return "Close. " + truth;
    return fmt::format("You said {}. {}", said, truth);
}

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
        json.member("adf", lesson.adf)
            .member("iron", lesson.iron)
            .member("design_text", taught.design);
        json.key("choices").list(lesson.choices,
                                 [&](const LessonChoice& choice) { json.value(choice.text); });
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
    out << '\n' << verdict_on(prediction, taught.answer) << '\n';
    write_prose(out, lesson.explanation);
    if (!taught.timeline.empty()) out << '\n' << taught.timeline;
    write_tool_lines(out, "In ADF:", lesson.adf);
    write_tool_lines(out, "In IRON:", lesson.iron);
    write_wrapped(out << '\n', "Exercise: ", lesson.exercise);
    for (const std::string& goal : taught.goals) write_wrapped(out, "  Goal: ", goal);
    out << fmt::format(
        "\n  aiestall learn {0} --exercise > mine.yaml\n"
        "  aiestall learn {0} --check mine.yaml\n"
        "  aiestall learn {0} --serve              or do it on the live page\n",
        lesson.name);
}

void write_text(std::ostream& out, const std::vector<Mark>& marks, bool /*in_full*/) {
    for (const Mark& mark : marks)
        write_wrapped(out, mark.passes ? "  ok    " : "  FAIL  ", mark_text(mark));
    out << (std::ranges::all_of(marks, &Mark::passes) ? "Passed.\n" : "Not yet.\n");
}

void write_text(std::ostream& out, const std::vector<MarkedAnswer>& answers, bool /*in_full*/) {
    CsvWriter csv(out, "file,result,reasons");
    for (const auto& [file, marks] : answers) {
        std::vector<std::string> reasons;
        for (const Mark& mark : marks) {
            if (!mark.passes) reasons.push_back(mark_text(mark));
        }
        const char* result = reasons.empty()                                ? "passed"
                             : marks.front().kind == Mark::Kind::unreadable ? "error"
                                                                            : "failed";
        csv.text(file).text(result).text(fmt::format("{}", fmt::join(reasons, ". "))).end_row();
    }
}

void write_json(JsonWriter& json, const std::vector<MarkedAnswer>& answers) {
    json.object([&] {
        json.member("version", 1).key("answers").objects(answers, [&](const MarkedAnswer& answer) {
            write_json(json.member("file", answer.file).key("check"), answer.marks);
        });
    });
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
<h2>In the real tools</h2>
<p>ADF:</p><pre>{adf}</pre>
<p>IRON:</p><pre>{iron}</pre>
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
               fmt::arg("adf", html_text(lesson.adf)), fmt::arg("iron", html_text(lesson.iron)),
               fmt::arg("stem", file_stem(lesson)), fmt::arg("name", lesson.name),
               fmt::arg("next", lesson.number < lessons.size()
                                    ? "<p>Next: " + link_to(lessons[lesson.number]) + "</p>\n"
                                    : ""));
}

}  // namespace aiestall
