#include "sim/input/graph/lowering/map_design.h"

#include "sim/input/graph/lowering/lowering.h"
#include "sim/mapping/allocator.h"
#include "sim/mapping/placement_check.h"
#include "sim/mapping/routing/router.h"

namespace aiestall {

namespace {

void note_chosen_tiles(const Design& design, Image& image) {
    image.chosen.chooser =
        "quickly by aiestall, not by the vendor's mapper ('place' may do better)";
    for (const KernelId id : image.kernels.ids()) {
        if (design.kernels[id.index].is_open)
            image.chosen.tiles.emplace_back(image.kernels[id].label, image.tile_of(id));
    }
    for (const SharedNode& shared : design.shared_buffers) {
        if (shared.is_open)
            image.chosen.tiles.emplace_back(image.labels.add({shared.name, shared.where}),
                                            shared.tile);
    }
}

}  // namespace

Image map_as_far_as_legal(const Design& design, Diagnostics& diagnostics) {
    Lowering lowering{design, diagnostics};
    Image& image = lowering.image;
    image.device = design.device;
    image.ending = {Ending::Until::iterations, design.iterations, design.has_guessed_iterations,
                    std::ranges::any_of(design.ios, [&](const IoNode& io) {
                        return io.supply ||
                               (io.kind == IoKind::ddr_master && design.kernels.empty());
                    })};
    image.allocator = design.allocator;

    lower_kernels(lowering);
    note_chosen_tiles(design, image);
    lower_stream_ports(lowering);
    lower_memory(lowering);
    lower_dma_fifos(lowering);
    lower_reservations(lowering);
    lower_constraints(lowering);
    for (Buffer& buffer : image.buffers) {
        buffer.tile = buffer.requested.tile.value_or(Tile{});
        buffer.address = buffer.requested.address.value_or(0);
    }
    check_requested_places(image, diagnostics);
    check_vendor_limits(lowering);

    // A buffer's tile decides whose locks and DMA serve it, and only allocation can tell whether
    // it fits there. So allocation comes before the rest of the lowering.
    if (diagnostics.error_count() == 0) allocate(image, diagnostics);
    if (diagnostics.error_count() > 0) return std::move(image);
    lower_locks(lowering);
    lower_flows(lowering);
    lower_host_transfers(lowering);
    lower_ddr_ranges(lowering);
    lower_programs(lowering);
    check_capacity(image, diagnostics);
    steer_open_columns(image);
    if (diagnostics.error_count() == 0) route(image, diagnostics);
    if (diagnostics.error_count() == 0) lower_connections(lowering);
    return std::move(image);
}

Image map_design(const Design& design, Diagnostics& diagnostics) {
    Image image = map_as_far_as_legal(design, diagnostics);
    diagnostics.throw_if_errors();
    return image;
}

}  // namespace aiestall
