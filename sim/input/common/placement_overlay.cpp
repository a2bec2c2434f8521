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

std::string placement_overlay(const Image& image) {
    std::string text = "# A placement found by aiestall. Use it with --with.\nplace:\n";
    for (const BufferSet& set : image.sets) {
        if (!set.is_movable()) continue;
        std::vector<std::string> spots;
        for (const BufferId id : set.buffers)
            spots.push_back(place_text(
                {.tile = image.buffers[id].tile, .address = image.buffers[id].address}, true));
        for (const SetName& name : set.names)
            text += fmt::format("  {}: [{}]\n", json_string(image.name(name.label)),
                                fmt::join(spots, ", "));
    }
    return text;
}

}  // namespace aiestall
