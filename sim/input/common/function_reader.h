#pragma once

#include <set>

#include "sim/input/code/code_file.h"
#include "sim/input/common/values.h"
#include "sim/kernel/language/kernel_function.h"

namespace aiestall {

class Fields;

/// The functions that a design can call: its own, then the library's.
class FunctionReader {
public:
    /// `functions` is the design's section, if it has one. All arguments must outlive the reader.
    FunctionReader(const Node* functions, const Scope& scope, const Device& device,
                   Diagnostics& diagnostics, GivenCode code = {});

    /// The function that `name` gives, with `args` evaluated in `caller`. Calls with equal
    /// arguments share one result. Throws if it is faulty.
    [[nodiscard]] std::shared_ptr<const KernelFunction> instantiate(const Node& name,
                                                                    const Node* args,
                                                                    const Scope& caller);

    /// The same for a kernel that may have a `program`, `pointers`, `ports` or `like` of its own.
    [[nodiscard]] std::shared_ptr<const KernelFunction> for_kernel(const Node& kernel,
                                                                   const Scope& caller);
    /// Reports unknown keys in the design's functions that no kernel calls, and code that
    /// none uses.
    void check_unused();
    void note_routine(const std::string& name) { unused_.erase(name); }

private:
    using Arguments = std::map<std::string, std::int64_t>;

    [[nodiscard]] const Node& definition(const std::string& name, const Location& where);
    [[nodiscard]] Arguments read_arguments(const Node& function, const Node* args,
                                           const Scope& caller);
    void build(const Node& definition, const Arguments& arguments, const Location& called_at,
               KernelFunction& function);

    [[nodiscard]] std::shared_ptr<const KernelFunction> instantiate(const std::string& called,
                                                                    const Node& definition,
                                                                    const Location& where,
                                                                    const Node* args,
                                                                    const Scope& caller);
    /// From the first that the definition has of a program, a call's cycles, and compiled code.
    void read_body(Fields& fields, const Node& definition, const Scope& scope,
                   KernelFunction& function);
    void apply_symbols();

    std::map<std::string, Node> definitions_;
    const Node* section_;
    GivenCode code_;
    std::set<const Node*> from_library_;
    std::set<std::string> called_;
    bool has_imports_ = false;
    std::size_t private_definitions_ = 0;
    std::size_t instructions_ = 0;
    std::set<std::string> unused_;
    std::map<std::pair<std::string, Arguments>, std::shared_ptr<const KernelFunction>> instances_;
    const Scope& scope_;
    const Device& device_;
    Diagnostics& diagnostics_;
};

/// Defines each member of `params` in `scope`, to be evaluated at its first use.
void define_parameters(const Node* params, Scope& scope, Diagnostics& diagnostics);
/// Evaluates them all, so that the faults of unused ones show too.
void check_parameters(const Node* params, const Scope& scope, Diagnostics& diagnostics);

}  // namespace aiestall
