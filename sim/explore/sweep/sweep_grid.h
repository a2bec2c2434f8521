#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace aiestall {

/// Every combination of the values of `--vary`. The last path changes fastest.
class SweepGrid {
public:
    /// Each is `PATH=V1,V2,...`, where a value is YAML, `FIRST..LAST` or `FIRST..LAST:STEP`.
    explicit SweepGrid(const std::vector<std::string>& options);

    [[nodiscard]] std::uint64_t points() const { return points_; }
    [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }
    /// One for each path.
    [[nodiscard]] std::vector<std::string> values_at(std::uint64_t point) const;

    /// Those of all paths that are not ranges.
    [[nodiscard]] std::vector<std::string> listed_values() const;

private:
    /// One value as written, or else a range.
    struct Run {
        std::string text;
        std::int64_t first = 0;
        std::int64_t step = 0;
        std::uint64_t count = 1;
    };
    static Run read_run(const std::string& text);

    std::vector<std::string> paths_;
    std::vector<std::vector<Run>> runs_;
    std::vector<std::uint64_t> counts_;
    std::uint64_t points_ = 1;
};

}  // namespace aiestall
