#include "sim/formats/vitis/profile.h"

#include <boost/property_tree/xml_parser.hpp>
#include <cstdio>
#include <sstream>

#include "sim/formats/text_file.h"
#include "sim/kernel/assembly/machine/iterations.h"

namespace aiestall {

namespace {

constexpr const char* kProfileHint = "is the file whole, and as aiesimulator wrote it?";

// The XML parser calls itself for each level.
std::string read_shallow_xml(const std::filesystem::path& path) {
    std::string text = read_text_file(path, {}, limits::kYamlBytes);
    std::size_t depth = 0;
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
        const std::string_view pair = std::string_view(text).substr(at, 2);
        if (pair == "</" || pair == "/>") {
            depth -= std::min<std::size_t>(depth, 1);
        } else if (pair[0] == '<' && pair != "<!" && pair != "<?" && ++depth > limits::kNesting) {
            throw InputError(Location::of_file(path.string()),
                             fmt::format("elements nest more than {} deep", limits::kNesting),
                             kProfileHint);
        }
    }
    return text;
}

}  // namespace

CoreProfile read_core_profile(const std::filesystem::path& path) {
    namespace xml = boost::property_tree;
    const Location file = Location::of_file(path.string());
    CoreProfile profile{file};
    try {
        std::istringstream text(read_shallow_xml(path));
        xml::ptree root;
        xml::read_xml(text, root, xml::xml_parser::trim_whitespace);
        // Callers and callees reuse the tags, so only direct children count.
        for (const auto& [tag, function] : root.get_child("profile")) {
            const auto calls = tag == "function" ? function.get<std::int64_t>("calls") : 0;
            if (calls <= 0) continue;
            // Vitis 2021.1 counts no instructions.
            const auto count = function.get<std::int64_t>(
                "function_and_descendants_instruction_count.instruction_count",
                function.get<std::int64_t>("function_instruction_count.instruction_count", 0));
            const auto cycles = function.get<std::int64_t>(
                "function_and_descendants_time.total_cycle_count", count);
            profile.functions[function.get<std::string>("function_name")] = {
                static_cast<std::uint64_t>(calls),
                static_cast<std::uint64_t>(std::max<std::int64_t>(count, 0)),
                static_cast<std::uint64_t>(std::max<std::int64_t>(cycles, 1))};
        }
    } catch (const xml::xml_parser_error& fault) {
        throw InputError({file.file, static_cast<int>(fault.line()), 1},
                         "this is not valid XML: " + fault.message(), kProfileHint);
    } catch (const xml::ptree_error& fault) {
        throw InputError({file.file, 1, 1},
                         fmt::format("this is not a function profile: {}", fault.what()),
                         kProfileHint);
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
