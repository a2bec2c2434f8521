#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

#include "sim/analysis/result.h"
#include "sim/analysis/stall_log.h"

namespace aiestall {

/// The folder of `--out`. Its faults are input errors.
class OutputFolder {
public:
    /// Makes the folder and tries it, so that a long run is not wasted.
    explicit OutputFolder(std::filesystem::path path);

    /// The file appears whole or not at all.
    void write(const std::string& name, const std::function<void(std::ostream&)>& content) const;

private:
    std::filesystem::path path_;
};

/// Every file that `run --out` leaves.
void write_run_files(const OutputFolder& folder, const Image& image, const Result& result,
                     const StallLog& log);

}  // namespace aiestall
