#include "sim/input/mlir/lower/allocator.h"

#include <fmt/format.h>

#include <algorithm>

namespace aiestall {
namespace {

constexpr unsigned kMemoryTileBanks = 8;

/// One try at one tile. A stack is a buffer with an address.
class TileAllocation {
public:
    TileAllocation(const Image& image, const MlirAllocation& allocation, Tile tile,
                   const std::vector<BufferId>& buffers)
        : image_(image),
          allocation_(allocation),
          tile_(tile),
          size_(image.device.shape_of(tile).memory.bytes),
          bank_bytes_(mlir_bank_bytes(image.device, tile)) {
        for (const BufferId id : buffers) (requested(id).address ? fixed_ : open_).push_back(id);
        std::ranges::stable_sort(fixed_, {}, [&](BufferId id) { return *requested(id).address; });
    }

    [[nodiscard]] bool has_open_buffers() const { return !open_.empty(); }

    void place_by_bank() {
        place_fixed();
        std::vector<std::uint64_t> cursors;
        for (std::uint64_t start = 0; start < size_; start += bank_bytes_) cursors.push_back(start);
        for (const BufferId id : fixed_) {
            const std::uint64_t address = *requested(id).address;
            if (requested(id).bank && *requested(id).bank != address / bank_bytes_) {
                fail(id, "bank_mismatch",
                     fmt::format("'{}' has mem_bank {}, but its address {:#x} is in bank {}",
                                 image_.name(id), *requested(id).bank, address,
                                 address / bank_bytes_),
                     "give only one of the two");
            }
            for (std::size_t bank = address / bank_bytes_; bank < cursors.size(); ++bank)
                cursors[bank] = std::max(cursors[bank], address + bytes(id));
        }
        const auto put = [&](BufferId id, std::size_t bank) {
            const std::uint64_t address = aligned(id, cursors[bank]);
            if (address + bytes(id) > (bank + 1) * bank_bytes_) return false;
            cursors[bank] = (addresses[id] = address) + bytes(id);
            return true;
        };
        for (const BufferId id : open_) {
            const std::optional<unsigned> bank = requested(id).bank;
            if (bank && *bank >= cursors.size()) {
                fail(id, "out_of_range",
                     fmt::format("'{}' asks for bank {}, which does not exist", image_.name(id),
                                 *bank),
                     fmt::format("{} has the banks 0 to {}", tile_phrase(tile_),
                                 cursors.size() - 1));
            } else if (bank && !put(id, *bank)) {
                fail_to_fit(id, fmt::format("does not fit bank {}", *bank));
            }
        }
        std::size_t next = 0;
        for (const BufferId id : largest_first(false)) {
            std::size_t tried = 0;
            while (tried < cursors.size() && !put(id, next++ % cursors.size())) ++tried;
            if (tried == cursors.size()) return fail_to_fit(id, "fits no single bank");
        }
    }

    void place_in_sequence() {
        place_fixed();
        std::uint64_t cursor = 0;
        for (const BufferId id : largest_first(true)) {
            cursor = aligned(id, cursor);
            for (const BufferId other : fixed_) {
                const std::uint64_t end = *requested(other).address + bytes(other);
                if (cursor < end && *requested(other).address < cursor + bytes(id))
                    cursor = aligned(id, end);
            }
            cursor = (addresses[id] = cursor) + bytes(id);
        }
        const auto first_out = std::ranges::find_if(
            open_, [&](BufferId id) { return addresses[id] + bytes(id) > size_; });
        if (first_out == open_.end()) return;
        fail(*first_out, "no_room",
             fmt::format(
                 "'{}' does not fit: the buffers of {} end at {:#x}, in a memory of {} bytes",
                 image_.name(*first_out), tile_phrase(tile_), cursor - 1, size_),
             "shrink a buffer, lower a FIFO's depth, or move a buffer to a neighbour");
    }

    std::map<BufferId, std::uint64_t> addresses;
    std::vector<Diagnostic> faults;

private:
    [[nodiscard]] const RequestedPlace& requested(BufferId id) const {
        return image_.buffers[id].requested;
    }
    [[nodiscard]] std::uint64_t bytes(BufferId id) const { return image_.buffers[id].bytes; }

    [[nodiscard]] std::uint64_t aligned(BufferId id, std::uint64_t address) const {
        if (!allocation_.aligns_buffers || allocation_.unaligned.contains(id)) return address;
        return round_up<std::uint64_t>(address, mlir_alignment(image_.device, tile_));
    }

    [[nodiscard]] std::vector<BufferId> largest_first(bool with_banked) const {
        std::vector<BufferId> order = open_;
        std::erase_if(order, [&](BufferId id) { return !with_banked && requested(id).bank; });
        // mlir-aie's is this sort, which keeps the order of equals only up to 16 buffers.
        std::sort(order.begin(), order.end(),
                  [&](BufferId one, BufferId other) { return bytes(one) > bytes(other); });
        return order;
    }

    void place_fixed() {
        BufferId furthest;
        for (const BufferId id : fixed_) {
            const std::uint64_t address = addresses[id] = *requested(id).address;
            const std::uint64_t taken = furthest ? addresses[furthest] + bytes(furthest) : 0;
            if (address + std::max<std::uint64_t>(bytes(id), 1) > size_) {
                fail(id, "out_of_range",
                     fmt::format("'{}' does not fit: {} bytes at {:#x} are out of range of {}",
                                 image_.name(id), bytes(id), address, tile_phrase(tile_)),
                     fmt::format("an address is an offset into that tile's {} bytes", size_));
            } else if (aligned(id, address) != address) {
                fail(id, "misaligned",
                     fmt::format("'{}' is misaligned at {:#x} in {}", image_.name(id), address,
                                 tile_phrase(tile_)),
                     fmt::format("move it to {:#x}, or give it aligned = false",
                                 aligned(id, address)));
            } else if (address < taken) {
                fail(id, "overlap",
                     fmt::format("'{}' at {:#x} overlaps '{}' ({:#x} to {:#x}) in {}",
                                 image_.name(id), address, image_.name(furthest),
                                 addresses[furthest], taken - 1, tile_phrase(tile_)),
                     fmt::format("move it to {:#x} or beyond", aligned(id, taken)));
                faults.back().buffers.push_back(image_.name(furthest));
            }
            if (address + bytes(id) > taken) furthest = id;
        }
    }

    void fail_to_fit(BufferId id, const std::string& how) {
        fail(id, "no_room",
             fmt::format("'{}' ({} bytes) {} of {}", image_.name(id), bytes(id), how,
                         tile_phrase(tile_)),
             fmt::format("a bank has {} bytes, and only the sequential scheme straddles banks",
                         bank_bytes_));
    }

    void fail(BufferId id, const char* rule, std::string problem, std::string hint) {
        faults.push_back({requested(id).where,
                          std::move(problem),
                          std::move(hint),
                          Severity::error,
                          rule,
                          {image_.name(id)}});
    }

    const Image& image_;
    const MlirAllocation& allocation_;
    Tile tile_;
    std::uint64_t size_;
    std::uint64_t bank_bytes_;
    std::vector<BufferId> fixed_;  // By address.
    std::vector<BufferId> open_;
};

void settle(Image& image, BufferId id, Bytes address, Diagnostics& diagnostics) {
    Buffer& buffer = image.buffers[id];
    const unsigned bank = address / mlir_bank_bytes(image.device, buffer.tile);
    if (buffer.requested.bank && buffer.requested.bank != bank) {
        diagnostics.add(
            {buffer.requested.where,
             fmt::format("the mem_bank {} of '{}' is dropped: it lies at {:#x}, in bank {} of {}",
                         *buffer.requested.bank, image.name(id), address, bank,
                         tile_phrase(buffer.tile)),
             buffer.requested.address ? "its address counts; a fallback leaves mem_bank stale"
                                      : "the sequential scheme ignores mem_bank; an address holds",
             Severity::warning,
             "bank_dropped",
             {image.name(id)}});
    }
    buffer.requested.bank.reset();
    buffer.requested.address = buffer.address = address;
}

}  // namespace

Bytes mlir_bank_bytes(const Device& device, Tile tile) {
    const MemoryShape& memory = device.shape_of(tile).memory;
    return tile.is_compute() ? memory.logical_bank_bytes()
                             : std::max<Bytes>(memory.bytes / kMemoryTileBanks, 1);
}

Bytes mlir_alignment(const Device& device, Tile tile) {
    return !tile.is_compute() ? kWordBytes : device.lock_kind == LockKind::binary ? 16 : 32;
}

std::map<Tile, std::vector<BufferId>> buffers_in_order(const Image& image,
                                                       const MlirAllocation& allocation) {
    std::map<std::string_view, int> positions;
    for (const std::string& fifo : allocation.fifos) positions.emplace(fifo, positions.size());
    const int way = allocation.puts_last_fifo_first ? -1 : 1;
    std::map<Tile, std::vector<BufferId>> tiles;
    for (const BufferId id : image.buffers.ids()) {
        if (image.sets[image.buffers[id].set].kind != BufferSet::Kind::reserved)
            tiles[image.buffers[id].tile].push_back(id);
    }
    for (auto& entry : tiles) {
        std::ranges::stable_sort(entry.second, {}, [&](BufferId id) {
            const auto made = allocation.fifo_buffers.find(id);
            if (made == allocation.fifo_buffers.end())
                return std::pair(way < 0 && allocation.among_tiles.contains(id) ? -1 : 1, 0);
            return std::pair(0, way * (2 * positions.at(made->second.fifo) +
                                       (made->second.is_consumers ? 1 : 0)));
        });
    }
    return tiles;
}

void allocate_as_mlir_aie(Image& image, const MlirAllocation& allocation,
                          Diagnostics& diagnostics) {
    for (Buffer& buffer : image.buffers)
        buffer.address = buffer.requested.address.value_or(buffer.address);
    for (const auto& [tile, buffers] : buffers_in_order(image, allocation)) {
        const auto own = allocation.by_tile.find(tile);
        const MlirScheme scheme = own != allocation.by_tile.end() ? own->second : allocation.scheme;
        TileAllocation by_bank(image, allocation, tile, buffers);
        TileAllocation in_sequence = by_bank;
        by_bank.place_by_bank();
        in_sequence.place_in_sequence();

        const bool falls_back = scheme == MlirScheme::mlir_default && !by_bank.faults.empty();
        const TileAllocation& chosen =
            falls_back || scheme == MlirScheme::sequential ? in_sequence : by_bank;
        for (const Diagnostic& fault : chosen.faults) diagnostics.add(fault);
        if (!chosen.faults.empty()) continue;
        if (falls_back && chosen.has_open_buffers()) {
            Diagnostic warning = by_bank.faults.front();
            warning.problem = "bank-aware allocation falls back to sequential: " + warning.problem;
            warning.hint =
                "the buffers are then packed heedless of banks; 'place' finds better addresses";
            warning.severity = Severity::warning;
            warning.rule = "fallback";
            diagnostics.add(std::move(warning));
        }
        for (const auto& [id, address] : chosen.addresses)
            settle(image, id, static_cast<Bytes>(address), diagnostics);
    }
}

}  // namespace aiestall
