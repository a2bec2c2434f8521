#pragma once

#include <string>

#include "models/base/peers.h"

namespace aiestall {

// How results name the things of an Image.

/// A kernel, an io, a shared buffer, the host, or the net that a DMA or a junction serves; empty
/// for nobody.
[[nodiscard]] std::string name_of(const Image& image, const Peer& peer);
/// `KERNEL.PORT` or `BUFFER.PORT`; for a peer with no port, its own name.
[[nodiscard]] std::string port_name(const Image& image, const Peer& peer);
/// `S2MM0`.
[[nodiscard]] std::string channel_name(const Channel& channel);
/// A buffer's name; in system memory, the static's or "stack".
[[nodiscard]] std::string party_name(const Image& image, RegionId id);

/// For a core, that of its first kernel; for a DMA channel or a junction, that of its net.
[[nodiscard]] const Label& label_of(const Image& image, AgentId agent);
/// Whether the user's file spells `agent` out.
[[nodiscard]] inline bool is_explicit(const Image& image, AgentId agent) {
    return agent && !agent.controller() && label_of(image, agent).is_explicit;
}
/// Where it does so; nowhere for what only lowering has made.
[[nodiscard]] inline Location explicit_place(const Label& label) {
    return label.is_explicit ? label.where : Location{};
}

}  // namespace aiestall
