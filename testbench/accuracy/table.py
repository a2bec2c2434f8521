#!/usr/bin/env python3
"""Reruns every published case that aiestall can express, and updates docs/accuracy.md."""
import argparse
import difflib
import math
import re
import statistics
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import boards
import cores
import dram
import transfers
import vendor
import vitis_builds
from compiled import Builds
from rows import ROOT, Row, Simulator

PAGE = ROOT / "docs" / "accuracy.md"
ONE_RULE = "a core against itself"
SIMULATED = "a controller, beside DRAMsim3"
WHOLE = ("graphs", "graphs that use DDR")
NPU_POLICY = "weighted"
POLICIES = ("round_robin", "core_priority", NPU_POLICY)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def error_of(row: Row) -> str:
    if row.error is None:
        return "a miss"
    return "0" if abs(row.error) < 0.05 else f"{row.error:+.1f} %"


def table(heading: list[str], lines: Iterable[list[str]]) -> str:
    rule = "|" + "---|" * len(heading) + "\n"
    first, *rest = [f"| {' | '.join(cells)} |\n" for cells in (heading, *lines)]
    return first + rule + "".join(rest)


def plain_table(rows: list[Row]) -> str:
    return table(["Case", "Source", "Device", "Published", "Ours", "Error", "Fitted"],
                 ([row.case, row.source, f"`{row.device}`", figure(row.published), figure(row.ours),
                   error_of(row), row.fitted or "no"] for row in rows))


def policy_table(by_policy: dict[str, list[Row]]) -> str:
    return table(["Case", "Published", *(f"`{policy}`" for policy in by_policy)],
                 ([rows[0].case, figure(rows[0].published),
                   *(f"{figure(row.ours)} ({error_of(row)})" for row in rows)]
                  for rows in zip(*by_policy.values())))


def median_error(rows: list[Row]) -> str:
    errors = [math.inf if row.error is None else abs(row.error) for row in rows]
    return f"{statistics.median(errors):.1f} %"


def summary_line(name: str, rows: list[Row]) -> list[str]:
    """Of the cases that nothing was fitted to."""
    unfitted = [row for row in rows if not row.fitted]
    errors = [math.inf if row.error is None else abs(row.error) for row in unfitted]
    return [name, str(len(unfitted)), str(sum(error <= 2 for error in errors)),
            median_error(unfitted), f"{max(errors):.1f} %"]


def summary_table(groups: dict[str, list[Row]]) -> str:
    return table(["Cases that nothing was fitted to", "Count", "Within 2 %", "Median error",
                  "Worst"], (summary_line(name, rows) for name, rows in groups.items()))


def medians(groups: dict[str, list[Row]]) -> dict[str, str]:
    whole = {name: groups[name] for name in WHOLE}
    whole["**all whole designs**"] = [row for name in WHOLE for row in groups[name]]
    parts = {name: rows for name, rows in groups.items() if name not in (*WHOLE, SIMULATED)}
    # Those rows are all one rule, so its worst one stands for it.
    parts[ONE_RULE] = [max(parts[ONE_RULE], key=lambda row: abs(row.error or 0))]
    return {"whole designs in short": summary_table(whole),
            "parts in short": summary_table(parts),
            "DRAMsim3 in short": summary_table({SIMULATED: groups[SIMULATED]})}


def tables(simulator: Simulator) -> dict[str, str]:
    """By the name in the comment that each follows in the page."""
    by_policy = {policy: list(cores.against_dma(simulator, policy)) for policy in POLICIES}
    groups = {
        ONE_RULE: list(cores.against_itself(simulator)),
        "DMA and streams": list(transfers.rows(simulator)),
        WHOLE[0]: list(vendor.rows(simulator)),
        WHOLE[1]: list(boards.gmio_designs(simulator)),
        SIMULATED: list(dram.against_dramsim3(simulator)),
        "a controller, beside AMD's figures": list(dram.against_pg313(simulator)),
        "shim transfers": list(boards.shim_transfers(simulator)),
        "other masters": list(boards.masters(simulator)),
    }
    stalls = {policy: [row for row in rows if row.case.endswith("stalls") and row.published > 0]
              for policy, rows in by_policy.items()}
    return {
        **{name: plain_table(rows) for name, rows in groups.items()},
        "a core against a DMA": policy_table(by_policy),
        "policies": table(["`arbitration`", "Median error of the core's stalls"],
                          ([f"`{policy}`", median_error(rows)] for policy, rows in stalls.items())),
        **medians(groups),
    }


def tables_of_builds(builds: Builds) -> dict[str, str]:
    return {
        "compiled kernels": plain_table(list(builds.measured_kernels())),
        "compiled designs": policy_table({policy: list(builds.whole_designs(policy))
                                          for policy in POLICIES}),
        "interpreted kernels": table(["Function", "Its cycles", "Ours", "Its pairs", "Ours"],
                                     builds.interpreted_kernels()),
        "decoder": table(["Code", "Files", "Bundles", "Wrong or unknown"], builds.decoded()),
        "vitis builds": plain_table(list(vitis_builds.rows(builds.simulator, builds.folder))),
    }


def refreshed(page: str, simulator: Simulator, folder: Path | None) -> str:
    of_builds = tables_of_builds(Builds(simulator, folder.resolve())) if folder else {}
    for name, text in (tables(simulator) | of_builds).items():
        page, found = re.subn(rf"(<!-- {re.escape(name)} -->\n\n)(\|.*\n)*", rf"\g<1>{text}", page)
        if found != 1:
            sys.exit(f"{PAGE}: error: it needs one comment <!-- {name} -->, and a blank line")
    return page


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("builds", type=Path, nargs="?",
                        help="the folder of public builds; without it, their tables stay")
    parser.add_argument("--check", action="store_true", help="only fail if the page is stale")
    arguments = parser.parse_args()
    before = PAGE.read_text()
    with tempfile.TemporaryDirectory() as scratch:
        after = refreshed(before, Simulator(arguments.program.resolve(), Path(scratch)),
                          arguments.builds)
    if not arguments.check:
        PAGE.write_text(after)
    elif after != before:
        sys.stdout.writelines(difflib.unified_diff(before.splitlines(True), after.splitlines(True)))
        sys.exit("docs/accuracy.md is stale; scripts/accuracy rewrites it")
