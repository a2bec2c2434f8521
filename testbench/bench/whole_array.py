"""A matrix product on all 32 cores of an NPU, from DDR and back, with a kernel in assembly.

Each row of cores shares its tiles of A and each column its tiles of B, through the memory tiles,
which also join each column's tiles of C.
"""
from pathlib import Path

ROWS, COLUMNS = 4, 8
SIDE = 64  # Of the tiles that a core multiplies.
TILE_IN = f"memref<{SIDE}x{SIDE}xi16>"
TILE_OUT = f"memref<{SIDE}x{SIDE}xi16>"
LOADS = "vlda.3d x0, [p0], d0; vldb.2d x1, [p1], d1"
MULTIPLY = "vmac dm0, dm0, x0, x1, r0"

# C += A x B in 128 blocks of C. Each is loaded, gets 16 products, and is stored.
KERNEL = "\n".join([
    "matmul:",
    "mova dn0, #15; movxm dj0, #64",
    "mova dn4, #15; movxm dj4, #-960",
    "mova dc0, #0; movxm m0, #64",
    "mova dn1, #127; movxm dj1, #64",
    "mova dc1, #0; movxm m1, #-8128",
    "mova dc4, #0; movxm ls, #.Lproducts",
    "mova r0, #826; movxm le, #.Lproducts",
    "mova r1, #128; mov s0, #0",
    ".Lblock:",
    "vlda x2, [p2, #0]; movx lc, #9",
    f"{LOADS}; add r1, r1, #-1",
    *[LOADS] * 6,
    ".Lproducts:",
    f"{LOADS}; {MULTIPLY}",
    f"jnz r1, #.Lblock; {MULTIPLY}",
    *[MULTIPLY] * 4,
    "vst x2, [p2], #64",
    "ret lr",
    *["nop"] * 5,
    ""])


def fifo(name: str, source: str, sinks: list[str], kind: str, layout: str = "") -> str:
    return (f"aie.objectfifo @{name}(%{source} {layout}, {{{', '.join('%' + s for s in sinks)}}}, "
            f"2 : i32) : !aie.objectfifo<{kind}>")


def core(column: int, row: int, depth: int) -> str:
    a, b, c = f"@a{row}", f"@b{column}", f"@c{column}_{row}"
    return f"""aie.core(%core{column}_{row}) {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %depth = arith.constant {depth} : index
  %forever = arith.constant 9223372036854775807 : index
  scf.for %block = %zero to %forever step %one {{
    %c = aie.objectfifo.acquire {c}(Produce, 1) : {TILE_OUT}
    scf.for %k = %zero to %depth step %one {{
      %a = aie.objectfifo.acquire {a}(Consume, 1) : {TILE_IN}
      %b = aie.objectfifo.acquire {b}(Consume, 1) : {TILE_IN}
      func.call @matmul(%a, %b, %c) : ({TILE_IN}, {TILE_IN}, {TILE_OUT}) -> ()
      aie.objectfifo.release {a}(Consume, 1)
      aie.objectfifo.release {b}(Consume, 1)
    }}
    aie.objectfifo.release {c}(Produce, 1)
  }}
  aie.end
}}"""


def sequence(size: int) -> list[str]:
    matrix = f"memref<{size * size}xi16>"
    across, depth = size // (COLUMNS * SIDE), size // SIDE

    def transfer(name: str, offset: int, sizes: list[int], strides: list[int], number: int) -> str:
        return (f"aiex.npu.dma_memcpy_nd(%{name[0]}[0, 0, 0, {offset}]{sizes}{strides}) "
                f"{{id = {number} : i64, metadata = @{name}}} : {matrix}")

    lines = [f"aie.runtime_sequence(%a: {matrix}, %b: {matrix}, %c: {matrix}) {{"]
    for top in range(0, size, ROWS * SIDE):
        for column in range(COLUMNS):
            lines.append(transfer(f"c_out{column}", top * size + column * SIDE,
                                  [1, across, ROWS * SIDE, SIDE], [0, COLUMNS * SIDE, size, 1], 0))
            lines.append(transfer(f"b_in{column}", column * SIDE, [across, depth, SIDE, SIDE],
                                  [COLUMNS * SIDE, SIDE * size, size, 1], 1))
        lines += [transfer(f"a_in{row}", (top + row * SIDE) * size, [across, depth, SIDE, SIDE],
                           [0, SIDE, size, 1], 2) for row in range(ROWS)]
        lines += [f"aiex.npu.dma_wait {{symbol = @c_out{column}}}" for column in range(COLUMNS)]
    return [*lines, "}"]


def write_whole_array(folder: Path, size: int) -> Path:
    """The matrices are `size` by `size`, a multiple of 512."""
    blocks = ("dimensionsToStream [<size = 16, stride = 256>, <size = 8, stride = 8>, "
              "<size = 4, stride = 64>, <size = 8, stride = 1>]")
    lines = ["aie.device(npu2) {",
             f"func.func private @matmul({TILE_IN}, {TILE_IN}, {TILE_OUT}) "
             'attributes {link_with = "whole_array.s"}']
    for column in range(COLUMNS):
        lines += [f"%shim{column} = aie.tile({column}, 0)", f"%mem{column} = aie.tile({column}, 1)"]
        lines += [f"%core{column}_{row} = aie.tile({column}, {row + 2})" for row in range(ROWS)]
    feeds = [("a", row, 2 * row, [f"core{column}_{row}" for column in range(COLUMNS)])
             for row in range(ROWS)]
    feeds += [("b", column, column, [f"core{column}_{row}" for row in range(ROWS)])
              for column in range(COLUMNS)]
    for name, index, column, cores in feeds:
        lines += [fifo(f"{name}_in{index}", f"shim{column}", [f"mem{column}"], TILE_IN),
                  fifo(f"{name}{index}", f"mem{column}", cores, TILE_IN, blocks),
                  f"aie.objectfifo.link [@{name}_in{index}] -> [@{name}{index}]([] [])"]
    for column in range(COLUMNS):
        parts = [f"c{column}_{row}" for row in range(ROWS)]
        lines += [fifo(part, f"core{part[1:]}", [f"mem{column}"], TILE_OUT) for part in parts]
        lines += [fifo(f"c_out{column}", f"mem{column}", [f"shim{column}"],
                       f"memref<{ROWS * SIDE}x{SIDE}xi16>"),
                  f"aie.objectfifo.link [{', '.join('@' + part for part in parts)}] -> "
                  f"[@c_out{column}]({[row * SIDE * SIDE for row in range(ROWS)]} [])"]
        lines += [core(column, row, size // SIDE) for row in range(ROWS)]
    (folder / "whole_array.s").write_text(KERNEL)
    path = folder / f"whole_array_{size}.mlir"
    path.write_text("\n".join([*lines, *sequence(size), "}", ""]))
    return path
