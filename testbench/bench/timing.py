"""What all the benchmarks use to time a process and to report a figure."""
import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

TEXTBOOK_TILES = 400
TEXTBOOK_CYCLES = 20000
# The run alone, with no steady state and no gains.
PLAIN = "--trial-runs=0"


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str

    def tile_cycles_per_second(self) -> float:
        summary = json.loads(self.output)
        cores = {tuple(kernel["tile"]) for kernel in summary["kernels"].values()}
        return len(cores) * int(summary["cycles"]) / self.seconds


def timed(*command: object, status: int = 0, on_all_cores: bool = False) -> Run:
    pinned = [] if on_all_cores else ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
    # A child of Python would inherit Python's own peak memory, so GNU time reports it.
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "--format=%M", *pinned, *map(str, command)],
                          check=False, capture_output=True, text=True)
    if done.returncode != status:
        sys.exit(done.stderr)
    return Run(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024, done.stdout)


def report(what: str, figure: str, target: str = "", holds: bool = True) -> bool:
    verdict = f"{target}: {'met' if holds else 'MISSED'}" if target else ""
    print(f"{what:<40}{figure:>26}   {verdict}".rstrip(), flush=True)
    return holds


def write_design(name: str, folder: str) -> Path:
    path = Path(folder) / f"{name}.json"
    generator = Path(__file__).with_name("busy_array.py")
    path.write_bytes(subprocess.check_output([sys.executable, generator, name]))
    return path


def textbook_rate(build: Path) -> float:
    """In tile-cycles a second."""
    seconds = timed(build / "textbook", TEXTBOOK_TILES, TEXTBOOK_CYCLES).seconds
    return TEXTBOOK_TILES * TEXTBOOK_CYCLES / seconds


def time_ratio(rounds: int, one: list[object], other: list[object]) -> float:
    """The two take turns, so that a change in the machine's load hits both."""
    return statistics.median(timed(*one).seconds / timed(*other).seconds for _ in range(rounds))
