#include "sim/cli/command.h"
#include "sim/explore/lone_kernel.h"
#include "sim/report/commands/kernel_report.h"
#include "sim/support/bundled.h"

namespace aiestall {

ExitStatus kernel_command(const Request& request, const Console& console) {
    if (request.function.empty() && !request.arguments.empty())
        throw InputError({}, "--arg has no function to go to",
                         "name one after the file; without --arg, the functions are listed");
    Diagnostics diagnostics;
    DesignSource source = request.source;
    const std::filesystem::path bundled = bundled_folder(BundledKind::mlir) / source.design;
    if (std::error_code ignored;
        !std::filesystem::exists(source.design, ignored) && exists(bundled, ignored))
        source.design = bundled;
    const LoneKernel kernel(source, diagnostics);
    const std::optional<KernelStudy> study =
        request.function.empty() ? std::nullopt
                                 : std::optional(kernel.study(request.function, request.arguments));
    show_warnings(diagnostics, request, console);
    if (request.json) {
        JsonWriter json(console.out);
        study ? write_kernel_study(json, *study)
              : write_functions(json, kernel.code(), request.verbose);
    } else {
        study ? write_kernel_text(console.out, *study)
              : write_functions_text(console.out, kernel.code(), request.verbose);
    }
    return ExitStatus::fine;
}

}  // namespace aiestall
