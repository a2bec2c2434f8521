#pragma once

#include "sim/kernel/assembly/linker.h"
#include "sim/support/scope.h"

namespace aiestall::assembly {

struct ParsedBundle {
    Bundle bundle;  ///< Without its place.
    /// The operations whose constant is a symbol, by their index.
    std::vector<std::pair<std::size_t, SymbolUse>> symbols;
    /// The one jump or `movxm`, which a relocation of the bundle would be for.
    std::optional<std::size_t> relocatable;
};

/// What a bundle in Peano's spelling does to scalars, pointers and memory. An operation that cannot
/// be read leaves a `fault`, which matters only if the bundle is reached. `constants` are those of
/// `.set`.
[[nodiscard]] ParsedBundle parse_peano_bundle(std::string_view text, Isa isa,
                                              const Scope& constants);

/// The generation that alone has one of the bundle's operations or registers, if any does.
[[nodiscard]] std::optional<Isa> generation_of(std::string_view bundle);

/// `name`, `name+8` or `"name"-4`.
[[nodiscard]] SymbolUse parse_symbol_use(std::string_view text);

}  // namespace aiestall::assembly
