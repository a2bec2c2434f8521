#pragma once

#include "models/base/image.h"
#include "models/base/probe.h"
#include "models/base/tracer.h"
#include "models/clock/scheduler.h"

namespace aiestall {

/// What every model is built with. All of it outlives the models.
struct Context {
    const Image& image;
    Scheduler& scheduler;
    Probe* probe = nullptr;  ///< None: nothing records.
    Tracer* tracer = nullptr;
};

}  // namespace aiestall
