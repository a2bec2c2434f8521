#pragma once

#include "sim/input/mlir/lower/transfer.h"

namespace aiestall::mlir {

/// A task's repeat count has eight bits.
inline constexpr std::uint64_t kMostTaskPasses = 256;

/// BDs that are in use together.
struct TakenDescriptors {
    DescriptorSet* set = nullptr;
    std::size_t count = 0;
    std::vector<unsigned> ids;  ///< Fewer than `count` if the tile has run out.

    /// The BDs become free; a second call does nothing.
    void give_back();
};

/// Takes the lowest free BDs that `channel` reaches, as mlir-aie does.
TakenDescriptors take_descriptors(ImageBuilder& builder, const StreamEnd& channel,
                                  std::size_t count, const Op& op);
/// Takes the one that `op` names as its `bd_id`, or else the lowest.
TakenDescriptors take_descriptor(ImageBuilder& builder, const StreamEnd& channel, const Op& op);
/// Whether `channel` can use the BD `id`. If not, that is a finding.
bool check_descriptor_id(ImageBuilder& builder, const StreamEnd& channel, std::int64_t id,
                         const Op& op);
/// Call last. Reports each set of BDs of which too many were in use at once.
void report_lacking_descriptors(ImageBuilder& builder);

/// Notes that `tasks` start at the BD `id`, so that the host can queue them again.
void note_chain(ImageBuilder& builder, Tile tile, unsigned id, const std::vector<Task>& tasks);

/// Reports what does not fit the fields of a BD of `channel`.
void check_fields(ImageBuilder& builder, const StreamEnd& channel, const Transfer& transfer,
                  const Op& op);
void check_passes(ImageBuilder& builder, std::uint64_t passes, const Op& op);

/// For a BD that the host sequence configures, whose length may not end its dimensions early or
/// late.
void check_task_length(ImageBuilder& builder, const Transfer& transfer, const Op& op);

}  // namespace aiestall::mlir
