#include "sim/formats/vitis/report_index.h"

#include <algorithm>

#include "sim/design/expression.h"
#include "sim/formats/draft.h"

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

}  // namespace

bool ReportIndex::Block::is_kernel() const {
    return kind == "function" && member(mapping, "coreInfo") != nullptr;
}

std::span<const Node> ReportIndex::Port::buffers() const {
    const Node* info = member(mapping, "bufferInfo");
    return info == nullptr ? std::span<const Node>() : info->children;
}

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
    }
}

const ReportIndex::Port& ReportIndex::end_of(const Node& net, std::string_view key) const {
    return row_named(ports, net, key);
}

}  // namespace aiestall
