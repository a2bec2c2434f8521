#include "sim/explore/evaluate.h"

#include <set>
#include "sim/analysis/analyse.h"
#include "sim/analysis/banks/bank_advice.h"
#include "sim/analysis/banks/conflicts.h"
#include "sim/explore/guesses.h"
#include "sim/explore/trials/assessment.h"
#include "sim/mapping/constraints/constraint_check.h"
#include "sim/report/sentences/findings.h"

namespace aiestall {
namespace {

void add_constraints(CheckResult& result) {
    Run& layout = result.layout;
    std::set<std::string> broken;
    std::set<std::string> untested;
    for (Diagnostic& finding : check_constraints(layout.image, *layout.language)) {
        if (finding.severity == Severity::error) broken.insert(finding.where.text());
        if (finding.rule == "not_tested") untested.insert(finding.where.text());
        layout.verdicts.push_back(std::move(finding));
    }
    for (const Constraint& constraint : layout.image.constraints) {
        if (constraint.rule.kind == Rule::Kind::stall) {
            ++result.constraints_untested;
            layout.verdicts.push_back(untested_warning(constraint.rule));
        } else if (!broken.contains(constraint.rule.where.text())) {
            ++(untested.contains(constraint.rule.where.text()) ? result.constraints_untested
                                                               : result.constraints_held);
        }
    }
}

void refuse_unless_verdict_is_known(const Image& image, const Outcome& outcome) {
    for (const Omission& omission : image.omissions) {
        using enum Omission::Matters;
        if (omission.matters == once_core_ends
                ? outcome.agents.at(AgentId::of(omission.core)).finished_at.has_value()
                : omission.matters == always || outcome.status == Status::deadlock)
            throw InputError({cannot_tell_error(omission)});
    }
}

void add_risks(Run& run) {
    if (run.result.status == Status::deadlock) return;
    for (const HostId id : run.image.hosts.ids()) {
        const AgentCounters& host = run.outcome.agents.at(AgentId::of(id));
        if (host.first_full_queue) run.verdicts.push_back(full_queue_warning(run, host));
    }
    if (run.total_cycles() > run.image.ending.time_out.value_or(kNever))
        run.verdicts.push_back(time_out_warning(run));
}

}  // namespace

Run run_and_assess(const FrontEnd& design, const RunOptions& options) {
    Run run = evaluate(design.build_to_run(), options);
    assess(run, design, options);
    return run;
}

void evaluate(Run& run, Diagnostics diagnostics, const std::function<Outcome()>& simulate_once) {
    diagnostics.throw_if_errors();
    run.outcome = run_relieving_guesses(run.image, diagnostics, simulate_once);
    conclude(run, diagnostics);
}

void conclude(Run& run, const Diagnostics& diagnostics) {
    refuse_unless_verdict_is_known(run.image, run.outcome);
    run.result = analyse(run.image, run.outcome);
    run.warnings = diagnostics.all();
    run.verdicts = check_constraints(run.image, *run.language);
    std::ranges::move(check_stall_limits(run.image, run.outcome.kernels, run.outcome.cycles),
                      std::back_inserter(run.verdicts));
    for (const Blockage& wait : run.result.left_waiting)
        run.verdicts.push_back(left_waiting_warning(run, wait));
    add_risks(run);
}

Run evaluate(Build built, const RunOptions& options) {
    Run run{.image = std::move(built.image),
            .language = built.language,
            .with_iterations = std::move(built.with_iterations)};
    evaluate(run, std::move(built.diagnostics), [&] { return simulate(run.image, options); });
    return run;
}

std::string fault_in(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& failure) {
        const auto first =
            std::ranges::find(failure.diagnostics(), Severity::error, &Diagnostic::severity);
        if (first != failure.diagnostics().end()) return first_line_of(*first);
    }
    return {};
}

Variant try_variant(std::string name, const std::function<Run()>& make) {
    Variant variant{std::move(name)};
    variant.fault = fault_in([&] { variant.run.emplace(make()); });
    if (variant.run) variant.fault = fault_of(*variant.run);
    return variant;
}

void retrace(const Run& run, const std::vector<TraceSink*>& sinks, RunOptions options) {
    TraceFeed feed(run.image, sinks);
    options.max_cycles = run.result.cycles;
    options.tracer = &feed;
    std::ignore = simulate(run.image, options);
    feed.finish(run.result.cycles);
}

CheckResult check(Build built, CheckOptions options) {
    if (built.diagnostics.has_bad_input()) built.diagnostics.throw_if_errors();
    CheckResult result{.is_legal = built.diagnostics.error_count() == 0,
                       .layout = {std::move(built.image), built.language},
                       .lists_programs = options.lists_programs};
    const Image& image = result.layout.image;
    Result& layout = result.layout.result;
    std::vector<Diagnostic>& findings = result.layout.verdicts = built.diagnostics.all();
    for (Diagnostic& finding : findings) {
        if (finding.is_unbuildable) finding.severity = Severity::error;
    }
    Forecast foreseen;
    foreseen.outcome.kernels.resize(image.kernels.size());
    if (result.is_legal) foreseen = forecast(image);
    describe_layout(image, foreseen.outcome, layout);
    if (result.is_legal) {
        add_constraints(result);
        layout.conflicts = rank_conflicts(image, foreseen.outcome);
        advise_on_banks(image, layout);
        for (const LikelyConflict& likely : likely_conflicts(image, foreseen, layout))
            findings.push_back(conflict_warning(result.layout, likely));
    } else {
        std::erase_if(layout.buffers, [](const PortBuffers& port) {
            return std::ranges::any_of(port.buffers, &BufferResult::is_open);
        });
        layout.statics.clear();
    }
    std::ranges::stable_sort(findings, {}, &Diagnostic::severity);
    result.ok = std::ranges::none_of(findings, [&](const Diagnostic& finding) {
        return finding.severity == Severity::error ||
               (options.strict && finding.rule != "not_tested");
    });
    return result;
}

}  // namespace aiestall
