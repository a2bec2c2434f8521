#include "sim/cli/command.h"

#include <spdlog/spdlog.h>

#include <filesystem>

#include "sim/input/graph/lowering/map_design.h"
#include "sim/input/mlir/syntax/mlir_file.h"
#include "sim/support/wording.h"

namespace aiestall {

std::vector<std::string> Request::inputs() const {
    std::vector<std::string> files{source.design};
    if (mlir::is_mlir(source.design)) files.push_back(mlir::file_of(source.design));
    for (const auto* more :
         {&source.overlays, &source.constraint_files, &source.code_files, &variants})
        files.insert(files.end(), more->begin(), more->end());
    return files;
}

std::string Request::title() const {
    const std::filesystem::path path = source.design;
    return (path.has_filename() ? path : path.parent_path()).filename();
}

void show_warnings(const Diagnostics& diagnostics, const Request& request, const Console& console,
                   std::size_t first) {
    for (std::size_t index = first; index < diagnostics.all().size() && !request.quiet; ++index) {
        const Diagnostic& finding = diagnostics.all()[index];
        if (finding.severity == Severity::warning) console.err << render(finding);
    }
}

LoadedDesign::LoadedDesign(const Request& request, const Console& console)
    : design(mlir::is_mlir(request.source.design)
                 ? std::nullopt
                 : std::optional(read_whole(request.source, diagnostics))),
      image(design ? map_design(*design, diagnostics) : load_image(request.source, diagnostics)),
      request_(request),
      console_(console) {
    spdlog::debug("mapped {}, {} and {}", counted(image.cores.size(), "core"),
                  counted(image.buffers.size(), "buffer"), counted(image.flows.size(), "route"));
    show_new_warnings();
}

void LoadedDesign::show_new_warnings() {
    show_warnings(diagnostics, request_, console_, std::exchange(shown_, diagnostics.all().size()));
}

ExitStatus exit_status_for(Status status) {
    if (status == Status::finished) return ExitStatus::fine;
    return status == Status::deadlock ? ExitStatus::deadlock : ExitStatus::cycle_limit;
}

}  // namespace aiestall
