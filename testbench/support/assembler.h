#pragma once

#include <map>

#include "sim/kernel/assembly/code.h"

// Makes ELFs of the tests' own kernels, as Peano would.
namespace aiestall::test {

/// Operations are spelled as the decoder spells them, and `#name` is a symbol's address.
[[nodiscard]] std::string encode_bundle(const std::string& text, assembly::Isa isa);

/// `source` has a label, a bundle, `.text`, `.data` or a `.word` on each line.
[[nodiscard]] std::string assemble_object(const std::string& source, assembly::Isa isa);

/// The same, linked. `symbols` are those of the linker script, and `.data` says where the data
/// goes.
[[nodiscard]] std::string link_elf(const std::string& source, assembly::Isa isa,
                                   const std::map<std::string, std::uint32_t>& symbols = {});

}  // namespace aiestall::test
