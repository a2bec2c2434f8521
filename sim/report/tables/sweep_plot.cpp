#include "sim/report/tables/sweep_plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/property_tree/detail/xml_parser_utils.hpp>

#include "sim/report/figures.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

constexpr double kLeft = 80;
constexpr double kTop = 40;
constexpr double kWidth = 620;
constexpr double kHeight = 300;
constexpr std::size_t kMostLabels = 8;
// Okabe and Ito's, which do not rely on telling red from green.
constexpr std::array kColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                              "#56b4e9", "#d55e00", "#000"};

void write_label(std::ostream& out, double x, double y, const char* anchor, const std::string& text,
                 const char* colour = "#000") {
    out << fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)", x, y,
                       anchor, colour, boost::property_tree::xml_parser::encode_char_entities(text))
        << '\n';
}

}  // namespace

void SweepPlot::add(const std::vector<std::string>& values, double cycles) {
    most_cycles_ = std::max(most_cycles_, cycles);

    std::string name;
    for (std::size_t axis = 0; axis + 1 < values.size(); ++axis)
        name += fmt::format("{}={} ", paths_[axis], values[axis]);
    if (lines_.empty() || lines_.back().first != name) lines_.push_back({name, {}});
    const auto [column, is_new] = column_of_.try_emplace(values.back(), columns_.size());
    if (is_new) columns_.push_back(values.back());
    lines_.back().second.push_back({column->second, cycles});
}

// To scale if all the values are numbers, and otherwise evenly spaced.
std::vector<double> SweepPlot::column_positions() const {
    const bool are_numbers = std::ranges::all_of(
        columns_, [](const std::string& value) { return parse_real(value).has_value(); });
    std::vector<double> positions(columns_.size());
    if (positions.empty()) return {};
    for (std::size_t column = 0; column < columns_.size(); ++column)
        positions[column] =
            are_numbers ? *parse_real(columns_[column]) : static_cast<double>(column);
    const double low = *std::ranges::min_element(positions);
    const double span = *std::ranges::max_element(positions) - low;
    for (double& position : positions)
        position = kLeft + kWidth * (span > 0 ? (position - low) / span : 0.5);
    return positions;
}

void SweepPlot::write_svg(std::ostream& out) const {
    const std::size_t named = std::min(lines_.size(), kColours.size());
    out << kStart
        << fmt::format(
               "{}\" font-size=\"12\" "
               "font-family=\"sans-serif\">\n<rect width=\"100%\" height=\"100%\" "
               "fill=\"#fff\"/>\n",
               420 + 16 * named);
    write_label(out, kLeft, kTop - 16, "start", "Cycles an iteration");
    const double step = std::exp2(std::ceil(std::log2(most_cycles_ / 6)));
    const auto steps = static_cast<int>(std::ceil(most_cycles_ / step));
    const auto y_of = [&](double cycles) { return kTop + kHeight * (1 - cycles / (steps * step)); };
    for (int tick = 0; tick <= steps; ++tick) {
        out << fmt::format("<path d=\"M{} {:.1f}h{}\" stroke=\"#ddd\"/>\n", kLeft,
                           y_of(tick * step), kWidth);
        write_label(out, kLeft - 8, y_of(tick * step) + 4, "end", decimal(tick * step));
    }
    const std::vector<double> x_of = column_positions();
    for (std::size_t column = 0; column < x_of.size();
         column += divide_up(x_of.size(), kMostLabels))
        write_label(out, x_of[column], kTop + kHeight + 18, "middle", columns_[column]);
    write_label(out, kLeft + kWidth / 2, kTop + kHeight + 38, "middle", paths_.back());
    for (std::size_t line = 0; line < lines_.size(); ++line) {
        const char* colour = line < named ? kColours[line] : "#bbb";
        std::string path;
        bool is_joined = false;
        for (const Point& point : lines_[line].second) {
            const bool joins = std::exchange(is_joined, point.cycles > 0);
            if (!is_joined) continue;
            path += fmt::format("{}{:.1f} {:.1f}", joins ? 'L' : 'M', x_of[point.column],
                                y_of(point.cycles));
            out << fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"2.5\" fill=\"{}\"/>\n",
                               x_of[point.column], y_of(point.cycles), colour);
        }
        out << fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\"/>\n", path, colour);
        if (line > named) continue;
        write_label(out, kLeft, kTop + kHeight + 60 + 16 * static_cast<double>(line), "start",
                    line < named ? lines_[line].first : "the others", colour);
    }
    out << "</svg>\n";
}

}  // namespace aiestall
