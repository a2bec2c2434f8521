#include "sim/api/chip.h"

#include <fmt/format.h>

#include "models/ddr/memory_bridge.h"
#include "sim/engine/chip_model.h"
#include "sim/explore/trials/assessment.h"
#include "sim/support/wording.h"

namespace aiestall::api {

struct Chip::Parts {
    explicit Parts(const Project& own) : project(own), build(project.build()) {}

    void refuse_if_built() const {
        if (model)
            throw InputError({}, "the chip has been built already",
                             "ask for its ports before sc_start");
    }

    template <class Port>
    Port& port(const char* owner, const std::string& name) {
        constexpr bool kIsInput = std::is_same_v<Port, StreamIn>;
        const Image& image = build.image;
        std::vector<std::string> known;
        for (const IoPortId id : image.io_ports.ids()) {
            const IoPort& io = image.io_ports[id];
            if (io.uses_ddr() || io.is_input != kIsInput ||
                known.emplace_back(image.name(io.label)) != name)
                continue;
            if (io.supply && std::ranges::any_of(
                                 *io.supply, [](const BeatRun& run) { return bool(run.packet); }))
                throw InputError(
                    image.labels[io.label].where,
                    fmt::format("'{}' carries packets, whose ids a port without tdata cannot give",
                                name),
                    "leave it to its input file");
            if (!streams.contains(id)) {
                refuse_if_built();
                streams[id] =
                    std::make_unique<Port>(fmt::format("{}_plio_{}", owner, id.index).c_str());
            }
            return static_cast<Port&>(*streams[id]);
        }
        throw InputError(
            {}, fmt::format("the design has no {} PLIO '{}'", kIsInput ? "input" : "output", name),
            suggest(name, known, "names"));
    }

    void check_for_end() {
        const Scheduler& array = model->clock().coupled();
        Timeline& timeline = model->clock().timeline();
        if (ends_at ||
            !(array.finished() || (streams.empty() && memories.empty() && timeline.is_idle())))
            return;
        const Picoseconds end = build.image.device.clock.time_of(
            array.finished() ? array.finished_at() : array.elapsed());
        const sc_core::sc_time left = timeline.span(end - std::min(end, timeline.now()));
        ends_at = sc_core::sc_time_stamp() + left;
        done.notify(left);
    }

    Project project;
    Build build;
    RunOptions options{.trial_runs = 0};
    std::map<IoPortId, std::unique_ptr<AxiStreamPort>> streams;
    std::map<ControllerId, std::shared_ptr<MemoryBridge>> memories;
    std::optional<ChipModel> model;
    sc_core::sc_event done;
    std::optional<sc_core::sc_time> ends_at;
    std::optional<Run> run;
};

Chip::Chip(const sc_core::sc_module_name& name, const Project& project)
    : sc_module(name), parts_(std::make_unique<Parts>(project)) {
    if (sc_core::sc_time(1, sc_core::SC_PS) == sc_core::SC_ZERO_TIME)
        throw InputError({}, "SystemC's time resolution is too coarse",
                         "leave it at 1 ps, or make it finer");
}

Chip::~Chip() = default;

StreamIn& Chip::stream_in(const std::string& plio) {
    return parts_->port<StreamIn>(basename(), plio);
}

StreamOut& Chip::stream_out(const std::string& plio) {
    return parts_->port<StreamOut>(basename(), plio);
}

tlm::tlm_initiator_socket<>& Chip::memory(const std::string& controller) {
    const Image& image = parts_->build.image;
    std::set<std::string> known;
    for (const IoPortId port : image.ddr_ports()) {
        for (const ControllerId id : image.io_ports[port].ddr.controllers) {
            const Controller& own = image.device.controllers[id];
            known.insert(own.name);
            if (fold(own.name) != fold(controller)) continue;
            if (!parts_->memories.contains(id)) {
                parts_->refuse_if_built();
                parts_->memories[id] = std::make_shared<MemoryBridge>(
                    fmt::format("{}_memory_{}", basename(), id.index).c_str(),
                    image.device.noc.controller_ports, own.memory);
            }
            return parts_->memories[id]->socket;
        }
    }
    throw InputError({}, fmt::format("the design uses no memory '{}'", controller),
                     suggest(controller, {known.begin(), known.end()}, "memories in use"));
}

void Chip::before_end_of_elaboration() {
    Parts& parts = *parts_;
    parts.options.make_memory = [&parts](const char* /*name*/, ControllerId id) {
        return parts.memories.contains(id) ? parts.memories[id] : nullptr;
    };
    std::set<IoPortId> outside;
    for (const auto& stream : parts.streams) {
        outside.insert(stream.first);
        parts.build.image.io_ports[stream.first].is_outside = true;
    }
    ChipModel& model = parts.model.emplace(parts.build.image, parts.options, outside);
    for (const auto& [id, stream] : parts.streams)
        stream->attach(model.coupled(), id,
                       model.array().link(parts.build.image.io_ports[id].link).queue(),
                       model.clock());
    model.clock().after_tick = [&parts] { parts.check_for_end(); };
}

const sc_core::sc_event& Chip::done() const { return parts_->done; }

bool Chip::is_done() const {
    return parts_->ends_at && *parts_->ends_at <= sc_core::sc_time_stamp();
}

const Run& Chip::result() {
    Parts& parts = *parts_;
    if (parts.run) return *parts.run;
    if (!parts.model) throw InputError({}, "the chip has not run yet", "call sc_start first");
    Timeline& timeline = parts.model->clock().timeline();
    timeline.stop();
    Run run{.image = parts.build.image, .language = parts.build.language};
    run.outcome = outcome_of(parts.model->close(
        parts.ends_at ? kNever : run.image.device.clock.edge_after(timeline.now())));
    conclude(run, parts.build.diagnostics);
    // Iterations that ended before a part of the user's stood still say nothing of the pace.
    if (!parts.ends_at) {
        run.result.has_period = false;
        run.result.iteration_cycles = static_cast<double>(run.result.cycles);
    }
    assess(run, parts.project.design(), parts.options);
    return parts.run.emplace(std::move(run));
}

}  // namespace aiestall::api
