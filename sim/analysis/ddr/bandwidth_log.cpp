#include "sim/analysis/ddr/bandwidth_log.h"

namespace aiestall {

std::uint64_t default_window_ns(Picoseconds run) {
    constexpr std::uint64_t kMostWindows = 150;
    for (std::uint64_t decade = 1;; decade *= 10) {
        for (const std::uint64_t window : {decade, 2 * decade, 5 * decade}) {
            if (run / 1000 <= window * kMostWindows) return window;
        }
    }
}

void BandwidthLog::add(Picoseconds time, ControllerId controller, bool writes) {
    constexpr std::size_t kMostAdaptiveBins = 4000;
    while (adapts_ && time / bin_ps_ >= kMostAdaptiveBins) {
        bin_ps_ *= 10;
        for (std::vector<Counts>& bins : bins_) {
            std::vector<Counts> merged(divide_up<std::size_t>(bins.size(), 10));
            for (std::size_t bin = 0; bin < bins.size(); ++bin) {
                merged[bin / 10][0] += bins[bin][0];
                merged[bin / 10][1] += bins[bin][1];
            }
            bins = std::move(merged);
        }
    }
    const std::uint64_t bin = time / bin_ps_;
    if (!adapts_ && bin >= most_bins_) return;
    std::vector<Counts>& bins = bins_[controller.index];
    if (bin >= bins.size()) bins.resize(bin + 1);
    ++bins[bin][writes ? 1 : 0];
}

BandwidthLog::Counts BandwidthLog::in_window(std::size_t controller, std::uint64_t window_ns,
                                             std::uint64_t index) const {
    const std::vector<Counts>& bins = bins_[controller];
    const std::uint64_t width = 1000 * window_ns / bin_ps_;
    Counts sum{};
    for (std::uint64_t bin = index * width;
         bin < std::min<std::uint64_t>((index + 1) * width, bins.size()); ++bin) {
        sum[0] += bins[bin][0];
        sum[1] += bins[bin][1];
    }
    return sum;
}

}  // namespace aiestall
