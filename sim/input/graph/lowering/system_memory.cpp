#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "sim/input/graph/lowering/lowering.h"

namespace aiestall {
namespace {

Bytes heap_start(const Lowering& lowering, CoreId core) {
    Bytes stack = 0;
    for (const KernelId kernel : lowering.image.cores[core].kernels) {
        stack = std::max(stack, lowering.design.kernels[kernel.index].stack);
    }
    return lowering.design.device.sync_bytes + stack;
}

/// The size that a build reports, if the core's kernels come from one.
std::optional<Bytes> given_size(const Lowering& lowering, CoreId core) {
    std::optional<Bytes> size;
    for (const KernelId kernel : lowering.image.cores[core].kernels)
        size = std::max(size, lowering.design.kernels[kernel.index].system);
    return size;
}

/// Lays a kernel's statics out in `heap` bytes from `start`, in the order declared. Returns their
/// end.
Bytes lower_statics(Lowering& lowering, KernelId kernel, BufferSetId set, Bytes start, Bytes heap) {
    // The synchronisation words leave the stack and the heap no better aligned than this.
    constexpr Bytes kBestAlignment = 32;
    const KernelNode& node = lowering.design.kernels[kernel.index];
    Image& image = lowering.image;
    const Bytes widest = std::min(image.device.vector_alignment, kBestAlignment);
    std::uint64_t end = start;
    for (std::size_t index = 0; index < node.function->ports.size(); ++index) {
        const Port& port = node.function->ports[index];
        if (port.kind != Port::Kind::variable) continue;
        const Terminal terminal = Lowering::port_of(kernel, index);
        end = round_up<std::uint64_t>(end, std::min(std::bit_floor(port.bytes), widest));
        const Region region{Region::Kind::variable, lowering.labels.at(terminal),
                            image.sets[set].buffers.front(), static_cast<Bytes>(end), port.bytes};
        lowering.memories[terminal] = {set, {image.regions.add(region)}};
        end += port.bytes;
    }
    if (end - start <= heap) return static_cast<Bytes>(end);
    lowering.diagnostics.add(
        {.where = node.where,
         .problem =
             fmt::format("the statics of '{}' do not fit its heap: they need {} bytes, of {}",
                         node.name, end - start, heap),
         .hint =
             fmt::format("give the kernel heap: {}, or make a large static a 'table'", end - start),
         .rule = "no_room",
         .buffers = {node.name + ".system"}});
    return start;
}

}  // namespace

Bytes system_bytes(const Lowering& lowering, CoreId core) {
    if (const std::optional<Bytes> size = given_size(lowering, core)) return *size;
    std::uint64_t bytes = heap_start(lowering, core);
    for (const KernelId kernel : lowering.image.cores[core].kernels) {
        bytes += lowering.design.kernels[kernel.index].heap;
    }
    return static_cast<Bytes>(std::min<std::uint64_t>(bytes, INT32_MAX));
}

void lower_system_memory(Lowering& lowering, CoreId core, BufferSetId set) {
    Image& image = lowering.image;
    Bytes heap = heap_start(lowering, core);
    const std::optional<Bytes> size = given_size(lowering, core);
    for (const KernelId kernel : image.cores[core].kernels) {
        const KernelNode& node = lowering.design.kernels[kernel.index];
        const Terminal stack = Lowering::port_of(kernel, node.function->stack_port());
        const Region region{Region::Kind::stack, lowering.labels.at(stack),
                            image.sets[set].buffers.front(), image.device.sync_bytes, node.stack};
        lowering.memories[stack] = {set, {image.regions.add(region)}};
        if (size && node.stack > 0 && image.device.sync_bytes + node.stack > *size) {
            lowering.diagnostics.add(
                {node.where,
                 fmt::format("a stack of {} bytes does not fit the {} of system memory of '{}'",
                             node.stack, *size, node.name),
                 "lower 'stack', or raise 'system'",
                 Severity::error,
                 "no_room",
                 {node.name + ".system"}});
        }
        const Bytes end = lower_statics(lowering, kernel, set, heap,
                                        size ? *size - std::min(*size, heap) : node.heap);
        heap = size ? end : heap + node.heap;
    }
}

}  // namespace aiestall
