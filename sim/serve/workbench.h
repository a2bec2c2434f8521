#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "sim/serve/edit_history.h"
#include "sim/serve/file_watch.h"

namespace aiestall {

/// A design that is being edited. A thread of its own keeps the results up to date: first a glance,
/// then the whole run with its advice and its records. It follows the files on disk, and writes
/// none.
class Workbench {
public:
    /// A run as the page shows it.
    struct Shown {
        DesignPointer design;
        Run run;
        std::string page_data;
        bool is_whole = false;
        std::uint64_t number = 0;
    };
    using ShownPointer = std::shared_ptr<const Shown>;

    struct State {
        std::uint64_t version = 0;  ///< It grows with every change to the rest.
        EditHistory history;
        ShownPointer shown;         ///< It may still be of the design before the last edit.
        ShownPointer start_glance;  ///< These two are of the design with no edit.
        ShownPointer start_whole;
        std::vector<Diagnostic>
            file_faults;  ///< While there are any, the rest is of the last good files.
        std::vector<Diagnostic> run_faults;  ///< Why `failed` has no result.
        DesignPointer failed;
        bool searches = false;
        std::string news;  ///< How far the search is, or what has come of it.

        [[nodiscard]] bool is_current() const {
            return shown && shown->design == history.current();
        }
        [[nodiscard]] bool is_busy() const {
            return searches || (failed != history.current() && !(is_current() && shown->is_whole));
        }
    };

    /// Throws if the design is not legal. Unless it `advises`, its runs have no advice.
    Workbench(DesignSource source, RunOptions options, bool advises);
    Workbench(const Workbench&) = delete;
    Workbench& operator=(const Workbench&) = delete;
    ~Workbench();

    /// These two give `use` the state while nothing else changes it.
    void look(const std::function<void(const State&)>& use);
    void change(const std::function<void(State&)>& use);

private:
    struct Superseded {};

    [[nodiscard]] api::Project open();
    void work();
    void reload();
    /// Does the most urgent thing that is left. Returns false if there is none.
    bool advance();
    void simulate(const DesignPointer& design, bool is_whole, const DesignPointer& current);
    void search(const DesignPointer& design);
    /// They end a run once `current` is no longer what the user has before them.
    [[nodiscard]] RunOptions options_while(const DesignPointer& current, bool is_search);

    DesignSource source_;
    RunOptions options_;
    bool advises_;
    FileWatch files_;
    std::mutex mutex_;
    std::condition_variable changed_;
    bool ends_ = false;
    State state_;
    std::uint64_t runs_ = 0;
    DesignPointer failed_start_;
    std::thread worker_;
};

}  // namespace aiestall
