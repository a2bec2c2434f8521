#include <fmt/format.h>

#include "sim/input/graph/lowering/lowering.h"

namespace aiestall {
namespace {

void refuse(Lowering& lowering, const Location& where, std::string problem, std::string hint) {
    lowering.diagnostics.add({.where = where,
                              .problem = std::move(problem),
                              .hint = std::move(hint),
                              .severity = Severity::warning,
                              .rule = "vendor_limit",
                              .is_unbuildable = true});
}

void check_plio_count(Lowering& lowering, bool of_inputs) {
    const Device& device = lowering.design.device;
    const unsigned most =
        device.plio_columns * (of_inputs ? device.plio_inputs : device.plio_outputs);
    unsigned ports = 0;
    unsigned channels = 0;
    Location first_too_many;
    for (const IoNode& io : lowering.design.ios) {
        if (io.kind != IoKind::plio || io.is_input != of_inputs) continue;
        ++ports;
        if (channels <= most) first_too_many = io.where;
        channels += divide_up(io.bits, 64U);
    }
    if (channels <= most) return;
    lowering.diagnostics.add({first_too_many,
                              fmt::format("{} need {} channels of 64 bits, and {} has {}",
                                          counted(ports, of_inputs ? "input PLIO" : "output PLIO"),
                                          grouped(channels), device.name, most),
                              of_inputs ? "let kernels share a PLIO, by broadcast or by packets"
                                        : "let kernels share a PLIO, by packets",
                              Severity::error, "channels"});
}

void check_gmio_count(Lowering& lowering, bool of_inputs) {
    const Device& device = lowering.design.device;
    const std::size_t most = device.noc_columns.size() * device.gmio_channels;
    std::vector<const IoNode*> ports;
    for (const IoNode& io : lowering.design.ios) {
        if (io.kind != IoKind::plio && io.kind != IoKind::ddr_master && io.is_input == of_inputs)
            ports.push_back(&io);
    }
    if (ports.size() <= most) return;
    lowering.diagnostics.add(
        {ports[most]->where,
         fmt::format("too many GMIO channels {} the array: {} are needed, and {} has {}",
                     of_inputs ? "into" : "out of", ports.size(), device.name, most),
         "let kernels share one, by broadcast or through a shared buffer", Severity::error,
         "channels"});
}

void check_runtime_ratios(Lowering& lowering) {
    constexpr double kWholeCore = 1 + 1e-9;
    std::map<Tile, double> sums;
    for (const KernelNode& kernel : lowering.design.kernels) {
        const double sum = sums[kernel.tile] += kernel.runtime.value_or(0);
        if (kernel.runtime && sum > kWholeCore)
            refuse(lowering, kernel.where,
                   fmt::format("with '{}', the 'runtime' of the kernels in {} adds up to {:.3g}",
                               kernel.name, tile_phrase(kernel.tile), sum),
                   "Vitis allows a core at most 1; move a kernel");
    }
}

void check_registered_inputs(Lowering& lowering) {
    const Device& device = lowering.design.device;
    std::vector<const IoNode*> registered;
    for (const IoNode& io : lowering.design.ios) {
        // One with a channel has been through the vendor's mapper.
        if (io.kind == IoKind::plio && io.is_input && io.bits == 128 && !io.channel &&
            io.clock.megahertz() >= device.plio_register_mhz + 1)
            registered.push_back(&io);
    }
    const unsigned most = device.plio_registered_wide_inputs;
    if (most == 0 || registered.size() <= most) return;
    refuse(lowering, registered[most]->where,
           fmt::format("{} inputs of 128 bits run above {} MHz, where Vitis registers them, and {} "
                       "has room for {} such",
                       registered.size(), device.plio_register_mhz, device.name, most),
           "Vitis stops with AIE-PRE-MAPPER-11. Use fewer or slower ones; or raise "
           "--pl-register-threshold there, and hardware.plio_register_mhz here");
}

void check_fifo_depths(Lowering& lowering) {
    const Design& design = lowering.design;
    const unsigned most = design.device.dma_fifo_max_words;
    for (const Net& net : design.nets) {
        if (most == 0 || net.fifo_depth <= most || !design.has_dma_fifo(net)) continue;
        refuse(lowering, net.where,
               fmt::format("net '{}' has a FIFO of {}, and one DMA FIFO on {} holds at most {}",
                           net.name, counted(net.fifo_depth, "word"), design.device.name,
                           grouped(most)),
               "lower its 'fifo_depth', or split the net with a kernel that passes the data on");
    }
}

void check_buffer_depths(Lowering& lowering) {
    const Image& image = lowering.image;
    // Where there is no programmable logic, designs are built with mlir-aie, which takes any depth.
    if (image.device.plio_columns == 0) return;
    std::vector<std::string> names;
    Location first;
    for (const BufferSet& set : image.sets) {
        if (set.kind != BufferSet::Kind::buffer || set.buffers.size() <= 2) continue;
        const Label& label = image.labels[set.names.front().label];
        if (names.empty()) first = label.where;
        names.push_back(label.name);
    }
    if (names.empty()) return;
    lowering.diagnostics.warn(
        first, "vendor_limit",
        fmt::format("{} {} a depth above 2, which Vitis cannot build: an ADF buffer port is single "
                    "or ping-pong",
                    join(names, " and ", 3), names.size() == 1 ? "has" : "have"),
        "give it depth 2, with larger buffers or a FIFO on its net");
}

}  // namespace

void check_vendor_limits(Lowering& lowering) {
    check_plio_count(lowering, true);
    check_plio_count(lowering, false);
    check_gmio_count(lowering, true);
    check_gmio_count(lowering, false);
    check_runtime_ratios(lowering);
    check_registered_inputs(lowering);
    check_fifo_depths(lowering);
    check_buffer_depths(lowering);
}

}  // namespace aiestall
