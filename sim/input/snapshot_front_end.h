#pragma once

#include "sim/input/front_end.h"

namespace aiestall {

/// What `open` gives, but it and all its variants read through `files`, if there are any.
[[nodiscard]] std::unique_ptr<const FrontEnd> open_on_snapshot(
    const std::shared_ptr<FileSnapshot>& files,
    const std::function<std::unique_ptr<const FrontEnd>()>& open);

}  // namespace aiestall
