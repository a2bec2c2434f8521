#pragma once

#include <ostream>

#include "sim/input/lesson_reader.h"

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
    bool passes = false;
    std::string text;
};

void write_lesson_list(std::ostream& out, const std::vector<Lesson>& lessons);
/// A lesson in a terminal comes in two parts, with the learner's prediction between them.
void write_lesson_question(std::ostream& out, const TaughtLesson& taught);
void write_lesson_answer(std::ostream& out, const TaughtLesson& taught,
                         const std::string& prediction);
void write_marks(std::ostream& out, const std::vector<Mark>& marks);

/// `01-two-loads`, which the names of a lesson's files in a course start with.
[[nodiscard]] std::string file_stem(const Lesson& lesson);
void write_course_index(std::ostream& out, const std::vector<Lesson>& lessons);
void write_lesson_page(std::ostream& out, const TaughtLesson& taught,
                       const std::vector<Lesson>& lessons);

}  // namespace aiestall
