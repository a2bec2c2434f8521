#include "models/tile/bank_array.h"

namespace aiestall {

BankAccess BankRequest::as_traced(Cycle now, AgentId agent, bool writes) const {
    const auto served = [&](unsigned bank) {
        return static_cast<std::uint8_t>(claim.memory->served_before(bank));
    };
    return {.cycle = now,
            .agent = agent,
            .kernel = claim.kernel,
            .region = claim.region,
            .address = address,
            .asked = asked,
            .refused = waiting,
            .port = static_cast<std::uint8_t>(port),
            .served_last = {served(std::countr_zero(asked)), served(std::bit_width(asked) - 1U)},
            .writes = writes};
}

bool BankArray::has_held_up_a_core(const BankRequest& request) const {
    for (const BankRequest* other = requests_; other != nullptr; other = other->next) {
        if (other->claim.kernel && (other->waiting & request.asked) != 0) return true;
    }
    return false;
}

void BankArray::reserve(BankMask banks, Shortcut& holder) {
    reserved_ |= banks;
    for (; banks != 0; banks &= banks - 1) holders_[std::countr_zero(banks)] = &holder;
}

void BankArray::end_reservations(BankMask banks, Cycle now) {
    while (has_reserved(banks)) holders_[std::countr_zero(reserved_ & banks)]->settle(now);
}

void BankArray::describe(Snapshot& snapshot) {
    for (const std::uint64_t word :
         std::bit_cast<std::array<std::uint64_t, kMaxBanks / 8>>(arbiters_))
        snapshot.same(word);
}

void BankArray::arbitrate(Cycle /*now*/) {
    const BankMask contested = std::exchange(contested_, 0);
    for (BankRequest* request = requests_; request != nullptr; request = request->next) {
        request->waiting = static_cast<std::uint16_t>(request->asked & contested);
        request->rival = nullptr;
    }
    for (BankMask banks = contested; banks != 0; banks &= banks - 1) {
        decide(std::countr_zero(banks));
    }
}

inline void BankArray::decide(unsigned bank) {
    const auto bit = static_cast<std::uint16_t>(1U << bank);
    const RoundRobin arbiter = arbiters_at_start_[bank];
    BankRequest* winner = requests_;
    unsigned best = ~0U;
    for (BankRequest* request = requests_; request != nullptr; request = request->next) {
        if ((request->waiting & bit) == 0) continue;
        const unsigned place =
            arbiter.place_of(request->port) + rank_weight_ * static_cast<unsigned>(request->rank);
        if (place <= best) {
            best = place;
            winner = request;
        }
    }
    arbiters_[bank].serve(winner->port);
    winner->waiting ^= bit;

    for (BankRequest* loser = requests_; loser != nullptr; loser = loser->next) {
        if ((loser->waiting & bit) == 0) continue;
        if (loser->rival != nullptr && loser->lost_to_another()) continue;
        loser->lost_bank = static_cast<std::uint8_t>(bank);
        loser->rival = winner;
    }
}

}  // namespace aiestall
