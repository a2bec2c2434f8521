#pragma once

#include <string>

// Seeded designs in which the engine finds something to leave out.
namespace aiestall::test {

/// Chains that share nothing and end at different times, with all that has a period of its own:
/// `repeat`, `every`, odd clocks, async buffers, RTPs, a memory tile, and at times a GMIO.
[[nodiscard]] std::string random_islands(unsigned seed);
/// Two cores, each in one long loop, that share a memory and at times a stream.
[[nodiscard]] std::string random_long_loops(unsigned seed);

/// Cores in a row that hand objects on, a few at a time, through shared memory or DMA. It has no
/// shim.
[[nodiscard]] std::string random_mlir(unsigned seed);
/// A column of an NPU, fed from DDR through its memory tile. Its cores call `work` in "work.s".
[[nodiscard]] std::string random_npu_column(unsigned seed);
/// That file: nested loops of loads and stores, some of which read past their buffers.
[[nodiscard]] std::string random_compiled_kernel(unsigned seed);

}  // namespace aiestall::test
