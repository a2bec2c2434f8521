#pragma once

#include <set>

#include "sim/kernel/assembly/code.h"
#include "sim/kernel/assembly/machine/value.h"

namespace aiestall::assembly {

/// One memory that code can point into.
struct Area {
    enum class Kind : std::uint8_t {
        argument,
        stack,
        data,      ///< A linked ELF's constants and variables.
        buffer,    ///< One of the design's, which the code names by its symbol.
        unplaced,  ///< Data that is not linked yet, so that its bank is unknown.
    };

    Kind kind = Kind::argument;
    std::string name;
    std::uint32_t address = 0;
    Bytes bytes = 0;          ///< 0 if that is not known.
    bool is_tracked = false;  ///< Nothing but this core writes it, so what it stores can be known.
    std::map<std::uint32_t, std::uint32_t> words;  ///< Those that are known at first, by offset.

    auto operator<=>(const Area&) const = default;
};

/// A word of a Code's data: the section's name, and the offset.
using DataWord = std::pair<std::string, std::uint32_t>;
/// The words that have been written, with their values where those are known.
using Variables = std::map<DataWord, std::optional<std::uint32_t>>;

/// What is known of the contents of memory.
class DataMemory {
public:
    /// It starts with an area for each section of `code`, in their order.
    explicit DataMemory(const Code& code);

    AreaId add(Area area);
    /// Before the first access: what the ELF holds no bytes for is 0, as it is once it is loaded.
    void clear_bss() { is_bss_cleared_ = true; }
    /// Before the first access.
    [[nodiscard]] Area& area(AreaId id) { return areas_[id - 1]; }
    [[nodiscard]] const std::vector<Area>& areas() const { return areas_; }
    /// The area that holds the address; 0 if none does.
    [[nodiscard]] AreaId area_at(std::uint32_t address) const;

    [[nodiscard]] Value load(AreaId id, std::int32_t offset, unsigned bytes, bool is_signed);
    void store(AreaId id, std::int32_t offset, unsigned bytes, const Value& value);
    /// From `offset` on, nothing is known any more.
    void forget(AreaId id, std::uint32_t offset = 0);
    /// What other code has left in them.
    void assign(const Variables& variables, bool counts_as_written);
    /// For code that was not run here, which may have written any variable.
    void forget_variables();
    /// For a store whose place on the stack is not known. It is taken to stay inside its array, and
    /// so to spare the words that were stored by their distance from `sp`.
    void forget_arrays(AreaId stack);
    void note_spill(std::int32_t offset);

    /// The words of tracked memory that have been used, each area's from its start.
    [[nodiscard]] std::vector<std::vector<Value>>& words() { return words_; }
    /// Of the Code's own data: what was read while it still had its first value, and what was
    /// written.
    [[nodiscard]] std::map<DataWord, Value> data_read() const { return marked(kRead); }
    [[nodiscard]] std::map<DataWord, Value> data_written() const { return marked(kWritten); }

private:
    static constexpr std::uint8_t kRead = 1;
    static constexpr std::uint8_t kWritten = 2;

    /// None if it is not tracked.
    [[nodiscard]] Value* word_at(AreaId id, std::int32_t offset);
    [[nodiscard]] Value first_value(AreaId id, std::uint32_t offset) const;
    [[nodiscard]] std::map<DataWord, Value> marked(std::uint8_t mark) const;

    const Code& code_;
    std::vector<Area> areas_;
    std::vector<std::vector<Value>> words_;
    std::vector<std::vector<std::uint8_t>> marks_;  // For each word of each section.
    std::vector<bool> spills_;                      // For each word of the stack.
    bool is_bss_cleared_ = false;
};

}  // namespace aiestall::assembly
