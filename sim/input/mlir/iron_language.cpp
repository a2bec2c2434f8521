#include "sim/input/mlir/iron_language.h"

#include <fmt/ranges.h>

#include "sim/input/common/placement_overlay.h"
#include "sim/mapping/buffer_depth.h"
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

/// ` (design.py:42)` for the first thing whose name is `name` or starts with `name + joint`, if the
/// MLIR says where it came from.
std::string python_line(const Image& image, const std::string& name, const std::string& joint) {
    for (const bool is_exact : {true, false}) {
        for (const Label& label : image.labels) {
            if (!label.origin.empty() &&
                (is_exact ? label.name == name : label.name.starts_with(name + joint)))
                return fmt::format(" ({})", label.origin);
        }
    }
    return {};
}
std::string fifo_line(const Image& image, const std::string& fifo) {
    return python_line(image, fifo, "_");
}
std::string worker_line(const Image& image, const std::string& core) {
    return python_line(image, core + ".stack", "");
}

/// Of the first transfer on the shim channel `port`.
std::string transfer_line(const Image& image, const std::string& port) {
    for (const Host& host : image.hosts) {
        for (const Step& step : host.program.steps) {
            const auto* queue = std::get_if<step::QueueTask>(&step.action);
            if (queue == nullptr || !queue->channel.io() ||
                image.name(image.io_ports[queue->channel.io()].label) != port)
                continue;
            const std::string& origin = image.labels[queue->task.chain.front().site].origin;
            return origin.empty() ? "" : fmt::format(" ({})", origin);
        }
    }
    return {};
}

std::string depths_call(const Image& image, const edit::Depths& depths) {
    std::string call =
        fmt::format("object_fifo({}, ..., depth={}){}", json_string(depths.connection),
                    depths_text(depths), fifo_line(image, depths.connection));
    if (depths.by_queue.size() > 1)
        call +=
            "; with an ObjectFifo, the first is prod(depth=), and the others are each cons(depth=)";
    for (const Connection& connection : image.connections) {
        if (image.name(connection.label) == depths.connection &&
            are_cut_as_equals(connection, depths))
            call += fmt::format(", but it reads equal depths as one number, so give it {}",
                                depths_text(made_unequal(connection, depths)));
    }
    return call;
}

std::string allocation_calls(const Image& image, const edit::Allocation& change) {
    constexpr std::size_t kMostNamed = 6;
    std::vector<std::string> parts;
    std::vector<std::string> arguments;
    if (!change.scheme.empty())
        arguments.push_back("allocation_scheme=" + json_string(change.scheme));
    if (change.stack_bytes) arguments.push_back(fmt::format("stack_size={}", *change.stack_bytes));
    if (!change.cores.empty())
        parts.push_back(fmt::format("Worker(..., {}) for {}{}", fmt::join(arguments, ", "),
                                    join(change.cores, " and ", kMostNamed),
                                    worker_line(image, change.cores.front())));
    std::vector<std::string> fifos;
    fifos.reserve(change.order.size());
    for (const std::string& fifo : change.order) fifos.push_back(fifo + fifo_line(image, fifo));
    if (!fifos.empty())
        parts.push_back(
            fmt::format("declare the FIFOs in the order {}; a Program sorts its ObjectFifos by "
                        "name=, so there rename them to sort like that",
                        fmt::join(fifos, ", ")));
    return fmt::format("{}", fmt::join(parts, "; and "));
}

Settings allocation_settings(const edit::Allocation& change) {
    Settings settings;
    std::vector<std::string> fifos;
    std::ranges::transform(change.order, std::back_inserter(fifos),
                           [](const std::string& fifo) { return json_string(fifo); });
    if (!fifos.empty()) settings.push_back({"order", fmt::format("[{}]", fmt::join(fifos, ", "))});
    for (const std::string& core : change.cores) {
        if (!change.scheme.empty())
            settings.push_back({"cores." + core + ".allocation_scheme", change.scheme});
        if (change.stack_bytes)
            settings.push_back(
                {"cores." + core + ".stack_size", std::to_string(*change.stack_bytes)});
    }
    return settings;
}

std::string calls_for(const Image& image, const Edits& edits) {
    std::vector<std::string> calls;
    for (const Edit& change : edits) {
        if (const auto* depths = std::get_if<edit::Depths>(&change))
            calls.push_back(depths_call(image, *depths));
        if (const auto* move = std::get_if<edit::MoveKernel>(&change))
            calls.push_back(fmt::format("Tile({}, {}) for {}{}", move->tile.column,
                                        move->tile.written_row, core_of(move->kernel),
                                        worker_line(image, core_of(move->kernel))));
        if (const auto* allocation = std::get_if<edit::Allocation>(&change))
            calls.push_back(allocation_calls(image, *allocation));
        if (std::holds_alternative<edit::Place>(change))
            return "these are addresses, which the Python does not choose; 'aiestall place' looks "
                   "for a change to it, and writes a lowered file that has them";
    }
    return join(calls);
}

class IronLanguage final : public Language {
public:
    IronLanguage() : Language({"IRON", "docs/mlir.md", "FIFO", "broadcast", "edits.iron.txt"}) {}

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
                [](const edit::Allocation& allocation) { return allocation_settings(allocation); },
                [](const auto&) -> Settings {
                    throw InputError({}, "an MLIR design has no io and no shared buffer to set",
                                     "leave that edit out");
                }},
            change);
    }

    std::string in_source(const Image& image, const SourceChange& change,
                          const Edits& edits) const override {
        using enum SourceChange::Kind;
        switch (change.kind) {
        case enlarge_buffers: return "a larger type for its ObjectFifos";
        case lengthen_runs:
            return fmt::format(
                "the transfer's sizes and strides, or the TensorAccessPattern of its fill or "
                "drain{}; a memory tile's dims_to_stream can reorder the rest",
                transfer_line(image, change.name));
        case start_channel: return "dma_start(...), or a transfer in the runtime sequence";
        case loop_chain: return "next_bd(...) back to its first descriptor";
        case send_more_often:
            return fmt::format("a larger iter_count for the ObjectFifo {}{}, or none",
                               json_string(change.name), fifo_line(image, change.name));
        case attend_fifo_end: return "object_fifo_link(...), or a Worker on that tile";
        case release_produced:
            return fmt::format("{}.release(ObjectFifoPort.Produce, 1)", change.name);
        case release_consumed:
            return fmt::format("{}.release(ObjectFifoPort.Consume, 1)", change.name);
        default: return calls_for(image, edits);
        }
    }

    std::string source_lines(const Image& image, const Edit& change) const override {
        if (const auto* place = std::get_if<edit::Place>(&change))
            return fmt::format(
                "{} has another address, which Python cannot give; build placed.mlir\n",
                place->memory);
        const std::string call = calls_for(image, {change});
        return call.empty() ? call : call + '\n';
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
