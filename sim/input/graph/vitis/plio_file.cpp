#include "sim/input/graph/vitis/plio_file.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/support/expression.h"

namespace aiestall {
namespace {

constexpr std::int64_t kLargestCount = 1'000'000'000'000;
constexpr std::string_view kTextSeparators = " \t,;";

using Cells = std::vector<std::string_view>;

/// Cuts at `separators` outside quotes, and strips spaces and quotes from each cell.
Cells split(std::string_view line, std::string_view separators, bool keep_empty) {
    Cells cells;
    bool quoted = false;
    for (std::size_t start = 0, at = 0; at <= line.size(); ++at) {
        if (at < line.size() && line[at] == '"') quoted = !quoted;
        if (at < line.size() && (quoted || separators.find(line[at]) == std::string_view::npos))
            continue;
        std::string_view cell = trim(line.substr(start, at - start));
        if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
            cell = trim(cell.substr(1, cell.size() - 2));
        }
        if (keep_empty || !cell.empty()) cells.push_back(cell);
        start = at + 1;
    }
    return cells;
}

bool is_number(std::string_view cell) {
    if (parse_real(cell)) return true;
    std::string text = fold(cell.substr(cell.starts_with('-') ? 1 : 0));
    if (text == "nan" || text == "inf") return true;
    if (text.starts_with("0x")) {
        return text.size() > 2 &&
               text.find_first_not_of("0123456789abcdef", 2) == std::string::npos;
    }
    text = cell;
    std::ranges::replace(text, ',', '.');  // A spreadsheet's decimal comma.
    return parse_real(text).has_value();
}

class PlioParser {
public:
    /// `values` are those of a full beat of a text file, if they are known.
    PlioParser(const std::string& file, PlioShape port, std::size_t values)
        : where_(Location::of_file(file)), port_(port), values_(values) {}

    void read_line(std::string_view line) {
        line_ = line;
        ++where_.line;
        const Cells words = split(line, kTextSeparators, false);
        if (words.empty() || words[0].starts_with('#') || words[0].starts_with("//")) return;
        const std::string first = fold(words[0]);
        if (first.starts_with("comment") || first.starts_with("sep=")) return;
        if (!header_.empty()) return read_csv_row();
        if (runs_.empty() &&
            std::ranges::any_of(words, [](auto word) { return fold(word) == "cmd"; })) {
            return read_csv_header();
        }
        if (first == "tlast" && words.size() == 1) {
            next_is_last_ = true;
        } else if (first == "t") {
            read_time(words);
        } else if (first.starts_with("data") || first.starts_with("stall")) {
            fail(words[0], "this is a CSV row, but the file has no header",
                 "start the file with a line such as: CMD, D, D, TLAST, TKEEP");
        } else {
            read_text_beat(words);
        }
    }

    PlioFile finish(Diagnostics& diagnostics) {
        const Location start{where_.file, 1, 1};
        if (unused_keep_.file)
            diagnostics.warn(
                unused_keep_, "plio_file",
                "TKEEP is not used in a beat without TLAST, so this one counts as whole",
                "set TLAST, or write -1");
        if (runs_.empty())
            diagnostics.warn(start, "plio_file", "the file holds no data", "check the path");
        // Elements are 8 to 64 bits wide, or the halves of a complex one.
        if (values_ != 0 && (values_ * 2 < port_.beat_words || values_ > 4 * port_.beat_words ||
                             !std::has_single_bit(values_))) {
            diagnostics.warn(
                start, "plio_file",
                fmt::format("a line with {} cannot be one {}-bit beat, but counts as one",
                            counted(values_, "value"), port_.beat_words * 32),
                "check the port's 'bits'");
        }
        return {std::move(runs_), std::move(headers_)};
    }

private:
    [[noreturn]] void fail(std::string_view cell, std::string problem, std::string hint) const {
        throw InputError(
            {where_.file, where_.line, static_cast<int>(cell.data() - line_.data()) + 1},
            std::move(problem), std::move(hint));
    }

    void expect_number(std::string_view cell) const {
        if (is_number(cell)) return;
        fail(cell, fmt::format("'{}' is not a number", is_printable(cell) ? cell : "?"),
             "a PLIO file has the numbers of one beat on each line, or is a CSV that starts with "
             "CMD");
    }
    static bool is_printable(std::string_view cell) {
        return cell.size() < 40 &&
               std::ranges::all_of(cell, [](char c) { return c >= ' ' && c < 0x7F; });
    }

    void add(std::uint64_t beats, std::size_t values, bool last, std::string_view first_value) {
        const auto words = static_cast<unsigned>(divide_up(values * port_.beat_words, values_));
        if (beats == 0) return;
        if (runs_.empty() || runs_.back().last) {
            const std::optional<std::int64_t> word = parse_integer(first_value);
            PacketHeader& header = headers_.emplace_back(PacketHeader{where_.line});
            if (word && *word >= INT32_MIN && *word <= UINT32_MAX)
                header.word = static_cast<std::uint32_t>(*word);
        }
        headers_.back().packet_words += (last ? 1 : beats) * words;
        if (last && beats > 1) headers_.push_back({where_.line});
        if (pause_ == 0 && !runs_.empty() && runs_.back().words == words &&
            runs_.back().last == last) {
            runs_.back().beats += beats;
        } else {
            runs_.push_back({pause_, beats, words, last});
        }
        edge_ += std::exchange(pause_, 0) + beats;
    }

    void read_text_beat(const Cells& values) {
        for (const std::string_view value : values) expect_number(value);

        if (values.size() > values_ || short_line_ != 0) {
            if (short_line_ != 0) where_.line = short_line_;
            fail(
                line_,
                fmt::format("this line does not have {} like the first", counted(values_, "value")),
                "a line is one beat; only one after TLAST, or the file's last, may be short");
        }
        if (values.size() < values_ && !next_is_last_) short_line_ = where_.line;
        add(1, values.size(), std::exchange(next_is_last_, false), values.front());
    }

    // A simulator's output, used as an input, keeps its rhythm.
    void read_time(const Cells& words) {
        const std::vector<std::string> units{"ps", "ns", "us", "ms", "s"};
        const auto unit =
            words.size() == 3 ? std::ranges::find(units, fold(words[2])) : units.end();
        const std::optional<double> value =
            unit != units.end() ? parse_real(words[1]) : std::nullopt;
        const double time = value.value_or(-1) * std::pow(1000.0, unit - units.begin());
        if (time < 0 || time > 1e18)
            fail(words[0], "this is not a time", "write it as in: T 800 ns");
        wait_until(time);
    }

    void wait_until(double picoseconds) {
        const auto edge =
            static_cast<std::uint64_t>(std::llround(picoseconds / port_.clock.period_ps()));
        pause_ = std::max(pause_, edge - std::min(edge, edge_));
    }

    void read_csv_header() {
        const std::size_t mark = line_.find_first_of(",;\t|");
        separator_ = mark == std::string_view::npos ? " " : line_.substr(mark, 1);
        const std::vector<std::string> known{"CMD", "D", "TLAST", "TKEEP", "TIME_NS"};
        for (const std::string_view cell : split(line_, separator_, separator_ != " ")) {
            header_.push_back(fold(cell));
            const bool is_known = std::ranges::any_of(
                known, [&](const std::string& name) { return fold(name) == header_.back(); });
            if (is_known && header_.back() != "d" &&
                std::ranges::count(header_, header_.back()) > 1)
                fail(cell, fmt::format("the column '{}' is repeated", cell), "keep one");
            if (!is_known && !cell.empty()) {
                fail(cell, fmt::format("unknown column '{}'", cell),
                     suggest(cell, known, "columns"));
            }
        }
        values_ = std::ranges::count(header_, "d");
        if (values_ == 0)
            fail(line_, "the header has no D column", "give one for each element of a beat");
    }

    [[nodiscard]] std::int64_t integer(std::string_view cell, std::int64_t least,
                                       std::int64_t most) const {
        const std::optional<std::int64_t> value = parse_integer(trim(cell));
        if (value && *value >= least && *value <= most) return *value;
        fail(cell, fmt::format("'{}' is not a whole number in range", cell),
             fmt::format("it runs from {} to {}", least, most));
    }

    void read_csv_row() {
        const Cells cells = split(line_, separator_, separator_ != " ");
        const auto column = [&](const char* name) {
            const std::size_t index = std::ranges::find(header_, name) - header_.begin();
            return index < std::min(cells.size(), header_.size()) ? cells[index]
                                                                  : line_.substr(0, 0);
        };
        const std::string_view command = column("cmd");
        const std::size_t colon = command.find(':');
        const std::string verb = fold(trim(command.substr(0, colon)));
        if (verb == "comment") return;
        if (verb != "data" && verb != "stall") {
            fail(command, fmt::format("unknown command '{}'", command),
                 suggest(verb, {"DATA", "STALL", "COMMENT"}, "commands"));
        }
        const std::uint64_t count = colon == std::string_view::npos
                                        ? 1
                                        : integer(command.substr(colon + 1), 0, kLargestCount);
        if (edge_ + pause_ + count > 1000 * kLargestCount) {
            fail(command, "the file lasts over 10^15 cycles", "check its counts");
        }
        if (std::string time(column("time_ns")); !time.empty()) {
            std::ranges::replace(time, ',', '.');
            const double nanoseconds = parse_real(time).value_or(-1);
            if (nanoseconds < 0 || nanoseconds > 1e15)
                fail(column("time_ns"), "this is not a time",
                     "give the nanoseconds from the start");
            wait_until(1000 * nanoseconds);
        }
        if (verb == "stall") {
            refuse_data_in_stall(cells);
            pause_ += count;
            return;
        }
        const bool last = !column("tlast").empty() && integer(column("tlast"), 0, 1) == 1;
        if (!column("tkeep").empty()) expect_number(column("tkeep"));
        const std::optional<std::int64_t> keep = parse_integer(column("tkeep"));
        std::size_t values = count_csv_values(cells, last);
        if (last && keep > 0) {  // TKEEP has a bit for each byte that counts.
            const std::size_t bytes = std::bit_width(static_cast<std::uint64_t>(*keep));
            values = std::min(
                values, divide_up<std::size_t>(bytes * values_, port_.beat_words * kWordBytes));
        }
        const std::int64_t whole = (std::int64_t{1} << (port_.beat_words * kWordBytes)) - 1;
        if (!last && keep > 0 && (*keep & whole) != whole && !unused_keep_.file)
            unused_keep_ = {where_.file, where_.line, 1};
        add(count, values, last, column("d"));
    }

    void refuse_data_in_stall(const Cells& cells) const {
        for (std::size_t index = 0; index < cells.size(); ++index) {
            const std::string name = index < header_.size() ? header_[index] : "";
            if (cells[index].empty() || name == "cmd" || name == "time_ns" || name == "tkeep" ||
                (name == "tlast" && cells[index] == "0"))
                continue;
            fail(cells[index], "a STALL row has no data",
                 "its cycles go after a colon, as in STALL:1000");
        }
    }

    [[nodiscard]] std::size_t count_csv_values(const Cells& cells, bool last) const {
        std::size_t values = 0;
        for (std::size_t index = 0; index < cells.size(); ++index) {
            if (cells[index].empty()) continue;
            if (index >= header_.size() || header_[index].empty()) {
                fail(cells[index], "this row has more cells than the header",
                     "add a D column for each value");
            }
            if (header_[index] != "d") continue;
            expect_number(cells[index]);
            ++values;
        }
        if (values == 0 || (values < values_ && !last)) {
            fail(line_, fmt::format("this row has {}, of {}", counted(values, "value"), values_),
                 "only a beat with TLAST may be short");
        }
        return values;
    }

    Location where_;
    PlioShape port_;
    std::string_view line_;
    std::vector<BeatRun> runs_;
    std::vector<PacketHeader> headers_;
    std::size_t values_ = 0;  // In a full beat.
    std::uint64_t edge_ = 0;  // At which the next beat would go, but for `pause_`.
    std::uint64_t pause_ = 0;
    bool next_is_last_ = false;
    int short_line_ = 0;
    Location unused_keep_;
    std::vector<std::string> header_;
    std::string separator_;
};

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

/// The most in the beats of a text file up to the first that has no TLAST, since those before it
/// may be short.
std::size_t values_of_a_beat(std::string_view text) {
    std::size_t most = 0;
    for (bool is_last = false; !text.empty();) {
        const Cells words = split(take_line(text), kTextSeparators, false);
        if (words.empty()) continue;
        if (!is_number(words[0])) {
            if (fold(words[0]) == "cmd") break;
            is_last = is_last || fold(words[0]) == "tlast";
            continue;
        }
        most = std::max(most, words.size());
        if (!std::exchange(is_last, false)) break;
    }
    return most;
}

}  // namespace

PlioFile parse_plio_file(std::string_view text, const std::string& file, PlioShape port,
                         Diagnostics& diagnostics) {
    PlioParser parser(file, port, values_of_a_beat(text));
    while (!text.empty()) parser.read_line(take_line(text));
    return parser.finish(diagnostics);
}

}  // namespace aiestall
