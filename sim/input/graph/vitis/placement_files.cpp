#include "sim/input/graph/vitis/placement_files.h"

#include <fmt/format.h>

#include <functional>
#include <map>
#include <set>
#include <sstream>

#include "sim/input/graph/adf_names.h"
#include "sim/support/json_writer.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

using Kind = BufferSet::Kind;

class PlacementFiles {
public:
    PlacementFiles(const Design& design, const Image& image, const PlacementRules& rules)
        : design_(design), image_(image), rules_(rules), graph_(design.graph) {}

    void write_aiecst(std::ostream& out) const {
        JsonWriter json(out);
        json.object([&] {
            json.key("NodeConstraints").object([&] { write_nodes(json); });
            json.key("PortConstraints").object([&] { write_ports(json); });
        });
    }

    void write_adf(std::ostream& out) const {
        Blocks blocks;
        for (const KernelId id : image_.kernels.ids()) add_kernel(blocks, id);
        each_name([&](BufferSetId id, KernelId kernel, const std::string& name) {
            if (rules_.hold_of(id) != Hold::none)
                add_line(blocks, image_.name(kernel), location_function(image_.sets[id].kind), name,
                         places_of(id));
        });
        for (const BufferSetId id : image_.sets.ids()) {
            if (image_.sets[id].kind == Kind::shared)
                add_line(blocks, image_.name(id), "location<buffer>", image_.name(id),
                         places_of(id));
        }
        for (const auto& [one, other] : rules_.apart) {
            const auto below_top = [&](BufferSetId id) {
                return as_code(port_of(id).substr(port_of(id).find('.') + 1));
            };
            blocks[port_of(one).substr(0, port_of(one).find('.'))] +=
                fmt::format("not_equal(location<buffer>({}), location<buffer>({}));\n",
                            below_top(one), below_top(other));
        }
        out << "// A placement found by aiestall. Paste each block into its graph's constructor.\n";
        for (const auto& [graph, lines] : blocks)
            out << "\n// Graph " << as_code(graph) << '\n' << lines;
        if (const std::string lines = lines_by_logical_name(); !lines.empty())
            out << "\n// These go by their logical names; put in those of the members.\n" << lines;
    }

private:
    using Hold = PlacementRules::Hold;
    using Blocks = std::map<std::string, std::string>;  // By the graph.

    [[nodiscard]] std::string prefix_of(const std::string& owner) const {
        return owner.find('.') == std::string::npos ? graph_ + '.' : "";
    }
    [[nodiscard]] std::string prefix_of(KernelId kernel) const {
        return prefix_of(image_.name(kernel));
    }
    [[nodiscard]] std::string port_of(BufferSetId id) const {
        return prefix_of(image_.sets[id].users.front()) + image_.sets[id].names.front().adf;
    }
    /// A PLIO's column that only our router has chosen is no part of a gain. The way to DDR is.
    [[nodiscard]] bool is_held(IoPortId id) const {
        const IoNode& io = design_.ios[id.index];
        return image_.io_ports[id].column && io.transfers.empty() &&
               (rules_.holds.empty() || io.column || image_.io_ports[id].uses_ddr());
    }

    /// `name` is `owner`, or a port of it.
    void add_line(Blocks& blocks, const std::string& owner, const char* function,
                  const std::string& name, const std::string& value) const {
        const std::string prefix = prefix_of(owner);
        const std::size_t dot = (prefix + owner).rfind('.');
        blocks[(prefix + name).substr(0, dot)] += fmt::format(
            "{}({}) = {};\n", function, as_code((prefix + name).substr(dot + 1)), value);
    }

    void add_kernel(Blocks& blocks, KernelId id) const {
        const KernelNode& kernel = design_.kernels[id.index];
        add_line(blocks, kernel.name, "location<kernel>", kernel.name,
                 fmt::format("tile({}, {})", image_.tile_of(id).column, image_.tile_of(id).row));
        // A build tells only the sum of these, which then stay as it has them.
        if (kernel.system) return;
        add_line(blocks, kernel.name, "stack_size", kernel.name, std::to_string(kernel.stack));
        add_line(blocks, kernel.name, "heap_size", kernel.name, std::to_string(kernel.heap));
    }

    [[nodiscard]] std::string places_of(BufferSetId set) const {
        std::vector<std::string> spots;
        for (const BufferId id : image_.sets[set].buffers) {
            const Buffer& buffer = image_.buffers[id];
            spots.push_back(
                rules_.hold_of(set) == Hold::bank
                    ? fmt::format("bank({}, {}, {})", buffer.tile.column, buffer.tile.row,
                                  buffer.address / image_.device.placement_bank_bytes(buffer.tile))
                    : fmt::format("address({}, {}, {:#x})", buffer.tile.column, buffer.tile.row,
                                  buffer.address));
        }
        return spots.size() == 1 ? spots.front() : fmt::format("{{{}}}", fmt::join(spots, ", "));
    }

    [[nodiscard]] std::string lines_by_logical_name() const {
        std::string lines;
        for (const Buffer& buffer : image_.buffers) {
            if (image_.sets[buffer.set].kind != Kind::fifo ||
                rules_.hold_of(buffer.set) == Hold::none)
                continue;
            lines += fmt::format(
                "location<fifo>({}) = dma_fifo(aie_tile, {}, {}, {:#x}, {});  // {}\n",
                as_code(image_.labels[buffer.label].owner), buffer.tile.column, buffer.tile.row,
                buffer.address, buffer.bytes / kWordBytes, as_code(image_.name(buffer.label)));
        }
        for (const IoPortId id : image_.io_ports.ids()) {
            const IoPort& io = image_.io_ports[id];
            if (is_held(id))
                lines +=
                    fmt::format("location<{}>({}) = shim({}{});\n", io.uses_ddr() ? "GMIO" : "PLIO",
                                as_code(image_.name(io.label)), *io.column,
                                io.channel ? fmt::format(", {}", *io.channel) : "");
        }
        return lines + lines_of_external_buffers();
    }

    [[nodiscard]] std::string lines_of_external_buffers() const {
        std::string lines;
        std::map<std::pair<int, bool>, std::set<unsigned>> taken;  // By column and direction.
        for (const IoPort& io : image_.io_ports) {
            if (io.uses_ddr() && io.column && io.channel)
                taken[{*io.column, io.is_input}].insert(*io.channel);
        }
        for (const ExternalNode& buffer : design_.external_buffers) {
            std::array<unsigned, 2> numbers{};
            for (const std::size_t port : buffer.ports) {
                const IoPort& io = image_.io_ports[{static_cast<std::uint32_t>(port)}];
                unsigned channel = io.channel.value_or(0);
                while (!io.channel && !taken[{*io.column, io.is_input}].insert(channel).second)
                    ++channel;
                lines += fmt::format(
                    "location<dma>({}.{}[{}]) = dma_channel(shim_tile, {}, 0, {});  // {}\n",
                    as_code(buffer.name), io.is_input ? "out" : "in",
                    numbers[io.is_input ? 1 : 0]++, *io.column, channel,
                    as_code(design_.ios[port].name));
            }
        }
        return lines;
    }

    /// Visits every memory of a kernel, under its ADF name.
    void each_name(
        const std::function<void(BufferSetId, KernelId, const std::string&)>& visit) const {
        for (const BufferSetId id : image_.sets.ids()) {
            const BufferSet& set = image_.sets[id];
            for (std::size_t end = 0; end < set.users.size(); ++end)
                visit(id, set.users[end], set.names[end].adf);
        }
    }

    void write_spot(JsonWriter& json, BufferId id) const {
        const Buffer& buffer = image_.buffers[id];
        const Bytes bank_bytes = image_.device.placement_bank_bytes(buffer.tile);
        json.member("column", buffer.tile.column)
            .member("row", buffer.tile.row)
            .member("bankId", buffer.address / bank_bytes);
        if (rules_.hold_of(buffer.set) == Hold::address)
            json.member("offset", buffer.address % bank_bytes);
    }

    void write_ports(JsonWriter& json) const {
        struct PortRules {
            const BufferSet* set = nullptr;
            BufferId fifo;  ///< The DMA FIFO before it.
            std::vector<std::string> apart_from;
        };
        std::map<std::string, PortRules> ports;
        each_name([&](BufferSetId id, KernelId kernel, const std::string& name) {
            if (image_.sets[id].kind != Kind::system && rules_.hold_of(id) != Hold::none)
                ports[prefix_of(kernel) + name].set = &image_.sets[id];
        });
        for (const auto& [one, other] : rules_.apart)
            ports[port_of(one)].apart_from.push_back(port_of(other));
        std::vector<BufferId> fifos;
        for (const BufferSetId id : image_.sets.ids()) {
            const BufferSet& set = image_.sets[id];
            const std::string& port = set.names.front().adf;
            if (set.kind == Kind::shared) ports[prefix_of(port) + port].set = &set;
            if (set.kind != Kind::fifo || port.empty() || rules_.hold_of(id) == Hold::none)
                continue;
            const bool has_graph = port.find('.') != port.rfind('.');
            ports[has_graph ? port : graph_ + '.' + port].fifo =
                fifos.emplace_back(set.buffers.front());
        }
        for (const auto& port : ports) {
            json.key(port.first).object([&] {
                if (const BufferSet* set = port.second.set)
                    json.key(set->kind == Kind::shared ? "memTileBufferInfo" : "buffers")
                        .objects(set->buffers, [&](BufferId id) { write_spot(json, id); });
                if (const BufferId fifo = port.second.fifo)
                    json.key("fifo_locations").values(std::array{image_.name(fifo)});
                if (!port.second.apart_from.empty())
                    json.key("not_colocated_ports").values(port.second.apart_from);
            });
        }
        if (fifos.empty()) return;
        json.key("fifo_locations_records").object([&] {
            json.key("dma_fifos").object([&] {
                for (const BufferId fifo : fifos) {
                    json.key(image_.name(fifo)).object([&] {
                        json.member("tile_type", "core")
                            .member("size", image_.buffers[fifo].bytes / kWordBytes);
                        write_spot(json, fifo);
                    });
                }
            });
        });
    }

    void write_nodes(JsonWriter& json) const {
        each_name([&](BufferSetId id, KernelId kernel, const std::string& name) {
            const BufferSet& set = image_.sets[id];
            if (set.kind != Kind::system) return;
            json.key(prefix_of(kernel) + name).object([&] {
                const Tile tile = image_.tile_of(kernel);
                json.key("tile").object(
                    [&] { json.member("column", tile.column).member("row", tile.row); });
                if (rules_.hold_of(id) != Hold::none)
                    json.key("reserved_memory").object([&] {
                        write_spot(json, set.buffers.front());
                    });
            });
        });
        for (const IoPortId id : image_.io_ports.ids()) {
            const IoPort& io = image_.io_ports[id];
            if (!is_held(id)) continue;
            json.key(image_.name(io.label)).object([&] {
                json.key("shim").object([&] {
                    json.member("column", *io.column);
                    if (io.channel) json.member("channel", *io.channel);
                });
            });
        }
    }

    const Design& design_;
    const Image& image_;
    const PlacementRules& rules_;
    const std::string& graph_;
};

}  // namespace

PlacementExport placement_for_vitis(const Design& design, const Image& image,
                                    const PlacementRules& rules) {
    const PlacementFiles files(design, image, rules);
    std::ostringstream aiecst;
    std::ostringstream adf;
    files.write_aiecst(aiecst);
    files.write_adf(adf);
    PlacementExport exported{{{"placement.aiecst", aiecst.str()}, {"placement.adf.h", adf.str()}}};
    const auto warn = [&](std::string problem, std::string hint) {
        exported.warnings.push_back(
            {{}, std::move(problem), std::move(hint), Severity::warning, "not_exported"});
    };
    for (const BufferSetId id : image.sets.ids()) {
        const BufferSet& set = image.sets[id];
        if (set.kind == Kind::fifo && set.names.front().adf.empty() &&
            rules.hold_of(id) != PlacementRules::Hold::none)
            warn(fmt::format("'{}' leads to no kernel, so the .aiecst does not pin it",
                             image.name(id)),
                 "use the overlay, or the ADF lines");
    }
    if (!design.external_buffers.empty())
        warn("the columns of the external buffers' ports matter, and a .aiecst cannot give them",
             "beside it, paste the location<dma> lines of placement.adf.h");
    std::set<std::pair<Bytes, Bytes>> sizes;
    for (const KernelNode& kernel : design.kernels) {
        if (!kernel.system) sizes.emplace(kernel.stack, kernel.heap);
    }
    exported.build_command = "aiecompiler --constraints=placement.aiecst";
    if (sizes.size() == 1)
        exported.build_command += fmt::format(" --stacksize={} --heapsize={}", sizes.begin()->first,
                                              sizes.begin()->second);
    if (sizes.size() > 1)
        warn("the kernels differ in their stacks or heaps, and a .aiecst cannot say so",
             "beside it, paste the stack_size and heap_size lines of placement.adf.h");
    return exported;
}

}  // namespace aiestall
