#pragma once

#include <istream>
#include <ostream>
#include <string>
#include <vector>

namespace aiestall {

struct Console {
    std::ostream& out;  ///< The result alone.
    std::ostream& err;
    bool shows_progress = false;
    std::istream* keyboard = nullptr;  ///< None unless somebody is there to answer.
};

/// The whole program. `arguments` start after the program's name. Returns the exit status.
[[nodiscard]] int run_command_line(std::vector<std::string> arguments, const Console& console);

}  // namespace aiestall
