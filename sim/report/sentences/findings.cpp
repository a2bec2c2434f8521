#include "sim/report/sentences/findings.h"

#include <fmt/format.h>

#include <cmath>

#include "sim/analysis/names.h"
#include "sim/report/sentences/advice_sentences.h"
#include "sim/report/sentences/hang_sentences.h"
#include "sim/report/sentences/pace_sentences.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

Diagnostic warning(Location where, const char* rule, std::string problem, std::string hint) {
    return {std::move(where), std::move(problem), std::move(hint), Severity::warning, rule};
}

std::pair<std::string, std::string> on_own_conflict(const Run& layout,
                                                    const LikelyConflict& likely) {
    const Conflict& conflict = layout.result.conflicts[likely.own];
    const auto cure = std::ranges::find_if(layout.result.advice, [&](const Advice& advice) {
        return conflict_of(layout.result, advice) == &conflict;
    });
    return {fmt::format("{} {} lose {:.4g} cycles a call to itself: {} meet{} in bank {} of {}",
                        conflict.kernel,
                        layout.image.kernels[likely.kernel].is_assumed
                            ? "would, by its assumed program,"
                            : "will",
                        likely.cycles_a_call, join(conflict.parties),
                        conflict.parties.size() == 1 ? "s itself" : "", conflict.bank,
                        tile_phrase(conflict.tile)),
            conflict.is_guessed ? "that is a guess; give the kernel its code or a program"
            : cure != layout.result.advice.end() && !cure->edits.empty()
                ? "try " + command_line_of(layout.language->arguments(cure->edits))
            : conflict.curable ? "put them in different banks"
            : conflict.pc
                ? fmt::format("no placement parts them; the bundle is at PC {}", *conflict.pc)
                : "give both accesses one resource="};
}

std::pair<std::string, std::string> on_rival(const Image& image, const LikelyConflict& likely) {
    const Buffer& own = image.buffers[likely.buffers.front()];
    const Buffer& other = image.buffers[likely.buffers.back()];
    return {
        fmt::format("{} may lose about {:g} cycles a call to {}: {} and {}{} share bank {} of {}",
                    image.name(likely.kernel), std::ceil(likely.cycles_a_call),
                    likely.rival == LikelyConflict::Rival::core
                        ? "kernel " + image.name(likely.neighbour)
                    : likely.rival == LikelyConflict::Rival::dma ? "a DMA"
                                                                 : "the stack and statics there",
                    image.name(own.label), image.name(other.label),
                    own.set == other.set ? ", the other of its ping and pong," : "", likely.bank,
                    tile_phrase(own.tile)),
        "it depends on timing, which 'run' has; different banks rule it out"};
}

}  // namespace

std::vector<Diagnostic> findings_of(const Run& run) {
    std::vector<Diagnostic> findings = run.warnings;
    for (const Advice& advice : run.result.advice) {
        const char* rule =
            std::visit(Overloaded{[](const diagnosis::DramThrash&) { return "ddr_bank_thrash"; },
                                  [](const diagnosis::DdrSaturation&) { return "ddr_saturation"; },
                                  [](const diagnosis::DdrImbalance&) { return "ddr_imbalance"; },
                                  [](const diagnosis::ShortBursts&) { return "ddr_short_bursts"; },
                                  [](const diagnosis::ShortRuns&) { return "ddr_short_bursts"; },
                                  [](const auto&) -> const char* { return nullptr; }},
                       advice.diagnosis);
        if (rule == nullptr) continue;
        const SpeltAdvice text = word_advice(run, advice);
        findings.push_back(warning(
            run.image.labels[run.image.io_ports[advice.ddr_port].label].where, rule, text.problem,
            text.cure + (text.settings.empty() ? "" : " Try: " + command_line_of(text.settings))));
    }
    findings.insert(findings.end(), run.verdicts.begin(), run.verdicts.end());
    return findings;
}

std::string first_line_of(const Diagnostic& finding) {
    const std::string text = render(finding);
    return text.substr(0, text.find('\n'));
}

std::string fault_of(const Run& run) {
    if (run.result.status == Status::cycle_limit) return "it was stopped at --max-cycles";
    if (run.result.status == Status::finished)
        return run.first_breach() != nullptr ? first_line_of(*run.first_breach()) : "";
    // The first of the waits that have lines only leads to the cause.
    const std::vector<Blockage>& waits = run.result.deadlock.waits;
    return waits.empty() || waits.front().where.file ? word_hang(run).problem
                                                     : word_wait(run, waits.front()).reason;
}

Diagnostic left_waiting_warning(const Run& run, const Blockage& wait) {
    return warning(
        wait.where, "left_waiting", "when the run ends, " + word_wait(run, wait).reason,
        wait.waiter.agent.host()
            ? "the device returns all the same, as nothing waits for it; check its length"
        : wait.resource.kind == Resource::Kind::lock && !wait.is_target_stuck
            ? "if a host program releases that lock, list it under 'release' in an overlay"
            : "with no host sequence, the run ends when nothing moves");
}

Diagnostic full_queue_warning(const Run& run, const AgentCounters& host) {
    return warning(
        run.image.labels[host.first_full_queue_site].where, "queue_full",
        fmt::format(
            "this transfer finds the {} entries of the task queue of '{}' taken. Here the "
            "host waits for room; on a device whose sequence does not, the transfer is lost "
            "and the run hangs",
            kTaskQueueEntries, name_of(run.image, Peer{host.first_full_queue})),
        "wait for an earlier transfer on that channel first, or make several into one");
}

Diagnostic time_out_warning(const Run& run) {
    return warning(
        run.image.labels[run.image.hosts.begin()->label].where, "time_out",
        fmt::format("the run takes {}{}, which outlasts the driver's default time-out of 2 s",
                    run.result.assumed_kernel() != nullptr ? "at least " : "",
                    duration_text(run.result, static_cast<double>(run.total_cycles()))),
        "the driver would take it for a hang; cut the work into several runs, or raise the "
        "time-out");
}

Diagnostic cannot_tell_error(const Omission& omission) {
    return {omission.where, "cannot tell whether the design finishes: " + omission.what,
            omission.remedy};
}

Diagnostic conflict_warning(const Run& layout, const LikelyConflict& likely) {
    const Image& image = layout.image;
    const Buffer& last = image.buffers[likely.buffers.back()];
    const auto [problem, hint] = likely.rival == LikelyConflict::Rival::self
                                     ? on_own_conflict(layout, likely)
                                     : on_rival(image, likely);
    Diagnostic finding =
        warning(last.requested.tile ? last.requested.where : image.labels[last.label].where,
                "bank_conflict", problem, hint);
    for (const BufferId buffer : likely.buffers) finding.buffers.push_back(image.name(buffer));
    return finding;
}

Diagnostic untested_warning(const Rule& rule) {
    return warning(rule.where, "not_tested",
                   "not tested, since it needs a simulation: " + rule.text, "'run' enforces it");
}

Diagnostic deepened_net_warning(const Image& image, const Blockage& wait) {
    return warning(
        image.labels[image.flows[image.links[wait.last_link].flow].label].where, "assumed",
        fmt::format(
            "net '{}' is given the depth that it takes, since an assumed program would hang on it",
            image.name(wait.net)),
        "with the real programs, this run could tell whether the design hangs");
}

Diagnostic free_loop_warning(const Image& image, const Core& core, LabelId site) {
    return warning(
        image.labels[site].where, "free_loop",
        fmt::format("the core of {} loops here without a lock or a stream, so only one pass is run",
                    tile_phrase(core.tile)),
        "is a release missing? An acquire does not wait for objects that are held already");
}

Diagnostic late_window_warning(Cycle cycles) {
    return warning({}, "window", "--window starts after the end of the run",
                   fmt::format("the run has the cycles 0:{}", cycles));
}

Diagnostic cut_records_warning(std::uint64_t limit, std::uint64_t stalls, std::uint64_t beats) {
    return warning({}, "max_records",
                   fmt::format("the records are cut at {}: {} and {} are left out", grouped(limit),
                               counted(stalls, "stall"), counted(beats, "beat")),
                   "the totals are still exact; raise --max-records for more rows");
}

Diagnostic cut_bandwidth_warning(std::uint64_t rows) {
    return warning({}, "max_records",
                   fmt::format("ddr_bandwidth.csv is cut at {} rows", grouped(rows)),
                   "raise --ddr-window-ns or --max-records");
}

Diagnostic new_start_warning(const Diagnostic& fault) {
    return warning(fault.where, fault.rule.c_str(), fault.problem,
                   "so the search starts from the allocator's placement, which is 'before'");
}

std::vector<Diagnostic> placement_warnings(const FoundPlacement& found) {
    std::vector<Diagnostic> warnings;
    if (found.was_interrupted)
        warnings.push_back(
            warning({}, "interrupted", "the search was interrupted", "this is the best so far"));
    if (found.has_nothing_to_go_on) {
        warnings.push_back(
            warning({}, "nothing_to_place",
                    "there is nothing to go on: by the programs, no two buffers can meet",
                    "give the kernels programs that say what they load and store"));
    } else if (std::ranges::any_of(found.after.result.kernels, &KernelResult::is_assumed)) {
        warnings.push_back(warning(
            {}, "assumed", "this placement rests on assumed programs",
            fmt::format("give the kernels their own ({})", found.after.language->terms.manual)));
    }
    return warnings;
}

std::optional<Diagnostic> placement_failure(const FoundPlacement& found) {
    if (found.before.result.status != Status::finished)
        return Diagnostic{
            {}, "the design does not finish, so placements cannot be compared", "'run' says why"};
    const Diagnostic* breach = found.after.first_breach();
    if (breach == nullptr) return {};
    return Diagnostic{breach->where,
                      "no placement was found that meets this constraint: " + breach->problem,
                      "relax it, keep less with --keep, or raise --budget"};
}

}  // namespace aiestall
