#pragma once

#include <string>
#include <vector>

#include "models/base/streams.h"
#include "sim/input/graph/design.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

struct PlioShape {
    unsigned beat_words = 1;
    Frequency clock;
};

struct PlioFile {
    std::vector<BeatRun> runs;
    std::vector<PacketHeader> headers;
};

/// The beats and pauses of a Vitis PLIO input, text or CSV; the data values are only checked to be
/// numbers. `file` names the text in errors. Throws at the first bad line.
[[nodiscard]] PlioFile parse_plio_file(std::string_view text, const std::string& file,
                                       PlioShape port, Diagnostics& diagnostics);

}  // namespace aiestall
