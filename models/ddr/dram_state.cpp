#include "models/ddr/dram_state.h"

namespace aiestall {
namespace {

void not_before(DramClock& earliest, DramClock clock) { earliest = std::max(earliest, clock); }

}  // namespace

DramState::DramState(const Memory& memory) : timing_(memory.timing), groups_(memory.bank_groups) {
    for (unsigned bank = 0; bank < memory.bank_groups * memory.banks_in_group; ++bank)
        banks_.push_back({.group = bank / memory.banks_in_group});
}

DramClock DramState::earliest_precharge_all() const {
    DramClock clock = precharge_at_;
    for (const Bank& bank : banks_) not_before(clock, bank.precharge_at);
    return clock;
}

DramClock DramState::earliest_refresh() const {
    return std::ranges::max(banks_, {}, &Bank::activate_at).activate_at;
}

void DramState::apply(DramCommand command, unsigned bank, std::uint32_t row, DramClock now) {
    switch (command) {
    case DramCommand::read:
    case DramCommand::write: return apply_column(banks_[bank], command == DramCommand::write, now);
    case DramCommand::activate: return apply_activate(banks_[bank], row, now);
    case DramCommand::precharge:
        banks_[bank].row = kClosed;
        not_before(banks_[bank].activate_at, now + timing_.rp);
        break;
    case DramCommand::precharge_all:
    case DramCommand::refresh:
        for (Bank& each : banks_) {
            each.row = kClosed;
            not_before(each.activate_at,
                       now + (command == DramCommand::refresh ? timing_.rfc : timing_.rp_all));
        }
        break;
    }
    precharge_at_ = now + timing_.ppd;
}

void DramState::apply_column(Bank& bank, bool writes, DramClock now) {
    for (Group& group : groups_) {
        const bool is_own = &group == &groups_[bank.group];
        const unsigned same_way = is_own ? timing_.ccd_long : timing_.ccd_short;
        const unsigned to_read = is_own ? timing_.write_to_read_long : timing_.write_to_read_short;
        not_before(group.read_at, now + (writes ? to_read : same_way));
        not_before(group.write_at, now + (writes ? same_way : timing_.read_to_write));
    }
    not_before(bank.precharge_at,
               now + (writes ? timing_.write_to_precharge : timing_.read_to_precharge));
    if (writes) bank.masked_write_at = now + timing_.ccd_masked;
}

void DramState::apply_activate(Bank& bank, std::uint32_t row, DramClock now) {
    bank.row = row;
    bank.column_at = now + timing_.rcd;
    bank.precharge_at = now + timing_.ras;
    bank.activate_at = now + timing_.rc;
    window_ends_[activates_++ % window_ends_.size()] = now + timing_.faw;
    for (Group& group : groups_) {
        not_before(group.activate_at,
                   now + (&group == &groups_[bank.group] ? timing_.rrd_long : timing_.rrd_short));
        not_before(group.activate_at, window_ends_[activates_ % window_ends_.size()]);
    }
}

}  // namespace aiestall
