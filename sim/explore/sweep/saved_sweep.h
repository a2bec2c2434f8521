#pragma once

#include <filesystem>
#include <fstream>
#include <functional>

#include <map>
#include "sim/explore/sweep/sweep_grid.h"
#include "sim/report/output/output_folder.h"
#include "sim/support/tree.h"

namespace aiestall {

/// Every `of`-th point of a sweep, from point `index` on.
struct Shard {
    std::uint64_t index = 0;
    std::uint64_t of = 1;

    /// From `K/N`.
    [[nodiscard]] static Shard parse(const std::string& text);
    [[nodiscard]] std::uint64_t rows_in(std::uint64_t points) const {
        return (points + of - 1 - index) / of;
    }
};

/// Changes with the design's values, with the files that it names and with `options`, but not with
/// its layout or its comments.
[[nodiscard]] std::string fingerprint_of(const Node& design,
                                         const std::vector<std::string>& options);

/// A sweep's folder: a CSV file for the whole or for each shard. Beside each, an `.id` file has the
/// fingerprint of the sweep that wrote it, and the checksum of every other file that its points
/// read.
class SavedSweep {
public:
    static constexpr unsigned kVersion = 3;
    using Rows = std::map<std::uint64_t, std::string>;  ///< By point.

    /// Takes the files of `shard` for writing. Throws if another process has them.
    SavedSweep(std::filesystem::path folder, Shard shard, const SweepGrid& grid,
               const std::string& fingerprint, const WritePolicy& policy);

    /// Throws unless a fresh start may replace what is there.
    void reserve() const;
    /// The rows to go on from. Throws if they are of another sweep or of other inputs, or if a line
    /// is no row of it.
    [[nodiscard]] const Rows& resume();
    /// Those of all shards, which become those of the whole. Throws, naming them, if any are
    /// missing.
    [[nodiscard]] const Rows& collect();
    /// That of the release which began the rows that were taken up.
    [[nodiscard]] unsigned version() const { return version_; }

    /// `files_read` are those that went into the row. Earlier rows are replaced only once a point
    /// has not been an error.
    void add(std::uint64_t point, const std::string& row, const std::set<std::string>& files_read);
    /// Leaves the rows in the order of their points.
    void finish();

    /// Removes what an earlier sweep left of a shard. Throws, and removes nothing, unless all may
    /// go.
    static void clear_shards(const std::filesystem::path& folder, std::uint64_t count,
                             const WritePolicy& policy);

private:
    /// Nothing if it has no rows of this sweep.
    [[nodiscard]] std::optional<unsigned> version_of(Shard shard) const;
    void take_inputs(Shard shard);
    void take_rows(Shard shard);
    [[nodiscard]] std::uint64_t shards_found() const;
    [[nodiscard]] std::string stamp_of_rows() const;
    void write_all();

    std::filesystem::path folder_;
    Shard shard_;
    const SweepGrid& grid_;
    std::string fingerprint_;
    bool force_;
    OutputFolder output_;
    unsigned version_ = kVersion;
    Rows rows_;
    std::map<std::string, std::string> inputs_;  // Stamps, by the path from the folder.
    bool is_open_ = false;                       // The file has all of `rows_`.
    bool is_in_order_ = true;
    bool is_the_users_ = false;
};

}  // namespace aiestall
