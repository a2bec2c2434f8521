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

}  // namespace

std::string render(const Diagnostic& diagnostic) {
    const std::string place = diagnostic.where.text();
    std::string text = fmt::format("{}: {}: {}\n", place.empty() ? "aiestall" : visible(place),
                                   diagnostic.severity == Severity::error ? "error" : "warning",
                                   visible(diagnostic.problem));
    if (!diagnostic.note.empty()) text += fmt::format("  note: {}\n", visible(diagnostic.note));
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
    if (problems.size() == kMostAtOnePlace ||
        std::ranges::count(problems, diagnostic.problem) > 0) {
        return;
    }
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
