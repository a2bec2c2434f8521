#pragma once

#include "sim/input/mlir/evaluate/interpreter.h"
#include "sim/input/mlir/host/arguments.h"

namespace aiestall::mlir {

/// Whether `op` is a runtime sequence, or a function that serves as one.
[[nodiscard]] bool is_host_sequence(const Op& op);
/// Whether `op`, or anything inside it, loads a device into the array.
[[nodiscard]] bool loads_a_device(const Op& op);

/// The sequence that the host runs, and all that decides its way.
struct Launch {
    const Op* sequence = nullptr;
    const Op* device = nullptr;  ///< The one that it stands in; null if the file has none.
    std::vector<const Op*> devices;
    Arguments* arguments = nullptr;
    std::uint64_t runs = 1;
};

/// Follows a launch through its runs, the devices that it loads, and their sequences.
class SequenceWalker : public Interpreter {
protected:
    SequenceWalker(ImageBuilder& builder, const Launch& launch)
        : Interpreter(builder, false), launch_(launch), device_(launch.device) {}

    void walk_launch();

    /// `device()` has just been loaded. The first is there from the start.
    virtual void loaded(const Op& op) = 0;
    /// Returns whether to follow `sequence` though it loads nothing.
    virtual bool enters(const Op& sequence, const Values& arguments) = 0;
    /// Any operation that drives the array.
    virtual void act(const Op& op) = 0;
    /// Between two runs.
    virtual void start_again(const Op& /*sequence*/) {}

    [[nodiscard]] const Op* device() const { return device_; }
    /// Those of the sequence that is being followed.
    [[nodiscard]] const Values& arguments() const { return arguments_; }

    std::map<std::int64_t, std::uint32_t> ddr_words_;  ///< Those that an overlay gives, by address.

private:
    void execute(const Op& op) final;
    void load(std::string_view name, const Op& op);
    void run_sequence(const Op& op);
    [[nodiscard]] Value view_of(const Op& op) const;

    const Launch& launch_;
    const Op* device_;
    Values arguments_;
};

/// What the host does between two loads of the array.
struct Phase {
    const Op* device = nullptr;
    const Op* load =
        nullptr;              ///< The sequence itself, for the device that is there from the start.
    std::size_t number = 0;   ///< The loads before it.
    std::uint64_t times = 1;  ///< Later ones that do just the same count as this one.
};

/// Those in which the host does anything; at least one. `scratch` is for no other use.
[[nodiscard]] std::vector<Phase> phases_of(ImageBuilder& scratch, const Launch& launch);

}  // namespace aiestall::mlir
