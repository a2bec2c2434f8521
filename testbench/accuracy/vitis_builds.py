"""Work folders with aiesimulator's output, from the public builds that docs/accuracy.md names."""
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from rows import Row, Simulator

SVD = "HeteroSVD/FPGA_test/128"
TRANSPOSE = "new/n2n_test/n2n"
RULE = "`conflict_holds_next_bundle`"
BRANCHES = "its branches follow the profile"


def profile_of(file: Path) -> dict[int, tuple[int, int]]:
    """By PC: how often the bundle ran, and its cycles."""
    tags = ("address", "execute_count", "cycle_count")
    rows = ([int(element.findtext(tag, "")) for tag in tags]
            for element in ElementTree.parse(file).iterfind(".//*[execute_count]"))
    return {pc: (runs, cycles) for pc, runs, cycles in rows}


def beat_times(file: Path) -> list[int]:
    return [int(time) for time in re.findall(r"^T (\d+) ps", file.read_text(), re.M)]


def svd(simulator: Simulator, build: Path) -> Iterator[Row]:
    def row(case: str, theirs: float, ours: float, fitted: str = "") -> Row:
        return Row(f"SVD: {case}", "HeteroSVD", "vck190", theirs, ours, fitted)

    summary = simulator.record(str(build))
    kernels = [kernel for kernel in summary["kernels"].values() if "profiled" in kernel]
    stalls: Counter[tuple[str, int]] = Counter()
    for stall in simulator.table("memory_stalls.csv"):
        cycles = int(stall["Duration (ps)"]) // int(summary["cycle_ps"])
        stalls[stall["Stalled Tile"], int(stall["PC"])] += cycles
    same_counts = same_stalls = 0
    for kernel in kernels:
        column, line = kernel["tile"]
        core = f"{column}_{line}"
        theirs = profile_of(build / f"aiesimulator_output/profile_instr_{core}.xml")
        listing = str(build / f"Work/aie/{core}/Release/{core}.lst")
        whole = simulator.call(["kernel", listing, "main"], ())["listing"]
        same_counts += all(theirs[bundle["pc"]][0] == bundle["runs"] for bundle in whole)
        own = next(function for function in simulator.call(["kernel", listing], ("--verbose",))
                   ["functions"] if function["name"] == kernel["function"])
        same_stalls += all(theirs[pc][1] - theirs[pc][0] == stalls[f"Tile [{column},{line}]", pc]
                           for pc in (bundle["pc"] for bundle in own["listing"]))
    yield row("cores with the right count at every PC", len(kernels), same_counts, BRANCHES)
    yield row("cores with the right stalls at every PC", len(kernels), same_stalls, RULE)

    def all_stalls(*settings: str) -> int:
        return sum(kernel["stall_cycles"]["memory"]
                   for kernel in simulator.run(str(build), *settings)["kernels"].values())

    theirs_in_all = sum(one["profiled"]["cycles"] - one["profiled"]["bundles"] for one in kernels)
    yield row("stall cycles of all kernels", theirs_in_all, all_stalls(), RULE)
    yield row("the same with that rule off", theirs_in_all,
              all_stalls("hardware.conflict_holds_next_bundle=false"))
    times = beat_times(build / "aiesimulator_output/aie/data/1_sweep_out_0.txt")
    port = summary["io"]["1_sweep_out_0"]
    yield row("ps from an output's first beat to its last", times[-1] - times[0],
              port["last_ps"] - port["first_ps"])


def transpose(simulator: Simulator, build: Path) -> Iterator[Row]:
    def row(case: str, theirs: float, ours: float) -> Row:
        return Row(f"N2N: {case}", "new", "vck190", theirs, ours)

    summary = simulator.run(str(build))
    for name, kernel in summary["kernels"].items():
        yield row(f"cycles of `{name}`", kernel["profiled"]["cycles"], kernel["cycles_per_call"])
    times = beat_times(next((build / "aiesimulator_output/data").iterdir()))
    yield row("ps to the first beat out", times[0], summary["io"]["DataOut"]["first_ps"])
    yield row("ps to the iteration's last beat", times[-1], summary["io"]["DataOut"]["last_ps"])


def rows(simulator: Simulator, folder: Path) -> Iterator[Row]:
    yield from svd(simulator, folder / SVD)
    yield from transpose(simulator, folder / TRANSPOSE)
