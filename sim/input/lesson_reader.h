#pragma once

#include <filesystem>
#include <vector>

#include "sim/support/diagnostics.h"

namespace aiestall {

/// A figure of the summary that an answer must bring as far as the solution does.
struct LessonGoal {
    std::string figure;  ///< A path into `summary.json`, with `/` between its keys.
    std::string unit;
    bool is_least = false;
};

/// A change that the live page offers, where an exercise is no matter of places and depths.
struct LessonChoice {
    std::string text;
    std::string setting;  ///< An argument of `--set`.
};

/// A folder of configs/lessons. In its prose, `{PATH}` stands for a figure of the design's run, and
/// `{solved/PATH}` for one of the solution's.
struct Lesson {
    std::size_t number = 0;
    std::string name;
    std::filesystem::path design;
    std::filesystem::path solution;  ///< An overlay.
    std::string title;
    std::string intro;
    std::string question;
    std::string answer;  ///< A path, as a goal's figure is.
    std::string explanation;
    std::string exercise;
    std::string adf;  ///< Lines of the real tools, as is the next.
    std::string iron;
    std::vector<std::string> may_change;  ///< Paths into the design, which may hold `*`.
    std::vector<LessonGoal> goals;
    std::vector<LessonChoice> choices;
    bool shows_timeline = false;
};

/// In the order in which they are taught.
[[nodiscard]] std::vector<Lesson> read_lessons();
/// By its number, or by its name in any letter case.
[[nodiscard]] Lesson find_lesson(const std::string& wanted);

}  // namespace aiestall
