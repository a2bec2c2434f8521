"""A design whose cores each run a copy of one scalar kernel, from a file of their own."""
import json
from pathlib import Path

SLOTS = "nop\n" * 5
# 64 x 64 x 64 products of 12 cycles each, and so a little over three million cycles.
MULTIPLY = f"""multiply:
movxm ls, #.Lproduct
movxm le, #.Llast
mova dn0, #63; movxm dj0, #2
mova dn4, #63; movxm dj4, #-126
mova dc0, #0; movxm m0, #2
mova dc4, #0; movxm m1, #128
movxm r4, #4096
.Lsum:
mova lc, #64; movx r3, #0
.Lproduct:
lda.3d.s16 r1, [p0], d0
lda.s16 r2, [p1], m1
{SLOTS}nop
mul r1, r1, r2
nop
add r3, r3, r1
.Llast:
nop
add r4, r4, #-1; movxm m2, #-8192
jnz r4, #.Lsum
padda [p1], m2; st r3, [p2], #4
nop
nop
nop
nop
ret lr
{SLOTS}"""


def write_scalar_design(folder: Path, cores: int) -> Path:
    ports = {name: {"kind": "table", "bytes": size}
             for name, size in (("a", 8192), ("b", 8192), ("c", 16384))}
    for core in range(cores):
        (folder / f"multiply{core}.s").write_text(MULTIPLY)
    design = {
        "version": 1,
        "device": "npu1",
        "functions": {f"f{core}": {"ports": ports, "code": f"multiply{core}.s",
                                   "symbol": "multiply"} for core in range(cores)},
        "kernels": {f"k{core}": {"function": f"f{core}", "tile": divmod(core, 4)}
                    for core in range(cores)},
    }
    path = folder / "scalar.json"
    path.write_text(json.dumps(design))
    return path
