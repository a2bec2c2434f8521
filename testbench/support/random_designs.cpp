#include "testbench/support/random_designs.h"

#include <fmt/format.h>

#include "testbench/support/dice.h"

namespace aiestall::test {

std::string random_islands(unsigned seed) {
    Dice dice(seed);
    std::string text = R"(
device: vek280
functions:
  work:
    params: {calls: 1, passes: 1, every: 1, rtp: 0}
    ports:
      in: {kind: input_buffer, bytes: $(768 / calls), async: true, circular: true}
      out: {kind: output_buffer, bytes: $(384 / calls), circular: true}
      gain: {kind: input_rtp, bytes: 32, sync: $(rtp), circular: true}
    program:
      - acquire in
      - {loop: $(passes), do: [load in; load gain; store out delay=2]}
      - release in
      - {every: $(every), do: [nop 37]}
)";
    std::string kernels = "kernels:\n";
    std::string io = "io:\n";
    std::string nets = "nets:\n";
    std::string shared = "shared_buffers:\n";
    for (int chain = dice.between(1, 4); chain > 0; --chain) {
        const int calls = dice.between(1, 3);
        const int passes = dice.pick({5, 40, 130});
        const int every = dice.pick({1, 2, 5});
        kernels += fmt::format(
            "  k{}: {{function: work, tile: [{}, 0], repeat: {}, args: {{calls: {}, passes: {}, "
            "every: {}, rtp: {}}}}}\n",
            chain, 6 + 4 * chain, calls, calls, passes, every, dice.between(0, 1));
        for (const char* way : {"in", "out"}) {
            const int bits = dice.pick({32, 128});
            const double mhz = dice.pick({250.0, 300.0, 312.5, 625.0});
            io += dice.one_in(16)
                      ? fmt::format("  {0}{1}: {{kind: {0}put_gmio}}\n", way, chain)
                      : fmt::format("  {0}{1}: {{kind: {0}put_plio, bits: {2}, mhz: {3}}}\n", way,
                                    chain, bits, mhz);
        }
        nets += fmt::format("  y{0}: {{from: k{0}.out, to: out{0}}}\n", chain);
        if (dice.one_in(2)) {
            nets += fmt::format("  x{0}: {{from: in{0}, to: k{0}.in}}\n", chain);
            continue;
        }
        shared += fmt::format(
            "  m{}: {{memory_tile: [{}, 0], bytes: 768, depth: {}, ports: {{w: {{kind: write}}, r: "
            "{{kind: read}}}}}}\n",
            chain, 6 + 4 * chain, dice.between(1, 2));
        nets += fmt::format(
            "  w{0}: {{from: in{0}, to: m{0}.w}}\n  x{0}: {{from: m{0}.r, to: k{0}.in}}\n", chain);
    }
    return text + kernels + io + nets + shared +
           fmt::format("allocator: {}\n", dice.pick({"packed", "spread"}));
}

std::string random_long_loops(unsigned seed) {
    Dice dice(seed);
    const bool streams = dice.one_in(2);
    const int passes = dice.between(9'000, 30'000);
    std::string functions = "functions:\n";
    for (const bool sends : {true, false}) {
        const int inner = dice.between(1, 4);
        const char* body = dice.pick({"load a; load b", "load a; store b delay=2", "load a, nop 3",
                                      "load a; load b; store a, load b", "load b delay=1, load a"});
        const char* word = !streams ? "nop" : sends ? "put s" : "get s";
        functions += fmt::format(R"(  f{:d}:
    ports:
      a: {{kind: table, bytes: {}, circular: true}}
      b: {{kind: table, bytes: {}, circular: true}}
      {}
    program: [load a, {{loop: {}, do: [{{loop: {}, do: [{}]}}, {}]}}, store b]
)",
                                 sends, dice.pick({256, 768, 2048}), dice.pick({64, 1024, 1280}),
                                 !streams ? ""
                                 : sends  ? "s: {kind: output_stream}"
                                          : "s: {kind: input_stream}",
                                 streams ? passes : dice.between(9'000, 30'000), inner, body, word);
    }
    const char* device = dice.pick({"vck190", "vek280"});
    const int iterations = dice.between(1, 2);
    const int bank = dice.between(0, 3);
    return functions + fmt::format(R"(device: {}
iterations: {}
allocator: {}
kernels:
  sender: {{function: f1, tile: [8, 0]}}
  receiver: {{function: f0, tile: [8, 1]}}
place:
  receiver.a: {{tile: [8, 0], bank: {}}}
{})",
                                   device, iterations, dice.pick({"packed", "spread"}), bank,
                                   streams ? "nets: {s: {from: sender.s, to: receiver.s}}\n" : "");
}

std::string random_mlir(unsigned seed) {
    Dice dice(seed);
    const int cores = dice.between(2, 4);
    const int objects = 6 * dice.between(30, 90);
    const std::string type = fmt::format("memref<{}xi32>", dice.pick({8, 64, 200}));
    std::string text = fmt::format("aie.device({})", dice.pick({"npu2", "xcvc1902"})) +
                       " {\nfunc.func private @work(" + type + ")\n";
    for (int core = 0; core < cores; ++core)
        text += fmt::format("%t{} = aie.tile({}, {})\n", core, dice.between(0, 1), 2 + core);
    for (int core = 1; core < cores; ++core)
        text += fmt::format(
            "aie.objectfifo @f{0}(%t{1}, {{%t{0}}}, [{2}, {2}]) : !aie.objectfifo<{3}>\n", core,
            core - 1, dice.between(1, 3), type);
    for (int core = 0; core < cores; ++core) {
        const int burst = dice.between(1, 3);
        std::string body;
        for (const int fifo : {core, core + 1}) {
            for (int object = 0; object < burst && fifo > 0 && fifo < cores; ++object)
                body += fmt::format(
                    "%o{0}_{1} = aie.objectfifo.acquire @f{0}({2}, 1) : {3}\nfunc.call "
                    "@work(%o{0}_{1}) : ({3}) -> ()\naie.objectfifo.release @f{0}({2}, 1)\n",
                    fifo, object, fifo == core ? "Consume" : "Produce", type);
        }
        text += fmt::format("aie.core(%t{}) {{\naffine.for %i = 0 to {} {{\n{}}}\naie.end\n}}\n",
                            core, objects / burst, body);
    }
    return text + "}\n";
}

std::string random_npu_column(unsigned seed) {
    Dice dice(seed);
    const int cores = dice.between(1, 2);
    const int objects = dice.between(5, 14);
    const int words = dice.pick({512, 1024, 2048});
    const std::string type = fmt::format("memref<{}xi32>", words);
    const auto fifo = [&](const std::string& name, const std::string& from, const std::string& to) {
        return fmt::format("aie.objectfifo @{}({}, {{{}}}, {} : i32) : !aie.objectfifo<{}>\n", name,
                           from, to, dice.between(1, 3), type);
    };
    const int run = dice.pick({0, 0, 1, 2, 8});
    const std::string order =
        run == 0 ? ""
                 : fmt::format(
                       " dimensionsToStream [<size = {0}, stride = {1}>, <size = {2}, stride "
                       "= 32>, <size = {1}, stride = 1>]",
                       32 / run, run, words / 32);
    std::string text = fmt::format("aie.device({})", dice.pick({"npu1", "npu2"})) + R"( {
%shim = aie.tile(0, 0)
%mem = aie.tile(0, 1)
%t0 = aie.tile(0, 2)
%t1 = aie.tile(0, 4)
)";
    text += fmt::format("func.func private @work({0}, {0}) attributes {{link_with = \"work.s\"}}\n",
                        type);
    text += fifo("in", "%shim", "%mem");
    text += fifo("feed", "%mem" + order, cores == 1 ? "%t0" : "%t0, %t1");
    text += "aie.objectfifo.link [@in] -> [@feed]([] [])\n";
    const auto transfer = [&](const std::string& name, int id) {
        return fmt::format(
            "aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, {0}][0, 0, 0, 1]) {{id = {1} "
            ": i64, metadata = @{2}}} : memref<{0}xi32>\n",
            objects * words, id, name);
    };
    std::string transfers = transfer("in", 0);
    std::string waits;
    for (int core = 0; core < cores; ++core) {
        text += fifo(fmt::format("out{}", core), fmt::format("%t{}", core), "%shim");
        text += fmt::format(R"(aie.core(%t{0}) {{
affine.for %i = 0 to {1} {{
%a = aie.objectfifo.acquire @feed(Consume, 1) : {3}
%b = aie.objectfifo.acquire @out{0}(Produce, 1) : {3}
affine.for %j = 0 to {2} {{
func.call @work(%a, %b) : ({3}, {3}) -> ()
}}
aie.objectfifo.release @feed(Consume, 1)
aie.objectfifo.release @out{0}(Produce, 1)
}}
aie.end
}}
)",
                            core, objects, dice.between(1, 3), type);
        transfers += transfer(fmt::format("out{}", core), 1 + core);
        waits += fmt::format("aiex.npu.dma_wait {{symbol = @out{}}}\n", core);
    }
    return text + fmt::format("aie.runtime_sequence(%x: memref<{}xi32>) {{\n", objects * words) +
           transfers + waits + "}\n}\n";
}

std::string random_compiled_kernel(unsigned seed) {
    Dice dice(seed);
    std::string body;
    for (int bundle = dice.between(1, 4); bundle > 0; --bundle)
        body += dice.pick({"lda r2, [p2], #4\n", "lda r2, [p2], #32; st r3, [p3], #4\n",
                           "vlda wl0, [p2], #32; vldb wl1, [p3, #0]\n", "nop\nnop\n",
                           "vlda wl0, [p2, #0]; vldb wl1, [p2, #64]\n"});
    const int outer = dice.between(2, 12);
    return fmt::format(R"(work:
movxm ls, #.Lfirst
movxm le, #.Llast
movxm r1, #{}
.Louter:
mov p2, p0
mov p3, p1
movxm lc, #{}
add r1, r1, #-1
.Lfirst:
{}.Llast:
nop
jnz r1, #.Louter
{}
nop
nop
nop
nop
ret lr
nop
nop
nop
nop
nop
)",
                       outer, dice.between(8, 40), body, dice.pick({"nop", "nop", "event #0"}));
}

}  // namespace aiestall::test
