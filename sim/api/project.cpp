#include "sim/api/project.h"

#include <sstream>

#include "sim/engine/earlier_runs.h"
#include "sim/explore/configurations.h"
#include "sim/explore/fifos/fifo_sizing.h"
#include "sim/explore/live/steadying.h"
#include "sim/explore/lookahead.h"
#include "sim/explore/sweep/saved_sweep.h"
#include "sim/explore/trials/assessment.h"
#include "sim/explore/trials/steady_state.h"
#include "sim/report/page/page.h"
#include "sim/report/sentences/findings.h"
#include "sim/support/bundled.h"
#include "sim/support/file_snapshot.h"
#include "sim/support/text_file.h"

namespace aiestall::api {

Project::Project(DesignSource source, WarningHandler on_warning, const std::string& data_folder)
    : source_(std::move(source)),
      on_warning_(std::move(on_warning)),
      earlier_runs_(std::make_shared<EarlierRuns>()) {
    if (!data_folder.empty()) set_data_folder(data_folder);
    if (!source_.files) source_.files = std::make_shared<FileSnapshot>();
    const ReadLog log(files_read_);
    design_ = FrontEnd::open(source_);
}

Project Project::with(const Edits& edits) const {
    return with_settings(design_->settings_for(edits));
}

Project Project::with(const FoundPlacement& placement) const { return with(edits_of(placement)); }

Project Project::with_settings(const std::vector<std::string>& settings) const {
    Project changed(source_.with(settings), on_warning_);
    changed.force_ = force_;
    changed.earlier_runs_ = earlier_runs_;
    return changed;
}

Run Project::glance(Build built, const RunOptions& options) const {
    const RunOptions shared = remembering(options);
    Run run = evaluate(std::move(built), shared);
    if (options.trial_runs > 0 && is_small(run.image)) settle(run, shared);
    return run;
}

Run Project::run(const RunOptions& options, const Recording& recording) const {
    const RunOptions shared = remembering(options);
    if (!recording.traces.empty() && recording.folder.empty())
        throw InputError({}, "--trace writes files, and has no folder for them", "add --out DIR");
    if (recording.window && !recording.has_page() && recording.timeline == nullptr)
        throw InputError({}, "--window has nothing to show its cycles in",
                         "add --timeline, or --out DIR");
    ConfigurationSurvey survey;
    if (const ReadLog log(files_read_); !design_->configurations().empty())
        survey = survey_configurations(*design_, shared);
    warn(survey.build.diagnostics.all());
    const FrontEnd& design = survey.design ? *survey.design : *design_;
    Build built = survey.design ? std::move(survey.build) : build();
    const std::size_t shown = built.diagnostics.all().size();
    Recorder recorder(std::move(built), shared, recording, policy());
    warn(std::span(recorder.run.warnings).subspan(shown));
    confirm_cure(design, options, recorder.run);
    assess(recorder.run, design, shared);
    if (!recording.has_advice) recorder.run.result.advice.clear();
    recorder.write(title());
    return std::move(recorder.run);
}

CheckResult Project::check(CheckOptions options, const std::string& folder) const {
    const ReadLog log(files_read_);
    CheckResult result = design_->configurations().empty()
                             ? aiestall::check(design_->build({}), options)
                             : check_configurations(*design_, options);
    std::optional<OutputFolder> output;
    if (!folder.empty()) output.emplace(folder, "check", policy()).reserve({kPageFile});
    if (!output) return result;
    output->write(kPageFile, [&](std::ostream& out) { write_check_page(out, title(), result); });
    output->publish();
    return result;
}

std::vector<Variant> Project::compare(const std::vector<std::string>& overlays,
                                      const RunOptions& options, const std::string& folder,
                                      bool has_advice) const {
    const ReadLog log(files_read_);
    std::vector<std::pair<std::string, DesignSource>> others;
    for (const std::string& overlay : overlays) {
        // A misspelt file is no variant.
        std::ignore = read_text_file(overlay);
        others.emplace_back(overlay, source_).second.overlays.push_back(overlay);
    }
    return compare_with(others, options, folder, has_advice);
}

std::vector<Variant> Project::compare_with(
    const std::vector<std::pair<std::string, DesignSource>>& others, const RunOptions& options,
    const std::string& folder, bool has_advice) const {
    const ReadLog log(files_read_);
    Build given = design_->build_to_run();
    std::optional<OutputFolder> output;
    if (!folder.empty()) output.emplace(folder, "compare", policy()).reserve({kPageFile});
    warn(given.diagnostics.all());

    // Each is read here, so that all the files that it names are known as inputs.
    std::vector<std::shared_ptr<const FrontEnd>> designs{design_};
    std::vector<Build> builds(1 + others.size());
    builds.front() = std::move(given);
    std::vector<Variant> variants{{source_.text ? title() : source_.design}};
    for (const auto& other : others) {
        variants.push_back({other.first, {}, fault_in([&] {
                                std::shared_ptr<const FrontEnd>& design = designs.emplace_back();
                                design = FrontEnd::open(other.second);
                                builds[designs.size() - 1] = design->build_to_run();
                            })});
    }
    const RunOptions shared = remembering(options);
    TaskRunner runs(variants.size(), shared, [&](std::size_t index, const RunOptions& own) {
        Variant& variant = variants[index];
        if (!variant.fault.empty()) return;
        variant = try_variant(variant.name, [&] {
            Run run = evaluate(std::move(builds[index]), own);
            has_advice ? assess(run, *designs[index], own) : find_pace(run, own);
            return run;
        });
    });
    for (std::size_t index = 0; index < variants.size(); ++index) runs.await(index);
    if (!output) return variants;
    output->write(kPageFile,
                  [&](std::ostream& out) { write_comparison_page(out, title(), variants); });
    output->publish();
    return variants;
}

FoundPlacement Project::place(const SearchOptions& options, const std::string& folder) const {
    const ReadLog log(files_read_);
    const Build start = legal_start(*design_, options.keep);
    std::vector<std::string> names;
    std::optional<OutputFolder> output;
    if (!folder.empty()) {
        for (const auto& file : design_->export_placement(start.image, {}, {}).files)
            names.push_back(file.first);
        names.emplace_back(kPageFile);
        output.emplace(folder, "place", policy()).reserve(names);
    }
    SearchOptions search = options;
    search.run = remembering(options.run);
    // Nobody would see the constraints.
    if (!output) search.pins_everything = true;
    FoundPlacement found = find_placement(*design_, start, search);
    if (placement_failure(found)) return found;

    const std::shared_ptr<const FrontEnd> placed =
        found.floorplan.empty() ? design_ : design_->with(found.floorplan);
    PlacementExport exported = placed->export_placement(found.after.image, found.floorplan,
                                                        found.rules.value_or(PlacementRules{}));
    found.build_command = std::move(exported.build_command);
    found.warnings = start.diagnostics.all();
    std::ranges::move(exported.warnings, std::back_inserter(found.warnings));
    std::ranges::move(placement_warnings(found), std::back_inserter(found.warnings));
    warn(found.warnings);
    if (!output) return found;
    for (const auto& file : exported.files)
        output->write(file.first, [&](std::ostream& out) { out << file.second; });
    output->write(kPageFile, [&](std::ostream& out) {
        write_comparison_page(out, title(), variants_of(found));
    });
    output->publish();
    found.files = names;
    found.folder = folder;
    return found;
}

FifoResult Project::fifos(const RunOptions& options) const {
    return size_fifos(*design_, build(), options);
}

void Project::prepare_sweep(const SweepOptions& options) const {
    if (options.vary.empty())
        throw InputError({}, "there is nothing to sweep",
                         "add --vary, as in --vary iterations=1..8");
    if ((options.resume || options.collect) && options.folder.empty())
        throw InputError({}, "--resume, --slurm and --collect work on a saved sweep",
                         "name it with --out DIR");
    if (options.collect && !options.shard.empty())
        throw InputError({}, "--collect merges all the shards", "leave out --shard");
    const ReadLog log(files_read_);
    std::ignore = design_->tree();
    if (const std::optional<Build> first = build_first_point(source_, options))
        warn(first->diagnostics.all());
}

void Project::sweep(const SweepOptions& options, std::ostream& csv) const {
    prepare_sweep(options);
    run_sweep(source_, *design_, options, policy(), csv);
}

std::string Project::submit_sweep(const SweepOptions& options, std::uint64_t shards) const {
    if (options.folder.empty())
        throw InputError({}, "--resume, --slurm and --collect work on a saved sweep",
                         "name it with --out DIR");
    if (options.collect || !options.shard.empty() || !options.plot.empty())
        throw InputError({}, "--slurm only submits the shards",
                         "afterwards, run the command again with --collect in its place");
    prepare_sweep(options);
    // A typo must not cost the shards that are there.

    refuse_unless_any_point_builds(source_, options);
    return submit_to_slurm(source_, options, policy(),
                           Shard::parse("0/" + std::to_string(shards)).of);
}

WrittenDesign Project::write_design(const std::string& path, std::ostream& out) const {
    const ReadLog log(files_read_);
    std::ostringstream text;
    WrittenDesign written = design_->write_design(text);
    if (path.empty()) {
        out << text.str();
    } else {
        OutputFolder folder = OutputFolder::of_file(path, "import", policy());
        folder.write(std::filesystem::path(path).filename(),
                     [&](std::ostream& file) { file << text.str(); });
        folder.publish();
    }
    warn(written.warnings);
    return written;
}

Build Project::build() const {
    const ReadLog log(files_read_);

    Build built = design_->build_to_run();
    built.diagnostics.throw_if_errors();
    warn(built.diagnostics.all());
    return built;
}

RunOptions Project::remembering(RunOptions options) const {
    options.earlier_runs = earlier_runs_;
    return options;
}

void Project::warn(std::span<const Diagnostic> findings) const {
    for (const Diagnostic& finding : findings) {
        if (on_warning_ && finding.severity == Severity::warning) on_warning_(finding);
    }
}

std::string Project::title() const {
    const std::filesystem::path path = source_.design;
    return (path.has_filename() ? path : path.parent_path()).filename();
}

}  // namespace aiestall::api
