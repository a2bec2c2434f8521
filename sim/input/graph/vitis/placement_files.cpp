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

/// One member of a name as a legal identifier, with its indices. No two members give the same.
std::string as_identifier(std::string_view member) {
    std::size_t end = member.size();
    while (end > 0 && member[end - 1] == ']') {
        const std::size_t open = member.find_last_not_of("0123456789", end - 2);
        if (end < 4 || open == 0 || open >= end - 2 || member[open] != '[') break;
        end = open;
    }
    const std::string_view stem = member.substr(0, end);
    constexpr std::string_view kKeywords =
        " alignas alignof and asm auto bitand bitor bool break case catch char class compl concept "
        "const constexpr continue decltype default delete do double else enum explicit export "
        "extern false float for friend goto if inline int long mutable namespace new noexcept not "
        "nullptr operator or private protected public register requires return short signed sizeof "
        "static struct switch template this throw true try typedef typeid typename union unsigned "
        "using virtual void volatile while xor ";
    const bool needs_a_lead = stem.empty() ||
                              std::isdigit(static_cast<unsigned char>(stem.front())) != 0 ||
                              kKeywords.find(fmt::format(" {} ", stem)) != std::string_view::npos;
    std::string code = needs_a_lead ? "x_x_" : "";
    for (std::size_t at = 0; at < stem.size(); ++at) {
        const auto letter = static_cast<unsigned char>(stem[at]);
        const bool looks_escaped =
            stem.substr(at).starts_with("_x") && at + 2 < stem.size() &&
            (std::isdigit(static_cast<unsigned char>(stem[at + 2])) != 0 ||
             std::string_view("ABCDEF_").find(stem[at + 2]) != std::string_view::npos);
        code += std::isalnum(letter) != 0 || (letter == '_' && !looks_escaped)
                    ? std::string(1, stem[at])
                    : fmt::format("_x{:02X}", letter);
    }
    return code + std::string(member.substr(end));
}

/// Whatever a name holds, it stays a name in C++.
std::string as_code(std::string_view name) {
    const std::size_t dot = name.find('.');
    return as_identifier(name.substr(0, dot)) +
           (dot == std::string_view::npos ? "" : '.' + as_code(name.substr(dot + 1)));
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
                out << fmt::format("location<{}>({}) = shim({}{});\n",
                                   io.uses_ddr() ? "GMIO" : "PLIO", as_code(image_.name(io.label)),
                                   *io.column, io.channel ? fmt::format(", {}", *io.channel) : "");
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
                json.key("shim").object([&] {
                    json.member("column", *io.column);
                    if (io.channel) json.member("channel", *io.channel);
                });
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
