#pragma once

#include <vector>

#include "models/base/image.h"
#include "models/stream/link_queue.h"

namespace aiestall {

/// The stream and cascade ports that a core's calls bind, each once.
[[nodiscard]] std::vector<StreamPortId> stream_ports_of(const Image& image, CoreId core);

/// A core's stream and cascade ports. A port moves a word a cycle; one that moves several at once
/// then rests for as many cycles (AM009, "AI Engine Interfaces").
class CoreStreams {
public:
    /// What keeps a bundle from going; nothing if it has no `resource`.
    struct Blocker {
        Resource resource;
        CoreState kind = CoreState::stream;
        Cycle retry_at = kNever;
        bool is_pacing = false;
    };

    /// `links` are those of `stream_ports_of`, in that order.
    CoreStreams(const Image& image, CoreId core, const std::vector<LinkQueue*>& links);

    /// Request phase. A link that is awaited wakes `core`.
    [[nodiscard]] Blocker look(const Instruction& bundle, const step::Call& call, Agent& core,
                               Cycle now);
    /// Commit phase, when the bundle retires.
    void move(const Instruction& bundle, const step::Call& call, Cycle now);

    void describe(Snapshot& snapshot) {
        for (Port& port : ports_) snapshot.deadline(port.rests_until);
    }

private:
    struct Port {
        StreamPortId id;
        LinkQueue* queue = nullptr;
        Blocker blocker;
        Cycle rests_until = 0;
    };
    [[nodiscard]] Port& port_of(const StreamOp& op, const step::Call& call);

    std::vector<Port> ports_;
};

}  // namespace aiestall
