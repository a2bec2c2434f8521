#pragma once

#include <set>

#include "sim/input/code/code_file.h"
#include "sim/kernel/language/kernel_function.h"

namespace aiestall {

/// Gives `function`, which has its ports, the program of `symbol` in `code`. `definition` may have
/// `arguments` and `branches`, and `functions` is the design's section. Returns the routines whose
/// `cycles` were used. If the code cannot be followed, the function is left to be assumed.
std::set<std::string> compile_for_graph(const CodePointer& code, const std::string& symbol,
                                        const Node& definition, const Node* functions,
                                        const Scope& scope, KernelFunction& function,
                                        Diagnostics& diagnostics);

}  // namespace aiestall
