#include "sim/report/output/run_files.h"

#include <fmt/format.h>

#include <set>

#include "sim/report/commands/ddr_report.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/tables/metrics_table.h"
#include "sim/report/tables/stall_tables.h"

namespace aiestall {
namespace {

std::string table_file(const StallTable& table) { return fmt::format("{}_stalls.csv", table.kind); }

/// A name from the user's file must neither leave the folder nor take another port's file.
std::string file_stem(std::string name, std::set<std::string>& taken) {
    constexpr std::size_t kLongest = 200;
    name.resize(std::min(name.size(), kLongest));
    for (char& letter : name) {
        if (letter == '/' || letter == '\\' || static_cast<unsigned char>(letter) < ' ')
            letter = '_';
    }
    std::string stem = name;
    for (int copy = 2; !taken.insert(stem).second; ++copy) stem = fmt::format("{}_{}", name, copy);
    return stem;
}

std::map<IoPortId, std::string> beat_files(const Image& image) {
    std::map<IoPortId, std::string> files;
    std::set<std::string> stems;
    for (const IoPortId id : image.io_ports.ids()) {
        const IoPort& port = image.io_ports[id];
        if (has_beats(port)) files[id] = file_stem(image.name(port.label), stems) + ".beats.csv";
    }
    return files;
}

}  // namespace

std::vector<std::string> run_file_names(const Image& image) {
    std::vector<std::string> names{"summary.json", "metrics.csv", "ddr_bandwidth.csv"};
    for (const StallTable& table : stall_tables()) names.push_back(table_file(table));
    for (const auto& entry : beat_files(image)) names.push_back(entry.second);
    return names;
}

void write_run_files(OutputFolder& folder, const Run& run, const StallLog& log) {
    const Image& image = run.image;
    const StallTables tables(image, log);
    for (std::size_t table = 0; table < stall_tables().size(); ++table) {
        folder.write(table_file(stall_tables()[table]),
                     [&](std::ostream& out) { tables.write_table(out, table); });
    }
    folder.write("metrics.csv", [&](std::ostream& out) {
        write_metrics(out, run.result, image.device.tile_notation);
    });
    folder.write("ddr_bandwidth.csv", [&](std::ostream& out) {
        write_ddr_bandwidth(out, image.device, run.result, log.bandwidth(), log.most_ddr_windows());
    });
    for (const auto& entry : beat_files(image))
        folder.write(entry.second,
                     [&](std::ostream& out) { tables.write_beats(out, entry.first); });
    folder.write("summary.json", [&](std::ostream& out) {
        JsonWriter json(out);
        write_json(json, run);
    });
}

}  // namespace aiestall
