#pragma once

#include "models/ddr/address_decoder.h"
#include "models/ddr/dram_channel.h"

namespace aiestall {

/// The channels of one controller behind its address map. It takes in one column a clock, and jumps
/// from command to command.
class DramController {
public:
    using Log = std::function<void(unsigned channel, const LoggedCommand&)>;

    explicit DramController(const Memory& memory, const Log& log = {})
        : memory_(memory), decoder_(memory.map) {
        for (unsigned channel = 0; channel < memory.channels; ++channel) {
            channels_.emplace_back(memory, counters_,
                                   log ? CommandLog([log, channel](const LoggedCommand& command) {
                                       log(channel, command);
                                   })
                                       : CommandLog());
        }
    }
    DramController(const DramController&) = delete;
    DramController& operator=(const DramController&) = delete;

    [[nodiscard]] bool has_room_for(DdrAddress address) const {
        return channels_[decoder_.channel.of(address)].has_room();
    }

    /// `request` needs neither its bank nor its row. Every command before it must have been given.
    void accept(DdrAddress address, ColumnRequest request) {
        request.row = decoder_.row.of(address);
        request.bank = static_cast<std::uint8_t>(
            decoder_.group.of(address) * memory_.banks_in_group + decoder_.bank.of(address));
        channels_[decoder_.channel.of(address)].accept(request);
    }

    [[nodiscard]] DramClock next_command() {
        DramClock next = kNever;
        for (DramChannel& channel : channels_) next = std::min(next, channel.next_command());
        return next;
    }

    /// Gives the commands that are planned for `now`, and passes on each column that is served.
    template <class Listener>
    void issue(DramClock now, const Listener& on_served) {
        for (DramChannel& channel : channels_) {
            if (channel.next_command() != now) continue;
            if (const std::optional<DramChannel::Served> served = channel.issue())
                on_served(*served);
        }
    }

    /// The counters at the end of a run of `clocks`.
    const ControllerCounters& close(DramClock clocks) {
        for (DramChannel& channel : channels_) channel.catch_up(clocks);
        return counters_;
    }

private:
    const Memory& memory_;
    AddressDecoder decoder_;
    ControllerCounters counters_;
    std::vector<DramChannel> channels_;
};

}  // namespace aiestall
