#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/device.h"
#include "models/base/location.h"

// Compiled code as the abstract machine sees it, whichever reader it came from. Only the scalar and
// pointer side of an operation is kept.
namespace aiestall::assembly {

enum class Isa : std::uint8_t { aie, aie2, aie2p };

[[nodiscard]] std::string_view name_of(Isa isa);
/// The bundled device that stands for the generation.
[[nodiscard]] std::string_view usual_device(Isa isa);
[[nodiscard]] Isa isa_of(const Device& device);

using Register = std::uint8_t;

namespace reg {

// The first of each register file.
inline constexpr Register r = 0;
inline constexpr Register spare = 32;  ///< 24 that hold other things, or any spilled scalar.
inline constexpr Register p = 56;
inline constexpr Register m = 64;
inline constexpr Register dn = 72;
inline constexpr Register dj = 80;
inline constexpr Register dc = 88;

inline constexpr Register sp = 96;
inline constexpr Register lr = 97;
inline constexpr Register ls = 98;
inline constexpr Register le = 99;
inline constexpr Register lc = 100;
inline constexpr Register carry = 101;
inline constexpr Register cascade_in_enabled = 102;
inline constexpr Register cascade_out_enabled = 103;
// The first generation has the base and the size of cyclic addressing in place of `dj` and `dn`.
inline constexpr Register cb = dj;
inline constexpr Register cs = dn;
/// There, some readers see a change a cycle late: a move or a store that of an address generator
/// to a pointer, and an address generator any to `cb` or `cs`. They read a twin of the register.
inline constexpr Register twins = 104;
inline constexpr Register kCount = twins + 25;

/// As a source, the operation's `constant`.
inline constexpr Register constant = kCount;
/// Any register that is not tracked, such as a vector. It reads as unknown.
inline constexpr Register untracked = kCount + 1;

/// Those of the address generators have 20 bits.
[[nodiscard]] constexpr bool is_narrow(Register id) { return id >= p && id < lc; }
[[nodiscard]] constexpr bool is_pointer(Register id) { return (id >= p && id < m) || id == sp; }
[[nodiscard]] constexpr bool is_cyclic(Register id) { return id >= cs && id < dc; }
[[nodiscard]] constexpr Register twin_of(Register id) {
    return static_cast<Register>(twins + (id == sp ? 8 : id < m ? id - p : 9 + id - cs));
}

}  // namespace reg

enum class Opcode : std::uint8_t {
    // `result` is worked out from `a` and `b`.
    move,
    add,
    add_with_carry,
    subtract,
    subtract_with_borrow,
    multiply,
    bit_and,
    bit_or,
    bit_xor,
    shift_logical,  ///< To the left; a negative count shifts right.
    shift_arithmetic,
    equal,
    not_equal,
    less,
    less_unsigned,
    at_least,
    at_least_unsigned,
    absolute,
    leading_zeros,
    leading_bits,
    count_ones,
    sign_extend,  ///< From `b` bits.
    zero_extend,
    // The same, and from `c` too.
    multiply_add,
    multiply_subtract,
    select_if_zero,  ///< `a` if `c` is 0, and otherwise `b`.
    insert_top,      ///< `a`, with `b` as its twelve highest bits.
    divide_step,     ///< Also changes `c`.
    // These use `access`. A store's data is `b`.
    load,
    store,
    advance,  ///< Only moves the pointer.
    // These go to `b` after the delay slots; the conditions are on `a`.
    jump,
    jump_if_zero,
    jump_unless_zero,
    count_down,  ///< `jump_unless_zero`, which also leaves `a` - 1 in `result`.
    call,
    return_to,
    // Lock `a` with the value `b`, unless `c` is 0.
    acquire,
    release,
    // Of `access.bytes`, or else a word. A core's second stream is meant if `a` is not 0.
    get_stream,
    put_stream,
    get_cascade,
    put_cascade,
    event,  ///< Its number is `constant`.
    done,
    unreadable,  ///< The bundle's `fault` says why.
};

/// How an operation addresses memory. The offset or the step is its `a`.
struct Addressing {
    enum class Mode : std::uint8_t {
        offset,
        post_increment,
        two_dimensions,
        three_dimensions,
        cyclic,
        by_data,  ///< The address, or the pointer's next value, depends on vector data.
    };
    /// AIE2P moves unaligned data through FIFOs; the operation's `c` counts the bytes in one.
    enum class Fifo : std::uint8_t { none, fill, pop, push, flush };

    Register pointer = reg::untracked;
    Mode mode = Mode::offset;
    std::uint8_t group = 0;  ///< The N of `mN`, `dnN`, `djN` and `dcN`, or of `cbN` and `csN`.
    Fifo fifo = Fifo::none;
    std::uint8_t fifo_bytes = 0;  ///< What a pop or a push moves.
    std::uint8_t bytes = 0;       ///< 0 if it goes to the processor bus, and so to no bank.
    std::uint8_t unit = 0;
    std::uint8_t delay = 0;  ///< Reaches the bank so many cycles after a load of its bundle would.
    bool is_signed = false;

    bool operator==(const Addressing&) const = default;
};

struct Operation {
    Opcode code = Opcode::move;
    Register result = reg::untracked;
    Register a = reg::untracked;
    Register b = reg::untracked;
    Register c = reg::untracked;
    std::uint8_t latency = 1;  ///< Until then, `result` keeps its old value.
    bool sets_carry = false;
    bool never_waits = false;  ///< On a stream.
    Addressing access;
    std::int32_t constant = 0;
    /// If `constant` is an address in unlinked data: which of the sections, from 1.
    std::uint16_t section = 0;

    bool operator==(const Operation&) const = default;
};

/// One cycle's operations, without those that do nothing.
struct Bundle {
    std::uint32_t address = 0;  ///< What jumps go by. It is the PC, once the code is linked.
    std::uint32_t pc = 0;       ///< As a disassembler shows it.
    int line = 0;
    bool is_vector_work = false;
    bool ends_section = false;
    std::vector<Operation> operations;
    std::string text;
    std::string fault;
    Location source;  ///< In the user's C++, if a line map says so.
};

/// Memory that the code names by itself: its constants and variables, or a buffer of the design.
struct Section {
    enum class Kind : std::uint8_t {
        linked_data,
        unlinked_data,  ///< Its address is made up.
        symbol,         ///< Defined by the linker script, which gives no size.
        undefined,      ///< Likewise, but not linked yet.
    };

    std::string name;
    Kind kind = Kind::linked_data;
    std::uint32_t address = 0;
    Bytes bytes = 0;
    std::vector<std::uint8_t> contents;  ///< As far as they are known.

    bool operator==(const Section&) const = default;
};

/// The contents of one ELF or listing.
struct Code {
    static constexpr std::uint32_t kNoBundle = ~0U;

    Location file;
    Isa isa = Isa::aie2;
    bool is_linked = false;
    bool is_chess_listing = false;
    std::vector<Bundle> bundles;                                  ///< In order of address.
    std::map<std::string, std::uint32_t, std::less<>> functions;  ///< The first bundle of each.
    std::map<std::uint32_t, std::string> function_names;          ///< The reverse.
    std::vector<Section> sections;
    std::optional<std::uint32_t> stack_address;
    Bytes stack_bytes = 0;  ///< 0 if the file does not say.
    /// In a core of an ADF graph: the words by which the host ends it, and counts its iterations.
    std::optional<std::uint32_t> sync_address;

    [[nodiscard]] std::uint32_t bundle_at(std::uint32_t address) const;
    /// A symbol that the file uses but does not define, by the address that was made up for it.
    [[nodiscard]] const Section* undefined_at(std::uint32_t address) const;
    [[nodiscard]] Location where(std::uint32_t bundle) const;
    /// Its line in the C++ if that is known, and otherwise `where`.
    [[nodiscard]] Location source_of(std::uint32_t bundle) const;
    [[nodiscard]] std::string function_of(std::uint32_t bundle) const;
    /// `name+0x1c`, which stays the same wherever the function is linked.
    [[nodiscard]] std::string offset_name(std::uint32_t bundle) const;
    /// As its compiler's tools print it: in decimal for Chess, and otherwise as `0x1c0`.
    [[nodiscard]] std::string pc_text(std::uint32_t bundle) const;
    /// "PC 0x1c0 in 'name'".
    [[nodiscard]] std::string place_of(std::uint32_t bundle) const;
};

/// Throws unless code for `found`, as `where` shows it to be, can run on the device.
void need_generation(Isa found, std::optional<Isa> wanted, const Location& where);

}  // namespace aiestall::assembly
