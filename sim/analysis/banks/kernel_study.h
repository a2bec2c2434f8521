#pragma once

#include "models/base/device.h"
#include "sim/kernel/assembly/machine/call.h"
#include "sim/support/diagnostics.h"

namespace aiestall {

/// One call of a compiled kernel with nothing else on the chip. docs/compiled.md says what each
/// figure means.
struct KernelStudy {
    struct Loop {
        std::uint64_t first_pc = 0;
        std::uint64_t last_pc = 0;
        bool is_hardware = false;
        std::uint64_t entries = 0;
        std::uint64_t passes = 0;                   ///< Over all entries.
        std::optional<double> initiation_interval;  ///< The cycles from one pass to the next.
    };
    struct Memory {
        std::string name;
        std::optional<std::uint32_t> address;  ///< In the core's view.
        std::array<std::uint64_t, kCoreUnits> accesses{};
        std::uint64_t unknown_banks = 0;
        std::optional<std::pair<std::int32_t, std::int32_t>>
            reach;  ///< The first byte and the last.
    };
    /// Accesses that fall into one cycle.
    struct Meeting {
        std::vector<std::string> pointers;
        std::uint64_t cycles = 0;
        Cycle stalls_if_shared = 0;  ///< Of a pair: if both lay in one bank.
    };
    struct Conflict {
        std::vector<std::string> pointers;
        unsigned bank = 0;
        Cycle stall_cycles = 0;
    };
    struct Line {
        DisassembledBundle bundle;
        std::uint64_t executions = 0;
        Cycle stall_cycles = 0;
    };

    std::string function;
    std::string file;
    std::string device;
    assembly::Isa isa = assembly::Isa::aie2;
    Certainty certainty = Certainty::exact;
    std::vector<std::string> guessed_in;  ///< The functions that have made it less than exact.
    Cycle cycles = 0;                     ///< Without stalls.
    std::optional<Cycle> stall_cycles;    ///< If every pointer that is used has an address.
    std::optional<double> event_cycles;   ///< With the stalls, if those are known.
    std::vector<Loop> loops;
    std::vector<Memory> memories;
    std::vector<Meeting> pairs;   ///< Each two pointers, whatever else meets them.
    std::vector<Meeting> groups;  ///< Each cycle once, under all the pointers that meet in it.
    std::vector<Conflict> conflicts;
    std::vector<Line> listing;
    std::vector<Diagnostic> findings;
};

/// `addresses` are in the core's view, by the name of a pointer or `stack`.
[[nodiscard]] KernelStudy study_kernel(const assembly::CompiledCall& call,
                                       const std::string& function,
                                       const std::map<std::string, std::uint32_t>& addresses,
                                       const Device& device);

}  // namespace aiestall
