#include "testbench/support/code_cases.h"

namespace aiestall::test {
namespace {

using testing::AllOf;

class CompiledGraph : public CodeWorkspace {
protected:
    /// One kernel with three tables, of which `a` and `b` share a bank.
    std::string design(const std::string& function_keys) {
        return write("design.yaml", R"(version: 1
device: npu1
iterations: 2
functions:
  f:
    ports: {a: {kind: table, bytes: 1024}, b: {kind: table, bytes: 1024}, c: {kind: table, bytes: 1024}}
    )" + function_keys + R"(
kernels: {k: {function: f, tile: [0, 0]}}
place: {k.a: {address: 0x4000}, k.b: {address: 0x4800}, k.c: {address: 0x8000}}
)");
    }

    /// 3 + r0 + 6 cycles, with a load from p0 and one from p1 in each pass.
    const std::string code_ =
        write("f.s", function(hardware_loop("r0", "", "vlda wl0, [p0], #32; vldb wl1, [p1], #32")));
};

TEST_F(CompiledGraph, BindsThePortsToThePointersInOrderOrByName) {
    const Json in_order = run(design("code: f.s\n    arguments: {r0: 20}"));
    EXPECT_EQ(in_order["kernels"]["k"]["source"].text(), "compiled");
    EXPECT_EQ(in_order["kernels"]["k"]["cycles_per_call"].number(), 29 + 20);
    const Json by_name =
        run(design("code: f.s\n    arguments: {p0: a, p1: c, r0: $(a.bytes / 32)}"));
    EXPECT_EQ(by_name["kernels"]["k"]["cycles_per_call"].number(), 3 + 32 + 6);
}

TEST_F(CompiledGraph, FindsTheSymbolInAFileOfTheCommandLineAndKeepsItOnImport) {
    const std::string file = design("arguments: {r0: 20}");
    const std::string code = "--code=" + std::filesystem::relative(code_).string();
    EXPECT_EQ(stall_cycles(run(file, {code}), "k"), 2 * 20);
    std::filesystem::create_directory(path("elsewhere"));
    ASSERT_EQ(invoke({"import", file, code, "--out", path("elsewhere/copy.yaml")}).status, 0);
    EXPECT_EQ(stall_cycles(run(path("elsewhere/copy.yaml")), "k"), 2 * 20);
}

TEST_F(CompiledGraph, TakesTheLengthOfACallAndSaysThatItsStallsAreUnknown) {
    const std::string file = design("cycles: 1430");
    const Json kernel = run(file)["kernels"]["k"];
    EXPECT_EQ(kernel["source"].text(), "overlay");
    EXPECT_EQ(kernel["cycles_per_call"].number(), 1430);
    EXPECT_THAT(invoke({"run", file}).out, HasSubstr("Bank conflicts are unknown"));
}

TEST_F(CompiledGraph, RefusesWhatCannotBeBound) {
    EXPECT_THAT(refusal(design("code: f.s\n    arguments: {p0: a, r0: 1}")),
                HasSubstr("uses the pointer p1, and no port"));
    EXPECT_THAT(refusal(design("code: f.s\n    arguments: {p0: d}")),
                AllOf(HasSubstr("design.yaml:8:"), HasSubstr("unknown port 'd'")));
    EXPECT_THAT(refusal(design("code: f.s\n    symbol: g")),
                AllOf(HasSubstr("design.yaml:8:"), HasSubstr("no function 'g'")));
    EXPECT_THAT(refusal(design("code: g.s")),
                AllOf(HasSubstr("design.yaml:7:"), HasSubstr("cannot read")));
    EXPECT_THAT(refusal(design("code: f.s"), {"device=vck190"}), HasSubstr("AIE1"));
}

TEST_F(CompiledGraph, WaitsOnStreamsAndCascadesAsTheSameProgramDoes) {
    write("pipe.s",
          function(hardware_loop("#64", "mov r1, ss", "vmov mcd, x0", "a"), "first") +
              function(hardware_loop("#64", "vmov x0, scd\n" + nops(3), "mov ms, r1", "b"),
                       "second"));
    const std::string pipe = R"(version: 1
device: vek280
iterations: 3
code: [pipe.s]
functions:
  first: {ports: {in: {kind: input_stream}, out: {kind: output_cascade}}}
  second: {ports: {in: {kind: input_cascade}, out: {kind: output_stream}}}
kernels: {k0: {function: first, tile: [10, 0]}, k1: {function: second, tile: [11, 0]}}
io: {x: {kind: input_plio}, y: {kind: output_plio}}
nets: {a: {from: x, to: k0.in}, b: {from: k0.out, to: k1.in}, c: {from: k1.out, to: y}}
)";
    const Json compiled = run(pipe);
    const Json written = run(
        pipe,
        {"code=null", "functions.first.program=[nop 3, {loop: 64, do: [get in, put out]}, nop 6]",
         "functions.second.program=[nop 3, {loop: 64, do: [get in, nop 3, put out]}, nop 6]"});
    EXPECT_EQ(compiled["io"]["y"]["bytes"].number(), 3 * 64 * 4);
    EXPECT_GT(stall_cycles(compiled, "k0", "cascade"), 0);
    EXPECT_EQ(stall_cycles(compiled, "k0", "cascade"), stall_cycles(written, "k0", "cascade"));
    EXPECT_EQ(compiled["cycles"].text(), written["cycles"].text());
}

TEST_F(CompiledGraph, CallsALibraryFunctionsSourceTheLibrary) {
    EXPECT_EQ(run("vector_add")["kernels"]["add"]["source"].text(), "library");
}

}  // namespace
}  // namespace aiestall::test
