#pragma once

#include <set>

#include "sim/input/common/values.h"
#include "sim/input/mlir/evaluate/value.h"

namespace aiestall::mlir {

/// The overlay's `arguments`: what the host program passes to a sequence, and puts in the
/// scratchpad.
class Arguments {
public:
    /// `section` may be null. Both must outlive it.
    Arguments(const Node* section, const Scope& scope) : section_(section), scope_(scope) {}

    /// Data, if it is not given. `name` is without its `%`.
    [[nodiscard]] Value scalar(std::string_view name);
    /// The first words of a buffer in DDR; none if they are not given.
    [[nodiscard]] std::vector<std::uint32_t> words(std::string_view name);

    /// Throws for an entry that neither call has asked for.
    void refuse_unused() const;
    /// Runs `task`. If that needs a value while scalars lack theirs, its error says how to give
    /// them.
    template <class Task>
    void explain_failure_of(const Task& task) const {
        try {
            task();
        } catch (const DependsOnData& failure) {
            if (missing_.empty()) throw;
            throw InputError(failure.diagnostics().front().where,
                             failure.diagnostics().front().problem, hint());
        }
    }

private:
    [[nodiscard]] const Node* find(std::string_view name);
    [[nodiscard]] std::string hint() const;

    const Node* section_;
    const Scope& scope_;
    std::set<std::string> asked_;
    std::set<std::string> missing_;
};

}  // namespace aiestall::mlir
