#include "models/tile/dma_burst.h"

namespace aiestall {
namespace {

constexpr unsigned kFewestVisitsWorthIt = 8;
constexpr unsigned kMostVisitsBetweenTries = 64;

/// The physical banks of so many consecutive bank words, within one logical bank.
BankMask banks_of(const BankMap& map, Bytes address, Cycle visits) {
    BankMask banks = 0;
    for (unsigned visit = 0; visit < std::min<Cycle>(visits, kMaxBanks); ++visit)
        banks |= map.bank_at(address + visit * map.width());
    return banks;
}

}  // namespace

Cycle DmaBurst::begin(const Start& start, const AddressWalk& walk, BankArray& memory, Cycle reach,
                      Shortcut& holder) {
    pause_ = std::min(2 * pause_ + 1, kMostVisitsBetweenTries);
    visits_to_try_ = pause_;
    const unsigned bank_words = memory.map().width() / kWordBytes;
    const unsigned words = std::min(
        walk.run_words_left(),
        (start.logical_bank_bytes - walk.address() % start.logical_bank_bytes) / kWordBytes);
    const bool keeps_pace =
        start.beat_words <= bank_words && bank_words + 2 * start.beat_words <= start.fifo_words;
    if (!keeps_pace || walk.visit_words() != bank_words ||
        words < start.ready_words + kFewestVisitsWorthIt * bank_words)
        return 0;
    const unsigned visits = words / bank_words - 1;
    const Cycle cycles = (visits * bank_words - start.ready_words) / start.beat_words;
    const BankMask banks = banks_of(memory.map(), walk.address(), visits);
    if (start.cycle + cycles > reach || memory.has_reserved(banks)) return 0;
    memory.reserve(banks_ = banks, holder);
    start_ = start;
    return cycles;
}

unsigned DmaBurst::end(Cycle now, AddressWalk& walk, BankArray& memory, ArbiterPort port) {
    memory.give_back(std::exchange(banks_, 0));
    const Cycle cycles = now - start_.cycle;
    if (cycles == 0) return 0;
    const unsigned bank_words = memory.map().width() / kWordBytes;
    const auto visits = static_cast<unsigned>(
        std::min(cycles, (start_.ready_words + (cycles - 1) * start_.beat_words) / bank_words));
    for (BankMask banks = banks_of(memory.map(), walk.address(), visits); banks != 0;
         banks &= banks - 1)
        memory.arbiter(std::countr_zero(banks)).serve(port);
    walk.advance(visits * bank_words);
    if (visits >= kFewestVisitsWorthIt) {
        pause_ = 0;
        visits_to_try_ = 1;
    }
    return visits * bank_words;
}

}  // namespace aiestall
