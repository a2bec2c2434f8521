"""Sets the decoder beside listings that print their bytes, and runs it over real ELFs."""
import re
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

from rows import Simulator

BUNDLE = re.compile(r"^ *[0-9a-f]+:((?: [0-9a-f]{2})+) *\t(.*)$", re.M)
GENERATIONS = {"AIE2": 2, "AIE2P": 3}


def elf_of(code: bytes, generation: str) -> bytes:
    """An object whose one function is `code`."""
    names = b"\0.text\0"
    symbols = bytes(16) + struct.pack("<IIIBBH", 1, 0, len(code), 0x12, 0, 1)
    sections = [bytes(40)]
    body = b""
    for kind, flags, link, entry, data in ((1, 6, 0, 0, code), (2, 0, 3, 16, symbols),
                                           (3, 0, 0, 0, names)):
        sections.append(struct.pack("<10I", 1, kind, flags, 0, 52 + len(body), len(data), link, 0,
                                    1, entry))
        body += data + bytes(-len(data) % 4)
    header = struct.pack("<16sHHIIIIIHHHHHH", b"\x7fELF\1\1\1", 1, 0x108, 1, 0, 0, 52 + len(body),
                         GENERATIONS[generation], 52, 0, 0, 40, len(sections), 3)
    return header + body + b"".join(sections)


def operations_in(bundle: str) -> list[str]:
    """Without empty slots, blanks and letter case, and with every number in decimal."""
    def decimal(number: re.Match[str]) -> str:
        return f"#{int(number[1], 0) % 2**32}"

    parts = (re.sub(r"#(-?(?:0x[0-9a-f]+|\d+))", decimal, "".join(part.lower().split()))
             for part in bundle.split(";"))
    return sorted(part for part in parts if not part.startswith("nop"))


def disagreements(simulator: Simulator, bundles: list[tuple[str, str]],
                  generation: str) -> Iterator[str]:
    """`bundles` has the bytes and the text of each."""
    elf = simulator.folder / "bundles.o"
    elf.write_bytes(elf_of(bytes.fromhex("".join(data for data, _ in bundles)), generation))
    decoded = simulator.call(["kernel", str(elf), "-v"], ())["functions"][0]["listing"]
    for (data, theirs), ours in zip(bundles, decoded, strict=True):
        if operations_in(theirs) != operations_in(ours["text"]):
            yield f"{data}: '{' '.join(theirs.split())}', decoded as '{ours['text']}'"


def against_listings(simulator: Simulator, files: list[Path], generation: str) -> list[str]:
    bundles = [bundle for file in files for bundle in BUNDLE.findall(file.read_text("utf-8-sig"))]
    wrong = list(disagreements(simulator, bundles, generation))
    print(*sorted(set(wrong)), sep="\n", end="\n" if wrong else "")
    return [str(len(files)), f"{len(bundles):,}", str(len(wrong))]


def against_elfs(simulator: Simulator, files: Iterable[Path]) -> list[str]:
    reports = [simulator.call(["kernel", str(file)], ()) for file in files]
    functions = [function for report in reports for function in report["functions"]]
    return [str(len(reports)), f"{sum(function['bundles'] for function in functions):,}",
            str(sum(function["unreadable"] for function in functions))]
