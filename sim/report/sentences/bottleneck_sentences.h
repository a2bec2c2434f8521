#pragma once

#include "sim/report/sentences/phrases.h"

namespace aiestall {

/// How busy the bottleneck is.
[[nodiscard]] std::string bottleneck_reason(const Run& run);
/// What easing the bottleneck would gain, as a sentence; empty if that is not known.
[[nodiscard]] std::string room_to_gain(const Run& run);
/// How it holds up the kernel that waits most, if any waits much.
[[nodiscard]] std::string root_cause(const Run& own);

/// One step of that, in names.
struct CauseText {
    std::string waiter;
    std::string on;
    std::string waits_for;
    const char* kind;
    Cycle cycles = 0;
};
[[nodiscard]] std::vector<CauseText> word_causes(const Run& run);

}  // namespace aiestall
