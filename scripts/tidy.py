#!/usr/bin/env python3
"""Runs clang-tidy on C++ files, several to a run.

    scripts/tidy.py BUILD_DIRECTORY FILE...

Most of clang-tidy's time goes into the headers, so files with the same folder and flags are joined
into one text. A joined text only ever clears its files: a file that is objected to there, be it for
a name that a neighbour also uses, is checked alone, and that verdict is the one reported.
"""
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CONFIG = Path(__file__).resolve().parent.parent / ".clang-tidy"
# clang knows neither g++'s flags for link-time optimisation nor all of its warnings.
CLANG_TIDY = ["clang-tidy", "--quiet", f"--config-file={CONFIG}",
              "--extra-arg=-Wno-ignored-optimization-argument",
              "--extra-arg=-Wno-unknown-warning-option"]
# A macro would change what the next file means, and the next file could hide an unused `using`.
REACHES_NEIGHBOURS = re.compile(r"^\s*(#\s*(define|undef)\b|using [\w:]+;)", re.MULTILINE)


@dataclass
class Batch:
    flags: tuple[str, ...]
    files: list[Path]


def flags_by_file(build: Path) -> dict[Path, tuple[str, ...]]:
    """CMake ends each command with `-o OBJECT -c SOURCE`."""
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    return {Path(entry["file"]).resolve(): tuple(shlex.split(entry["command"])[1:-4])
            for entry in entries}


def batches(build: Path, files: list[Path]) -> list[Batch]:
    """Largest first, so that no core is left with a long one at the end."""
    flags = flags_by_file(build)
    grouped: dict[tuple[Path, tuple[str, ...]], Batch] = {}
    for file in files:
        alone = file not in flags or REACHES_NEIGHBOURS.search(file.read_text(encoding="utf-8"))
        key = (file if alone else file.parent, flags.get(file, ()))
        grouped.setdefault(key, Batch(key[1], [])).files.append(file)
    return sorted(grouped.values(), key=lambda batch: -len(batch.files))


def suspects(build: Path, batch: Batch) -> list[Path]:
    """The files that clang-tidy objects to when joined; all of them if it names none."""
    owner_of_line: list[Path] = []
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".cpp", dir=build) as joined:
        for file in batch.files:
            text = file.read_text(encoding="utf-8") + "\n"
            joined.write(text)
            owner_of_line += [file] * text.count("\n")
        joined.flush()
        run = subprocess.run([*CLANG_TIDY, joined.name, "--", *batch.flags, "-ferror-limit=0"],
                             capture_output=True, text=True)
    if run.returncode == 0:
        return []
    lines = re.findall(rf"^{re.escape(joined.name)}:(\d+):\d+: error:", run.stdout, re.MULTILINE)
    return sorted({owner_of_line[int(line) - 1] for line in lines}) or batch.files


def uncleared(build: Path, batch: Batch) -> list[Path]:
    """The files that no clean joined run vouches for."""
    if len(batch.files) <= 1:
        return batch.files
    objected = suspects(build, batch)
    if not objected:
        return []
    # An error can keep clang-tidy from looking at the others, so they run again.
    others = [file for file in batch.files if file not in objected]
    return objected + uncleared(build, Batch(batch.flags, others))


def findings(build: Path, batch: Batch) -> list[str]:
    """What clang-tidy says of each file that fails alone."""
    runs = [subprocess.run([*CLANG_TIDY, "-p", build, file], capture_output=True, text=True)
            for file in uncleared(build, batch)]
    return [run.stdout + run.stderr for run in runs if run.returncode != 0]


def main(build: Path, files: list[Path]) -> int:
    status = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for found in pool.map(lambda batch: findings(build, batch), batches(build, files)):
            for text in found:
                print(text, end="", flush=True)
                status = 1
    return status


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), [Path(name).resolve() for name in sys.argv[2:]]))
