// The Events view as text: a line for each change of state, each request and each conflict.

#include <fmt/format.h>

#include "sim/analysis/names.h"
#include "sim/analysis/records/stall_log.h"
#include "sim/report/sentences/phrases.h"
#include "sim/report/traces/trace_names.h"
#include "sim/report/traces/traces.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

std::string banks_text(BankMask banks) {
    std::string text;
    for (unsigned bank = 0; bank < kMaxBanks; ++bank) {
        if ((banks >> bank & 1U) != 0) text += (text.empty() ? "" : ",") + std::to_string(bank);
    }
    return text;
}

class EventsWriter final : public TraceSink {
public:
    EventsWriter(std::ostream& out, const Image& image, CycleRange window)
        : out_(out), image_(image), window_(window) {
        out_ << "cycle\ttime_ps\ttile\tunit\tevent\tdetail\n";
    }

    [[nodiscard]] Cycle next_wanted(Cycle now) const override { return window_.next_from(now); }

    void take(const TracedCycle& traced) override {
        for (const StateChange& change : traced.changes) {
            std::string event = activity_name(change.agent, change.state);
            for (char& letter : event)
                letter = letter == ' ' ? '_' : static_cast<char>(std::toupper(letter));
            write(traced, tile_of(image_, change.agent), lane_name(image_, change.agent), event,
                  "of " + requester(change.agent, change.kernel));
        }
        for (const BankAccess& access : traced.accesses) write_request(traced, access);
        for (const auto& [tile, use] : bank_use(image_, traced)) {
            for (unsigned bank = 0; bank < kMaxBanks; ++bank) {
                if ((use.contested >> bank & 1U) != 0) write_conflict(traced, tile, bank);
            }
        }
    }

    void finish(Cycle /*end*/) override {}

private:
    [[nodiscard]] std::string requester(AgentId agent, KernelId kernel) const {
        return kernel ? image_.name(kernel) : channel_phrase(image_, agent.channel());
    }

    void write(const TracedCycle& traced, Tile tile, std::string_view unit, std::string_view event,
               std::string detail) {
        out_ << fmt::format("{}\t{}\t{}[{},{}]{}\t{}\t{}\t{}\n", traced.cycle,
                            image_.device.clock.time_of(traced.cycle), tile.is_compute() ? "" : "M",
                            tile.column, tile.row,
                            tile.notation != nullptr ? " = " + written_tile(tile) : "", unit, event,
                            on_one_line(std::move(detail)));
    }

    void write_request(const TracedCycle& traced, const BankAccess& access) {
        write(
            traced, memory_of(image_, access), "memory",
            access.writes ? "DM_WRITE_REQ" : "DM_READ_REQ",
            fmt::format(
                "{:#06x} in {} by {}{}; banks {}; {}", access.address,
                party_name(image_, access.region), requester(access.agent, access.kernel),
                access.kernel ? fmt::format(" at PC {}", access.pc) : "", banks_text(access.asked),
                access.refused == 0 ? "granted" : "refused at " + banks_text(access.refused)));
    }

    void write_conflict(const TracedCycle& traced, Tile tile, unsigned bank) {
        std::array<std::vector<std::string>, 2> sides;
        for (const BankAccess& access : traced.accesses) {
            if ((access.asked >> bank & 1U) == 0 || memory_of(image_, access) != tile) continue;
            sides[access.refused >> bank & 1U].push_back(
                fmt::format("{} ({})", party_name(image_, access.region),
                            requester(access.agent, access.kernel)));
        }
        write(traced, tile, "memory", fmt::format("DM_BANK_CONFLICT_{}", bank),
              fmt::format("won by {} against {}", join(sides[0]), join(sides[1])));
    }

    std::ostream& out_;
    const Image& image_;
    CycleRange window_;
};

}  // namespace

TraceWriter events_writer(std::ostream& out, const Image& image, CycleRange window) {
    return std::make_unique<EventsWriter>(out, image, window);
}

}  // namespace aiestall
