#include <bit>

#include "sim/input/common/fields.h"
#include "sim/input/common/keywords.h"
#include "sim/input/graph/vitis/plio_file.h"
#include "sim/input/graph/yaml/ddr_io.h"
#include "sim/input/graph/yaml/sections.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

unsigned read_bits(const Node& node, const Scope& scope) {
    const auto bits = static_cast<unsigned>(read_integer(node, scope, {32, 128}));
    if (std::has_single_bit(bits)) return bits;
    throw InputError(node.where, fmt::format("no PLIO is {} bits wide", bits), "use 32, 64 or 128");
}

int read_column(const Node& node, const Scope& scope, const Device& device) {
    const auto column = static_cast<int>(read_integer(node, scope, {INT32_MIN, INT32_MAX}));
    if (device.has_plio(column)) return column;
    throw InputError(
        node.where, fmt::format("column {} has no PL interface", column),
        fmt::format("on {} use columns {} to {}, or leave 'column' out", device.name,
                    device.plio_first_column, device.plio_first_column + device.plio_columns - 1));
}

Frequency read_clock(const Node& node, const Scope& scope, const Device& device,
                     Diagnostics& diagnostics) {
    const Frequency clock = read_megahertz(node, scope);
    const std::string hint =
        fmt::format("a PL interface runs at up to half the array's clock, {} MHz",
                    device.clock.megahertz() / 2);
    if (clock > device.clock) {
        throw InputError(node.where, "'mhz' is out of range: it is above the array's clock", hint);
    }
    if (2 * clock.hertz > device.clock.hertz) {
        diagnostics.warn(node.where, "plio_clock", "no real PLIO is as fast as this", hint);
    }
    return clock;
}

void read_plio(const Entry& entry, const Device& device, IoNode& io, Diagnostics& diagnostics) {
    if (device.plio_columns == 0) {
        throw InputError(
            io.where, fmt::format("{} has no PLIO", device.name),
            device.columns == 0 ? "use a ddr_master" : "use input_gmio or output_gmio");
    }
    Fields fields(entry.node, io.is_input ? "an input_plio" : "an output_plio",
                  io.is_input ? keywords::kInputPlio : keywords::kOutputPlio, entry.scope,
                  diagnostics);
    io.bits = fields.read("bits", read_bits).value_or(32);
    io.channel = read_shim_channel(fields, entry);
    io.column = fields.read("column", [&](const Node& node, const Scope& scope) {
        return read_column(node, scope, device);
    });
    io.clock = fields
                   .read("mhz",
                         [&](const Node& node, const Scope& scope) {
                             return read_clock(node, scope, device, diagnostics);
                         })
                   .value_or(Frequency{device.clock.hertz / 4});
    if (io.is_input) {
        io.supply = fields.read("file", [&](const Node& node, const Scope& scope) {
            const std::filesystem::path path = beside(node.where, read_text(node, scope));
            PlioFile file = parse_plio_file(read_text_file(path, node.where), path.string(),
                                            {io.bits / 32, io.clock}, diagnostics);
            io.file = Location::of_file(path.string());
            io.headers = std::move(file.headers);
            return std::move(file.runs);
        });
    }
    if (const Node* node = fields.find("stall"); node != nullptr && !io.is_input) {
        constexpr Range kCounts{1, 1'000'000'000};
        Fields stall(*node, "an output's stall", keywords::kBackPressure, entry.scope, diagnostics);
        stall.require("every", "16");
        stall.require("cycles", "4");
        io.back_pressure = {stall.integer("every", kCounts).value_or(0),
                            stall.integer("cycles", kCounts).value_or(0)};
    }
    for (const Node& id : items_of(fields.find("packet_order")))
        io.packet_order.push_back(static_cast<unsigned>(read_integer(id, entry.scope, kPacketIds)));
    // A file that could not be read is not an endless supply.
    if (!io.supply && fields.find("file") != nullptr) io.supply.emplace();
}

void read_port(const Entry& entry, Design& design, Diagnostics& diagnostics) {
    const std::string& kind =
        keywords::kIoKinds[read_kind(entry.node, "an io", keywords::kIoKinds, entry.scope)];
    IoNode io{entry.name, entry.node.key_where, kind.starts_with("input")};
    if (std::ranges::count(design.kernels, io.name, &KernelNode::name) > 0) {
        throw InputError(io.where,
                         fmt::format("the name '{}' is repeated: a kernel has it", io.name),
                         "results name kernels and io alike, so choose another");
    }
    if (const Node* instance = entry.node.find("instance"))
        io.instance = read_text(*instance, entry.scope);
    io.kind = kind.ends_with("plio")   ? IoKind::plio
              : kind.ends_with("gmio") ? IoKind::gmio
                                       : IoKind::ddr_master;
    (io.kind == IoKind::plio   ? read_plio
     : io.kind == IoKind::gmio ? read_gmio
                               : read_ddr_master)(entry, design.device, io, diagnostics);
    design.ios.push_back(std::move(io));
}

}  // namespace

std::vector<std::string> read_io(const Reading& reading) {
    return read_entries(
        reading.root.find("io"), false, reading.scope, reading.diagnostics,
        [&](const Entry& entry) { read_port(entry, reading.design, reading.diagnostics); });
}

}  // namespace aiestall
