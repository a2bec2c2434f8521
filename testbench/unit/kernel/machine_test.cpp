#include "sim/kernel/assembly/machine/call.h"
#include "sim/kernel/assembly/peano/readers.h"
#include "testbench/support/code_cases.h"
#include "testbench/support/dice.h"

namespace aiestall::test {
namespace {

using assembly::CallRecord;
using assembly::CallRequest;
using assembly::Code;
using assembly::TraceItem;
using Offsets = std::vector<int>;
using testing::ElementsAre;

std::shared_ptr<const Code> from_text(const std::string& source, Isa isa = Isa::aie2) {
    return std::make_shared<const Code>(
        assembly::read_peano_text(source, Location::of_file("f.s"), isa));
}

std::shared_ptr<const Code> from_elf(const std::string& bytes) {
    return std::make_shared<const Code>(assembly::read_elf(bytes, Location::of_file("f.o"), {}));
}

/// `p0` to `p2` point to the starts of three buffers.
CallRequest three_buffers() {
    CallRequest request{.function = "f"};
    for (std::size_t index = 0; index < 3; ++index) {
        request.buffers.push_back({.name = fmt::format("p{}", index)});
        request.arguments[{static_cast<assembly::Register>(assembly::reg::p + index)}] = {index, 0};
    }
    return request;
}

/// Expects `source` to do the same as text and assembled.
std::shared_ptr<const CallRecord> call(const std::string& source, Isa isa = Isa::aie2) {
    auto text = interpret_call(from_text(source, isa), three_buffers()).record;
    // Another request, so that the first record is not simply used again.
    CallRequest other = three_buffers();
    other.stack_bytes = 4096;
    const auto object = interpret_call(from_elf(assemble_object(source, isa)), other).record;
    EXPECT_NE(text, object);
    EXPECT_TRUE(text->trace == object->trace) << source;
    EXPECT_EQ(text->result, object->result) << source;
    return text;
}

std::optional<int> result_of(const std::string& body, Isa isa = Isa::aie2) {
    return call(function(body), isa)->result;
}

struct Unfolded {
    Offsets offsets;
    Offsets cycles;
    int cycle = -1;
};

/// `passes` has the pass of each loop around `items`, from the outermost.
void unfold(std::span<const TraceItem> items, Offsets& passes, Unfolded& all) {
    for (std::size_t at = 0; at < items.size(); ++at) {
        const TraceItem& item = items[at];
        all.cycle += item.kind == TraceItem::Kind::bundle ? 1 : 0;
        if (item.kind == TraceItem::Kind::access) {
            all.cycles.push_back(all.cycle);
            int& offset = all.offsets.emplace_back(item.offset);
            for (std::size_t loop = 0; loop < passes.size(); ++loop)
                offset += item.strides[loop] * passes[passes.size() - 1 - loop];
        }
        if (item.kind != TraceItem::Kind::begin_loop) continue;
        std::size_t end = at + 1;
        for (int open = 1; open > 0; ++end)
            open += items[end].kind == TraceItem::Kind::begin_loop ? 1
                    : items[end].kind == TraceItem::Kind::end_loop ? -1
                                                                   : 0;
        for (passes.push_back(0); passes.back() < items[end - 1].offset; ++passes.back())
            unfold(items.subspan(at + 1, end - at - 2), passes, all);
        passes.pop_back();
        at = end - 1;
    }
}

Unfolded accesses_of(const CallRecord& record) {
    Offsets passes;
    Unfolded all;
    unfold(record.trace, passes, all);
    return all;
}

TEST(Machine, DoesScalarArithmeticOnBothGenerations) {
    const std::vector<std::tuple<std::string, int, int, int>> cases{
        {"add", 7, -9, -2}, {"sub", 7, 9, -2},     {"and", 12, 10, 8},   {"or", 12, 10, 14},
        {"xor", 12, 10, 6}, {"mul", -6, 7, -42},   {"eq", 3, 3, 1},      {"ne", 3, 3, 0},
        {"lt", -1, 1, 1},   {"ltu", -1, 1, 0},     {"ge", -1, 1, 0},     {"geu", -1, 1, 1},
        {"lshl", 3, 4, 48}, {"lshl", -1, -28, 15}, {"ashl", -64, -3, -8}};
    for (const Isa isa : {Isa::aie2, Isa::aie2p}) {
        for (const auto& [name, a, b, expected] : cases)
            EXPECT_EQ(
                result_of(fmt::format("mova r1, #{}; movx r2, #{}\n{} r0, r1, r2", a, b, name),
                          isa),
                expected)
                << name;
        EXPECT_EQ(result_of("mova r1, #200\nextend.s8 r0, r1", isa), -56);
        EXPECT_EQ(result_of("mova r1, #-1\nextend.u16 r0, r1", isa), 65535);
        EXPECT_EQ(result_of("mova r1, #255\nclz r0, r1", isa), 24);
        EXPECT_EQ(result_of("mova r1, #5; movx r2, #6\nmova r27, #0\nsel.nez r0, r1, r2, r27", isa),
                  6);
    }
}

TEST(Machine, CarriesIntoTheHighWordOfACounter) {
    EXPECT_EQ(result_of("mova r1, #-1; movx r2, #4\nmova r3, #0\nadd r1, r1, #1\nadc r0, r2, r3"),
              5);
    EXPECT_EQ(result_of("mova r1, #-2; movx r2, #4\nmova r3, #0\nadd r1, r1, #1\nadc r0, r2, r3"),
              4);
}

TEST(Machine, DividesInThirtyTwoSteps) {
    std::string steps;
    for (int step = 0; step < 32; ++step) steps += "divs r2, r31, r2, r1\n";
    const std::string start = "movxm r31, #1000\nmova r1, #7; movx r2, #0\n";
    EXPECT_EQ(result_of(start + steps + "mov r0, r31"), 142);
    EXPECT_EQ(result_of(start + steps + "mov r0, r2"), 6);
}

TEST(Machine, ReadsAllOperandsOfABundleBeforeItWritesAny) {
    EXPECT_EQ(result_of("mova r0, #1; movx r1, #2\nmova r1, #9; add r0, r1, #0"), 2);
}

TEST(Machine, KeepsARegistersOldValueUntilItsResultArrives) {
    const std::string product = "mova r1, #3; movx r2, #5\nmul r1, r1, r2\n";
    EXPECT_EQ(result_of(product + "mov r0, r1"), 3);
    EXPECT_EQ(result_of(product + "nop\nmov r0, r1"), 15);
    const std::string load =
        "paddb [sp], #32\nmova r1, #8\nst r1, [sp, #-4]\nmova r1, #3\nlda r1, [sp, #-4]\n";
    EXPECT_EQ(result_of(load + nops(5) + "mov r0, r1"), 3);
    EXPECT_EQ(result_of(load + nops(6) + "mov r0, r1"), 8);
}

TEST(Machine, RunsTheFiveBundlesAfterAJumpAndNotTheSixth) {
    std::string adds;
    for (int add = 0; add < 6; ++add) adds += "add r0, r0, #1\n";
    EXPECT_EQ(result_of("mova r0, #0\nj #.Lend\n" + adds + ".Lend:"), 5);
}

TEST(Machine, CountsDownOnePassMoreThanItsRegisterHolds) {
    const auto record =
        call(function("mova r0, #0; movx r1, #3\nmovxm p3, #.Lpass\n.Lpass:\n"
                      "add r0, r0, #1\n" +
                      jump("jnzd r1, r1, p3")));
    EXPECT_EQ(record->result, 4);
    EXPECT_EQ(record->profile.cycles, 2 + 4 * 7 + 6);
}

TEST(Machine, PaysNothingForTheEndOfAHardwareLoop) {
    for (const Isa isa : {Isa::aie2, Isa::aie2p}) {
        const auto record =
            call(function("mova r0, #0\n" + hardware_loop("#50", "nop", "add r0, r0, #2")), isa);
        EXPECT_EQ(record->result, 100);
        EXPECT_EQ(record->profile.cycles, 1 + 3 + 50 * 2 + 6);
    }
}

TEST(Machine, CallsARoutineAndReadsConstantData) {
    const auto record = call(function("paddb [sp], #32\nst lr, [sp, #-4]\n" + jump("jl #second") +
                                      "lda lr, [sp, #-4]\n" + nops(6)) +
                             function("movxm p3, #table\nlda r0, [p3, #4]\nnop", "second") +
                             ".data\ntable:\n.word 11\n.word 22\n");
    EXPECT_EQ(record->result, 22);
    EXPECT_EQ(record->profile.cycles, (2 + 6 + 7 + 6) + (3 + 6));
}

TEST(Machine, ForgetsAScalarThatAVectorOperationWrites) {
    EXPECT_EQ(result_of("mova r16, #4\nvadd.16 x0, x1, x2\nnop\nmov r0, r16"), 4);
    EXPECT_EQ(result_of("mova r16, #4\nvmax_lt.s16 x0, r16, x1, x2\nnop\nmov r0, r16"),
              std::nullopt);
}

TEST(Machine, AddsOneStepOfATwoDimensionalWalk) {
    const std::string setup = "mova dn1, #2; movxm dj1, #32\nmova dc1, #0; movxm m1, #192\n";
    EXPECT_THAT(
        accesses_of(*call(function(setup + hardware_loop("#7", "", "vlda.2d wl0, [p0], d1"))))
            .offsets,
        ElementsAre(0, 32, 64, 256, 288, 320, 512));
}

TEST(Machine, SendsALateStoreToItsBankAfterTheLoadsOfItsBundle) {
    const auto cycles = [](const std::string& store, Isa isa) {
        return accesses_of(*call(function(store + "\nnop"), isa)).cycles;
    };
    EXPECT_THAT(cycles("vst wl0, [p0, #0]", Isa::aie2), ElementsAre(0));
    EXPECT_THAT(cycles("vst.srs.s8.s32 cm0, s0, [p0, #0]", Isa::aie2), ElementsAre(2));
    EXPECT_THAT(cycles("vst.conv.bf16.fp32 bml0, [p0, #0]", Isa::aie2), ElementsAre(2));
    EXPECT_THAT(cycles("vst.conv.bf16.fp32 bmll0, [p0, #0]", Isa::aie2p), ElementsAre(0));
    EXPECT_THAT(cycles("st.s8 r0, [p0, #0]", Isa::aie2), ElementsAre(0, 6));
}

TEST(Machine, FetchesSixtyFourBytesForEachFillAndEachPop) {
    const std::string fill = "mova r24, #0\nvlda.fill.512 [p0, lf0, r24]\n";
    const std::string pops = hardware_loop("#8", "", "vlda.pop.576 ex0, [p0, lf0, r24]");
    const auto record = call(function(fill + pops + "mov r0, r24"), Isa::aie2p);
    EXPECT_THAT(accesses_of(*record).offsets,
                ElementsAre(0, 64, 128, 192, 256, 320, 384, 448, 512));
    EXPECT_EQ(record->result, 0);  // Eight pops of 72 bytes have used up nine fetches.
}

TEST(Machine, FlushesWhatThePushesHaveLeft) {
    const std::string push = "vst.push.576 ex0, [p2, sf, r26]\n";
    EXPECT_THAT(
        accesses_of(*call(function("mova r26, #0\n" + push + push + "vst.flush.512 [p2, sf, r26]"),
                          Isa::aie2p))
            .offsets,
        ElementsAre(0, 64, 128));
}

TEST(Folding, KeepsEveryAddressAndCycleOfRandomNests) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        Dice dice(seed);
        const std::array sizes{dice.between(1, 5), dice.between(1, 5)};
        const std::array steps{32 * dice.between(-2, 3), 32 * dice.between(-4, 4),
                               32 * dice.between(0, 9)};
        const int inner = dice.between(1, 40);
        const int outer = dice.between(1, 12);
        const int hop = 32 * dice.between(0, 3);
        const std::string source = function(
            fmt::format("mova dn0, #{}; movxm dj0, #{}\nmova dn4, #{}; movxm dj4, #{}\n"
                        "mova dc0, #0; movxm m0, #{}\nmova dc4, #0; movx r1, #{}\n.Lrow:\n{}"
                        "paddb [p0], #{}; add r1, r1, #-1\n{}",
                        sizes[0] - 1, steps[0], sizes[1] - 1, steps[1], steps[2], outer,
                        hardware_loop(fmt::format("#{}", inner), "vlda.3d wl0, [p0], d0", "nop"),
                        hop, jump("jnz r1, #.Lrow")));
        Unfolded expected;
        for (int count = 1, offset = 0; count <= inner * outer; ++count) {
            expected.offsets.push_back(offset);
            expected.cycles.push_back(7 + 2 * (count - 1) + 10 * ((count - 1) / inner));
            offset += steps[count % sizes[0] != 0 ? 0 : count % (sizes[0] * sizes[1]) != 0 ? 1 : 2];
            offset += count % inner == 0 ? hop : 0;
        }
        const Unfolded found = accesses_of(*call(source));
        EXPECT_EQ(found.offsets, expected.offsets) << seed;
        EXPECT_EQ(found.cycles, expected.cycles) << seed;
    }
}

TEST(Folding, TakesNoMoreRoomForALongerNest) {
    const auto items = [](int passes) {
        const std::string row =
            hardware_loop(fmt::format("#{}", passes), "lda r2, [p0], #4", "st r2, [p1], #4");
        return call(function(fmt::format("movxm r1, #{}\n.Lrow:\n{}add r1, r1, #-1\n{}", passes,
                                         row, jump("jnz r1, #.Lrow"))))
            ->trace.size();
    };
    EXPECT_EQ(items(200), items(20));
}

TEST(Interpretation, IsSharedByIdenticalCodeWhereverItIsLinked) {
    const auto record_of = [](const std::string& before, const std::string& passes) {
        const std::string source =
            function(before, "other") + function(hardware_loop(passes, "", "vldb wl3, [p1], #32"));
        return interpret_call(from_elf(link_elf(source, Isa::aie2)), three_buffers()).record;
    };
    EXPECT_EQ(record_of("", "#77"), record_of(nops(3), "#77"));
    EXPECT_NE(record_of("", "#77"), record_of("", "#78"));
}

}  // namespace
}  // namespace aiestall::test
