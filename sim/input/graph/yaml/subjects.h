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

    /// For ADF's name of a port of an io or of a shared buffer, such as `frame.out[0]`, the
    /// kernel's port at the other end of its net. Where the name does not tell which, a subject
    /// with no memory.
    [[nodiscard]] std::optional<Subject> kernel_port_across(const std::string& name) const;
    [[nodiscard]] bool has(const std::string& name) const;

private:
    const Design& design_;
    std::map<std::string, Subject> by_name_;
    std::map<std::string, Subject> by_instance_;  // No pattern is held against these.
};

}  // namespace aiestall
