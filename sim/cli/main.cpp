#include <unistd.h>

#include <iostream>

#include "sim/cli/command_line.h"

int main(int argc, char** argv) {
    return aiestall::run_command_line({argv + 1, argv + argc}, std::cout, std::cerr,
                                      isatty(STDERR_FILENO) != 0);
}
