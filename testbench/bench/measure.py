#!/usr/bin/env python3
"""Times whole processes: aiestall, and the textbook model beside it."""
import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from compiled_code import write_scalar_design
from open_array import pipelines
from oversized import oversized_inputs
from real_designs import measure_drops, measure_jobs, measure_real, measure_scaling
from timing import PLAIN, Run, report, textbook_rate, timed, write_design

# In the folder of public builds that docs/accuracy.md describes.
SIXTEEN_CORES = ("mlir-aie/programming_examples/basic/matrix_multiplication/whole_array/build/"
                 "aie_1280x1280x32_32x32x8_4c.mlir.prj")
VITIS_CORES = "HeteroSVD/FPGA_test/128"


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


def measure_code(build: Path, rounds: int, folder: str) -> bool:
    def load(design: Path) -> Run:
        runs = [timed(build / "aiestall", "run", design, "--max-cycles", 1, status=4)
                for _ in range(rounds)]
        return sorted(runs, key=lambda run: run.seconds)[rounds // 2]

    one, many = (load(write_scalar_design(Path(folder), cores)) for cores in (1, 16))
    verdicts = [
        report("loading a call of 3 million cycles", f"{one.seconds:.2f} s, {one.megabytes:.0f} MB",
               "under 1 and 100", one.seconds < 1 and one.megabytes < 100),
        report("the same from 16 files, on 16 cores", f"{many.seconds / one.seconds:.1f} times",
               "1.5 or less", many.seconds <= 1.5 * one.seconds),
    ]
    if "BUILDS" not in os.environ:
        return report("public builds", "skipped: BUILDS is not set") and all(verdicts)
    seconds = load(Path(os.environ["BUILDS"]) / SIXTEEN_CORES).seconds
    runs = [timed(build / "aiestall", "run", Path(os.environ["BUILDS"]) / VITIS_CORES)
            for _ in range(rounds)]
    work = sorted(runs, key=lambda run: run.seconds)[rounds // 2]
    return all([
        *verdicts,
        report("loading a build of 16 cores", f"{seconds:.2f} s", "under 1", seconds < 1),
        report("running a Work folder of 128 cores",
               f"{work.seconds:.2f} s, {work.megabytes:.0f} MB", "under 3 and 300",
               work.seconds < 3 and work.megabytes < 300),
    ])


def measure_what_if(build: Path, rounds: int, folder: str) -> bool:
    program = build / "aiestall"
    one = statistics.median(timed(program, "place", "gemm", on_all_cores=True).seconds
                            for _ in range(rounds))
    array = timed(program, "place", "gemm_array", "--out", folder, on_all_cores=True).seconds
    unplaced = Path(folder) / "unplaced.yaml"
    unplaced.write_text(pipelines(50, 8))
    full = timed(program, "place", unplaced, "--out", Path(folder) / "unplaced",
                 on_all_cores=True).seconds
    sweep = [program, "sweep", "vector_add", "--jobs", 1, "--vary", "hardware.mhz=501..2500"]
    rate, settled = 2000 / timed(*sweep, PLAIN).seconds, 2000 / timed(*sweep).seconds
    return all([
        report("place gemm", f"{one:.2f} s", "under 1", one < 1),
        report("place gemm_array, 288 cores", f"{array:.1f} s", "5 or less", array <= 5),
        report("place a full VCK190 with no tile given", f"{full:.1f} s", "30 or less", full <= 30),
        report("sweep vector_add, plain runs", f"{rate:.0f} points/s", "200 or more", rate >= 200),
        report("the same with the steady state", f"{settled:.0f} points/s", "a quarter of that",
               4 * settled >= rate),
    ])


def measure_speed(build: Path, rounds: int, folder: str) -> bool:
    cores, fed = write_design("cores", folder), write_design("fed", folder)
    tenth = write_design("tenth", folder)
    example = Path(__file__).resolve().parents[1] / "cases" / "vector_add.yaml"
    works: dict[str, list[object]] = {
        "cores": [cores, PLAIN, "--no-skip"],
        "fed": [fed, PLAIN, "--no-skip"],
        "fed, skipping": [fed, PLAIN, "--set", "iterations=2000"],
        "tenth": [tenth, PLAIN, "--no-skip"],
        "one iteration": [cores, PLAIN, "--no-skip", "--set", "iterations=1"],
        "out": [cores, PLAIN, "--out", Path(folder) / "cores"],
        "thousand": [example, "--set", "iterations=1000"],
        "million": [example, "--set", "iterations=1000000"],
        "answer": ["vector_add"],
    }
    baseline = []
    runs: dict[str, list[Run]] = {name: [] for name in works}
    for _ in range(rounds):  # In turn, so that a change in the machine's load hits all alike.
        baseline.append(textbook_rate(build))
        for name, arguments in works.items():
            runs[name].append(timed(build / "aiestall", "run", *arguments, "--format", "json"))

    def against_textbook(name: str, least: int) -> bool:
        rates = [run.tile_cycles_per_second() for run in runs[name]]
        ratio = statistics.median(ours / theirs for ours, theirs in zip(rates, baseline))
        return report(name, f"{statistics.median(rates) / 1e6:.1f} M/s, {ratio:.1f} times",
                      f"{least} or more", ratio >= least)

    def slower(what: str, name: str, base: str, most: int) -> bool:
        ratio = statistics.median(one.seconds / other.seconds
                                  for one, other in zip(runs[name], runs[base]))
        return report(what, f"{ratio:.1f} times the time", f"{most} or less", ratio <= most)

    memory = {name: max(run.megabytes for run in runs[name]) for name in runs}
    answer = 1000 * statistics.median(run.seconds for run in runs["answer"])
    return all([
        report("textbook, tile-cycles", f"{statistics.median(baseline) / 1e6:.1f} M/s"),
        against_textbook("cores", 20),
        against_textbook("fed", 15),
        against_textbook("fed, skipping", 100),
        slower("a million iterations, not a thousand", "million", "thousand", 3),
        slower("ten times the tiles", "cores", "tenth", 12),
        slower("ten times the iterations", "cores", "one iteration", 12),
        report("memory: a tenth of the tiles, all",
               f"{memory['tenth']:.1f}, {memory['cores']:.1f} MB"),
        report("memory: a tenth of the iterations", f"{memory['one iteration']:.1f} MB", "as much",
               memory["cores"] <= 1.05 * memory["one iteration"]),
        slower("cores with --out", "out", "cores", 3),
        report("its memory", f"{memory['out']:.0f} MB", "under 500", memory["out"] < 500),
        report("vector_add, start to exit", f"{answer:.1f} ms", "under 50", answer < 50),
    ])


def measure_trials(build: Path, rounds: int, folder: str) -> bool:
    fed = write_design("fed", folder)
    works: dict[str, list[object]] = {
        "cores": [write_design("cores", folder)],
        "fed": [fed],
        "fed, 2000 iterations": [fed, "--set", "iterations=2000"],
        "gemm_array": ["gemm_array"],
    }
    if "BUILDS" in os.environ:
        works["a Work folder"] = [Path(os.environ["BUILDS"]) / VITIS_CORES]

    def extra_runs(arguments: list[object]) -> float:
        run = [build / "aiestall", "run", *arguments]
        return timed(*run).seconds / timed(*run, PLAIN).seconds - 1

    extras = {name: statistics.median(extra_runs(arguments) for _ in range(rounds))
              for name, arguments in works.items()}
    return all([report(f"steady state and gains, {name}", f"{extra:.1f} plain runs", "3 or less",
                       extra <= 3) for name, extra in extras.items()])


def measure_page(build: Path, rounds: int, folder: str) -> bool:
    page = Path(folder) / "cores" / "report.html"
    timed(build / "aiestall", "run", write_design("cores", folder), "--out", page.parent)
    script = Path(__file__).resolve().parents[2] / "web" / "test" / "measure.js"
    visits = [json.loads(timed("node", script, page, on_all_cores=True).output)
              for _ in range(rounds)]
    opens, frame = (statistics.median(visit[key] for visit in visits)
                    for key in ("openMs", "frameMs"))
    size = page.stat().st_size / 1e6
    return all([
        report("a page of a million stalls", f"{size:.1f} MB", "under 20", size < 20),
        report("it opens in", f"{opens / 1000:.2f} s", "under 3", opens < 3000),
        report("its table scrolls at", f"{1000 / frame:.0f} frames/s", "30 or more",
               frame <= 1000 / 30),
    ])


def measure_refusals(build: Path, _rounds: int, folder: str) -> bool:
    seconds, name = max((timed(build / "aiestall", *arguments, status=2).seconds, name)
                        for name, arguments, _ in oversized_inputs(Path(folder)))
    return report(f"the slowest refusal: {name}", f"{seconds:.2f} s", "under 1", seconds < 1)


PARTS = {"real": measure_real, "drops": measure_drops, "jobs": measure_jobs,
         "scaling": measure_scaling, "speed": measure_speed, "page": measure_page,
         "refusals": measure_refusals, "ddr": measure_ddr, "check": measure_check,
         "what-if": measure_what_if, "code": measure_code, "trials": measure_trials}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", choices=PARTS, action="append")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        met = [PARTS[name](arguments.build.resolve(), arguments.rounds, scratch)
               for name in arguments.only or PARTS]
    sys.exit(0 if all(met) else 1)
