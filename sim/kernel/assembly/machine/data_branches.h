#pragma once

#include <set>

#include "sim/kernel/assembly/code.h"
#include "sim/kernel/assembly/machine/value.h"

namespace aiestall::assembly {

/// What the user has settled of the things that compiled code cannot tell.
struct Settlements {
    struct Branch {
        std::optional<bool> is_taken;
        std::uint64_t passes = 0;  ///< Otherwise: of the loop that it ends.

        auto operator<=>(const Branch&) const = default;
    };

    /// Of so many runs of a branch, or of a hardware loop's last bundle, so many jumped.
    struct Share {
        std::uint64_t taken = 0;
        std::uint64_t runs = 0;

        auto operator<=>(const Share&) const = default;
    };

    /// By `name+0x1c`, or by the PC as `0x1c0`.
    std::map<std::string, Branch> branches;
    /// The cycles that stand for each call of a routine, such as `__mulsf3`.
    std::map<std::string, std::uint64_t> routines;
    /// What a profile has counted, by the PC.
    std::map<std::uint32_t, Share> profiled;

    auto operator<=>(const Settlements&) const = default;
};

/// A place where the machine had to guess.
struct Unknown {
    enum class Kind : std::uint8_t { branch, loop_count, routine, stream_status };

    Kind kind = Kind::branch;
    std::uint32_t bundle = 0;
    std::string routine;
    std::optional<Register> missing_argument;
};

/// Decides the branches whose condition is data: as the user says, or as often each way as a
/// profile says, or else by a fixed rule. A branch that could leave a loop leaves it, and any other
/// is not taken, which is the way that the compiler thought likely.
class DataBranches {
public:
    /// Both must outlive it.
    DataBranches(const Code& code, const Settlements& settlements)
        : code_(code), settlements_(settlements) {}

    [[nodiscard]] bool is_taken(std::uint32_t bundle, std::uint32_t target, const Value& condition);
    /// Of the hardware loop that ends at `bundle`, and has no known count.
    [[nodiscard]] std::uint64_t passes_of(std::uint32_t bundle, const Value& count);
    /// Keeps the first for each bundle.
    void note(Unknown unknown);

    [[nodiscard]] const std::vector<Unknown>& unknowns() const { return unknowns_; }
    [[nodiscard]] const std::set<std::string>& settled() const { return settled_; }
    /// Whether a loop whose passes the user gave is part-way through them.
    [[nodiscard]] bool is_counting() const;

private:
    struct Decision {
        bool is_taken = false;  ///< In `times` of every `runs`, evenly spread and in the last.
        std::uint64_t runs = 1;
        std::uint64_t times = 1;
        std::uint64_t done = 0;
    };

    [[nodiscard]] const Settlements::Branch* settlement_for(std::uint32_t bundle);
    [[nodiscard]] bool leads_back(std::uint32_t from, std::uint32_t to) const;

    const Code& code_;
    const Settlements& settlements_;
    std::map<std::uint32_t, Decision> decisions_;
    std::vector<Unknown> unknowns_;
    std::set<std::uint32_t> noted_;
    std::set<std::string> settled_;
};

/// Every jump has these, and they run whether or not it is taken.
inline constexpr unsigned kDelaySlots = 5;

}  // namespace aiestall::assembly
