#pragma once

#include "sim/input/code/code_file.h"
#include "sim/kernel/assembly/machine/call.h"

// What compiled code leaves open: how it is reported, and how an overlay settles it.
namespace aiestall {

/// The `branches` of `entry`, if it has any, and the `cycles` of each of `functions` that `code`
/// has or calls.
[[nodiscard]] assembly::Settlements read_settlements(const Node* entry, const Node* functions,
                                                     const assembly::Code& code,
                                                     const Scope& scope);

[[nodiscard]] std::uint64_t read_cycles(const Node& node, const Scope& scope);

/// Warns of each of the entry's `branches` that is not among `settled`.
void warn_of_unused_branches(const Node* entry, const std::set<std::string>& settled,
                             Diagnostics& diagnostics);

/// One run of compiled code, as its warnings speak of it.
struct CodeRun {
    std::string name;
    std::string overlay_key;  ///< Such as `functions.f`.
    const assembly::Code& code;
    std::int32_t shift = 0;
    const assembly::Profile& profile;
    const std::vector<assembly::Area>& areas;
    bool is_alone = false;  ///< It is that of `aiestall kernel`.
};

/// The guesses that were made, the accesses whose bank is unknown, and those that go astray.
[[nodiscard]] std::vector<Diagnostic> warnings_about(const CodeRun& run);
[[nodiscard]] std::vector<Diagnostic> warnings_about(const assembly::CompiledCall& call,
                                                     const std::string& name,
                                                     bool is_alone = false);

}  // namespace aiestall
