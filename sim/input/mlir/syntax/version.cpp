#include "sim/input/mlir/syntax/version.h"

#include <algorithm>

namespace aiestall::mlir {
namespace {

/// Which spellings a file uses.
struct Signs {
    bool is_early = false;
    bool has_literals = false;  ///< Where there are operands since July 2026.
    bool has_operands = false;

    bool has_direct_objects = false;
    bool has_lowered_fifos = false;
    bool has_buffers_among_tiles = false;

    void note(const Op& op) {
        const std::vector<Terms> arguments = op.arguments();
        if (op.name == "aiex.runtimesequence" ||
            (op.name == "aie.shimdmaallocation" && !arguments.empty() &&
             first_of(arguments[0], Term::Kind::value) == nullptr))
            is_early = true;
        if (op.name == "aie.objectfifo.acquire" &&
            first_of(op.types(), Term::Kind::alias) == nullptr)
            has_direct_objects = true;
        if ((op.name == "aie.uselock" || op.name == "aiex.npu.rtpwrite") && arguments.size() > 2)
            (first_of(arguments[2], Term::Kind::value) != nullptr ? has_operands : has_literals) =
                true;
        if (op.name == "aie.dmabd" && !arguments.empty()) {
            has_operands = has_operands || after(arguments[0], "len");
            has_literals = has_literals || arguments.size() > 1;
        }
        if (op.name == "aie.buffer" && op.symbol().ends_with("_buff_0")) has_lowered_fifos = true;
        if (op.name == "aie.tile" && has_lowered_fifos) has_buffers_among_tiles = true;
    }
};

}  // namespace

Version Version::of_date(int date) {
    return {.aligns_buffers = date >= 20260508,
            .spills_largest_first = date >= 20260601,
            .has_lock_operands = date >= 20260713,
            .names_bd_operands = date >= 20260714,
            .splits_transfers = date >= 20260724,
            .has_short_options = date >= 20260721,
            .puts_last_fifo_first = date < 20260822,
            .is_early = date < 20251101};
}

Version Version::of_file(const Blocks& device) {
    Signs signs;
    walk(device, [&](const Op& op) { signs.note(op); });
    const bool is_before_july = signs.is_early || (signs.has_literals && !signs.has_operands);
    Version version = is_before_july ? of_date(20260522) : Version{};
    version.is_early = signs.is_early;
    version.aligns_buffers = !signs.is_early;
    if (signs.has_operands || signs.has_direct_objects) version.splits_transfers = true;
    if (signs.has_direct_objects) version.spills_largest_first = true;
    version.puts_last_fifo_first =
        !signs.has_direct_objects && (is_before_july || !signs.has_buffers_among_tiles);
    return version;
}

}  // namespace aiestall::mlir
