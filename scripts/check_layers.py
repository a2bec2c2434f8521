#!/usr/bin/env python3
"""Fails if a file includes a later layer, or a library that its layer must not use."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A layer may include itself and those before it.
LAYERS = [
    "models/base", "models/clock", "models/stream", "models/tile", "models/ddr",
    "sim/design", "sim/kernel", "sim/mapping", "sim/formats", "sim/engine", "sim/analysis",
    "sim/report", "sim/explore", "sim/api", "sim/cli",
]
SYSTEMC_LAYERS = {"models/clock", "models/stream", "models/tile", "models/ddr", "sim/engine"}
# These work on the Image and its names, so that they serve input that has no graph.
IMAGE_ONLY_LAYERS = {"sim/engine", "sim/analysis", "sim/report"}
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')


def layer_of(path: str) -> str:
    return "/".join(path.split("/")[:2])


def objection(layer: str, header: str, is_ours: bool) -> str | None:
    if not is_ours:
        if header.startswith(("systemc", "tlm")):
            return None if layer in SYSTEMC_LAYERS else "this layer does not use SystemC"
        if layer.startswith("models/") and "/" in header:
            return "the models depend on SystemC alone"
        return None
    target = layer_of(header)
    if target not in LAYERS:
        return "write the path from the repository's root"
    if LAYERS.index(target) > LAYERS.index(layer):
        return f"{target} comes after {layer}"
    if target in SYSTEMC_LAYERS - {"sim/engine"} and layer not in SYSTEMC_LAYERS:
        return "only the engine sees the models beyond models/base"
    if layer in IMAGE_ONLY_LAYERS and header == "sim/input/graph/design.h":
        return "this layer works on the Image, never the Design"
    return None


def violations(root: Path) -> Iterator[str]:
    for path in sorted([*root.glob("models/*/**/*"), *root.glob("sim/*/**/*")]):
        if path.suffix not in (".h", ".cpp"):
            continue
        name = path.relative_to(root).as_posix()
        if layer_of(name) not in LAYERS:
            yield f"{name}: error: {layer_of(name)} is not a known layer"
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(line)
            if match and (reason := objection(layer_of(name), match[2], match[1] == '"')):
                yield f"{name}:{number}: error: includes {match[2]}, but {reason}"


if __name__ == "__main__":
    found = list(violations(Path(__file__).resolve().parent.parent))
    sys.exit("\n".join(found) if found else 0)
