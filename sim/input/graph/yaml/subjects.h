#pragma once

#include <map>

#include "sim/input/graph/design.h"

namespace aiestall {

/// Resolves the names that constraints use: ours, and ADF's with or without the graph's name.
class Subjects {
public:
    explicit Subjects(const Design& design);

    /// Everything that `pattern` names; `*` stands for any text. Throws if there is nothing.
    [[nodiscard]] std::vector<Subject> find(const std::string& pattern,
                                            const Location& where) const;
    /// Our own name for it.
    [[nodiscard]] std::string name_of(const Subject& subject) const;

    [[nodiscard]] bool has(const std::string& name) const;

private:
    const Design& design_;
    std::map<std::string, Subject> by_name_;
};

}  // namespace aiestall
