#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "sim/engine/simulate.h"

namespace aiestall {

/// Does numbered tasks for a caller who asks for them in order, while other threads already do the
/// next few. The caller may stop at any point, so what it finds never depends on their number.
class TaskRunner {
public:
    /// A task passes on the options that it gets, whose `on_progress` ends it once nobody wants it.
    using Task = std::function<void(std::size_t, const RunOptions&)>;

    TaskRunner(std::size_t count, const RunOptions& options, Task task);
    TaskRunner(const TaskRunner&) = delete;
    TaskRunner& operator=(const TaskRunner&) = delete;
    ~TaskRunner();

    /// Has other threads begin, if it may use any, while the caller does something else.
    void start();
    /// Returns when that task is done, or throws what it threw. Those before it are dropped.
    void await(std::size_t index);

private:
    struct Abandoned {};

    [[nodiscard]] bool has_work() const;
    /// Call with the lock held.
    void do_next(std::unique_lock<std::mutex>& lock);
    void add_helpers(std::size_t count);
    void note_progress(const Progress& progress);

    const RunOptions& callers_;
    RunOptions own_;
    Task task_;
    std::size_t count_;
    std::size_t threads_;
    std::thread::id caller_ = std::this_thread::get_id();
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t awaited_ = 0;
    std::size_t next_ = 0;
    bool is_over_ = false;
    Progress progress_;
    std::exception_ptr interruption_;  // What the caller's `on_progress` threw.
    std::map<std::size_t, std::exception_ptr> done_;
    std::vector<std::thread> helpers_;
};

/// The same for tasks that have a result.
template <class Result>
class Lookahead {
public:
    Lookahead(std::size_t count, const RunOptions& options,
              std::function<Result(std::size_t, const RunOptions&)> task)
        : results_(count),
          runner_(count, options,
                  [this, task = std::move(task)](std::size_t index, const RunOptions& own) {
                      results_[index] = std::make_unique<Result>(task(index, own));
                  }) {}

    [[nodiscard]] Result take(std::size_t index) {
        runner_.await(index);
        return std::move(*std::exchange(results_[index], nullptr));
    }

private:
    std::vector<std::unique_ptr<Result>> results_;
    TaskRunner runner_;
};

}  // namespace aiestall
