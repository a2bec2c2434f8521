#include "models/tile/conflict_judge.h"

namespace aiestall {
namespace {

bool wants(const BankRequest& request, const BankArray* memory, unsigned bank) {
    return request.claim.memory == memory && (request.banks >> bank & 1) != 0;
}

unsigned rivals_after(ConflictJudge::Requests requests, std::size_t first, unsigned bank) {
    unsigned others = 0;
    for (const BankRequest& other : requests.subspan(first + 1))
        others += wants(other, requests[first].claim.memory, bank) ? 1 : 0;
    return others;
}

}  // namespace

void ConflictJudge::assess(KernelId kernel, std::uint32_t instruction, Requests requests) {
    kernel_ = kernel;
    instruction_ = instruction;
    signed_ = std::min(requests.size(), signatures_.size());
    for (std::size_t index = 0; index < signed_; ++index) {
        signatures_[index] = signature(requests[index]);
    }
    const BankMask shared = find_own_bank(requests);
    if (requests.size() > signatures_.size()) signed_ = 0;
    if (own_memory_ == nullptr) return;

    ConflictKey key{kernel, kernel, instruction, own_memory_->map().logical_of_physical(own_bank_)};
    std::size_t parties = 0;
    for (const BankRequest& request : requests) {
        if (parties == kMaxParties || !wants(request, own_memory_, own_bank_)) continue;
        key.regions[parties] = request.claim.region;
        key.pointers[parties++] = request.pointer;
    }
    own_ = &table_[key];
    own_->physical_banks |= shared;
}

BankMask ConflictJudge::find_own_bank(Requests requests) {
    own_memory_ = nullptr;
    own_cycles_ = 0;
    BankMask shared = 0;
    for (std::size_t first = 0; first + 1 < requests.size(); ++first) {
        const BankArray* memory = requests[first].claim.memory;
        const BankMap& map = memory->map();
        for (BankMask banks = requests[first].banks; banks != 0; banks &= banks - 1) {
            const unsigned bank = std::countr_zero(banks);
            const unsigned others = rivals_after(requests, first, bank);
            if (others > own_cycles_) {
                own_cycles_ = others;
                own_memory_ = memory;
                own_bank_ = bank;
                shared = 0;
            }
            if (others > 0 && memory == own_memory_ &&
                map.logical_of_physical(bank) == map.logical_of_physical(own_bank_)) {
                shared |= BankMask{1} << bank;
            }
        }
    }
    return shared;
}

bool ConflictJudge::wants_same_bank(Requests requests) const {
    const BankMap& map = own_memory_->map();
    return std::ranges::any_of(requests, [&](const BankRequest& request) {
        BankMask banks = request.claim.memory == own_memory_ ? request.banks : 0;
        while (banks != 0 && map.logical_of_physical(std::countr_zero(banks)) !=
                                 map.logical_of_physical(own_bank_))
            banks &= banks - 1;
        return banks != 0;
    });
}

void ConflictJudge::hold(Requests requests, Cycle now) {
    own_cycles_left_ = 0;
    for (std::size_t first = 0; first + 1 < requests.size(); ++first) {
        for (BankMask banks = requests[first].banks; banks != 0; banks &= banks - 1)
            own_cycles_left_ =
                std::max(own_cycles_left_, rivals_after(requests, first, std::countr_zero(banks)));
    }
    own_->lose(now);
    own_->stall(now);
}

void ConflictJudge::count_loss(const BankRequest& request, Cycle now) {
    foreign_ = &table_[{kernel_,
                        request.rival->claim.kernel,
                        instruction_,
                        request.claim.memory->map().logical_of_physical(request.lost_bank),
                        {request.claim.region, request.rival->claim.region},
                        {request.pointer}}];
    foreign_->physical_banks |= BankMask{1} << request.lost_bank;
    foreign_->lose(now);
}

void ConflictJudge::describe(Requests requests, Stall& stall) const {
    const BankArray* memory = own_memory_;
    unsigned bank = own_bank_;
    const BankRequest* beaten = nullptr;
    for (const BankRequest& request : requests) {
        if (!request.lost_to_another()) continue;
        if (memory == nullptr) {
            memory = request.claim.memory;
            bank = request.lost_bank;
        }
        if (wants(request, memory, bank)) beaten = &request;
    }
    if (memory == nullptr) return;
    stall.bank = static_cast<std::uint8_t>(memory->map().logical_of_physical(bank));
    std::size_t parties = 0;
    for (const BankRequest& request : requests) {
        if (parties < kMaxParties && wants(request, memory, bank)) {
            stall.parties[parties++] = request.party();
        }
    }
    if (beaten != nullptr && parties < kMaxParties) stall.parties[parties] = beaten->rival->party();
}

}  // namespace aiestall
