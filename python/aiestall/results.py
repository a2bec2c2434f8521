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
        self._make_page = make_page

    @property
    def status(self) -> str:
        """`finished`, `deadlock` or `cycle_limit`. A hang is a result, and no exception."""
        return str(self.summary["status"])

    @property
    def cycles(self) -> int:
        """The length of the run that was asked for."""
        return int(self.summary["cycles"])

    @property
    def iteration_cycles(self) -> float | None:
        """The period. None if the run has not finished, or if a kernel's cycles are unknown.

        `summary["steady_state"]` says how it was found. Where a program is assumed,
        `summary["iteration_cycles"]` is a lower bound.
        """
        return float(self.summary["iteration_cycles"]) if self._is_known() else None

    @property
    def mb_per_s(self) -> float | None:
        """The throughput, or None in the same cases."""
        return float(self.summary["mb_per_s"]) if self._is_known() else None

    @property
    def bottleneck(self) -> str:
        """The kernel, port or memory that sets the pace."""
        return str(self.summary["bottleneck"])

    @property
    def kernels(self) -> list[Record]:
        """Each kernel, with members such as `cycles_per_call` and `stall_cycles.memory`."""
        return _named(self.summary["kernels"])

    @property
    def io(self) -> list[Record]:
        """Each port, with its bytes and its rate."""
        return _named(self.summary["io"])

    @property
    def conflicts(self) -> list[Record]:
        """The bank conflicts, the costliest first."""
        return list(self.summary["conflicts"])

    @property
    def advice(self) -> list[Record]:
        """Each piece with its `text`, its gain, and in `set` what `with_settings` takes."""
        return [{"text": text, **remedy}
                for text, remedy in zip(self.summary["advice"], self.summary["remedies"])]

    def page(self) -> str:
        """The HTML of `report.html`. The design is run again, to record its stalls."""
        return self._make_page()

    def _is_known(self) -> bool:
        return self.status == "finished" and self.summary["period_is"] == "simulated"

    def _repr_html_(self) -> str:
        return (f'<iframe srcdoc="{html.escape(self.page())}" sandbox="allow-scripts" '
                'style="width: 100%; height: 720px; border: 0"></iframe>')


class Comparison(Report):
    """A design beside its variants."""

    @property
    def variants(self) -> list[Record]:
        """The design and then each variant, with its figures or the `reason` that it has none."""
        return [{**_figures(run), **_figures(run["summary"] or {})} for run in self.summary["runs"]]


class Fifos(Report):
    """The depths that end a hang, and those for full throughput."""

    @property
    def nets(self) -> list[Record]:
        """Each net that needs a depth."""
        return _named(self.summary["nets"])
