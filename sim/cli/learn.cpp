#include <istream>

#include <fmt/format.h>
#include "sim/cli/options.h"
#include "sim/explore/course/course.h"
#include "sim/serve/live_site.h"
#include "sim/support/text_file.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

class LearnCommand final : public Command {
public:
    void describe(Options& options) override {
        options.add("LESSON", "", "Its number or its name; without one, the list", lesson_);
        options.add("--predict", "ANSWER", "Your answer to its question", prediction_);
        options.add_flag("--exercise", "Print the design to work on", wants_exercise_);
        options.add_flag("--solution", "Print one solution, as an overlay", wants_solution_);
        options.add("--check", "FILE|DIR",
                    "Judge the design as you changed it, or an overlay; a folder of them gives CSV",
                    answer_);
        options.add("--out", "DIR", "Write the course there as pages, for a class", folder_);
        options.add_flag("--serve", "Do the exercises on the live page", serves_);
        options.add_port(port_);
        options.add_force();
        options.allow_one_of({"--exercise", "--solution", "--check", "--out", "--serve"});
        options.add_format();
    }

    ExitStatus execute(Output& output) override {
        if (lesson_.empty() && (!answer_.empty() || wants_exercise_ || wants_solution_))
            throw InputError({}, "which lesson?",
                             "name it, as in: aiestall learn 1 --check mine.yaml");
        if (!folder_.empty() && !lesson_.empty())
            throw InputError({}, "--out writes the whole course", "leave the lesson out");
        if (port_ != 0 && !serves_)
            throw InputError({}, "--port is for the live page", "add --serve");
        if (serves_) {
            LiveSite site(find_lesson(lesson_.empty() ? "1" : lesson_));
            serve_site(site, port_, output);
        } else if (!folder_.empty()) {
            const std::size_t lessons = write_course(folder_, output.force);
            if (!output.quiet)
                output.console.err << fmt::format("Wrote {}. Open {}/index.html.\n",
                                                  counted(lessons, "lesson"), folder_);
        } else if (lesson_.empty()) {
            output.print(read_lessons());
        } else if (std::error_code ignored; std::filesystem::is_directory(answer_, ignored)) {
            output.print(judge_all(find_lesson(lesson_), answer_));
        } else if (!answer_.empty()) {
            const std::vector<Mark> marks = judge(find_lesson(lesson_), answer_);
            output.print(marks);
            if (!std::ranges::all_of(marks, &Mark::passes)) return ExitStatus::check_failed;
        } else if (wants_exercise_ || wants_solution_) {
            const Lesson lesson = find_lesson(lesson_);
            output.console.out << read_text_file(wants_exercise_ ? lesson.design : lesson.solution);
        } else {
            give(teach(find_lesson(lesson_)), output.console, output.json);
        }
        return ExitStatus::fine;
    }

private:
    void give(const TaughtLesson& taught, const Console& console, bool as_json) {
        if (as_json) {
            JsonWriter json(console.out);
            return write_json(json, taught);
        }
        write_lesson_question(console.out, taught);
        if (prediction_.empty() && console.keyboard != nullptr) {
            console.out << "Your answer (or Enter): " << std::flush;
            std::getline(*console.keyboard, prediction_);
        }
        write_lesson_answer(console.out, taught, prediction_);
    }

    std::string lesson_;
    std::string prediction_;
    std::string answer_;
    std::string folder_;
    std::uint16_t port_ = 0;
    bool serves_ = false;
    bool wants_exercise_ = false;
    bool wants_solution_ = false;
};

}  // namespace

std::unique_ptr<Command> learn_command() { return std::make_unique<LearnCommand>(); }

}  // namespace aiestall
