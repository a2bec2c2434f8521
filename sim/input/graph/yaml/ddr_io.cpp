#include "sim/input/graph/yaml/ddr_io.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/common/figures.h"
#include "sim/input/common/keywords.h"

namespace aiestall {
namespace {

constexpr std::int64_t kMostBytes = std::int64_t{1} << 50;

std::vector<ControllerId> read_controllers(const Node& node, const Scope& scope,
                                           const Device& device) {
    const std::vector<std::string> names = names_of(device.controllers);
    std::vector<ControllerId> controllers;
    for (const Node& item : node.is_list() ? items_of(&node) : std::span(&node, 1)) {
        const std::string name = read_text(item, scope);
        const auto found = std::ranges::find(names, fold(name), fold);
        if (found == names.end())
            throw InputError(item.where, fmt::format("unknown controller '{}'", name),
                             fmt::format("{} has {}", device.name, join(names)));
        const ControllerId id{static_cast<std::uint32_t>(found - names.begin())};
        if (std::ranges::count(controllers, id) > 0)
            throw InputError(item.where, fmt::format("'{}' is repeated", name),
                             "name each controller of a stripe once");
        controllers.push_back(id);
    }
    if (controllers.empty())
        throw InputError(node.where, "this list of controllers is empty",
                         "name one, as in " + names.front());
    return controllers;
}

unsigned power_of_two(Fields& fields, const char* key, Range range, unsigned fallback,
                      Diagnostics& diagnostics) {
    if (fields.find(key) != nullptr)
        read_figure({key, fallback, range, true}, fields, "", diagnostics);
    return fallback;
}

void read_place_in_memory(Fields& fields, const Device& device, IoNode& io,
                          Diagnostics& diagnostics) {
    io.ddr.controllers = fields
                             .read("memory",
                                   [&](const Node& node, const Scope& scope) {
                                       return read_controllers(node, scope, device);
                                   })
                             .value_or(device.default_controllers());
    io.ddr.interleave = power_of_two(fields, "interleave", {64, 1 << 30},
                                     device.noc.default_interleave, diagnostics);
    if (const auto address = fields.integer<DdrAddress>("address", {0, INT64_MAX})) {
        io.ddr.address = *address;
        io.address_given_at = fields.find("address")->where;
    }
}

void need_controllers(const Device& device, const IoNode& io) {
    if (device.controllers.empty())
        throw InputError(io.where, fmt::format("{} has no DDR controller", device.name),
                         "give the device file a 'ddr' section");
}

int read_noc_column(const Node& node, const Scope& scope, const Device& device) {
    const auto column = static_cast<int>(read_integer(node, scope, {INT32_MIN, INT32_MAX}));
    if (device.has_noc(column)) return column;
    throw InputError(node.where, fmt::format("column {} has no NoC port", column),
                     fmt::format("on {} use one of {}, or leave 'column' out", device.name,
                                 fmt::join(device.noc_columns, ", ")));
}

}  // namespace

std::optional<unsigned> read_shim_channel(Fields& fields, const Entry& entry) {
    const std::optional<unsigned> number = fields.integer("channel", {0, 63});
    const Node* column = fields.find("column");
    if (!number || column == nullptr) return number;
    const auto& file = fields.find("channel")->where.file;
    return file == entry.node.where.file && column->where.file != file ? std::nullopt : number;
}

void read_gmio(const Entry& entry, const Device& device, IoNode& io, Diagnostics& diagnostics) {
    need_controllers(device, io);
    if (device.noc_columns.empty())
        throw InputError(io.where, fmt::format("{} has no shim DMA, so no GMIO", device.name),
                         "use a ddr_master");
    Fields fields(entry.node, "a GMIO", io.is_input ? keywords::kInputGmio : keywords::kOutputGmio,
                  entry.scope, diagnostics);
    io.bits = device.stream_bits;
    io.clock = device.clock;
    io.ddr.writes = !io.is_input;
    io.channel = read_shim_channel(fields, entry);
    io.column = fields.read("column", [&](const Node& node, const Scope& scope) {
        return read_noc_column(node, scope, device);
    });
    io.ddr.burst = power_of_two(fields, "burst", {64, device.gmio_max_burst},
                                std::min(256U, device.gmio_max_burst), diagnostics);
    io.ddr.outstanding = fields.integer("outstanding", {1, 1024}).value_or(device.gmio_outstanding);
    read_place_in_memory(fields, device, io, diagnostics);
    const auto bytes = fields.integer<std::uint64_t>("bytes", {kWordBytes, kMostBytes});
    if (bytes) io.supply = {{.beats = *bytes / kWordBytes, .words = 1}};
    for (const auto& [key, value] :
         {std::pair("address", io.ddr.address), std::pair("bytes", bytes.value_or(0))}) {
        if (value % kWordBytes != 0)
            diagnostics.error(fields.find(key)->where, fmt::format("'{}' is not whole words", key),
                              "make it a multiple of 4");
    }
}

IoNode read_external_port(Fields& fields, const Entry& entry, const Device& device,
                          Diagnostics& diagnostics) {
    IoNode io{.name = entry.name,
              .where = entry.node.key_where,
              .bits = device.stream_bits,
              .clock = device.clock,
              .kind = IoKind::shim_dma};
    need_controllers(device, io);
    io.ddr.burst = std::min(256U, device.gmio_max_burst);
    io.ddr.outstanding = device.gmio_outstanding;
    read_place_in_memory(fields, device, io, diagnostics);
    if (io.ddr.address % kWordBytes != 0)
        diagnostics.error(*io.address_given_at, "'address' is not whole words",
                          "make it a multiple of 4");
    return io;
}

void read_ddr_master(const Entry& entry, const Device& device, IoNode& io,
                     Diagnostics& diagnostics) {
    need_controllers(device, io);
    Fields fields(entry.node, "a ddr_master", keywords::kDdrMaster, entry.scope, diagnostics);
    DdrTraffic& traffic = io.ddr;
    fields.require("access", "read");
    fields.require("bytes", "1048576");
    traffic.writes = fields.choice("access", {"read", "write"}) == 1U;
    traffic.bytes = fields.integer<std::uint64_t>("bytes", {1, kMostBytes}).value_or(1);
    io.bits = power_of_two(fields, "bits", {32, 4096}, 8 * device.noc.flit_bytes, diagnostics);
    io.clock = fields.read("mhz", read_megahertz).value_or(Frequency{device.clock.hertz / 4});
    if (io.clock > device.clock) {
        diagnostics.error(
            fields.find("mhz")->where, "'mhz' is out of range: it is above the device's clock",
            fmt::format("use at most {}, or raise hardware.mhz", device.clock.megahertz()));
    }
    traffic.burst = fields.integer("burst", {1, 1 << 20})
                        .value_or(std::max(device.noc.chop_bytes, io.bits / 8));
    traffic.demand = fields.integer("demand", {1, 1 << 20}).value_or(io.bits / 8);
    traffic.outstanding =
        fields.integer("outstanding", {1, 1024}).value_or(device.noc.chops_in_flight);
    traffic.start_ps =
        1000 * fields.integer<Picoseconds>("start_ns", {0, 1'000'000'000'000}).value_or(0);
    traffic.span = fields.integer<DdrAddress>("span", {1, kMostBytes}).value_or(0);
    const auto stride = fields.integer<DdrAddress>("stride", {1, kMostBytes});
    using Pattern = DdrTraffic::Pattern;
    traffic.pattern = fields.choice<Pattern>("pattern", {"linear", "random", "stride"})
                          .value_or(stride ? Pattern::stride : Pattern::linear);
    if (traffic.pattern == Pattern::stride) fields.require("stride", "4096");
    if (traffic.pattern != Pattern::stride && stride) {
        diagnostics.warn(fields.find("stride")->where, "unused_stride",
                         "'stride' does nothing with this pattern",
                         "remove it, or use pattern: stride");
    }
    traffic.stride = stride.value_or(0);
    read_place_in_memory(fields, device, io, diagnostics);
}

}  // namespace aiestall
