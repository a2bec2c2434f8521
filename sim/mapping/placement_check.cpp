#include "sim/mapping/placement_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/support/wording.h"

namespace aiestall {
namespace {

void report(const Image& image, BufferId id, std::string rule, std::string problem,
            std::string hint, Diagnostics& diagnostics, BufferId other = {}) {
    Diagnostic fault{image.buffers[id].requested.where,
                     std::move(problem),
                     std::move(hint),
                     Severity::error,
                     std::move(rule),
                     {image.name(id)}};
    if (other) fault.buffers.push_back(image.name(other));
    diagnostics.add(std::move(fault));
}

const std::string& placed_name(const Image& image, const BufferSet& set) {
    return image.name(std::ranges::max_element(set.names, {}, &SetName::placed)->label);
}

void check_reach(const Image& image, const BufferSet& set, Diagnostics& diagnostics) {
    const BufferId first = set.buffers.front();
    std::optional<Tile> previous;
    for (const BufferId id : set.buffers) {
        const std::optional<Tile> tile = image.buffers[id].requested.tile;
        if (!tile || tile == std::exchange(previous, tile) || set.homes.empty()) continue;
        const auto stranger = std::ranges::find_if(set.users, [&](KernelId user) {
            return std::ranges::count(image.device.reach_of(image.tile_of(user)), *tile) == 0;
        });
        if (stranger != set.users.end()) {
            const bool between_cores = set.kind == BufferSet::Kind::buffer && set.users.size() > 1;
            report(image, id, "unreachable",
                   fmt::format("'{}' in tile {} is out of reach of kernel '{}', in {}",
                               placed_name(image, set), tile_text(*tile), image.name(*stranger),
                               tile_text(image.tile_of(*stranger))),
                   fmt::format(
                       "use tile {}{}", either_tile(set.homes),
                       between_cores
                           ? "; or give the net dma: true, so that each end has its own buffers"
                           : ""),
                   diagnostics);
        } else if (set.has_dma() && tile != image.buffers[first].requested.tile) {
            report(image, id, "unreachable",
                   fmt::format("'{}' is out of reach of the DMA that serves '{}'", image.name(id),
                               image.name(first)),
                   "a DMA channel sees only its own tile's memory, so put both halves in one tile",
                   diagnostics, first);
        }
    }
}

bool check_address(const Image& image, BufferId id, Diagnostics& diagnostics) {
    const Buffer& buffer = image.buffers[id];
    const std::uint64_t address = *buffer.requested.address;
    const Bytes size = image.device.shape_of(*buffer.requested.tile).memory.bytes;
    const Bytes alignment = image.device.vector_alignment;
    if (address + std::max<Bytes>(buffer.bytes, 1) > size) {
        report(image, id, "out_of_range",
               fmt::format(
                   "'{}' does not fit: {} bytes at {:#x} are out of range of the tile's memory",
                   image.name(id), buffer.bytes, address),
               fmt::format("an address is an offset into that tile's {} bytes, which end at {:#x}",
                           size, size - 1),
               diagnostics);
        return false;
    }
    if (address % alignment != 0) {
        report(image, id, "misaligned",
               fmt::format("'{}' is misaligned at {:#x}", image.name(id), address),
               fmt::format("on {} an address is a multiple of {}, such as {:#x}", image.device.name,
                           alignment, address / alignment * alignment),
               diagnostics);
    }
    return true;
}

void check_overlaps(const Image& image, std::vector<BufferId> fixed, Diagnostics& diagnostics) {
    const auto start = [&](BufferId id) {
        return std::pair(*image.buffers[id].requested.tile, *image.buffers[id].requested.address);
    };
    const auto end = [&](BufferId id) {
        return std::pair(start(id).first, start(id).second + image.buffers[id].bytes);
    };
    const auto extent = [&](BufferId id) {
        return fmt::format("'{}' ({:#x} to {:#x})", image.name(id), start(id).second,
                           end(id).second - 1);
    };
    std::ranges::stable_sort(fixed, {}, start);
    BufferId furthest;
    for (const BufferId id : fixed) {
        if (furthest && start(id) < end(furthest)) {
            report(image, id, "overlap",
                   fmt::format("{} overlaps {} in {}", extent(id), extent(furthest),
                               tile_phrase(start(id).first)),
                   fmt::format(
                       "move it to {:#x} or beyond, or give a 'bank' and leave the address open",
                       round_up(end(furthest).second, image.device.vector_alignment)),
                   diagnostics, furthest);
        }
        if (!furthest || end(id) > end(furthest)) furthest = id;
    }
}

/// Counts one kind of thing that tiles have a fixed number of.
class Ledger {
public:
    Ledger(const Image& image, const char* rule, const char* noun, unsigned TileShape::*capacity)
        : image_(image), rule_(rule), noun_(noun), capacity_(capacity) {}

    void take(Tile tile, BufferSetId user) { users_[tile].push_back(user); }

    void report(Diagnostics& diagnostics) const {
        for (const auto& [tile, users] : users_) {
            const unsigned capacity = image_.device.shape_of(tile).*capacity_;
            if (users.size() <= capacity) continue;
            std::vector<std::string> names;
            for (const BufferSetId user : users) {
                if (std::ranges::count(names, image_.name(user)) == 0)
                    names.push_back(image_.name(user));
            }
            const Buffer& first_too_many =
                image_.buffers[image_.sets[users[capacity]].buffers.front()];
            diagnostics.add(
                {first_too_many.requested.tile ? first_too_many.requested.where
                                               : image_.labels[first_too_many.label].where,
                 fmt::format("too many {} in {}: it has {}, and {} are needed", noun_,
                             tile_phrase(tile), capacity, users.size()),
                 names.size() == 1
                     ? fmt::format("lower the 'depth' of {}", names.front())
                     : fmt::format("move one of {} to a neighbouring tile", join(names, " or ")),
                 Severity::error, rule_, names});
        }
    }

private:
    const Image& image_;
    const char* rule_;
    const char* noun_;
    unsigned TileShape::*capacity_;
    std::map<Tile, std::vector<BufferSetId>> users_;
};

void check_shim_channels(const Image& image, Diagnostics& diagnostics) {
    const Device& device = image.device;
    std::map<std::tuple<int, bool, bool, unsigned>, LabelId> owners;
    for (const IoPort& port : image.io_ports) {
        if (!port.channel) continue;
        const unsigned channels = port.uses_ddr() ? device.gmio_channels
                                  : port.is_input ? device.plio_inputs
                                                  : device.plio_outputs;
        // A channel to the programmable logic is 64 bits wide.
        const unsigned width = port.uses_ddr() ? 1 : divide_up(port.beat_words, 2U);
        for (unsigned channel = *port.channel; channel < *port.channel + width; ++channel) {
            const LabelId owner =
                port.column
                    ? owners
                          .try_emplace({*port.column, port.uses_ddr(), port.is_input, channel},
                                       port.label)
                          .first->second
                    : port.label;
            if (owner == port.label && channel < channels) continue;
            diagnostics.add(
                {image.labels[port.label].where,
                 fmt::format(
                     "'{}' is on channel {} of {}, which {}", image.name(port.label), channel,
                     port.column ? fmt::format("column {}", *port.column) : "its column",
                     owner == port.label ? "does not exist" : "'" + image.name(owner) + "' has"),
                 fmt::format("give a free channel from 0 to {}, or none; a PLIO of 128 bits also "
                             "takes the next",
                             channels - 1),
                 Severity::error, "channels"});
            break;
        }
    }
}

}  // namespace

void check_requested_places(const Image& image, Diagnostics& diagnostics) {
    for (const BufferSet& set : image.sets) check_reach(image, set, diagnostics);
    std::vector<BufferId> fixed;
    for (const BufferId id : image.buffers.ids()) {
        const Buffer& buffer = image.buffers[id];
        if (buffer.requested.address && check_address(image, id, diagnostics) && buffer.bytes > 0)
            fixed.push_back(id);
    }
    check_overlaps(image, std::move(fixed), diagnostics);
}

void check_capacity(const Image& image, Diagnostics& diagnostics) {
    check_shim_channels(image, diagnostics);
    Ledger locks(image, "locks", "locks", &TileShape::locks);
    Ledger writers(image, "channels", "S2MM DMA channels", &TileShape::dma_channels);
    Ledger readers(image, "channels", "MM2S DMA channels", &TileShape::dma_channels);
    Ledger descriptors(image, "descriptors", "DMA descriptors", &TileShape::dma_descriptors);
    for (const Lock& lock : image.locks) locks.take(lock.tile, lock.guards);
    for (const Channel& channel : image.channels) {
        BufferSetId served;
        for (const Task& task : channel.tasks) {
            for (const Descriptor& descriptor : task.chain) {
                served = image.buffers[image.regions[descriptor.region].buffer].set;
                descriptors.take(channel.tile, served);
            }
        }
        if (served)
            (channel.direction == Channel::Direction::s2mm ? writers : readers)
                .take(channel.tile, served);
    }
    for (const Ledger* ledger : {&locks, &writers, &readers, &descriptors})
        ledger->report(diagnostics);
}

}  // namespace aiestall
