#pragma once

#include <exception>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "models/base/location.h"
#include "sim/support/limits.h"
#include "sim/support/wording.h"

namespace aiestall {

enum class Severity : std::uint8_t { error, warning };

struct Diagnostic {
    Location where;
    std::string problem;
    std::string hint;
    Severity severity = Severity::error;
    std::string rule;  ///< For a fault of placement, such as `overlap`.
    std::vector<std::string> buffers;
    std::string note;  ///< What was being read, if `where` does not tell.
    /// A warning of what can be simulated, but not built. For `check` it is an error.
    bool is_unbuildable = false;
    /// The other tiles, kernels or lines of which a warning says the same.
    std::vector<std::string> also;
};

/// `file:line:column: error: problem`, then the hint, each ending in a newline.
[[nodiscard]] std::string render(const Diagnostic& diagnostic);

/// Bad input. With no diagnostic it abandons a task whose fault has been reported already.
class InputError : public std::exception {
public:
    explicit InputError(std::vector<Diagnostic> diagnostics = {});
    InputError(Location where, std::string problem, std::string hint);

    [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
    [[nodiscard]] const char* what() const noexcept override { return text_.c_str(); }

private:
    std::vector<Diagnostic> diagnostics_;
    std::string text_;
};

/// Collects faults, so that the user gets all of a file's at once.
class Diagnostics {
public:
    /// A warning that differs from an earlier one only in numbers is added to its `also`.
    void add(Diagnostic diagnostic);
    void error(Location where, std::string problem, std::string hint) {
        add({std::move(where), std::move(problem), std::move(hint)});
    }
    void warn(Location where, std::string rule, std::string problem, std::string hint) {
        add({std::move(where), std::move(problem), std::move(hint), Severity::warning,
             std::move(rule)});
    }

    /// Runs `task`, and keeps what it throws. Returns whether it went without any error. After more
    /// errors than anyone would read, it runs nothing.
    template <class Task>
    bool attempt(Task&& task) {
        if (errors_ > limits::kErrors) {
            ++errors_;
            return false;
        }
        const std::size_t before = errors_;
        try {
            task();
        } catch (const InputError& failure) {
            ++errors_;
            for (const Diagnostic& diagnostic : failure.diagnostics()) add(diagnostic);
        }
        return errors_ == before;
    }

    /// Goes with every diagnostic that is added until the next call. Returns the note before.
    std::string set_note(std::string note) { return std::exchange(note_, std::move(note)); }

    /// Goes with every later diagnostic at `where` that has no note of its own.
    void annotate(const Location& where, std::string note) {
        notes_by_place_[where.text()] = std::move(note);
    }
    /// Counts repeats too, so a change in it tells that a task has failed.
    [[nodiscard]] std::size_t error_count() const { return errors_; }
    /// Whether an error is more than a fault of placement, which `check` reports as a finding.
    [[nodiscard]] bool has_bad_input() const;
    /// Throws all that was collected, in file order, if any of it is an error.
    void throw_if_errors() const;
    [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }

private:
    std::vector<Diagnostic> all_;
    std::map<std::string, std::vector<std::string>> problems_by_place_;
    std::map<std::string, std::string> notes_by_place_;
    std::map<std::string, std::size_t> warnings_by_shape_;
    std::size_t errors_ = 0;
    std::string note_;
};

}  // namespace aiestall
