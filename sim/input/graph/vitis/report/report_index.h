#pragma once

#include <map>
#include <span>

#include "models/base/units.h"
#include "sim/support/tree.h"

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

        std::int64_t repeat = 1;         ///< A kernel's calls in an iteration,
        std::int64_t calls_on_core = 1;  ///< and those of all with its function on its core.
        // If it is a buffer in a memory tile: its size, and its halves where the report places
        // them.
        std::int64_t shared_bytes = 0;
        std::vector<const Node*> shared_halves;

        [[nodiscard]] bool is_kernel() const;
        [[nodiscard]] bool is_shared_buffer() const { return shared_bytes > 0; }
        [[nodiscard]] bool switches_packets() const {
            return kind == "pktsplit" || kind == "pktmerge";
        }
        /// A kernel's.
        [[nodiscard]] Tile core() const;
        /// The outermost graph that holds it, which the host runs as a whole.
        [[nodiscard]] std::string graph() const;
    };
    struct Port {
        const Node* node = nullptr;
        const Node* type = nullptr;
        const Node* mapping = nullptr;
        const Block* block = nullptr;
        std::string name;  ///< The C++ parameter's.
        std::string kind;  ///< `mem`, `stream`, `cascade`, or another.
        bool is_output = false;

        /// As a design has it after `input_` or `output_`; empty if it has none such.
        [[nodiscard]] std::string design_kind() const;
        [[nodiscard]] bool is_modelled() const {
            return block->is_kernel() && !design_kind().empty();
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
    bool is_first_generation = false;
};

/// Where a piece of memory starts: its tile, whether that is a memory tile, and its offset.
[[nodiscard]] std::tuple<Tile, bool, std::int64_t> spot_of(const Node& piece);
/// 0 if there is no such member.
[[nodiscard]] std::int64_t optional_integer(const Node* parent, std::string_view key);

}  // namespace aiestall
