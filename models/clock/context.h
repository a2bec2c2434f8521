#pragma once

#include "models/base/image.h"
#include "models/base/probe.h"
#include "models/clock/scheduler.h"

namespace aiestall {

/// What every model is built with. All of it outlives the models.
struct Context {
    const Image& image;
    Scheduler& scheduler;
    Probe* probe = nullptr;  ///< None: nothing records.
};

}  // namespace aiestall
