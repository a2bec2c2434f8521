#pragma once

#include "sim/input/mlir/evaluate/loop_folder.h"
#include "sim/input/mlir/lower/image_builder.h"

namespace aiestall::mlir {

/// Evaluates arithmetic and control flow, structured or not. The rest is for a derived class.
class Interpreter {
public:
    /// Without `folds` every loop is unrolled.
    Interpreter(ImageBuilder& builder, bool folds)
        : builder_(builder), folder_(folds), names_(&builder.names) {}
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;
    virtual ~Interpreter() = default;

protected:
    /// Returns what the region yields.
    Values run(const Blocks& region, const Values& arguments = {});
    /// Runs the body of `function` with names of its own.
    Values call(const Op& function, const Values& arguments, const Op& op);
    /// Counts against the limits on evaluation.
    void spend(const Op& op, std::size_t evaluations = 1);

    virtual void execute(const Op& op) = 0;
    /// `op` computes with data.
    virtual void note_work(const Op& /*op*/) {}
    /// A branch is about to be taken on a guess.
    virtual void note_guess() {}

    ImageBuilder& builder_;
    LoopFolder folder_;
    Names names_;

private:
    static constexpr std::size_t kOut = ~std::size_t{0};

    /// Where a block leads: to another, or out of the region.
    struct Jump {
        std::size_t block = kOut;
        Values arguments;
    };
    struct FlowGraph {
        std::map<std::string_view, std::size_t> blocks;
        std::map<std::size_t, std::vector<bool>> loops;  ///< By its header, the blocks of each.
    };

    const FlowGraph& graph_of(const Blocks& region);
    Jump run_block(const Blocks& region, const Jump& entry);
    /// Runs blocks until one leads out of the loop of `header`, or back to it.
    Jump run_blocks(const Blocks& region, Jump jump, std::size_t header);
    Jump run_natural_loop(const Blocks& region, Jump entry);
    Jump branch(const Blocks& region, const Op& op);
    void run_for(const Op& op);
    void run_while(const Op& op);
    void run_if(const Op& op);
    void run_switch(const Op& op);
    /// The names and the first values in `(%a = %x, %b = %y)`.
    std::pair<std::vector<std::string_view>, Values> assignments(const Term* brackets,
                                                                 const Op& op) const;

    std::map<const Blocks*, FlowGraph> graphs_;
    std::size_t evaluations_ = 0;
    std::size_t depth_ = 0;
};

}  // namespace aiestall::mlir
