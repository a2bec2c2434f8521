#include <gtest/gtest.h>

#include <map>

#include "models/ddr/dram_controller.h"
#include "sim/input/common/memory_reader.h"
#include "testbench/support/dice.h"

namespace aiestall::test {
namespace {

using Command = DramCommand;

/// A data sheet's figures, kept apart from the memory files so that it checks those too.
struct Sheet {
    int banks_in_group, rl, wl, burst, rcd, rp, rp_all, ras, rc;
    int ccd_s, ccd_l, masked, rrd_s, rrd_l, faw, ppd;
    int read_to_write, write_to_read_s, write_to_read_l, rtp, write_to_precharge, rfc, refi;
};

const std::map<std::string, Sheet> kSheets{
    {"ddr3-1600", {8,
                   11,
                   8,
                   4,
                   11,
                   11,
                   11,
                   28,
                   39,
                   4,
                   4,
                   0,
                   5,
                   5,
                   24,
                   0,
                   11 + 4 + 2 - 8,
                   8 + 4 + 6,
                   8 + 4 + 6,
                   6,
                   8 + 4 + 12,
                   128,
                   6240}},
    {"ddr4-3200",
     {4,
      22,
      16,
      4,
      22,
      22,
      22,
      52,
      74,
      4,
      8,
      0,
      4,
      8,
      34,
      0,
      22 + 4 + 2 - 16,
      16 + 4 + 4,
      16 + 4 + 12,
      12,
      16 + 4 + 24,
      560,
      12480}},
    {"lpddr4-3900",
     {8,
      36,
      18,
      8,
      36,
      36,
      42,
      83,
      118,
      8,
      8,
      32,
      15,
      15,
      59,
      4,
      36 + 7 + 8 - 18 + 2,
      18 + 1 + 8 + 20,
      18 + 1 + 8 + 20,
      16,
      18 + 1 + 8 + 36,
      547,
      7625}},
    {"lpddr5x-8533",
     {4,
      25,
      12,
      2,
      20,
      20,
      23,
      45,
      64,
      2,
      4,
      0,
      4,
      4,
      16,
      2,
      25 + 2 + 2 - 12,
      12 + 2 + 7,
      12 + 4 + 13,
      8,
      12 + 2 + 37,
      299,
      4164}},
};

/// The least distance from one command to a later one.
int least_gap(const Sheet& sheet, const LoggedCommand& before, const LoggedCommand& after) {
    const bool one_group = before.bank / sheet.banks_in_group == after.bank / sheet.banks_in_group;
    const bool one_bank = before.bank == after.bank;
    const auto is = [&](Command first, Command second) {
        return before.command == first && after.command == second;
    };
    const auto closes = [](const LoggedCommand& command) {
        return command.command == Command::precharge || command.command == Command::precharge_all;
    };
    const bool closes_it = closes(after) && (one_bank || after.command == Command::precharge_all);
    const bool needs_it_closed =
        after.command == Command::refresh || (after.command == Command::activate && one_bank);
    int gap = 1;
    const auto rule = [&](bool applies, int clocks) { gap = std::max(gap, applies ? clocks : 0); };
    rule(before.command == Command::refresh, sheet.rfc);
    rule(is(Command::activate, Command::activate), one_group ? sheet.rrd_l : sheet.rrd_s);
    rule(before.command == Command::activate && needs_it_closed, sheet.rc);
    rule(
        one_bank && (is(Command::activate, Command::read) || is(Command::activate, Command::write)),
        sheet.rcd);
    rule(before.command == Command::activate && closes_it, sheet.ras);
    rule(before.command == Command::read && closes_it, sheet.rtp);
    rule(before.command == Command::write && closes_it, sheet.write_to_precharge);
    rule(before.command == Command::precharge && needs_it_closed, sheet.rp);
    rule(is(Command::precharge_all, Command::activate) ||
             is(Command::precharge_all, Command::refresh),
         sheet.rp_all);
    rule(closes(before) && closes(after), sheet.ppd);
    rule(is(Command::read, Command::read) || is(Command::write, Command::write),
         one_group ? sheet.ccd_l : sheet.ccd_s);
    rule(is(Command::write, Command::write) && one_bank && after.is_partial, sheet.masked);
    rule(is(Command::read, Command::write), sheet.read_to_write);
    rule(is(Command::write, Command::read),
         one_group ? sheet.write_to_read_l : sheet.write_to_read_s);
    return gap;
}

/// The first rule that a channel's log breaks; empty if none.
std::string first_violation(const Sheet& sheet, const std::vector<LoggedCommand>& log) {
    std::map<unsigned, std::uint32_t> open_rows;
    std::vector<DramClock> activates;
    DramClock bus_free = 0;
    DramClock refreshes = 0;
    for (std::size_t index = 0; index < log.size(); ++index) {
        const LoggedCommand& command = log[index];
        const std::string place = " at clock " + std::to_string(command.clock);
        for (std::size_t earlier = index;
             earlier-- > 0 && log[earlier].clock + sheet.rfc > command.clock;) {
            if (command.clock < log[earlier].clock + least_gap(sheet, log[earlier], command))
                return "too early" + place;
        }
        if (command.clock > (refreshes + 1) * sheet.refi + sheet.rfc)
            return "a refresh is overdue" + place;
        if (command.command == Command::activate) {
            if (!open_rows.emplace(command.bank, command.row).second)
                return "the bank is open" + place;
            if (activates.size() >= 4 &&
                command.clock < activates[activates.size() - 4] + sheet.faw)
                return "tFAW" + place;
            activates.push_back(command.clock);
        } else if (command.command == Command::refresh) {
            if (!open_rows.empty() || command.clock < ++refreshes * sheet.refi)
                return "a bad refresh" + place;
        } else if (command.command == Command::precharge_all) {
            open_rows.clear();
        } else if (command.command == Command::precharge) {
            open_rows.erase(command.bank);
        } else {
            if (!open_rows.contains(command.bank) || open_rows[command.bank] != command.row)
                return "the row is not open" + place;
            const DramClock data =
                command.clock + (command.command == Command::read ? sheet.rl : sheet.wl);
            if (data < std::exchange(bus_free, data + sheet.burst)) return "bursts overlap" + place;
        }
    }
    return {};
}

/// Bursts of linear and scattered reads and writes, some partial, with pauses between.
std::vector<std::vector<LoggedCommand>> random_log(const Memory& memory, unsigned seed,
                                                   unsigned requests) {
    std::vector<std::vector<LoggedCommand>> logs(memory.channels);
    DramController controller(memory, [&](unsigned channel, const LoggedCommand& command) {
        logs[channel].push_back(command);
    });
    Dice dice(seed);
    unsigned served = 0;
    DramClock now = 0;
    const auto issue = [&] {
        now = std::max(now, controller.next_command());
        controller.issue(controller.next_command(), [&](const DramChannel::Served&) { ++served; });
    };
    DdrAddress address = 0;
    bool writes = false;
    for (unsigned request = 0; request < requests; ++request) {
        address = dice.one_in(1 + static_cast<int>(seed % 8))
                      ? DdrAddress{64} * dice.between(0, dice.pick({2'000, 20'000'000}))
                      : address + 64;
        writes = dice.one_in(6) ? !writes : writes;
        now += dice.one_in(300) ? dice.between(0, 30'000) : 1;
        while (!controller.has_room_for(address) || controller.next_command() <= now) issue();
        controller.accept(address, {.writes = writes,
                                    .bytes = static_cast<std::uint16_t>(dice.one_in(5) ? 4 : 64),
                                    .accepted = now});
    }
    while (controller.next_command() != kNever) issue();
    EXPECT_EQ(served, requests);
    return logs;
}

TEST(Dram, GivesNoIllegalCommandUnderRandomTraffic) {
    for (const auto& [name, sheet] : kSheets) {
        const Memory memory = load_memory(name);
        for (unsigned seed = 0; seed < 8; ++seed) {
            for (const std::vector<LoggedCommand>& log : random_log(memory, seed, 2500))
                EXPECT_EQ(first_violation(sheet, log), "") << name << ", seed " << seed;
        }
    }
}

TEST(Dram, TheCheckerNoticesEachTimingThatIsCutShort) {
    for (const std::string setting :
         {"trcd=21", "trp=21", "tras=40", "tfaw=33", "tccd_long=7", "trrd_long=4",
          "read_to_write=11", "write_to_read_long=31", "read_to_precharge=11",
          "write_to_precharge=43", "trfc=559", "trefi=20000"}) {
        EXPECT_NE(first_violation(kSheets.at("ddr4-3200"),
                                  random_log(load_memory("ddr4-3200", {setting}), 1, 2500).front()),
                  "")
            << setting;
    }
}

TEST(Dram, ALoneReadTakesItsLatencyPlusWhatItsRowNeeds) {
    for (const auto& [name, expected] : std::map<std::string, std::array<DramClock, 3>>{
             {"ddr4-3200", {49, 27, 71}}, {"ddr3-1600", {27, 16, 38}}}) {
        const Memory memory = load_memory(name);
        DramController controller(memory);
        std::array<DramClock, 3> latencies{};  // To a closed bank, the open row, and another row.
        for (std::size_t read = 0; read < latencies.size(); ++read) {
            controller.accept(read == 2 ? 1 << 17 : 0, {.bytes = 64, .accepted = 300 * read});
            while (controller.next_command() != kNever) {
                controller.issue(controller.next_command(), [&](const DramChannel::Served& served) {
                    latencies[read] = served.data_end - 300 * read;
                });
            }
        }
        EXPECT_EQ(latencies, expected);
    }
}

TEST(Dram, RowHitsPassAnOlderRequestOnlyUpToTheStarvationLimit) {
    const Memory memory = load_memory("ddr3-1600", {"starvation_limit=10"});
    DramController controller(memory);
    std::vector<std::uint32_t> order;
    for (std::uint32_t tag = 0; tag < 30; ++tag)
        controller.accept(tag == 1 ? 1 << 16 : 64 * tag, {.bytes = 64, .tag = tag});
    while (controller.next_command() != kNever) {
        controller.issue(controller.next_command(), [&](const DramChannel::Served& served) {
            order.push_back(served.request.tag);
        });
    }
    EXPECT_EQ(order.at(1 + 10), 1U);
}

}  // namespace
}  // namespace aiestall::test
