#include "sim/input/common/placement_overlay.h"

#include <fmt/ranges.h>

#include <span>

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

/// The keys of an overlay, in the order in which they were first set.
struct Branch {
    std::string key;
    std::string value;
    std::vector<Branch> members;

    void set(std::span<const std::string> keys, const std::string& text) {
        if (keys.empty()) {
            value = text;
            return;
        }
        const auto known = std::ranges::find(members, keys.front(), &Branch::key);
        (known != members.end() ? *known : members.emplace_back(Branch{keys.front()}))
            .set(keys.subspan(1), text);
    }
    [[nodiscard]] std::string on_one_line() const {
        std::vector<std::string> texts;
        texts.reserve(members.size());
        for (const Branch& member : members) {
            const bool is_name = !member.members.empty() && key == "ports";
            texts.push_back((is_name ? json_string(member.key) : member.key) + ": " +
                            member.on_one_line());
        }
        return members.empty() ? value : fmt::format("{{{}}}", fmt::join(texts, ", "));
    }
};

/// A path is a section, a name that may hold dots and, but for a place, the keys after it.
std::vector<std::string> keys_of(const std::string& path) {
    const std::size_t first = path.find('.');
    const std::size_t last = path.rfind('.');
    if (first == std::string::npos) return {path};
    if (first == last || path.starts_with("place."))
        return {path.substr(0, first), path.substr(first + 1)};
    const auto part = [&](std::size_t dot, std::size_t end) {
        return path.substr(dot + 1, end - dot - 1);
    };
    constexpr std::string_view kPorts = ".ports.";
    const std::size_t ports = path.rfind(kPorts);
    if (ports == std::string::npos || ports + kPorts.size() > last)
        return {path.substr(0, first), part(first, last), path.substr(last + 1)};
    return {path.substr(0, first), part(first, ports), "ports",
            part(ports + kPorts.size() - 1, last), path.substr(last + 1)};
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

std::string overlay_of(const std::vector<Setting>& settings) {
    Branch root;
    for (const auto& [path, value] : settings) root.set(keys_of(path), value);
    std::string text;
    for (const Branch& section : root.members) {
        text += section.key + (section.members.empty() ? ": " + section.value : ":") + '\n';
        for (const Branch& entry : section.members)
            text += fmt::format("  {}: {}\n", json_string(entry.key), entry.on_one_line());
    }
    return text;
}

std::string placement_overlay(const Image& image, const std::vector<Setting>& floorplan) {
    std::vector<Setting> tiles = floorplan;
    std::erase_if(tiles, [](const Setting& one) { return one.path.starts_with("place."); });
    std::string text =
        "# A placement found by aiestall. Use it with --with.\n" + overlay_of(tiles) + "place:\n";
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
