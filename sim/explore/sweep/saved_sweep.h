#pragma once

#include <filesystem>
#include <fstream>
#include <functional>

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

/// A sweep's folder: a CSV file for the whole or for each shard, and beside each an `.id` file with
/// the fingerprint of the sweep that wrote it.
class SavedSweep {
public:
    static constexpr unsigned kVersion = 3;
    using Lines = std::function<void(const std::string&)>;

    SavedSweep(std::filesystem::path folder, const std::string& fingerprint, std::string header);

    /// If the folder holds this sweep in an earlier version, takes that as its own. Returns the
    /// version.
    unsigned adopt_earlier_version();

    /// Opens a shard for `append`. With `resume` it passes the whole rows so far to `each_row`, and
    /// returns their number; without, it starts afresh.
    std::uint64_t open(Shard shard, bool resume, const Lines& each_row);
    void append(const std::string& row);

    /// Merges the shards into the file of the whole. Throws, naming them, if any are incomplete.
    void collect(std::uint64_t points, const Lines& each_row);

private:
    [[nodiscard]] std::filesystem::path path_of(Shard shard, const char* extension) const;
    [[nodiscard]] bool is_ours(Shard shard) const;
    /// Returns the bytes up to the end of the last whole line.
    [[nodiscard]] std::uint64_t read_rows(Shard shard, const Lines& each_row) const;
    [[nodiscard]] std::uint64_t shards_found() const;

    std::filesystem::path folder_;
    std::string id_;
    std::string header_;
    std::ofstream file_;
};

}  // namespace aiestall
