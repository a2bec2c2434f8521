#include "sim/kernel/assembly/machine/branch_shares.h"

#include <algorithm>

namespace aiestall::assembly {
namespace {

/// A bundle after which control goes either to `target` or to the next one.
struct DataBranch {
    std::uint32_t named_by = 0;  // The jump, or the last bundle of a hardware loop.
    std::uint32_t last = 0;
    std::uint32_t target = Code::kNoBundle;
    std::optional<std::int64_t> taken;
};

class FlowSolver {
public:
    FlowSolver(const Code& code, const ExecutionCounts& counts)
        : code_(code), runs_(code.bundles.size() + 1), forks_into_(runs_.size()) {
        for (const auto& [pc, count] : counts) {
            const std::uint32_t bundle = code.bundle_at(pc);
            if (bundle != Code::kNoBundle)
                runs_[bundle] =
                    static_cast<std::int64_t>(std::min<std::uint64_t>(count, INT64_MAX >> 20));
        }
        for (std::uint32_t index = 0; index < code.bundles.size(); ++index) {
            for (const Operation& op : code.bundles[index].operations) note(index, op);
        }
        for (const auto& [last, branch] : branches_) {
            if (branch.target != Code::kNoBundle) forks_into_[branch.target].push_back(last);
        }
    }

    std::map<std::uint32_t, Settlements::Share> solve() {
        for (bool has_learnt = true; has_learnt;) {
            has_learnt = false;
            for (auto& [last, branch] : branches_) {
                if (branch.taken) continue;
                if (const auto rest = unexplained(last + 1, branch))
                    branch.taken = runs_[last] - *rest;
                if (!branch.taken) branch.taken = unexplained(branch.target, branch);
                has_learnt = has_learnt || branch.taken.has_value();
            }
        }
        std::map<std::uint32_t, Settlements::Share> shares;
        for (const auto& [last, branch] : branches_) {
            if (runs_[last] > 0 && branch.taken >= 0 && branch.taken <= runs_[last])
                shares[code_.bundles[branch.named_by].pc] = {
                    static_cast<std::uint64_t>(*branch.taken),
                    static_cast<std::uint64_t>(runs_[last])};
        }
        return shares;
    }

private:
    void note(std::uint32_t index, const Operation& op) {
        // A loop's ends, and the target of a jump through a register, are set shortly before.
        if (op.code == Opcode::move && op.a == reg::constant && op.result < reg::kCount) {
            const std::uint32_t named = constants_[op.result] = code_.bundle_at(op.constant);
            if (op.result == reg::le && named != Code::kNoBundle)
                branches_[named].named_by = branches_[named].last = named;
            const bool is_loop_end = op.result == reg::le || op.result == reg::ls;
            if (is_loop_end && constants_.contains(reg::ls) && constants_.contains(reg::le) &&
                constants_[reg::ls] <= constants_[reg::le] &&
                constants_[reg::le] != Code::kNoBundle && constants_[reg::ls] > index)
                branches_[constants_[reg::le]].target = constants_[reg::ls];
        }
        const std::uint32_t last = index + kDelaySlots;
        if (op.code < Opcode::jump || op.code > Opcode::return_to || op.code == Opcode::call ||
            last >= code_.bundles.size())
            return;
        DataBranch& branch = branches_[last] = {index, last};
        if (op.code != Opcode::return_to)
            branch.target = op.b == reg::constant       ? code_.bundle_at(op.constant)
                            : constants_.contains(op.b) ? constants_[op.b]
                                                        : Code::kNoBundle;
        if (op.code == Opcode::jump || op.code == Opcode::return_to || runs_[last] == 0)
            branch.taken = runs_[last];
    }

    /// The runs of `bundle` that come from `open`, if all other ways into it are known.
    [[nodiscard]] std::optional<std::int64_t> unexplained(std::uint32_t bundle,
                                                          const DataBranch& open) const {
        if (bundle >= code_.bundles.size() || bundle == 0 || code_.function_names.contains(bundle))
            return {};
        std::int64_t rest = runs_[bundle];
        if (rest == 0) return 0;
        for (const std::uint32_t last : forks_into_[bundle]) {
            const DataBranch& branch = branches_.at(last);
            if (&branch != &open && !branch.taken) return {};
            rest -= branch.taken.value_or(0);
        }
        const auto before = branches_.find(bundle - 1);
        if (before == branches_.end()) return rest - runs_[bundle - 1];
        if (&before->second == &open) return rest;
        if (!before->second.taken) return {};
        return rest - (runs_[bundle - 1] - *before->second.taken);
    }

    const Code& code_;
    std::vector<std::int64_t> runs_;
    std::map<std::uint32_t, DataBranch> branches_;  // By their last bundle.
    std::vector<std::vector<std::uint32_t>> forks_into_;
    std::map<Register, std::uint32_t> constants_;  // The bundle that each was last set to.
};

}  // namespace

std::map<std::uint32_t, Settlements::Share> branch_shares(const Code& code,
                                                          const ExecutionCounts& counts) {
    return FlowSolver(code, counts).solve();
}

}  // namespace aiestall::assembly
