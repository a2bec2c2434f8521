#include "sim/analysis/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/analysis/analyse.h"
#include "sim/analysis/banks/bank_advice.h"
#include "sim/analysis/banks/conflicts.h"
#include "sim/analysis/banks/likely_conflicts.h"
#include "sim/analysis/waits/hang.h"
#include "sim/kernel/language/listing.h"
#include "sim/mapping/constraints/constraint_check.h"

namespace aiestall {

CheckResult check(const Image& image, std::vector<Diagnostic> findings, CheckOptions options) {
    CheckResult result{.is_legal = options.is_legal};
    Result& layout = result.layout;
    Forecast foreseen;
    foreseen.outcome.kernels.resize(image.kernels.size());
    if (options.is_legal) foreseen = forecast(image);
    describe_layout(image, foreseen.outcome, layout);
    if (options.is_legal) {
        std::set<std::string> broken;
        for (Diagnostic& finding : check_constraints(image)) {
            if (finding.severity == Severity::error) broken.insert(finding.where.text());
            findings.push_back(std::move(finding));
        }
        for (const Constraint& constraint : image.constraints) {
            const Rule& rule = constraint.rule;
            result.constraints_held +=
                rule.kind != Rule::Kind::stall && !broken.contains(rule.where.text()) ? 1 : 0;
            if (rule.kind != Rule::Kind::stall) continue;
            ++result.constraints_untested;
            findings.push_back({rule.where, "not tested, since it needs a simulation: " + rule.text,
                                "'run' enforces it", Severity::warning, "not_tested"});
        }
        layout.conflicts = rank_conflicts(image, foreseen.outcome);
        advise_on_banks(image, layout);
        for (Diagnostic& finding : likely_conflicts(image, foreseen, layout))
            findings.push_back(std::move(finding));
    } else {
        std::erase_if(layout.buffers, [&](const PortBuffers& port) {
            return std::ranges::any_of(port.buffers, &BufferResult::is_open);
        });
        layout.statics.clear();
    }
    std::ranges::stable_sort(findings, {}, &Diagnostic::severity);
    result.ok = std::ranges::none_of(findings, [&](const Diagnostic& finding) {
        return finding.severity == Severity::error ||
               (options.strict && finding.rule != "not_tested");
    });
    layout.findings = std::move(findings);
    for (const FunctionId id : image.functions.ids()) {
        if (options.lists_programs)
            result.programs.emplace_back(image.functions[id].name, listing_of(image.functions[id]));
    }
    return result;
}

std::vector<Diagnostic> check_run(const Image& image, const Outcome& outcome) {
    std::vector<Diagnostic> findings = check_constraints(image);
    for (const Constraint& constraint : image.constraints) {
        const Rule& rule = constraint.rule;
        if (rule.kind != Rule::Kind::stall) continue;
        for (const KernelId kernel : constraint.kernels) {
            const double percent =
                100 * static_cast<double>(outcome.kernels[kernel.index].cycles[rule.stall]) /
                static_cast<double>(std::max<Cycle>(outcome.cycles, 1));
            if (percent <= rule.max_percent) continue;
            findings.push_back({rule.where,
                                fmt::format("'{}' is stalled for {:.3g} % of the run, but {}",
                                            image.name(kernel), percent, rule.text),
                                "see the summary's advice", Severity::error, "constraint"});
        }
    }
    if (image.runs_until_still)
        std::ranges::move(find_unfinished_work(Waits(image, outcome)),
                          std::back_inserter(findings));
    return findings;
}

}  // namespace aiestall
