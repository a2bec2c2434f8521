#include "sim/support/diagnostics.h"

#include <algorithm>

namespace aiestall {

namespace {

/// The user's text is quoted in messages, and must not steer the terminal.
std::string visible(const std::string& text) {
    std::string shown;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        shown +=
            code < ' ' || code == 0x7F ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
    }
    return shown;
}

std::string without_digits(std::string text) {
    std::erase_if(text, [](char letter) { return letter >= '0' && letter <= '9'; });
    return text;
}

/// The first word of `other` that `text` does not have. A tile's two numbers are one word.
std::string first_difference(std::string_view text, std::string_view other) {
    const std::size_t at = std::ranges::mismatch(text, other).in2 - other.begin();
    if (at == other.size()) return {};
    const auto parts_words = [&](std::size_t index) {
        return other[index] == ' ' &&
               !(index > 0 && other[index - 1] == ',' && index + 1 < other.size() &&
                 std::isdigit(static_cast<unsigned char>(other[index + 1])) != 0);
    };
    std::size_t start = at;
    while (start > 0 && !parts_words(start - 1)) --start;
    std::size_t end = at;
    while (end < other.size() && !parts_words(end)) ++end;
    const std::string_view word = other.substr(start, end - start);
    return std::string(word.substr(0, word.find_last_not_of(",;:") + 1));
}

void note_repeat(Diagnostic& first, const Diagnostic& repeat) {
    std::string subject = first_difference(first.problem, repeat.problem);
    if (repeat.where.file != first.where.file && repeat.where.file) {
        subject += (subject.empty() ? "" : " at ") + repeat.where.text();
    } else if (repeat.where.line != first.where.line) {
        subject += fmt::format("{}line {}", subject.empty() ? "" : " at ", repeat.where.line);
    }
    if (subject.empty() || (!first.also.empty() && first.also.back() == subject)) return;
    first.also.push_back(std::move(subject));
    first.buffers.insert(first.buffers.end(), repeat.buffers.begin(), repeat.buffers.end());
}

}  // namespace

std::string render(const Diagnostic& diagnostic) {
    const std::string place = diagnostic.where.text();
    std::string text = fmt::format("{}: {}: {}\n", place.empty() ? "aiestall" : visible(place),
                                   diagnostic.severity == Severity::error ? "error" : "warning",
                                   visible(diagnostic.problem));
    if (!diagnostic.note.empty()) text += fmt::format("  note: {}\n", visible(diagnostic.note));
    if (!diagnostic.also.empty())
        text += fmt::format("  also: {}\n", visible(join(diagnostic.also, " and ", 4)));
    if (!diagnostic.hint.empty()) text += fmt::format("  hint: {}\n", visible(diagnostic.hint));
    return text;
}

InputError::InputError(std::vector<Diagnostic> diagnostics) : diagnostics_(std::move(diagnostics)) {
    constexpr std::size_t kMostShown = 30;
    const std::size_t shown = std::min(diagnostics_.size(), kMostShown);
    for (std::size_t index = 0; index < shown; ++index) text_ += render(diagnostics_[index]);
    if (shown < diagnostics_.size()) {
        text_ += fmt::format("... and {} more\n", diagnostics_.size() - shown);
    }
}

InputError::InputError(Location where, std::string problem, std::string hint)
    : InputError(std::vector<Diagnostic>{{std::move(where), std::move(problem), std::move(hint)}}) {
}

void Diagnostics::add(Diagnostic diagnostic) {
    // One line of a `for` entry can be wrong in hundreds of ways that have one cause.
    constexpr std::size_t kMostAtOnePlace = 3;
    if (diagnostic.severity == Severity::error) ++errors_;
    std::vector<std::string>& problems =
        problems_by_place_[diagnostic.where.text() + diagnostic.rule];
    if (std::ranges::count(problems, diagnostic.problem) > 0) return;
    const bool may_repeat = diagnostic.severity == Severity::warning && !diagnostic.is_unbuildable;
    const std::string shape =
        may_repeat ? diagnostic.rule + without_digits(diagnostic.problem) : "";
    if (const auto earlier = warnings_by_shape_.find(shape); earlier != warnings_by_shape_.end())
        return note_repeat(all_[earlier->second], diagnostic);
    if (problems.size() == kMostAtOnePlace) return;
    if (may_repeat) warnings_by_shape_[shape] = all_.size();
    problems.push_back(diagnostic.problem);
    const auto local = notes_by_place_.find(diagnostic.where.text());
    if (diagnostic.note.empty())
        diagnostic.note = local != notes_by_place_.end() ? local->second : note_;
    all_.push_back(std::move(diagnostic));
}

bool Diagnostics::has_bad_input() const {
    return errors_ > limits::kErrors || std::ranges::any_of(all_, [](const Diagnostic& fault) {
               return fault.severity == Severity::error && fault.rule.empty();
           });
}

void Diagnostics::throw_if_errors() const {
    if (errors_ == 0) return;
    std::map<const std::string*, std::size_t> file_order;
    for (const Diagnostic& diagnostic : all_) {
        file_order.try_emplace(diagnostic.where.file.get(), file_order.size());
    }
    std::vector<Diagnostic> sorted = all_;
    std::ranges::stable_sort(sorted, {}, [&](const Diagnostic& diagnostic) {
        const Location& where = diagnostic.where;
        return std::tuple(diagnostic.severity, file_order.at(where.file.get()), where.line,
                          where.column);
    });
    throw InputError(std::move(sorted));
}

}  // namespace aiestall
