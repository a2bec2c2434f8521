#include <csignal>

#include <fmt/format.h>
#include "sim/api/project.h"
#include "sim/cli/options.h"
#include "sim/report/sentences/findings.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// While it lives, the first Ctrl-C only sets `interrupted`.
class InterruptGuard {
public:
    InterruptGuard() : before_(std::signal(SIGINT, note)) { interrupted = 0; }
    InterruptGuard(const InterruptGuard&) = delete;
    InterruptGuard& operator=(const InterruptGuard&) = delete;
    ~InterruptGuard() { std::signal(SIGINT, before_); }

private:
    static void note(int /*signal*/) {
        interrupted = 1;
        std::signal(SIGINT, SIG_DFL);
    }
    void (*before_)(int);
};

class PlaceCommand final : public Command {
public:
    void describe(Options& options) override {
        options.add_simulation(source_, search_.run);
        options.add_force();
        options.add("--out", "DIR",
                    "Write it there as an overlay, with a .aiecst and ADF lines, or as MLIR",
                    folder_);
        options.add("--move", "kernels",
                    "Also move the kernels, shared buffers and ios that the design has placed",
                    [&](const std::string& what) {
                        if (fold(what) != "kernels")
                            throw InputError({}, fmt::format("--move cannot be '{}'", what),
                                             "write --move kernels; buffers move in any case");
                        search_.moves_given_tiles = true;
                    });
        options.add("--keep", "NAME",
                    "A memory, kernel or io that must not move; takes *; repeatable", search_.keep);
        options.add_flag("--pin",
                         "Export every address, and not the fewest constraints that keep the gain",
                         search_.pins_everything);
        options.add_count("--seed", 0, "The same seed gives the same result (default 1)",
                          search_.seed);
        options.add_count("--budget", 1,
                          "The most simulations of the search (default: by the design's size)",
                          search_.budget);
    }

    ExitStatus execute(Output& output) override {
        std::optional<InterruptGuard> guard;
        search_.on_progress = [&](std::uint64_t done, std::uint64_t budget) {
            if (!guard) guard.emplace();
            output.show_progress(
                fmt::format("Placing: {} of {}", done, counted(budget, "simulation")),
                static_cast<double>(done) /
                    static_cast<double>(std::max<std::uint64_t>(budget, 1)));
            return interrupted == 0;
        };
        const FoundPlacement found = open_project(source_, output).place(search_, folder_);
        if (const std::optional<Diagnostic> failure = placement_failure(found)) {
            output.show(*failure);
            const Status status = found.before.result.status;
            return status == Status::finished ? ExitStatus::check_failed : exit_status_for(status);
        }
        output.print(found);
        return ExitStatus::fine;
    }

private:
    DesignSource source_;
    SearchOptions search_;

    std::string folder_;
};

}  // namespace

std::unique_ptr<Command> place_command() { return std::make_unique<PlaceCommand>(); }

}  // namespace aiestall
