#include "sim/input/graph/vitis/profile.h"

#include <cstdio>

#include "sim/input/code/profile_xml.h"
#include "sim/kernel/assembly/machine/iterations.h"
#include "sim/support/text_file.h"

namespace aiestall {

CoreProfile read_core_profile(const std::filesystem::path& path) {
    CoreProfile profile{Location::of_file(path.string())};
    const std::string text = read_text_file(path, {}, limits::kCodeBytes);
    const ProfileXml xml(text, profile.file);
    // Callers and callees reuse the tags, so only direct children count.
    for (const pugi::xml_node function : xml.root().children("function")) {
        const std::uint64_t calls = xml.count(function, "calls");
        if (calls == 0) continue;
        // Vitis 2021.1 counts no instructions.
        const std::uint64_t bundles =
            xml.count(function, "function_and_descendants_instruction_count/instruction_count",
                      xml.count(function, "function_instruction_count/instruction_count", 0));
        const std::uint64_t cycles =
            xml.count(function, "function_and_descendants_time/total_cycle_count", bundles);
        profile.functions[function.child_value("function_name")] = {
            calls, bundles, std::max<std::uint64_t>(cycles, 1)};
    }
    return profile;
}

void read_profile(const std::filesystem::path& path, Profiles& profiles) {
    Tile core;
    if (std::sscanf(path.filename().c_str(), "profile_funct_%4d_%4d", &core.column, &core.row) != 2)
        throw InputError(Location::of_file(path.string()), "its name gives no tile", kProfileHint);
    profiles[core] = read_core_profile(path);
}

std::optional<ProfiledCalls> profiled_calls(const Profiles& profiles, Tile core,
                                            const std::string& function) {
    const auto profile = profiles.find(core);
    if (profile == profiles.end()) return {};
    const std::map<std::string, ProfiledCalls>& functions = profile->second.functions;
    if (const auto exact = functions.find(function); exact != functions.end()) return exact->second;
    for (const auto& [name, calls] : functions) {
        if (assembly::bare_name(name) == assembly::bare_name(function)) return calls;
    }
    return {};
}

}  // namespace aiestall
