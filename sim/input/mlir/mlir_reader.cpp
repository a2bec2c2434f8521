#include "sim/input/mlir/mlir_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/common/device_reader.h"
#include "sim/input/common/fields.h"
#include "sim/input/common/keywords.h"
#include "sim/input/common/overlay.h"
#include "sim/input/mlir/evaluate/core_body.h"
#include "sim/input/mlir/host/host_sequence.h"
#include "sim/input/mlir/host/launch_choice.h"
#include "sim/input/mlir/host/rehearsal.h"
#include "sim/input/mlir/lower/declarations.h"
#include "sim/input/mlir/lower/descriptor_limits.h"
#include "sim/input/mlir/lower/descriptors.h"
#include "sim/input/mlir/lower/dma_programs.h"
#include "sim/input/mlir/lower/ending.h"
#include "sim/input/mlir/lower/object_fifos.h"
#include "sim/input/mlir/lower/overlay_sections.h"
#include "sim/input/mlir/placer/tile_placer.h"
#include "sim/input/mlir/syntax/attributes.h"
#include "sim/mapping/routing/router.h"
#include "sim/support/draft.h"
#include "sim/support/text_file.h"

namespace aiestall::mlir {
namespace {

/// Our name for the device that mlir-aie calls `name`, and its columns if it has fewer than ours.
std::pair<std::string, unsigned> known_device(const std::string& name) {
    static const std::map<std::string, std::string> devices{
        {"xcvc1902", "vck190"}, {"xcve2302", "ve2302"}, {"xcve2802", "vek280"},
        {"npudevice", "npu1"},  {"ipu", "npu1"},        {"npu", "npu1"},
        {"npu1", "npu1"},       {"npu2", "npu2"}};
    const bool is_part = name.size() == 9 && name[4] == '_' && name.ends_with("col") &&
                         name[5] >= '1' && name[5] <= '8';
    const auto found = devices.find(is_part ? name.substr(0, 4) : name);
    return {found != devices.end() ? found->second : "", is_part ? name[5] - '0' : ~0U};
}

class MlirReader {
public:
    MlirReader(const ParsedFile& parsed, const DesignSource& source, const RewriteTimes* times,
               Diagnostics& diagnostics)
        : diagnostics_(diagnostics),
          file_(parsed.file),
          top_(parsed.top),
          times_(times),
          overlay_(load_overlays(source, file_.location(), diagnostics)),
          fields_(overlay_, "an overlay for MLIR", keywords::kMlirOverlay, scope_, diagnostics),
          arguments_(fields_.find("arguments"), scope_) {}

    MlirDesign read() {
        define_parameters(fields_.find("params"), scope_, diagnostics_);
        check_version(overlay_, scope_);
        MlirDesign design;
        arguments_.explain_failure_of([&] {
            const LaunchChoice choice = choose_launch(
                top_, fields_.find("select"), arguments_,
                fields_.integer<std::uint64_t>("runs", {1, limits::kRuns}).value_or(1), scope_,
                diagnostics_);
            if (choice.launch.sequence == nullptr && choice.launch.runs > 1)
                throw InputError(fields_.find("runs")->where,
                                 "this design has no host sequence to run again",
                                 "leave 'runs' out");
            if (choice.configurations.empty()) {
                design = read_device(choice);
            } else {
                refuse_names_of_one_device();
                design.configurations = choice.configurations;
            }
        });
        return design;
    }

    std::vector<Observation> observations;

private:
    void stop_at_bad_input() const {
        if (diagnostics_.has_bad_input()) diagnostics_.throw_if_errors();
    }

    void refuse_names_of_one_device() const {
        for (const char* key :
             {"fifos", "tiles", "place", "order", "cores", "constraints", "release"}) {
            if (const Node* section = fields_.find(key))
                throw InputError(
                    section->where,
                    fmt::format("the host loads several configurations, and '{}' is about one",
                                key),
                    "choose it with --set select.configuration=N");
        }
        fields_.hand_on(keywords::kMlirOverlay);
        stop_at_bad_input();
    }

    MlirDesign read_device(const LaunchChoice& choice) {
        const Op* device = choice.phase.device;
        const Blocks& body = device != nullptr ? device->regions.front() : *choice.module;
        unsigned columns = 0;
        ImageBuilder builder(hardware_for(device, body, columns, choice.launch.sequence != nullptr),
                             diagnostics_);
        builder.version = fields_.read("mlir_aie", read_version).value_or(Version::of_file(top_));
        builder.allocation.aligns_buffers = builder.version.aligns_buffers;
        builder.allocation.puts_last_fifo_first = builder.version.puts_last_fifo_first;
        builder.allocation.scheme =
            fields_.choice<MlirScheme>("allocator", keywords::kMlirAllocators)
                .value_or(MlirScheme::mlir_default);
        builder.image.partition_columns = std::min(columns, builder.image.device.columns);
        warn_of_unknown_attributes(body, diagnostics_);
        place_logical_tiles(builder, body);
        builder.image.chosen.chooser = "as mlir-aie's placer would";
        read_tile_moves(builder, body, fields_.find("tiles"), scope_);
        read_declarations(builder, body);
        stop_at_bad_input();
        if (builder.names.empty() && builder.functions.empty())
            throw InputError(file_.location(), "the file holds no design",
                             "one starts with aie.device(npu1) { %t = aie.tile(0, 2) ...");
        walk(top_, [&](const Op& op) {
            if (op.name == "aiex.scratchpadparameter")
                builder.scratchpad[std::string(op.symbol())] = arguments_.scalar(op.symbol());
        });

        MlirDesign design;
        design.lowering = lowering_of(builder, body, read_body(builder, body, choice));
        arguments_.refuse_unused();
        read_releases(builder, fields_.find("release"), scope_);
        read_constraints(builder, fields_.find("constraints"), scope_);
        stop_at_bad_input();
        design.reallocation = allocate_buffers(builder);
        check_parameters(fields_.find("params"), scope_, diagnostics_);
        check_descriptors(builder);
        stop_at_bad_input();
        if (diagnostics_.error_count() == 0) route(builder.image, diagnostics_);
        warn_of_shared_arbiters(builder.image, diagnostics_);
        // The NPU's driver ends a run after two seconds, unless it is told otherwise.
        constexpr Picoseconds kDriverTimeOut = 2'000'000'000'000;
        if (choice.launch.sequence != nullptr && builder.image.device.name.starts_with("npu"))
            builder.image.ending.time_out =
                builder.image.device.clock.cycles_in(kDriverTimeOut) * choice.launch.runs;
        design.image = std::move(builder.image);
        return design;
    }

    static Lowering lowering_of(const ImageBuilder& builder, const Blocks& body,
                                LoweredFifos fifos) {
        Lowering lowering{.body = &body,
                          .version = builder.version,
                          .has_moved_tiles = !builder.moved_tiles.empty(),
                          .fifos = std::move(fifos),
                          .fifo_ends = builder.fifo_ends,
                          .fifo_end_numbers = builder.fifo_end_numbers};
        for (const Op& op : body.front().ops) {
            if (is_tile(op) && !op.results.empty()) {
                const Term name{Term::Kind::value, op.results.front()};
                lowering.tiles[&op] = builder.tile_in({&name, 1}, op);
            }
        }
        for (const auto& [op, value] : builder.declared) {
            if (value.kind == Value::Kind::buffer) lowering.buffers[op] = {value.index};
        }
        for (const auto& core : builder.bodies_and_stacks) lowering.buffers.insert(core.second);
        for (const auto& [place, lock] : builder.lock_numbers)
            lowering.lock_numbers[lock] = place.second;
        return lowering;
    }

    Reallocation allocate_buffers(ImageBuilder& builder) {
        Image& image = builder.image;
        const Node* order = fields_.find("order");
        const Node* cores = fields_.find("cores");
        const Node* places = fields_.find("place");
        const bool is_lowered =
            file_.is_of_a_build() || std::ranges::any_of(image.buffers, [&](const Buffer& buffer) {
                return buffer.requested.address && image.name(buffer.label).ends_with("_buff_0");
            });
        Table<Buffer> requests = image.buffers;
        const std::size_t errors = diagnostics_.error_count();
        accept_misaligned(builder);
        allocate_as_mlir_aie(image, builder.allocation, diagnostics_);
        if (diagnostics_.error_count() != errors && order == nullptr && cores == nullptr) return {};
        std::map<std::string, Tile> names;
        for (const Core& core : image.cores) names[builder.name_of(core.tile)] = core.tile;
        Reallocation reallocation(image, std::move(requests), builder.allocation, std::move(names),
                                  is_lowered);
        const std::vector<edit::Allocation> changes =
            read_allocations(reallocation, order, cores, scope_, diagnostics_);
        if (!changes.empty()) reallocation.apply(image, changes, diagnostics_);
        if (diagnostics_.error_count() == errors) read_placements(builder, places, scope_);
        if (diagnostics_.error_count() == errors) place_linked_data(builder, linked_data_);
        return changes.empty() && members_of(places).empty() ? reallocation : Reallocation{};
    }

    /// A finished build has the addresses that it has, and earlier ones were not aligned.
    void accept_misaligned(ImageBuilder& builder) const {
        const Image& image = builder.image;
        const bool is_finished =
            file_.is_of_a_build() || std::ranges::all_of(image.buffers, [](const Buffer& buffer) {
                return buffer.requested.address || buffer.bytes == 0;
            });
        for (const BufferId id : image.buffers.ids()) {
            const Buffer& buffer = image.buffers[id];
            if (!is_finished || !buffer.requested.address ||
                !builder.allocation.unaligned.insert(id).second)
                continue;
            if (*buffer.requested.address % mlir_alignment(image.device, buffer.tile) == 0)
                continue;
            diagnostics_.add(
                {.where = buffer.requested.where,
                 .problem = fmt::format("'{}' at {:#x} is not aligned for vector access",
                                        image.name(id), *buffer.requested.address),
                 .hint = "it is simulated where it lies; today's mlir-aie aligns its buffers, and "
                         "refuses this address",
                 .severity = Severity::warning,
                 .rule = "misaligned",
                 .buffers = {image.name(id)},
                 .is_unbuildable = !file_.is_of_a_build()});
        }
    }

    Device hardware_for(const Op* device, const Blocks& body, unsigned& columns, bool has_shim) {
        const std::string written =
            device != nullptr ? fold(device->arguments()[0][0].text) : "xcvc1902";
        std::string name;
        std::tie(name, columns) = known_device(written);
        const Node* given = fields_.find("device");
        if (given != nullptr) columns = ~0U;
        if (given == nullptr && name.empty())
            device->fail(fmt::format("unknown device '{}'", written),
                         "it is xcvc1902, xcve2302, xcve2802, npu1 or npu2; or name a device file "
                         "with --set device=FILE");
        // A design without a shim need not wait for the memories' files to be read.

        walk(body, [&](const Op& op) {
            const std::vector<Terms> arguments =
                op.name == "aie.tile" ? op.arguments() : std::vector<Terms>{};
            has_shim =
                has_shim || op.name == "aie.shimdmaallocation" || op.name == "aie.logicaltile" ||
                (arguments.size() == 2 && !arguments[1].empty() && literal(arguments[1][0]) == 0);
        });
        return aiestall::read_device(
            given != nullptr ? *given : draft::text(name, file_.location()),
            fields_.find("hardware"), has_shim, scope_, constants_, diagnostics_);
    }

    LoweredFifos read_body(ImageBuilder& builder, const Blocks& body, const LaunchChoice& choice) {
        Flows flows(builder);
        std::vector<const Op*> fifos;

        std::vector<const Op*> others;
        for (const Block& block : body) {
            for (const Op& op : block.ops) {
                diagnostics_.attempt([&] {
                    if (is_host_sequence(op)) return;
                    if (is_about_object_fifos(op)) return fifos.push_back(&op);
                    if (!is_declaration(op) && !is_ignored(op) && !flows.read(op))
                        others.push_back(&op);
                });
            }
        }
        stop_at_bad_input();
        flows.trace_switchboxes();
        for (const Op* op : others) {
            diagnostics_.attempt([&] {
                if (read_dma_program(builder, flows, *op) ||
                    bind_declaration(builder, *op, builder.names))
                    return;
                builder.meet_unknown(*op, builder.names, false);
                builder.names.define(*op, {});
            });
        }
        stop_at_bad_input();
        Fifos object_fifos = read_fifos(builder, fifos);
        read_fifo_depths(builder, object_fifos, fields_.find("fifos"), scope_);
        LoweredFifos lowered = lower_object_fifos(builder, flows, object_fifos);
        number_locks(builder);
        if (choice.launch.sequence != nullptr)
            observations = read_host_sequence(builder, flows, body, choice.launch, choice.phase);
        report_lacking_descriptors(builder);
        ExternalFunctions functions(builder, overlay_, scope_);
        CompiledDesign compiled{
            {builder, file_.location(),
             choice.phase.device != nullptr ? choice.phase.device->symbol() : "",
             GivenCode(fields_.find("code"), scope_, builder.image.device),
             fields_.read("find_code", read_flag).value_or(true)},
            functions,
            overlay_,
            scope_,
            assembly::isa_of(builder.image.device)};
        read_cores(builder, compiled, times_);
        compiled.report_unused(diagnostics_);
        linked_data_ = std::move(compiled.linked_data);
        functions.report_unused();
        flows.close();
        finish(builder);
        return lowered;
    }

    /// A port all of whose transfers have shorter bursts than the device's has those.
    static void set_bursts(Image& image) {
        std::map<IoPortId, Bytes> longest;
        const auto note = [&](IoPortId port, const Task& task) {
            for (const Descriptor& descriptor : task.chain)
                longest[port] =
                    std::max(longest[port], descriptor.burst > 0 ? descriptor.burst : ~0U);
        };
        for (const IoPortId port : image.io_ports.ids()) {
            for (const Task& task : image.io_ports[port].tasks) note(port, task);
        }
        for (const Host& host : image.hosts) {
            for (const Step& step : host.program.steps) {
                const auto* queue = std::get_if<step::QueueTask>(&step.action);
                if (queue != nullptr && queue->channel.io()) note(queue->channel.io(), queue->task);
            }
        }
        for (const auto& [port, bytes] : longest)
            image.io_ports[port].ddr.burst = std::min(image.io_ports[port].ddr.burst, bytes);
    }

    static void finish(ImageBuilder& builder) {
        Image& image = builder.image;
        std::map<StreamEnd, std::set<std::string>> names;
        for (const auto& [name, end] : builder.shim_channels)
            names[end].emplace(without_shim_suffix(name));
        // A channel that several allocations share keeps the hardware's name.
        for (const auto& [end, own] : names) {
            if (own.size() == 1 && builder.endpoints.contains(end))
                builder.rename(builder.endpoints.at(end).agent, *own.begin());
        }
        for (const auto& [end, endpoint] : builder.endpoints) {
            if (!endpoint.port || image.stream_ports[endpoint.port].kernel) continue;
            StreamPort& port = image.stream_ports[endpoint.port];
            port.kernel = image.cores[endpoint.agent.core()].kernels.front();
            if (port.is_cascade && !port.is_output) continue;
            if (!port.is_cascade &&
                std::ranges::any_of(image.cores[endpoint.agent.core()].kernels,
                                    [&](KernelId id) { return image.kernels[id].is_assumed; }))
                image.omissions.push_back(
                    {image.labels[port.label].where,
                     fmt::format("only an external function can use {}, and its code is not known",
                                 builder.name_of(end)),
                     "give the build's .prj folder, or give the function a program with 'get' or "
                     "'put' (docs/mlir.md)"});
            builder.diagnostics.warn(
                image.labels[port.label].where, "assumed",
                fmt::format("no known program uses {}, so nothing waits for it",
                            builder.name_of(end)),
                "if an external function does, give it a program with 'get' or "
                "'put' (docs/mlir.md)");
        }
        set_bursts(image);
        set_ending(image);
    }

    Diagnostics& diagnostics_;
    const MlirFile& file_;
    const Blocks& top_;
    const RewriteTimes* times_;
    Node overlay_;
    Scope constants_{&Scope::element_types()};
    Scope scope_{&constants_};
    Fields fields_;
    Arguments arguments_;
    std::map<BufferId, Bytes> linked_data_;
};

}  // namespace

Node load_overlays(const DesignSource& source, const Location& file, Diagnostics& diagnostics) {
    Node root = draft::map({}, file);
    const auto add_overlay = [&](const std::string& path) {
        if (has_extension(path, ".aiecst") || std::ranges::count(source.constraint_files, path) > 0)
            throw InputError(Location::of_file(path),
                             "Vitis constraints name nothing in an MLIR design",
                             "give 'constraints' in a YAML overlay, after --with (docs/mlir.md)");
        apply_overlay(root, load_tree(path, {}, diagnostics));
    };
    std::ranges::for_each(source.overlays, add_overlay);
    std::ranges::for_each(source.constraint_files, add_overlay);
    source.after_overlays(
        [&](const std::string& setting) { apply_setting(root, setting, diagnostics); },
        add_overlay);
    add_code_files(root, source.code_files);
    return root;
}

MlirDesign read_mlir(const ParsedFile& parsed, const DesignSource& source,
                     Diagnostics& diagnostics) {
    std::optional<MlirDesign> design;
    const Diagnostics before = diagnostics;
    const auto read = [&](const RewriteTimes* times) {
        diagnostics = before;
        MlirReader reader(parsed, source, times, diagnostics);
        design = reader.read();
        return std::move(reader.observations);
    };
    const bool is_whole = diagnostics.attempt([&] {
        try {
            read(nullptr);
        } catch (const NeedsRewriteTimes&) {
            Rehearsal rehearsal;
            for (bool is_settled = false; !is_settled;) {
                const std::vector<Observation> observations = read(&rehearsal.times());
                is_settled = diagnostics.error_count() > 0 ||
                             rehearsal.confirms(design->image, observations);
            }
        }
    });
    if (!design || (!is_whole && diagnostics.has_bad_input())) diagnostics.throw_if_errors();
    return std::move(*design);
}

}  // namespace aiestall::mlir
