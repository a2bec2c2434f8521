// What a page knows of the device, the programs and the advice, beside the summary.

#include <fmt/format.h>

#include <set>

#include "sim/kernel/language/listing.h"
#include "sim/report/page/parts.h"
#include "sim/report/sentences/advice_sentences.h"
#include "sim/report/sentences/bottleneck_sentences.h"
#include "sim/report/sentences/pace_sentences.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

void write_memory(JsonWriter& json, const MemoryShape& memory) {
    json.object([&] {
        json.member("bytes", memory.bytes).member("banks", memory.banks);
        json.member("interleave", memory.interleave).member("width", memory.bank_width);
    });
}

void write_device(JsonWriter& json, const Image& image) {
    const Device& device = image.device;
    json.key("device").object([&] {
        json.member("columns", image.usable_columns()).member("rows", device.rows);
        json.member("memoryRows", device.memory_tile_rows).member("mhz", device.clock.megahertz());

        if (const TileNotation* notation = device.tile_notation)
            json.key("notation").object([&] {
                json.member("language", notation->language)
                    .member("constructor", notation->constructor);
            });
        write_memory(json.key("memory"), device.compute_tile.memory);
        write_memory(json.key("memoryTile"), device.memory_tile.memory);
    });
}

void write_function(JsonWriter& json, const Function& function) {
    const std::vector<ListedLine> lines = lines_of(function);
    json.key("lines").objects(lines, [&](const ListedLine& line) {
        json.member("instruction", line.instruction).member("depth", line.depth);
        json.member("text", line.text).member("where", line.where.text());
        if (line.pc) json.member("pc", *line.pc);
    });
}

void write_by_line(JsonWriter& json, const Function& function,
                   const std::map<std::uint32_t, Cycle>& by_instruction) {
    std::map<std::uint32_t, Cycle> by_line;
    for (const auto& [instruction, cycles] : by_instruction)
        by_line[line_of(function, instruction)] += cycles;
    json.object([&] {
        for (const auto& [line, cycles] : by_line) json.member(std::to_string(line), cycles);
    });
}

/// What a bundle can wait for, beside its banks.
std::set<std::string> waits_of(const Image& image, KernelId id, const Instruction& bundle) {
    std::set<std::string> kinds;
    if (bundle.acquires) kinds.emplace("lock");
    for (const Step& step : image.cores[image.kernels[id].core].program.steps) {
        const auto* call = std::get_if<step::Call>(&step.action);
        if (call == nullptr || step.kernel != id) continue;
        for (const StreamOp& op : bundle.stream_ops) {
            if (const StreamPortId port = call->ports[op.port].stream)
                kinds.emplace(image.stream_ports[port].is_cascade ? "cascade" : "stream");
        }
    }
    return kinds;
}

void write_kernel(JsonWriter& json, const Image& image, KernelId id, const KernelResult& result) {
    const Kernel& kernel = image.kernels[id];
    const Function& function = image.functions[kernel.function];
    json.member("name", result.name).member("function", kernel.function.index);
    write_by_line(json.key("memoryStalls"), function, result.memory_stalls);
    std::map<std::uint32_t, Cycle> waits;
    for (std::uint32_t instruction = 0; instruction < result.counters.waits_by_instruction.size();
         ++instruction) {
        if (const Cycle cycles = result.counters.waits_by_instruction[instruction])
            waits[instruction] = cycles;
    }
    write_by_line(json.key("waits"), function, waits);
    std::map<std::uint32_t, std::set<std::string>> kinds;
    for (const auto& wait : waits)
        kinds[line_of(function, wait.first)].merge(waits_of(image, id, function.code[wait.first]));
    json.key("waitKinds").object([&] {
        for (const auto& [line, own] : kinds) json.key(std::to_string(line)).values(own);
    });
}

}  // namespace

std::string tile_key(Tile tile) {
    return fmt::format("{}[{},{}]", tile.is_compute() ? "" : "M", tile.column, tile.row);
}

void write_layout(JsonWriter& json, const Run& run) {
    const Image& image = run.image;
    const Result& result = run.result;
    write_device(json, image);
    write_totals(json, run);
    json.key("headlines").objects(headlines_of(run), [&](const Headline& line) {
        json.member("title", line.title).member("text", line.text);
    });
    json.member("pace", bottleneck_reason(run));
    json.member("hasFixedWork", image.ending.has_fixed_work())
        .member("tool", run.language->terms.tool);
    json.key("functions").objects(image.functions, [&](const Function& function) {
        write_function(json, function);
    });
    json.key("kernels").objects(image.kernels.ids(), [&](KernelId id) {
        write_kernel(json, image, id, result.kernels[id.index]);
    });
    json.key("advice").objects(result.advice, [&](const Advice& advice) {
        const SpeltAdvice spelt = word_advice(run, advice);
        json.member("problem", spelt.problem).member("cure", spelt.cure).member("gain", spelt.gain);
        json.member("command", command_line_of(spelt.settings)).member("inSource", spelt.in_source);
        json.member("hasEdits", !advice.edits.empty());
    });
    json.key("statics").list(result.statics,
                             [&](const BufferResult& part) { json.value(part.name); });
    json.key("routes").objects(image.flows, [&](const Flow& flow) {
        json.member("net", image.name(flow.label));
        json.key("steps").list(flow.steps, [&](const RouteStep& step) {
            json.values(std::array{step.from[0], step.from[1], step.to[0], step.to[1]});
        });
    });
}

void write_bandwidth(JsonWriter& json, const Image& image, const Result& result,
                     const StallLog& log) {
    constexpr std::uint64_t kMostPoints = 1000;
    const std::uint64_t windows = std::min(result.ddr_windows(), log.most_ddr_windows());
    const std::uint64_t merged = std::max<std::uint64_t>(divide_up(windows, kMostPoints), 1);
    const std::uint64_t window_ns = merged * result.ddr_window_ns;
    json.member("bandwidthWindowNs", window_ns).key("bandwidth").object([&] {
        for (const ControllerId id : image.device.controllers.ids()) {
            const Controller& controller = image.device.controllers[id];
            if (controller.memory.name.empty()) continue;
            const auto rate = [&](std::uint64_t columns) {
                return static_cast<double>(columns * controller.memory.column_bytes) /
                       static_cast<double>(window_ns);
            };
            std::vector<BandwidthLog::Counts> points;
            for (std::uint64_t point = 0; point < divide_up(windows, merged); ++point)
                points.push_back(log.bandwidth().in_window(id.index, window_ns, point));
            json.key(controller.name).list(points, [&](const BandwidthLog::Counts& counts) {
                json.values(std::array{rate(counts[0]), rate(counts[1])});
            });
        }
    });
}

}  // namespace aiestall
