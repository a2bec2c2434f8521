#include "sim/explore/sweep/saved_sweep.h"

#include <boost/crc.hpp>
#include <cinttypes>
#include <set>

#include "sim/report/output/draft_file.h"
#include "sim/support/expression.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

namespace fs = std::filesystem;
using Crc64 = boost::crc_optimal<64, 0x42F0E1EBA9EA3693>;

constexpr std::int64_t kMostShards = 1000;  // Slurm's own default limit on an array.

void digest(Crc64& crc, const std::string& text) {
    crc.process_bytes(text.c_str(), text.size() + 1);
}

void digest(Crc64& crc, const Node& node) {
    // Whether code is looked for shows in the code that was found.
    const auto counts = [](const Node& child) { return fold(child.key) != "find_code"; };
    digest(crc, fmt::format("{} {} {}", node.key, std::ranges::count_if(node.children, counts),
                            node.text));
    const std::string key = fold(node.key);
    if (node.is_scalar() &&
        (key == "file" || key == "device" || key == "memory" || key == "profile")) {
        std::error_code ignored;
        const fs::path path = beside(node.where, node.text);
        if (fs::is_regular_file(path, ignored)) digest(crc, read_text_file(path));
    }
    for (const Node& child : node.children) {
        if (counts(child)) digest(crc, child);
    }
}

}  // namespace

Shard Shard::parse(const std::string& text) {
    const std::size_t slash = text.find('/');
    const std::int64_t index = parse_integer(text.substr(0, slash)).value_or(-1);
    const std::int64_t of =
        slash == std::string::npos ? 0 : parse_integer(text.substr(slash + 1)).value_or(0);
    if (index < 0 || index >= of || of > kMostShards)
        throw InputError(
            {}, fmt::format("--shard cannot be '{}'", text),
            fmt::format("write K/N, with K from 0 and N up to {}, as in 0/4", kMostShards));
    return {static_cast<std::uint64_t>(index), static_cast<std::uint64_t>(of)};
}

std::string fingerprint_of(const Node& design, const std::vector<std::string>& options) {
    Crc64 crc;
    digest(crc, design);
    for (const std::string& option : options) digest(crc, option);
    return fmt::format("{:016x}", crc.checksum());
}

SavedSweep::SavedSweep(fs::path folder, const std::string& fingerprint, std::string header)
    : folder_(std::move(folder)),
      id_(fmt::format("aiestall sweep {} {}", kVersion, fingerprint)),
      header_(std::move(header)) {}

unsigned SavedSweep::adopt_earlier_version() {
    for (unsigned version = 1; version < kVersion; ++version) {
        const std::string earlier =
            fmt::format("aiestall sweep {}{}", version, id_.substr(id_.rfind(' ')));
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
            if (entry.path().extension() != ".id" || !file_starts_with(entry.path(), earlier))
                continue;
            id_ = earlier;
            return version;
        }
    }
    return kVersion;
}

fs::path SavedSweep::path_of(Shard shard, const char* extension) const {
    return folder_ / (shard.of == 1
                          ? fmt::format("sweep.{}", extension)
                          : fmt::format("shard-{}-of-{}.{}", shard.index, shard.of, extension));
}

bool SavedSweep::is_ours(Shard shard) const {
    std::ifstream file(path_of(shard, "id"));
    std::string id;
    return std::getline(file, id) && id == id_;
}

std::uint64_t SavedSweep::read_rows(Shard shard, const Lines& each_row) const {
    std::ifstream file(path_of(shard, "csv"), std::ios::binary);
    std::uint64_t bytes = 0;
    for (std::string line; std::getline(file, line) && !file.eof(); bytes += line.size() + 1) {
        if (bytes > 0) each_row(line + '\n');
    }
    return bytes;
}

std::uint64_t SavedSweep::open(Shard shard, bool resume, const Lines& each_row) {
    prepare_folder(folder_);
    const fs::path path = path_of(shard, "csv");
    const bool has_id = file_starts_with(path_of(shard, "id"), "aiestall sweep ");
    for (const char* extension : {"csv", "id"})
        refuse_to_overwrite(path_of(shard, extension), has_id, {});
    std::uint64_t rows = 0;
    std::uint64_t bytes = 0;
    if (resume && fs::exists(path)) {
        if (!is_ours(shard))
            throw InputError(Location::of_file(path.string()),
                             "the design or the sweep has changed since these rows were saved",
                             "leave out --resume to start afresh, or use another --out");
        bytes = read_rows(shard, [&](const std::string& row) {
            ++rows;
            each_row(row);
        });
        fs::resize_file(path, bytes);
    }
    file_.open(path, std::ios::binary | (bytes > 0 ? std::ios::app : std::ios::trunc));
    write_whole_file(path_of(shard, "id"), [&](std::ostream& out) { out << id_ << '\n'; });
    if (bytes == 0) append(header_);
    return rows;
}

void SavedSweep::append(const std::string& row) {
    if (!(file_ << row << std::flush))
        throw InputError(Location::of_file(folder_.string()), "cannot save the sweep here",
                         "is the disk full? --resume goes on afterwards");
}

std::uint64_t SavedSweep::shards_found() const {
    std::set<std::uint64_t> counts;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
        Shard shard;
        if (std::sscanf(entry.path().filename().c_str(), "shard-%4" SCNu64 "-of-%4" SCNu64,
                        &shard.index, &shard.of) == 2 &&
            shard.of > 1 && is_ours(shard))
            counts.insert(shard.of);
    }
    if (counts.size() == 1) return *counts.begin();
    throw InputError(Location::of_file(folder_.string()),
                     counts.empty() ? "there is no shard of this sweep here"
                                    : "the shards here come from different splits",
                     counts.empty() ? "give the design and the options that the shards had"
                                    : "remove those of all splits but one");
}

void SavedSweep::collect(std::uint64_t points, const Lines& each_row) {
    const std::uint64_t count = shards_found();
    std::vector<std::string> missing;
    std::vector<std::ifstream> files;
    std::string line;
    for (Shard shard{0, count}; shard.index < count; ++shard.index) {
        std::uint64_t rows = 0;
        if (is_ours(shard)) std::ignore = read_rows(shard, [&](const std::string&) { ++rows; });
        if (rows != shard.rows_in(points))
            missing.push_back(fmt::format("{}/{} ({} of {})", shard.index, count, rows,
                                          counted(shard.rows_in(points), "row")));
        std::getline(files.emplace_back(path_of(shard, "csv"), std::ios::binary), line);
    }
    if (!missing.empty())
        throw InputError(Location::of_file(folder_.string()), "incomplete shards: " + join(missing),
                         "wait for them, or run each with --shard K/N --resume");
    open({}, false, each_row);
    for (std::uint64_t point = 0; point < points; ++point) {
        if (!std::getline(files[point % count], line))
            throw InputError(Location::of_file(path_of({point % count, count}, "csv").string()),
                             "cannot read this shard", "raise the limit on open files");
        append(line + '\n');
        each_row(line + '\n');
    }
}

}  // namespace aiestall
