// The encodings of AIE2 (AIE-ML). The facts are those of Xilinx/llvm-aie's AIE2CompositeFormats.td
// and AIE2GenInstrInfo.td, read from the disassembler tables that FIM43-Redeye/xdna-emu (7380bd56,
// crates/xdna-archspec/decoder_ffi) generates from them; the spellings are from its aie2-isa.json.
#include <fmt/format.h>

#include "sim/kernel/assembly/peano/encodings.h"

namespace aiestall::assembly {
namespace {

// clang-format off
constexpr FormatRow kFormats[] = {
    {2, 0x1, "n15"}, {4, 0x9, "v6"}, {4, 0x19, "a6"}, {4, 0x8000019, "s6"}, {4, 0x10000019, "x7"},
    {4, 0x18000019, "m5"}, {4, 0x38000019, "b11"}, {6, 0x5, "b27 m5"}, {6, 0x80000000005, "b27 s6"},
    {6, 0x100000000005, "b27 x7"}, {6, 0xd, "a27 m5"}, {6, 0x15, "l6"}, {6, 0x35, "a27 s6"},
    {6, 0x1d, "a27 x7"}, {6, 0x3d, "s27 x7"}, {6, 0x7d, "a27 b11"}, {8, 0x3, "s43 m12"},
    {8, 0x43, "n63 l12"}, {8, 0x843, "x34 m12"}, {8, 0x13, "a43 b27 x7"}, {8, 0x53, "s43 b27 x7"},
    {8, 0x23, "b43 v6"}, {8, 0x400000023, "a43 v6"}, {8, 0x100000023, "x34 v6"},
    {8, 0x200000023, "s43 v6"}, {8, 0x600000023, "m37 v6"}, {8, 0x33, "a43 b27 s6"},
    {10, 0x10000000b, "s59 b43 v6"}, {10, 0x20000000b, "a59 m37 v6"},
    {10, 0x40000000b, "s59 m37 v6"}, {10, 0x60000000b, "b59 m37 v6"},
    {10, 0x90000000b, "a59 s38 v6"}, {10, 0x1d0000000b, "a59 b43 v6"}, {10, 0x1b, "l33 v6"},
    {10, 0x10000001b, "x55 m33 v6"}, {10, 0x2b, "a59 x34 v6"}, {10, 0x10000002b, "s59 x34 v6"},
    {10, 0x20000002b, "b59 x34 v6"}, {10, 0x3b, "b59 l12"}, {10, 0xbb, "a59 l12"},
    {10, 0x13b, "s59 l12"}, {10, 0x2bb, "a59 s38 m12"}, {10, 0x6bb, "s59 b43 m12"},
    {10, 0x83b, "b59 x34 m12"}, {10, 0x8bb, "a59 x34 m12"}, {10, 0x93b, "s59 x34 m12"},
    {10, 0xebb, "a59 b43 m12"}, {10, 0x7b, "a59 s38 x7"}, {12, 0x7, "a75 l33 v6"},
    {12, 0x100000007, "a75 x55 m33 v6"}, {12, 0x17, "s75 l33 v6"},
    {12, 0x100000017, "s75 x55 m33 v6"}, {12, 0x27, "a75 s54 x34 v6"},
    {12, 0x100000027, "s75 b59 x34 v6"}, {12, 0x200000027, "a75 b59 m37 v6"},
    {12, 0x600000027, "s75 b59 m37 v6"}, {12, 0xa00000027, "b80 l37 v6"},
    {12, 0xe00000027, "a75 b59 s38 v6"}, {12, 0x1a00000027, "b80 x59 m37 v6"},
    {12, 0x300000027, "a75 b59 x34 v6"}, {12, 0x37, "s75 b59 l12"}, {12, 0x77, "a75 s54 l12"},
    {12, 0xb7, "a75 b59 l12"}, {12, 0xf7, "a75 b59 s38 m12"}, {12, 0x137, "a75 b59 x34 s13"},
    {12, 0x837, "s75 b59 x34 m12"}, {12, 0x877, "a75 s54 x34 m12"}, {12, 0x8b7, "a75 b59 x34 m12"},
    {14, 0xf, "a91 b75 l33 v6"}, {14, 0x10000000f, "a91 b75 x55 m33 v6"},
    {14, 0x1f, "s91 b75 l33 v6"}, {14, 0x10000001f, "s91 b75 x55 m33 v6"},
    {14, 0x2f, "a91 b75 x55 s32 v6"}, {14, 0x4000000000002f, "a91 s70 m32 v6"},
    {14, 0x7f, "a91 b75 l33 s11"}, {14, 0x10000007f, "a91 b75 x55 m33 s11"},
    {16, 0x0, "b112 a91 s70 l28 v1"}, {16, 0x8000000, "b112 a91 s70 x50 m28 v1"},
};
// clang-format on

// Units A and S have short offsets for what converts as it moves, and long ones for the rest.
constexpr AddressForm kShortForms[] = {
    {0x0, ".3d", "[{p:18}], d{u2:15}"},    {0x4000, "", "[{p:18}, dj{u3:15}]"},
    {0x1000, "", "[{p:18}], #{s4*$:14}"},  {0x2000, "", "[{p:18}], m{u3:15}"},
    {0x6000, ".2d", "[{p:18}], d{u3:15}"}, {0x3000, "", "[{p:18}, #{s3*$:15}]"}};
constexpr AddressForm kLongForms[] = {
    {0x200, ".3d", "[{p:18}], d{u2:15}"},  {0x4200, "", "[{p:18}, dj{u3:15}]"},
    {0x600, "", "[{p:18}], #{s7*$:11}"},   {0x2200, "", "[{p:18}], m{u3:15}"},
    {0x6200, ".2d", "[{p:18}], d{u3:15}"}, {0xa00, "", "[{p:18}, #{s6*$:12}]"},
    {0x100, "", "[sp, #{n12*$:9}]"}};
constexpr AddressForm kFormsOfB[] = {
    {0x0, ".3d", "[{p:13}], d{u2:10}"},   {0x200, "", "[{p:13}, dj{u3:10}]"},
    {0x80, "", "[{p:13}], #{s4*$:9}"},    {0x100, "", "[{p:13}], m{u3:10}"},
    {0x300, ".2d", "[{p:13}], d{u3:10}"}, {0x180, "", "[{p:13}, #{s3*$:10}]"}};
constexpr AddressForm kRegisterFormsOfB[] = {{0x0, "", "[{p:13}, dj{u3:10}]"},
                                             {0x100, "", "[{p:13}], m{u3:10}"},
                                             {0x200, ".2d", "[{p:13}], d{u3:10}"},
                                             {0x300, ".3d", "[{p:13}], d{u2:10}"}};

void add_registers(InstructionSet& set) {
    const RegisterRun scalars{{"r"}, 32, 0, 4};
    const std::vector<RegisterRun> modifiers{
        {{"m"}, 8, 2, 4}, {{"dn"}, 8, 34, 4}, {{"dj"}, 8, 66, 4}, {{"dc"}, 8, 98, 4}};
    const auto with_modifiers = [&](std::vector<RegisterRun> runs) {
        runs.insert(runs.end(), modifiers.begin(), modifiers.end());
        return runs;
    };
    const std::vector<std::string> controls{
        "crVaddSign", "crF2FMask", "crF2IMask", "crFPMask", "crMCDEn",   "crPackSign",
        "crRnd",      "crSCDEn",   "crSRSSign", "crSat",    "crUPSSign", "crUnpackSign"};
    set.add_class("r", 5, {{{"r"}, 32}});
    set.add_class("r16", 3, {{{"r"}, 8, 0, 1, 16}});
    set.add_class("pair", 3, {register_pairs(16)});
    set.add_class("p", 3, {{{"p"}, 8}});
    set.add_class("control", 4, {{controls}});
    set.add_class("r_or_lc", 6, {{{"r"}, 32, 0, 2}, {{"lc"}, 0, 1}});
    set.add_class("stored", 7, with_modifiers({scalars, {{"p"}, 8, 13, 16}, {{"lr"}, 0, 5}}));
    set.add_class("set_by_a", 7, with_modifiers({scalars, {{"p"}, 8, 13, 16}, {{"lc"}, 0, 21}}));
    set.add_class(
        "scalar", 7,
        with_modifiers({scalars,
                        {{"p"}, 8, 3, 16},
                        {{"s"}, 4, 11, 32},
                        {{"ls", "dp", "lr", "core_id", "le", "lc", "sp"}, 0, 7, 16},
                        {controls, 0, 1, 8},
                        {{"srCarry", "srCompr_uf", "srF2FFlags", "srF2IFlags", "srFPFlags", "srMS0",
                          "srSRS_of", "srSS0", "srSparse_of", "srUPS_of"},
                         0,
                         5,
                         8}}));

    const std::vector<std::string> quarters{"amll", "amlh", "amhl", "amhh"};
    // The move slot numbers the halves of a vector in an order of its own.
    const auto halves = [](unsigned first, unsigned step, std::vector<RegisterRun> runs) {
        for (unsigned part = 0; part < 4; ++part)
            runs.push_back(
                {{part < 2 ? "wl" : "wh"}, 6, first + 8 * part * step, step, part % 2, 2});
        return runs;
    };
    set.add_class("w", 5, {{{"wl", "wh"}, 12}});
    set.add_class("moved_w", 5, halves(0, 1, {}));
    set.add_class("x", 4, {{{"x"}, 12}});
    set.add_class("am", 6, {{quarters, 9}});
    set.add_class("bm", 5, {{{"bml", "bmh"}, 9}});
    set.add_class("cm", 4, {{{"cm"}, 9}});
    set.add_class("qw", 3, {{{"qwh", "qwl"}, 4}});
    set.add_class("bm_or_x", 6, {{{"bml", "bmh"}, 9, 1, 2}, {{"x"}, 12, 0, 4}});
    set.add_class("from_bm_or_x", 9, {{{"bml", "bmh"}, 9, 0, 16}, {{"x"}, 12, 384}});
    set.add_class("am_or_w", 7, halves(0, 4, {{quarters, 9, 1, 2}, {{"q"}, 4, 2, 32}}));
    set.add_class("from_am_or_w", 9, halves(384, 1, {{quarters, 9, 1, 8}, {{"q"}, 4, 448, 16}}));
    set.add_class("shuffled", 5, {{{"x"}, 12, 0, 2}, {{"bml"}, 8, 1, 2}, {{"bmh"}, 8, 17, 2}});
}

void add_scalar(InstructionSet& set) {
    set.begin_slot('x');
    set.add(0x0, "nopx");
    set.add({{0x1, "add"},
             {0x3, "sub"},
             {0x5, "adc"},
             {0x7, "sbc"},
             {0x9, "and"},
             {0xb, "or"},
             {0xd, "xor"},
             {0xf, "eq"},
             {0x11, "ne"},
             {0x13, "ge"},
             {0x15, "lt"},
             {0x17, "geu"},
             {0x19, "ltu"},
             {0x1b, "lshl"},
             {0x1d, "ashl"},
             {0x1f, "mul"}},
            "{r:10}, {r:15}, {r:5}");
    set.add(0x38,
            "{clb|clz|extend.s8|extend.s16|extend.u8|extend.u16|eqz|nez|abs:6} {r:10}, {r:15}");
    set.add(0x6, "add {r:10}, {r:15}, #{s7:3}");
    set.add(0x2, "movx {r_or_lc:9}, #{s11:3/6,15}");
    set.add(0x40, "movx {control:11}, {r:15}");
    set.add(0xc, "sel.{eqz|nez:4} {r:10}, {r:15}, {r:5}, r27");
    set.add(0x14, "divs {r:10}, r31, {r:15}, {r:5}");
    set.add({{0x8, "j"}, {0x28, "jl"}}, "{p:7}");
    set.add(0x18, "jnzd {r:10}, {r:15}, {p:7}");
    set.add(0x30, "ret lr");
    set.add(0x10, "done");
    set.add(0x20, "event #{u2:18}");
    set.add(0x4, "{rel|acq:10}{|.cond:11} #{u6:14}, {r:5}{|, r26:11}");
    set.add(0x2004, "{rel|acq:10}{|.cond:11} {r:15}, {r:5}{|, r26:11}{_1:14}");

    set.begin_slot('l');
    set.add(0x0, "nopxm");
    set.add(0x1, "movxm {scalar:15}, #{x32:3/12,22}");
    set.add({{0x2, "j"}, {0x4, "jl"}}, "#{x20:17}");
    set.add(0x6, "{jz|jnz:16} {r:37}, #{x20:17}");

    set.begin_slot('n');
    set.add(0x0, "nop");
}

void add_loads(InstructionSet& set) {
    set.begin_slot('a');
    set.add(0x0, "nopa");
    set.add(0x1, "mova {set_by_a:1}, #{s11:10}");
    set.add_family(kLongForms, 0x1, 4, "lda% {stored:1}, @");
    set.add_family(kLongForms, 0x3, 16, "lda% q{u2:6}, @");
    set.add_family(kLongForms, 0x2, 32, "vlda% {am:2}, @");
    set.add_family(kLongForms, 0x7, 32, "vlda% {w:3}, @");
    set.add_family(kShortForms, 0x7, 1, "lda%.{s8|u8|s16|u16:10} {r:3}, @");
    set.add_family(kShortForms, 0x400, 1, "st%.{s8|s16:11} {r:3}, @");
    set.add_family(kShortForms, 0x4, 32,
                   "vlda%.ups.{s32.d16|s32.s16|s64.d32|s64.s32:8} {bm:3}, s{u2:10}, @");
    set.add_family(kShortForms, 0x100, 32,
                   "vlda%.ups.{s32.d8|s32.s8|s64.d16|s64.s16:3/1,9} {cm:4}, s{u2:10}, @");
    set.add_family(kShortForms, 0x200, 32, "vlda%.conv.fp32.bf16 {bm:3}, @");
    set.add(0x20007, "vlda.128 {w:3}, [{p:18}]");
    set.add(0xe00, "lda.tm {r:3}, [{p:18}]");
    set.add(0xc6, "padda.3d [{p:18}], d{u2:15}{_2:4}{_4:8}");
    set.add(0x20c6, "padda{|.2d:14} [{p:18}], {m|d:14}{u3:15}{_2:4}{_4:8}");
    set.add(0xce, "padda [{p:18}], #{s10*4:8}{_2:4}");
    set.add(0xca, "padda [sp], #{s13*32:8}{_2:4}");
    set.add(0x600, "mov{|.nb:20} {r:3}, ss");
    set.add(0x2, "vmov {bm_or_x:2}, scd");
    set.add(0x7004, "vmov.{lo|hi:3} {cm:4}, scd");

    set.begin_slot('b');
    set.add(0x0, "nopb");
    set.add_family(kFormsOfB, 0x1, 32, "vldb% {w:2}, @");
    set.add_family(kRegisterFormsOfB, 0x3, 16, "vldb%.128 {w:2}, @");
    set.add_family(kRegisterFormsOfB, 0x80, 32,
                   "vldb%.unpack.{d8.d4|d16.d8|s8.s4|s16.s8:1} {x:3}, @");
    set.add(0x200, "vunpack.{d8.d4|d16.d8|s8.s4|s16.s8:1} {x:3}, {w:11}");
    set.add(0x83, "vldb.4x{16|32|64:8}.{lo|hi:10} {w:2}, {w:11}");
    set.add(0x100, "vldb.compr.{fill|reset:12} [{p:13}]");
    set.add(0x900, "vldb.compr.{pop|peek:12} {w:2}, [{p:13}]");
    set.add(0x100, "vldb.sparse.{fill|reset:12}.{-|4|8|16:9} [{p:13}]");
    set.add(0x900, "vldb.sparse.{pop|peek:12}.{-|4|8|16:9} {qw:2}, [{p:13}]");
    set.add(0x161, "paddb [{p:13}], m{u3:10}{_3:2}");
    set.add(0x261, "paddb.2d [{p:13}], d{u3:10}{_3:2}");
    set.add(0x361, "paddb.3d [{p:13}], d{u2:10}{_3:2}");
    set.add(0x62, "paddb [{p:13}], #{s9*4:2/3,7}");
    set.add(0x60, "paddb [sp], #{s12*32:2/3,7}");
}

void add_stores(InstructionSet& set) {
    set.begin_slot('s');
    set.add(0x0, "nops");
    set.add_family(kLongForms, 0x0, 4, "st% {stored:1}, @");
    set.add_family(kLongForms, 0x2a, 16, "st% q{u2:6}, @");
    set.add_family(kLongForms, 0x1, 32, "vst% {am:2}, @");
    set.add_family(kLongForms, 0x7, 32, "vst% {w:3}, @");
    set.add_family(kLongForms, 0x3, 32, "vst%.128 {w:3}, @");
    set.add_family(kShortForms, 0x2, 32,
                   "vst%.srs.{d8.s32|s8.s32|d16.s64|s16.s64:8} {cm:4}, s{u2:10}, @");
    set.add_family(kShortForms, 0x6, 32,
                   "vst%.srs.{d16.s32|s16.s32|d32.s64|s32.s64:8} {bm:3}, s{u2:10}, @");
    set.add_family(kShortForms, 0xa, 32, "vst%.pack.{d4.d8|d8.d16|s4.s8|s8.s16:10} {x:4}, @");
    set.add_family(kShortForms, 0x407, 32, "vst%.conv.bf16.fp32 {bm:3}, @");
    set.add(0x27800, "st.tm {stored:1}, [{p:18}]");
    set.add(0xc5, "padds.3d [{p:18}], d{u2:15}{_2:4}{_4:8}");
    set.add(0x20c5, "padds{|.2d:14} [{p:18}], {m|d:14}{u3:15}{_2:4}{_4:8}");
    set.add(0xcd, "padds [{p:18}], #{s10*4:8}{_2:4}");
    set.add(0x7800, "mov{|.nb:20}{|.tlast||-:18} ms, {stored:1}{||, r28|-:18}");
    set.add(0x404, "mov.ph{|.nb:20}{|.tlast||-:18} ms, {r:3}, #{u3:12}{||, r28|-:18}");
    set.add(
        0x400,
        "mov.cph{|.nb:20}{|.tlast||-:18} ms, m{u3:15}, #{u2:11}, #{u2:13}, {r:3}{||, r28|-:18}");
    set.add(0x1f002, "vmov mcd, {bm_or_x:2}");
    set.add(0x7002, "vsrs.{d8.s32|s8.s32|d16.s64|s16.s64:8} {w:16}, {cm:4}, s{u2:10}");
    set.add(0xf002, "vsrs.{d16.s32|s16.s32|d32.s64|s32.s64:8} {x:17}, {cm:4}, s{u2:10}");
    set.add(0x7006, "vsrs.{d16.s32|s16.s32|d32.s64|s32.s64:8} {w:16}, {bm:3}, s{u2:10}");
    set.add(0xf00a, "vpack.{d4.d8|d8.d16|s4.s8|s8.s16:10} {w:16}, {x:4}");
    set.add(0x1, "vfloor.s32.bf16 {x:17}, {w:3}, s{u2:10}{_1:2}");
    set.add(0x10001, "vfloor.s32.bf16 {x:17}, {am:2}, s{u2:10}");
    set.add(0x7, "vconv.bf16.fp32 {w:16}, {bm:3}");
}

/// What the move slot does lane by lane. Lanes of 8 bits need a pair of registers for their mask.
void add_lane_operations(InstructionSet& set) {
    for (unsigned size = 0; size < 3; ++size) {
        const auto add = [&](std::uint64_t fixed, const char* spelling) {
            set.add(fixed | size, fmt::format(fmt::runtime(spelling), 8U << size,
                                              size == 0 ? "{pair:15}" : "{r16:15}", "{x:18}",
                                              "{x:6}", "{x:2}", "{d|s:10}"));
        };
        add(0x0, "vadd.{0} {2}, {3}, {4}");
        add(0x800, "vsub.{0} {2}, {3}, {4}");
        add(0x1000, "vsel.{0} {2}, {3}, {4}, {1}");
        add(0x1400, "vaddsub.{0} {2}, {3}, {4}, {1}");
        add(0x1800, "vabs_gtz.{5}{0} {2}, {1}, {4}");
        add(0x2000, "vmaxdiff_lt.{5}{0} {2}, {1}, {3}, {4}");
        add(0x2800, "vsub_lt.{5}{0} {2}, {1}, {3}, {4}");
        add(0x3000, "vsub_ge.{5}{0} {2}, {1}, {3}, {4}");
        add(0x3800, "vbneg_ltz.s{0} {2}, {1}, {4}");
        add(0x3c00, "veqz.{0} {1}, {4}");
        add(0x4000, "vmin_ge.{5}{0} {2}, {1}, {3}, {4}");
        add(0x5000, "vmax_lt.{5}{0} {2}, {1}, {3}, {4}");
        add(0x6000, "vlt.{5}{0} {1}, {3}, {4}");
        add(0x6c00, "vneg_gtz{0} {2}, {1}, {4}");
        add(0x7000, "vge.{5}{0} {1}, {3}, {4}");
    }
    set.add(0x4801, "{vmin_ge|vmax_lt:12}.bf16 {x:18}, {r16:15}, {x:6}, {x:2}");
    set.add({{0x6801, "vlt.bf16"}, {0x7801, "vge.bf16"}}, "{r16:15}, {x:6}, {x:2}");
    set.add(0x4c02, "{vband|vbor:12} {x:18}, {x:6}, {x:2}");
}

void add_moves(InstructionSet& set) {
    set.begin_slot('m');
    set.add(0x38, "nopm");
    set.add(0x34, "mov {scalar:15}, #{s10:3/1,6}");
    set.add(0xb2, "mov {scalar:15}, {scalar:8}");
    set.add(0x72, "mov.d{1|2|3|4|5|6:7/1,15} {r:17}, {scalar:8}");
    set.add(0x132, "mov {pair:15}, cntr");
    set.add(0x33, "add.nc {scalar:15}, {r:10}, #{s6:2/2,6}");
    add_lane_operations(set);
    for (const auto& [size, bits, source] :
         {std::tuple{"{8|16|32:16}", 0x0U, "{r:10}"}, {"64", 0x30000U, "{pair:12}{_2:10}"}}) {
        set.add(0x31 | bits, fmt::format("vinsert.{} {{x:18}}, {{x:6}}, r29, {}", size, source));
        set.add(0x3d | bits, fmt::format("vbcst.{} {{x:18}}, {}", size, source));
        set.add(0x13d | bits,
                fmt::format("vbcstshfl.{} {{shuffled:9/1,18}}, {}, r29", size, source));
        set.add(0x803d | bits, fmt::format("vpush.hi.{} {{x:18}}, {{x:6}}, {}", size, source));
        set.add(0x303 | bits,
                fmt::format("vpush.lo.{} {{x:18}}, {}, {{x:2}}{{_2:6}}{{_1:15}}", size, source));
    }
    set.add(0x35, "vextract.{d8|s8|d16|s16|d32|s32:12} {scalar:15}, {x:6}, {r16|r17|r18|r19:10}");
    set.add(0x6035, "vextract.{d|s:12}64 {pair:19}, {x:6}, {r16|r17|r18|r19:10}{_4:15}");
    set.add(0x39, "vextbcst.{8|16|32|64:16} {x:18}, {x:6}, {r|#:15}{u5:10}");
    set.add(0x36, "vmov {bm_or_x:16}, {from_bm_or_x:6}");
    set.add(0x3a, "vmov {am_or_w:15}, {from_am_or_w:6}");
    set.add(0x8036, "vmov {cm:18}, {cm:11}");
    set.add(0x3a, "vsrsm.{d16.s32|s16.s32|d32.s64|s32.s64:8} {w:17}, {bm:10}, s{u2:15}");
    set.add(0x3e, "vconv.fp32.bf16 {bm:17}, {moved_w:6}");
    set.add(0x83e, "vups.{s32.d16|s32.s16|s64.d32|s64.s32:13} {bm:17}, {moved_w:6}, s{u2:15}");
    set.add(0x103e, "vups.{s32.d16|s32.s16|s64.d32|s64.s32:13} {cm:18}, {x:6}, s{u2:15}");
    set.add(0x183e, "vups.{s32.d8|s32.s8|s64.d16|s64.s16:13} {cm:18}, {moved_w:6}, s{u2:15}");
    set.add(0x3, "vshuffle {shuffled:17}, {x:6}, {x:2}, {r:10}");
    set.add(0x10003, "vshift {x:18}, {x:6}, {x:2}, {r:10}");
    set.add(0x8003, "vshift.align {x:18}, {x:6}, s{u2:16}, {x:2}, {r:10}");
}

void add_vector(InstructionSet& set) {
    set.begin_slot('v');
    set.add(0x1e0, "nopv");
    for (const auto& [bits, factors] : {std::pair{0x0U, "{x:12}, {x:8}, {r:21}"},
                                        {0xc00U, "{x:12}, qx{u2:8}, {r:21}"},
                                        {0xcc00U, "{y2|y3|y4|y5:12}, qx{u2:8}, {r:21}"}}) {
        for (const auto& [fixed, start] :
             {std::pair{0x1e0000U, "{vmul|vnegmul:3} {cm:4}, "},
              {0x0U, "{vmac|vnegmsc|vmsc|vnegmac:2} {cm:4}, {cm:17}, "},
              {0x10000U, "{vaddmac|vaddmsc|vsubmac|vsubmsc:2} {cm:17}, {cm:17}, {cm:4}, "},
              {0x1f0001U, "{vmul|vnegmul:2}.f {bm:3}, "},
              {0x1U, "{vmac|vmsc:2}.f {bm:3}, {bm:16}, "},
              {0x3U, "{vaddmac|vaddmsc:2}.f {bm:16}, {bm:16}, {bm:3}, "}})
            set.add(fixed | bits, std::string(start) + factors);
    }
    set.add(0xe000, "{vadd|vnegsub|vsub|vnegadd:2} {cm:4}, {cm:17}, {cm:8}, {r:21}");
    set.add(0x2, "{vadd|vsub|vnegsub|vnegadd:2/1,15}.f {bm:3}, {bm:16}, {bm:8}, {r:21}");
    set.add(0xf000, "vmov.d {cm:4}, {cm:17}");
    set.add(0xf008, "vclr {cm:4}");
    set.add(0x1ff001, "vclr {bm:3}");
    set.add(0x1f004, "vneg {cm:4}, {cm:17}, {r:21}");
    set.add(0xf001, "vneg.f {bm:3}, {bm:16}, {r:21}");
}

}  // namespace

const InstructionSet& aie2_instructions() {
    static const InstructionSet instructions = [] {
        InstructionSet set({21, 16, 21, 20, 22, 26, 42, 1},
                           {16, 2, 16, 8, 16, 6, 16, 12, 16, 4, 16, 10, 16, 6, 16, 14});
        for (const FormatRow& row : kFormats) set.add_format(row);
        for (const auto add :
             {add_registers, add_scalar, add_loads, add_stores, add_moves, add_vector})
            add(set);
        return set;
    }();
    return instructions;
}

}  // namespace aiestall::assembly
