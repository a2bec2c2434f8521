#include <fmt/format.h>

#include <bit>
#include <numeric>
#include <set>

#include "sim/input/graph/lowering/lowering.h"

namespace aiestall {
namespace {

void refuse(Lowering& lowering, const Location& where, std::string problem, std::string hint,
            const char* rule = "vendor_limit") {
    lowering.diagnostics.add({.where = where,
                              .problem = std::move(problem),
                              .hint = std::move(hint),
                              .severity = Severity::warning,
                              .rule = rule,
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

/// Whether channels with so many descriptors, each for one way, can be given even and odd numbers
/// such that neither kind needs more than `half`.
bool fit_both_halves(const std::array<std::vector<std::size_t>, 2>& ways, const TileShape& shape,
                     std::size_t half) {
    std::size_t all = 0;
    std::set<std::size_t> even{0};  // What the even channels may need.
    for (const std::vector<std::size_t>& channels : ways) {
        all = std::accumulate(channels.begin(), channels.end(), all);
        std::set<std::size_t> next;
        for (unsigned chosen = 0; chosen < 1U << channels.size(); ++chosen) {
            const auto count = static_cast<std::size_t>(std::popcount(chosen));
            if (count > divide_up(shape.dma_channels, 2U) ||
                channels.size() - count > shape.dma_channels / 2)
                continue;
            std::size_t sum = 0;
            for (std::size_t index = 0; index < channels.size(); ++index)
                sum += (chosen >> index & 1U) * channels[index];
            for (const std::size_t before : even) next.insert(before + sum);
        }
        even = std::move(next);
    }
    return std::ranges::any_of(even,
                               [&](std::size_t sum) { return sum <= half && all - sum <= half; });
}

// A memory tile's even channels reach one half of its descriptors, and its odd ones the other
// (aie-rt).
void check_descriptor_halves(Lowering& lowering) {
    const TileShape& shape = lowering.design.device.memory_tile;
    std::map<Tile, std::array<std::vector<std::size_t>, 2>> needs;
    std::map<Tile, const SharedNode*> last;
    for (const SharedNode& shared : lowering.design.shared_buffers) {
        last[shared.tile] = &shared;
        for (const SharedPort& port : shared.ports)
            needs[shared.tile][port.reads ? 1 : 0].push_back(shared.depth * port.transfers.size());
    }
    for (const auto& [tile, ways] : needs) {
        std::vector<std::size_t> all = ways[0];
        all.insert(all.end(), ways[1].begin(), ways[1].end());
        // Too many channels, or too many descriptors in all, are errors of their own.
        if (std::max(ways[0].size(), ways[1].size()) > shape.dma_channels ||
            std::accumulate(all.begin(), all.end(), std::size_t{0}) > shape.dma_descriptors ||
            fit_both_halves(ways, shape, shape.dma_descriptors / 2))
            continue;
        std::vector<std::string> counts;
        std::ranges::transform(all, std::back_inserter(counts),
                               [](std::size_t count) { return std::to_string(count); });
        refuse(lowering, last.at(tile)->where,
               fmt::format("the ports in {} need {} DMA descriptors, but its even channels reach "
                           "only {} between them, and so do its odd ones",
                           tile_phrase(tile), join(counts), shape.dma_descriptors / 2),
               "lower a depth, simplify a tiling, or use another memory tile", "descriptors");
    }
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
    check_descriptor_halves(lowering);
}

}  // namespace aiestall
