"""Opens designs, and does with them what the commands do."""
from __future__ import annotations

import csv
import io
import json
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Union

from . import _native
from .results import Check, Comparison, Fifos, Record, Report, Result

Path = Union[str, "os.PathLike[str]"]
Paths = Union[Path, Iterable[Path]]
Settings = Union[Mapping[str, Any], Iterable[str]]

_MOST_CYCLES = 10**10
_RECORDS_IN_A_PAGE = 100_000


def _as_json(value: Any, indent: int | None = None) -> str:
    # NumPy's numbers and arrays have `tolist`.
    def plain(other: Any) -> Any:
        return other.tolist() if hasattr(other, "tolist") else os.fspath(other)

    return json.dumps(value, default=plain, indent=indent, ensure_ascii=False, allow_nan=False)


def _paths(paths: Paths) -> list[str]:
    return [os.fspath(one) for one in ([paths] if isinstance(paths, (str, os.PathLike)) else paths)]


def _settings(settings: Settings) -> list[str]:
    if isinstance(settings, Mapping):
        return [f"{path}={_as_json(value)}" for path, value in settings.items()]
    return [settings] if isinstance(settings, str) else list(settings)


def _options(max_cycles: int, trial_runs: int, jobs: int, skip: bool) -> _native.Options:
    if max_cycles < 1 or trial_runs < 0 or jobs < 0:
        raise ValueError("max_cycles must be at least 1, and trial_runs and jobs at least 0")
    return _native.Options(int(max_cycles), trial_runs, jobs, skip)


def _number_or_text(cell: str) -> Any:
    try:
        return json.loads(cell) if cell else None
    except ValueError:
        return cell


class Design:
    """A design with its overlays and settings. It never changes; any thread may use it.

    The methods that simulate take `max_cycles`, `trial_runs` and `jobs` as the commands take
    `--max-cycles`, `--trial-runs` and `--jobs`; `jobs=0` uses every processor.
    """

    def __init__(self, project: _native.Project) -> None:
        self._project = project

    def with_settings(self, settings: Settings) -> Design:
        """The same design with `{"iterations": 100}`, or with texts such as `--set` takes."""
        return Design(self._project.changed([], _settings(settings)))

    def with_overlays(self, overlays: Paths) -> Design:
        """The same design with more files such as `--with` takes."""
        return Design(self._project.changed(_paths(overlays), []))

    def run(self, *, out: Path = "", force: bool = False, max_cycles: int = _MOST_CYCLES,
            trial_runs: int = 3, jobs: int = 0, skip: bool = True) -> Result:
        """Simulates it. With `out`, it also writes the page and the tables to that folder."""
        def options() -> _native.Options:
            return _options(max_cycles, trial_runs, jobs, skip)

        return Result(self._project.run(options(), os.fspath(out), force),
                      lambda: self._project.page(options(), _RECORDS_IN_A_PAGE))

    def check(self, *, strict: bool = False) -> Check:
        """Holds its placement against its constraints, and predicts its conflicts."""
        return Check(self._project.check(strict))

    def compare(self, variants: Mapping[str, Design | Settings], *,
                max_cycles: int = _MOST_CYCLES, trial_runs: int = 3, jobs: int = 0) -> Comparison:
        """Simulates it, and under each name another design, or this one with other settings."""
        others = [(name, (one if isinstance(one, Design) else self.with_settings(one))._project)
                  for name, one in variants.items()]
        options = _options(max_cycles, trial_runs, jobs, True)
        return Comparison(self._project.compare(others, options))

    def place(self, *, keep: Iterable[str] = (), move_kernels: bool = False, pin: bool = False,
              seed: int = 1, budget: int = 0, out: Path = "", force: bool = False,
              max_cycles: int = _MOST_CYCLES, trial_runs: int = 3, jobs: int = 0) -> Placement:
        """Searches for a better placement. With `out`, it writes the constraints there."""
        def options() -> _native.Options:
            return _options(max_cycles, trial_runs, jobs, True)

        found, before, after, placed = self._project.place(
            options(), [keep] if isinstance(keep, str) else list(keep), move_kernels, pin, seed,
            budget, os.fspath(out), force)
        return Placement(
            found, Design(placed),
            Result(before, lambda: self._project.page(options(), _RECORDS_IN_A_PAGE)),
            Result(after, lambda: placed.page(options(), _RECORDS_IN_A_PAGE)))

    def fifos(self, *, max_cycles: int = _MOST_CYCLES, trial_runs: int = 3, jobs: int = 0) -> Fifos:
        """Finds the FIFO depths that end a hang, and those for full throughput."""
        return Fifos(self._project.fifos(_options(max_cycles, trial_runs, jobs, True)))

    def sweep(self, vary: Mapping[str, Iterable[Any]], *, max_cycles: int = _MOST_CYCLES,
              trial_runs: int = 3, jobs: int = 0) -> list[Record]:
        """Simulates every combination, as in `{"params.n": [256, 512]}`; a record for each."""
        axes = [f"{path}={values if isinstance(values, str) else ','.join(map(_as_json, values))}"
                for path, values in vary.items()]
        rows = self._project.sweep(axes, _options(max_cycles, trial_runs, jobs, True))
        return [{key: _number_or_text(cell) for key, cell in row.items()}
                for row in csv.DictReader(io.StringIO(rows))]


class Placement(Report):
    """What `place` has found: the `design` with it, and the runs `before` and `after`."""

    def __init__(self, printed: tuple[str, str], design: Design, before: Result,
                 after: Result) -> None:
        super().__init__(printed)
        self.design = design
        self.before = before
        self.after = after


def open(design: Path | Mapping[str, Any] | object, *, overlays: Paths = (),
         settings: Settings = (), constraints: Paths = (), code: Paths = (),
         case: int = 0) -> Design:
    """Opens a design, or raises InputError.

    `design` is a file, the folder of a build or the name of a bundled example; a dict with the
    keys of a design file; or MLIR, as text or as the module that IRON has made. Paths inside a
    dict or a text are relative to the working directory. The other arguments are `--with`,
    `--set`, `--constraints`, `--code` and `--case`.
    """
    text = None
    if isinstance(design, Mapping):
        name, text = "<dict>", _as_json(dict(design), indent=1)
    elif isinstance(design, os.PathLike):
        name = os.fspath(design)
    elif "aie.device" in str(design) or "\n" in str(design):
        name, text = "<text>.mlir", str(design)
    elif isinstance(design, str):
        name = design
    else:
        raise TypeError(f"a {type(design).__name__} is no path, no dict and no MLIR module")
    return Design(_native.open(name, text, _paths(overlays), _settings(settings),
                               _paths(constraints), _paths(code), case))


def kernel(file: Path, symbol: str = "", *, arguments: Mapping[str, int] | None = None,
           settings: Settings = ()) -> Report:
    """Times one compiled kernel, with `arguments` such as `{"p0": 0x400}`.

    Without a `symbol`, it lists the file's functions.
    """
    printed, notes = _native.kernel(os.fspath(file), symbol, _settings(arguments or {}),
                                    _settings(settings))
    for note in notes:
        warnings.warn(note.rstrip(), stacklevel=2)
    return Report(printed)
