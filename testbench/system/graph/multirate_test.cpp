#include <fmt/format.h>

#include "testbench/support/workspace.h"

namespace aiestall::test {
namespace {

using testing::AllOf;

class Multirate : public Workspace {
protected:
    static std::map<std::string, double> calls_an_iteration(const Json& summary) {
        std::map<std::string, double> calls;
        for (const Json& kernel : summary["kernels"].items())
            calls[kernel.key()] = kernel["calls"].number() / summary["iterations"].number();
        return calls;
    }
    using Calls = std::map<std::string, double>;

    /// Copies of so many words, one after the other.
    static std::string chain(int first, int second) {
        return fmt::format(R"(device: vck190
kernels:
  a: {{function: copy, args: {{n: {}, type: int32}}}}
  b: {{function: copy, args: {{n: {}, type: int32}}}}
io: {{in: {{kind: input_plio}}, out: {{kind: output_plio}}}}
nets: {{x: {{from: in, to: a.in}}, m: {{from: a.out, to: b.in}}, y: {{from: b.out, to: out}}}}
)",
                           first, second);
    }
};

TEST_F(Multirate, TheCountsAreTheLeastThatBalanceEveryNet) {
    EXPECT_EQ(calls_an_iteration(figures("multirate")),
              (Calls{{"smooth", 2}, {"decimate", 1}, {"scale", 4}}));
    const Json summary = figures(chain(96, 64));
    EXPECT_EQ(calls_an_iteration(summary), (Calls{{"a", 2}, {"b", 3}}));
    EXPECT_EQ(summary["io"]["out"]["bytes"].number(), 4 * 192 * 4);
    EXPECT_EQ(findings_of(summary), "");
}

TEST_F(Multirate, ACountThatIsGivenHoldsAndScalesTheOthers) {
    EXPECT_EQ(calls_an_iteration(figures(chain(96, 64), {"kernels.a.repeat=4"})),
              (Calls{{"a", 4}, {"b", 6}}));
    EXPECT_THAT(findings_of(run(chain(256, 64), {"kernels.b.repeat=1"}, 3)),
                HasSubstr("each kernel's 'repeat'"));
}

TEST_F(Multirate, TheReceiversOfOneInputKeepInStep) {
    EXPECT_EQ(
        calls_an_iteration(figures(chain(32, 128), {"io.more={kind: output_plio}",
                                                    "nets.x.to=[a.in, b.in]", "nets.m.to=more"})),
        (Calls{{"a", 4}, {"b", 1}}));
}

TEST_F(Multirate, InconsistentRatesNameTheirCycle) {
    const std::string design = R"(device: vck190
functions:
  fork: {ports: {one: {kind: output_buffer, bytes: 256}, two: {kind: output_buffer, bytes: 256}}, program: [nop]}
  join: {ports: {one: {kind: input_buffer, bytes: 256}, two: {kind: input_buffer, bytes: $(size)}}, program: [nop]}
params: {size: 128}
kernels: {a: {function: fork}, b: {function: copy, args: {n: 64, type: int32}}, c: {function: join}}
nets:
  upper: {from: a.one, to: b.in}
  onward: {from: b.out, to: c.one}
  lower: {from: a.two, to: c.two}
)";
    EXPECT_THAT(refusal(design),
                AllOf(HasSubstr("cycle of nets"), HasSubstr("'upper'"), HasSubstr("'onward'"),
                      HasSubstr("256 to 128 bytes on 'lower'")));
    run(design, {"params.size=256"});
}

}  // namespace
}  // namespace aiestall::test
