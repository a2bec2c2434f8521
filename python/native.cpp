// What the Python package calls. Results cross as the JSON and the text that the commands print.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <chrono>
#include <mutex>
#include <sstream>
#include <thread>

#include "sim/api/project.h"
#include "sim/explore/lone_kernel.h"
#include "sim/report/commands/kernel_report.h"
#include "sim/report/page/page.h"
#include "sim/report/sentences/findings.h"
#include "sim/support/bundled.h"

namespace py = pybind11;

namespace aiestall {
namespace {

/// What may hold a file's name, which need not be UTF-8.
struct Text {
    std::string bytes;
};

}  // namespace
}  // namespace aiestall

template <>
struct pybind11::detail::type_caster<aiestall::Text> {
    PYBIND11_TYPE_CASTER(aiestall::Text, const_name("str"));

    static handle cast(const aiestall::Text& text, return_value_policy /*policy*/,
                       handle /*parent*/) {
        return PyUnicode_DecodeFSDefaultAndSize(text.bytes.data(), ssize_t_cast(text.bytes.size()));
    }
};

namespace aiestall {
namespace {

using Texts = std::vector<std::string>;
/// The JSON, and the text.
using Printed = std::pair<Text, Text>;

/// Lets other threads run Python during a call. A thread that asked for the interpreter's lock
/// while that shuts down would abort the process, so `end_calls` ends all calls before then.
class CallOutsidePython {
public:
    CallOutsidePython() {
        refuse_if_ended();
        ++under_way_;
        state_ = PyEval_SaveThread();
    }
    CallOutsidePython(const CallOutsidePython&) = delete;
    CallOutsidePython& operator=(const CallOutsidePython&) = delete;
    ~CallOutsidePython() {
        PyEval_RestoreThread(state_);
        --under_way_;
    }

    // These two need the interpreter's lock, which also guards the members.
    static void refuse_if_ended() {
        if (!last_thread_ || *last_thread_ == std::this_thread::get_id()) return;
        PyErr_SetNone(PyExc_SystemExit);
        throw py::error_already_set();
    }
    static void end_calls() {
        last_thread_ = std::this_thread::get_id();
        while (under_way_ > 0) {
            const py::gil_scoped_release others;
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }

private:
    static inline int under_way_ = 0;
    static inline std::optional<std::thread::id> last_thread_;
    PyThreadState* state_ = nullptr;
};

/// Those that this thread's calls have found, until Python takes them.
thread_local std::vector<Text> pending_warnings;

void note_warning(const Diagnostic& warning) { pending_warnings.push_back({render(warning)}); }

template <class Data>
Printed printed(const Data& data) {
    std::ostringstream json;
    {
        JsonWriter writer(json, JsonWriter::Layout::compact);
        write_json(writer, data);
    }
    std::ostringstream text;
    write_text(text, data, false);
    return {{std::move(json).str()}, {std::move(text).str()}};
}

/// Options under which Ctrl-C raises KeyboardInterrupt, though the interpreter's lock is released.
RunOptions interruptible(Cycle max_cycles, std::uint64_t trial_runs, std::uint64_t jobs,
                         bool skips) {
    using Clock = std::chrono::steady_clock;
    const auto check = [due = std::make_shared<Clock::time_point>()](const Progress&) {
        if (Clock::now() < *due) return;
        *due = Clock::now() + std::chrono::milliseconds(50);
        const py::gil_scoped_acquire interpreter;
        CallOutsidePython::refuse_if_ended();
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    };
    return {.max_cycles = max_cycles,
            .skips = skips,
            .on_progress = check,
            .trial_runs = trial_runs,
            .jobs = jobs};
}

/// A Project for any number of threads. Each call works on a copy, and hands it back, since a
/// Project learns which files are its inputs.
class SharedProject {
public:
    explicit SharedProject(api::Project project) : project_(std::move(project)) {}

    template <class Work>
    auto use(const Work& work) {
        std::unique_lock lock(mutex_);
        api::Project copy = project_;
        lock.unlock();
        auto result = work(copy);
        lock.lock();
        project_ = std::move(copy);
        return result;
    }

private:
    std::mutex mutex_;
    api::Project project_;
};
using Handle = std::shared_ptr<SharedProject>;

Handle handle_of(api::Project project) {
    // Bad input is then raised where the design is opened.
    std::ignore = project.design().tree();
    if (project.design().configurations().empty()) {
        const Build built = project.design().build({});
        if (built.diagnostics.has_bad_input()) built.diagnostics.throw_if_errors();
    }
    return std::make_shared<SharedProject>(std::move(project));
}

void raise_input_error(
    std::exception_ptr failure) {  // NOLINT(performance-unnecessary-value-param): pybind11's type
    try {
        if (failure) std::rethrow_exception(failure);
    } catch (const InputError& fault) {
        py::list faults;
        for (const Diagnostic& one : fault.diagnostics()) {
            if (one.severity != Severity::error) continue;
            faults.append(py::make_tuple(Text{one.where.file ? *one.where.file : ""},
                                         one.where.line, one.where.column, Text{one.problem},
                                         Text{one.hint}));
        }
        const py::object kind = py::module_::import("aiestall.errors").attr("InputError");
        PyErr_SetObject(kind.ptr(), kind(Text{fault.what()}, faults).ptr());
    }
}

using Unlocked = py::call_guard<CallOutsidePython>;

void define_commands(py::class_<SharedProject, Handle>& project) {
    project.def(
        "run",
        [](SharedProject& shared, const RunOptions& options, const std::string& folder,
           bool force) {
            return shared.use([&](api::Project& own) {
                own.set_force(force);
                return printed(own.run(options, {folder}));
            });
        },
        Unlocked());
    project.def(
        "page",
        [](SharedProject& shared, const RunOptions& options, std::uint64_t max_records) {
            return shared.use([&](const api::Project& own) {
                std::string data;
                std::ignore = own.run(options, {.max_records = max_records, .page_data = &data});
                std::ostringstream page;
                write_page(page, own.title(), data);
                return Text{std::move(page).str()};
            });
        },
        Unlocked());
    project.def(
        "check",
        [](SharedProject& shared, bool strict) {
            return shared.use(
                [&](const api::Project& own) { return printed(own.check({strict})); });
        },
        Unlocked());
    project.def(
        "compare",
        [](SharedProject& shared, const std::vector<std::pair<std::string, Handle>>& others,
           const RunOptions& options) {
            std::vector<std::pair<std::string, DesignSource>> sources;
            for (const auto& [name, other] : others)
                sources.emplace_back(
                    name, other->use([](const api::Project& own) { return own.source(); }));
            return shared.use([&](const api::Project& own) {
                return printed(own.compare_with(sources, options));
            });
        },
        Unlocked());
    project.def(
        "place",
        [](SharedProject& shared, const RunOptions& options, const Texts& keep, bool moves_tiles,
           bool pins, std::uint64_t seed, std::uint64_t budget, const std::string& folder,
           bool force) {
            return shared.use([&](api::Project& own) {
                own.set_force(force);
                const FoundPlacement found =
                    own.place({keep, moves_tiles, pins, seed, budget, options}, folder);
                if (const std::optional<Diagnostic> failure = placement_failure(found))
                    throw InputError(std::vector{*failure});
                return std::tuple(printed(found), printed(found.before), printed(found.after),
                                  handle_of(own.with(found)));
            });
        },
        Unlocked());
    project.def(
        "fifos",
        [](SharedProject& shared, const RunOptions& options) {
            return shared.use([&](const api::Project& own) { return printed(own.fifos(options)); });
        },
        Unlocked());
    project.def(
        "sweep",
        [](SharedProject& shared, const Texts& vary, const RunOptions& options) {
            return shared.use([&](const api::Project& own) {
                std::ostringstream csv;
                own.sweep({.vary = vary, .forks = false, .run = options}, csv);
                return Text{std::move(csv).str()};
            });
        },
        Unlocked());
}

void define(py::module_& module) {
    py::register_exception_translator(raise_input_error);
    module.attr("version") = AIESTALL_VERSION;
    module.def("set_data_folder", [](const std::string& folder) { set_data_folder(folder); });
    module.def("end_calls", &CallOutsidePython::end_calls);
    module.def("take_warnings", [] { return std::exchange(pending_warnings, {}); });
    py::class_<RunOptions>(module, "Options").def(py::init(&interruptible));
    py::class_<SharedProject, Handle> project(module, "Project");
    module.def(
        "open",
        [](const std::string& design, const std::optional<std::string>& text, const Texts& overlays,
           const Texts& settings, const Texts& constraints, const Texts& code,
           std::uint64_t file_case) {
            return handle_of(api::Project(
                {design, overlays, settings, constraints, file_case, code, text}, note_warning));
        },
        Unlocked());
    project.def(
        "changed",
        [](SharedProject& shared, const Texts& overlays, const Texts& settings) {
            return shared.use([&](const api::Project& own) {
                if (overlays.empty()) return handle_of(own.with_settings(settings));
                DesignSource source = own.source().with(settings);
                for (const std::string& overlay : overlays) source = source.with_overlay(overlay);
                return handle_of(api::Project(source, note_warning));
            });
        },
        Unlocked());
    define_commands(project);
    module.def(
        "kernel",
        [](const std::string& file, const std::string& symbol, const Texts& arguments,
           const Texts& settings) {
            static std::mutex one_at_a_time;
            const std::scoped_lock lock(one_at_a_time);
            LoneKernel kernel({file, {}, settings});
            Printed result = symbol.empty() ? printed(FunctionList{kernel.code(), false})
                                            : printed(kernel.study(symbol, arguments));
            std::ranges::for_each(kernel.warnings(), note_warning);
            return result;
        },
        Unlocked());
}

}  // namespace
}  // namespace aiestall

PYBIND11_MODULE(_native, module) { aiestall::define(module); }
