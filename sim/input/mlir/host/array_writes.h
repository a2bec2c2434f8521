#pragma once

#include "sim/input/mlir/host/registers.h"

namespace aiestall::mlir {

/// Reads the operations of a sequence that write to the array's registers and memories.
class ArrayWrites {
public:
    /// `body` is the device's.
    ArrayWrites(ImageBuilder& builder, const Blocks& body, HostProgram& program,
                Registers& registers);

    /// Returns whether `op` is one of them, or fetches the words for one. `arguments` are the
    /// sequence's.
    bool read(const Op& op, Names& names, const Values& arguments);

private:
    class Write;

    ImageBuilder& builder_;
    HostProgram& program_;
    Registers& registers_;
    std::map<std::string_view, const Op*> globals_;
    std::map<std::string_view, std::string_view> constants_;  // The global that each value is.
};

}  // namespace aiestall::mlir
