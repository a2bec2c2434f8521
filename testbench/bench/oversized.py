"""Inputs that go past each of the program's limits."""
from collections.abc import Iterator
from pathlib import Path

HEAD = "version: 1\ndevice: vck190\n"


def with_program(program: str, kernels: str = "k: {function: f, tile: [0, 0]}") -> str:
    return (f"{HEAD}functions: {{f: {{params: {{n: 1}}, program: [{program}]}}}}\n"
            f"kernels:\n  {kernels}\n")


def doubling_aliases(first: str) -> str:
    return f"a0: &a0 {first}\n" + "".join(
        f"a{level + 1}: &a{level + 1} [*a{level}, *a{level}]\n" for level in range(40))


def in_core(body: str) -> str:
    return ("aie.device(npu1) {\n%t = aie.tile(0, 2)\n%u = aie.tile(1, 4)\n"
            "%l = aie.lock(%t)\nfunc.func private @f()\naie.core(%t) {\n"
            "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n"
            f"%n = arith.constant 1000000000 : index\n{body}\naie.end }}\n}}\n")


def oversized_mlir() -> dict[str, tuple[str, str]]:
    fifo = "aie.objectfifo @f{}(%t, {{%u}}, {}) : !aie.objectfifo<memref<1xi32>>\n"
    tiles = "%t = aie.tile(1, 2)\n%u = aie.tile(1, 3)\n"
    return {
        "deep regions": ("module {" * 200_000, "nest at most 100 deep"),
        "deep brackets": ("a.b " + "(" * 1_000_000, "nest at most 100 deep"),
        "many terms": ("a.b [" + "1," * 3_000_000 + "1]", "over 2,000,000 tokens"),
        "deep FIFO": (tiles + fifo.format(0, 1 << 30), "from 1 to 1024"),
        "many buffers": (tiles + "".join(fifo.format(n, 1000) for n in range(100)),
                         "over 50,000 buffers"),
        "loop without a period": (in_core(
            "scf.for %i = %c0 to %n step %c1 {\n%square = arith.muli %i, %i : index\n"
            "%rest = arith.remui %square, %n : index\n%low = arith.cmpi ult, %rest, %i : index\n"
            "scf.if %low { func.call @f() : () -> () }\n}"), "over 1,000,000 operations"),
        "recursion": (in_core("func.call @f() : () -> ()").replace(
            "private @f()", "@f() { func.call @f() : () -> ()\nreturn }"), "at most 12 deep"),
    }


def oversized_code() -> dict[str, tuple[str, str]]:
    slots = "nop\n" * 5
    return {
        "many bundles": ("f:\n" + "nop\n" * 150_000, "100,000 bundles"),
        "many lines": ("f:\n" + ".p2align 4\n" * 250_000, "200,000 lines"),
        "many sections": ("f:\n" + "".join(f".section .data.{n}\n" for n in range(5000)), "4,096"),
        "an endless loop": ("f:\nadd r0, r0, #1\nj #f\n" + slots, "12,000,000 bundles"),
        "accesses in no pattern": (
            "f:\nmova r0, #3\n.L:\nmul r1, r0, r0\nadd r0, r0, #1\nmov dj0, r1\n"
            "lda r2, [p0, dj0]\nj #.L\n" + slots, "follow no pattern"),
    }


def oversized_inputs(folder: Path) -> Iterator[tuple[str, list[str], str]]:
    """Writes each into `folder`, and yields its name, the arguments and a part of the message."""
    designs = {
        "long YAML": (HEAD + "# filler\n" * 500_000, "limited to 4 MB"),
        "many values": ('{"a": [' + "1," * 3_000_000 + "1]}", "over 2,000,000 keys and values"),
        "many values with few commas": (
            '{"a": [' + "[[1]]," * 700_000 + "1]}", "over 2,000,000 keys and values"),
        "deep JSON": ('{"a":' * 200_000, "nest more than 100 deep"),
        "deep YAML": ("a: " + "[" * 1_000_000, "nest more than 100 deep"),
        "deep lists": ("- " * 500_000 + "a", "nest more than 100 deep"),
        "aliases": (doubling_aliases("x"), "aliases expand"),
        "aliases of a long text": (doubling_aliases("x" * 1_000_000), "aliases expand"),
        "for": (HEAD + "kernels:\n  k$(a)_$(b): {for: {a: 100000, b: 100000}}\n",
                "100,000 entries"),
        "many errors": (
            HEAD + "kernels:\n  k$(a): {for: {a: 99999}, function: f$(a), tile: [0, 0]}",
            "unknown function"),
        "deep expression": (HEAD + f"iterations: $({'(' * 100_000}1{')' * 100_000})", "too deeply"),
        "long program": (with_program("{loop: 1e9, as: i, do: [nop $(i + 1)]}"), "250,000 items"),
        "long programs": (with_program(
            "{loop: 100000, as: i, do: [nop $(i + n)]}",
            "k$(c): {for: {c: 50}, function: f, tile: [$(c), 0], args: {n: $(c + 1)}}"),
            "500,000 items in all"),
        "long call": (with_program("{loop: 1e9, do: [{loop: 1e9, do: [nop]}]}"), "10^15 cycles"),
    }
    path = folder / "design.yaml"
    for name, (text, message) in designs.items():
        path.write_text(text)
        yield name, ["run", str(path)], message
    for name, (text, message) in oversized_mlir().items():
        (folder / "aie.mlir").write_text(text)
        yield f"MLIR with {name}", ["run", str(folder / "aie.mlir")], message
    for name, (text, message) in oversized_code().items():
        (folder / "f.s").write_text(text)
        yield f"code with {name}", ["kernel", str(folder / "f.s"), "f"], message
    with path.open("wb") as file:
        file.truncate(1 << 32)
    yield "large file", ["run", str(path)], "larger than 128 MB"
    yield "endless file", ["run", "/dev/zero"], "larger than 128 MB"
    yield "endless line", ["ddr", "/dev/zero"], "over 64 KB"
    yield "large sweep", ["sweep", "fir", "--vary=iterations=1..1e7",
                          "--vary=hardware.mhz=1..1e7"], "10^12 points"
