// The simulator inside a testbench. Installed as <aiestall/chip.h>; docs/systemc.md has an example.
#pragma once

#include <systemc>
#include <tlm>

#include "models/stream/axi_stream.h"
#include "sim/api/project.h"

namespace aiestall::api {

/// A design as a module for your own `sc_main`. It starts at time 0, and neither replaces the
/// kernel nor calls `sc_start`. Whatever you leave unconnected keeps its built-in model. Its
/// members throw an InputError for bad input.
class Chip final : public sc_core::sc_module {
public:
    Chip(const sc_core::sc_module_name& name, const Project& project);
    ~Chip() override;

    // Ask for these before `sc_start`, by the names in the design, and bind all their ports.
    [[nodiscard]] StreamIn& stream_in(const std::string& plio);
    [[nodiscard]] StreamOut& stream_out(const std::string& plio);
    /// Gets what the NoC sends to that controller, by the non-blocking base protocol.
    [[nodiscard]] tlm::tlm_initiator_socket<>& memory(const std::string& controller);

    /// Fires once: when the design has finished, or, with nothing of yours connected, can go no
    /// further. With a part of yours, it cannot know that a wait is for ever.
    [[nodiscard]] const sc_core::sc_event& done() const;
    [[nodiscard]] bool is_done() const;
    /// Before `done`, it ends the run at the present time, with the status `cycle_limit`.
    [[nodiscard]] const Run& result();

private:
    struct Parts;

    void before_end_of_elaboration() override;

    std::unique_ptr<Parts> parts_;
};

}  // namespace aiestall::api
