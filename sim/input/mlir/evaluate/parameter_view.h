#pragma once

#include "sim/input/mlir/evaluate/arithmetic.h"
#include "sim/input/mlir/lower/image_builder.h"

namespace aiestall::mlir {

/// For each core and each rewrite of a parameter, the locks that the core had acquired by then. A
/// rewrite that is not listed never happens.
using RewriteTimes = std::map<std::pair<CoreId, std::size_t>, std::uint64_t>;

/// Thrown when a core's program depends on a rewritten parameter, and there are no RewriteTimes.
struct NeedsRewriteTimes {};

/// What one core sees of the parameters that the host rewrites. A load sees each write that came
/// before the core last got a lock.
class ParameterView {
public:
    /// Without `times` those parameters are data.
    ParameterView(const ImageBuilder& builder, CoreId core, const RewriteTimes* times);

    /// With a `count` of 0 before the core's body, so that its first loop sees the count grow.
    void count_acquires(MachineState& state, int count) const;
    /// Nothing if the host does not rewrite that word.
    [[nodiscard]] std::optional<Value> load(const MachineState::Cell& cell,
                                            const MachineState& state, const Passes& passes);
    /// Adds the rewritten words of `buffer` to `cells`. Throws a NotAffine if they differ from pass
    /// to pass.
    void add_words(BufferId buffer, std::map<MachineState::Cell, Value>& cells,
                   const MachineState& state, const Passes& passes);

    /// Call when data has got in the way, since it may have been such a parameter.
    void ask_for_times() const {
        if (has_loaded_ && times_ == nullptr) throw NeedsRewriteTimes{};
    }
    /// Whether the core's program has taken such values in.
    [[nodiscard]] bool has_used_times() const { return has_loaded_ && times_ != nullptr; }
    /// Whether it has loaded a word that has no initial value, before the host's first write.
    [[nodiscard]] bool has_read_unwritten() const { return has_read_unwritten_; }

private:
    const ImageBuilder& builder_;
    CoreId core_;
    const RewriteTimes* times_;
    bool counts_acquires_ = false;
    bool has_loaded_ = false;
    bool has_read_unwritten_ = false;
};

}  // namespace aiestall::mlir
