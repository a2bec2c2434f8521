#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "models/base/dram.h"

namespace aiestall {

enum class DramCommand : std::uint8_t { read, write, activate, precharge, precharge_all, refresh };

/// The banks of one channel, and the first clock in which each command is legal.
class DramState {
public:
    static constexpr std::uint32_t kClosed = ~0U;
    static constexpr unsigned kMostBanks = 64;

    explicit DramState(const Memory& memory);

    /// Banks are numbered group by group.
    [[nodiscard]] std::uint32_t open_row(unsigned bank) const { return banks_[bank].row; }
    [[nodiscard]] bool has_open_row() const {
        return std::ranges::any_of(banks_, [](const Bank& bank) { return bank.row != kClosed; });
    }

    [[nodiscard]] DramClock earliest_column(unsigned bank, bool writes, bool is_partial) const {
        const Bank& state = banks_[bank];
        const Group& group = groups_[state.group];
        const DramClock clock = std::max(state.column_at, writes ? group.write_at : group.read_at);
        return writes && is_partial ? std::max(clock, state.masked_write_at) : clock;
    }
    [[nodiscard]] DramClock earliest_activate(unsigned bank) const {
        return std::max(banks_[bank].activate_at, groups_[banks_[bank].group].activate_at);
    }
    [[nodiscard]] DramClock earliest_precharge(unsigned bank) const {
        return std::max(banks_[bank].precharge_at, precharge_at_);
    }
    [[nodiscard]] DramClock earliest_precharge_all() const;
    /// With every bank closed.
    [[nodiscard]] DramClock earliest_refresh() const;

    void apply(DramCommand command, unsigned bank, std::uint32_t row, DramClock now);

private:
    struct Bank {
        std::uint32_t row = kClosed;
        std::uint32_t group = 0;
        DramClock activate_at = 0;
        DramClock column_at = 0;
        DramClock precharge_at = 0;
        DramClock masked_write_at = 0;
    };
    struct Group {
        DramClock activate_at = 0;
        DramClock read_at = 0;
        DramClock write_at = 0;
    };

    void apply_column(Bank& bank, bool writes, DramClock now);
    void apply_activate(Bank& bank, std::uint32_t row, DramClock now);

    DramTiming timing_;
    std::vector<Bank> banks_;
    std::vector<Group> groups_;
    DramClock precharge_at_ = 0;
    std::array<DramClock, 4> window_ends_{};  // tFAW after each of the last four activates.
    std::size_t activates_ = 0;
};

}  // namespace aiestall
