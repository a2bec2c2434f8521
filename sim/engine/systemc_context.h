#pragma once

#include <memory>

namespace sc_core {
class sc_simcontext;
}

namespace aiestall {

/// A fresh SystemC kernel, which must outlive every module built while it exists. The standard
/// allows one elaboration in a process; swapping the context lifts that limit.
class SystemCContext {
public:
    SystemCContext();
    SystemCContext(const SystemCContext&) = delete;
    SystemCContext& operator=(const SystemCContext&) = delete;
    ~SystemCContext();

private:
    std::unique_ptr<sc_core::sc_simcontext> context_;
};

}  // namespace aiestall
