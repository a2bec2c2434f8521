// The SystemC models by themselves: two PLIOs and the link between them.

#include <iostream>

#include "models/clock/clock_domain.h"
#include "models/stream/plio_module.h"

int sc_main(int /*argc*/, char* /*argv*/[]) {
    using namespace aiestall;
    Image image;
    const Frequency quarter{image.device.clock.hertz / 4};
    const LinkId id = image.links.add({.latency = 3, .depth = 8});
    const IoPortId in = image.io_ports.add({.is_input = true, .clock = quarter, .link = id});
    const IoPortId out = image.io_ports.add({.clock = quarter, .link = id, .needed_words = 10});

    ClockDomain clock("clock", image.device.clock, 1000, true, [](Cycle) { return kNever; });
    const Context context{image, clock.add_island()};
    LinkModule link("link", context.scheduler, image.links[id]);
    PlioModule source("source", context, in);
    PlioModule sink("sink", context, out);
    source.stream(link);
    sink.stream(link);
    sc_core::sc_start();
    clock.conclude();
    std::cout << link.queue().delivered() << " words, finished at cycle "
              << context.scheduler.finished_at() << '\n';
    return 0;
}
