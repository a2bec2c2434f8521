#include "sim/engine/systemc_context.h"

#include <spdlog/spdlog.h>

#include <systemc>
#include <utility>

// The shared library has a `main` of its own that refers to this. Ours is the one that runs.
// A program that links the simulator may have its own.
[[gnu::weak]] int sc_main(int /*argc*/, char* /*argv*/[]) { return 1; }

namespace aiestall {
namespace {

// SystemC prints its reports on standard output, which is for results alone.
void forward_report(const sc_core::sc_report& report, const sc_core::sc_actions& actions) {
    if ((actions & sc_core::SC_DISPLAY) != 0) {
        const bool is_info = report.get_severity() == sc_core::SC_INFO;
        spdlog::log(is_info ? spdlog::level::debug : spdlog::level::warn, "SystemC: {}",
                    report.what());
    }
    sc_core::sc_report_handler::default_handler(report,
                                                actions & (sc_core::SC_THROW | sc_core::SC_ABORT));
}

std::mutex& kernel_mutex() {
    static std::mutex mutex;
    return mutex;
}

}  // namespace

SystemCContext::SystemCContext()
    : turn_(kernel_mutex()), context_(std::make_unique<sc_core::sc_simcontext>()) {
    make_current();
}

void SystemCContext::make_current() {
    outer_ = std::exchange(sc_core::sc_curr_simcontext, context_.get());
    sc_core::sc_default_global_context = context_.get();
    outer_handler_ = sc_core::sc_report_handler::set_handler(forward_report);
}

void SystemCContext::put_back() const {
    sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = outer_;
    sc_core::sc_report_handler::set_handler(outer_handler_);
}

void SystemCContext::run_apart(const std::function<void()>& task) {
    put_back();
    turn_.unlock();
    std::exception_ptr failure;
    try {
        task();
    } catch (...) {
        failure = std::current_exception();
    }
    turn_.lock();
    make_current();
    if (failure) std::rethrow_exception(failure);
}

SystemCContext::~SystemCContext() {
    context_.reset();
    put_back();
}

}  // namespace aiestall
