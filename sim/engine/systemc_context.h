#pragma once

#include <functional>
#include <memory>
#include <mutex>

namespace sc_core {
class sc_simcontext;
}

namespace aiestall {

/// A fresh SystemC kernel, which must outlive every module built while it exists. The standard
/// allows one elaboration in a process; swapping the context lifts that limit. The kernel is
/// global, so threads take turns with it.
class SystemCContext {
public:
    SystemCContext();
    SystemCContext(const SystemCContext&) = delete;
    SystemCContext& operator=(const SystemCContext&) = delete;
    ~SystemCContext();

    /// Runs `task`, which must not call SystemC, while other threads may have the kernel.
    void run_apart(const std::function<void()>& task);

private:
    void make_current();

    std::unique_lock<std::mutex> turn_;
    std::unique_ptr<sc_core::sc_simcontext> context_;
};

}  // namespace aiestall
