#pragma once

#include "sim/analysis/run.h"
#include "sim/report/commands/lesson_report.h"
#include "sim/support/tree.h"

// The ways in which an answer can reach a lesson's goals without doing its exercise. Each gives the
// mark that says so, or nothing.
namespace aiestall {

[[nodiscard]] std::optional<Mark> forbidden_change(const Lesson& lesson, const Node& given,
                                                   const Node& mine);
[[nodiscard]] std::optional<Mark> other_work(const Lesson& lesson, const Run& mine,
                                             const Run& solution);
/// `together` holds if buffers have any bank in common, but a lesson means that they lie in one.
[[nodiscard]] std::optional<Mark> buffer_across_banks(const Image& image);

}  // namespace aiestall
