#include "sim/input/graph/vitis/placement_files.h"

#include <fmt/format.h>

#include <map>
#include <sstream>

#include <functional>
#include "sim/support/json_writer.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

using Kind = BufferSet::Kind;

/// Whatever a name holds, it stays a name in C++.
std::string as_code(std::string name) {
    for (char& letter : name) {
        if (std::isalnum(static_cast<unsigned char>(letter)) == 0 &&
            std::string_view("[].").find(letter) == std::string_view::npos)
            letter = '_';
    }
    return name;
}

class PlacementFiles {
public:
    PlacementFiles(const Image& image, const std::string& graph) : image_(image), graph_(graph) {}

    void write_aiecst(std::ostream& out) const {
        JsonWriter json(out);
        json.object([&] {
            json.key("NodeConstraints").object([&] { write_nodes(json); });
            json.key("PortConstraints").object([&] { write_ports(json); });
        });
    }

    void write_adf(std::ostream& out) const {
        std::map<std::string, std::string> blocks;
        const auto add = [&](KernelId kernel, const std::string& name, const char* type,
                             const std::string& place) {
            const std::string prefix = prefix_of(kernel);
            const std::size_t dot = (prefix + image_.name(kernel)).rfind('.');
            blocks[(prefix + name).substr(0, dot)] += fmt::format(
                "location<{}>({}) = {};\n", type, as_code((prefix + name).substr(dot + 1)), place);
        };
        for (const KernelId id : image_.kernels.ids()) {
            add(id, image_.name(id), "kernel",
                fmt::format("tile({}, {})", image_.tile_of(id).column, image_.tile_of(id).row));
        }
        each_name([&](const BufferSet& set, KernelId kernel, const std::string& name) {
            std::vector<std::string> spots;
            for (const BufferId id : set.buffers) {
                const Buffer& buffer = image_.buffers[id];
                spots.push_back(fmt::format("address({}, {}, {:#x})", buffer.tile.column,
                                            buffer.tile.row, buffer.address));
            }
            add(kernel, name,
                set.kind == Kind::system  ? "stack"
                : set.kind == Kind::table ? "parameter"
                                          : "buffer",
                spots.size() == 1 ? spots.front() : fmt::format("{{{}}}", fmt::join(spots, ", ")));
        });
        out << "// A placement found by aiestall. Paste each block into its graph's constructor.\n";
        for (const auto& [graph, lines] : blocks)
            out << "\n// Graph " << as_code(graph) << '\n' << lines;
        out << "\n// These go by their logical names; put in those of the members.\n";
        for (const Buffer& buffer : image_.buffers) {
            if (image_.sets[buffer.set].kind != Kind::fifo) continue;
            out << fmt::format(
                "location<fifo>({}) = dma_fifo(aie_tile, {}, {}, {:#x}, {});  // {}\n",
                as_code(image_.labels[buffer.label].owner), buffer.tile.column, buffer.tile.row,
                buffer.address, buffer.bytes / kWordBytes, as_code(image_.name(buffer.label)));
        }
        for (const IoPort& io : image_.io_ports) {
            if (io.column)
                out << fmt::format("location<{}>({}) = shim({});\n",
                                   io.uses_ddr() ? "GMIO" : "PLIO", as_code(image_.name(io.label)),
                                   *io.column);
        }
    }

private:
    [[nodiscard]] std::string prefix_of(KernelId kernel) const {
        return image_.name(kernel).find('.') == std::string::npos ? graph_ + '.' : "";
    }

    /// Visits every memory of a kernel, under its ADF name.
    void each_name(
        const std::function<void(const BufferSet&, KernelId, const std::string&)>& visit) const {
        for (const BufferSet& set : image_.sets) {
            if (set.kind == Kind::shared || set.kind == Kind::reserved || set.kind == Kind::fifo)
                continue;
            for (std::size_t end = 0; end < set.names.size(); ++end)
                visit(set, set.users[end], set.names[end].adf);
        }
    }

    void write_spot(JsonWriter& json, BufferId id) const {
        const Buffer& buffer = image_.buffers[id];
        const Bytes bank_bytes = image_.device.compute_tile.memory.logical_bank_bytes();
        json.member("column", buffer.tile.column)
            .member("row", buffer.tile.row)
            .member("bankId", buffer.address / bank_bytes)
            .member("offset", buffer.address % bank_bytes);
    }

    void write_ports(JsonWriter& json) const {
        // By port: its own buffers, and the DMA FIFO before it.
        std::map<std::string, std::pair<const BufferSet*, BufferId>> ports;
        each_name([&](const BufferSet& set, KernelId kernel, const std::string& name) {
            if (set.kind != Kind::system) ports[prefix_of(kernel) + name].first = &set;
        });
        std::vector<BufferId> fifos;
        for (const BufferSet& set : image_.sets) {
            const std::string& port = set.names.front().adf;
            if (set.kind != Kind::fifo || port.empty()) continue;
            const bool has_graph = port.find('.') != port.rfind('.');
            ports[has_graph ? port : graph_ + '.' + port].second =
                fifos.emplace_back(set.buffers.front());
        }
        for (const auto& port : ports) {
            json.key(port.first).object([&] {
                if (const BufferSet* set = port.second.first)
                    json.key("buffers").objects(set->buffers,
                                                [&](BufferId id) { write_spot(json, id); });
                if (const BufferId fifo = port.second.second)
                    json.key("fifo_locations").values(std::array{image_.name(fifo)});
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
        each_name([&](const BufferSet& set, KernelId kernel, const std::string& name) {
            if (set.kind != Kind::system) return;
            json.key(prefix_of(kernel) + name).object([&] {
                const Tile tile = image_.tile_of(kernel);
                json.key("tile").object(
                    [&] { json.member("column", tile.column).member("row", tile.row); });
                json.key("reserved_memory").object([&] { write_spot(json, set.buffers.front()); });
            });
        });
        for (const IoPort& io : image_.io_ports) {
            if (!io.column) continue;
            json.key(image_.name(io.label)).object([&] {
                json.key("shim").object([&] { json.member("column", *io.column); });
            });
        }
    }

    const Image& image_;

    const std::string& graph_;
};

}  // namespace

std::string placement_as_aiecst(const Image& image, const std::string& graph) {
    std::ostringstream out;
    PlacementFiles(image, graph).write_aiecst(out);
    return out.str();
}

std::string placement_as_adf(const Image& image, const std::string& graph) {
    std::ostringstream out;
    PlacementFiles(image, graph).write_adf(out);
    return out.str();
}

}  // namespace aiestall
