#pragma once

#include <deque>
#include <systemc>

#include "models/clock/clock_domain.h"
#include "models/clock/context.h"
#include "models/stream/link_queue.h"

namespace aiestall {

/// A PLIO as the pins of an AXI4-Stream, in the clock of the user's logic. A beat moves at a rising
/// edge of `aclk` at which `tvalid` and `tready` are both true. Values are not modelled, so there
/// is no `tdata`; a beat is as wide as the design says.
class AxiStreamPort : public sc_core::sc_module {
public:
    sc_core::sc_in<bool> aclk{"aclk"};

    ~AxiStreamPort() override;
    /// For the chip, before the end of elaboration.
    void attach(const Context& context, IoPortId id, LinkQueue& link, ClockDomain& clock);

protected:
    class Crossing;

    explicit AxiStreamPort(const sc_core::sc_module_name& name);
    virtual void on_edge(Crossing& crossing) = 0;

private:
    SC_HAS_PROCESS(AxiStreamPort);
    void tick() { on_edge(*crossing_); }

    std::unique_ptr<Crossing> crossing_;
};

/// From the user's logic into the array.
class StreamIn final : public AxiStreamPort {
public:
    sc_core::sc_in<bool> tvalid{"tvalid"};
    sc_core::sc_in<bool> tlast{"tlast"};
    sc_core::sc_out<bool> tready{"tready"};

    explicit StreamIn(const sc_core::sc_module_name& name) : AxiStreamPort(name) {}

private:
    void on_edge(Crossing& crossing) override;
};

/// From the array to the user's logic.
class StreamOut final : public AxiStreamPort {
public:
    sc_core::sc_out<bool> tvalid{"tvalid"};
    sc_core::sc_out<bool> tlast{"tlast"};
    sc_core::sc_in<bool> tready{"tready"};

    explicit StreamOut(const sc_core::sc_module_name& name) : AxiStreamPort(name) {}

private:
    void on_edge(Crossing& crossing) override;

    unsigned offered_ = 0;  // The words of the beat that `tvalid` stands for.
};

}  // namespace aiestall
