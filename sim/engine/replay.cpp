#include "sim/engine/replay.h"

#include "models/ddr/dram_controller.h"

namespace aiestall {

ReplayOutcome replay(const Memory& memory,
                     const std::function<std::span<const TraceRequest>()>& next_batch) {
    DramController controller(memory);
    DramClock end = 0;
    DramClock last_command = 0;
    const auto issue_next = [&] {
        last_command = controller.next_command();
        controller.issue(last_command, [&](const DramChannel::Served& served) {
            end = std::max(end, served.data_end);
        });
    };
    DramClock intake_free = 0;
    for (std::span<const TraceRequest> batch = next_batch(); !batch.empty(); batch = next_batch()) {
        for (const TraceRequest& request : batch) {
            while (!controller.has_room_for(request.address)) issue_next();
            const DramClock now = std::max({intake_free, request.not_before, last_command});
            while (now > last_command && controller.next_command() <= now) issue_next();
            controller.accept(request.address,
                              {.writes = request.writes,
                               .bytes = static_cast<std::uint16_t>(memory.column_bytes),
                               .accepted = now});
            intake_free = now + 1;
        }
    }
    while (controller.next_command() != kNever) issue_next();
    return {end, controller.close(end)};
}

}  // namespace aiestall
