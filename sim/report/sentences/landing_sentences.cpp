#include "sim/report/sentences/landing_sentences.h"

#include <fmt/format.h>

#include <cmath>

#include "sim/support/wording.h"

namespace aiestall {

std::string word_landing(const Landing& landing) {
    constexpr std::size_t kMostNamed = 3;
    switch (landing.obstacle) {
    case Landing::Obstacle::fixed:
        return "it has no other place: its banks are interleaved, or reserved";
    case Landing::Obstacle::out_of_reach:
        return landing.subject.empty() ? "it cannot leave its tile"
                                       : landing.subject + " does not reach this memory";
    case Landing::Obstacle::no_resources:
        return "the tile has too few locks, DMA channels or BDs left";
    case Landing::Obstacle::no_room: return "the bank has no room for it";
    case Landing::Obstacle::constraint: return "it would break a constraint: " + landing.subject;
    case Landing::Obstacle::refused: return landing.subject;
    case Landing::Obstacle::none: break;
    }
    const std::string company = landing.takes_other_halves ? "; its other half comes too" : "";
    if (!landing.stall_cycles)
        return "its conflicts are unknown, since a program is assumed" + company;
    if (*landing.stall_cycles < 0.5) return "no conflict predicted" + company;
    const auto cycles = static_cast<std::uint64_t>(std::llround(*landing.stall_cycles));
    return fmt::format("about {} a call, with {}{}", counted(cycles, "stall cycle"),
                       join(landing.rivals, " and ", kMostNamed), company);
}

}  // namespace aiestall
