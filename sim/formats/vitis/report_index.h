#pragma once

#include <map>
#include <span>

#include "sim/formats/tree.h"

namespace aiestall {

/// A compiler report's tables, joined. It points into the report.
struct ReportIndex {
    struct Block {
        const Node* node = nullptr;
        const Node* type = nullptr;
        const Node* mapping = nullptr;
        std::string name;                ///< Qualified; for a PLIO or a GMIO its logical name.
        std::string kind;                ///< `function`, `plio`, or whatever else the report says.
        std::vector<std::string> ports;  ///< Inputs first, each side in ADF's order.

        [[nodiscard]] bool is_kernel() const;
    };
    struct Port {
        const Node* node = nullptr;
        const Node* type = nullptr;
        const Node* mapping = nullptr;
        const Block* block = nullptr;
        std::string name;  ///< The C++ parameter's.
        std::string kind;  ///< `mem`, `stream`, `cascade`, or another.
        bool is_output = false;

        [[nodiscard]] bool is_modelled() const {
            return block->is_kernel() && (kind == "mem" || kind == "stream" || kind == "cascade");
        }
        [[nodiscard]] std::string full_name() const { return block->name + '.' + name; }
        /// The halves that the compiler placed for it.
        [[nodiscard]] std::span<const Node> buffers() const;
    };

    /// Throws a located error where the tables do not fit together.
    explicit ReportIndex(const Node& report);
    ReportIndex(const ReportIndex&) = delete;
    ReportIndex& operator=(const ReportIndex&) = delete;

    /// The port that the member `key` of a net names.
    [[nodiscard]] const Port& end_of(const Node& net, std::string_view key) const;

    std::vector<const Block*> blocks_in_order;
    std::map<std::string, Block> blocks;
    std::map<std::string, Port> ports;
};

}  // namespace aiestall
