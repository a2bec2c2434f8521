#pragma once

#include <ostream>

#include "sim/input/lesson_reader.h"
#include "sim/support/json_writer.h"

namespace aiestall {

/// A lesson whose prose has its figures filled in.
struct TaughtLesson {
    Lesson lesson;
    std::string design;  ///< The file's text.
    std::string answer;
    std::string timeline;
    std::vector<std::string> goals;
};

/// One thing that an answer to an exercise was held against.
struct Mark {
    enum class Kind : std::uint8_t {
        changed,
        hangs,
        too_long,
        breach,
        other_work,
        finishes,
        goal,
        conflict,
        unreadable
    };

    Kind kind = Kind::goal;
    bool passes = false;
    std::string subject;  ///< The path, the wait, the constraint or the goal.
    std::string figure;   ///< What may be changed, or what the answer has.
    std::string place;    ///< Of a conflict.
};

/// One file of a folder of answers.
struct MarkedAnswer {
    std::string file;
    std::vector<Mark> marks;
};

/// Whether a `prediction`, in figures or in words and with or without its unit, is the `answer`;
/// and what that is.
[[nodiscard]] std::string verdict_on(const std::string& prediction, const std::string& answer);

/// Such as "at most 12 stalls", for the `figure` of the solution.
[[nodiscard]] std::string goal_text(const LessonGoal& goal, const std::string& figure);
inline constexpr const char* kGoalToFinish = "the run finishes";

void write_text(std::ostream& out, const std::vector<Lesson>& lessons, bool in_full);
void write_json(JsonWriter& json, const std::vector<Lesson>& lessons);
void write_json(JsonWriter& json, const TaughtLesson& taught);
/// A lesson in a terminal comes in two parts, with the learner's prediction between them.
void write_lesson_question(std::ostream& out, const TaughtLesson& taught);
void write_lesson_answer(std::ostream& out, const TaughtLesson& taught,
                         const std::string& prediction);
void write_text(std::ostream& out, const std::vector<Mark>& marks, bool in_full);
void write_json(JsonWriter& json, const std::vector<Mark>& marks);
/// As CSV.
void write_text(std::ostream& out, const std::vector<MarkedAnswer>& answers, bool in_full);
void write_json(JsonWriter& json, const std::vector<MarkedAnswer>& answers);

/// `01-two-loads`, which the names of a lesson's files in a course start with.
[[nodiscard]] std::string file_stem(const Lesson& lesson);
void write_course_index(std::ostream& out, const std::vector<Lesson>& lessons);
void write_lesson_page(std::ostream& out, const TaughtLesson& taught,
                       const std::vector<Lesson>& lessons);

}  // namespace aiestall
