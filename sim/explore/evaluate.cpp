#include "sim/explore/evaluate.h"

#include "sim/analysis/analyse.h"
#include "sim/analysis/check.h"
#include "sim/engine/simulate.h"
#include "sim/explore/guesses.h"
#include "sim/input/graph/lowering/map_design.h"

namespace aiestall {
namespace {

std::string one_line(const Diagnostic& fault) {
    const std::string text = render(fault);
    return text.substr(0, text.find('\n'));
}

}  // namespace

Run evaluate(const Design& design, const RunOptions& run, Diagnostics diagnostics) {
    Image image = map_design(design, diagnostics);
    return evaluate(std::move(image), run, std::move(diagnostics));
}

Run evaluate(Image image, const RunOptions& run, Diagnostics diagnostics) {
    const Outcome outcome =
        run_relieving_guesses(image, diagnostics, [&] { return simulate(image, run); });
    Result result = analyse(image, outcome);
    std::vector<Diagnostic>& findings = result.findings;
    findings.insert(findings.begin(), diagnostics.all().begin(), diagnostics.all().end());
    std::ranges::move(check_run(image, outcome), std::back_inserter(findings));
    return {std::move(image), std::move(result)};
}

Variant try_variant(std::string name, const std::function<Image(Diagnostics&)>& load,
                    const RunOptions& run) {
    Variant variant{std::move(name)};
    try {
        Diagnostics diagnostics;
        Image image = load(diagnostics);
        const Result& result =
            variant.run.emplace(evaluate(std::move(image), run, diagnostics)).result;
        if (!result.deadlock.waits.empty()) {
            variant.fault = result.is_handwritten ? result.advice.front().problem
                                                  : result.deadlock.waits.front().reason;
        } else if (result.status == Status::cycle_limit) {
            variant.fault = "it was stopped at --max-cycles";
        } else if (const Diagnostic* breach = first_breach(result)) {
            variant.fault = one_line(*breach);
        }
    } catch (const InputError& failure) {
        for (const Diagnostic& fault : failure.diagnostics()) {
            if (variant.fault.empty() && fault.severity == Severity::error)
                variant.fault = one_line(fault);
        }
    }
    return variant;
}

}  // namespace aiestall
