#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace aiestall {

/// The width to which sentences are wrapped.
inline constexpr std::size_t kTextWidth = 100;

/// Columns of text, each as wide as its widest cell. A row that is too wide for a line takes
/// several.
class TextTable {
public:
    /// `alignments` has a `<` or a `>` for each column.
    explicit TextTable(std::string alignments) : alignments_(std::move(alignments)) {}

    void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
    void write(std::ostream& out, std::size_t indent = 2) const;

private:
    std::string alignments_;
    std::vector<std::vector<std::string>> rows_;
};

/// Writes `text` after `lead`, broken at spaces, with later lines indented as far as the lead.
void write_wrapped(std::ostream& out, const std::string& lead, const std::string& text);

/// Writes a `--set` for each, in indented lines that a shell joins, so that they can be pasted.
void write_settings(std::ostream& out, const std::vector<std::string>& settings);

}  // namespace aiestall
