#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace aiestall {

/// The whole program. `arguments` start after the program's name. Returns the exit status.
[[nodiscard]] int run_command_line(std::vector<std::string> arguments, std::ostream& out,
                                   std::ostream& err, bool err_is_terminal = false);

}  // namespace aiestall
