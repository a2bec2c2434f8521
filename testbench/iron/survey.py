#!/usr/bin/env python3
"""Runs every NPU design below some folders, and counts how they end."""
import argparse
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

NPU_DEVICE = re.compile(r"aie\.device\s*\(\s*(npu|ipu)", re.IGNORECASE)
VERDICTS = {0: "finish", 2: "refused", 3: "hang"}


def npu_designs(folders: list[Path]) -> list[Path]:
    files = sorted(file for folder in folders for file in folder.rglob("*.mlir"))
    return [file for file in files if NPU_DEVICE.search(file.read_text(errors="replace"))]


def outcome(design: Path, options: argparse.Namespace) -> tuple[str, str]:
    """The verdict, and for any but "finish" the line that says why."""
    command = [options.program, "run", str(design), "--trial-runs", "0"]
    overlay = options.overlays and options.overlays / f"{design.parent.name}.yaml"
    if overlay and overlay.exists():
        command += ["--with", str(overlay)]
    try:
        ended = subprocess.run(command, capture_output=True, text=True, timeout=options.seconds)
    except subprocess.TimeoutExpired:
        return "too slow", f"{design}: still running after {options.seconds} s"
    errors = [line for line in ended.stderr.splitlines() if "error: " in line]
    headline = ended.stdout.partition("\n")[0]
    verdict = VERDICTS.get(ended.returncode, f"status {ended.returncode}")
    return verdict, errors[0] if errors else f"{design}: {headline}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the aiestall to run")
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--overlays", type=Path,
                        help="a folder with NAME.yaml for the designs in each folder NAME")
    parser.add_argument("--seconds", type=float, default=120, help="the most for one design")
    options = parser.parse_args()
    designs = npu_designs(options.folders)
    if not designs:
        parser.error("these folders hold no .mlir file for an NPU")
    counts: Counter[str] = Counter({verdict: 0 for verdict in VERDICTS.values()})
    with ThreadPoolExecutor(2) as pool:
        for verdict, reason in pool.map(lambda design: outcome(design, options), designs):
            counts[verdict] += 1
            if verdict != "finish":
                print(f"{verdict}: {reason}")
    print(f"{len(designs)} designs: " + ", ".join(
        f"{count} {verdict} ({count / len(designs):.1%})" for verdict, count in counts.items()))
    return 0 if counts["finish"] + counts["refused"] == len(designs) else 1


if __name__ == "__main__":
    sys.exit(main())
