#!/usr/bin/env python3
"""Fails if the source breaks a rule of docs/architecture.md."""
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

# A layer may include itself and those before it.
LAYERS = [
    "models/base", "models/clock", "models/stream", "models/tile", "models/ddr",
    "sim/support", "sim/kernel", "sim/mapping", "sim/engine", "sim/input", "sim/analysis",
    "sim/report", "sim/explore", "sim/api", "sim/serve", "sim/cli",
]
SYSTEMC_LAYERS = {"models/clock", "models/stream", "models/tile", "models/ddr", "sim/engine"}
# Only sim/input/front_end.cpp chooses between these, and neither sees the other.
FRONT_ENDS = ("sim/input/graph/", "sim/input/mlir/")
# What would tell a front end's name to the layers that must not know it. The command line's help
# and the list of bundled files name the formats for the user.
FORMAT_WORDS = re.compile(r"mlir|handwritten|objectfifo|aie\.", re.IGNORECASE)
MAY_NAME_FORMATS = ("sim/input/", "sim/cli/", "sim/support/bundled.", "sim/explore/lone_kernel.")
SENTENCE_HEADERS = ("fmt/", "sim/support/wording.h", "sim/support/diagnostics.h")
MOST_FILES = 30
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')


def layer_of(path: str) -> str:
    return "/".join(path.split("/")[:2])


def objection(name: str, header: str, is_ours: bool) -> str | None:
    layer = layer_of(name)
    # A result may carry the findings that it is given.
    only_carries = name.endswith(".h") and header.endswith("diagnostics.h")
    if layer == "sim/analysis" and header.startswith(SENTENCE_HEADERS) and not only_carries:
        return "analysis returns data, and sim/report words it"
    # The module for a user's own testbench joins the library to the models.
    uses_systemc = layer in SYSTEMC_LAYERS or name.startswith("sim/api/chip.")
    if not is_ours:
        if header.startswith(("systemc", "tlm")):
            return None if uses_systemc else "this layer does not use SystemC"
        if layer.startswith("models/") and "/" in header:
            return "the models depend on SystemC alone"
        return None
    target = layer_of(header)
    if target not in LAYERS:
        return "write the path from the repository's root"
    if LAYERS.index(target) > LAYERS.index(layer):
        return f"{target} comes after {layer}"
    if target in SYSTEMC_LAYERS - {"sim/engine"} and not uses_systemc:
        return "only the engine sees the models beyond models/base"
    for folder in FRONT_ENDS:
        if header.startswith(folder) and not name.startswith((folder, "sim/input/front_end.cpp")):
            return f"only a FrontEnd shows what is in {folder}"
    if layer in ("sim/engine", "sim/analysis") and target == "sim/input":
        return "this layer works on the Image alone"
    if layer == "sim/cli" and target in ("sim/mapping", "sim/analysis"):
        return "a command only calls the library"
    return None


def faults_in(name: str, text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        match = INCLUDE.match(line)
        if match and (reason := objection(name, match[2], match[1] == '"')):
            yield number, f"includes {match[2]}, but {reason}"
        word = FORMAT_WORDS.search(line.split("//")[0])
        if word and not name.startswith(MAY_NAME_FORMATS):
            yield number, f"says '{word[0]}', but only sim/input knows where an Image came from"


def violations(root: Path) -> Iterator[str]:
    paths = [path for top in ("models", "sim", "testbench") for path in root.glob(f"{top}/**/*")
             if path.suffix in (".h", ".cpp")]
    for folder, files in Counter(path.parent.relative_to(root) for path in paths).items():
        if files > MOST_FILES:
            yield f"{folder}: error: it holds {files} source files; split it"
    for path in sorted(paths):
        name = path.relative_to(root).as_posix()
        if layer_of(name) in LAYERS:
            for number, fault in faults_in(name, path.read_text(encoding="utf-8")):
                yield f"{name}:{number}: error: {fault}"
        elif not name.startswith("testbench/"):
            yield f"{name}: error: {layer_of(name)} is not a known layer"


if __name__ == "__main__":
    found = list(violations(Path(__file__).resolve().parent.parent))
    sys.exit("\n".join(found) if found else 0)
