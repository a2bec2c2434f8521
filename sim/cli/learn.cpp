#include "sim/cli/command.h"
#include "sim/explore/course/course.h"
#include "sim/report/output/output_folder.h"
#include "sim/support/json_writer.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

void write_course(const Request& request, const Console& console) {
    const std::vector<Lesson> lessons = read_lessons();
    OutputFolder folder(request.out, {});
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
    if (!request.quiet)
        console.err << fmt::format("Wrote {}. Open {}/index.html.\n",
                                   counted(lessons.size(), "lesson"), request.out);
}

void write_lesson(JsonWriter& json, const Lesson& lesson) {
    json.member("number", lesson.number).member("name", lesson.name).member("title", lesson.title);
    json.member("design", lesson.design.string()).member("solution", lesson.solution.string());
}

void list_lessons(const Request& request, const Console& console) {
    if (!request.json) return write_lesson_list(console.out, read_lessons());
    JsonWriter json(console.out);
    json.object([&] {
        json.member("version", 1).key("lessons").objects(read_lessons(), [&](const Lesson& lesson) {
            write_lesson(json, lesson);
        });
    });
}

ExitStatus mark_answer(const Lesson& lesson, const Request& request, const Console& console) {
    const std::vector<Mark> marks = judge(lesson, request.answer);
    const bool passes = std::ranges::all_of(marks, &Mark::passes);
    if (request.json) {
        JsonWriter json(console.out);
        json.object([&] {
            json.member("version", 1)
                .member("ok", passes)
                .key("marks")
                .objects(marks, [&](const Mark& mark) {
                    json.member("ok", mark.passes).member("message", mark.text);
                });
        });
    } else {
        write_marks(console.out, marks);
    }
    return passes ? ExitStatus::fine : ExitStatus::check_failed;
}

void give_lesson(const TaughtLesson& taught, const Request& request, const Console& console) {
    if (request.json) {
        JsonWriter json(console.out);
        return json.object([&] {
            const Lesson& lesson = taught.lesson;
            write_lesson(json.member("version", 1), lesson);
            json.member("intro", lesson.intro).member("question", lesson.question);
            json.member("answer", taught.answer).member("explanation", lesson.explanation);
            json.member("exercise", lesson.exercise).key("goals").values(taught.goals);
        });
    }
    write_lesson_question(console.out, taught);
    std::string prediction = request.prediction;
    if (prediction.empty() && console.keyboard != nullptr) {
        console.out << "Your answer (or Enter): " << std::flush;
        std::getline(*console.keyboard, prediction);
    }
    write_lesson_answer(console.out, taught, prediction);
}

}  // namespace

ExitStatus learn_command(const Request& request, const Console& console) {
    if (request.lesson.empty() && (!request.answer.empty() || request.exercise || request.solution))
        throw InputError({}, "which lesson?", "name it, as in: aiestall learn 1 --check mine.yaml");
    if (!request.out.empty() && !request.lesson.empty())
        throw InputError({}, "--out writes the whole course", "leave the lesson out");
    if (request.lesson.empty()) {
        request.out.empty() ? list_lessons(request, console) : write_course(request, console);
        return ExitStatus::fine;
    }
    const Lesson lesson = find_lesson(request.lesson);
    if (!request.answer.empty()) return mark_answer(lesson, request, console);
    if (request.exercise || request.solution) {
        console.out << read_text_file(request.exercise ? lesson.design : lesson.solution);
    } else {
        give_lesson(teach(lesson), request, console);
    }
    return ExitStatus::fine;
}

}  // namespace aiestall
