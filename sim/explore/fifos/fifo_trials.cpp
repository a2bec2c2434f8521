#include "sim/explore/fifos/fifo_trials.h"

#include "sim/analysis/names.h"
#include "sim/analysis/waits/deadlock.h"
#include "sim/engine/simulate.h"
#include "sim/explore/guesses.h"
#include "sim/input/graph/lowering/map_design.h"

namespace aiestall {
namespace {

/// The last link of each route through the switches, by its receiver's name.
std::map<std::string, LinkId> last_links(const Image& image) {
    const Peers peers(image);
    std::map<std::string, LinkId> links;
    for (const LinkId id : image.links.ids()) {
        const Peer& reader = peers.reader(id);
        if (!peers.is_relay(reader.agent) && !image.is_cascade(image.links[id].flow))
            links[port_name(image, reader)] = id;
    }
    return links;
}

}  // namespace

FifoTrials::FifoTrials(Design design, RunOptions run, Cycle budget)
    : design_(std::move(design)), run_(std::move(run)), budget_(budget) {
    Diagnostics diagnostics;
    const std::map<std::string, LinkId> links = last_links(map_design(design_, diagnostics));
    for (const Net& net : design_.nets) {
        takes_fifo_.push_back(links.contains(design_.name(net.to)));
        given_.push_back(takes_fifo_.back() ? net.fifo_depth : 0);
    }
}

const FifoTrials::Trial& FifoTrials::run(const Depths& depths, const Depths& ideal) {
    // Mapping and building cost about as much as this many cycles.
    constexpr Cycle kSetUpCycles = 2000;
    const auto [entry, is_new] = trials_.try_emplace({depths, ideal});
    Trial& trial = entry->second;
    if (!is_new) return trial;
    for (std::size_t net = 0; net < depths.size(); ++net)
        design_.nets[net].fifo_depth = depths[net];
    const Cycle agents = design_.kernels.size() + 2 * design_.nets.size();
    if (budget_ / agents <= kSetUpCycles) throw OutOfCycles{};
    budget_ -= agents * kSetUpCycles;
    Image image;
    Diagnostics diagnostics;
    if (!diagnostics.attempt([&] { image = map_design(design_, diagnostics); })) return trial;
    const std::map<std::string, LinkId> links = last_links(image);
    for (std::size_t net = 0; net < ideal.size(); ++net) {
        if (ideal[net] > 0)
            image.links[links.at(design_.name(design_.nets[net].to))].depth +=
                static_cast<unsigned>(ideal[net]);
    }
    const Outcome outcome = run_relieving_guesses(image, diagnostics, [&] {
        RunOptions options = run_;
        options.max_cycles = std::min(options.max_cycles, budget_ / agents);
        return simulate(image, options);
    });
    if (outcome.status == Status::cycle_limit) throw OutOfCycles{};
    budget_ -= outcome.cycles * agents;
    trial = {true, outcome.status, period_of(image, outcome).value_or(0)};
    if (outcome.status == Status::deadlock)
        trial.deadlock = explain_deadlock(Waits(image, outcome));
    return trial;
}

}  // namespace aiestall
