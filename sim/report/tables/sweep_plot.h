#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

namespace aiestall {

/// Cycles an iteration against a sweep's last path, with a line for each combination of the others.
class SweepPlot {
public:
    /// How every plot's file starts.
    static constexpr const char* kStart =
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="760" height=")";
    explicit SweepPlot(std::vector<std::string> paths) : paths_(std::move(paths)) {}

    /// A point with a period of 0 leaves a gap.
    void add(const std::vector<std::string>& values, double cycles);
    void write_svg(std::ostream& out) const;

private:
    struct Point {
        std::size_t column = 0;
        double cycles = 0;  // 0 for a gap.
    };
    [[nodiscard]] std::vector<double> column_positions() const;

    std::vector<std::string> paths_;
    std::vector<std::string> columns_;
    std::map<std::string, std::size_t> column_of_;
    std::vector<std::pair<std::string, std::vector<Point>>> lines_;
    double most_cycles_ = 1;
};

}  // namespace aiestall
