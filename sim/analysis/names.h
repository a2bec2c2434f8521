#pragma once

#include <string>

#include "models/base/image.h"
#include "models/base/peers.h"

// How results name the things of an Image.
namespace aiestall {

/// A kernel, the net of a DMA channel, an io or the host; empty for nobody.
[[nodiscard]] std::string name_of(const Image& image, const Peer& peer);
/// The same, in a form that can stand in a sentence.
[[nodiscard]] std::string phrase_for(const Image& image, const Peer& peer);
/// `S2MM0`.
[[nodiscard]] std::string channel_name(const Channel& channel);
/// A buffer's name; in system memory, the static's or "stack".
[[nodiscard]] std::string party_name(const Image& image, RegionId region);

}  // namespace aiestall
