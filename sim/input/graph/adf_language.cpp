#include "sim/input/graph/adf_language.h"

#include <fmt/ranges.h>

#include "sim/input/common/placement_overlay.h"
#include "sim/input/graph/adf_lines.h"
#include "sim/input/graph/adf_names.h"
#include "sim/support/diagnostics.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

using Settings = std::vector<Setting>;

/// A number, or for branches that differ a map.
std::string depths_text(const edit::Depths& depths) {
    const Words first = depths.by_queue.front().second;
    if (std::ranges::all_of(depths.by_queue,
                            [&](const auto& branch) { return branch.second == first; }))
        return std::to_string(first);
    std::vector<std::string> members;
    for (const auto& [receiver, words] : depths.by_queue) {
        const bool is_plain = receiver.find_first_of(",:[]{}#&*!|>'\"%@`") == std::string::npos;
        members.push_back(is_plain ? fmt::format("{}: {}", receiver, words)
                                   : fmt::format("{:?}: {}", receiver, words));
    }
    return fmt::format("{{{}}}", fmt::join(members, ", "));
}

Settings port_settings(const edit::Port& port) {
    Settings settings;
    const auto add = [&](const char* key, std::string value) {
        settings.push_back({fmt::format("io.{}.{}", port.name, key), std::move(value)});
    };
    if (port.bits) add("bits", std::to_string(*port.bits));
    if (port.megahertz) add("mhz", fmt::format("{}", *port.megahertz));
    if (port.address) add("address", fmt::format("{:#x}", *port.address));
    if (port.controllers.size() == 1) add("memory", port.controllers.front());
    if (port.controllers.size() > 1)
        add("memory", fmt::format("[{}]", fmt::join(port.controllers, ", ")));
    if (port.column) add("column", std::to_string(*port.column));
    if (port.opens_column) {
        add("column", "null");
        add("channel", "null");
    }
    if (port.burst) add("burst", std::to_string(*port.burst));
    if (port.outstanding) add("outstanding", std::to_string(*port.outstanding));
    return settings;
}

std::string not_equal(const Image& image, const std::vector<BufferSetId>& sets) {
    const auto location = [&](BufferSetId id) {
        const BufferSet& set = image.sets[id];
        return fmt::format("{}({})", location_function(set.kind), set.names.front().adf);
    };
    if (sets.size() == 1) return location(sets.front()) + " = {bank(...), bank(...)}";
    std::vector<std::string> constraints;
    for (auto one = sets.begin(); one != sets.end(); ++one) {
        for (auto other = one + 1; other != sets.end(); ++other)
            constraints.push_back(
                fmt::format("not_equal({}, {})", location(*one), location(*other)));
    }
    return join(constraints);
}

std::string constraints_for(const Edits& edits) {
    std::vector<std::string> lines;
    for (const Edit& change : edits) {
        if (const auto* depths = std::get_if<edit::Depths>(&change)) {
            const auto& [receiver, words] = *std::ranges::max_element(
                depths->by_queue, {}, &std::pair<std::string, Words>::second);
            lines.push_back(fmt::format(
                "fifo_depth({}) = {}{}", depths->connection, words,
                depths->by_queue.size() > 1 ? " on the connection to " + receiver : ""));
        } else if (const auto* shared = std::get_if<edit::SharedBufferDepth>(&change)) {
            lines.push_back(fmt::format("num_buffers({}) = {}", shared->buffer, shared->depth));
        } else if (const auto* port = std::get_if<edit::Port>(&change);
                   port != nullptr && (port->bits || port->megahertz)) {
            std::vector<std::string> arguments;
            if (port->bits) arguments.push_back(fmt::format("plio_{}_bits", *port->bits));
            if (port->megahertz)
                arguments.push_back(fmt::format("a frequency of {} MHz", *port->megahertz));
            const std::string line = join(arguments) + " where the PLIO is created";
            if (std::ranges::count(lines, line) == 0) lines.push_back(line);
        } else if (const auto* move = std::get_if<edit::MoveKernel>(&change)) {
            lines.push_back(fmt::format("location<kernel>({}) = tile({}, {})", move->kernel,
                                        move->tile.column, move->tile.row));
        }
    }
    return join(lines);
}

class AdfLanguage final : public Language {
public:
    AdfLanguage() : Language({"Vitis", "docs/vitis.md", "net", "multicast", "edits.adf.h"}) {}

    Settings settings(const Edit& change) const override {
        return std::visit(
            Overloaded{
                [](const edit::Place& place) { return Settings{place_setting(place, true)}; },
                [](const edit::MoveKernel& move) {
                    return Settings{{"kernels." + move.kernel + ".tile", tile_value(move.tile)}};
                },
                [](const edit::MoveSharedBuffer& move) {
                    return Settings{
                        {"shared_buffers." + move.buffer + ".memory_tile", tile_value(move.tile)}};
                },
                [](const edit::Depths& depths) {
                    return Settings{
                        {"nets." + depths.connection + ".fifo_depth", depths_text(depths)}};
                },
                [](const edit::SharedBufferDepth& shared) {
                    return Settings{{"shared_buffers." + shared.buffer + ".depth",
                                     std::to_string(shared.depth)}};
                },
                [](const edit::PortDepth& port) {
                    return Settings{
                        {fmt::format("kernels.{}.ports.{}.depth", port.kernel, port.port),
                         std::to_string(port.depth)}};
                },
                [](const edit::Port& port) { return port_settings(port); },
                [](const auto&) -> Settings {
                    throw InputError({}, "a graph has no locks and no allocation scheme to set",
                                     "leave that edit out");
                }},
            change);
    }

    std::string in_source(const Image& image, const SourceChange& change,
                          const Edits& edits) const override {
        using enum SourceChange::Kind;
        const char* one_resource = "annotate both pointers with __aie_dm_resource_a";
        switch (change.kind) {
        case separate_buffers: return not_equal(image, change.sets);
        case separate_rivals:
            return not_equal(image, change.sets) + ", or --Xmapper=BufferOptLevel9";
        case spread_out:
            return "--Xmapper=BufferOptLevel9 spreads the design to keep buffers apart";
        case share_a_resource: return one_resource;
        case unshare_a_static:
            return fmt::format("make the static a graph parameter, which has its own place; or {}",
                               one_resource);
        case enlarge_buffers: return "dimensions() of its buffer ports";
        case deepen_fifo: return "fifo_depth(net) = N, which from 40 words on is a DMA FIFO";
        case ping_pong: return "ping-pong buffers, the default without single_buffer()";
        case split_multicast: return "a port for each receiver";
        case lengthen_bursts: return "the burst length where the GMIO is created";
        default: return constraints_for(edits);
        }
    }

    std::string source_lines(const Image& image, const Edit& change) const override {
        return adf_lines(image, change);
    }

    std::string program_overlay(const std::string& kernel,
                                const std::string& /*function*/) const override {
        return fmt::format(R"(kernels: {{"{}": {{program: [...]}}}})", kernel);
    }
};

}  // namespace

const Language& adf_language() {
    static const AdfLanguage language;
    return language;
}

}  // namespace aiestall
