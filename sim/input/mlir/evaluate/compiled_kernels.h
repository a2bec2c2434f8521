#pragma once

#include <deque>

#include "sim/input/mlir/evaluate/code_finder.h"
#include "sim/input/mlir/evaluate/core_rings.h"
#include "sim/input/mlir/evaluate/external_functions.h"
#include "sim/kernel/assembly/core_view.h"
#include "sim/kernel/assembly/function_writer.h"
#include "sim/kernel/assembly/machine/main_program.h"

namespace aiestall::mlir {

/// Where each parameter of an external function is passed.
struct Parameter {
    std::vector<assembly::ArgumentPlace> places;  ///< Two for 64 bits, and none for a vector.
    bool is_memref = false;
};

/// What all cores of a design share of their compiled code.
struct CompiledDesign {
    CodeFinder finder;
    ExternalFunctions& functions;
    const Node& overlay;
    const Scope& scope;
    assembly::Isa isa;

    /// Cores that run the same bundles at the same PCs share a Function.
    std::map<std::vector<std::tuple<const void*, std::int32_t, std::uint32_t>>,
             std::pair<ExternalFunction, std::vector<InstructionRange>>>
        written;
    std::vector<assembly::CompiledCall> calls;  ///< Keeps the records in `written` alive.
    std::set<std::pair<std::string, std::string>> warned;
    std::map<const Node*, std::set<std::string>> settled;  ///< By overlay entry.
    /// The constants and variables of each core's ELF, and where the linker put them.
    std::map<BufferId, Bytes> linked_data;

    std::map<const Op*, std::vector<Parameter>> parameters;

    [[nodiscard]] const std::vector<Parameter>& parameters_of(const Op& declaration);
    void report_unused(Diagnostics& diagnostics);
};

/// One core's calls of compiled code. A function that is called in several ways, such as with
/// other counts, has a variant for each; together they are one kernel.
class CompiledKernels {
public:
    /// Counts from 1; 0 is none.
    using Variant = std::size_t;

    CompiledKernels(ImageBuilder& builder, CompiledDesign& design, CoreId core, CoreRings& rings);

    /// Whether compiled code gives the function's program. `call` is for errors.
    [[nodiscard]] bool has_code(const Op& declaration, const Op& call);
    /// Interprets a call of such a function. Its `id` is the variant, or 0 if the code cannot be
    /// followed.
    [[nodiscard]] assembly::KernelEffects interpret(const assembly::KernelCall& call,
                                                    const Op& declaration);
    /// The stretches of inline code of the core's own loop; returns the variant of the first.
    Variant add_inline_code(const CodePointer& code, assembly::MainRecord record,
                            const Node* entry);

    /// Writes the Functions of the variants that `effects` calls.
    void write(const Effects& effects);
    /// After that.
    [[nodiscard]] const ExternalFunction& function_of(Variant variant) const {
        return *variants_[variant - 1].function;
    }
    [[nodiscard]] InstructionRange range_of(Variant variant) const {
        return variants_[variant - 1].range;
    }
    [[nodiscard]] const std::string& name_of(Variant variant) const {
        return variants_[variant - 1].name;
    }

    /// The buffer that the code means by the area; none if that has no known place.
    [[nodiscard]] BufferId buffer_for(const assembly::Area& area, const assembly::Code& code);
    [[nodiscard]] LockAction lock_for(const assembly::LockOperation& lock, const Location& where);
    [[nodiscard]] CompiledDesign& design() { return design_; }
    [[nodiscard]] assembly::CoreView view() const { return assembly::CoreView(design_.isa, tile_); }

private:
    struct Source {
        CodePointer code;
        std::string symbol;
        const Node* entry = nullptr;
        std::map<assembly::CallRequest, assembly::CompiledCall> calls;
    };
    struct Called {
        std::string name;
        std::vector<Bytes> sizes;     ///< Of its memrefs.
        assembly::CompiledCall call;  ///< For inline code it has no record,
        std::size_t stretch = 0;      ///< and this is which of the core's.
        const Node* entry = nullptr;
        const ExternalFunction* function = nullptr;
        InstructionRange range;
    };

    [[nodiscard]] assembly::CallRequest request_for(const assembly::KernelCall& call,
                                                    const Op& declaration,
                                                    std::vector<std::string>& memories,
                                                    std::vector<Bytes>& sizes) const;
    void write_kernel(const std::vector<Variant>& variants);
    [[nodiscard]] assembly::PortChoice ports_of(ExternalFunction& function,
                                                std::vector<std::string>& names,
                                                const assembly::Code& code);
    [[nodiscard]] std::vector<assembly::Area> placed_areas(const Called& called);
    void warn(const std::string& name, std::vector<Diagnostic> warnings);

    ImageBuilder& builder_;
    CompiledDesign& design_;
    CoreRings& rings_;
    Tile tile_;
    const Op& core_op_;
    BufferId stack_;
    std::map<std::string, Source, std::less<>> sources_;
    std::vector<Called> variants_;
    std::map<std::tuple<std::string, const assembly::CallRecord*>, Variant> by_record_;
    assembly::MainRecord main_;
    /// What the calls so far have written, for calls whose history is not known.
    assembly::Variables changed_data_;
    std::map<std::string, BufferId> data_buffers_;
    std::deque<ExternalFunction> own_functions_;
};

/// Gives the data of the cores' ELFs their room, once the design's buffers have theirs: where the
/// linker put it, or else in the largest gap, as the linker would.
void place_linked_data(ImageBuilder& builder, const std::map<BufferId, Bytes>& linked_data);

}  // namespace aiestall::mlir
