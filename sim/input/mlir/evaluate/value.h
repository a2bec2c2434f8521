#pragma once

#include <array>
#include <unordered_map>

#include "sim/input/mlir/syntax/syntax.h"

namespace aiestall::mlir {

/// A number that may depend on the passes of the loops around it: `constant`, plus for each loop
/// its slope times the number of its pass. Loops are numbered from the outermost.
struct Affine {
    std::int64_t constant = 0;
    std::array<std::int64_t, limits::kLoopNesting> slopes{};

    [[nodiscard]] bool is_constant() const { return slopes == decltype(slopes){}; }
    auto operator<=>(const Affine&) const = default;
};

/// Why a value is not affine in the passes of loop `level`, and what would make it so. It is thrown
/// when such a value is needed.
struct NotAffine {
    std::size_t level = 0;
    std::uint64_t most_passes = 0;  ///< If not 0, no more than these.
    std::uint64_t period = 0;       ///< If not 0, taking so many passes as one.

    bool operator==(const NotAffine&) const = default;
};

/// What an SSA value stands for.
struct Value {
    enum class Kind : std::uint8_t {
        data,  ///< Only the real run would know it.
        number,
        not_affine,
        tile,
        lock,
        buffer,
        objects,  ///< Those of a FIFO that a core holds. `turn` is the oldest's.
        object,
        stack,  ///< `index` is its offset there.
        ddr,    ///< `turn` is its address.
        task,
    };

    Kind kind = Kind::data;
    /// It is some part of the memory that `index` names, from the byte `number`, or from one that
    /// is not known if that is negative.
    bool is_view = false;
    std::uint32_t index = 0;
    std::int64_t turn = 0;
    Affine number;
    NotAffine why;

    [[nodiscard]] static Value of(std::int64_t constant) { return of(Affine{constant}); }
    [[nodiscard]] static Value of(const Affine& affine) {
        return {.kind = Kind::number, .number = affine};
    }
    [[nodiscard]] static Value of(const NotAffine& why) {
        return {.kind = Kind::not_affine, .why = why};
    }
    [[nodiscard]] bool is_number() const { return kind == Kind::number; }
    [[nodiscard]] bool is_constant() const { return is_number() && number.is_constant(); }
    [[nodiscard]] bool is_tile_memory() const {
        return kind == Kind::buffer || kind == Kind::object || kind == Kind::stack;
    }
    bool operator==(const Value&) const = default;
};

using Values = std::vector<Value>;

/// The values in scope. SSA allows no name to hide another, so one table serves nested regions.
class Names {
public:
    /// `outer` must outlive it.
    explicit Names(const Names* outer = nullptr) : outer_(outer) {}

    void define(std::string_view name, const Value& value) { values_[name] = value; }
    /// Results for which `values` has nothing are data.
    void define(const Op& op, const Values& values);
    [[nodiscard]] bool empty() const { return values_.empty(); }
    [[nodiscard]] const Value* find(std::string_view name) const;

    // These throw an error at `op`.

    /// A `%value`, or a literal.
    [[nodiscard]] Value value(const Term& term, const Op& op) const;
    /// Of the `%values` that stand directly among `terms`.
    [[nodiscard]] Values values(Terms terms, const Op& op) const;
    /// The constant that `terms` start with, which the error calls `what`. May throw a NotAffine.
    [[nodiscard]] std::int64_t integer(Terms terms, std::int64_t least, std::int64_t most,
                                       std::string_view what, const Op& op) const;

private:
    const Names* outer_;
    std::unordered_map<std::string_view, Value> values_;
};

/// The error for a choice that only the real run could make.
class DependsOnData : public InputError {
public:
    using InputError::InputError;
};

/// `value` as a constant. Throws a NotAffine if it differs from pass to pass, and a DependsOnData
/// if it is data.
[[nodiscard]] std::int64_t constant_of(const Value& value, std::string_view what, const Op& op);

}  // namespace aiestall::mlir
