#pragma once

#include <ostream>

#include "sim/analysis/result.h"

namespace aiestall {

/// The summary for a terminal. It fits a screen whatever the design's size, unless `in_full`.
void write_summary_text(std::ostream& out, const Result& result, bool in_full);

/// Says what "assumed" means and how to do better; nothing if no kernel is.
void write_note_on_assumptions(std::ostream& out, const Result& result);

/// Why a kernel's figures are less than exact, in a word or three; empty if they are not.
[[nodiscard]] std::string caveat_on(const KernelResult& kernel);

}  // namespace aiestall
