#include "sim/input/common/placement_overlay.h"

#include <fmt/ranges.h>

#include "sim/support/json_writer.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

std::string place_text(const RequestedPlace& place, bool with_tile) {
    std::vector<std::string> members;
    if (place.tile && with_tile) members.push_back("tile: " + tile_value(*place.tile));
    if (place.bank) members.push_back(fmt::format("bank: {}", *place.bank));
    if (place.address) members.push_back(fmt::format("address: {:#x}", *place.address));
    return fmt::format("{{{}}}", fmt::join(members, ", "));
}

/// A path is a section, a name and, if it has a second dot, a key. Places are left to the caller.
std::string sections_of(const std::vector<Setting>& settings) {
    std::map<std::string, std::vector<std::pair<std::string, std::vector<std::string>>>> sections;
    for (const auto& [path, value] : settings) {
        const std::size_t first = path.find('.');
        const std::size_t last = path.rfind('.');
        if (path.starts_with("place.")) continue;
        auto& entries = sections[path.substr(0, first)];
        const std::string name =
            path.substr(first + 1, last == first ? path.size() : last - first - 1);
        if (entries.empty() || entries.back().first != name)
            entries.emplace_back(name, std::vector<std::string>());
        entries.back().second.push_back(last == first ? value
                                                      : path.substr(last + 1) + ": " + value);
    }
    std::string text;
    for (const auto& [section, entries] : sections) {
        text += section + ":\n";
        for (const auto& [name, members] : entries) {
            const bool is_map = members.front().find(": ") != std::string::npos;
            text += fmt::format(
                "  {}: {}\n", json_string(name),
                is_map ? fmt::format("{{{}}}", fmt::join(members, ", ")) : members.front());
        }
    }
    return text;
}

}  // namespace

Setting place_setting(const edit::Place& place, bool with_tiles) {
    std::vector<std::string> texts;
    texts.reserve(place.places.size());
    for (const RequestedPlace& one : place.places) texts.push_back(place_text(one, with_tiles));
    return {"place." + place.memory, texts.empty() ? "null"
                                     : texts.size() == 1
                                         ? texts.front()
                                         : fmt::format("[{}]", fmt::join(texts, ", "))};
}

std::string placement_overlay(const Image& image, const std::vector<Setting>& floorplan) {
    std::string text = "# A placement found by aiestall. Use it with --with.\n" +
                       sections_of(floorplan) + "place:\n";
    for (const BufferSet& set : image.sets) {
        const bool is_shared = set.kind == BufferSet::Kind::shared &&
                               !image.labels[set.names.front().label].is_explicit;
        if (!set.is_movable() && !is_shared) continue;
        std::vector<std::string> spots;
        for (const BufferId id : set.buffers)
            spots.push_back(
                place_text({.tile = image.buffers[id].tile, .address = image.buffers[id].address},
                           !is_shared));
        for (const SetName& name : set.names)
            text += fmt::format("  {}: [{}]\n", json_string(image.name(name.label)),
                                fmt::join(spots, ", "));
    }
    return text;
}

}  // namespace aiestall
