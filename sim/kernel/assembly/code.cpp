#include "sim/kernel/assembly/code.h"

#include <fmt/format.h>

#include <algorithm>
#include "sim/support/diagnostics.h"

namespace aiestall::assembly {

std::string_view name_of(Isa isa) {
    return isa == Isa::aie ? "AIE1" : isa == Isa::aie2 ? "AIE2" : "AIE2P";
}

std::string_view usual_device(Isa isa) {
    return isa == Isa::aie ? "vck190" : isa == Isa::aie2 ? "npu1" : "npu2";
}

Isa isa_of(const Device& device) {
    if (device.lock_kind == LockKind::binary) return Isa::aie;
    return device.vector_bytes > 32 ? Isa::aie2p : Isa::aie2;
}

std::uint32_t Code::bundle_at(std::uint32_t address) const {
    const auto found = std::ranges::lower_bound(bundles, address, {}, &Bundle::address);
    if (found == bundles.end() || found->address != address) return kNoBundle;
    return static_cast<std::uint32_t>(found - bundles.begin());
}

const Section* Code::undefined_at(std::uint32_t address) const {
    const auto found = std::ranges::find(sections, address, &Section::address);
    return found != sections.end() && found->kind == Section::Kind::undefined ? &*found : nullptr;
}

Location Code::where(std::uint32_t bundle) const {
    const int line = bundles[bundle].line;
    return {file.file, line, line > 0 ? 1 : 0};
}

Location Code::source_of(std::uint32_t bundle) const {
    return bundles[bundle].source.file ? bundles[bundle].source : where(bundle);
}

std::string Code::pc_text(std::uint32_t bundle) const {
    return fmt::format(fmt::runtime(is_chess_listing ? "{}" : "{:#x}"), bundles[bundle].pc);
}

std::string Code::function_of(std::uint32_t bundle) const {
    const auto after = function_names.upper_bound(bundle);
    return after == function_names.begin() ? "" : std::prev(after)->second;
}

std::string Code::offset_name(std::uint32_t bundle) const {
    const auto after = function_names.upper_bound(bundle);
    if (after == function_names.begin()) return fmt::format("{:#x}", bundles[bundle].pc);
    const auto& [first, name] = *std::prev(after);
    return fmt::format("{}+{:#x}", name, bundles[bundle].address - bundles[first].address);
}

std::string Code::place_of(std::uint32_t bundle) const {
    return fmt::format("PC {} in '{}'", pc_text(bundle), function_of(bundle));
}

void need_generation(Isa found, std::optional<Isa> wanted, const Location& where) {
    if (!wanted || found == *wanted) return;
    throw InputError(where,
                     fmt::format("this is code for {}, but the device's cores are {}",
                                 name_of(found), name_of(*wanted)),
                     fmt::format("compile it for the device, or choose {} with --set device=NAME",
                                 usual_device(found)));
}

}  // namespace aiestall::assembly
