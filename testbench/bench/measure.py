#!/usr/bin/env python3
"""Times whole processes: aiestall with every cycle simulated, and the textbook model."""
import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

TEXTBOOK_TILES = 400
TEXTBOOK_CYCLES = 20000
LEAST_RATIO = 7
MOST_MEGABYTES = 200
MOST_MILLISECONDS = 50


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str

    def tile_cycles_per_second(self) -> float:
        summary = json.loads(self.output)
        cores = {tuple(kernel["tile"]) for kernel in summary["kernels"].values()}
        return len(cores) * int(summary["cycles"]) / self.seconds


def timed(*command: object) -> Run:
    # A child of Python would inherit Python's own peak memory, so GNU time reports it.
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "--format=%M", *map(str, command)],
                          check=True, capture_output=True, text=True)
    return Run(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024, done.stdout)


def report(what: str, figure: str, target: str = "", holds: bool = True) -> bool:
    verdict = f"{target}: {'met' if holds else 'MISSED'}" if target else ""
    print(f"{what:<36}{figure:>24}   {verdict}".rstrip(), flush=True)
    return holds


def write_design(name: str, folder: str) -> Path:
    path = Path(folder) / f"{name}.json"
    generator = Path(__file__).with_name("busy_array.py")
    path.write_bytes(subprocess.check_output([sys.executable, generator, name]))
    return path


def measure_ddr(build: Path, rounds: int, folder: str) -> bool:
    chance = random.Random(1)
    traces = [("linear", 1.5, (64 * index for index in range(2_000_000))),
              ("random", 0.5, (64 * chance.getrandbits(27) for _ in range(1_000_000)))]
    verdicts = []
    for name, least, addresses in traces:
        path = Path(folder) / f"{name}.trace"
        path.write_text("".join(f"{address:#x} R\n" for address in addresses))
        runs = [timed(build / "aiestall", "ddr", path, "--format", "json") for _ in range(rounds)]
        seconds = statistics.median(run.seconds for run in runs)
        rate = json.loads(runs[0].output)["requests"] / seconds / 1e6
        verdicts.append(report(f"ddr, {name} reads", f"{rate:.1f} M requests/s",
                               f"{least} or more", rate >= least))
    return all(verdicts)


def measure_check(build: Path, rounds: int, folder: str) -> bool:
    def seconds(kernels: int) -> float:
        path = Path(folder) / "compiler_report.json"
        generator = Path(__file__).with_name("vitis_build.py")
        path.write_bytes(subprocess.check_output([sys.executable, generator, str(kernels)]))
        return statistics.median(timed(build / "aiestall", "check", path).seconds
                                 for _ in range(rounds))

    tenth, whole = seconds(40), seconds(400)
    return all([
        report("check, a build of 400 kernels", f"{whole:.2f} s", "under 1", whole < 1),
        report("the same against 40 kernels", f"{whole / tenth:.1f} times", "12 or less",
               whole <= 12 * tenth),
    ])


def measure_what_if(build: Path, rounds: int, folder: str) -> bool:
    program = build / "aiestall"
    one = statistics.median(timed(program, "place", "gemm").seconds for _ in range(rounds))
    array = timed(program, "place", "gemm_array", "--out", folder).seconds
    rate = 2000 / timed(program, "sweep", "vector_add", "--jobs", 1, "--vary",
                        "hardware.mhz=501..2500").seconds
    return all([
        report("place gemm", f"{one:.2f} s", "under 1", one < 1),
        report("place gemm_array, 288 cores", f"{array:.0f} s", "under 60", array < 60),
        report("sweep vector_add, one worker", f"{rate:.0f} points/s", "200 or more", rate >= 200),
    ])


def measure(build: Path, rounds: int, folder: str) -> bool:
    def simulate(design: object, *options: str) -> Run:
        return timed(build / "aiestall", "run", design, "--no-skip", "--format", "json", *options)

    def speed(rates: list[float]) -> str:
        return f"{statistics.median(rates) / 1e6:.1f} M tile-cycles/s"

    cores = write_design("cores", folder)
    fed = write_design("fed", folder)
    baseline, runs, fed_runs = [], [], []
    for _ in range(rounds):  # In turn, so that a change in the machine's load hits all alike.
        seconds = timed(build / "textbook", TEXTBOOK_TILES, TEXTBOOK_CYCLES).seconds
        baseline.append(TEXTBOOK_TILES * TEXTBOOK_CYCLES / seconds)
        runs.append(simulate(cores))
        fed_runs.append(simulate(fed))
    rates = [run.tile_cycles_per_second() for run in runs]
    ratio = statistics.median(ours / theirs for ours, theirs in zip(rates, baseline))
    memory = max(run.megabytes for run in runs)
    long_memory = simulate(cores, "--set", "iterations=100").megabytes
    answer = 1000 * statistics.median(simulate("vector_add").seconds for _ in range(20))
    return all([
        report("textbook, 400 tiles", speed(baseline)),
        report("cores", speed(rates)),
        report("fed", speed([run.tile_cycles_per_second() for run in fed_runs])),
        report("cores against textbook", f"{ratio:.1f} times", f"{LEAST_RATIO} or more",
               ratio >= LEAST_RATIO),
        report("cores, peak memory", f"{memory:.1f} MB", f"under {MOST_MEGABYTES}",
               memory < MOST_MEGABYTES),
        report("the same, ten times the iterations", f"{long_memory:.1f} MB", "no more",
               long_memory <= 1.05 * memory),
        report("vector_add, start to exit", f"{answer:.1f} ms", f"under {MOST_MILLISECONDS}",
               answer < MOST_MILLISECONDS),
    ])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        met = [part(arguments.build.resolve(), arguments.rounds, scratch)
               for part in (measure, measure_ddr, measure_check, measure_what_if)]
    sys.exit(0 if all(met) else 1)
