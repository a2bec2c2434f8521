#pragma once

#include <map>

#include "sim/kernel/language/bundling.h"

namespace aiestall {

/// Turns a program's items, given in order, into a function's code. Faults are located errors.
class ProgramBuilder {
public:
    ProgramBuilder(Function& function, const Device& device)
        : function_(function), device_(device) {}

    /// Call before each item, with something that identifies it. An item that an unrolled loop
    /// gives again keeps its position, and so its PC.
    void visit(const void* item);

    void add_bundle(const Bundle& bundle, const Location& where);
    /// One pass, packed by the scheduler and padded to `cycles`.
    void add_schedule(const std::vector<Operation>& ops, std::optional<std::uint64_t> cycles,
                      const Location& where);

    // Each of these opens a block that `close` ends.
    void open_loop(std::uint64_t passes, const Location& where);
    /// The caller gives the body once for each pass.
    void open_unrolled(std::uint64_t passes, const Location& where);
    void open_every(std::uint64_t calls, const Location& where);
    void close();

    /// Turns the unrolled loop whose first pass was just given into a counted one.
    void reroll();

private:
    struct Block {
        enum class Kind : std::uint8_t { body, loop, unrolled, every };

        Kind kind = Kind::body;
        std::uint64_t count = 1;
        Location where;
        std::size_t start = 0;
        Wide most_cycles = 0;
        bool always_takes_time = false;
        Wide timeless_steps = 0;

        [[nodiscard]] bool repeats() const { return kind != Kind::every && count > 1; }
    };

    void open(Block::Kind kind, std::uint64_t count, const Location& where);
    void add_packed(const Bundle& bundle, const Location& where);
    void add_idle(std::uint64_t cycles, bool vector_work, const Location& where);
    void emit(Instruction instruction, std::uint64_t cycles);
    void absorb(const Block& block);

    Function& function_;
    const Device& device_;
    std::vector<Block> blocks_{1};
    std::map<const void*, std::uint64_t> positions_;
    std::uint64_t position_ = 0;
    std::uint64_t next_new_position_ = 0;
    std::size_t items_ = 0;
    bool past_a_loop_ = false;
};

}  // namespace aiestall
