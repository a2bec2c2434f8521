#include "sim/mapping/mapping.h"

#include "sim/mapping/allocator.h"
#include "sim/mapping/lowering/lowering.h"
#include "sim/mapping/placement_check.h"
#include "sim/mapping/routing/router.h"

namespace aiestall {

Image map_design(const Design& design, Diagnostics& diagnostics) {
    Lowering lowering{design, diagnostics};
    Image& image = lowering.image;
    image.device = design.device;
    image.iterations = design.iterations;
    image.allocator = design.allocator;

    lower_kernels(lowering);
    lower_stream_ports(lowering);
    lower_memory(lowering);
    lower_dma_fifos(lowering);
    check_wishes(image, diagnostics);
    diagnostics.throw_if_errors();

    // A buffer's tile decides whose locks and DMA serve it, and only allocation can tell whether
    // it fits there. So allocation comes before the rest of the lowering.
    allocate(image, diagnostics);
    diagnostics.throw_if_errors();
    lower_locks(lowering);
    lower_flows(lowering);
    lower_ddr_ranges(lowering);
    lower_programs(lowering);
    check_capacity(image, diagnostics);
    diagnostics.throw_if_errors();

    route(image, diagnostics);
    diagnostics.throw_if_errors();
    return std::move(image);
}

}  // namespace aiestall
