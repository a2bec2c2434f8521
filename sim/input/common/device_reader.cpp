#include "sim/input/common/device_reader.h"

#include <bit>

#include "models/base/function.h"
#include "sim/input/common/figures.h"
#include "sim/input/common/memory_reader.h"
#include "sim/input/common/overlay.h"
#include "sim/support/bundled.h"
#include "sim/support/text_file.h"

namespace aiestall {
namespace {

bool is_of_memory_tiles(std::string_view key) {
    return key.starts_with("memory_tile_") && key != "memory_tile_rows";
}

std::vector<Figure> noc_figures(Device& device) {
    NocShape& noc = device.noc;
    return {{"noc_flit_bytes", noc.flit_bytes, {4, 256}, true},
            {"noc_chop_bytes", noc.chop_bytes, {64, 4096}, true},
            {"noc_read_buffer_bytes", noc.read_buffer_bytes, {64, 1 << 24}},
            {"noc_chops_in_flight", noc.chops_in_flight, {1, 1024}},
            {"noc_request_ns", noc.request_ns, {0, 1'000'000}},
            {"noc_read_return_ns", noc.read_return_ns, {0, 1'000'000}},
            {"noc_write_return_ns", noc.write_return_ns, {0, 1'000'000}},
            {"ddr_default_controllers", noc.default_controllers, {1, 64}, false, true},
            {"ddr_range_alignment", noc.range_alignment, {0, 1 << 30}, false, true},
            {"ddr_ports", noc.controller_ports, {1, 16}},
            {"ddr_interleave", noc.default_interleave, {64, 1 << 30}, true}};
}

std::vector<Figure> gmio_figures(Device& device) {
    return {{"gmio_channels", device.gmio_channels, {1, 16}},
            {"gmio_max_burst", device.gmio_max_burst, {64, 4096}, true},
            {"gmio_outstanding", device.gmio_outstanding, {1, 1024}}};
}

std::vector<Figure> array_figures(Device& device) {
    TileShape& tile = device.compute_tile;
    return {
        {"columns", device.columns, {1, 256}},
        {"rows", device.rows, {1, 64}},
        {"memory_tile_rows", device.memory_tile_rows, {0, 8}},
        {"memory_tile_bytes", device.memory_tile.memory.bytes, {1024, 1 << 22}, true},
        {"memory_tile_banks", device.memory_tile.memory.banks, {1, kMaxBanks}, true},
        {"memory_tile_locks", device.memory_tile.locks, {0, 1024}},
        {"memory_tile_dma_channels", device.memory_tile.dma_channels, {0, 16}},
        {"memory_tile_dma_descriptors", device.memory_tile.dma_descriptors, {0, 1024}},
        {"memory_tile_dimensions", device.memory_tile_dimensions, {1, 8}},
        {"memory_bytes", tile.memory.bytes, {1024, 1 << 22}, true},
        {"banks", tile.memory.banks, {1, kMaxBanks}, true},
        {"bank_width_bytes", tile.memory.bank_width, {4, 64}, true},
        {"bank_interleave", tile.memory.interleave, {1, kMaxBanks}, true},
        {"locks", tile.locks, {0, 1024}},
        {"lock_max_value", device.lock_max_value, {1, 1 << 20}},
        {"vector_bytes", device.vector_bytes, {4, 128}, true},
        {"vector_alignment", device.vector_alignment, {4, 128}, true},
        {"load_units", device.load_units, {1, kStoreUnit}},
        {"scalar_load_units", device.scalar_load_units, {1, kStoreUnit}},
        {"int8_macs", device.int8_macs, {1, 1 << 20}},
        {"sync_bytes", device.sync_bytes, {0, 1024}},
        {"call_cycles", device.call_cycles, {1, 1 << 20}},
        {"lock_cycles", device.lock_cycles, {1, 1 << 20}},
        {"core_stream_ports", device.core_stream_ports, {0, 16}},
        {"core_stream_fifo_words", device.core_stream_fifo_words, {0, 64}},
        {"core_stream_burst_words", device.core_stream_burst_words, {1, 4}, true},
        {"cascade_depth", device.cascade_depth, {1, 256}},
        {"cascade_cycles", device.cascade_cycles, {1, 64}},
        {"dma_fifo_threshold_words", device.dma_fifo_threshold_words, {1, 1 << 20}},
        {"dma_fifo_flush_cycles", device.dma_fifo_flush_cycles, {0, 1 << 20}},
        {"dma_fifo_max_words", device.dma_fifo_max_words, {0, 1 << 20}, false, true},
        {"switch_north_links", device.switch_north_links, {0, 64}},
        {"switch_south_links", device.switch_south_links, {0, 64}},
        {"switch_side_links", device.switch_side_links, {0, 64}},
        {"switch_fifos", device.switch_fifos, {0, 16}},
        {"switch_fifo_words", device.switch_fifo_words, {4, 256}, true},
        {"dma_channels", tile.dma_channels, {0, 16}},
        {"dma_descriptors", tile.dma_descriptors, {0, 1024}},
        {"dma_read_fifo_words", device.dma_read_fifo_words, {1, 64}},
        {"dma_write_fifo_words", device.dma_write_fifo_words, {1, 64}},
        {"dma_urgent_words", device.dma_urgent_words, {0, 64}},
        {"dma_turn_losses", device.dma_turn_losses, {1, 1024}, false, true},
        {"dma_setup_cycles", device.dma_setup_cycles, {0, 1 << 20}},
        {"dma_gap_cycles", device.dma_gap_cycles, {0, 1 << 20}},
        {"stream_bits", device.stream_bits, {32, 128}, true},
        {"switch_port_cycles", device.switch_port_cycles, {1, 64}},
        {"switch_port_words", device.switch_port_words, {2, 256}},
        {"switch_local_cycles", device.switch_local_cycles, {1, 64}},
        {"switch_local_words", device.switch_local_words, {2, 256}},
        {"plio_first_column", device.plio_first_column, {0, 255}},
        {"plio_columns", device.plio_columns, {0, 256}},
        {"plio_inputs", device.plio_inputs, {0, 64}},
        {"plio_outputs", device.plio_outputs, {0, 64}},
        {"plio_fifo_beats", device.plio_fifo_beats, {1, 256}},
        {"plio_crossing_cycles", device.plio_crossing_cycles, {0, 256}},
        {"plio_register_mhz", device.plio_register_mhz, {0, 1 << 20}, false, true},
        {"plio_registered_wide_inputs",
         device.plio_registered_wide_inputs,
         {0, 1 << 20},
         false,
         true},
        {"host_launch_cycles", device.host_launch_cycles, {0, 1 << 20}, false, true},
        {"host_write_cycles", device.host_write_cycles, {0, 1 << 20}, false, true},
        {"host_task_cycles", device.host_task_cycles, {0, 1 << 20}, false, true},
        {"host_wait_cycles", device.host_wait_cycles, {0, 1 << 20}, false, true},

    };
}

// Figures that are each in range can still describe a tile that cannot work.
void check_consistency(const Device& device, const Fields& fields, Diagnostics& diagnostics) {
    const auto need = [&](bool holds, std::vector<std::string> keys, std::string_view rule) {
        if (holds) return;
        // An override is the likelier culprit, and lies in another file than `version`.
        const Node* culprit = fields.find(keys.front());
        for (const std::string& key : keys) {
            if (fields.find(key)->where.file != fields.find("mhz")->key_where.file)
                culprit = fields.find(key);
        }
        diagnostics.error(culprit->where, join(keys) + " do not fit together", std::string(rule));
    };
    const MemoryShape& memory = device.compute_tile.memory;
    need(memory.interleave <= memory.banks, {"bank_interleave", "banks"},
         "a logical bank has at most all the physical ones");
    need(device.vector_bytes <= memory.bank_width * std::min(memory.interleave, 2U),
         {"vector_bytes", "bank_width_bytes", "bank_interleave"},
         "a vector takes one word from each of at most two interleaved banks");
    need(device.vector_alignment >= std::min(device.vector_bytes, memory.bank_width) &&
             device.vector_alignment <= device.vector_bytes,
         {"vector_alignment", "vector_bytes", "bank_width_bytes"},
         "a vector is aligned to at least a bank's width, and at most its own");
    need(device.sync_bytes % std::min(device.vector_alignment, 32U) == 0,
         {"sync_bytes", "vector_alignment"}, "the stack follows those bytes, and must be aligned");
    need(std::min(device.dma_read_fifo_words, device.dma_write_fifo_words) * kWordBytes >=
             memory.bank_width,
         {"dma_read_fifo_words", "dma_write_fifo_words", "bank_width_bytes"},
         "a staging FIFO holds at least one bank word");
    need(device.memory_tile_rows == 0 || device.lock_kind == LockKind::counting,
         {"lock_kind", "memory_tile_rows"}, "memory tiles need counting locks");
    need(device.plio_first_column + device.plio_columns <= device.columns ||
             device.plio_columns == 0,
         {"plio_columns", "plio_first_column", "columns"}, "the PL columns must lie in the array");
}

constexpr const char* kSeeDevices = "(see configs/devices)";

void read_figures(const std::vector<Figure>& figures, Fields& fields, const Device& device,
                  Scope& constants, Diagnostics& diagnostics) {
    for (const Figure& figure : figures) {
        if (is_of_memory_tiles(figure.key) && device.memory_tile_rows == 0 &&
            fields.find(figure.key) == nullptr)
            continue;
        if (read_figure(figure, fields, kSeeDevices, diagnostics))
            constants.define(std::string("device.") + figure.key, figure.value);
    }
}

void read_array(Fields& fields, Device& device, Scope& constants, Diagnostics& diagnostics) {
    for (const char* key : {"side_neighbour", "lock_kind", "cascade_path", "switch_loopback"})
        fields.require(key, kSeeDevices);
    device.arbitration =
        fields.choice<Arbitration>("arbitration", {"round_robin", "core_priority", "weighted"})
            .value_or(Arbitration::round_robin);
    device.conflict_holds_next_bundle = fields.flag("conflict_holds_next_bundle");
    device.packets_wait_for_descriptor = fields.flag("packets_wait_for_descriptor");
    device.side_neighbour = fields.choice<SideNeighbour>("side_neighbour", {"west", "checkerboard"})
                                .value_or(SideNeighbour::west);
    device.lock_kind =
        fields.choice<LockKind>("lock_kind", {"binary", "counting"}).value_or(LockKind::binary);
    device.cascade_path = fields.choice<CascadePath>("cascade_path", {"snake", "east_or_south"})
                              .value_or(CascadePath::snake);
    device.switch_loopback =
        fields.choice<Loopback>("switch_loopback", {"any", "same_port"}).value_or(Loopback::any);
    read_figures(array_figures(device), fields, device, constants, diagnostics);
    fields.abandon_if_faulty();
    // A memory tile's banks are as wide as a compute tile's, and all take turns.
    device.memory_tile.memory.bank_width = device.compute_tile.memory.bank_width;
    device.memory_tile.memory.interleave = device.memory_tile.memory.banks;
    check_consistency(device, fields, diagnostics);
}

void read_ddr(Fields& fields, bool with_memories, const Scope& scope, Device& device,
              Scope& constants, Diagnostics& diagnostics) {
    fields.require("noc_mhz", kSeeDevices);
    device.noc.clock = fields.read("noc_mhz", read_megahertz).value_or(Frequency{});
    device.noc.scatters_pages = fields.flag("ddr_scattered_pages");
    read_figures(noc_figures(device), fields, device, constants, diagnostics);
    for (const Node& item : items_of(fields.find("noc_columns"))) {
        const auto column = static_cast<int>(read_integer(item, scope, {0, 255}));
        if (device.has_core({column, 0})) device.noc_columns.push_back(column);
    }
    if (!device.noc_columns.empty())
        read_figures(gmio_figures(device), fields, device, constants, diagnostics);
    for (const Node& entry : members_of(fields.find("ddr"))) {
        if (entry.is_absent()) continue;
        device.controllers.add({read_identifier_key(entry, scope),
                                with_memories ? read_memory(entry, scope, diagnostics) : Memory{}});
    }
}

/// A board's address map is for the memory that the board has.
void drop_maps_of_replaced_memories(Node& device, const Node& overrides) {
    for (Node& section : device.children) {
        if (section.key != "ddr") continue;
        for (Node& controller : section.children) {
            const Node* ddr = overrides.find("ddr");
            const Node* given = ddr != nullptr ? ddr->find(fold(controller.key)) : nullptr;
            const Node* memory = given != nullptr ? given->find("memory") : nullptr;
            const Node* own = controller.find("memory");
            if (memory != nullptr && own != nullptr && memory->text != own->text)
                std::erase_if(controller.children,
                              [](const Node& key) { return key.key == "address_map"; });
        }
    }
}

}  // namespace

void check_version(const Node& root, const Scope& scope) {
    const Node* version = root.find("version");
    if (version == nullptr || read_integer(*version, scope, {INT64_MIN, INT64_MAX}) == 1) return;
    throw InputError(version->where,
                     fmt::format("this program cannot read version {}", version->text),
                     "it reads version 1; a later one needs a later aiestall");
}

std::vector<std::string> device_keys() {
    std::vector<std::string> keys{"version",
                                  "name",
                                  "description",
                                  "mhz",
                                  "arbitration",
                                  "side_neighbour",
                                  "lock_kind",
                                  "cascade_path",
                                  "switch_loopback",
                                  "noc_mhz",
                                  "noc_columns",
                                  "ddr",
                                  "ddr_scattered_pages",
                                  "conflict_holds_next_bundle",
                                  "packets_wait_for_descriptor"};
    Device device;
    for (const auto& figures : {array_figures(device), noc_figures(device), gmio_figures(device)}) {
        for (const Figure& figure : figures) keys.emplace_back(figure.key);
    }
    return keys;
}

Device read_device(const Node& name, const Node* overrides, bool with_memories, const Scope& scope,
                   Scope& constants, Diagnostics& diagnostics) {
    const std::filesystem::path path =
        locate(BundledKind::devices, read_text(name, scope), name.where);
    Node tree = load_tree(path, name.where, diagnostics);
    if (tree.is_map() && !members_of(overrides).empty()) {
        Node given = *overrides;
        std::erase_if(given.children, [](const Node& member) { return member.is_absent(); });
        drop_maps_of_replaced_memories(tree, given);
        merge_entry(tree, given);
    }
    Fields fields(tree, "a device", device_keys(), scope, diagnostics);
    check_version(tree, scope);

    Device device;
    device.name = fields.read("name", read_text).value_or(path.stem().string());
    device.description = fields.read("description", read_text).value_or("");
    fields.require("mhz", kSeeDevices);
    device.clock = fields.read("mhz", read_megahertz).value_or(Frequency{});
    const bool has_ddr = fields.find("ddr") != nullptr;
    if (!has_ddr || fields.find("columns") != nullptr || fields.find("rows") != nullptr)
        read_array(fields, device, constants, diagnostics);
    if (has_ddr) read_ddr(fields, with_memories, scope, device, constants, diagnostics);
    fields.abandon_if_faulty();
    return device;
}

Device load_device(const std::string& name) {
    Diagnostics diagnostics;
    Scope constants;
    Device device;
    diagnostics.attempt([&] {
        device = read_device({Node::Kind::scalar, {}, name}, nullptr, true, constants, constants,
                             diagnostics);
    });
    diagnostics.throw_if_errors();
    return device;
}

}  // namespace aiestall
