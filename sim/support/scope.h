#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/base/location.h"

namespace aiestall {

/// The names that an expression can use. An inner scope hides the names of those around it.
class Scope {
public:
    /// `outer` must outlive the scope.
    explicit Scope(const Scope* outer = nullptr) : outer_(outer) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

    /// The element types, each standing for its size in bytes.
    [[nodiscard]] static const Scope& element_types();

    void define(const std::string& name, std::int64_t value) { names_[name] = {value}; }
    /// `compute` runs at the first use, so parameters may refer to one another in any order. Inside
    /// it the name means what it does in the scopes around this one.
    void define_lazily(const std::string& name, std::function<std::int64_t()> compute);

    /// Throws a located error for an unknown name, or one that depends on itself.
    [[nodiscard]] std::int64_t value(const std::string& name, const Location& where) const;
    [[nodiscard]] bool knows(const std::string& name) const;
    /// Whether this scope's own `name` has been looked up.
    [[nodiscard]] bool was_used(const std::string& name) const { return names_.at(name).used; }

private:
    struct Meaning {
        std::optional<std::int64_t> value;
        std::function<std::int64_t()> compute;
        bool computing = false;
        bool used = false;
    };

    [[nodiscard]] std::int64_t evaluate(Meaning& meaning, const Location& where) const;

    const Scope* outer_;
    mutable std::map<std::string, Meaning> names_;
    mutable int depth_ = 0;
};

}  // namespace aiestall
