#pragma once

#include "sim/kernel/assembly/code.h"

// The two readers of what Peano (llvm-aie) compiles. Each throws a located error for a file that is
// cut, foreign or for the first generation. `wanted` is the device's generation, if one is chosen.
namespace aiestall::assembly {

[[nodiscard]] inline bool is_elf(std::string_view bytes) {
    return bytes.starts_with("\177ELF") || bytes.starts_with("!<arch>\n");
}

/// A core's linked ELF, an object, or an archive of objects.
[[nodiscard]] Code read_elf(std::string bytes, const Location& file, std::optional<Isa> wanted);

/// The output of `llvm-objdump -dr`, the compiler's assembly, or assembly written by hand.
[[nodiscard]] Code read_peano_text(std::string_view text, const Location& file,
                                   std::optional<Isa> wanted);

/// As `need_generation`, but it refuses the first one.
void need_later_generation(Isa found, std::optional<Isa> wanted, const Location& where);

}  // namespace aiestall::assembly
