#include "sim/kernel/assembly/machine/data_branches.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace aiestall::assembly {
namespace {

std::optional<Register> reason_for(const Value& unknown) {
    if (unknown.known_bytes != 0 || unknown.bits == 0) return {};
    return static_cast<Register>(unknown.bits - 1);
}

/// Deals out `total` evenly over `turns`, of which `done` are over, and then starts again.
std::uint64_t next_portion(std::uint64_t total, std::uint64_t turns, std::uint64_t& done) {
    const auto portion =
        static_cast<std::uint64_t>(Wide{total} * (done + 1) / turns - Wide{total} * done / turns);
    done = (done + 1) % turns;
    return portion;
}

}  // namespace

const Settlements::Branch* DataBranches::settlement_for(std::uint32_t bundle) {
    for (const std::string& key :
         {code_.offset_name(bundle), fmt::format("{:#x}", code_.bundles[bundle].pc)}) {
        const auto found = settlements_.branches.find(key);
        if (found == settlements_.branches.end()) continue;
        settled_.insert(key);
        return &found->second;
    }
    return nullptr;
}

bool DataBranches::leads_back(std::uint32_t from, std::uint32_t to) const {
    std::vector<bool> seen(code_.bundles.size());
    for (std::vector<std::uint32_t> open{from}; !open.empty();) {
        const std::uint32_t index = open.back();
        open.pop_back();
        if (index == to) return true;
        if (index >= seen.size() || seen[index]) continue;
        seen[index] = true;
        std::uint32_t next = code_.bundles[index].ends_section ? Code::kNoBundle : index + 1;
        for (const Operation& op : code_.bundles[index].operations) {
            if (op.code < Opcode::jump || op.code > Opcode::return_to || op.code == Opcode::call)
                continue;
            if (op.b == reg::constant) open.push_back(code_.bundle_at(op.constant));
            if (op.code == Opcode::jump || op.code == Opcode::return_to) next = Code::kNoBundle;
        }
        open.push_back(next);
    }
    return false;
}

bool DataBranches::is_taken(std::uint32_t bundle, std::uint32_t target, const Value& condition) {
    const auto [known, is_new] = decisions_.try_emplace(bundle);
    Decision& decision = known->second;
    if (is_new) {
        const bool jump_returns = leads_back(target, bundle);
        const bool ends_loop = jump_returns != leads_back(bundle + 1 + kDelaySlots, bundle);
        decision.is_taken = ends_loop && !jump_returns;
        if (const Settlements::Branch* given = settlement_for(bundle)) {
            decision = {given->is_taken.value_or(decision.is_taken),
                        std::max<std::uint64_t>(given->passes, 1)};
        } else if (const auto share = settlements_.profiled.find(code_.bundles[bundle].pc);
                   share != settlements_.profiled.end()) {
            const auto [taken, runs] = share->second;
            decision = {decision.is_taken, runs / std::gcd(taken, runs),
                        (decision.is_taken ? taken : runs - taken) / std::gcd(taken, runs)};
        } else {
            note({ends_loop ? Unknown::Kind::loop_count : Unknown::Kind::branch,
                  bundle,
                  {},
                  reason_for(condition)});
        }
    }
    return (next_portion(decision.times, decision.runs, decision.done) > 0) == decision.is_taken;
}

std::uint64_t DataBranches::passes_of(std::uint32_t bundle, const Value& count) {
    if (const Settlements::Branch* given =
            noted_.contains(bundle) ? nullptr : settlement_for(bundle))
        return std::max<std::uint64_t>(given->passes, 1);
    if (const auto share = settlements_.profiled.find(code_.bundles[bundle].pc);
        share != settlements_.profiled.end() && share->second.taken < share->second.runs) {
        const auto [taken, runs] = share->second;
        const std::uint64_t common = std::gcd(taken, runs);
        return next_portion(runs / common, (runs - taken) / common, decisions_[bundle].done);
    }
    note({Unknown::Kind::loop_count, bundle, {}, reason_for(count)});
    return 1;
}

void DataBranches::note(Unknown unknown) {
    if (noted_.insert(unknown.bundle).second) unknowns_.push_back(std::move(unknown));
}

bool DataBranches::is_counting() const {
    return std::ranges::any_of(decisions_, [](const auto& entry) { return entry.second.done > 0; });
}

}  // namespace aiestall::assembly
