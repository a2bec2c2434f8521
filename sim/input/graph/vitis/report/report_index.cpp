#include "sim/input/graph/vitis/report/report_index.h"

#include <algorithm>

#include "sim/support/draft.h"
#include "sim/support/expression.h"

namespace aiestall {
namespace {

using namespace draft;
using ById = std::map<std::string, const Node*>;

ById by_id(const Node* table) {
    ById rows;
    if (table == nullptr) return rows;
    for (const Node& row : table->children) rows[row.key] = &row;
    return rows;
}

template <class Table>
auto& row_named(Table& table, const Node& parent, std::string_view key) {
    const auto found = table.find(text_at(parent, key));
    if (found != table.end()) return found->second;
    throw InputError(required(parent, key).where,
                     fmt::format("the report has no '{}'", text_at(parent, key)),
                     "is the file whole, and as Vitis wrote it?");
}

void find_shared_halves(ReportIndex::Block& block, const ReportIndex& index) {
    std::vector<const Node*> mappings{block.mapping};
    std::int64_t largest = 0;
    for (const std::string& id : block.ports) {
        const ReportIndex::Port& port = index.ports.at(id);
        mappings.push_back(port.mapping);
        if (member(port.node, "blockSize") != nullptr)
            largest = std::max(largest, integer_at(*port.node, "blockSize"));
    }
    for (const Node* mapping : mappings) {
        const Node* halves = member(mapping, "bufferInfo");
        if (halves == nullptr || !block.shared_halves.empty()) continue;
        for (const Node& half : halves->children) {
            if (text_or_none(half, "tile") == "memory") block.shared_halves.push_back(&half);
        }
    }
    if (!block.shared_halves.empty())
        block.shared_bytes = integer_at(*block.shared_halves.front(), "size");
    if (block.shared_halves.empty() && member(block.mapping, "memoryTile") != nullptr)
        block.shared_bytes = largest;
}

void count_calls(ReportIndex& index, const Node* scheduling) {
    const ById schedules = by_id(scheduling);
    std::map<std::pair<Tile, std::string>, std::int64_t> totals;
    const auto key_of = [](const ReportIndex::Block& kernel) {
        return std::pair(kernel.core(), text_at(*kernel.type, "function"));
    };
    for (auto& [id, block] : index.blocks) {
        if (!block.is_kernel()) continue;
        if (const Node* count =
                member(schedules.contains(id) ? schedules.at(id) : nullptr, "repetition_count")) {
            block.repeat = integer(*count);
            if (block.repeat < 1 || block.repeat > INT32_MAX)
                throw InputError(count->where, "this is no number of calls",
                                 "is the file as Vitis wrote it?");
        }
        totals[key_of(block)] += block.repeat;
    }
    for (auto& entry : index.blocks) {
        if (entry.second.is_kernel()) entry.second.calls_on_core = totals.at(key_of(entry.second));
    }
}

}  // namespace

Tile ReportIndex::Block::core() const { return tile_at(required(*mapping, "coreInfo")); }

std::string ReportIndex::Block::graph() const { return text_or_none(*node, "graphName"); }

std::string ReportIndex::Port::design_kind() const {
    if (kind == "mem") return "buffer";
    if (kind == "pktstream") return "stream";
    return kind == "stream" || kind == "cascade" || kind == "rtp" ? kind : "";
}

bool ReportIndex::Block::is_kernel() const {
    return kind == "function" && member(mapping, "coreInfo") != nullptr;
}

std::span<const Node> ReportIndex::Port::buffers() const { return rows_of(mapping, "bufferInfo"); }

ReportIndex::ReportIndex(const Node& report) {
    const Node& mapping = required(report, "mapping");
    const ById types = by_id(&required(report, "blockTypes"));
    ById block_mappings = by_id(&required(mapping, "blockInstanceMapping"));
    ById port_mappings = by_id(member(&mapping, "portInstanceMapping"));
    for (const Node& node : required(report, "blockInstances").children) {
        if (node.key.starts_with("ps_")) continue;  // The host program.
        const Node* type = row_named(types, node, "blockType");
        const std::string& name = text_at(
            node, member(&node, "logicalName") != nullptr && !text_at(node, "logicalName").empty()
                      ? "logicalName"
                      : "qualifiedName");
        blocks_in_order.push_back(&(blocks[node.key] = {&node, type, block_mappings[node.key], name,
                                                        text_at(*type, "type")}));
    }
    for (const Node& node : required(report, "portInstances").children) {
        if (text_at(node, "blockInstance").starts_with("ps_")) continue;
        Block& block = row_named(blocks, node, "blockInstance");
        const Node& type = required(required(*block.type, "ports"), text_at(node, "port"));
        const Node* variable = member(&type, "varName");
        const bool is_usable = variable != nullptr && is_identifier(variable->text) &&
                               variable->text != "stack" && variable->text != "system";
        ports[node.key] = {&node,
                           &type,
                           port_mappings[node.key],
                           &block,
                           is_usable ? variable->text : type.key,
                           text_at(type, "type"),
                           text_at(type, "direction") != "in"};
        block.ports.push_back(node.key);
    }
    for (auto& entry : blocks) {
        std::ranges::sort(entry.second.ports, {}, [&](const std::string& id) {
            return std::tuple(ports.at(id).is_output, id.size(), id);
        });
        if (!entry.second.is_kernel()) find_shared_halves(entry.second, *this);
    }
    count_calls(*this, member(&report, "scheduling"));
    is_first_generation = integer_at(required(report, "aie_driver_config"), "hw_gen") == 1;
}

const ReportIndex::Port& ReportIndex::end_of(const Node& net, std::string_view key) const {
    return row_named(ports, net, key);
}

std::tuple<Tile, bool, std::int64_t> spot_of(const Node& piece) {
    const Node* kind = member(&piece, "tile");
    return {tile_at(piece), kind != nullptr && kind->text == "memory", integer_at(piece, "offset")};
}

std::int64_t optional_integer(const Node* parent, std::string_view key) {
    return member(parent, key) != nullptr ? integer_at(*parent, key) : 0;
}

}  // namespace aiestall
