#include "sim/input/graph/listings/main_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/kernel/assembly/core_view.h"
#include "sim/kernel/assembly/function_writer.h"

namespace aiestall {
namespace {

using assembly::Area;
using assembly::StreamEndKind;
using Use = CompiledMain::Use;

class MainWriter {
public:
    MainWriter(const LinkedCore& core, const assembly::IterationRecord& record, Design& design)
        : core_(core), record_(record), design_(design), first_(*core.kernels.front()) {
        for (const LinkedKernel* linked : core.kernels) {
            writers_.emplace_back(design.kernels[linked->kernel].function->body.name, first_.code)
                .add_unknowns(record.profile);
            main_.further_uses[linked->kernel];
        }
    }

    void write() {
        main_.first_repeated = record_.first_repeated;
        for (const std::vector<assembly::Stretch>& stretches : record_.iterations) {
            std::vector<CompiledMain::Part>& parts = main_.iterations.emplace_back();
            for (const assembly::Stretch& stretch : stretches) parts.push_back(part_for(stretch));
        }
        for (std::size_t turn = 0; turn < writers_.size(); ++turn) {
            KernelNode& kernel = design_.kernels[core_.kernels[turn]->kernel];
            KernelFunction function{kernel.function->ports, writers_[turn].finish()};
            if (function.body.code.empty()) function.body.code.push_back({.where = kernel.where});
            if (!record_.repeats_surely)
                function.body.length = std::max(function.body.length, Certainty::estimate);
            kernel.function = std::make_shared<KernelFunction>(std::move(function));
        }
        design_.compiled_mains[design_.kernels[first_.kernel].tile] =
            std::make_shared<CompiledMain>(std::move(main_));
    }

private:
    CompiledMain::Part part_for(const assembly::Stretch& stretch) {
        const std::size_t kernel = core_.kernels[stretch.kernel]->kernel;
        const auto [known, is_new] = ranges_.try_emplace({kernel, stretch.trace});
        if (is_new)
            known->second = writers_[stretch.kernel].add(
                stretch.trace, record_.areas, 0,
                {[&](const Area& area) { return place_of(area, kernel); },
                 [&](StreamEndKind kind) {
                     return port_for({Use::Kind::port, stream_port(kind)}, kernel);
                 },
                 [&](const assembly::LockOperation& lock) {
                     return port_for(*half_in(lock.id), kernel);
                 }});
        CompiledMain::Part part{kernel, known->second, stretch.is_wrapper};
        for (std::size_t index = 0; index < core_.ports.size(); ++index) {
            if (stretch.acquires[index] + stretch.releases[index] == 0) continue;
            const Terminal terminal = core_.ports[index];
            const Port& port = *design_.port(terminal);
            main_.locked_halves[terminal] =
                (index + 1 < core_.ports.size() ? record_.first_halves[index + 1]
                                                : record_.areas.size() + 1) -
                record_.first_halves[index];
            part.releases[terminal] = stretch.releases[index];
            part.words[terminal] = (port.is_output ? stretch.releases : stretch.acquires)[index] *
                                   (port.bytes / kWordBytes);
        }
        for (unsigned kind = 0; kind < assembly::kStreamEndKinds; ++kind) {
            if (stretch.stream_words[kind] > 0)
                part.words[stream_port(static_cast<StreamEndKind>(kind))] =
                    stretch.stream_words[kind];
        }
        return part;
    }

    PortIndex port_for(const Use& use, std::size_t kernel) {
        if (use.kind == Use::Kind::port && use.terminal.node == kernel && use.ahead == 0)
            return use.terminal.port;
        std::vector<Use>& uses = main_.further_uses[kernel];
        const std::size_t index = std::ranges::find(uses, use) - uses.begin();
        if (index == uses.size()) uses.push_back(use);
        return static_cast<PortIndex>(design_.kernels[kernel].function->stack_port() + 1 + index);
    }

    [[nodiscard]] std::optional<Use> half_in(std::size_t area) const {
        const auto after = std::ranges::upper_bound(record_.first_halves, area);
        if (after == record_.first_halves.begin()) return {};
        return Use{Use::Kind::port, core_.ports[after - record_.first_halves.begin() - 1],
                   static_cast<unsigned>(area - after[-1])};
    }

    /// Whatever is no port is found by its address: in system memory, or in what the design
    /// reserves.
    std::optional<assembly::PortPlace> place_of(const Area& area, std::size_t kernel) {
        if (const std::optional<Use> half = half_in(&area - record_.areas.data() + 1))
            return {{port_for(*half, kernel)}};
        const KernelNode& node = design_.kernels[kernel];
        const auto offset = static_cast<std::int32_t>(area.address - first_.system);
        if (area.kind == Area::Kind::stack)
            return {{node.function->stack_port(),
                     offset - static_cast<std::int32_t>(design_.device.sync_bytes)}};
        if (offset >= 0 && std::cmp_less(offset, node.system.value_or(0)))
            return {{port_for({Use::Kind::system}, kernel), offset}};
        const assembly::CoreView view(first_.code->isa, node.tile);
        for (std::size_t index = 0; index < design_.reservations.size(); ++index) {
            const Reservation& reserved = design_.reservations[index];
            const std::optional<std::uint32_t> start =
                reserved.requested.address
                    ? view.address_of(*reserved.requested.tile, *reserved.requested.address)
                    : std::nullopt;
            if (start && area.address - *start < reserved.bytes)
                return {{port_for({Use::Kind::reservation, {.node = index}}, kernel),
                         static_cast<std::int32_t>(area.address - *start)}};
        }
        return {};
    }

    /// Where the build does not say which of the core's streams a port has, they go in order.
    [[nodiscard]] Terminal stream_port(StreamEndKind kind) const {
        const bool is_cascade = assembly::is_cascade(kind);
        const unsigned wanted = assembly::stream_number(kind);
        unsigned count = 0;
        for (const LinkedKernel* linked : core_.kernels) {
            const std::vector<Port>& ports = design_.kernels[linked->kernel].function->ports;
            for (std::size_t index = 0; index < ports.size(); ++index) {
                if (ports[index].kind != (is_cascade ? Port::Kind::cascade : Port::Kind::stream) ||
                    ports[index].is_output != is_output(kind))
                    continue;
                const auto given = linked->streams.find(static_cast<PortIndex>(index));
                if ((given != linked->streams.end() ? given->second : count++) == wanted)
                    return {Terminal::Kind::kernel, linked->kernel, static_cast<PortIndex>(index)};
            }
        }
        throw InputError(first_.where,
                         fmt::format("{} {} {}, and '{}' has no port for it",
                                     *first_.code->file.file, is_output(kind) ? "writes" : "reads",
                                     is_cascade ? "the cascade" : fmt::format("stream {}", wanted),
                                     design_.kernels[first_.kernel].name),
                         assembly::kStaleListingHint);
    }

    const LinkedCore& core_;
    const assembly::IterationRecord& record_;
    Design& design_;
    const LinkedKernel& first_;
    CompiledMain main_;
    std::vector<assembly::FunctionWriter> writers_;  // By the kernel's turn.
    std::map<std::pair<std::size_t, assembly::Trace>, InstructionRange> ranges_;
};

}  // namespace

void write_compiled_main(const LinkedCore& core, const assembly::IterationRecord& record,
                         Design& design) {
    MainWriter(core, record, design).write();
}

}  // namespace aiestall
