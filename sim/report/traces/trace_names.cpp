#include "sim/report/traces/trace_names.h"

#include <algorithm>

#include "sim/analysis/names.h"
#include "sim/support/wording.h"

namespace aiestall {

std::string lane_name(const Image& image, AgentId agent) {
    return agent.core() ? "core" : channel_name(image.channels[agent.channel()]);
}

std::string lane_subject(const Image& image, AgentId agent) {
    if (const ChannelId id = agent.channel())
        return image.name(is_explicit(image, agent) ? image.channels[id].label
                                                    : image.channels[id].port);
    std::vector<std::string> names;
    for (const KernelId kernel : image.cores[agent.core()].kernels)
        names.push_back(image.name(kernel));
    return join(names, ", ");
}

const char* activity_name(AgentId agent, CoreState state) {
    constexpr std::array kOfCores{"executing",     "wrapper",    "memory stall", "stream stall",
                                  "cascade stall", "lock stall", "done"};
    constexpr std::array kOfChannels{"moving", "setting up",     "lost bank", "waits for stream",
                                     "",       "waits for lock", "idle"};
    return (agent.core() ? kOfCores : kOfChannels)[static_cast<std::size_t>(state)];
}

std::string on_one_line(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
    return text;
}

std::map<Tile, BankUse> bank_use(const Image& image, const TracedCycle& traced) {
    std::map<Tile, BankUse> uses;
    for (const BankAccess& access : traced.accesses) {
        BankUse& use = uses[memory_of(image, access)];
        use.asked |= access.asked;
        use.contested |= access.refused;
    }
    return uses;
}

}  // namespace aiestall
