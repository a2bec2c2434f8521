#include "sim/input/graph/vitis/report/linked_entry.h"

#include <algorithm>

#include "sim/kernel/assembly/core_view.h"
#include "sim/support/draft.h"

namespace aiestall {
namespace {

using namespace draft;
/// A writer that shares its reader's buffers starts after that one's margin.
std::int64_t margin_before(const ReportIndex::Port& port,
                           const std::vector<ReportedConnection>& connections) {
    for (const ReportedConnection& net : connections) {
        if (net.from == &port && !net.to->buffers().empty() &&
            spot_of(net.to->buffers().front()) == spot_of(port.buffers().front()))
            return optional_integer(net.to->node, "margin");
    }
    return 0;
}

}  // namespace

Node linked_entry(const ReportIndex::Block& kernel, const Node& system, const ReportIndex& index,
                  const std::vector<ReportedConnection>& connections, const BuildExtras& extras) {
    const Location& where = kernel.mapping->where;
    const assembly::CoreView view(
        index.is_first_generation ? assembly::Isa::aie : assembly::Isa::aie2, kernel.core());
    const auto address_of = [&](const Node& piece, std::int64_t offset) {
        const std::optional<std::uint32_t> start = view.address_of(tile_at(piece), 0);
        if (!start)
            throw InputError(piece.where,
                             fmt::format("this memory is out of the reach of '{}'", kernel.name),
                             "is the file as Vitis wrote it?");
        return hex(*start + integer_at(piece, "offset") + offset, piece.where);
    };
    const auto path = [&](const std::filesystem::path& file) {
        return text(std::filesystem::absolute(file).lexically_normal().string(), where);
    };
    Node entry = map({{"listing", path(extras.listings.at(kernel.core()))}}, where);
    if (const auto profile = extras.instruction_profiles.find(kernel.core());
        profile != extras.instruction_profiles.end())
        add(entry, "profile", path(profile->second));
    add(entry, "system", address_of(system, 0));
    for (const std::string& id : kernel.ports) {
        const ReportIndex::Port& port = index.ports.at(id);
        if (const Node* channel = member(member(port.mapping, "streamInfo"), "channel");
            channel != nullptr && port.design_kind() == "stream")
            add(section(entry, "streams"), port.name, *channel);
        if (!port.is_modelled() || port.buffers().empty()) continue;
        Node halves = list({}, port.mapping->where);
        Node locks = halves;
        for (const Node& half : port.buffers()) {
            halves.children.push_back(address_of(half, margin_before(port, connections)));
            for (const Node& lock : rows_of(&half, "lock")) {
                const Node number_in_view =
                    number(*view.lock_id_of(tile_at(half), 0) + integer(lock), lock.where);
                if (std::ranges::count(locks.children, number_in_view.text, &Node::text) == 0)
                    locks.children.push_back(number_in_view);
            }
        }
        add(section(entry, "buffers"), port.name, std::move(halves));
        if (!locks.children.empty()) add(section(entry, "locks"), port.name, std::move(locks));
    }
    return entry;
}

}  // namespace aiestall
