#pragma once

#include <array>
#include <vector>

#include "models/base/dram.h"

namespace aiestall {

/// 1, 2 or 5 times a power of ten, that cuts a run into about a hundred windows.
[[nodiscard]] std::uint64_t default_window_ns(Picoseconds run);

/// Counts each controller's column commands by time, in bounded memory.
class BandwidthLog {
public:
    /// Reads, and writes.
    using Counts = std::array<std::uint64_t, 2>;

    /// With a `window_ns` it keeps the first `most_windows` of those. With 0 it keeps the whole
    /// run, finely enough for any `default_window_ns`.
    BandwidthLog(std::size_t controllers, std::uint64_t window_ns, std::uint64_t most_windows)
        : bins_(controllers),
          bin_ps_(1000 * std::max<std::uint64_t>(window_ns, 1)),
          most_bins_(window_ns == 0 ? 0 : most_windows),
          adapts_(window_ns == 0) {}

    void add(Picoseconds time, ControllerId controller, bool writes);
    [[nodiscard]] Counts in_window(std::size_t controller, std::uint64_t window_ns,
                                   std::uint64_t index) const;

private:
    std::vector<std::vector<Counts>> bins_;
    Picoseconds bin_ps_;
    std::uint64_t most_bins_;
    bool adapts_;
};

}  // namespace aiestall
