#include "sim/input/mlir/iron_language.h"

#include <fmt/ranges.h>

#include "sim/input/common/placement_overlay.h"
#include "sim/support/diagnostics.h"
#include "sim/support/json_writer.h"
#include "sim/support/wording.h"

namespace aiestall::mlir {
namespace {

using Settings = std::vector<Setting>;

/// One number where the ends share their memory; else the producer's, and then each consumer's.
std::string depths_text(const edit::Depths& depths) {
    std::vector<Words> numbers;
    numbers.reserve(depths.by_queue.size());
    for (const auto& end : depths.by_queue) numbers.push_back(end.second);
    return numbers.size() == 1 ? std::to_string(numbers.front())
                               : fmt::format("[{}]", fmt::join(numbers, ", "));
}

std::string core_of(const std::string& kernel) { return kernel.substr(0, kernel.find('.')); }

std::string calls_for(const Edits& edits) {
    std::vector<std::string> calls;
    for (const Edit& change : edits) {
        if (const auto* depths = std::get_if<edit::Depths>(&change))
            calls.push_back(fmt::format("object_fifo({}, ..., depth={})",
                                        json_string(depths->connection), depths_text(*depths)));
        if (const auto* move = std::get_if<edit::MoveKernel>(&change))
            calls.push_back(fmt::format("Tile({}, {}) for {}", move->tile.column,
                                        move->tile.written_row, core_of(move->kernel)));
    }
    return join(calls);
}

class IronLanguage final : public Language {
public:
    IronLanguage() : Language({"IRON", "docs/mlir.md", "FIFO", "broadcast"}) {}

    Settings settings(const Edit& change) const override {
        return std::visit(
            Overloaded{
                [](const edit::Place& place) { return Settings{place_setting(place, false)}; },
                [](const edit::MoveKernel& move) {
                    return Settings{
                        {"tiles." + core_of(move.kernel),
                         fmt::format("[{}, {}]", move.tile.column, move.tile.written_row)}};
                },
                [](const edit::Depths& depths) {
                    return Settings{{"fifos." + depths.connection + ".depth", depths_text(depths)}};
                },
                [](const edit::Releases& releases) {
                    std::vector<std::string> entries;
                    entries.reserve(releases.locks.size());
                    for (const auto& [lock, value] : releases.locks)
                        entries.push_back(
                            fmt::format("{{lock: {}, value: {}}}", json_string(lock), value));
                    return Settings{{"release", fmt::format("[{}]", fmt::join(entries, ", "))}};
                },
                [](const auto&) -> Settings {
                    throw InputError({}, "an MLIR design has no io and no shared buffer to set",
                                     "leave that edit out");
                }},
            change);
    }

    std::string in_source(const Image& /*image*/, const SourceChange& change,
                          const Edits& edits) const override {
        using enum SourceChange::Kind;
        switch (change.kind) {
        case separate_buffers:
        case separate_rivals:
            return edits.empty()
                       ? ""
                       : "the buffer's mem_bank in the lowered file, which 'place' writes";
        case enlarge_buffers: return "a larger type for its ObjectFifos";
        case lengthen_runs:
            return "the transfer's sizes and strides; a memory tile's dims_to_stream can reorder "
                   "the rest";
        case start_channel: return "dma_start(...), or a transfer in the runtime sequence";
        case loop_chain: return "next_bd(...) back to its first descriptor";
        case attend_fifo_end: return "object_fifo_link(...), or a Worker on that tile";
        case release_produced:
            return fmt::format("{}.release(ObjectFifoPort.Produce, 1)", change.name);
        case release_consumed:
            return fmt::format("{}.release(ObjectFifoPort.Consume, 1)", change.name);
        default: return calls_for(edits);
        }
    }

    std::string program_overlay(const std::string& /*kernel*/,
                                const std::string& function) const override {
        return fmt::format(R"(functions: {{"{}": {{program: [...]}}}})", function);
    }
};

}  // namespace

const Language& iron_language() {
    static const IronLanguage language;
    return language;
}

}  // namespace aiestall::mlir
