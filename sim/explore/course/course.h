#pragma once

#include <ostream>

#include "sim/input/front_end.h"
#include "sim/report/commands/lesson_report.h"

namespace aiestall {

/// Hundreds of times the longest lesson, so that a wild answer is still judged at once.
inline constexpr Cycle kMostLessonCycles = 50'000'000;

/// Simulates a lesson's design and its solution, and fills their figures in.
[[nodiscard]] TaughtLesson teach(const Lesson& lesson);

/// Simulates `file`, a whole design or an overlay on the lesson's, and holds it against the goals.
[[nodiscard]] std::vector<Mark> judge(const Lesson& lesson, const std::string& file);
[[nodiscard]] std::vector<Mark> judge(const Lesson& lesson, const DesignSource& source);
/// Every file in `folder` and below it, by name. One that cannot be read fails, and says why.
[[nodiscard]] std::vector<MarkedAnswer> judge_all(const Lesson& lesson, const std::string& folder);

/// Writes every lesson to a folder as pages, and returns their number.
std::size_t write_course(const std::string& folder_name, bool force);

}  // namespace aiestall
