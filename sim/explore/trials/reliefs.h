#pragma once

#include <set>

#include "sim/analysis/waits/bottleneck.h"

namespace aiestall {

// Changes that no user could make, whose simulation shows what a cause costs. They keep every id.

/// Takes the accesses out of these kernels, which then meet nobody in a bank.
void end_conflicts(Image& image, const std::vector<KernelId>& kernels);
/// The same for all assumed kernels, whose accesses are guesses.
void end_guessed_conflicts(Image& image);
/// Calls and locks take half as long, as they do for each byte of buffers that are twice the size.
void halve_call_overhead(Image& image);
/// The transfers of these shim channels go to consecutive addresses.
void join_runs(Image& image, const std::vector<IoPortId>& ports);
/// Lays the DDR ranges that we chose out another way. With `layout` 0, all start in the same banks.
void move_ddr_ranges(Image& image, std::uint64_t layout);

/// Eases a bottleneck together with all of its kind that are as busy: a kernel takes no time, a
/// stream and its ports are twice as fast, DDR four times, and the host takes no time.
class Easing {
public:
    Easing(const Bottleneck& bottleneck, const WaitGraph& waits);

    void apply(Image& image) const;
    /// Whether it eases that too.
    [[nodiscard]] bool covers(const Bottleneck& other, const WaitGraph& waits) const;
    /// The cores or the streams that it eases beside the bottleneck.
    [[nodiscard]] std::size_t equals() const;

private:
    void add_streams(const Bottleneck& bottleneck, const WaitGraph& waits);
    void ease_streams(Image& image) const;

    LimitKind kind_;
    std::set<CoreId> cores_;
    std::set<FlowId> flows_;
    std::set<IoPortId> ports_;
};

}  // namespace aiestall
