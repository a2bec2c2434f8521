#pragma once

#include <ostream>

#include "sim/report/commands/lesson_report.h"

namespace aiestall {

/// Simulates a lesson's design and its solution, and fills their figures in.
[[nodiscard]] TaughtLesson teach(const Lesson& lesson);

/// Simulates `file`, a whole design or an overlay on the lesson's, and holds it against the goals.
[[nodiscard]] std::vector<Mark> judge(const Lesson& lesson, const std::string& file);

/// The `report.html` of a lesson's design.
void write_lesson_run(std::ostream& out, const Lesson& lesson);

}  // namespace aiestall
