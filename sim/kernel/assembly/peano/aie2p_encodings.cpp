// The encodings of AIE2P. The facts are those of Xilinx/llvm-aie's AIE2PCompositeFormats.td and
// AIE2PGenInstrInfo.td, read from ROCm/hrx-system's core_encoding_data.py (719a76f9) and
// core_machine_form_data.py (0f3c9a48). The registers' numbers are from llvm-aie's
// AIE2PDisassembler.inc (1b54f072).
#include <fmt/format.h>

#include "sim/kernel/assembly/peano/encodings.h"

namespace aiestall::assembly {
namespace {

// clang-format off
constexpr FormatRow kAie2pFormats[] = {
    {2, 0x0, "n15"},
    {4, 0x10000018, "x7"}, {4, 0x18, "a7"}, {4, 0x38000018, "b10"}, {4, 0x18000018, "m5"},
    {4, 0x8000018, "s7"}, {4, 0x8, "v6"},
    {6, 0x24, "x28 m6"}, {6, 0x2c, "a28 x8"}, {6, 0x3c, "a28 b11"}, {6, 0x14, "a28 m6"},
    {6, 0xc, "a28 s8"}, {6, 0x1c, "b31 x8"}, {6, 0x34, "b31 m6"}, {6, 0x4c, "b31 s8"},
    {6, 0x4, "l6"}, {6, 0x5c, "s28 x8"},
    {8, 0x100000022, "x34 v6"}, {8, 0x12, "a44 b27 x7"}, {8, 0x32, "a44 b27 s7"},
    {8, 0x400000022, "a44 v6"}, {8, 0x22, "b42 v6"}, {8, 0x600000022, "m37 v6"},
    {8, 0x52, "s44 b27 x7"}, {8, 0x2, "s44 m12"}, {8, 0x200000022, "s44 v6"},
    {10, 0x10000001a, "x55 m33 v6"}, {10, 0x8ba, "a60 x34 m12"}, {10, 0x2a, "a60 x34 v6"},
    {10, 0xeba, "a60 b42 m12"}, {10, 0x1d0000000a, "a60 b42 v6"}, {10, 0xba, "a60 l12"},
    {10, 0x20000000a, "a60 m37 v6"}, {10, 0x7a, "a60 s39 x7"}, {10, 0x2ba, "a60 s39 m12"},
    {10, 0x90000000a, "a60 s39 v6"}, {10, 0x83a, "b59 x34 m12"}, {10, 0x20000002a, "b59 x34 v6"},
    {10, 0x3a, "b59 l12"}, {10, 0x60000000a, "b59 m37 v6"}, {10, 0x1a, "l33 v6"},
    {10, 0x93a, "s60 x34 m12"}, {10, 0x10000002a, "s60 x34 v6"}, {10, 0x6ba, "s60 b42 m12"},
    {10, 0x10000000a, "s60 b42 v6"}, {10, 0x13a, "s60 l12"}, {10, 0x40000000a, "s60 m37 v6"},
    {12, 0x100000006, "a76 x55 m33 v6"}, {12, 0x8b6, "a76 b59 x34 m12"},
    {12, 0x136, "a76 b59 x34 s14"}, {12, 0x300000026, "a76 b59 x34 v6"}, {12, 0xb6, "a76 b59 l12"},
    {12, 0x200000026, "a76 b59 m37 v6"}, {12, 0xf6, "a76 b59 s39 m12"},
    {12, 0xe00000026, "a76 b59 s38 v6"}, {12, 0x6, "a76 l33 v6"}, {12, 0x876, "a76 s55 x34 m12"},
    {12, 0x26, "a76 s55 x34 v6"}, {12, 0x76, "a76 s55 l12"}, {12, 0x1a00000026, "b79 x59 m37 v6"},
    {12, 0xa00000026, "b79 l37 v6"}, {12, 0x100000016, "s76 x55 m33 v6"},
    {12, 0x836, "s76 b59 x34 m12"}, {12, 0x100000026, "s76 b59 x34 v6"}, {12, 0x36, "s76 b59 l12"},
    {12, 0x600000026, "s76 b59 m37 v6"}, {12, 0x16, "s76 l33 v6"},
    {14, 0x10000007e, "a92 b75 x55 m33 s12"}, {14, 0x10000000e, "a92 b75 x55 m33 v6"},
    {14, 0x2e, "a92 b75 x55 s33 v6"}, {14, 0x7e, "a92 b75 l33 s12"}, {14, 0xe, "a92 b75 l33 v6"},
    {14, 0x4000000000002e, "a92 s72 m32 v6"}, {14, 0x10000001e, "s92 b75 x55 m33 v6"},
    {14, 0x1e, "s92 b75 l33 v6"},
    {16, 0x8000001, "a108 b91 s71 x50 m28 v1"}, {16, 0x1, "a108 b91 s71 l28 v1"},
};
// clang-format on

// Of the units A and S, and of B. The first four serve pointer additions too.
constexpr AddressForm kForms[] = {
    {0x1000, "", "[{p:17}], m{u3:14}"},    {0x1800, "", "[{p:17}], #{s4*$:13}"},
    {0x2000, ".2d", "[{p:17}], d{u3:14}"}, {0x3000, ".3d", "[{p:17}], d{u2:14}"},
    {0x0, "", "[{p:17}, dj{u3:14}]"},      {0x800, "", "[{p:17}, #{s4*$:13}]"}};
constexpr AddressForm kAie2pFormsOfB[] = {
    {0x200, "", "[{p:14}], m{u3:11}"},    {0x300, "", "[{p:14}], #{s4*$:10}"},
    {0x400, ".2d", "[{p:14}], d{u3:11}"}, {0x600, ".3d", "[{p:14}], d{u2:11}"},
    {0x0, "", "[{p:14}, dj{u3:11}]"},     {0x100, "", "[{p:14}, #{s4*$:10}]"}};
constexpr AddressForm kSpillForm[] = {{0x0, "", "[sp, #{n9*$:11}]"}};

void add_aie2p_with_spill(InstructionSet& set, std::uint64_t fixed, std::uint64_t of_spill,
                          unsigned step, std::string_view spelling) {
    set.add_family(kForms, fixed, step, spelling);
    set.add_family(kSpillForm, of_spill, step, spelling);
}

void add_aie2p_registers(InstructionSet& set) {
    const std::vector<std::string> modifiers{"m", "dn", "dj", "dc"};
    const std::vector<std::string> backwards{"dc", "dj", "dn", "m"};
    const std::vector<RegisterRun> movable{
        {modifiers, 8, 0, 4},
        {{"r"}, 32, 1, 4},
        {{"p"}, 8, 6, 16},
        {{"s"}, 4, 14, 32},
        {{"srCarry", "srF2BFlags", "srF2FFlags", "srF2IFlags", "srFPCnvFl2Fx", "srFPCnvFx2Fl",
          "srFPFlags", "srFPNlf", "srFifo_of", "srFifo_uf", "srMS0", "srSRS_of", "srSS0",
          "srSparse_of", "srUPS_of"},
         0,
         2,
         8},
        {{"packSign", "srsSign"}, 2, 30, 32},
        {{"upsSign0", "crF2IMask", "vaddSign0", "crFPNlfMask", "unpackSign0", "crFPCnvFx2FlMask",
          "crF2BMask", "crPackSize", "upsSign1", "crFPCnvFl2FxMask", "vaddSign1", "crMCDEn",
          "unpackSign1", "crFPMask", "crF2FMask", "crRnd"},
         0,
         3,
         8},
        {{"crSCDEn", "crUnpackSize", "crSat", "-", "crSRSMode", "-", "crUPSMode"}, 0, 7, 16}};
    const auto and_movable = [&](const std::vector<std::pair<std::string, unsigned>>& others) {
        std::vector<RegisterRun> runs = movable;
        for (const auto& [name, code] : others) runs.push_back({{name}, 0, code});
        return runs;
    };
    set.add_class("to", 7,
                  and_movable({{"ls", 15}, {"le", 55}, {"sp", 79}, {"lc", 87}, {"lr", 119}}));
    set.add_class(
        "from", 7,
        and_movable(
            {{"lr", 15}, {"sp", 47}, {"lc", 55}, {"ls", 79}, {"core_id", 87}, {"le", 119}}));
    set.add_class("r", 5, {{{"r"}, 32}});
    set.add_class("r16", 4, {{{"r"}, 16, 0, 1, 16}});
    set.add_class("pair", 4, {register_pairs(0)});
    set.add_class("p", 3, {{{"p"}, 8}});
    set.add_class("r_or_lc", 6, {{{"r"}, 32, 0, 2}, {{"lc"}, 0, 1}});
    set.add_class("stored", 7,
                  {{modifiers, 8, 0, 4},
                   {{"eh", "el"}, 12, 1, 4},
                   {{"r"}, 32, 2, 4},
                   {{"p"}, 8, 3, 16},
                   {{"lr"}, 0, 7}});
    set.add_class("set_by_a", 7,
                  {{{"r"}, 32, 0, 4}, {modifiers, 8, 2, 4}, {{"p"}, 8, 13, 16}, {{"lc"}, 0, 21}});
    set.add_class("to_agu", 6,
                  {{{"dc"}, 8, 0, 8},
                   {{"dj"}, 8, 1, 8},
                   {{"dn"}, 8, 2, 8},
                   {{"m"}, 8, 3, 8},
                   {{"p"}, 8, 4, 8}});
    set.add_class("from_agu", 7, {{{"r"}, 32, 0, 4}, {backwards, 8, 1, 4}, {{"p"}, 8, 2, 16}});
    set.add_class(
        "control", 5,
        {{{"crF2BMask", "crF2FMask", "crF2IMask", "crFPMask", "crPackSize", "crRnd", "crSRSMode",
           "crSat", "crUPSMode", "crUnpackSize"},
          0,
          0,
          2},
         {{"packSign0", "srsSign0", "upsSign0", "unpackSign0", "vaddSign0", "crMCDEn", "-", "-",
           "packSign1", "srsSign1", "upsSign1", "unpackSign1", "vaddSign1", "crSCDEn"},
          0,
          1,
          2}});

    const std::vector<std::string> quarters{"bmll", "bmlh", "bmhl", "bmhh"};
    const std::vector<std::string> fifos{"lfh0", "lfl0", "lfe", "sfl", "lfh1", "lfl1", "sfh"};
    set.add_class("w", 5, {{{"wh", "wl"}, 12}});
    for (const char* prefix : {"x", "ex", "eh", "el"}) set.add_class(prefix, 4, {{{prefix}, 12}});
    for (const char* prefix : {"y", "ey"}) set.add_class(prefix, 3, {{{prefix}, 6}});
    set.add_class("bm", 5, {{quarters, 5}});
    set.add_class("low_bm", 4, {{quarters, 4}});
    set.add_class("cm", 4, {{{"cml", "cmh"}, 5}});
    set.add_class("dm", 3, {{{"dm"}, 5}});
    set.add_class("fifo", 3, {{fifos}});
    set.add_class("bm_or_x", 6, {{quarters, 5, 0, 2}, {{"x"}, 12, 1, 4}, {fifos, 0, 3, 8}});
}

void add_aie2p_scalar(InstructionSet& set) {
    set.begin_slot('x');
    set.add(0x0, "nopx");
    set.add(
        0x1,
        "{add|sub|adc|sbc|and|or|xor|eq|ne|ge|lt|geu|ltu|lshl|ashl|mul:1} {r:10}, {r:15}, {r:5}");
    set.add(0x20,
            "{clb|clz|extend.s8|extend.s16|extend.u8|extend.u16|eqz|nez|abs|popcount:6} {r:10}, "
            "{r:15}");
    set.add(0x6, "add {r:10}, {r:15}, #{s7:3}");
    set.add(0xc, "{mac|msc:4} {r:10}, {r:10}, {r:15}, {r:5}");
    set.add(0x2, "movx {r_or_lc:9}, #{s11:3/6,15}");
    set.add(0x3000, "movx {control:7}, {#|r:14}{u5:15}");
    set.add(0x4, "sel.{eqz|nez:4} {r:10}, {r:15}, {r:5}, r27");
    set.add(0x18, "divs {r:10}, r31, {r:15}, {r:5}");
    set.add(0x8, "{sqrt|invsqrt|inv:8} {r:10}{|.flt2fx, s3:7}, {r:15}{|.fx2flt, s2:6}");
    set.add(0x28, "mov {r:10}, {r:15}.{flt2fx, s3|fx2flt, s2:6}");
    set.add(0x4000, "{j|jl:13} {p:7}");
    set.add(0x40, "jnzd {r:10}, {r:15}, {p:7}");
    set.add(0x5000, "ret lr");
    set.add(0x1000, "done");
    set.add(0x2000, "event{ #0| #1|.warning|.error:18}");
    set.add(0x10, "{rel|acq:10}{|.cond:11} #{u6:14}, {r:5}{|, r26:11}");
    set.add(0x2010, "{rel|acq:10}{|.cond:11} {r:15}, {r:5}{|, r26:11}");

    set.begin_slot('l');
    set.add(0x0, "nopxm");
    set.add(0x1, "movxm {to:15}, #{x32:3/12,22}");
    set.add({{0x2, "j"}, {0x4, "jl"}}, "#{x20:17}");
    set.add(0x6, "{jz|jnz:16} {r:37}, #{x20:17}");
    set.add(0x7, "paddxm [sp], #{s13*64:29}");
    set.add(0x10000007, "paddxm [sp], m{u3:39}");

    set.begin_slot('n');
    set.add(0x0, "nop");
}

/// The pops of one unit. For each size, `fixed` has the plain form, then those with `mN`, in two
/// dimensions and in three.
void add_pops(InstructionSet& set, char unit, const std::array<std::uint64_t, 20>& fixed) {
    const bool is_a = unit == 'a';
    const unsigned result = is_a ? 7 : 4;
    const unsigned group = is_a ? 14 : 11;
    const std::string fifo =
        fmt::format("[p{{u1:{0}}}, lf{{u1:{0}}}, {{r24|r25:{0}}}", is_a ? 17 : 14);
    set.add(is_a ? 0x2817 : 0x10505, fmt::format("vld{}.fill.512 {}]", unit, fifo));
    const auto* bits = fixed.begin();
    for (const auto& [size, data, shift] : {std::tuple{512, "{x", 0},
                                            {544, "{ex", 0},
                                            {576, "{ex", 0},
                                            {640, "qx{u2", 2},
                                            {704, "qex{u2", 2}}) {
        for (const auto& [dimensions, modifier] :
             {std::pair{"", ""}, {"", ", m{u3"}, {".2d", ", d{u3"}, {".3d", ", d{u2"}}) {
            const std::string last = *modifier == 0 ? "" : fmt::format("{}:{}}}", modifier, group);
            set.add(*bits++, fmt::format("vld{}.pop.{}{} {}:{}}}, {}{}]", unit, size, dimensions,
                                         data, result + shift, fifo, last));
        }
    }
    if (is_a) return;
    set.add(0x8505, fmt::format("vldb.fillx.512 {}], r30, r30", fifo));
    set.add(0x10005, fmt::format("vldb.popx.512 {{x:4}}, {}], r30, r30", fifo));
}

void add_aie2p_loads(InstructionSet& set) {
    set.begin_slot('a');
    set.add(0x2cf, "nopa");
    set.add(0x0, "mova {set_by_a:2}, #{s11:9}");
    add_aie2p_with_spill(set, 0xd, 0x2, 4, "lda% {stored:4}, @");
    add_aie2p_with_spill(set, 0x4f, 0x14f, 16, "lda% q{u2:9}, @");
    add_aie2p_with_spill(set, 0x3, 0x23, 16, "vlda%.128 {w:6}, @");
    add_aie2p_with_spill(set, 0x33, 0xb, 32, "vlda% {w:6}, @");
    add_aie2p_with_spill(set, 0x37, 0x77, 64, "vlda% {x:7}, @");
    add_aie2p_with_spill(set, 0x2b, 0x1b, 64, "vlda% {bm:6}, @");
    add_aie2p_with_spill(set, 0xf, 0x8f, 64, "vlda% {fifo:8}, @");
    set.add_family(kForms, 0x5, 1, "lda%.{s|u:4}8 {r:6}, @");
    set.add_family(kForms, 0x25, 2, "lda%.{s|u:4}16 {r:6}, @");
    set.add_family(kForms, 0xe, 1, "st%.s8 {r:6}, @");
    set.add_family(kForms, 0x2e, 2, "st%.s16 {r:6}, @");
    set.add_family(kForms, 0x27, 4, "lda.tm% {r:6}, @");
    set.add_family(kForms, 0x13, 32, "vlda%.conv.fp32.bf16 {bm:6}, @");
    set.add_family(kForms, 0x57, 64, "vlda%.conv.fp32.bf16 {cm:7}, @");
    set.add_family(kForms, 0x1, 32, "vlda%.ups.2x {bm:6}, s{u2:4}, upssign{u1:3}, @");
    set.add_family(kForms, 0x6, 64, "vlda%.ups.2x {cm:7}, s{u2:5}, upssign{u1:4}, @");
    set.add_family(kForms, 0xa, 32, "vlda%.ups.4x {cm:7}, s{u2:5}, upssign{u1:4}, @");
    set.add_family(kForms, 0x1e, 64, "vlda%.ups.4x {dm:8}, s{u2:6}, upssign{u1:5}, @");
    set.add_family(std::span(kForms).first(4), 0xcf, 64, "padda% @");
    add_pops(set, 'a', {0x17,    0x81017, 0x42017, 0xc0017, 0x40017, 0xc1017, 0x1017,
                        0x82017, 0x80017, 0x41017, 0xc2017, 0x2017,  0x3017,  0x40817,
                        0x817,   0x43017, 0x83017, 0xc0817, 0x80817, 0xc3017});
    set.add(0x7, "mov{|.nb:19} {r:6}, ss");
    set.add(0x3b, "vmov {bm:6}, scd");
    set.add(0x203b, "vmov {x:7}, scd");
    set.add(0x103b, "vmov.{u1:6} {cm:7}, scd");
    set.add(0x303b, "vmov.{u2:6} {dm:8}, scd");
    set.add(0x83b, "vmov {dm:8}, scd[r31{|++:13}]");

    set.begin_slot('b');
    set.add(0x4, "nopb");
    set.add_family(kAie2pFormsOfB, 0x0, 16, "vldb%.128 {w:3}, @");
    set.add_family(kAie2pFormsOfB, 0x1, 32, "vldb% {w:3}, @");
    set.add_family(kAie2pFormsOfB, 0xd, 64, "vldb% {x:4}, @");
    set.add_family(kAie2pFormsOfB, 0x2, 32, "vldb%.unpack {x:4}, unpacksign{u1:3}, @");
    set.add_family(kAie2pFormsOfB, 0x3, 64, "vldb%.unpack {y:5}, unpacksign{u1:3}, @");
    set.add_family(std::span(kAie2pFormsOfB).first(4), 0xe4, 64, "paddb% @");
    add_pops(set, 'b',
             {0x5,   0x8205,  0x18405, 0x405,   0x18005, 0x605,   0x10205, 0x8405, 0x8005, 0x18205,
              0x205, 0x10405, 0x10605, 0x18105, 0x10105, 0x18605, 0x8605,  0x505,  0x8105, 0x105});
    set.add(0x104, "vldb.4x{16|32|64:9}.{lo|hi:11} {w:3}, {w:12}");
    set.add(0x204, "vunpack {x:4}, {w:12}, unpacksign{u1:3}");
    set.add(0x604, "vunpack {y:5}, {x:13}, unpacksign{u1:3}");
}

void add_aie2p_stores(InstructionSet& set) {
    set.begin_slot('s');
    set.add(0x2b6, "nops");
    set.add(0x16, "movs {to_agu:14}, {from_agu:7}");
    add_aie2p_with_spill(set, 0x3, 0xb, 4, "st% {stored:4}, @");
    add_aie2p_with_spill(set, 0x36, 0x136, 16, "st% q{u2:9}, @");
    add_aie2p_with_spill(set, 0x1c, 0x3c, 16, "vst%.128 {w:6}, @");
    add_aie2p_with_spill(set, 0x15, 0x35, 32, "vst% {w:6}, @");
    add_aie2p_with_spill(set, 0x26, 0x66, 64, "vst% {x:7}, @");
    add_aie2p_with_spill(set, 0xd, 0x2d, 64, "vst% {bm:6}, @");
    add_aie2p_with_spill(set, 0x56, 0xd6, 64, "vst% {fifo:8}, @");
    set.add_family(kForms, 0x3d, 4, "st.tm% {r:6}, @");
    set.add_family(kForms, 0x25, 32, "vst%.conv.bf16.fp32 {bm:6}, @");
    set.add_family(kForms, 0x46, 64, "vst%.conv.bf16.fp32 {cm:7}, @");
    set.add_family(kForms, 0x5, 32, "vst%.pack {x:7}, packsign{u1:6}, @");
    set.add_family(kForms, 0x1d, 64, "vst%.pack {y:8}, packsign{u1:6}, @");
    set.add_family(kForms, 0x1, 32, "vst%.srs.2x {bm:6}, s{u2:4}, srssign{u1:3}, @");
    set.add_family(kForms, 0x40, 64, "vst%.srs.2x {cm:7}, s{u2:4}, srssign{u1:3}, @");
    set.add_family(kForms, 0x0, 32, "vst%.srs.4x {cm:7}, s{u2:4}, srssign{u1:3}, @");
    set.add_family(kForms, 0x2, 64, "vst%.srs.4x {dm:8}, s{u2:4}, srssign{u1:3}, @");
    set.add_family(std::span(kForms).first(4), 0xb6, 64, "padds% @");
    set.add(0x6, "vst.flush.512{|.conv:17} [p2, sf, r26]");
    set.add(0xc0006, "vst.flush.512{|.conv:17} [p2, sf, r26, m{u3:14}]");
    set.add(0x40006, "vst.flush.512{|.conv:17}.2d [p2, sf, r26, d{u3:14}]");
    set.add(0x80006, "vst.flush.512{|.conv:17}.3d [p2, sf, r26, d{u2:14}]");
    set.add(0x90006, "vst.push.512 {x:7}, [p2, sf, r26]");
    set.add(0x90006, "vst.push.{-|544|576:14} {ex:7}, [p2, sf, r26]");
    set.add(0xb4006, "vst.push.544.conv.bfp16ebs16.ebs8 {ex:7}, [p2, sf, r26]");
    set.add(0xb0006,
            "vst.push.{576.conv.bfp16ebs8|544.conv.bfp16ebs16:15}.fp32 {dm:8}, [p2, sf, r26]");
    set.add(0x14004, "mov{|.nb:19}{|.tlast||-:17} ms, {set_by_a:4}{||, r28|-:17}");
    set.add(0x10004, "mov.ph{|.nb:19}{|.tlast||-:17} ms, {r:6}, #{u3:11}{||, r28|-:17}");
    set.add(0x4,
            "mov.cph{|.nb:19}{|.tlast||-:17} ms, m{u3:11}, #{u2:4}, #{u2:14}, {r:6}{||, r28|-:17}");
    set.add(0x18004, "vmov mcd, {bm:6}");
    set.add(0x1c004, "vmov mcd, {x:7}");
    set.add(0x2c, "vconv.bf16.fp32 {w:15}, {bm:6}");
    set.add(0x202c, "vconv.bf16.fp32 {x:16}, {cm:7}");
    set.add(0x102c, "vconv.bfp16ebs16.ebs8 {ex:16}, {ex:7}");
    set.add(0x106c, "vconv.bfp16ebs{8|16:7}.fp32 {ex:16}, {dm:8}");
    set.add(0x402c, "vfloor.s32.bf16 {x:16}, {w:6}, s{u2:12}");
    set.add(0xc02c, "vfloor.s32.bf16 {x:16}, {bm:6}, #{u1:11}, s{u2:12}");
    set.add(0x302c, "vpack {w:15}, {x:7}, packsign{u1:6}");
    set.add(0x82c, "vpack {x:16}, {y:8}, packsign{u1:6}");
    set.add({{0xc, "vsrs.2x {w:15}, {bm:6},"},
             {0x404c, "vsrs.2x {x:16}, {cm:7},"},
             {0x400c, "vsrs.4x {w:15}, {cm:7},"},
             {0xc04c, "vsrs.4x {x:16}, {dm:8},"}},
            "s{u2:12}, srssign{u1:11}");
}

/// What the move slot does lane by lane. Lanes of 8 bits need a pair of registers for their mask.
void add_aie2p_lane_operations(InstructionSet& set) {
    set.add(0x6b, "{vadd|vsub:9}.{8|16|32:7} {x:18}, {x:14}, {x:10}");
    set.add(0x15b, "{vband|vbor:9} {x:18}, {x:14}, {x:10}");
    set.add(0x1, "{vsel|vaddsub:3}.{32|16:4} {x:18}, {x:14}, {x:10}, {r16:6}");
    set.add(0x21, "{vsel|vaddsub:3}.8 {x:18}, {x:14}, {x:10}, {pair:6}");
    set.add(
        0x2,
        "{vmaxdiff_lt|vsub_lt|vsub_ge|vmin_ge|vmax_lt:5}.{32|16|8:8} {x:18}, {r16|r16|r17:r16:8}, "
        "{x:14}, {x:10}, vaddsign{u1:4}");
    set.add(0x167, "{vmin_ge|vmax_lt:9}.bf16 {x:18}, r16, {x:14}, {x:10}");
    set.add(0x13, "{vlt|vge:9}.8 {pair:18}, {x:14}, {x:10}, vaddsign{u1:8}");
    set.add(0x13, "{vlt|vge:9}.{-|16|32:6} {r16:18}, {x:14}, {x:10}, vaddsign{u1:8}");
    set.add(0x67, "{vlt|vge:9}.bf16 {r16:18}, {x:14}, {x:10}");
    set.add(0x257, "veqz.8 {pair:18}, {x:14}");
    set.add(0x257, "veqz.{-|16|32:12} {r16:18}, {x:14}");
    set.add(0x597, "vabs_gtz.{32|16|8:12} {x:18}, {r16|r16|r17:r16:12}, {x:14}, vaddsign{u1:11}");
    set.add(0x57, "{vbneg_ltz.s|vneg_gtz.:11}{32|16|8:12} {x:18}, {r16|r16|r17:r16:12}, {x:14}");
}

void add_aie2p_moves(InstructionSet& set) {
    set.begin_slot('m');
    set.add(0x1a57, "nopm");
    set.add(0x5, "mov {to:15}, #{s11:4}");
    set.add(0x7, "mov {to:15}, {from:8}");
    set.add(0x2b, "mov.d{1|2|3|4|5|6:7/1,15} {r:17}, {from:8}");
    set.add(0xa57, "mov {pair:18}, cntr");
    for (const auto& [bits, result] :
         {std::pair{0x0U, "mov {el:18},"}, {0x20000U, "mov {eh:18},"}, {0x10000U, "mov {r:17},"}}) {
        set.add({{0xe7 | bits, result}}, "{el:12}");
        set.add({{0x8e7 | bits, result}}, "{eh:12}");
        if (bits != 0x10000) set.add({{0x4e7 | bits, result}}, "{r:11}");
    }
    set.add(0x0, "add.nc {to:15}, {r:10}, #{s8:2}");
    set.add(0xa, "add.nc {to:15}, {r:10}, {r:5}");
    add_aie2p_lane_operations(set);
    set.add({{0x397, "vbcst.{8|16|32:11} {x:18},"},
             {0x697, "vbcstshfl.{8|16|32:11} {x:18},"},
             {0x297, "vbcstshfl.{8|16|32:11} {low_bm:18},"}},
            "{r:13}");
    set.add({{0x1b97, "vbcst.64 {x:18},"},
             {0x1e97, "vbcstshfl.64 {x:18},"},
             {0x1a97, "vbcstshfl.64 {low_bm:18},"}},
            "{pair:14}");
    set.add(0x1b, "vextbcstshfl.{128|16|32|64:7} {x:18}, {x:14}, {r:9}");
    set.add(0x1a, "vextbcst.{8|16|32|64|128:11} {x:18}, {x:14}, #{u6:5}");
    set.add(0x33, "vextbcst.{8|16|32|64|128:11} {x:18}, {x:14}, {r:6}");
    for (const auto& [bits, start] : {std::pair{0x0U, "vextract.{8|16|32:11} {r:17}, {x:13},"},
                                      {0x1800U, "vextract.64 {pair:18}, {x:13},"}}) {
        set.add({{0xd | bits, start}}, "#{u6:4}, vaddsign{u1:10}");
        set.add({{0x6 | bits, start}}, "{r:5}, vaddsign{u1:10}");
    }
    set.add(0xb, "vinsert.{8|16|32:6} {x:18}, {x:14}, {#0|r29:13}, {r:8}");
    set.add(0xcb, "vinsert.64 {x:18}, {x:14}, {#0|r29:13}, {pair:9}");
    set.add(0x3b, "vpush.hi.{8|16|32:7} {x:18}, {x:14}, {r:9}");
    set.add(0x1bb, "vpush.hi.64 {x:18}, {x:14}, {pair:10}");
    set.add(0x7b, "vpush.lo.{8|16|32:7} {x:18}, {r:13}, {x:9}");
    set.add(0x1fb, "vpush.lo.64 {x:18}, {pair:14}, {x:9}");
    set.add(0x97, "vmov {bm_or_x:16}, {bm_or_x:10}");
    set.add(0x117, "vmov {w:17}, {w:11}");
    set.add(0x457, "vmov {cm:18}, {cm:12}");
    set.add(0x2e7, "vmov {ex:18}, {ex:12}");
    set.add(0x17, "vmov {qex|qx:9}{u2:18}, {qex|qx:9}{u2:12}");
    set.add(0x105e7, "vmov q{u2:18}, q{u2:12}");
    set.add(0x7e7, "vmov {w:17}, q{u2:12}");
    set.add(0x10317, "vmov q{u2:18}, {w:11}");
    set.add(0x197, "vconv.fp32.bf16 {bm:17}, {w:11}");
    set.add(0xc57, "vconv.fp32.bf16 {cm:18}, {x:12}");
    set.add(0x797, "{vexp2|vtanh:11} {w:17}, {bm:12}");
    set.add({{0x87, "vups.2x {bm:17}, {w:11},"},
             {0xc7, "vups.2x {cm:18}, {x:12},"},
             {0x47, "vups.4x {cm:18}, {w:11},"},
             {0x27, "vups.4x {dm:19}, {x:12},"}},
            "s{u2:9}, upssign{u1:8}");
    set.add({{0x3, "vshuffle {x:18},"}, {0xe, "vshuffle {low_bm:18},"}, {0x16, "vshift {x:18},"}},
            "{x:14}, {x:10}, {r:5}");
    set.add(0x1e, "vshuffle {ex:18}, {ex:14}, {ex:10}, {r:5}");
    set.add(0xa7, "vshift.align {x:18}, {x:14}, s{u2:8}, {x:10}, r30");
}

void add_aie2p_vector(InstructionSet& set) {
    set.begin_slot('v');
    set.add(0x70, "nopv");
    const std::pair<std::uint64_t, std::string> factors[] = {
        {0x0, "{x:11}, {x:7}"},        {0x20, "{x:11}, {y:8}"},     {0x40, "{x:11}, qx{u2:9}"},
        {0xa0, "{x:11}, qy{u1:10}"},   {0x60, "{y:12}, {x:7}"},     {0x50, "{y:12}, {y:8}"},
        {0x860, "{y:12}, qx{u2:9}"},   {0xd0, "{y:12}, qy{u1:10}"}, {0x1, "{x:11}, {x:7}"},
        {0x41, "{y:12}, {y:8}"},       {0x21, "{ex:11}, {ex:7}"},   {0x11, "{ex:11}, {ey:8}"},
        {0x51, "{ex:11}, qey{u1:10}"}, {0x61, "{ey:12}, qex{u2:9}"}};
    for (const auto& [bits, pair] : factors) {
        const bool is_float = bits % 2 == 1;
        const auto add = [&, &bits = bits, &pair = pair](std::uint64_t fixed, const char* mnemonic,
                                                         const std::string& sums) {
            set.add(fixed | bits, fmt::format("{}{} {}, {}, {{r:21}}", mnemonic,
                                              is_float ? ".f" : "", sums, pair));
        };
        add(0x38004, "{vmul|vnegmul:3}", "{dm:18}");
        add(0x4, "{vmac|vmsc:3}", "{dm:18}, {dm:15}");
        // The second sum is a register, or the cascade.
        const std::string first = is_float ? "{dm:15}, {dm:15}, " : "{dm:18}, {dm:18}, ";
        const unsigned second = is_float ? 18 : 15;
        add(0, "{vaddmac|vaddmsc:3}", fmt::format("{}{{dm:{}}}", first, second));
        add(6U << second, "{vaddmac|vaddmsc:3}",
            fmt::format("{}scd[r31{{|++:{}}}]", first, second));
    }
    set.add(0xf4, "{vadd|vsub:3}{|.f:0} {dm:18}, {dm:15}, {dm:12}, {r:21}");
    set.add(0x60f4, "{vadd|vsub:3}{|.f:0} {dm:18}, {dm:15}, scd[r31{|++:12}], {r:21}");
    set.add(0x7c, "vneg{|.f:0} {dm:18}, {dm:15}, {r:21}");
    set.add(0x74, "vmov.d {dm:18}, {dm:15}");
    set.add(0x38074, "vclr {dm:18}");
}

}  // namespace

const InstructionSet& aie2p_instructions() {
    static const InstructionSet instructions = [] {
        InstructionSet set({20, 17, 20, 20, 22, 26, 42, 1},
                           {2, 16, 8, 16, 6, 16, 12, 16, 4, 16, 10, 16, 6, 16, 14, 16});
        for (const FormatRow& row : kAie2pFormats) set.add_format(row);
        for (const auto add : {add_aie2p_registers, add_aie2p_scalar, add_aie2p_loads,
                               add_aie2p_stores, add_aie2p_moves, add_aie2p_vector})
            add(set);
        return set;
    }();
    return instructions;
}

}  // namespace aiestall::assembly
