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


def oversized_inputs(folder: Path) -> Iterator[tuple[str, list[str], str]]:
    """Writes each into `folder`, and yields its name, the arguments and a part of the message."""
    designs = {
        "long YAML": (HEAD + "# filler\n" * 500_000, "limited to 4 MB"),
        "many values": ('{"a": [' + "1," * 3_000_000 + "1]}", "over 2,000,000 keys and values"),
        "deep JSON": ('{"a":' * 200_000, "nest more than 100 deep"),
        "deep YAML": ("a: " + "[" * 1_000_000, "nest more than 100 deep"),
        "deep lists": ("- " * 500_000 + "a", "nest more than 100 deep"),
        "aliases": (doubling_aliases("x"), "aliases expand"),
        "aliases of a long text": (doubling_aliases("x" * 1_000_000), "aliases expand"),
        "for": (HEAD + "kernels:\n  k$(a)_$(b): {for: {a: 100000, b: 100000}}\n", "100,000 entries"),
        "many errors": (HEAD + "kernels:\n  k$(a): {for: {a: 99999}, function: f$(a), tile: [0, 0]}",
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
    with path.open("wb") as file:
        file.truncate(1 << 32)
    yield "large file", ["run", str(path)], "larger than 128 MB"
    yield "endless file", ["run", "/dev/zero"], "larger than 128 MB"
    yield "endless line", ["ddr", "/dev/zero"], "over 64 KB"
    yield "large sweep", ["sweep", "fir", "--vary=iterations=1..1e7",
                          "--vary=hardware.mhz=1..1e7"], "10^12 points"
