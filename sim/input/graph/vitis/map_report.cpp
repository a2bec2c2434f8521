#include "sim/input/graph/vitis/map_report.h"

#include <algorithm>
#include <cstdio>
#include <set>

#include "sim/input/graph/vitis/csv_tables.h"
#include "sim/support/draft.h"

namespace aiestall {
namespace {

using namespace draft;
using Row = CsvTable::Row;

constexpr const char* kHint = "is the file whole, and as Vitis wrote it?";

Node whole_number(const Node& cell) {
    Node bare = cell;
    // A spreadsheet may have grouped the thousands.
    if (bare.text.size() > 4 &&
        std::string_view(",.' ").find(bare.text[bare.text.size() - 4]) != std::string_view::npos)
        bare.text.erase(bare.text.size() - 4, 1);
    return number(integer(bare), cell.where);
}

Node tile_in(const Node& cell) {
    Tile place;
    char close = 0;
    if (std::sscanf(cell.text.c_str(), " (%4d %*[,;]%4d %c", &place.column, &place.row, &close) ==
            3 &&
        close == ')')
        return tile(place, cell.where);
    throw InputError(cell.where, fmt::format("'{}' is not a tile such as (24, 0)", cell.text),
                     kHint);
}

Node location_in(const Row& row) {
    return map({{"tile", tile_in(row.at("memory_group"))},
                {"bank", whole_number(row.at("bank"))},
                {"offset", whole_number(row.at("offset"))}},
               row.at("buffer").where);
}

class MapTranslation {
public:
    MapTranslation(const Location& file, Diagnostics& diagnostics)
        : design_(map({}, file)), diagnostics_(diagnostics) {
        add(design_, "version", number(1, file));
        add(design_, "partial", text("true", file));
        for (const char* name : {"functions", "kernels", "io", "nets", "place", "reserved"})
            section(design_, name);
    }

    void add_cluster(const Row& row) {
        const Node& names = row.at("kernels");
        for (std::size_t start = 0; start < names.text.size();) {
            const std::size_t end = std::min(names.text.find(',', start), names.text.size());
            const std::string name(trim(std::string_view(names.text).substr(start, end - start)));
            start = end + 1;
            if (name.empty()) continue;
            positions_[name] = section(design_, "kernels").children.size();
            // The rows of system memory name no owner, so they are reserved, and a kernel has none.
            add(section(design_, "kernels"), name,
                map({{"function", text(name, names.where)},
                     {"tile", tile_in(row.at("tile"))},
                     {"system", number(0, names.where)}},
                    names.where));
            add(section(design_, "functions"), name,
                map({{"assumed", text("true", names.where)}}, names.where));
        }
    }

    void add_plio(const Row& row) {
        const Node& direction = row.at("in/out");
        if (fold(direction.text) != "in" && fold(direction.text) != "out")
            throw InputError(direction.where,
                             fmt::format("'{}' is neither in nor out", direction.text), kHint);
        add(section(design_, "io"), row.at("plio").text,
            map({{"kind", text(fold(direction.text) + "put_plio", direction.where)},
                 {"column", whole_number(row.at("tile_column"))},
                 {"channel", whole_number(row.at("channel"))}},
                row.at("plio").where));
    }

    /// Rows with the same two ends are the halves of one buffer, the lower number the ping.
    void add_buffers(const std::vector<Row>& rows) {
        std::map<std::pair<std::string, std::string>, std::vector<const Row*>> sets;
        for (const Row& row : rows) {
            const std::pair ends(row.at("from_instance.port").text,
                                 row.at("to_instance.port").text);
            // The receiver's copy at the far end of a DMA is listed under the sender's port too.
            const bool is_far_copy = ends.second == "-" && row.at("buffer").text.ends_with("rr");
            if (!is_far_copy && (is_kernel_port(ends.first) || is_kernel_port(ends.second))) {
                sets[ends].push_back(&row);
            } else {
                reserve(row);
            }
        }
        for (auto& [ends, halves] : sets) {
            std::ranges::sort(halves, {}, [](const Row* row) {
                return std::pair(row->at("buffer").text.size(), row->at("buffer").text);
            });
            add_set(ends.first, ends.second, halves);
        }
    }

    Node take() { return std::move(design_); }

private:
    [[nodiscard]] bool is_kernel_port(const std::string& end) const {
        const std::size_t dot = end.rfind('.');
        return dot != std::string::npos && positions_.contains(end.substr(0, dot)) &&
               (end.compare(dot, 3, ".pi") == 0 || end.compare(dot, 3, ".po") == 0);
    }

    void reserve(const Row& row) {
        add(add(section(design_, "reserved"), row.at("buffer").text, location_in(row)), "bytes",
            whole_number(row.at("size")));
    }

    void add_port(const std::string& end, const std::vector<const Row*>& halves) {
        const std::size_t dot = end.rfind('.');
        const std::string port = end.substr(dot + 1);
        const bool is_output = port.starts_with("po");
        const Location& where = halves.front()->at("buffer").where;
        const std::size_t position = positions_.at(end.substr(0, dot));
        add(section(section(design_, "functions").children[position], "ports"), port,
            map({{"kind", text(is_output ? "output_buffer" : "input_buffer", where)},
                 {"bytes", whole_number(halves.front()->at("size"))},
                 {"depth", number(std::ssize(halves), where)},
                 {"adf",
                  text(fmt::format("{}[{}]", is_output ? "out" : "in", port.substr(2)), where)}},
                where));
        Node& names = add(section(section(design_, "kernels").children[position], "buffer_names"),
                          port, list({}, where));
        for (const Row* half : halves) names.children.push_back(half->at("buffer"));
    }

    void add_set(const std::string& from, const std::string& to,
                 const std::vector<const Row*>& halves) {
        const Location& where = halves.front()->at("buffer").where;
        std::vector<std::string> ends;
        for (const std::string& end : {from, to}) {
            if (is_kernel_port(end) && ports_.insert(end).second) ends.push_back(end);
        }
        const std::int64_t bytes = integer(whole_number(halves.front()->at("size")));
        if (ends.empty() || bytes % kWordBytes != 0 ||
            std::ranges::any_of(halves, [&](const Row* half) {
                return integer(whole_number(half->at("size"))) != bytes;
            })) {
            diagnostics_.warn(where, "not_modelled",
                              fmt::format("the buffers from {} to {} are not a plain ping and "
                                          "pong, and only keep their memory",
                                          from, to),
                              "the compiler report says more about them");
            for (const Row* half : halves) reserve(*half);
            return;
        }
        for (const std::string& end : ends) add_port(end, halves);
        if (ends.size() == 2)
            add(section(design_, "nets"), halves.front()->at("buffer").text,
                map({{"from", text(from, where)}, {"to", text(to, where)}}, where));
        Node& locations = add(section(design_, "place"), ends.back(), list({}, where));
        for (const Row* half : halves) locations.children.push_back(location_in(*half));
    }

    Node design_;
    Diagnostics& diagnostics_;
    std::map<std::string, std::size_t> positions_;  // Of each kernel, and of its function.
    std::set<std::string> ports_;
};

}  // namespace

Node read_map_report(const std::filesystem::path& path, Diagnostics& diagnostics) {
    const std::vector<CsvTable> tables =
        read_csv_tables(path, {{"buffer", "from_instance.port", "to_instance.port", "size",
                                "memory_group", "bank", "offset"},
                               {"plio", "in/out", "tile_column", "channel"},
                               {"cluster", "kernels", "tile"}});
    MapTranslation translation(Location::of_file(path.string()), diagnostics);
    for (const Row& row : tables[2].rows) translation.add_cluster(row);
    for (const Row& row : tables[1].rows) translation.add_plio(row);
    translation.add_buffers(tables[0].rows);
    return translation.take();
}

}  // namespace aiestall
