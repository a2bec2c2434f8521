"""What the commands return. Every figure is the simulator's own, as its JSON has it."""
from __future__ import annotations

import html
import json
from collections.abc import Callable, Mapping
from typing import Any

Record = dict[str, Any]


def _flat(members: Mapping[str, Any], prefix: str = "") -> Record:
    record: Record = {}
    for key, value in members.items():
        if isinstance(value, dict):
            record.update(_flat(value, f"{prefix}{key}."))
        else:
            record[prefix + key] = value
    return record


def _figures(summary: Mapping[str, Any]) -> Record:
    return {key: value for key, value in summary.items() if not isinstance(value, (dict, list))}


def without_guesses(record: Record) -> Record:
    """The same with None for each time and rate, as they rest on a program that is not known."""
    timed = ("cycles", "cycles_per_call", "mb_per_s")
    return {key: None if key.endswith(timed) or key.startswith(("cycles.", "stall_")) else value
            for key, value in record.items()}


def _rests_on_a_guess(summary: Mapping[str, Any]) -> bool:
    return any(kernel["assumed"] and kernel["calls"] > 0 or kernel.get("certainty") == "unknown"
               for kernel in summary["kernels"].values())


def _known_figures(summary: Mapping[str, Any]) -> Record:
    figures = _figures(summary)
    if _rests_on_a_guess(summary):
        return without_guesses(figures)
    has_pace = summary["status"] == "finished"
    return figures if has_pace else {**figures, "iteration_cycles": None, "mb_per_s": None}


def _named(table: Mapping[str, Mapping[str, Any]]) -> list[Record]:
    return [{"name": name, **_flat(members)} for name, members in table.items()]


class Report:
    """What a command has found. Printed, it is the command's text.

    `summary` is the command's JSON. A table is a list of flat records, as `pandas.DataFrame`
    takes them.
    """

    def __init__(self, printed: tuple[str, str]) -> None:
        self.summary: Record = json.loads(printed[0])
        self.text = printed[1]

    def __repr__(self) -> str:
        return self.text.rstrip()


class Layout(Report):
    """What a run and a check have in common."""

    @property
    def buffers(self) -> list[Record]:
        """Each buffer, with its port, tile, address, bytes and banks."""
        return [{"port": port, **buffer}
                for port, buffers in self.summary["buffers"].items() for buffer in buffers]

    @property
    def findings(self) -> list[Record]:
        """The warnings and the broken constraints, each with its place and a hint."""
        return list(self.summary["findings"])


class Check(Layout):
    """What `check` has found, with no simulation."""

    @property
    def ok(self) -> bool:
        """Whether the placement is legal, and keeps to every constraint."""
        return bool(self.summary["ok"])


class Result(Layout):
    """One run. In Jupyter it shows its page."""

    def __init__(self, printed: tuple[str, str], make_page: Callable[[], str]) -> None:
        super().__init__(printed)
        self._make_page: Callable[[], str] | None = make_page

    def __getstate__(self) -> Record:
        # The design stays in its own process.
        return {**self.__dict__, "_make_page": None}

    @property
    def status(self) -> str:
        """`finished`, `deadlock` or `cycle_limit`. A hang is a result, and no exception."""
        return str(self.summary["status"])

    @property
    def cycles(self) -> int | None:
        """The length of the run that was asked for. None if a kernel's cycles are unknown."""
        cycles: int | None = _known_figures(self.summary)["cycles"]
        return cycles

    @property
    def iteration_cycles(self) -> float | None:
        """The period. None if the run has not finished, or if a kernel's cycles are unknown.

        `summary["steady_state"]` says how it was found. Where a program is assumed,
        `summary["iteration_cycles"]` is a lower bound.
        """
        period: float | None = _known_figures(self.summary)["iteration_cycles"]
        return period

    @property
    def mb_per_s(self) -> float | None:
        """The throughput, or None in the same cases."""
        rate: float | None = _known_figures(self.summary)["mb_per_s"]
        return rate

    @property
    def bottleneck(self) -> str:
        """The kernel, port or memory that sets the pace."""
        return str(self.summary["bottleneck"])

    @property
    def kernels(self) -> list[Record]:
        """Each kernel, with members such as `cycles_per_call` and `stall_cycles.memory`."""
        return self._table("kernels")

    @property
    def io(self) -> list[Record]:
        """Each port, with its bytes and its rate."""
        return self._table("io")

    @property
    def conflicts(self) -> list[Record]:
        """The bank conflicts, the costliest first. Those of assumed programs are left out."""
        return [one for one in self.summary["conflicts"] if not one.get("assumed")]

    @property
    def advice(self) -> list[Record]:
        """Each piece with its `text`, its gain, and in `set` what `with_settings` takes."""
        return [{"text": text, **remedy}
                for text, remedy in zip(self.summary["advice"], self.summary["remedies"])]

    def page(self) -> str:
        """The HTML of `report.html`. The design is run again, to record its stalls."""
        if self._make_page is None:
            raise RuntimeError("a Result that was pickled has no design to run again")
        return self._make_page()

    def _table(self, key: str) -> list[Record]:
        records = _named(self.summary[key])
        return list(map(without_guesses, records)) if _rests_on_a_guess(self.summary) else records

    def _repr_html_(self) -> str | None:
        if self._make_page is None:
            return None
        return (f'<iframe srcdoc="{html.escape(self.page())}" sandbox="allow-scripts" '
                'style="width: 100%; height: 720px; border: 0"></iframe>')


class Comparison(Report):
    """A design beside its variants."""

    @property
    def variants(self) -> list[Record]:
        """The design and then each variant, with its figures or the `reason` that it has none."""
        return [{"name": run["name"], "reason": run.get("reason"),
                 **(_known_figures(run["summary"]) if "kernels" in (run["summary"] or {}) else {})}
                for run in self.summary["runs"]]


class Fifos(Report):
    """The depths that end a hang, and those for full throughput."""

    @property
    def nets(self) -> list[Record]:
        """The `minimum` and the `full_throughput` depth at each `end` of each net."""
        return [{"name": name, "end": end, "minimum": depth,
                 "full_throughput": net["full_throughput_by_receiver"][end]}
                for name, net in self.summary["nets"].items()
                for end, depth in net["minimum_by_receiver"].items()]
