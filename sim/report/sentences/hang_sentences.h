#pragma once

#include "sim/report/sentences/phrases.h"

namespace aiestall {

/// A wait that never ends, in names and in words.
struct WaitText {
    std::string waiter;
    std::string on;
    std::string waits_for;  ///< Empty if nothing could ever end the wait.
    std::string reason;     ///< All of it, with no full stop.
};

[[nodiscard]] WaitText word_wait(const Run& run, const Blockage& wait);
[[nodiscard]] std::vector<std::string> bystander_names(const Run& run);
/// The cause of the run's deadlock, and its cure.
[[nodiscard]] AdviceText word_hang(const Run& run);

}  // namespace aiestall
