#pragma once

#include <ostream>

#include "sim/report/commands/lesson_report.h"

namespace aiestall {

/// Simulates a lesson's design and its solution, and fills their figures in.
[[nodiscard]] TaughtLesson teach(const Lesson& lesson);

/// Simulates `file`, a whole design or an overlay on the lesson's, and holds it against the goals.
[[nodiscard]] std::vector<Mark> judge(const Lesson& lesson, const std::string& file);

/// Writes every lesson to a folder as pages, and returns their number.
std::size_t write_course(const std::string& folder_name, bool force);

}  // namespace aiestall
