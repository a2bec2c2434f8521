#include <unistd.h>

#include <csignal>
#include <iostream>

#include "sim/cli/command_line.h"
#include "sim/report/output/draft_file.h"

namespace {

pid_t main_process = 0;

/// Leaves no half-written file. The signal then ends the program, so that a shell sees why.
void stop(int signal) {
    constexpr std::string_view kMessage = "\naiestall: interrupted\n";
    if (getpid() == main_process) {
        aiestall::DraftFile::remove_all();
        std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

int main(int argc, char** argv) {
    main_process = getpid();
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, stop);
    if (std::signal(SIGHUP, stop) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // Under nohup.
    // A closed pipe and a file-size limit then fail the write, which is reported.
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
    const bool is_interactive = isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
    return aiestall::run_command_line(
        {argv + 1, argv + argc},
        {std::cout, std::cerr, isatty(STDERR_FILENO) != 0, is_interactive ? &std::cin : nullptr});
}
