#pragma once

#include <ostream>

#include <fmt/format.h>
#include "sim/analysis/run.h"

namespace aiestall {

/// The summary for a terminal. It fits a screen whatever the design's size, unless `in_full`.
void write_text(std::ostream& out, const Run& run, bool in_full);

/// Says what "assumed" means and how to do better; nothing if no kernel is.
void write_note_on_assumptions(std::ostream& out, const Run& run);

/// ", line 12" with such a `form`; empty for what the user's file does not spell out.
[[nodiscard]] inline std::string line_note(const char* form, const Location& where) {
    return where.file ? fmt::format(fmt::runtime(form), where.line) : "";
}
/// Why a kernel's figures are less than exact, in a word or three; empty if they are not.
[[nodiscard]] std::string caveat_on(const KernelResult& kernel);

/// The line on the tiles that the design left open, if there are any.
void write_chosen_tiles(std::ostream& out, const Image& image, bool in_full);

}  // namespace aiestall
