#pragma once

#include "sim/input/mlir/evaluate/parameter_view.h"
#include "sim/input/mlir/host/host_program.h"

namespace aiestall::mlir {

/// Finds when the host's rewrites of parameters reach each core. The cores' programs depend on
/// those times, and the times on the programs. But a run is right up to the first time that was
/// assumed wrongly, so each simulation settles at least one more.
class Rehearsal {
public:
    [[nodiscard]] const RewriteTimes& times() const { return times_; }
    /// Simulates `image`, which was made with `times()`. Returns whether they held, and else
    /// corrects them. If that takes too long, it returns true and leaves an omission in `image`.
    [[nodiscard]] bool confirms(Image& image, const std::vector<Observation>& observations);

private:
    RewriteTimes times_;
    std::uint64_t steps_ = 0;
};

}  // namespace aiestall::mlir
