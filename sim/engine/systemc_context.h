#pragma once

#include <functional>
#include <memory>
#include <mutex>

namespace sc_core {
class sc_report;
class sc_simcontext;
}  // namespace sc_core

namespace aiestall {

/// A fresh SystemC kernel, which must outlive every module built while it exists. The standard
/// allows one elaboration in a process; swapping the context lifts that limit. The kernel is
/// global, so threads take turns with it. A program's own kernel is put back afterwards.
class SystemCContext {
public:
    SystemCContext();
    SystemCContext(const SystemCContext&) = delete;
    SystemCContext& operator=(const SystemCContext&) = delete;
    ~SystemCContext();

    /// Runs `task`, which must not call SystemC, while other threads may have the kernel.
    void run_apart(const std::function<void()>& task);

private:
    using ReportHandler = void (*)(const sc_core::sc_report&, const unsigned&);

    void make_current();
    void put_back() const;

    std::unique_lock<std::mutex> turn_;
    sc_core::sc_simcontext* outer_ = nullptr;
    ReportHandler outer_handler_ = nullptr;
    std::unique_ptr<sc_core::sc_simcontext> context_;
};

}  // namespace aiestall
