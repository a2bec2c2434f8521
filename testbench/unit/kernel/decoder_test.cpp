#include "sim/kernel/assembly/peano/encodings.h"
#include "sim/kernel/assembly/peano/operations.h"
#include "sim/support/expression.h"
#include "testbench/support/code_cases.h"
#include "testbench/support/dice.h"

namespace aiestall::test {
namespace {

std::string decoded(Isa isa, const std::vector<std::uint8_t>& bytes) {
    const assembly::InstructionSet& set = assembly::instructions_of(isa);
    EXPECT_EQ(set.length_of(bytes.front()), bytes.size());
    return set.disassemble(bytes).value_or("unknown");
}

// llvm-objdump prints these bytes beside these operations, in the listings of docs/accuracy.md.
TEST(Decoder, ReadsPublishedEncodings) {
    EXPECT_EQ(decoded(Isa::aie2, {0x01, 0x00}), "nop");
    EXPECT_EQ(decoded(Isa::aie2, {0x19, 0x20, 0x03, 0x38}), "paddb [sp], #32");
    EXPECT_EQ(decoded(Isa::aie2, {0x99, 0xc2, 0xff, 0x0f}), "st lr, [sp, #-4]");
    EXPECT_EQ(decoded(Isa::aie2, {0x15, 0x01, 0x00, 0xd8, 0x00, 0x00}), "jl #0x1b0");
    EXPECT_EQ(decoded(Isa::aie2p, {0x2c, 0x00, 0x20, 0x00, 0x00, 0x0c}), "mova r0, #96; event #0");
    EXPECT_EQ(decoded(Isa::aie2p, {0xba, 0x10, 0x00, 0xb8, 0x01, 0x00, 0x00, 0xb0, 0xa2, 0x03}),
              "vlda bmll2, [p0], #64; movxm le, #0x0");
}

TEST(Decoder, TellsOperationsApartByARegisterThatDoesNotExist) {
    for (const std::string text : {"vbcst.32 x0, r2", "vabs_gtz.s32 x0, r16, x1"}) {
        const std::string bytes = encode_bundle(text, Isa::aie2);
        EXPECT_EQ(decoded(Isa::aie2, {bytes.begin(), bytes.end()}), text);
    }
}

TEST(Decoder, SpellsEveryOperationSoThatTheTextReaderKnowsIt) {
    Dice dice(1);
    for (const Isa isa : {Isa::aie2, Isa::aie2p}) {
        for (std::size_t slot = 0; slot < assembly::kSlotLetters.size(); ++slot) {
            for (const assembly::Encoding& encoding :
                 assembly::instructions_of(isa).encodings(slot)) {
                int spelled = 0;
                for (int attempt = 0; attempt < 2000 && spelled < 8; ++attempt) {
                    std::uint64_t bits = encoding.fixed;
                    for (const assembly::Field& field : encoding.fields)
                        bits |= field.bits_for(dice.between(0, 0xFFFF)) & ~encoding.mask;
                    const std::optional<std::string> text = encoding.text_for(bits);
                    if (!text) continue;
                    ++spelled;
                    EXPECT_EQ(parse_peano_bundle(*text, isa, Scope()).bundle.fault, "");
                    EXPECT_EQ(assembly::generation_of(*text).value_or(isa), isa) << *text;
                }
                EXPECT_GT(spelled, 0) << encoding.text_before;
            }
        }
    }
}

}  // namespace
}  // namespace aiestall::test
