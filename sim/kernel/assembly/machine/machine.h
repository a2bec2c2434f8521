#pragma once

#include <array>
#include <span>

#include "sim/kernel/assembly/machine/data_branches.h"
#include "sim/kernel/assembly/machine/data_memory.h"

namespace aiestall::assembly {

struct MemoryAccess {
    AreaId area = 0;  ///< 0 if not even that is known.
    bool has_address = false;
    std::uint8_t unit = 0;
    std::uint8_t bytes = 0;
    std::uint8_t delay = 0;
    std::int32_t offset = 0;
};

struct LockOperation {
    bool acquires = false;
    unsigned id = 0;  ///< As the core numbers the locks in its reach.
    int value = 0;

    auto operator<=>(const LockOperation&) const = default;
};

/// Those that a core writes to are the odd ones. Only the first generation has second streams.
enum class StreamEndKind : std::uint8_t {
    cascade_in,
    cascade_out,
    stream_in,
    stream_out,
    second_stream_in,
    second_stream_out
};
inline constexpr unsigned kStreamEndKinds = 6;

[[nodiscard]] constexpr bool is_output(StreamEndKind kind) {
    return static_cast<unsigned>(kind) % 2 == 1;
}

[[nodiscard]] constexpr bool is_cascade(StreamEndKind kind) {
    return kind <= StreamEndKind::cascade_out;
}
/// Which of the core's two streams it is; 0 for a cascade.
[[nodiscard]] constexpr unsigned stream_number(StreamEndKind kind) {
    return kind >= StreamEndKind::second_stream_in ? 1 : 0;
}
/// The words that a bundle moves, by StreamEndKind. A cascade's transfer counts as one.
using StreamWords = std::array<std::uint8_t, kStreamEndKinds>;

/// What one bundle did that the rest of the chip can see.
struct Issue {
    struct LoopEnd {
        std::uint32_t first_bundle = 0;
        bool repeats = false;
        bool is_hardware = false;
    };

    std::uint32_t bundle = 0;
    StreamWords stream_words{};
    std::uint8_t events = 0;  ///< A bit for `event #0`, and one for `event #1`.
    bool is_done = false;
    bool has_jumped = false;
    std::optional<LockOperation> lock;
    std::optional<LoopEnd> loop_end;
    std::vector<MemoryAccess> accesses;
};

/// The scalar and pointer side of a core. It runs a bundle a cycle, and never stalls. All of a
/// bundle's operations read before any writes, and nothing interlocks: until a result arrives its
/// register keeps the old value, and compiled code relies on that.
class Machine {
public:
    /// Where a function returns to if nobody called it.
    static constexpr std::uint32_t kOutside = 0xFFFF0;

    /// Both must outlive it.
    Machine(const Code& code, const Settlements& settlements);

    void go_to(std::uint32_t bundle) { next_ = bundle; }
    /// The next bundle; none if the last jump has left the code, for `target`.
    [[nodiscard]] std::uint32_t next() const { return next_; }
    [[nodiscard]] const Value& target() const { return target_; }

    /// Throws a located error for code that cannot run.
    const Issue& step();

    /// Lets every result arrive.
    void settle();
    /// Goes on after a function that was not run here, which has changed what a function may.
    void return_from_call(const Value& result);

    [[nodiscard]] const Value& operator[](Register id) const { return registers_[id]; }
    /// At once.
    void set(Register id, const Value& value);
    /// As the host writes a word of a graph's `sync_buffer`. Other code has none, and is left
    /// alone.
    void set_sync_word(std::uint32_t word, std::uint32_t value);
    [[nodiscard]] DataMemory& memory() { return memory_; }
    [[nodiscard]] DataBranches& branches() { return branches_; }
    [[nodiscard]] Horizons& horizons() { return horizons_; }
    /// The area that a pointer is in, and its offset there.
    [[nodiscard]] std::pair<AreaId, std::int32_t> locate(const Value& pointer);

    /// Every value that it holds, and where each is. Two states can be compared, value by value, if
    /// their `layout` is the same.
    struct State {
        std::vector<Value*> values;
        std::vector<std::int64_t> layout;
    };
    [[nodiscard]] State state();

    [[noreturn]] void fail(const std::string& problem, const std::string& hint) const;

private:
    struct Write {
        Register id = reg::untracked;
        Value value;
    };
    struct Store {
        std::uint64_t due = 0;
        MemoryAccess access;
        Register source = reg::untracked;  ///< If `value` is read only when it is due.
        Value value;
    };
    struct Jump {
        unsigned slots_left = 0;  ///< 0 if none is under way.
        bool is_taken = false;
        Value target;
        std::uint32_t loop_start = Code::kNoBundle;
    };
    static constexpr unsigned kLongestLatency = 16;

    /// `by_generator` says that an address generator has worked out the value.
    void write(Register id, Value value, unsigned latency = 1, bool by_generator = false);
    /// Linked code names its data by number. Such a number gets its area, so that an unknown offset
    /// from it stays there.
    [[nodiscard]] Value constant_of(const Operation& op) const;
    [[nodiscard]] Value cycled(const Operation& op, const Value& pointer);
    void execute(const Operation& op);
    void execute_compound(const Operation& op);
    void begin_jump(const Operation& op);
    void use_port(const Operation& op);
    void use_lock(const Operation& op);
    void access_memory(const Operation& op);
    void access_through_fifo(const Operation& op);
    MemoryAccess add_access(const Operation& op, const Value& address);
    [[nodiscard]] Value sum(const Value& a, const Value& b);
    /// `pointer` after the operation's modifier.
    [[nodiscard]] Value advanced(const Operation& op, const Value& pointer);
    void retire();
    void finish_store(const Store& store);
    void choose_next();
    void end_hardware_pass();

    const Code& code_;
    DataMemory memory_;
    DataBranches branches_;
    Horizons horizons_;
    std::array<Value, reg::untracked + 1> registers_{};
    std::array<std::vector<Write>, kLongestLatency> arrivals_;  // By cycle, round and round.
    std::vector<Store> stores_;
    Jump jump_;
    Value target_;
    std::uint32_t next_ = 0;
    std::uint64_t cycle_ = 0;
    Issue issue_;
};

}  // namespace aiestall::assembly
