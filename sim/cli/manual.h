#pragma once

#include <ostream>
#include <string>

namespace CLI {
class App;
}

namespace aiestall {

/// Writes the `man` page, or the completion for `bash`, from the options themselves.
void describe_program(std::ostream& out, const CLI::App& app, const std::string& kind);

}  // namespace aiestall
