// The simulator as a library. Installed as <aiestall/simulator.h>; docs/install.md has an example.
#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

// The CMake package defines this as its own share/aiestall.
#ifndef AIESTALL_DATA_FOLDER
#define AIESTALL_DATA_FOLDER ""
#endif

namespace aiestall::api {

/// What `aiestall run` takes.
struct Job {
    std::string design;
    std::vector<std::string> overlays;
    std::vector<std::string> settings;  ///< Each is `PATH=VALUE`.
    std::uint64_t max_cycles = 10'000'000'000;
    bool skips = true;
    /// Where the bundled devices, functions and examples are. If empty, beside the program.
    std::string data_folder = AIESTALL_DATA_FOLDER;  // NOLINT(readability-redundant-string-init)
};

struct KernelSummary {
    std::uint64_t calls = 0;
    double cycles_per_call = 0;
    /// By `memory`, `stream`, `cascade` and `lock`.
    std::map<std::string, std::uint64_t> stall_cycles;
};

/// The members mean what they do in `summary.json`.
struct Summary {
    std::string status;
    std::uint64_t cycles = 0;
    double iteration_cycles = 0;
    std::string bottleneck;
    std::map<std::string, KernelSummary> kernels;
    std::string json;  ///< All of it.
    std::string text;  ///< As the command prints it.
};

/// Its message has the file, the line and a hint for each fault.
class BadInput : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Can be called any number of times, from any thread, but not from inside a SystemC
/// simulation. Throws `BadInput`.
[[nodiscard]] Summary simulate(const Job& job);

}  // namespace aiestall::api
