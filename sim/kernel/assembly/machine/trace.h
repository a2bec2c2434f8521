#pragma once

#include "sim/kernel/assembly/machine/machine.h"

namespace aiestall::assembly {

/// One entry of a folded trace. Each cycle is a `bundle`, followed by what it asks of the chip.
struct TraceItem {
    static constexpr std::size_t kDepth = 6;

    enum class Kind : std::uint8_t {
        /// `id` is its index, and `bytes` has its events. `offset` is the bundles from there to the
        /// one at which its stalls are shown.
        bundle,
        stream,  ///< `id` is the StreamEndKind, and `bytes` the words.
        pause,   ///< `offset` cycles of a routine that is not run. `id` is the bundle before.
        access,  ///< `id` is the area.
        lock,    ///< `id` is the lock, `offset` the value, and `unit` 1 for an acquire.
        begin_loop,
        end_loop,  ///< `offset` is the passes, and `id` the length of the body.
    };

    Kind kind = Kind::bundle;
    std::uint8_t unit = 0;
    std::uint8_t bytes = 0;
    std::uint8_t depth = 0;  ///< The loops around it.
    std::uint32_t id = 0;
    std::int32_t offset = 0;                     ///< Of an access: in the first pass of each loop.
    std::array<std::int32_t, kDepth> strides{};  ///< For each loop, from the innermost.

    auto operator<=>(const TraceItem&) const = default;
};

using Trace = std::vector<TraceItem>;

/// Folds a trace as it grows. Three stretches in a row that end at the same jump, and differ only
/// in that each access has moved on by a stride of its own, become a loop. Loops fold in turn, so
/// nests and addressing in several dimensions take the room of their code.
class TraceFolder {
public:
    void add(const TraceItem& item) { items_.push_back(item); }
    /// The newest bundle, `bundle`, is the last of a loop in the code.
    void end_pass(std::uint32_t bundle);

    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] Trace take();

private:
    static constexpr std::size_t kNone = SIZE_MAX;

    /// A place outside all folded loops at which a pass has ended.
    struct Mark {
        std::size_t end = 0;
        std::uint32_t bundle = 0;
        std::size_t previous = kNone;  ///< The last before it with the same bundle.
    };

    [[nodiscard]] bool extend_loop(std::size_t start);
    [[nodiscard]] bool make_loop(std::size_t start);
    void drop_marks_after(std::size_t end);
    void add_mark(std::uint32_t bundle);

    Trace items_;
    std::vector<Mark> marks_;
    std::vector<std::size_t> newest_marks_;  // By bundle.
};

/// Turns what a Machine issues into a trace, whose time is that at which accesses reach their
/// banks. So an access that takes longer than a load moves to a later bundle.
class Recorder {
public:
    /// A load reaches its bank four cycles after it is issued, and an event shows at once. With
    /// `shifts_events`, an event therefore moves to an earlier bundle.
    Recorder(Isa isa, bool shifts_events)
        : event_lead_(shifts_events ? kLoadStages : 0), shows_late_(isa == Isa::aie) {}

    /// Returns false if more accesses fall into one cycle than a core has ports.
    [[nodiscard]] bool add(const Issue& issue, bool with_lock);
    void pause(std::uint32_t bundle, std::uint64_t cycles);

    [[nodiscard]] std::size_t size() const { return folder_.size(); }
    /// All that was added since the last call. Accesses that are still on their way stay for the
    /// next.
    [[nodiscard]] Trace take();
    /// Ends a stretch after the newest bundle, of which there must be one since the last cut.
    void cut();
    /// Those that were cut; what follows the last cut is dropped.
    [[nodiscard]] std::vector<Trace> take_stretches();

private:
    // On the first generation, the vendor's simulator shows a stall so many bundles after the
    // access or the acquire that has caused it.
    static constexpr unsigned kBankStallLag = 3;
    static constexpr unsigned kLockStallLag = 5;
    static constexpr unsigned kLoadStages = 4;
    static constexpr std::size_t kWindow = 16;

    struct Slot {
        TraceItem bundle;
        std::optional<LockOperation> lock;
        StreamWords stream_words{};
        bool ends_pass = false;
        bool ends_stretch = false;
        std::vector<MemoryAccess> accesses;
    };

    void flush(std::uint64_t up_to);

    std::uint64_t event_lead_;
    bool shows_late_;
    std::vector<Trace> stretches_;
    std::uint64_t added_ = 0;
    std::uint64_t flushed_ = 0;
    std::array<Slot, kWindow> slots_;
    TraceFolder folder_;
};

}  // namespace aiestall::assembly
