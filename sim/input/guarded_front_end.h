#pragma once

#include "sim/input/front_end.h"

namespace aiestall {

/// What `open` gives, made safe for any thread. The readers note in a design's tree which keys they
/// have used, and designs share trees, so only one thread reads or builds at a time. It reads
/// through `files`, if there are any.
[[nodiscard]] std::unique_ptr<const FrontEnd> open_guarded(
    const std::shared_ptr<FileSnapshot>& files,
    const std::function<std::unique_ptr<const FrontEnd>()>& open);

}  // namespace aiestall
