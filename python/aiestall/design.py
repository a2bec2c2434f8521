"""Opens designs, and does with them what the commands do."""
from __future__ import annotations

import contextlib
import csv
import io
import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from . import _native
from ._arguments import (Path, Paths, Settings, as_json, input_path, input_paths, run_options,
                         setting_words, whole)
from .errors import DesignWarning
from .results import Check, Comparison, Fifos, Record, Report, Result, without_guesses

_MOST_CYCLES = 10**10
_RECORDS_IN_A_PAGE = 100_000


@contextlib.contextmanager
def _warning_of_what_it_finds() -> Iterator[None]:
    _native.take_warnings()
    yield
    for text in dict.fromkeys(_native.take_warnings()):
        # Past this, `__exit__` and the decorator lies the user's own line.
        warnings.warn(text.rstrip(), DesignWarning, stacklevel=4)


def _number_or_text(cell: str) -> Any:
    try:
        return json.loads(cell) if cell else None
    except ValueError:
        return cell


class Design:
    """A design with its overlays and settings. Any thread may use it.

    It never changes: it keeps each file as it first read it. To see a change, `open` it again.

    The methods that simulate take `max_cycles`, `trial_runs` and `jobs` as the commands take
    `--max-cycles`, `--trial-runs` and `--jobs`; `jobs=0` uses every processor.
    """

    def __init__(self, project: _native.Project) -> None:
        self._project = project

    def with_settings(self, settings: Settings) -> Design:
        """The same design with `{"iterations": 100}`, or with texts such as `--set` takes."""
        return Design(self._project.changed([], setting_words(settings)))

    def with_overlays(self, overlays: Paths) -> Design:
        """The same design with files such as `--with` takes, which go over all that it has."""
        return Design(self._project.changed(input_paths(overlays), []))

    @_warning_of_what_it_finds()
    def run(self, *, out: Path = "", force: bool = False, max_cycles: int = _MOST_CYCLES,
            trial_runs: int = 3, jobs: int = 0, skip: bool = True) -> Result:
        """Simulates it. With `out`, it also writes the page and the tables to that folder."""
        def options() -> _native.Options:
            return run_options(max_cycles, trial_runs, jobs, skip)

        return Result(self._project.run(options(), os.fsencode(out), force),
                      lambda: self._project.page(options(), _RECORDS_IN_A_PAGE))

    def check(self, *, strict: bool = False) -> Check:
        """Holds its placement against its constraints, and predicts its conflicts."""
        return Check(self._project.check(strict))

    @_warning_of_what_it_finds()
    def compare(self, variants: Mapping[str, Design | Path | Settings], *,
                max_cycles: int = _MOST_CYCLES, trial_runs: int = 3, jobs: int = 0) -> Comparison:
        """Simulates it, and under each name a design, or this one with an overlay or settings."""
        def design_of(variant: Design | Path | Settings) -> Design:
            if isinstance(variant, Design):
                return variant
            if isinstance(variant, os.PathLike) or isinstance(variant, str) and (
                    "=" not in variant or os.path.isfile(variant)):
                return self.with_overlays(variant)
            return self.with_settings(variant)

        others = [(str(name), design_of(one)._project) for name, one in variants.items()]
        options = run_options(max_cycles, trial_runs, jobs)
        return Comparison(self._project.compare(others, options))

    @_warning_of_what_it_finds()
    def place(self, *, keep: Iterable[str] = (), move_kernels: bool = False, pin: bool = False,
              seed: int = 1, budget: int = 0, out: Path = "", force: bool = False,
              max_cycles: int = _MOST_CYCLES, trial_runs: int = 3, jobs: int = 0) -> Placement:
        """Searches for a better placement. With `out`, it writes the constraints there."""
        def options() -> _native.Options:
            return run_options(max_cycles, trial_runs, jobs)

        found, before, after, placed = self._project.place(
            options(), [keep] if isinstance(keep, str) else list(keep), move_kernels, pin,
            whole("seed", seed), whole("budget", budget), os.fsencode(out), force)
        return Placement(
            found, Design(placed),
            Result(before, lambda: self._project.page(options(), _RECORDS_IN_A_PAGE)),
            Result(after, lambda: placed.page(options(), _RECORDS_IN_A_PAGE)))

    @_warning_of_what_it_finds()
    def fifos(self, *, max_cycles: int = _MOST_CYCLES, trial_runs: int = 3, jobs: int = 0) -> Fifos:
        """Finds the FIFO depths that end a hang, and those for full throughput."""
        return Fifos(self._project.fifos(run_options(max_cycles, trial_runs, jobs)))

    @_warning_of_what_it_finds()
    def sweep(self, vary: Mapping[str, Iterable[Any]], *, max_cycles: int = _MOST_CYCLES,
              trial_runs: int = 3, jobs: int = 0) -> list[Record]:
        """Simulates every combination, as in `{"params.n": [256, 512]}`; a record for each."""
        axes = [f"{path}={values if isinstance(values, str) else ','.join(map(as_json, values))}"
                for path, values in vary.items()]
        rows = self._project.sweep(axes, run_options(max_cycles, trial_runs, jobs))
        records = [{key: _number_or_text(cell) for key, cell in row.items()}
                   for row in csv.DictReader(io.StringIO(rows))]
        return [without_guesses(one) if one["assumed"] else one for one in records]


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
        name, text = os.fsencode(os.path.abspath("<dict>")), as_json(dict(design), indent=1)
    elif not isinstance(design, os.PathLike) and re.search(r"aie\.device\s*[({]", str(design)):
        name, text = os.fsencode(os.path.abspath("<text>.mlir")), str(design)
    elif isinstance(design, (str, os.PathLike)) and "\n" not in str(design):
        name = input_path(design)
    elif isinstance(design, str):
        raise ValueError("this text has no aie.device; give a design file by its path or as a dict")
    else:
        raise TypeError(f"a {type(design).__name__} is no path, no dict and no MLIR module")
    return Design(_native.open(name, text, input_paths(overlays), setting_words(settings),
                               input_paths(constraints), input_paths(code), whole("case", case)))


@_warning_of_what_it_finds()
def kernel(file: Path, symbol: str = "", *, arguments: Mapping[str, int] | None = None,
           settings: Settings = ()) -> Report:
    """Times one compiled kernel, with `arguments` such as `{"p0": 0x400}`.

    Without a `symbol`, it lists the file's functions.
    """
    return Report(_native.kernel(os.fsencode(file), symbol, setting_words(arguments or {}),
                                 setting_words(settings)))
