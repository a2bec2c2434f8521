#include "sim/input/graph/vitis/report/compiler_report.h"

#include <algorithm>
#include <set>

#include "sim/input/graph/vitis/report/host_run.h"
#include "sim/input/graph/vitis/report/linked_entry.h"
#include "sim/input/graph/vitis/report/memory_tile_entry.h"
#include "sim/input/graph/vitis/report/report_nets.h"
#include "sim/support/draft.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

using namespace draft;
using Block = ReportIndex::Block;
using ReportPort = ReportIndex::Port;

bool same_tree(const Node& one, const Node& other) {
    return one.key == other.key && one.text == other.text &&
           std::ranges::equal(one.children, other.children, same_tree);
}

class Translation {
public:
    Translation(const Node& report, const BuildExtras& extras, Diagnostics& diagnostics)
        : report_(report),
          mapping_(required(report, "mapping")),
          index_(report),
          connections_(connections_of(report, index_)),
          idle_(idle_kernels(index_, extras)),
          extras_(extras),
          diagnostics_(diagnostics),
          design_(map({}, report.where)) {}

    Node run() {
        add(design_, "version", number(1, report_.where));
        add_device(report_, design_, diagnostics_);
        if (extras_.array_mhz) add(section(design_, "hardware"), "mhz", *extras_.array_mhz);
        if (const auto iterations = iterations_of(index_, connections_, extras_, diagnostics_))
            add(design_, "iterations", number(*iterations, report_.where));
        for (const char* name :
             {"functions", "kernels", "io", "shared_buffers", "nets", "place", "reserved"})
            section(design_, name);
        find_system_memories();
        placed_by_reader_ = add_nets_and_io(index_, connections_, extras_, design_, diagnostics_);
        add_functions();
        for (const Block* block : index_.blocks_in_order) {
            if (block->is_kernel()) add_kernel(*block);
            if (block->is_shared_buffer()) add_shared_buffer(*block);
        }
        reserve_the_rest(mapping_);
        std::erase_if(design_.children,
                      [](const Node& part) { return part.is_map() && part.children.empty(); });
        return std::move(design_);
    }

private:
    void warn(const Location& where, const std::string& problem, std::string hint) {
        diagnostics_.warn(where, "not_modelled", problem, std::move(hint));
    }

    Node location_of(const Node& piece) {
        occupied_.insert(spot_of(piece));
        return map({{"tile", tile(tile_at(piece), piece.where)},
                    {"address", hex(integer_at(piece, "offset"), piece.where)}},
                   piece.where);
    }

    // The list of system memories names no owners; each graph's tables do, by an address 4 bytes
    // in.
    void find_system_memories() {
        std::map<std::pair<Tile, std::int64_t>, const Node*> by_address;
        if (const Node* all = member(&mapping_, "systemMemory")) {
            for (const Node& memory : all->children)
                by_address[{tile_at(memory), integer_at(memory, "offset") + 4}] = &memory;
        }
        const Node* graphs = member(&mapping_, "graphInstanceMapping");
        if (graphs == nullptr) return;
        for (const Node& graph : graphs->children) {
            const Node& info = required(graph, "graphInfo");
            for (std::size_t core = 0; core < required(info, "core_columns").children.size();
                 ++core) {
                const auto at = [&](std::string_view key) {
                    const Node& column = required(info, key);
                    if (core >= column.children.size())
                        throw InputError(column.where,
                                         fmt::format("'{}' is shorter than 'core_columns'", key),
                                         "is the file as Vitis wrote it?");
                    return static_cast<int>(integer(column.children[core]));
                };
                system_of_[{at("core_columns"), at("core_rows")}] =
                    by_address[{{at("iteration_memory_columns"), at("iteration_memory_rows")},
                                at("iteration_memory_addresses")}];
            }
        }
    }

    Node port_definition(const ReportPort& port) {
        const Location& where = port.node->where;
        Node definition = map(
            {{"kind",
              text(fmt::format("{}_{}", port.is_output ? "output" : "input", port.design_kind()),
                   where)}},
            where);
        if (port.kind == "rtp") {
            add(definition, "bytes",
                number(round_up<std::int64_t>(integer_at(*port.node, "blockSize"), kWordBytes),
                       where));
            if (optional_integer(port.node, "isAsynchronous") == 0)
                add(definition, "sync", text("true", where));
        }
        if (port.kind != "mem") return definition;
        add(definition, "bytes", number(integer_at(*port.node, "blockSize"), where));
        if (const std::int64_t margin = optional_integer(port.node, "margin");
            margin != 0 && !port.is_output) {
            warn(where,
                 fmt::format("'{}' has a margin of {}, which is taken to be bytes",
                             port.full_name(), margin),
                 "no report with a margin was at hand to confirm that");
            add(definition, "margin", number(margin, where));
        }
        if (!port.buffers().empty() && port.buffers().size() != 2)
            add(definition, "depth", number(std::ssize(port.buffers()), where));
        return definition;
    }

    Node ports_of(const Block& kernel) {
        Node ports = map({}, kernel.node->where);
        bool has_gap = false;
        for (const std::string& id : kernel.ports) {
            const ReportPort& port = index_.ports.at(id);
            if (!port.is_modelled()) {
                has_gap = true;
                warn(
                    port.node->where,
                    fmt::format("'{}' is a port of type '{}', whose traffic and locks are left out",
                                port.full_name(), port.kind),
                    "its memory stays reserved");
                continue;
            }
            Node& definition = add(ports, port.name, port_definition(port));
            if (has_gap && port.kind != "rtp" && member(port.type, "portName") != nullptr)
                add(definition, "adf", required(*port.type, "portName"));
        }
        return ports;
    }

    /// Kernels with one C++ function and equal ports share a definition.
    void add_functions() {
        std::map<std::string, std::vector<Node>> variants;
        std::map<const Block*, std::size_t> variant_of;
        for (const Block* block : index_.blocks_in_order) {
            if (!block->is_kernel()) continue;
            std::vector<Node>& known = variants[text_at(*block->type, "function")];
            Node ports = ports_of(*block);
            variant_of[block] =
                std::ranges::find_if(known,
                                     [&](const Node& other) { return same_tree(other, ports); }) -
                known.begin();
            if (variant_of[block] == known.size()) known.push_back(std::move(ports));
        }
        const auto name_for = [&](const std::string& symbol, std::size_t variant) {
            return variants.at(symbol).size() == 1 ? symbol
                                                   : fmt::format("{}_{}", symbol, variant + 1);
        };
        for (const auto& [block, variant] : variant_of)
            function_of_[block] = name_for(text_at(*block->type, "function"), variant);
        for (const auto& [symbol, known] : variants) {
            for (std::size_t variant = 0; variant < known.size(); ++variant) {
                const Location& where = known[variant].where;
                Node& function = add(section(design_, "functions"), name_for(symbol, variant),
                                     map({{"assumed", text("true", where)}}, where));
                if (known.size() > 1) add(function, "symbol", text(symbol, where));
                add(function, "ports", known[variant]);
            }
        }
    }

    void place_buffers(const ReportPort& port, Node& names) {
        if ((port.kind == "mem" || port.kind == "rtp") && port.buffers().empty())
            warn(port.node->where,
                 fmt::format("the report does not say where the buffers of '{}' are",
                             port.full_name()),
                 "they go wherever there is room");
        if (!port.is_modelled() || port.buffers().empty() || placed_by_reader_.contains(&port))
            return;
        const Location& where = port.mapping->where;
        const std::int64_t needed =
            integer_at(*port.node, "blockSize") + optional_integer(port.node, "margin");
        if (std::ranges::any_of(port.buffers(), [&](const Node& half) {
                return occupied_.contains(spot_of(half)) ||
                       (port.kind == "mem" && integer_at(half, "size") < needed);
            })) {
            return warn(where,
                        fmt::format("'{}' shares its buffers in a way that aiestall cannot, so it "
                                    "gets its own, and a DMA",
                                    port.full_name()),
                        "only one writer and one reader of the same size can share");
        }
        Node locations = list({}, where);
        Node& halves = add(names, port.name, list({}, where));
        for (const Node& half : port.buffers()) {
            locations.children.push_back(location_of(half));
            halves.children.push_back(required(half, "generatedName"));
            if (port.kind == "mem" && integer_at(half, "size") > needed)
                reserve(text_at(half, "generatedName") + "_rest", half,
                        round_up<std::int64_t>(needed, 32));
        }
        add(section(design_, "place"), port.full_name(), std::move(locations));
    }

    void add_profile(const Block& block, Node& kernel) {
        const Location& where = block.node->where;
        const std::string& function = text_at(*block.type, "function");
        const auto count = [&](std::uint64_t value) {
            return number(static_cast<std::int64_t>(value), where);
        };
        if (const std::optional<ProfiledCalls> sum =
                profiled_calls(extras_.profiles, block.core(), function);
            sum && sum->bundles > 0) {
            add(kernel, "length", count((sum->bundles + sum->calls / 2) / sum->calls));
            add(kernel, "profiled",
                map({{"calls", count(sum->calls)},
                     {"bundles", count(sum->bundles)},
                     {"cycles", count(sum->cycles)}},
                    where));
        } else if (extras_.profiles.contains(block.core()) &&
                   !extras_.listings.contains(block.core())) {
            warn(extras_.profiles.at(block.core()).file,
                 fmt::format("the profile counts no instructions of '{}', so its length is unknown",
                             function),
                 "an inlined kernel has no entry; keep its core's .lst, or give the kernel a "
                 "'length' or a program");
        }
    }

    void add_shared_buffer(const Block& block) {
        add(section(design_, "shared_buffers"), block.name,
            memory_tile_entry(block, index_, connections_, diagnostics_));
        Node halves = list({}, block.node->where);
        for (const Node* half : block.shared_halves) {
            occupied_.insert(spot_of(*half));
            halves.children.push_back(
                map({{"address", hex(integer_at(*half, "offset"), half->where)}}, half->where));
        }
        if (!halves.children.empty()) add(section(design_, "place"), block.name, std::move(halves));
    }

    void add_kernel(const Block& block) {
        const Location& where = block.node->where;
        const Tile core = block.core();
        Node kernel = map({{"function", text(function_of_.at(&block), where)},
                           {"tile", tile(core, block.mapping->where)}},
                          where);
        if (const Node* ratio = member(block.node, "runTime");
            ratio != nullptr && parse_real(ratio->text) > 0.0)
            add(kernel, "runtime", *ratio);
        if (block.repeat != 1) add(kernel, "repeat", number(block.repeat, where));
        if (idle_.contains(&block)) add(kernel, "idle", text("true", where));
        if (!idle_.contains(&block)) add_profile(block, kernel);
        if (const Node* system = system_of_[core]) {
            add(kernel, "system", number(integer_at(*system, "size"), system->where));
            if (!occupied_.contains(spot_of(*system)))
                add(section(design_, "place"), block.name + ".system", location_of(*system));
            if (extras_.listings.contains(core))
                add(kernel, "linked", linked_entry(block, *system, index_, connections_, extras_));
        } else {
            warn(where,
                 fmt::format("the report does not say where the system memory of '{}' is",
                             block.name),
                 "it gets one of the default size, wherever there is room, and its listing is not "
                 "used");
        }
        Node names = map({}, where);
        for (const std::string& id : block.ports) place_buffers(index_.ports.at(id), names);
        if (!names.children.empty()) add(kernel, "buffer_names", std::move(names));
        add(section(design_, "kernels"), block.name, std::move(kernel));
    }

    void reserve(std::string name, const Node& piece, std::int64_t from = 0) {
        const auto [place, is_memory_tile, offset] = spot_of(piece);
        const std::int64_t bytes = integer_at(piece, "size") - from;
        if (bytes <= 0) return;
        while (!reserved_names_.insert(name).second) name += '_';
        add(section(design_, "reserved"), name,
            map({{is_memory_tile ? "memory_tile" : "tile", tile(place, piece.where)},
                 {"address", hex(offset + from, piece.where)},
                 {"bytes", number(bytes, piece.where)}},
                piece.where));
    }

    /// Whatever else has an address and a size occupies that memory.
    void reserve_the_rest(const Node& node, const std::string& under = "") {
        if (std::ranges::all_of(std::array{"column", "row", "offset", "size"},
                                [&](const char* key) { return member(&node, key) != nullptr; })) {
            const Node* name = member(&node, "generatedName");
            if (occupied_.insert(spot_of(node)).second)
                reserve(name != nullptr ? name->text
                                        : fmt::format("{}{}", under, reserved_names_.size()),
                        node);
            return;
        }
        if (node.key == "DMAFIFO" && !node.children.empty()) {
            warn(node.where,
                 "the build's DMA FIFOs keep their memory, but add no depth and no traffic",
                 "give their nets a 'fifo_depth', and remove them from 'reserved'");
        }
        for (const Node& child : node.children)
            reserve_the_rest(child,
                             node.key.empty() || node.key == "bufferInfo" ? under : node.key);
    }

    const Node& report_;
    const Node& mapping_;
    ReportIndex index_;
    std::vector<ReportedConnection> connections_;
    std::set<const Block*> idle_;
    const BuildExtras& extras_;
    Diagnostics& diagnostics_;
    Node design_;
    std::map<Tile, const Node*> system_of_;
    std::map<const Block*, std::string> function_of_;

    std::set<const ReportPort*> placed_by_reader_;
    std::set<std::tuple<Tile, bool, std::int64_t>> occupied_;

    std::set<std::string> reserved_names_;
};

}  // namespace

Node read_compiler_report(const Node& report, const BuildExtras& extras, Diagnostics& diagnostics) {
    const Node& schema = required(report, "schema");
    if (!schema.text.starts_with("MEGraphSchema"))
        throw InputError(schema.where, "this is not a compiler report",
                         "its schema would be MEGraphSchema-0.4");
    if (schema.text != "MEGraphSchema-0.4") {
        diagnostics.warn(schema.where, "not_modelled",
                         fmt::format("'{}' is read as if it were MEGraphSchema-0.4", schema.text),
                         "look over what 'import' writes");
    }
    return Translation(report, extras, diagnostics).run();
}

}  // namespace aiestall
