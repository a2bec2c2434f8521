#include "sim/input/mlir/mlir_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/input/common/device_reader.h"
#include "sim/input/common/fields.h"
#include "sim/input/common/keywords.h"
#include "sim/input/common/overlay.h"
#include "sim/input/mlir/evaluate/core_body.h"
#include "sim/input/mlir/evaluate/host_sequence.h"
#include "sim/input/mlir/lower/declarations.h"
#include "sim/input/mlir/lower/descriptors.h"
#include "sim/input/mlir/lower/dma_programs.h"
#include "sim/input/mlir/lower/ending.h"
#include "sim/input/mlir/lower/object_fifos.h"
#include "sim/input/mlir/lower/overlay_sections.h"
#include "sim/mapping/routing/router.h"
#include "sim/support/draft.h"

namespace aiestall::mlir {
namespace {

Node load_overlays(const DesignSource& source, const Location& file, Diagnostics& diagnostics) {
    Node root = draft::map({}, file);
    std::vector<std::string> paths = source.overlays;
    paths.insert(paths.end(), source.constraint_files.begin(), source.constraint_files.end());
    for (const std::string& path : paths) {
        if (fold(path).ends_with(".aiecst") ||
            std::ranges::count(source.constraint_files, path) > 0)
            throw InputError(Location::of_file(path),
                             "Vitis constraints name nothing in an MLIR design",
                             "give 'constraints' in a YAML overlay, after --with (docs/mlir.md)");
        apply_overlay(root, load_tree(path, {}, diagnostics));
    }
    for (const std::string& setting : source.settings) apply_setting(root, setting, diagnostics);
    add_code_files(root, source.code_files);
    return root;
}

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
    MlirReader(const DesignSource& source, Diagnostics& diagnostics)
        : diagnostics_(diagnostics),
          file_(source.design),
          top_(file_.parse_case(source.file_case)),
          overlay_(load_overlays(source, file_.location(), diagnostics)),
          fields_(overlay_, "an overlay for MLIR", keywords::kMlirOverlay, scope_, diagnostics) {}

    MlirDesign read() {
        define_parameters(fields_.find("params"), scope_, diagnostics_);
        check_version(overlay_, scope_);
        const Op* device = choose(devices(), "device");
        const Blocks& body = device != nullptr ? device->regions.front() : *module_;
        unsigned columns = 0;
        ImageBuilder builder(hardware_for(device, body, columns), diagnostics_);
        builder.allocation.scheme =
            fields_.choice<MlirScheme>("allocator", keywords::kMlirAllocators)
                .value_or(MlirScheme::mlir_default);
        builder.columns = std::min(columns, builder.image.device.columns);
        read_tile_moves(builder, body, fields_.find("tiles"), scope_);
        read_declarations(builder, body);
        stop_at_bad_input();
        if (builder.names.empty() && builder.functions.empty())
            throw InputError(file_.location(), "the file holds no design",
                             "one starts with aie.device(npu1) { %t = aie.tile(0, 2) ...");
        for (const auto& [op, value] : builder.declared) {
            if (value.kind == Value::Kind::buffer) file_.note_buffer({value.index}, *op);
        }

        const bool has_fifo_buffers =
            read_body(builder, body, device != nullptr ? device->symbol() : "");
        read_releases(builder, fields_.find("release"), scope_);
        read_constraints(builder, fields_.find("constraints"), scope_);
        check_parameters(fields_.find("params"), scope_, diagnostics_);
        stop_at_bad_input();

        // A finished build has the addresses that it has, and earlier ones were not aligned.
        for (const BufferId id : builder.image.buffers.ids()) {
            if (file_.is_of_a_build() && builder.image.buffers[id].requested.address)
                builder.allocation.unaligned.insert(id);
        }
        const std::size_t errors = diagnostics_.error_count();
        allocate_as_mlir_aie(builder.image, builder.allocation, diagnostics_);
        if (diagnostics_.error_count() == errors)
            read_placements(builder, fields_.find("place"), scope_);
        if (diagnostics_.error_count() == errors) place_linked_data(builder, linked_data_);
        check_descriptors(builder);
        stop_at_bad_input();
        if (diagnostics_.error_count() == 0) route(builder.image, diagnostics_);
        return {std::move(file_), std::move(builder.image), has_fifo_buffers,
                !builder.moved_tiles.empty()};
    }

private:
    void stop_at_bad_input() const {
        if (diagnostics_.has_bad_input()) diagnostics_.throw_if_errors();
    }

    std::vector<const Op*> devices() {
        while (module_->size() == 1 && module_->front().ops.size() == 1 &&
               module_->front().ops[0].name == "module" && !module_->front().ops[0].regions.empty())
            module_ = &module_->front().ops[0].regions.front();
        std::vector<const Op*> found;
        walk(*module_, [&](const Op& op) {
            if (op.name != "aie.device") return;
            if (op.regions.size() != 1 || op.arguments().size() != 1 || op.arguments()[0].empty())
                op.malformed("aie.device(npu1) { ... }");
            found.push_back(&op);
        });
        for (const Block& block : *module_) {
            for (const Op& op : block.ops) {
                if (!found.empty() && op.name.starts_with("aie") && op.name != "aie.device")
                    op.fail(fmt::format("this '{}' stands outside the device", op.spelling),
                            "check the braces before it");
            }
        }
        return found;
    }

    /// The one that `select` names, or the only one, or else `main` or the first.
    const Op* choose(const std::vector<const Op*>& ops, const std::string& noun) {
        std::vector<std::string> names;
        names.reserve(ops.size());
        for (const Op* op : ops)
            names.push_back(op->symbol().empty() ? std::to_string(names.size() + 1)
                                                 : std::string(op->symbol()));
        const Node* select = fields_.find("select");
        const Node* requested =
            select != nullptr
                ? Fields(*select, "'select'", {"device", "sequence"}, scope_, diagnostics_)
                      .find(noun)
                : nullptr;
        const std::string name = requested != nullptr ? read_text(*requested, scope_) : "main";
        std::size_t index = std::ranges::find(names, name) - names.begin();
        if (requested != nullptr && index == ops.size())
            throw InputError(requested->where, fmt::format("the file has no {} '{}'", noun, name),
                             suggest(name, names, noun + 's'));
        if (ops.empty()) return nullptr;
        index %= ops.size();
        if (requested == nullptr && ops.size() > 1)
            diagnostics_.warn(
                ops[index]->where, "skipped",
                fmt::format("of the {}s {}, only this one is read", noun, join(names)),
                fmt::format("choose another with --set select.{}=NAME", noun));
        return ops[index];
    }

    Device hardware_for(const Op* device, const Blocks& body, unsigned& columns) {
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
        bool has_shim = false;
        walk(body, [&](const Op& op) {
            const std::vector<Terms> arguments =
                op.name == "aie.tile" ? op.arguments() : std::vector<Terms>{};
            has_shim =
                has_shim || op.name == "aie.shimdmaallocation" || is_host_sequence(op) ||
                (arguments.size() == 2 && !arguments[1].empty() && literal(arguments[1][0]) == 0);
        });
        return read_device(given != nullptr ? *given : draft::text(name, file_.location()),
                           fields_.find("hardware"), has_shim, scope_, constants_, diagnostics_);
    }

    /// Returns whether object FIFOs have added buffers.
    bool read_body(ImageBuilder& builder, const Blocks& body, std::string_view device) {
        Flows flows(builder);
        std::vector<const Op*> fifos;
        std::vector<const Op*> sequences;
        std::vector<const Op*> others;
        for (const Block& block : body) {
            for (const Op& op : block.ops) {
                diagnostics_.attempt([&] {
                    if (is_host_sequence(op)) return sequences.push_back(&op);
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
        const bool has_fifo_buffers = lower_object_fifos(builder, flows, object_fifos);
        number_locks(builder);
        if (const Op* sequence = choose(sequences, "sequence"))
            read_host_sequence(builder, flows, *sequence);
        ExternalFunctions functions(builder, overlay_, scope_);
        CompiledDesign compiled{{builder, file_.location(), device,
                                 GivenCode(fields_.find("code"), scope_, builder.image.device),
                                 fields_.read("find_code", read_flag).value_or(true)},
                                functions,
                                overlay_,
                                scope_,
                                assembly::isa_of(builder.image.device)};
        read_cores(builder, compiled);
        compiled.report_unused(diagnostics_);
        linked_data_ = std::move(compiled.linked_data);
        functions.report_unused();
        flows.close();
        finish(builder);
        return has_fifo_buffers;
    }

    static void finish(ImageBuilder& builder) {
        Image& image = builder.image;
        std::map<StreamEnd, std::set<std::string>> names;
        for (const auto& [name, end] : builder.shim_channels)
            names[end].insert(name.substr(
                0, name.ends_with("_shim_alloc") ? name.rfind("_shim_alloc") : name.size()));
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
            builder.diagnostics.warn(
                image.labels[port.label].where, "assumed",
                fmt::format("no known program uses {}, so nothing waits for it",
                            builder.name_of(end)),
                "if an external function does, give it a program with 'get' or "
                "'put' (docs/mlir.md)");
        }
        set_ending(image);
    }

    Diagnostics& diagnostics_;
    MlirFile file_;
    Blocks top_;
    const Blocks* module_ = &top_;
    Node overlay_;
    Scope constants_{&Scope::element_types()};
    Scope scope_{&constants_};
    Fields fields_;
    std::map<BufferId, Bytes> linked_data_;
};

}  // namespace

Node read_overlays(const DesignSource& source, Diagnostics& diagnostics) {
    const MlirFile file(source.design);
    std::ignore = file.parse_case(source.file_case);
    return load_overlays(source, file.location(), diagnostics);
}

MlirDesign read_mlir(const DesignSource& source, Diagnostics& diagnostics) {
    std::optional<MlirDesign> design;
    diagnostics.attempt([&] { design = MlirReader(source, diagnostics).read(); });
    if (!design) diagnostics.throw_if_errors();
    return std::move(*design);
}

}  // namespace aiestall::mlir
