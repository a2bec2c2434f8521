#include "sim/explore/sweep/worker_pool.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <map>
#include <memory>
#include <system_error>
#include <vector>

namespace aiestall {
namespace {

using Work = std::function<std::string(std::uint64_t)>;

// A worker is replaced after this many tasks, and at most this many answers wait for an earlier
// one. Both keep memory flat.
constexpr std::uint64_t kBatch = 1000;

bool send_all(int socket, const void* data, std::size_t bytes) {
    return send(socket, data, bytes, MSG_NOSIGNAL) == static_cast<ssize_t>(bytes);
}

bool receive_all(int socket, void* data, std::size_t bytes) {
    return bytes == 0 || recv(socket, data, bytes, MSG_WAITALL) == static_cast<ssize_t>(bytes);
}

[[noreturn]] void serve(int socket, const Work& work) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (std::uint64_t task = 0; receive_all(socket, &task, sizeof task);) {
        const std::string answer = work(task);
        const std::size_t bytes = answer.size();
        if (!send_all(socket, &bytes, sizeof bytes) || !send_all(socket, answer.data(), bytes))
            break;
    }
    _exit(0);
}

class Worker {
public:
    explicit Worker(const Work& work) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0) process_ = fork();
        if (process_ < 0)
            throw std::system_error(errno, std::generic_category(), "no worker starts");
        close(ends[process_ == 0 ? 0 : 1]);
        if (process_ == 0) serve(ends[1], work);
        socket_ = ends[0];
    }
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() {
        close(socket_);
        kill(process_, SIGKILL);
        waitpid(process_, nullptr, 0);
    }

    /// If it has died, `answer` will tell.
    void start(std::uint64_t task) {
        task_ = task;
        ++tasks_;
        send_all(socket_, &task, sizeof task);
    }
    std::optional<std::string> answer() {
        task_.reset();
        std::size_t bytes = 0;
        if (!receive_all(socket_, &bytes, sizeof bytes)) return {};
        std::string text(bytes, '\0');
        if (!receive_all(socket_, text.data(), bytes)) return {};
        return text;
    }

    [[nodiscard]] int socket() const { return socket_; }
    [[nodiscard]] std::optional<std::uint64_t> task() const { return task_; }
    [[nodiscard]] bool is_spent() const { return tasks_ >= kBatch; }

private:
    pid_t process_ = -1;
    int socket_ = -1;
    std::optional<std::uint64_t> task_;
    std::uint64_t tasks_ = 0;
};

}  // namespace

void run_in_workers(std::uint64_t count, std::size_t jobs, const Work& work,
                    const std::function<void(std::uint64_t, std::optional<std::string>)>& deliver) {
    std::vector<std::unique_ptr<Worker>> workers(jobs);
    std::map<std::uint64_t, std::optional<std::string>> answers;
    std::uint64_t started = 0;
    for (std::uint64_t delivered = 0; delivered < count;) {
        std::vector<pollfd> waits;
        for (std::unique_ptr<Worker>& worker : workers) {
            if ((!worker || !worker->task()) && started < std::min(count, delivered + kBatch)) {
                if (!worker) worker = std::make_unique<Worker>(work);
                worker->start(started++);
            }
            waits.push_back({worker && worker->task() ? worker->socket() : -1, POLLIN, 0});
        }
        poll(waits.data(), waits.size(), -1);
        for (std::size_t index = 0; index < jobs; ++index) {
            if (waits[index].revents == 0) continue;
            std::optional<std::string>& answer = answers[*workers[index]->task()];
            answer = workers[index]->answer();
            if (!answer || workers[index]->is_spent()) workers[index].reset();
        }
        for (; answers.contains(delivered); ++delivered)
            deliver(delivered, std::move(answers.extract(delivered).mapped()));
    }
}

}  // namespace aiestall
