#include "models/tile/core/stretch.h"

namespace aiestall {
namespace {

// A core's ports at a memory are consecutive, and differ from one of its memories to the next.
unsigned side_of(const BankRequest& request) {
    return static_cast<unsigned>(request.port) / kCoreUnits;
}
unsigned unit_of(const BankRequest& request) {
    return static_cast<unsigned>(request.port) % kCoreUnits;
}
std::uint64_t banks_on_all_sides(const BankRequest& request) {
    return std::uint64_t{request.banks} << side_of(request) * kMaxBanks;
}

constexpr std::uint8_t kEveryTurn = 0b01'01'01'01;
constexpr std::uint8_t kTurnsUnchanged = 0b11'10'01'00;

/// By a bit for each unit that contends, and by a bank's turns before: its turns once all are
/// served.
constexpr auto kTurnsAfterContest = [] {
    std::array<std::array<std::uint8_t, 256>, 1U << kCoreUnits> table{};
    for (unsigned units = 1; units < table.size(); ++units) {
        for (unsigned turns = 0; turns < table[units].size(); ++turns) {
            for (unsigned shift = 0; shift < 2 * kCoreUnits; shift += 2) {
                // The arbiter starts after the last unit, and so ends at it or nearest before it.
                unsigned last = turns >> shift & 3U;
                while ((units >> last & 1U) == 0) last = (last + kCoreUnits - 1) % kCoreUnits;
                table[units][turns] |= static_cast<std::uint8_t>(last << shift);
            }
        }
    }
    return table;
}();

/// The units that are left in the last round of a contest for `bank`: those that ask most often.
unsigned last_contenders(std::span<const BankRequest> requests, std::uint64_t bank) {
    std::array<unsigned, kCoreUnits> counts{};
    unsigned most = 0;
    unsigned units = 0;
    for (const BankRequest& request : requests) {
        if ((banks_on_all_sides(request) & bank) == 0) continue;
        const unsigned count = ++counts[unit_of(request)];
        if (count > most) units = 0;
        if (count >= most) units |= 1U << unit_of(request);
        most = std::max(most, count);
    }
    return units;
}

/// The banks of all a core's memories, while it rehearses.
class Turns {
public:
    Turns() { turns_.fill(kTurnsUnchanged); }

    /// Serves one bundle. Returns whether it meets itself in a bank.
    [[gnu::always_inline]] bool serve(std::span<const BankRequest> requests) {
        std::uint64_t wanted = 0;
        std::uint64_t contested = 0;
        std::uint64_t odd = 0;
        std::uint64_t high = 0;
        for (const BankRequest& request : requests) {
            const std::uint64_t banks = banks_on_all_sides(request);
            contested |= wanted & banks;
            wanted |= banks;
            odd |= (unit_of(request) & 1U) != 0 ? banks : 0;
            high |= (unit_of(request) & 2U) != 0 ? banks : 0;
        }
        if ((wanted & ~touched_) != 0) [[unlikely]] {
            for (const BankRequest& request : requests)
                memories_[side_of(request)] = request.claim.memory;
            touched_ |= wanted;
        }
        const std::uint64_t alone = wanted & ~contested;
        is_plain_ |= alone;
        odd_ ^= (odd_ ^ odd) & alone;
        high_ ^= (high_ ^ high) & alone;
        if (contested == 0) return false;
        write_down(contested);
        for (std::uint64_t banks = contested; banks != 0; banks &= banks - 1) {
            std::uint8_t& turns = turns_[std::countr_zero(banks)];
            turns = kTurnsAfterContest[last_contenders(requests, banks & -banks)][turns];
        }
        return true;
    }

    /// Brings `turns_` up to date for `banks`.
    void write_down(std::uint64_t banks) {
        for (std::uint64_t due = banks & is_plain_; due != 0; due &= due - 1) {
            const int bank = std::countr_zero(due);
            turns_[bank] = static_cast<std::uint8_t>(
                ((odd_ >> bank & 1U) + 2 * (high_ >> bank & 1U)) * kEveryTurn);
        }
        is_plain_ &= ~banks;
    }

    [[nodiscard]] Stretch::Visit visit(unsigned side) const {
        Stretch::Visit found{memories_[side], ArbiterPort{} + side * kCoreUnits,
                             static_cast<std::uint16_t>(touched_ >> side * kMaxBanks)};
        std::copy_n(&turns_[std::size_t{side} * kMaxBanks], kMaxBanks, found.turns.begin());
        return found;
    }

private:
    std::uint64_t touched_ = 0;
    // The banks whose last access had no rival, and the two bits of the unit that made it.
    std::uint64_t is_plain_ = 0;
    std::uint64_t odd_ = 0;
    std::uint64_t high_ = 0;
    std::array<BankArray*, kMemoriesInReach> memories_{};
    std::array<std::uint8_t, std::size_t{kMemoriesInReach} * kMaxBanks> turns_;
};

}  // namespace

[[gnu::flatten]] void Stretch::rehearse(CallRunner& runner, KernelId kernel, const Device& device,
                                        std::uint64_t most_fetches) {
    ConflictJudge judge;
    Turns turns;
    bool follows_conflict = false;
    Cycle now = 0;
    std::uint64_t fetched = 0;
    vector_cycles = stall_cycles = stalls = 0;
    next = Stepper::Next::bundle;
    do {
        Cycle length = 1;
        if (next == Stepper::Next::idle) {
            length = runner.stepper().idle_cycles();
            follows_conflict = false;
        } else {
            runner.prepare(now);
            const std::span<const BankRequest> requests = runner.requests();
            const bool is_held = follows_conflict && judge.wants_same_bank(requests);
            const bool meets_itself = turns.serve(requests);
            follows_conflict = meets_itself && !is_held && device.conflict_holds_next_bundle;
            if (is_held || meets_itself) {
                is_held ? judge.hold(requests, now)
                        : judge.open(kernel, runner.stepper().instruction_index(), requests);
                const Cycle lost = (is_held ? 1 : 0) + judge.charge_alone(now);
                now += lost;
                stall_cycles += lost;
                ++stalls;
            }
        }
        now += length;
        if (runner.stepper().is_vector_work()) vector_cycles += length;
        next = runner.fetch();
    } while (++fetched < most_fetches &&
             (next == Stepper::Next::idle ||
              (next == Stepper::Next::bundle && runner.bundle().touches_only_memory())));
    fetches = fetched;
    cycles = now;
    conflicts.clear();
    judge.table().append_to(conflicts);
    last_conflict = follows_conflict ? std::optional(judge.own_conflict()) : std::nullopt;
    turns.write_down(~std::uint64_t{0});
    for (unsigned side = 0; side < visits.size(); ++side) visits[side] = turns.visit(side);
}

bool Stretch::finds_its_banks_free() const {
    return std::ranges::none_of(visits, [](const Visit& visit) {
        return visit.banks != 0 && visit.memory->has_reserved(visit.banks);
    });
}

void Stretch::reserve_banks(Shortcut& holder) const {
    for (const Visit& visit : visits) {
        if (visit.banks != 0) visit.memory->reserve(visit.banks, holder);
    }
}

void Stretch::give_banks_back() const {
    for (const Visit& visit : visits) {
        if (visit.banks != 0) visit.memory->give_back(visit.banks);
    }
}

void Stretch::turn_arbiters() const {
    for (const Visit& visit : visits) {
        for (BankMask banks = visit.banks; banks != 0; banks &= banks - 1) {
            const unsigned bank = std::countr_zero(banks);
            RoundRobin& arbiter = visit.memory->arbiter(bank);
            // After any other port the core's units come in the same order as after its last.
            const unsigned before = std::min(
                static_cast<unsigned>(arbiter.last()) - static_cast<unsigned>(visit.first_port),
                kCoreUnits - 1);
            arbiter.serve(visit.first_port + (visit.turns[bank] >> 2 * before & 3U));
        }
    }
}

void serve_alone(std::span<BankRequest> requests) {
    std::array<BankMask, kMemoriesInReach> decided{};
    for (BankRequest& first : requests) {
        first.rival = &first;
        const BankMask open = first.waiting & ~decided[side_of(first)];
        decided[side_of(first)] |= open;
        for (BankMask banks = open; banks != 0; banks &= banks - 1) {
            const unsigned bank = std::countr_zero(banks);
            RoundRobin& arbiter = first.claim.memory->arbiter(bank);
            BankRequest* winner = &first;
            for (BankRequest& other : requests) {
                if (other.claim.memory == first.claim.memory && (other.waiting >> bank & 1U) != 0 &&
                    arbiter.place_of(other.port) < arbiter.place_of(winner->port))
                    winner = &other;
            }
            arbiter.serve(winner->port);
            winner->waiting ^= static_cast<std::uint16_t>(1U << bank);
        }
    }
}

}  // namespace aiestall
