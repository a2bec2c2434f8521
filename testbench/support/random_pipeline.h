#pragma once

#include <fmt/format.h>

#include "testbench/support/dice.h"

namespace aiestall::test {

inline std::string random_bundle(Dice& dice) {
    std::string bundle = "mac";
    for (const char* verb : {"load", "load", "store"}) {
        if (dice.one_in(3)) continue;
        const char* pointer = dice.pick({"in", "out", "lut", "stack", "kept", "gain"});
        const int bytes = dice.pick({16, 32});
        bundle +=
            fmt::format("; {} {} bytes={} delay={}", verb, pointer, bytes, dice.pick({0, 0, 2}));
        bundle += " step=32";
    }
    return bundle;
}

/// A pipeline of kernels that crowd into a few tiles, between two PLIOs.
inline std::string random_pipeline(unsigned seed) {
    Dice dice(seed);
    std::string text = fmt::format("device: {}\n", dice.pick({"vck190", "vek280", "vek385"}));
    text += fmt::format("hardware: {{mhz: 1000, arbitration: {}}}\n",
                        dice.pick({"round_robin", "core_priority", "weighted"}));
    text += fmt::format("allocator: {}\n", dice.pick({"packed", "packed", "spread"}));
    text += fmt::format("io:\n  source: {{kind: input_plio, bits: {}}}\n", dice.pick({32, 128}));
    text += fmt::format("  sink: {{kind: output_plio, bits: {}}}\n", dice.pick({64, 128}));
    std::string functions = "functions:\n";
    std::string kernels = "kernels:\n";
    std::string nets = "nets:\n";
    std::string from = "source";
    const int count = dice.between(1, 5);
    for (int index = 0, place = 0; index < count; ++index, place += dice.between(0, 2)) {
        functions += fmt::format(R"(  f{}:
    ports:
      in: {{kind: input_buffer, bytes: 256, circular: true, margin: {}}}
      out: {{kind: output_buffer, bytes: 256, circular: true}}
      lut: {{kind: table, bytes: 512, circular: true}}
      kept: {{kind: static, bytes: 64, circular: true}}
      gain: {{kind: input_rtp, bytes: 32, circular: true}}
    program:
)",
                                 index, dice.pick({0, 64}));
        for (int item = dice.between(1, 3); item > 0; --item) {
            const int passes = dice.between(1, 30);
            functions += fmt::format("      - {{loop: {}, do: [{}, gather lut bytes=4]}}\n", passes,
                                     random_bundle(dice));
        }
        kernels += fmt::format("  k{0}: {{function: f{0}, tile: [{1}, {2}]}}\n", index,
                               10 + place / 3, place % 3);
        nets += fmt::format("  n{0}: {{from: {1}, to: k{0}.in, dma: {2}}}\n", index, from,
                            dice.one_in(3));
        from = fmt::format("k{}.out", index);
    }
    return text + functions + kernels + nets + "  last: {from: " + from + ", to: sink}\n";
}

}  // namespace aiestall::test
