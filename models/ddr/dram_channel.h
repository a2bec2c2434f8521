#pragma once

#include <functional>
#include <optional>

#include "models/base/ddr_counters.h"
#include "models/ddr/dram_state.h"

namespace aiestall {

/// One read or write command's worth of a request.
struct ColumnRequest {
    std::uint32_t row = 0;
    std::uint8_t bank = 0;
    bool writes = false;
    std::uint16_t bytes = 0;  ///< That are wanted of the column.
    IoPortId port;
    std::uint32_t tag = 0;  ///< For its owner.
    DramClock accepted = 0;
};

struct LoggedCommand {
    DramClock clock = 0;
    DramCommand command = DramCommand::read;
    unsigned bank = 0;
    std::uint32_t row = 0;
    bool is_partial = false;
};
using CommandLog = std::function<void(const LoggedCommand&)>;

/// A channel's reordering queue (PG313, "Reordering"). Rows stay open. Of the commands that are
/// legal first, a row hit goes before the others, and otherwise the oldest. A row with hits queued
/// is not closed, and the bus does not turn while a hit in its direction could go before one in the
/// other would have ended. Once the oldest request has been passed `starvation_limit` times, no
/// other is read or written before it.
class DramChannel {
public:
    struct Served {
        ColumnRequest request;
        DramClock data_end = 0;
    };

    /// `counters` may be shared among channels, and outlives them.
    DramChannel(const Memory& memory, ControllerCounters& counters, CommandLog log = {});

    [[nodiscard]] bool has_room() const { return queue_.size() < capacity_; }
    [[nodiscard]] bool is_empty() const { return queue_.empty(); }
    /// Its first command can go in the clock after `request.accepted`.
    void accept(const ColumnRequest& request);

    /// `kNever` if the queue is empty: refreshes that fall due then are worked out afterwards.
    [[nodiscard]] DramClock next_command() {
        if (!plan_ && !is_empty()) plan_ = make_plan();
        return plan_ ? plan_->clock : kNever;
    }
    /// Gives the command that `next_command` announced.
    std::optional<Served> issue();
    /// Makes up for the refreshes of an idle channel before `now`.
    void catch_up(DramClock now);

private:
    struct Plan {
        DramClock clock = kNever;
        DramCommand command = DramCommand::read;
        std::size_t entry = 0;
    };
    /// What the queue knows of a bank beside its timing.
    struct BankUse {
        unsigned queued_hits = 0;
        bool has_served = false;  // Since it was activated.
        IoPortId user;
        // The last few rows that were closed on one port for another.
        std::array<std::pair<IoPortId, std::uint32_t>, 64> evicted{};
        unsigned evictions = 0;
    };

    [[nodiscard]] Plan make_plan() const;
    [[nodiscard]] Plan plan_refresh() const;
    void give(DramCommand command, const ColumnRequest& request, DramClock clock);
    void give_refresh(const Plan& plan);
    void note_activate(const ColumnRequest& request);
    Served serve(std::size_t entry, DramClock clock);

    DramState state_;
    std::vector<ColumnRequest> queue_;  // The oldest first.
    std::vector<BankUse> uses_;
    std::optional<Plan> plan_;
    DramTiming timing_;
    std::size_t capacity_;
    unsigned starvation_limit_;
    unsigned column_bytes_;
    ControllerCounters& counters_;
    CommandLog log_;
    DramClock bus_free_ = 0;  // The command bus's.
    DramClock refresh_due_;
    DramClock counted_until_ = 0;
    unsigned oldest_passed_ = 0;
    std::optional<bool> is_writing_;
};

}  // namespace aiestall
