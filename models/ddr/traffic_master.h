#pragma once

#include "models/clock/clock_ratio.h"
#include "models/clock/context.h"
#include "models/ddr/burst_window.h"

namespace aiestall {

/// A load or store unit in programmable logic, or the host. In each of its clocks its port can move
/// one beat and start one burst, and its kernel takes or gives `demand` bytes if it can.
class TrafficMaster final : public Agent {
public:
    TrafficMaster(const Context& context, IoPortId id, NocEntry& noc);

    void request(Cycle /*now*/) override {}
    Cycle commit(Cycle now) override;
    /// It has a clock of its own, so no two cycles count as alike.
    void describe(Snapshot& snapshot) override { snapshot.same(snapshot.now()); }

private:
    // One clock. These return whether anything moved.
    bool read(Cycle now);
    bool write(Cycle now);
    /// What the kernel takes or gives in its next active clock.
    [[nodiscard]] unsigned step_bytes() const;
    void count_step();
    [[nodiscard]] Picoseconds edge_time() const { return port_.clock.time_of(edge_); }

    Context context_;
    const IoPort& port_;
    ClockRatio ratio_;
    BurstWindow window_;
    std::uint64_t edge_;
    std::uint64_t first_edge_;
    std::uint64_t kernel_bytes_ = 0;
    unsigned held_ = 0;      // Between the kernel and the port.
    unsigned gathered_ = 0;  // Of the burst that is being written.
};

}  // namespace aiestall
