#include "sim/input/graph/vitis/report/report_sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <sstream>

#include "sim/support/draft.h"

namespace aiestall {
namespace {

using namespace draft;

/// The first generation's; 2021.1 knows no other.
constexpr std::int64_t kBankBytes = 8192;

void replace(Node& parent, const std::string& key, Node value) {
    std::erase_if(parent.children, [&](const Node& child) { return child.key == key; });
    add(parent, key, std::move(value));
}

/// Its offset counts from its bank.
Node piece_of(const Node& old) {
    return map(
        {{"generatedName", required(old, "name")},
         {"column", required(old, "column")},
         {"row", required(old, "row")},
         {"offset",
          number(integer_at(old, "bankId") * kBankBytes + integer_at(old, "offset"), old.where)},
         {"size", required(old, "size")}},
        old.where);
}

class MappedGraph {
public:
    MappedGraph(Node mapped, const Node& metadata)
        : report_(std::move(mapped)), old_(required(report_, "mapping")), metadata_(metadata) {}

    Node translate(const Node* lock_allocation, const Node* dma_locks) {
        name_blocks();
        for (const Node& block : required(old_, "blockInstanceMap").children) add_block(block);
        for (const Node& kernel : rows_of(lock_allocation, "PortsWithLock")) {
            for (const Node& port : rows_of(&kernel, "Ports"))
                locks_[text_at(port, "Port")] = &port;
        }
        for (const char* direction : {"S2MM", "MM2S"}) {
            for (const Node& channel : rows_of(dma_locks, direction))
                channels_[text_or_none(required(channel, "KernelPort"), "VariableName")] = &channel;
        }
        for (const Node& port : rows_of(&old_, "portInstanceMap")) add_port(port);
        Node& system = add(mapping_, "systemMemory", list({}, old_.where));
        for (const Node& memory : rows_of(&old_, "reservedMem"))
            system.children.push_back(piece_of(memory));
        for (const Node& graph : rows_of(&metadata_, "graphs"))
            add(section(mapping_, "graphInstanceMapping"), text_at(graph, "name"),
                map({{"graphInfo", graph}}, graph.where));
        replace(report_, "mapping", std::move(mapping_));
        replace(report_, "aie_driver_config", required(metadata_, "driver_config"));
        return std::move(report_);
    }

private:
    void name_blocks() {
        const Node names = required(report_, "debugInfo");
        for (Node& block : section(report_, "blockInstances").children) {
            if (member(&block, "qualifiedName") != nullptr) continue;
            const std::string graph = text_or_none(block, "qualifiedGraphName");
            const std::string own = member(&names, block.key) != nullptr
                                        ? text_at(required(names, block.key), "varName")
                                        : block.key;
            add(block, "qualifiedName",
                text(graph.empty() ? own : fmt::format("{}.{}", graph, own), block.where));
        }
    }

    void add_block(const Node& old) {
        Node info = map({}, old.where);
        if (member(&old, "ioshimId") == nullptr) {
            add(info, "coreInfo", old);
        } else {
            Node& shim =
                add(info, "plioInfo", map({{"column", required(old, "ioshimId")}}, old.where));
            const std::string name =
                text_or_none(required(required(report_, "blockInstances"), old.key), "logicalName");
            for (const Node& plio : rows_of(&metadata_, "PLIOs")) {
                if (text_at(plio, "logical_name") == name)
                    add(shim, "channel", required(plio, "stream_id"));
            }
        }
        add(section(mapping_, "blockInstanceMapping"), old.key, std::move(info));
    }

    // The port of a PLIO repeats the buffers of the kernel's port that it feeds.
    void add_port(const Node& old) {
        const Node& port = required(required(report_, "portInstances"), old.key);
        const Node& block =
            required(required(report_, "blockInstances"), text_at(port, "blockInstance"));
        if (member(&block, "dataWidth") != nullptr || member(&old, "bufferInfo") == nullptr) return;
        Node info = map({}, old.where);
        Node& halves = add(info, "bufferInfo", list({}, old.where));
        for (const Node& half : rows_of(&old, "bufferInfo")) {
            Node& piece = halves.children.emplace_back(piece_of(half));
            for (const Node& lock : rows_of(locks_[old.key], "Locks")) {
                if (text_at(lock, "BufferName") == text_at(half, "name"))
                    add(piece, "lock", list({required(lock, "LockID")}, lock.where));
            }
        }
        const std::span<const Node> channel =
            rows_of(channels_[text_or_none(block, "qualifiedGraphName") + '.' +
                              text_or_none(port, "portName")],
                    "BufferInfo");
        if (!channel.empty())
            add(info, "dmaInfo",
                map({{"column", required(channel[0], "Column")},
                     {"row", required(channel[0], "Row")},
                     {"channel", required(channel[0], "Channel")}},
                    channel[0].where));
        add(section(mapping_, "portInstanceMapping"), old.key, std::move(info));
    }

    Node report_;
    Node old_;
    const Node& metadata_;
    Node mapping_ = map({}, old_.where);
    std::map<std::string, const Node*> locks_;     // By a port's id.
    std::map<std::string, const Node*> channels_;  // By a port's name.
};

/// The mapping of the first row of `table` that has `name` under one of `keys`; none if no row has.
Node* mapping_named(Node& report, const std::string& table, std::initializer_list<const char*> keys,
                    const std::string& name) {
    for (const Node& row : required(report, table + 's').children) {
        if (std::ranges::any_of(keys,
                                [&](const char* key) { return text_or_none(row, key) == name; }))
            return &section(section(section(report, "mapping"), table + "Mapping"), row.key);
    }
    return nullptr;
}

Node buffers_of_rtp(const Node& rtp) {
    Node buffers = list({}, rtp.where);
    for (const std::string part : {"ping_buffer", "pong_buffer", "selector"}) {
        buffers.children.push_back(map(
            {{"generatedName",
              text(text_at(rtp, "port_name") + '.' + part.substr(0, part.find('_')), rtp.where)},
             {"column", required(rtp, part + "_column")},
             {"row", required(rtp, part + "_row")},
             {"offset", required(rtp, part + "_address")},
             {"size", part == "selector" ? number(kWordBytes, rtp.where)
                                         : required(rtp, "number_of_bytes")}},
            rtp.where));
    }
    return buffers;
}

}  // namespace

Node report_from_mapped_graph(Node mapped, const Node& control, const Node* lock_allocation,
                              const Node* dma_locks) {
    return MappedGraph(std::move(mapped), required(control, "aie_metadata"))
        .translate(lock_allocation, dma_locks);
}

void add_control_config(const Node& control, Node& report) {
    constexpr std::int64_t kBurstUnit = 16;
    const Node& metadata = required(control, "aie_metadata");
    std::ignore = required(report, "mapping");
    for (const Node& rtp : rows_of(&metadata, "RTPs")) {
        if (Node* port =
                mapping_named(report, "portInstance", {"qualifiedName"}, text_at(rtp, "port_name")))
            replace(*port, "bufferInfo", buffers_of_rtp(rtp));
    }
    for (const Node& gmio : rows_of(&metadata, "GMIOs")) {
        Node* block =
            mapping_named(report, "blockInstance", {"qualifiedName"}, text_at(gmio, "name"));
        if (block == nullptr)
            block = mapping_named(report, "blockInstance", {"logicalName"},
                                  text_at(gmio, "logical_name"));
        if (block == nullptr) continue;
        block->children.clear();
        add(*block, "gmioInfo",
            map({{"column", required(gmio, "shim_column")},
                 {"burst",
                  number(kBurstUnit * integer_at(gmio, "burst_length_in_16byte"), gmio.where)}},
                gmio.where));
    }
    for (const Node& tile :
         rows_of(member(&metadata, "TileMapping"), "SharedBufferToTileMapping")) {
        std::istringstream names(text_at(tile, "bufferName"));
        for (std::string name; names >> name;) {
            if (Node* block = mapping_named(report, "blockInstance", {"qualifiedName"}, name))
                replace(*block, "memoryTile", tile);
        }
    }
}

}  // namespace aiestall
