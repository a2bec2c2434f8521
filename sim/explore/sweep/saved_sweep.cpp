#include "sim/explore/sweep/saved_sweep.h"

#include <boost/crc.hpp>
#include <cinttypes>
#include <set>

#include <sstream>
#include "sim/report/output/draft_file.h"
#include "sim/report/tables/sweep_table.h"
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
    // Whether code is looked for shows in the code that was found, and neither an io's second name
    // nor the runtime of a kernel that has its tile decides anything.
    const auto counts = [&](const Node& child) {
        return fold(child.key) != "find_code" &&
               (child.key != "instance" || node.find("kind") == nullptr) &&
               (child.key != "runtime" || node.find("tile") == nullptr ||
                node.find("function") == nullptr);
    };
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

std::string stem_of(Shard shard) {
    return shard.of == 1 ? "sweep" : fmt::format("shard-{}-of-{}", shard.index, shard.of);
}
std::string rows_file(Shard shard) { return stem_of(shard) + ".csv"; }
std::string id_file(Shard shard) { return stem_of(shard) + ".id"; }

std::string id_line(unsigned version, const std::string& fingerprint) {
    return fmt::format("aiestall sweep {} {}", version, fingerprint);
}

constexpr const char* kStartAfresh = "leave out --resume to start afresh, or use another --out";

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

SavedSweep::SavedSweep(fs::path folder, Shard shard, const SweepGrid& grid,
                       const std::string& fingerprint, const WritePolicy& policy)
    : folder_(std::move(folder)),
      shard_(shard),
      grid_(grid),
      fingerprint_(fingerprint),
      force_(policy.force),
      output_(folder_, "sweep", policy, stem_of(shard)) {}

void SavedSweep::reserve() const { output_.reserve({rows_file(shard_), id_file(shard_)}); }

std::optional<unsigned> SavedSweep::version_of(Shard shard) const {
    if (std::error_code ignored; !fs::is_regular_file(folder_ / id_file(shard), ignored)) return {};
    const std::string text = read_text_file(folder_ / id_file(shard));
    for (unsigned version = 1; version <= kVersion; ++version) {
        if (text.substr(0, text.find('\n')) == id_line(version, fingerprint_)) return version;
    }
    return {};
}

void SavedSweep::take_inputs(Shard shard) {
    std::istringstream lines(read_text_file(folder_ / id_file(shard)));
    std::string line;
    for (std::getline(lines, line); std::getline(lines, line);) {
        const std::size_t space = line.find(' ');
        const std::string path = line.substr(space + 1);
        const auto [known, is_new] = inputs_.try_emplace(path);
        if (is_new) known->second = stamp_of_file(folder_ / path);
        if (known->second != line.substr(0, space))
            throw InputError(Location::of_file((folder_ / rows_file(shard)).string()),
                             fmt::format("'{}' has changed since these rows were saved",
                                         (folder_ / path).lexically_normal().string()),
                             kStartAfresh);
    }
}

void SavedSweep::take_rows(Shard shard) {
    const fs::path path = folder_ / rows_file(shard);
    if (std::error_code ignored; !fs::exists(path, ignored)) return;
    const std::size_t paths = grid_.paths().size();
    const std::string header = sweep_header(grid_.paths());
    const std::size_t columns = cells_in(header).size();
    std::multimap<std::vector<std::string>, std::uint64_t> open_points;
    for (std::uint64_t point = shard.index; point < grid_.points(); point += shard.of)
        open_points.emplace(values_in(sweep_row(grid_.values_at(point), {}), paths), point);
    std::istringstream lines(read_text_file(path, {}, SIZE_MAX));
    Location where = Location::of_file(path.string());
    for (std::string line; std::getline(lines, line);) {
        where = {where.file, where.line + 1, 1};
        if (line + '\n' == header || trim(line).empty()) continue;
        const auto [point, end] = open_points.equal_range(values_in(line, paths));
        const auto cells = cells_in(line);
        const bool is_whole = cells.size() == columns;
        // An editor may leave out the last line's end, and a stopped sweep part of a reason. A
        // point that has finished has none.
        const bool is_cut = lines.eof() && is_whole && cells[paths] != "finished";
        if (point != end && is_whole && !is_cut) {
            if (!has_lost_its_worker(line)) rows_[point->second] = line + '\n';
            open_points.erase(point);
            continue;
        }
        // The last line is cut short if the sweep was stopped while it wrote.
        const auto starts_its_row = [&](const auto& open) {
            const std::string start = sweep_row_start(grid_.values_at(open.second));
            return start.starts_with(line) || line.starts_with(start);
        };
        if (force_ || (lines.eof() && (header.starts_with(line) ||
                                       std::ranges::any_of(open_points, starts_its_row))))
            continue;
        throw InputError(where,
                         point == end ? "this line is no row of the sweep, or repeats one"
                                      : "this row does not have the sweep's columns",
                         "take it out, or add --force to drop it");
    }
}

const SavedSweep::Rows& SavedSweep::resume() {
    const fs::path path = folder_ / rows_file(shard_);
    if (std::error_code ignored; !fs::exists(path, ignored)) {
        // Another shard may have been begun by an earlier release.
        for (Shard other{0, shard_.of}; other.index < other.of; ++other.index)
            version_ = std::min(version_, version_of(other).value_or(kVersion));
        if (!version_of(shard_)) reserve();
        return rows_;
    }
    const std::optional<unsigned> version = version_of(shard_);
    if (!version)
        throw InputError(Location::of_file(path.string()),
                         "the design or the sweep has changed since these rows were saved",
                         kStartAfresh);
    version_ = *version;
    take_inputs(shard_);
    take_rows(shard_);
    is_the_users_ = !force_ && !output_.is_ours(rows_file(shard_));
    write_all();
    return rows_;
}

std::uint64_t SavedSweep::shards_found() const {
    std::set<std::uint64_t> counts;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
        Shard shard;
        if (std::sscanf(entry.path().filename().c_str(), "shard-%4" SCNu64 "-of-%4" SCNu64,
                        &shard.index, &shard.of) == 2 &&
            shard.of > 1 && version_of(shard))
            counts.insert(shard.of);
    }
    if (counts.size() == 1) return *counts.begin();
    throw InputError(Location::of_file(folder_.string()),
                     counts.empty() ? "there is no shard of this sweep here"
                                    : "the shards here come from different splits",
                     counts.empty() ? "give the design and the options that the shards had"
                                    : "remove those of all splits but one");
}

const SavedSweep::Rows& SavedSweep::collect() {
    std::vector<std::string> missing;
    std::set<unsigned> versions;
    for (Shard shard{0, shards_found()}; shard.index < shard.of; ++shard.index) {
        const std::size_t before = rows_.size();
        if (const std::optional<unsigned> version = version_of(shard)) {
            versions.insert(version_ = *version);
            take_inputs(shard);
            take_rows(shard);
        }
        if (const std::uint64_t wanted = shard.rows_in(grid_.points());
            rows_.size() - before != wanted)
            missing.push_back(fmt::format("{}/{} ({} of {})", shard.index, shard.of,
                                          rows_.size() - before, counted(wanted, "row")));
    }
    if (!missing.empty())
        throw InputError(Location::of_file(folder_.string()), "incomplete shards: " + join(missing),
                         "wait for them, or run each with --shard K/N --resume");
    if (versions.size() > 1)
        throw InputError(
            Location::of_file(folder_.string()),
            "the shards were made by different releases, so their rows cannot be compared",
            "run the older ones again");
    // A whole that an earlier release collected has no checksum, but may be just what is written
    // now.
    if (stamp_of_file(folder_ / rows_file(shard_)) != stamp_of_rows() || !version_of(shard_))
        reserve();
    write_all();
    return rows_;
}

std::string SavedSweep::stamp_of_rows() const {
    Stamp stamp;
    stamp.add(sweep_header(grid_.paths()));
    for (const auto& row : rows_) stamp.add(row.second);
    return stamp.text();
}

void SavedSweep::write_all() {
    std::string id = id_line(version_, fingerprint_) + '\n';
    for (const auto& [path, stamp] : inputs_) id += fmt::format("{} {}\n", stamp, path);
    std::string rows = sweep_header(grid_.paths());
    for (const auto& row : rows_) rows += row.second;
    const HeldSignals held;
    output_.restart(rows_file(shard_), rows, is_the_users_);
    output_.restart(id_file(shard_), id, false);
    is_open_ = is_in_order_ = true;
}

void SavedSweep::add(std::uint64_t point, const std::string& row,
                     const std::set<std::string>& files_read) {
    for (const std::string& file : files_read) {
        const auto [input, is_new] = inputs_.try_emplace(fs::proximate(file, folder_).string());
        if (!is_new) continue;
        input->second = stamp_of_file(file);
        if (is_open_)
            output_.append(id_file(shard_), fmt::format("{} {}\n", input->second, input->first));
    }
    is_in_order_ = is_in_order_ && (rows_.empty() || point > rows_.rbegin()->first);
    rows_[point] = row;
    if (is_open_) return output_.append(rows_file(shard_), row);
    if (std::error_code ignored;
        is_error_row(row, grid_.paths().size()) && fs::exists(folder_ / rows_file(shard_), ignored))
        return;
    reserve();
    write_all();
}

void SavedSweep::finish() {
    if (std::error_code ignored;
        is_open_ ? !is_in_order_ : !fs::exists(folder_ / rows_file(shard_), ignored))
        write_all();
}

void SavedSweep::clear_shards(const fs::path& folder, std::uint64_t count,
                              const WritePolicy& policy) {
    for (const bool removes : {false, true}) {
        for (Shard shard{0, count}; shard.index < count; ++shard.index) {
            if (std::error_code ignored; !fs::exists(folder / rows_file(shard), ignored)) continue;
            OutputFolder output(folder, "sweep", policy, stem_of(shard));
            output.reserve({rows_file(shard), id_file(shard)});
            if (!removes) continue;
            for (const std::string& name : {rows_file(shard), id_file(shard)})
                output.restart(name, "", false);
            output.publish();
        }
    }
}

}  // namespace aiestall
