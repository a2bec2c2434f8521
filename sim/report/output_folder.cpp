#include "sim/report/output_folder.h"

#include <unistd.h>

#include <cstring>
#include <fstream>
#include <set>

#include "sim/design/wording.h"
#include "sim/report/ddr_report.h"
#include "sim/report/metrics_table.h"
#include "sim/report/stall_tables.h"
#include "sim/report/summary_json.h"

namespace aiestall {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, const std::string& reason) {
    throw InputError(Location::of_file(path.string()), "cannot write here: " + reason,
                     "give --out a folder that you can write to");
}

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

}  // namespace

OutputFolder::OutputFolder(fs::path path) : path_(std::move(path)) {
    std::error_code error;
    fs::create_directories(path_, error);
    if (error) cannot_write(path_, error.message());
    if (access(path_.c_str(), W_OK) != 0) cannot_write(path_, std::strerror(errno));
}

void OutputFolder::write(const std::string& name,
                         const std::function<void(std::ostream&)>& content) const {
    const fs::path draft = path_ / fmt::format(".{}.{}.part", name, getpid());
    std::ofstream file(draft, std::ios::binary);
    if (file) content(file);
    file.close();
    std::error_code error;
    if (file) {
        fs::rename(draft, path_ / name, error);
        if (!error) return;
    }
    const std::string reason = error ? error.message() : std::strerror(errno);
    fs::remove(draft, error);
    cannot_write(path_ / name, reason);
}

void write_run_files(const OutputFolder& folder, const Image& image, const Result& result,
                     const StallLog& log) {
    const StallTables tables(image, log);
    folder.write("memory_stalls.csv", [&](std::ostream& out) { tables.write_memory_stalls(out); });
    folder.write("stream_stalls.csv", [&](std::ostream& out) { tables.write_stream_stalls(out); });
    folder.write("cascade_stalls.csv",
                 [&](std::ostream& out) { tables.write_cascade_stalls(out); });
    folder.write("lock_stalls.csv", [&](std::ostream& out) { tables.write_lock_stalls(out); });
    folder.write("dma_stalls.csv", [&](std::ostream& out) { tables.write_dma_stalls(out); });
    folder.write("metrics.csv", [&](std::ostream& out) { write_metrics(out, result); });
    folder.write("ddr_bandwidth.csv", [&](std::ostream& out) {
        write_ddr_bandwidth(out, image.device, result, log.bandwidth(), log.most_ddr_windows());
    });
    std::set<std::string> stems;
    for (const IoPortId id : image.io_ports.ids()) {
        if (image.io_ports[id].is_input || image.io_ports[id].uses_ddr()) continue;
        folder.write(file_stem(image.name(image.io_ports[id].label), stems) + ".beats.csv",
                     [&](std::ostream& out) { tables.write_beats(out, id); });
    }
    folder.write("summary.json", [&](std::ostream& out) {
        JsonWriter json(out);
        write_summary(json, result);
    });
}

}  // namespace aiestall
