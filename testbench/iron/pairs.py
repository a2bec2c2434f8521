#!/usr/bin/env python3
"""Holds our lowering against mlir-aie's, on every NAME.mlir that has NAME.mlir.prj beside it."""
import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

# By a buffer's name: its tile, address and size.
Layout = dict[str, tuple[tuple[int, ...], int, int]]


def layout_of(program: str, design: Path, *settings: str) -> Layout | None:
    """None if the design is refused."""
    command = [program, "check", str(design), "--format", "json",
               "--set", "find_code=false"]
    for setting in settings:
        command += ["--set", setting]
    ended = subprocess.run(command, capture_output=True, text=True)
    if ended.returncode > 1:
        return None
    return {name: (tuple(halves[0]["tile"]), halves[0]["address"], halves[0]["bytes"])
            for name, halves in json.loads(ended.stdout)["buffers"].items()}


def compare(program: str, source: Path, lowered: Path) -> tuple[str, int]:
    """The verdict, and how many buffers the build has. A source does not record aiecc's options,
    so each one that bears on the buffers is tried."""
    built = layout_of(program, lowered)
    ours = layout_of(program, source)
    if built is None or ours is None:
        return "refused", 0
    # --dynamic-objFifos has at times added an unnamed buffer of counters to each core.
    theirs = {name: place for name, place in built.items()
              if name in ours or not name.startswith("_anonymous")}
    aside = "" if theirs == built else ", apart from the FIFOs' counters"
    if ours == theirs:
        return "same" + aside, len(theirs)
    if layout_of(program, source, "allocator=sequential") == theirs:
        return "same with allocator=sequential" + aside, len(theirs)
    sizes = [{name: place[2] for name, place in layout.items()} for layout in (ours, theirs)]
    return "other addresses" if sizes[0] == sizes[1] else "other buffers", len(theirs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the aiestall to run")
    parser.add_argument("folders", type=Path, nargs="+")
    options = parser.parse_args()
    pairs: Counter[str] = Counter()
    buffers: Counter[str] = Counter()
    for folder in options.folders:
        for lowered in sorted(folder.rglob("*.mlir.prj/input_with_addresses.mlir")):
            source = lowered.parent.with_suffix("")
            if not source.exists():
                continue
            verdict, count = compare(options.program, source, lowered)
            pairs[verdict] += 1
            buffers[verdict] += count
            if not verdict.startswith("same"):
                print(f"{verdict}: {source}")
    for verdict, count in pairs.most_common():
        print(f"{count} pairs, with {buffers[verdict]} buffers: {verdict}")
    return 0 if pairs and all(verdict.startswith("same") for verdict in pairs) else 1


if __name__ == "__main__":
    sys.exit(main())
