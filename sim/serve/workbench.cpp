#include "sim/serve/workbench.h"

#include <fmt/format.h>

#include "sim/explore/configurations.h"
#include "sim/report/page/page.h"
#include "sim/report/sentences/findings.h"
#include "sim/serve/changes.h"
#include "sim/support/text_file.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

/// They are sent again after every edit.
constexpr std::uint64_t kMostLiveRecords = 100'000;

/// Whatever `work` throws, as findings.
std::vector<Diagnostic> faults_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& failure) {
        return failure.diagnostics();
    } catch (const std::exception& failure) {
        return {{{},
                 fmt::format("internal error: {}", failure.what()),
                 "please report it, with the design"}};
    }
    return {};
}

/// While it lives, the files that this thread reads come to be watched.
class Reading {
public:
    explicit Reading(FileWatch& files) : files_(files) {}
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;
    ~Reading() { files_.watch(paths_, begun_); }

private:
    FileWatch& files_;
    std::filesystem::file_time_type begun_ = std::filesystem::file_time_type::clock::now();
    std::set<std::string> paths_;
    ReadLog log_{paths_};
};

}  // namespace

Workbench::Workbench(DesignSource source, RunOptions options, bool advises)
    : source_(std::move(source)),
      options_(std::move(options)),
      advises_(advises),
      state_{.version = 1,
             .history =
                 [&] {
                     const Reading reading(files_);
                     return EditHistory(open());
                 }()},
      worker_([this] { work(); }) {}

Workbench::~Workbench() {
    change([&](State&) { ends_ = true; });
    worker_.join();
}

// Of several configurations, it takes the one that `run` reports on.
api::Project Workbench::open() {
    api::Project project(source_);
    const std::vector<Configuration> all = project.design().configurations();
    if (all.empty()) return project;
    return project.with_settings(
        {all[survey_configurations(project.design(), options_).build.configuration].setting});
}

void Workbench::look(const std::function<void(const State&)>& use) {
    const std::scoped_lock lock(mutex_);
    use(state_);
}

void Workbench::change(const std::function<void(State&)>& use) {
    const std::scoped_lock lock(mutex_);
    use(state_);
    ++state_.version;
    changed_.notify_all();
}

void Workbench::work() {
    for (;;) {
        std::uint64_t version = 0;
        look([&](const State& state) { version = state.version; });
        if (files_.has_changed()) reload();
        bool has_more = true;
        try {
            has_more = advance();
        } catch (const Superseded&) {
            has_more = true;
        }
        std::unique_lock lock(mutex_);
        if (!has_more)
            changed_.wait_for(lock, FileWatch::kInterval,
                              [&] { return state_.version != version; });
        if (ends_) return;
    }
}

void Workbench::reload() {
    files_.forget();
    const Reading reading(files_);
    std::optional<api::Project> project;
    std::vector<Diagnostic> faults = faults_of([&] { project = open(); });
    change([&](State& state) {
        if (project) faults = faults_of([&] { state.history.rebase(*project); });
        state.file_faults = std::move(faults);
        if (!state.file_faults.empty()) return;
        state.start_glance = state.start_whole = nullptr;
        state.searches = false;
        state.news = "The design has changed on disk, and was read again.";
    });
}

bool Workbench::advance() {
    std::function<void()> next;
    look([&](const State& state) {
        const DesignPointer start = state.history.start();
        const DesignPointer current = state.history.current();
        const bool can_run = state.failed != current;
        const auto run = [&](const DesignPointer& design, bool is_whole) {
            next = [this, design, is_whole, current] { simulate(design, is_whole, current); };
        };
        if (can_run && !state.is_current()) {
            run(current, false);
        } else if (failed_start_ != start && !state.start_glance) {
            run(start, false);
        } else if (state.searches) {
            next = [this, current] { search(current); };
        } else if (can_run && !state.shown->is_whole) {
            run(current, true);
        } else if (failed_start_ != start && !state.start_whole) {
            run(start, true);
        }
    });
    if (next) next();
    return static_cast<bool>(next);
}

RunOptions Workbench::options_while(const DesignPointer& current, bool is_search) {
    RunOptions options = options_;
    options.on_progress = [this, current, is_search](const Progress&) {
        const bool has_changed = files_.has_changed();
        const std::scoped_lock lock(mutex_);
        // A search begins only after the glances, which it does not interrupt.
        const bool has_other_wish =
            is_search ? !state_.searches
                      : state_.searches && state_.is_current() && state_.start_glance;
        if (ends_ || has_changed || state_.history.current() != current || has_other_wish)
            throw Superseded{};
    };
    return options;
}

void Workbench::simulate(const DesignPointer& design, bool is_whole, const DesignPointer& current) {
    const api::Project project = design->project;
    const RunOptions options = options_while(current, false);
    auto shown =
        std::make_shared<Shown>(Shown{.design = design, .is_whole = is_whole, .number = ++runs_});
    std::vector<Diagnostic> faults = faults_of([&] {
        if (is_whole) {
            shown->run =
                project.run(options, {.max_records = kMostLiveRecords,
                                      .page_data = design == current ? &shown->page_data : nullptr,
                                      .has_advice = advises_});
            return;
        }
        shown->run = project.glance(design->build, options);
        shown->run.result.advice.clear();
        shown->page_data = run_page_data(project.title(), shown->run, nullptr);
    });
    change([&](State& state) {
        const bool is_start = design == state.history.start();
        if (!faults.empty()) {
            if (is_start) failed_start_ = design;
            if (design != state.history.current()) return;
            state.failed = design;
            state.run_faults = std::move(faults);
            return;
        }
        if (is_start) (is_whole ? state.start_whole : state.start_glance) = shown;
        if (design == current && design == state.history.current()) state.shown = shown;
    });
}

void Workbench::search(const DesignPointer& design) {
    SearchOptions options{.run = options_while(design, true)};
    std::uint64_t told = kEndless;
    options.on_progress = [&](std::uint64_t done, std::uint64_t budget) {
        options.run.on_progress({});
        if (std::exchange(told, done) != done)
            change([&](State& state) {
                if (state.searches)
                    state.news = fmt::format("Searching: {} of at most {}.", done,
                                             counted(budget, "simulation"));
            });
        return true;
    };
    Change found;
    std::vector<Diagnostic> faults = faults_of([&] {
        const FoundPlacement placement = api::Project(design->project).place(options);
        if (const std::optional<Diagnostic> failure = placement_failure(placement))
            throw InputError(std::vector{*failure});
        found = found_change(*design, placement);
    });
    change([&](State& state) {
        if (!std::exchange(state.searches, false) || state.history.current() != design) return;
        if (!found.edits.empty()) faults = faults_of([&] { state.history.add(found); });
        state.news = !faults.empty() ? "The search has failed: " + first_line_of(faults.front())
                     : found.edits.empty() ? "The search has found nothing better."
                                           : "";
    });
}

}  // namespace aiestall
