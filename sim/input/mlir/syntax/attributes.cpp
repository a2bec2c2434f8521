#include "sim/input/mlir/syntax/attributes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/support/wording.h"

namespace aiestall::mlir {
namespace {

/// From mlir-aie's AIEOps.td and AIEX.td, for the operations that people write by hand.
const std::map<std::string, std::vector<std::string>>& known_attributes() {
    static const std::vector<std::string> task{"issue_token", "repeat_count", "packet"};
    static const std::map<std::string, std::vector<std::string>> known{
        {"aie.buffer", {"sym_name", "address", "mem_bank", "aligned", "initial_value"}},
        {"aie.lock", {"sym_name", "init"}},
        {"aie.core",
         {"stack_size", "stackSize", "stack_bank", "stack_address", "link_with", "link_files",
          "link_merge_files", "elf_file", "dynamic_objfifo_lowering",
          "emit_parameter_sync_preamble"}},
        {"aie.objectfifo",
         {"via_DMA", "plio", "disable_synchronization", "repeat_count", "iter_count", "aie_stream",
          "aie_stream_port", "prod_dma_channel", "cons_dma_channels", "padDimensions", "padValue"}},
        {"aie.packetflow", {"keep_pkt_header", "priority_route"}},
        {"aie.dmabd",
         {"bd_id", "next_bd_id", "offset", "len", "packet", "burst_length", "iteration",
          "pad_value", "offset_parameter", "offset_state_table_idx"}},
        {"aiex.npu.dmamemcpynd",
         {"id", "metadata", "issue_token", "burst_length", "packet", "offset_parameter",
          "offset_state_table_idx", "d0_zero_before", "d1_zero_before", "d2_zero_before",
          "d0_zero_after", "d1_zero_after", "d2_zero_after"}},
        {"aiex.npu.pushqueue", {"bd_id", "issue_token", "repeat_count"}},
        {"aiex.dmaconfiguretask", task},
        {"aiex.dmaconfiguretaskfor", task}};
    return known;
}

}  // namespace

void warn_of_unknown_attributes(const Blocks& region, Diagnostics& diagnostics) {
    walk(region, [&](const Op& op) {
        const auto known = known_attributes().find(op.name);
        if (known == known_attributes().end()) return;
        for (const Term& dictionary : op.attributes) {
            for (const Terms entry : split(dictionary.children)) {
                // A name with a dot is another dialect's note.
                if (entry.empty() || entry.front().text.find('.') != std::string_view::npos ||
                    std::ranges::any_of(known->second, [&](const std::string& name) {
                        return entry.front().is_word(name);
                    }))
                    continue;
                diagnostics.warn(
                    op.where, "unknown_attribute",
                    fmt::format("'{}' is no attribute of {} that aiestall knows, and is ignored",
                                entry.front().text, op.spelling),
                    suggest(entry.front().text, known->second, "attributes"));
            }
        }
    });
}

}  // namespace aiestall::mlir
