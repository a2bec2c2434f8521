#pragma once

#include <string>

#include "models/base/image.h"
#include "models/base/peers.h"

// How results name the things of an Image.
namespace aiestall {

/// A kernel, an io, a shared buffer, the host, or the net that a DMA or a junction serves; empty
/// for nobody.
[[nodiscard]] std::string name_of(const Image& image, const Peer& peer);
/// The same, in a form that can stand in a sentence.
[[nodiscard]] std::string phrase_for(const Image& image, const Peer& peer);
/// `KERNEL.PORT` or `BUFFER.PORT`; for a peer with no port, its own name.
[[nodiscard]] std::string port_name(const Image& image, const Peer& peer);
/// "in (line 12)" in a handwritten Image; elsewhere just the name.
[[nodiscard]] std::string with_line(const Image& image, LabelId id);
/// "packet 3 of core_0_2.MM2S0 (line 12)".
[[nodiscard]] std::string packet_phrase(const Image& image, FlowId id);
/// "a word every 20 cycles", or "a word a cycle".
[[nodiscard]] std::string word_rate(double cycles_a_word);
/// `S2MM0`.
[[nodiscard]] std::string channel_name(const Channel& channel);
/// A buffer's name; in system memory, the static's or "stack".
[[nodiscard]] std::string party_name(const Image& image, RegionId id);

}  // namespace aiestall
