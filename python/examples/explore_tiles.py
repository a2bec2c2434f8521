#!/usr/bin/env python3
"""Plots the throughput of a small IRON pipeline against its tile size and its FIFOs' depth.

    explore_tiles.py [PLOT.png]
"""
import sys

import matplotlib.pyplot as plt

import aiestall

WORDS = 65536
TILE_WORDS = [32, 64, 128, 256, 512, 1024]
# A third buffer gains nothing here, so its curve lies on that of two.
DEPTHS = {1: "o-", 2: "s-", 3: "x--"}


def pipeline(tile: int) -> str:
    """What IRON prints for one worker between two object FIFOs. Its module would do as well."""
    block = f"memref<{tile}xi32>"
    transfer = f"[0, 0, 0, 0][1, 1, 1, {WORDS}][0, 0, 0, 1]"
    return f"""aie.device(npu1_1col) {{
  %shim = aie.tile(0, 0)
  %worker = aie.tile(0, 2)
  func.func private @scale({block}, {block})
  aie.objectfifo @feed(%shim, {{%worker}}, 2 : i32) : !aie.objectfifo<{block}>
  aie.objectfifo @drain(%worker, {{%shim}}, 2 : i32) : !aie.objectfifo<{block}>
  aie.core(%worker) {{
    affine.for %i = 0 to {WORDS // tile} {{
      %in = aie.objectfifo.acquire @feed(Consume, 1) : {block}
      %out = aie.objectfifo.acquire @drain(Produce, 1) : {block}
      func.call @scale(%in, %out) : ({block}, {block}) -> ()
      aie.objectfifo.release @feed(Consume, 1)
      aie.objectfifo.release @drain(Produce, 1)
    }}
    aie.end
  }}
  aie.runtime_sequence(%x: memref<{WORDS}xi32>, %y: memref<{WORDS}xi32>) {{
    aiex.npu.dma_memcpy_nd(%x{transfer}) {{id = 0 : i64, metadata = @feed}} : memref<{WORDS}xi32>
    aiex.npu.dma_memcpy_nd(%y{transfer}) {{id = 1 : i64, metadata = @drain}} : memref<{WORDS}xi32>
    aiex.npu.dma_wait {{symbol = @drain}}
  }}
}}"""


def throughput(tile: int, depth: int) -> float:
    # A real build has the kernel's code. Here it takes a cycle a word, and 40 to set its loop up.
    design = aiestall.open(pipeline(tile), settings={
        "functions.scale": {"cycles": tile + 40},
        "fifos.feed.depth": depth,
        "fifos.drain.depth": depth,
    })
    result = design.run()
    print(f"{tile:5} words, depth {depth}: {result.mb_per_s} MB/s, limited by {result.bottleneck}")
    return result.mb_per_s or float("nan")


def main() -> None:
    figure, axes = plt.subplots()
    for depth, style in DEPTHS.items():
        rates = [throughput(tile, depth) for tile in TILE_WORDS]
        axes.plot(TILE_WORDS, rates, style, label=f"depth {depth}")
    axes.set_xscale("log", base=2)
    axes.set(xlabel="words in a tile", ylabel="MB/s", ylim=(0, None))
    axes.legend()
    figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "tiles.png")


if __name__ == "__main__":
    main()
