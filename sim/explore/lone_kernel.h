#pragma once

#include "sim/analysis/banks/kernel_study.h"
#include "sim/input/code/code_file.h"
#include "sim/input/front_end.h"

namespace aiestall {

/// A file of compiled code, with the device and the overlays that `aiestall kernel` is given.
class LoneKernel {
public:
    /// `source.design` is the file, or a bundled one.
    explicit LoneKernel(DesignSource source);

    [[nodiscard]] const std::vector<Diagnostic>& warnings() const { return diagnostics_.all(); }

    [[nodiscard]] const assembly::Code& code() const { return *code_; }
    /// Each of `arguments` is `PLACE=VALUE`.
    [[nodiscard]] KernelStudy study(const std::string& function,
                                    const std::vector<std::string>& arguments);

private:
    Diagnostics diagnostics_;
    Node overlay_;
    Scope constants_{&Scope::element_types()};
    Scope scope_{&constants_};
    Device device_;
    CodePointer code_;
};

}  // namespace aiestall
