#include <algorithm>
#include <csignal>

#include "sim/cli/command.h"
#include "sim/cli/progress_line.h"
#include "sim/explore/placement/search.h"
#include "sim/input/graph/lowering/map_design.h"
#include "sim/input/mlir/lower/allocator.h"
#include "sim/input/mlir/mlir_reader.h"
#include "sim/report/commands/comparison_report.h"
#include "sim/report/json/summary_json.h"
#include "sim/report/page/page.h"
#include "sim/report/placement_files.h"
#include "sim/report/text/text_table.h"

namespace aiestall {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// While it lives, the first Ctrl-C only sets `interrupted`.
class InterruptGuard {
public:
    InterruptGuard() : before_(std::signal(SIGINT, note)) { interrupted = 0; }
    InterruptGuard(const InterruptGuard&) = delete;
    InterruptGuard& operator=(const InterruptGuard&) = delete;
    ~InterruptGuard() { std::signal(SIGINT, before_); }

private:
    static void note(int /*signal*/) {
        interrupted = 1;
        std::signal(SIGINT, SIG_DFL);
    }
    void (*before_)(int);
};

template <class DesignOrImage>
FoundPlacement search(const DesignOrImage& design, const Request& request, const Console& console) {
    ProgressLine line(console.err);
    const InterruptGuard guard;
    return find_placement(design, {request.keep, request.seed, request.budget, request.run,
                                   [&](std::uint64_t done, std::uint64_t budget) {
                                       if (console.shows_progress && !request.quiet)
                                           line.show(fmt::format("Placing: {} of {}", done,
                                                                 counted(budget, "simulation")));
                                       return interrupted == 0;
                                   }});
}

/// The design; if its own placement is illegal, without those of its requested places that `place`
/// may change.
Design legal_start(const Request& request, Diagnostics& diagnostics) {
    Design design = read_whole(request.source, diagnostics);
    Diagnostics trial = diagnostics;
    const Image image = map_as_far_as_legal(design, trial);
    if (trial.error_count() == 0) {
        diagnostics = trial;
        return design;
    }
    const auto fault = std::ranges::find(trial.all(), Severity::error, &Diagnostic::severity);
    if (fault != trial.all().end() && !fault->rule.empty()) {
        const std::set<std::string> kept = kept_names(image, request.keep);
        const std::size_t dropped =
            std::erase_if(design.placements, [&](const Placement& placement) {
                return placement.of.kind == Terminal::Kind::kernel &&
                       !kept.contains(design.name(placement.of));
            });
        if (dropped > 0)
            diagnostics.warn(
                fault->where, fault->rule, fault->problem,
                "so the search starts from the allocator's placement, which is 'before'");
    }
    std::ignore = map_design(design, diagnostics);
    return design;
}

void warn_of_limits(const FoundPlacement& found, Diagnostics& diagnostics) {
    if (interrupted != 0)
        diagnostics.warn({}, "interrupted", "the search was interrupted",
                         "this is the best so far");
    if (found.has_nothing_to_go_on) {
        diagnostics.warn({}, "nothing_to_place",
                         "there is nothing to go on: by the programs, no two buffers can meet",
                         "give the kernels programs that say what they load and store");
    } else if (std::ranges::any_of(found.after.result.kernels, &KernelResult::is_assumed)) {
        diagnostics.warn({}, "assumed", "this placement rests on assumed programs",
                         fmt::format("give the kernels their own (docs/{}.md)",
                                     found.after.image.is_handwritten ? "mlir" : "vitis"));
    }
    for (const BufferSet& set : found.after.image.sets) {
        if (set.kind != BufferSet::Kind::fifo || !set.names.front().adf.empty()) continue;
        diagnostics.warn({}, "not_exported",
                         fmt::format("'{}' leads to no kernel, so the .aiecst does not pin it",
                                     found.after.image.name(set.names.front().label)),
                         "use the overlay, or the ADF lines");
    }
}

void write_what_is_left(std::ostream& out, const Result& result) {
    Cycle in_one_buffer = 0;
    for (const Conflict& conflict : result.conflicts)
        in_one_buffer += conflict.curable ? 0 : conflict.stall_cycles;
    const Cycle rest = total_cycles(result, CoreState::memory) - in_one_buffer;
    out << "\nWhat is left\n";
    if (in_one_buffer > 0)
        write_wrapped(out, "  ",
                      counted(in_one_buffer, "stall cycle") +
                          " between accesses to one buffer, which no placement can "
                          "part; in a schedule, give them one resource=.");
    if (rest > 0)
        write_wrapped(out, "  ",
                      counted(rest, "stall cycle") +
                          " between buffers for which the search found no better banks "
                          "within reach and the constraints.");
    if (in_one_buffer + rest == 0) out << "  No memory stall.\n";
    if (result.bottleneck.name.empty()) return;
    write_wrapped(out, "  ",
                  fmt::format("The pace is set by {}: {}.", result.bottleneck.name,
                              result.bottleneck.reason));
}

constexpr const char* kPlacedMlir = "placed.mlir";

/// What is placed, a graph or an MLIR design, and the files that the answer is written as.
class PlacedDesign {
public:
    PlacedDesign(const Request& request, Diagnostics& diagnostics) {
        if (!mlir::is_mlir(request.source.design)) {
            graph_ = legal_start(request, diagnostics);
            return;
        }
        const mlir::MlirDesign& design =
            mlir_.emplace(mlir::read_mlir(request.source, diagnostics));
        diagnostics.throw_if_errors();
        need_agents(design.image, design.file.location());
        if (design.has_fifo_buffers)
            diagnostics.warn(
                design.file.location(), "needs_lowered_file",
                "these buffers come from object FIFOs, so 'place' lists their addresses, and needs "
                "the lowered file to write them",
                "give it the build's .prj folder, or the input_with_addresses.mlir there");
    }

    [[nodiscard]] FoundPlacement search_on(const Request& request, const Console& console) const {
        return mlir_ ? search(mlir_->image, request, console) : search(graph_, request, console);
    }

    [[nodiscard]] bool lists_addresses() const { return mlir_ && mlir_->has_fifo_buffers; }

    [[nodiscard]] std::vector<std::string> file_names() const {
        if (!mlir_) return {"placement.yaml", "placement.aiecst", "placement.adf.h", kPageFile};
        if (lists_addresses()) return {"placement.yaml", kPageFile};
        return {kPlacedMlir, "placement.yaml", kPageFile};
    }

    void write(OutputFolder& folder, const Run& run) const {
        write_placement_files(folder, run.image, run.result, graph_.graph);
        if (mlir_ && !lists_addresses())
            folder.write(kPlacedMlir,
                         [&](std::ostream& out) { out << mlir_->file.with_addresses(run.image); });
    }

private:
    Design graph_;
    std::optional<mlir::MlirDesign> mlir_;
};

void write_addresses(std::ostream& out, const Image& image) {
    TextTable table("<<>>>");
    table.add({"buffer", "tile", "line", "address", "mem_bank"});
    for (const Buffer& buffer : image.buffers) {
        if (image.sets[buffer.set].kind == BufferSet::Kind::system) continue;
        table.add({image.name(buffer.label), tile_text(buffer.tile),
                   std::to_string(image.labels[buffer.label].where.line),
                   std::to_string(buffer.address),
                   std::to_string(buffer.address / mlir_bank_bytes(image.device, buffer.tile))});
    }
    out << "\nAddresses\n";
    table.write(out);
}

}  // namespace

ExitStatus place_command(const Request& request, const Console& console) {
    Diagnostics diagnostics;
    const PlacedDesign subject(request, diagnostics);
    std::optional<OutputFolder> folder;
    if (!request.out.empty())
        folder.emplace(request.out, request.inputs()).reserve(subject.file_names());
    const FoundPlacement found = subject.search_on(request, console);
    const Result& before = found.before.result;
    const Result& after = found.after.result;
    if (before.status != Status::finished) {
        console.err << render(
            {{}, "the design does not finish, so placements cannot be compared", "'run' says why"});
        return exit_status_for(before.status);
    }
    if (const Diagnostic* breach = first_breach(after)) {
        console.err << render(
            {breach->where, "no placement was found that meets this constraint: " + breach->problem,
             "relax it, keep less with --keep, or raise --budget"});
        return ExitStatus::check_failed;
    }
    warn_of_limits(found, diagnostics);
    show_warnings(diagnostics, request, console);
    const Diagnostic* broken = first_breach(before);
    const std::vector<Variant> variants{
        {"before", found.before, broken != nullptr ? broken->problem : ""}, {"after", found.after}};
    if (folder) {
        subject.write(*folder, found.after);
        folder->write(kPageFile, [&](std::ostream& out) {
            write_comparison_page(out, request.title(), variants);
        });
        folder->publish();
    }
    if (request.json) {
        JsonWriter json(console.out);
        json.object([&] {
            json.member("version", 1)
                .member("simulations", found.simulations)
                .member("moved", found.moved);
            write_summary(json.key("before"), before);
            write_summary(json.key("after"), after);
            write_findings(json, diagnostics.all());
        });
        return ExitStatus::fine;
    }
    write_comparison_text(console.out, variants, request.verbose);
    write_what_is_left(console.out, after);
    if (subject.lists_addresses()) write_addresses(console.out, found.after.image);
    console.out << fmt::format(
        "\nMoved {} after {}. {}\n", counted(found.moved, "buffer"),
        counted(found.simulations, "simulation"),
        folder ? fmt::format("Wrote {} to {}.", join(subject.file_names()), request.out)
               : "--out DIR writes the placement.");
    return ExitStatus::fine;
}

}  // namespace aiestall
