"""A row of the accuracy table, and the program that fills it in."""
import csv
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
Summary = dict[str, Any]


@dataclass
class Row:
    case: str
    source: str
    device: str
    published: float
    ours: float
    # What was chosen with this figure in view, if anything was.
    fitted: str = ""

    @property
    def error(self) -> float | None:
        """In percent. A miss of a published 0 has none."""
        if self.published == 0:
            return 0 if self.ours == 0 else None
        return 100 * (self.ours - self.published) / self.published


class Simulator:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder

    def call(self, arguments: list[str], settings: tuple[str, ...], text: str = "") -> Summary:
        options = [word for setting in settings
                   for word in ([setting] if setting.startswith("--") else ["--set", setting])]
        done = subprocess.run([self.program, *arguments, *options, "--format=json"], input=text,
                              capture_output=True, text=True, check=False, cwd=ROOT)
        if done.returncode not in (0, 3):
            raise RuntimeError(f"{arguments} {settings}: {done.stderr}")
        summary: Summary = json.loads(done.stdout)
        return summary

    def run(self, design: str, *settings: str) -> Summary:
        """Only the run itself, with no steady state."""
        return self.settle(design, *settings, "--trial-runs=0")

    def settle(self, design: str, *settings: str) -> Summary:
        """`design` is an example, a path from the root, or the name of a file in designs/."""
        own = Path(__file__).with_name("designs") / f"{design}.yaml"
        return self.call(["run", str(own) if own.exists() else design], settings)

    def record(self, design: str, *settings: str) -> Summary:
        """The same, and keeps the files for `table`."""
        return self.run(design, *settings, f"--out={self.folder}")

    def table(self, name: str, delimiter: str = ",") -> list[dict[str, str]]:
        with (self.folder / name).open() as file:
            return list(csv.DictReader(file, delimiter=delimiter))

    def replay(self, memory: str, trace: str, *settings: str) -> Summary:
        return self.call(["ddr", "-", "--memory", memory], settings, trace)


def conflict_cycles(summary: Summary) -> int:
    return sum(one["conflict_cycles"] for one in summary["conflicts"] + summary["dma_conflicts"])


def megabytes_a_second(summary: Summary, prefix: str = "") -> float:
    """Of the ports whose names start so, over the whole run."""
    moved = sum(io["bytes"] for name, io in summary["io"].items() if name.startswith(prefix))
    return float(1e6 * moved / summary["cycles"] / summary["cycle_ps"])
