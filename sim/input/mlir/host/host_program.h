#pragma once

#include <deque>

#include "sim/input/mlir/lower/flows.h"

namespace aiestall::mlir {

/// A `step::ObserveCore`: at which rewrite of a parameter it looks at which core.
struct Observation {
    std::size_t rewrite = 0;
    CoreId core;
};

/// Writes the steps of the host, and keeps count of each channel's tasks and tokens. The firmware
/// takes the steps one after another, while transfers go on.
class HostProgram {
public:
    HostProgram(ImageBuilder& builder, Flows& flows)
        : builder_(builder), device_(builder.image.device), flows_(flows) {}

    void take_time(Cycle cycles, const Op& op);

    // These take none of the firmware's time, as several may come of one operation.
    void push(const StreamEnd& channel, const std::vector<Task>& tasks, bool gives_token,
              const Op& op);
    /// For a task that is not simulated, and ends when those before it have.
    void push_token(const StreamEnd& channel);
    void reset_channel(const StreamEnd& channel, const Op& op);
    void set_lock(LockId lock, int value, const Op& op);
    void control_core(Tile tile, bool runs, bool rewinds, const Op& op);
    /// A word's first value holds from the start, unless the host has waited for something before.
    void write_parameter(BufferId buffer, std::int64_t offset, const Value& value, const Op& op);
    /// What the host has last put there, or the initial value.
    [[nodiscard]] Value parameter(BufferId buffer, std::int64_t offset) const;

    /// Takes the channel's oldest token, whichever task issues it.
    void await_token(const StreamEnd& channel, const Op& op);
    /// Whether the host has pushed a task there whose end it has not seen.
    [[nodiscard]] bool may_be_busy(const StreamEnd& channel) const;
    /// How many tokens it has waited for so far.
    [[nodiscard]] std::size_t waits() const { return waits_; }

    /// Between two runs of the sequence.
    void start_again(const Op& op);
    /// It must finish if it moves anything, and then ends by waiting for all that it has queued.
    [[nodiscard]] Host finish(const Op& sequence);

    std::vector<Observation> observations;

private:
    /// What a channel has been given, counted in the Image's tasks.
    struct Queue {
        std::size_t length = 0;
        std::size_t awaited = 0;
        std::deque<std::size_t> tokens;  ///< For each, the tasks that have ended when it comes.
        const Op* last = nullptr;        ///< None if that task never ends.
        bool ends_in_release = false;    ///< Another task may then wait for it in the host's place.
    };

    template <class Action>
    void add(Action action, const Op& op) {
        program_.steps.push_back({std::move(action), {}, builder_.site_of(op)});
    }
    Queue& queue_of(const StreamEnd& channel);
    [[nodiscard]] std::string name_of(const StreamEnd& channel) const;
    [[nodiscard]] bool has_awaited_an_output() const;

    ImageBuilder& builder_;
    const Device& device_;
    Flows& flows_;
    MainProgram program_;
    std::map<StreamEnd, Queue> queues_;
    std::size_t waits_ = 0;
    std::size_t rewrites_ = 0;
    std::set<MachineState::Cell> written_;
    std::map<BufferId, std::set<CoreId>> readers_ = cores_by_buffer(builder_);
};

}  // namespace aiestall::mlir
