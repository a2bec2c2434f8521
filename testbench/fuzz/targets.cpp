#include "testbench/fuzz/targets.h"

#include <sys/mman.h>
#include <unistd.h>

#include "sim/input/code/instruction_profile.h"
#include "sim/input/common/device_reader.h"
#include "sim/input/common/function_reader.h"
#include "sim/input/common/memory_reader.h"
#include "sim/input/ddr_trace.h"
#include "sim/input/graph/lowering/map_design.h"
#include "sim/input/graph/vitis/aiecst.h"
#include "sim/input/graph/vitis/map_report.h"
#include "sim/input/graph/vitis/plio_file.h"
#include "sim/input/graph/vitis/report/compiler_report.h"
#include "sim/input/graph/yaml/design_reader.h"
#include "sim/input/mlir/export/lowered_file.h"
#include "sim/input/mlir/mlir_reader.h"
#include "sim/kernel/assembly/chess/listing.h"
#include "sim/kernel/assembly/function_writer.h"
#include "sim/kernel/assembly/machine/call.h"
#include "sim/kernel/assembly/machine/iterations.h"
#include "sim/kernel/assembly/peano/readers.h"
#include "sim/kernel/language/access_check.h"
#include "sim/support/draft.h"
#include "sim/support/expression.h"

namespace aiestall::fuzz {
namespace {

/// The input as a file, for the readers that take a path.
std::string as_file(const std::string& input) {
    static const int file = memfd_create("input", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, input.data(), input.size(), 0) != std::ssize(input))
        throw std::runtime_error("cannot write the input");
    return "/proc/self/fd/" + std::to_string(file);
}

void read_expression(const std::string& input) {
    Scope scope(&Scope::element_types());
    scope.define("n", 512);
    scope.define("a.bytes", INT64_MIN);
    std::ignore = parse_real(input);
    std::ignore = parse_integer(input);
    std::ignore = substitute(input, scope, Location::of_file("input"));
}

void read_kernel(const std::string& input) {
    static const Device device = load_device("vck190");
    Diagnostics diagnostics;
    Scope scope(&Scope::element_types());
    scope.define("device.vector_bytes", device.vector_bytes);
    scope.define("device.int8_macs", device.int8_macs);
    const Node function = load_tree(as_file(input), {}, diagnostics);
    const Node functions = draft::map({{"f", function}}, function.where);
    FunctionReader reader(&functions, scope, device, diagnostics);
    const auto kernel = reader.instantiate(draft::text("f", function.where), nullptr, scope);
    check_accesses(*kernel, device, 1024, 4, diagnostics);
    diagnostics.throw_if_errors();
}

void read_plio(const std::string& input) {
    Diagnostics diagnostics;
    bool is_taken = false;
    for (const unsigned words : {1U, 2U, 4U}) {
        is_taken |= diagnostics.attempt([&] {
            std::ignore = parse_plio_file(input, "input", {words, {}}, diagnostics);
        });
    }
    if (!is_taken) throw InputError();
}

void read_trace(const std::string& input) {
    static const Memory memory = load_memory("ddr4-3200", {});
    TraceReader reader(as_file(input), memory);
    while (!reader.next_batch().empty()) continue;
}

/// Every reader gets the input. Those of the other formats refuse it at once.
void read_vitis(const std::string& input) {
    static const Design plain = [] {
        Diagnostics diagnostics;
        const Node report = draft::load_json(
            AIESTALL_SOURCE_DIR "/testbench/cases/vitis/Work/reports/compiler_report.json", "");
        return read_design(read_compiler_report(report, {}, diagnostics), diagnostics);
    }();
    const std::string path = as_file(input);
    bool is_taken = false;
    const auto attempt = [&](const std::function<void(Diagnostics&)>& read) {
        Diagnostics diagnostics;
        is_taken |= diagnostics.attempt([&] { read(diagnostics); });
    };
    attempt([&](Diagnostics& found) {
        const Node design = read_compiler_report(draft::load_json(path, "a report"), {}, found);
        std::ignore = map_design(read_design(design, found), found);
    });
    attempt([&](Diagnostics& found) {
        Node design = read_map_report(path, found);
        draft::add(design, "device", draft::text("vck190", design.where));
        std::ignore = map_design(read_design(design, found), found);
    });
    attempt([&](Diagnostics& found) {
        const Node file = load_aiecst(path, found);
        found.throw_if_errors();
        for (const bool moves : {false, true})
            std::ignore = translate_aiecst(file, plain, moves, found);
    });
    attempt([&](Diagnostics&) { std::ignore = read_router_solution(path); });
    attempt([&](Diagnostics&) { std::ignore = read_core_profile(path); });
    if (!is_taken) throw InputError();
}

void read_mlir(const std::string& input) {
    Diagnostics diagnostics;
    const DesignSource source{as_file(input)};
    const mlir::ParsedFile parsed(source);
    const mlir::MlirDesign design = mlir::read_mlir(parsed, source, diagnostics);
    diagnostics.throw_if_errors();
    if (design.configurations.empty() &&
        mlir::obstacle_to_lowering(design.lowering, design.image) == nullptr)
        std::ignore = mlir::lowered_file(parsed.file, design.lowering, design.image);
}

/// Runs the first function, as far as the machine's limits let it.
void interpret(assembly::Code read) {
    const auto code = std::make_shared<const assembly::Code>(std::move(read));
    if (code->functions.empty()) return;
    assembly::CallRequest request{code->functions.begin()->first, {{.name = "p0", .bytes = 256}}};
    request.arguments[{assembly::reg::p}] = {0, 0};
    const assembly::CompiledCall call = assembly::interpret_call(code, request);
    if (call.record->lost) return;
    assembly::FunctionWriter writer(request.function, code);
    const auto first_port = [](const auto&) { return PortIndex{0}; };
    writer.add(call.record->trace, call.record->areas, call.shift,
               {[](const auto&) { return assembly::PortPlace{}; }, first_port, first_port});
    std::ignore = writer.finish();
}

void read_elf(const std::string& input) {
    interpret(assembly::read_elf(input, Location::of_file("input"), {}));
}

void read_listing(const std::string& input) {
    interpret(assembly::read_peano_text(input, Location::of_file("input"), {}));
}

void read_chess(const std::string& input) {
    const Location file = Location::of_file("input");
    if (input.find("<profile>") != std::string::npos) {
        std::ignore = parse_instruction_profile(input, file);
        return;
    }
    assembly::Code code = assembly::read_chess_listing(input, file, {});
    if (code.sync_address && assembly::iteration_loop(code)) {
        try {
            std::ignore = assembly::interpret_iterations(
                code, {.kernels = {{"scale"}},
                       .ports = {{"in", {0x38000, 0x3A000}, 1024, {48, 49}},
                                 {"out", {0x3C100, 0x30000}, 1024, {50, 32}}},
                       .iterations = 3});
        } catch (const assembly::LostTrack&) {
            return;
        }
    }
    interpret(std::move(code));
}

}  // namespace

const std::vector<Target>& targets() {
    static const std::vector<Target> all{
        {"expression", read_expression, {"testbench/fuzz/seeds/expression"}},
        {"kernel", read_kernel, {"kernels", "testbench/fuzz/seeds/kernel"}},
        {"plio", read_plio, {"testbench/fuzz/seeds/plio"}},
        {"trace", read_trace, {"testbench/fuzz/seeds/trace"}},
        {"vitis", read_vitis, {"testbench/cases/vitis", "testbench/fuzz/seeds/vitis"}},
        {"mlir", read_mlir, {"testbench/cases/mlir", "testbench/fuzz/seeds/mlir"}},
        {"chess", read_chess, {"testbench/cases/chess"}},
        {"elf", read_elf, {"testbench/fuzz/seeds/elf"}},
        {"listing", read_listing, {"testbench/cases/code"}}};
    return all;
}

bool feed(const Target& target, const std::string& input) {
    try {
        target.read(input);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace aiestall::fuzz
