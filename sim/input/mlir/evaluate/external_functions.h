#pragma once

#include "sim/input/common/function_reader.h"
#include "sim/input/mlir/lower/image_builder.h"

namespace aiestall::mlir {

/// What a call shows of an external function.
struct CallSite {
    struct Argument {
        Bytes bytes = 0;
        bool is_output = false;

        auto operator<=>(const Argument&) const = default;
    };

    std::string_view function;
    Tile tile;
    std::string core;  ///< The name of that tile.
    Bytes stack_bytes = 0;
    std::vector<Argument> arguments;  ///< The memrefs.

    [[nodiscard]] std::string kernel_name() const { return core + '.' + std::string(function); }
};

struct ExternalFunction {
    /// What a port stands for; nothing, if it is a stream that the program leaves alone.
    struct Use {
        std::optional<std::size_t> argument;
        std::optional<StreamEnd> stream;  ///< In no tile.
        // What only compiled code has.
        bool is_stack = false;
        RingId ring;
        std::optional<LockUse> lock;
    };

    FunctionId id;
    bool is_assumed = false;
    std::vector<Use> ports;  ///< The stack follows them.
};

/// The name of the kernel that stands for the inline code of a core's ELF.
inline constexpr const char* kOwnCode = "main";

/// Whether an overlay's entry has a program, and does not just say more of compiled code.
[[nodiscard]] bool gives_program(const Node* entry);

/// Finds the programs of external functions that are not compiled code: in the overlays, in the
/// library, or else a guess.
class ExternalFunctions {
public:
    /// `overlay` and `scope` must outlive it.
    ExternalFunctions(ImageBuilder& builder, const Node& overlay, const Scope& scope);

    /// Whether an overlay says what the function does in `tile`.
    [[nodiscard]] bool is_described(std::string_view function, Tile tile) const {
        return !entries_for({function, tile}).empty();
    }
    /// The overlays' last word on the function in `tile`, or none. It then counts as used.
    [[nodiscard]] const Node* entry_for(std::string_view function, Tile tile);
    /// The entries that give the routine's `cycles` have been used.
    void note_routine(const std::string& name);
    /// Its compiled code could not be followed, so an assumed program says nothing of its length.
    void note_lost(const std::string& name) { lost_.insert(name); }
    [[nodiscard]] std::vector<std::string> called() const {
        return {functions_.begin(), functions_.end()};
    }

    [[nodiscard]] const ExternalFunction& program_for(const CallSite& site, const Op& op);

    /// Warns of each entry of the overlays that no call has used.
    void report_unused();

private:
    using Entries = std::vector<const Node*>;

    /// The entry of `functions` and then those of `kernels` that are about it.
    [[nodiscard]] Entries entries_for(const CallSite& site) const;
    [[nodiscard]] KernelFunction from_program(const CallSite& site, const Node& entry,
                                              Diagnostics& diagnostics) const;
    [[nodiscard]] KernelFunction from_model(const CallSite& site, const Node& entry,
                                            Diagnostics& diagnostics) const;
    [[nodiscard]] KernelFunction guess(const CallSite& site) const;
    /// Matches the ports with the arguments, and holds the accesses against their sizes.
    [[nodiscard]] ExternalFunction bind(KernelFunction& function, const CallSite& site,
                                        const Node& entry, Diagnostics& diagnostics) const;

    ImageBuilder& builder_;
    const Node& overlay_;
    const Scope& scope_;
    std::set<const Node*> used_;
    std::set<std::string> called_;  // Functions and kernels.
    std::set<std::string> functions_;
    std::set<std::string, std::less<>> lost_;
    std::map<std::tuple<std::string_view, Entries, Bytes, std::vector<CallSite::Argument>>,
             ExternalFunction>
        known_;
};

}  // namespace aiestall::mlir
