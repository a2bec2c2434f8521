#include "sim/analysis/waits/packet_blocking.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/analysis/names.h"

namespace aiestall {

void add_packet_blocking(const Waits& waits, Result& result) {
    constexpr std::size_t kMostCauses = 8;
    constexpr double kNoticeableShare = 0.05;
    const Image& image = waits.image;
    std::vector<Cause> causes;
    for (const JunctionId id : image.junctions.ids()) {
        for (const PacketHold& hold : waits.of(AgentId::of(id)).holds) {
            if (hold.cycles == 0) continue;
            std::vector<std::string> others;
            for (const auto& route : image.junctions[id].arbiter->routes) {
                if (route.first != hold.flow) others.push_back(packet_phrase(image, route.first));
            }
            causes.push_back({join(others, " or ", 3), phrase_for(image, {AgentId::of(id)}),
                              packet_phrase(image, hold.flow), CoreState::stream, hold.cycles,
                              true});
        }
    }
    if (causes.empty()) return;
    std::ranges::stable_sort(causes, std::greater{}, &Cause::cycles);
    causes.resize(std::min(causes.size(), kMostCauses));
    Bottleneck& bottleneck = result.bottleneck;
    bottleneck.chain.insert(bottleneck.chain.end(), causes.begin(), causes.end());
    const Cause& worst = causes.front();
    if (static_cast<double>(worst.cycles) < kNoticeableShare * static_cast<double>(result.cycles))
        return;
    const std::string story =
        fmt::format("For {}, {} holds {} and blocks {}.", counted(worst.cycles, "cycle"),
                    worst.waits_for, worst.on, worst.waiter);
    bottleneck.cause += (bottleneck.cause.empty() ? "" : " ") + story;
    result.advice.insert(
        result.advice.begin(),
        {.problem = "Other packets wait behind " + worst.waits_for + '.',
         .cure = "A packet keeps the link until its last word. Send shorter ones, have a "
                 "buffer ready at its receiver, or give the flow a channel of its own."});
}

}  // namespace aiestall
