#pragma once

#include <functional>

#include "sim/kernel/assembly/machine/call.h"

namespace aiestall::assembly {

/// A port, and where in its memory an area starts.
struct PortPlace {
    PortIndex port = 0;
    std::int32_t offset = 0;
};

/// Which of a Function's ports stands for what compiled code uses. Each may throw a located error.
struct PortChoice {
    /// Nothing if the memory has no known place; its accesses then ask for no bank.
    std::function<std::optional<PortPlace>(const Area&)> memory;
    std::function<PortIndex(StreamEndKind)> stream;
    std::function<PortIndex(const LockOperation&)> lock;
};

/// Writes folded traces as the code of one Function, which holds no address. A kernel that is
/// called in several ways has a range of that code for each.
class FunctionWriter {
public:
    FunctionWriter(std::string name, std::shared_ptr<const Code> code);

    /// `shift` is that of a CompiledCall.
    InstructionRange add(const Trace& trace, const std::vector<Area>& areas, std::int32_t shift,
                         const PortChoice& ports);
    /// Takes over what was not known of a run whose trace is added.
    void add_unknowns(const Profile& profile);

    [[nodiscard]] Function finish();

private:
    class RangeWriter;

    std::shared_ptr<const Code> code_;
    Function function_;
    /// By the port, and the stride in each loop from the outermost.
    std::map<std::pair<PortIndex, std::vector<std::int32_t>>, PointerIndex> pointers_;
    std::set<std::uint32_t> functions_run_;  // By their first bundle.
};

}  // namespace aiestall::assembly
