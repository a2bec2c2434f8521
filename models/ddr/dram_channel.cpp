#include "models/ddr/dram_channel.h"

#include <utility>

namespace aiestall {

DramChannel::DramChannel(const Memory& memory, ControllerCounters& counters, CommandLog log)
    : state_(memory),
      uses_(std::size_t{memory.bank_groups} * memory.banks_in_group),
      timing_(memory.timing),
      capacity_(memory.queue_entries),
      starvation_limit_(memory.starvation_limit),
      column_bytes_(memory.column_bytes),
      counters_(counters),
      log_(std::move(log)),
      refresh_due_(memory.timing.refi) {
    queue_.reserve(capacity_);
}

void DramChannel::accept(const ColumnRequest& request) {
    if (is_empty()) {
        catch_up(request.accepted + 1);
        counted_until_ = std::max(counted_until_, request.accepted);
    }
    // What was planned for this very clock still goes.
    if (plan_ && plan_->clock > request.accepted) plan_.reset();
    queue_.push_back(request);
    if (state_.open_row(request.bank) == request.row) ++uses_[request.bank].queued_hits;
}

void DramChannel::catch_up(DramClock now) {
    while (is_empty() && refresh_due_ < now) {
        const Plan plan = plan_refresh();
        if (plan.clock >= now) return;
        give_refresh(plan);
        if (log_ || plan.command != DramCommand::refresh || refresh_due_ >= now) continue;
        // Only the last of a long run of them leaves a trace.
        const DramClock skipped = (now - refresh_due_ - 1) / timing_.refi;
        counters_.refreshes += skipped;
        refresh_due_ += skipped * timing_.refi;
    }
}

DramChannel::Plan DramChannel::plan_refresh() const {
    const DramClock earliest = std::max(refresh_due_, bus_free_);
    if (state_.has_open_row())
        return {std::max(earliest, state_.earliest_precharge_all()), DramCommand::precharge_all};
    return {std::max(earliest, state_.earliest_refresh()), DramCommand::refresh};
}

DramChannel::Plan DramChannel::make_plan() const {
    const bool is_starved = oldest_passed_ >= starvation_limit_;
    std::array<Plan, 2> columns;  // The best read, and the best write.
    Plan row;
    std::array<std::uint64_t, 3>
        seen{};  // Banks whose oldest read hit, write hit and miss are known.
    for (std::size_t entry = 0; entry < queue_.size(); ++entry) {
        const ColumnRequest& request = queue_[entry];
        const std::uint32_t open = state_.open_row(request.bank);
        const std::size_t kind = open != request.row ? 2 : request.writes ? 1 : 0;
        const std::uint64_t bit = std::uint64_t{1} << request.bank;
        if ((seen[kind] & bit) != 0) continue;
        seen[kind] |= bit;
        const DramClock ready = std::max(bus_free_, request.accepted + 1);
        const bool gives_way = is_starved && entry > 0;
        if (kind < 2) {
            const DramClock clock =
                std::max(ready, state_.earliest_column(request.bank, request.writes,
                                                       request.bytes < column_bytes_));
            if (clock < columns[kind].clock && !gives_way)
                columns[kind] = {clock, static_cast<DramCommand>(kind), entry};
        } else if (open == DramState::kClosed) {
            const DramClock clock = std::max(ready, state_.earliest_activate(request.bank));
            if (clock < row.clock) row = {clock, DramCommand::activate, entry};
        } else if (uses_[request.bank].queued_hits == 0 || (is_starved && entry == 0)) {
            const DramClock clock = std::max(ready, state_.earliest_precharge(request.bank));
            if (clock < row.clock) row = {clock, DramCommand::precharge, entry};
        }
    }
    const Plan& same_way = columns[is_writing_.value_or(false) ? 1 : 0];
    const Plan& other_way = columns[is_writing_.value_or(false) ? 0 : 1];
    const bool turns =
        other_way.clock != kNever && other_way.clock + timing_.burst < same_way.clock;
    const Plan& column = turns ? other_way : same_way;
    const Plan& best = column.clock <= row.clock ? column : row;
    return best.clock < refresh_due_ ? best : plan_refresh();
}

void DramChannel::give(DramCommand command, const ColumnRequest& request, DramClock clock) {
    state_.apply(command, request.bank, request.row, clock);
    bus_free_ = clock + 1;
    if (log_) log_({clock, command, request.bank, request.row, request.bytes < column_bytes_});
}

void DramChannel::give_refresh(const Plan& plan) {
    give(plan.command, {}, plan.clock);
    for (BankUse& use : uses_) use.queued_hits = 0;
    if (plan.command == DramCommand::precharge_all) {
        ++counters_.precharge_alls;
    } else {
        ++counters_.refreshes;
        refresh_due_ += timing_.refi;
    }
}

std::optional<DramChannel::Served> DramChannel::issue() {
    const Plan plan = *std::exchange(plan_, std::nullopt);
    if (plan.command >= DramCommand::precharge_all) {
        give_refresh(plan);
        return {};
    }
    const ColumnRequest& request = queue_[plan.entry];
    BankUse& use = uses_[request.bank];
    if (plan.command == DramCommand::precharge) {
        ++counters_.precharges;
        use.queued_hits = 0;
        if (use.user != request.port)
            use.evicted[use.evictions++ % use.evicted.size()] = {use.user,
                                                                 state_.open_row(request.bank)};
    }
    give(plan.command, request, plan.clock);
    if (plan.command == DramCommand::activate) note_activate(request);
    if (plan.command > DramCommand::write) return {};
    return serve(plan.entry, plan.clock);
}

void DramChannel::note_activate(const ColumnRequest& request) {
    BankUse& use = uses_[request.bank];
    ++counters_.activates;
    use.has_served = false;
    use.user = request.port;
    for (const ColumnRequest& other : queue_)
        use.queued_hits += other.bank == request.bank && other.row == request.row ? 1 : 0;
    if (!request.port) return;
    const auto evicted = std::ranges::find(use.evicted, std::pair(request.port, request.row));
    if (evicted == use.evicted.end()) return;
    ++counters_.reopened_rows[request.port];
    *evicted = {};
}

DramChannel::Served DramChannel::serve(std::size_t entry, DramClock clock) {
    const ColumnRequest request = queue_[entry];
    queue_.erase(queue_.begin() + static_cast<std::ptrdiff_t>(entry));
    oldest_passed_ = entry == 0 ? 0 : oldest_passed_ + 1;
    BankUse& use = uses_[request.bank];
    --use.queued_hits;
    counters_.row_hits += std::exchange(use.has_served, true) ? 1 : 0;
    counters_.turnarounds += std::exchange(is_writing_, request.writes) == !request.writes ? 1 : 0;
    const DramClock data_end =
        clock + (request.writes ? timing_.write_latency : timing_.read_latency) + timing_.burst;
    ++(request.writes ? counters_.writes : counters_.reads);
    (request.writes ? counters_.write_bytes : counters_.read_bytes) += request.bytes;
    if (!request.writes) counters_.read_latency_sum += data_end - request.accepted;
    if (data_end > counted_until_)
        counters_.busy_clocks += data_end - std::exchange(counted_until_, data_end);
    return {request, data_end};
}

}  // namespace aiestall
