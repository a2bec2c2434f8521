#pragma once

#include <string>
#include <vector>

#include "sim/engine/simulate.h"

namespace aiestall::test {

/// A small AIE-ML array with round numbers: a call costs 10 cycles and a lock 2.
[[nodiscard]] Device round_device();

// Pieces of a function body. Pointer n belongs to port n.
[[nodiscard]] PointerOp load(PointerIndex pointer, Bytes bytes = 32, int at = 0);
[[nodiscard]] PointerOp store(PointerIndex pointer, Bytes bytes = 32, std::uint8_t delay = 0);
[[nodiscard]] PointerOp stepping(PointerOp op, int step);
using Code = std::vector<Instruction>;
[[nodiscard]] Code bundle(std::vector<PointerOp> ops);
[[nodiscard]] Code nop(Cycle cycles);
[[nodiscard]] Code loop(std::uint64_t passes, const Code& body);
[[nodiscard]] Code operator+(Code first, const Code& second);

/// Builds an Image by hand.
class Rig {
public:
    explicit Rig(Device device = round_device()) { image.device = std::move(device); }

    RegionId memory(Tile tile, Bytes address, Bytes bytes = 1024);
    LockId lock(Tile tile, int initial = 0) { return image.locks.add({tile, initial}); }
    LinkId link(unsigned latency, unsigned depth);

    /// Adds a kernel to the core of `tile`, and returns the step that calls it on `ports`.
    Step call(Tile tile, Code code, const std::vector<RegionId>& ports = {});
    /// Appends to the main program of `tile`.
    void program(Tile tile, const std::vector<Step>& steps);
    /// A kernel that is called once.
    KernelId run_once(Tile tile, Code code, const std::vector<RegionId>& ports = {});

    ChannelId channel(Channel::Direction direction, LinkId link, std::vector<Task> tasks);
    /// A word a cycle, for ever.
    IoPortId ideal_source(LinkId link);
    /// Takes a word a cycle; the run waits for `words`.
    IoPortId ideal_sink(LinkId link, Words words);

    Image image;

private:
    CoreId core(Tile tile);
    LabelId label(const std::string& stem);
};

[[nodiscard]] Step acquire(LockId lock, int value = 1);
[[nodiscard]] Step release(LockId lock, int value = 1);
[[nodiscard]] Step delay(Cycle cycles);
[[nodiscard]] Descriptor transfer(RegionId region, std::uint32_t words);

/// Keeps all that a run reports.
class Tape final : public Probe {
public:
    struct Entry {
        Stall stall;
        Cycle start = 0;
        Cycle duration = 0;
    };

    void stall_began(Cycle now, const Stall& stall) override { stalls.push_back({stall, now}); }
    void stall_moved(const Stall& stall) override { latest(stall.agent).stall = stall; }
    void stall_ended(Cycle now, AgentId agent) override {
        latest(agent).duration = now - latest(agent).start;
    }
    void beat(Cycle /*now*/, IoPortId /*port*/, Picoseconds time, bool last) override {
        beats.push_back(time);
        if (last) last_beats.push_back(beats.size());
    }

    std::vector<Entry> stalls;
    std::vector<Picoseconds> beats;
    std::vector<std::size_t> last_beats;  ///< Counted from 1.

private:
    Entry& latest(AgentId agent);
};

[[nodiscard]] Cycle cycles_in(const Outcome& outcome, KernelId kernel, CoreState state);
/// Cycles in which an access was refused, whoever lost.
[[nodiscard]] Cycle conflict_cycles(const Outcome& outcome);

}  // namespace aiestall::test
