#include "sim/explore/lookahead.h"

namespace aiestall {
namespace {

/// Further ahead, most of the work would be for nothing.
constexpr std::size_t kMostThreads = 8;
constexpr std::size_t kTasksAheadOfEachThread = 2;

}  // namespace

TaskRunner::TaskRunner(std::size_t count, const RunOptions& options, Task task)
    : callers_(options),
      own_(options),
      task_(std::move(task)),
      count_(count),
      threads_(std::min({processors_for(options.jobs), count, kMostThreads})) {}

TaskRunner::~TaskRunner() {
    {
        const std::scoped_lock lock(mutex_);
        is_over_ = true;
    }
    changed_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
}

void TaskRunner::note_progress(const Progress& progress) {
    std::unique_lock lock(mutex_);
    if (is_over_) throw Abandoned{};
    progress_ = progress;
    lock.unlock();
    if (std::this_thread::get_id() != caller_ || !callers_.on_progress) return;
    try {
        callers_.on_progress(progress);
    } catch (...) {
        interruption_ = std::current_exception();
        throw;
    }
}

bool TaskRunner::has_work() const {
    return next_ < std::min(count_, awaited_ + kTasksAheadOfEachThread * threads_);
}

void TaskRunner::do_next(std::unique_lock<std::mutex>& lock) {
    const std::size_t index = next_++;
    lock.unlock();
    std::exception_ptr failure;
    try {
        task_(index, own_);
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    done_[index] = failure;
    changed_.notify_all();
}

void TaskRunner::add_helpers(std::size_t count) {
    if (count == 0 || !helpers_.empty()) return;
    own_.jobs = 1;
    own_.on_progress = [this](const Progress& progress) { note_progress(progress); };
    while (helpers_.size() < count) {
        helpers_.emplace_back([this] {
            for (std::unique_lock own(mutex_);; do_next(own)) {
                changed_.wait(own, [&] { return is_over_ || has_work(); });
                if (is_over_) return;
            }
        });
    }
}

void TaskRunner::start() {
    add_helpers(std::min({processors_for(callers_.jobs) - 1, count_, kMostThreads}));
}

void TaskRunner::await(std::size_t index) {
    using namespace std::chrono_literals;
    if (threads_ <= 1 && helpers_.empty()) return task_(index, own_);
    std::unique_lock lock(mutex_);
    awaited_ = index;
    next_ = std::max(next_, index);
    changed_.notify_all();
    add_helpers(threads_ - 1);
    while (!done_.contains(index) && !interruption_) {
        if (has_work()) {
            do_next(lock);
        } else if (changed_.wait_for(lock, 50ms) == std::cv_status::timeout) {
            const Progress latest = progress_;
            lock.unlock();
            note_progress(latest);
            lock.lock();
        }
    }
    if (const std::exception_ptr failure =
            interruption_ ? interruption_ : done_.extract(index).mapped())
        std::rethrow_exception(failure);
}

}  // namespace aiestall
