#include "sim/explore/configurations.h"

namespace aiestall {
namespace {

/// An overlay or a file of code need serve only one configuration.
void drop_unused_that_others_use(std::vector<Diagnostic>& findings, std::size_t configurations) {
    std::map<std::pair<std::string, std::string>, std::size_t> counts;
    const auto key_of = [](const Diagnostic& finding) {
        return std::pair(finding.where.text(), finding.problem);
    };
    for (const Diagnostic& finding : findings) ++counts[key_of(finding)];
    std::erase_if(findings, [&](const Diagnostic& finding) {
        const std::size_t count = std::exchange(counts[key_of(finding)], 0);
        return count == 0 || (finding.rule.starts_with("unused_") && count < configurations);
    });
}

}  // namespace

ConfigurationSurvey survey_configurations(const FrontEnd& design, const RunOptions& options) {
    ConfigurationSurvey survey;
    std::vector<Configuration> configurations = design.configurations();
    std::vector<Diagnostic> warnings;
    std::vector<std::vector<Diagnostic>> verdicts;
    Wide longest = 0;
    bool has_stopped = false;
    for (std::size_t index = 0; index < configurations.size(); ++index) {
        std::unique_ptr<const FrontEnd> one = design.configured(index);
        Build built = one->build_to_run();
        built.diagnostics.throw_if_errors();
        warnings.insert(warnings.end(), built.diagnostics.all().begin(),
                        built.diagnostics.all().end());
        if (has_stopped) continue;
        const Run run = evaluate(built, options.aside());
        verdicts.push_back(run.verdicts);
        Configuration& configuration = configurations[index];
        has_stopped = run.result.status != Status::finished;
        if (!has_stopped) configuration.cycles = run.result.cycles;
        configuration.is_lower_bound = run.result.assumed_kernel() != nullptr ||
                                       run.result.kernel_of_unknown_length() != nullptr;
        const Wide cycles = Wide{run.result.cycles} * configuration.times;
        if (!has_stopped && survey.design && cycles <= longest) continue;
        longest = cycles;
        survey.build = std::move(built);
        survey.build.configuration = index;
        survey.design = std::move(one);
    }
    verdicts[survey.build.configuration].clear();  // Its own run gives them again.
    for (const std::vector<Diagnostic>& own : verdicts)
        warnings.insert(warnings.end(), own.begin(), own.end());
    drop_unused_that_others_use(warnings, configurations.size());
    survey.build.configurations = std::move(configurations);
    survey.build.diagnostics = {};
    for (Diagnostic& warning : warnings) survey.build.diagnostics.add(std::move(warning));
    return survey;
}

CheckResult check_configurations(const FrontEnd& design, CheckOptions options) {
    std::optional<CheckResult> shown;
    std::vector<Diagnostic> findings;
    const std::vector<Configuration> configurations = design.configurations();
    for (std::size_t index = 0; index < configurations.size(); ++index) {
        CheckResult result = check(design.configured(index)->build({}), options);
        findings.insert(findings.end(), result.layout.verdicts.begin(),
                        result.layout.verdicts.end());
        result.layout.shown_configuration = index;
        if (!shown || (shown->ok && !result.ok)) shown = std::move(result);
    }
    drop_unused_that_others_use(findings, configurations.size());
    std::ranges::stable_sort(findings, {}, &Diagnostic::severity);
    shown->layout.configurations = configurations;
    shown->layout.verdicts = std::move(findings);
    return std::move(*shown);
}

}  // namespace aiestall
