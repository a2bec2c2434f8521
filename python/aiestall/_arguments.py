"""Turns Python's values into what the commands' options would be."""
from __future__ import annotations

import json
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any, Union

from . import _native

Path = Union[str, "os.PathLike[str]"]
Paths = Union[Path, Iterable[Path]]
Settings = Union[Mapping[str, Any], Iterable[str]]


def as_json(value: Any, indent: int | None = None) -> str:
    # NumPy's numbers and arrays have `tolist`.
    def plain(other: Any) -> Any:
        return other.tolist() if hasattr(other, "tolist") else os.fspath(other)

    return json.dumps(value, default=plain, indent=indent, ensure_ascii=False, allow_nan=False)


def input_path(path: Path) -> bytes:
    """It outlasts a change of the working directory. What does not exist may be a bundled name."""
    return os.fsencode(os.path.join(os.getcwd(), path) if os.path.exists(path) else path)


def input_paths(paths: Paths) -> list[bytes]:
    listed = [paths] if isinstance(paths, (str, os.PathLike)) else paths
    return [input_path(one) for one in listed]


def setting_words(settings: Settings) -> list[bytes]:
    if isinstance(settings, Mapping):
        settings = [f"{path}={as_json(value)}" for path, value in settings.items()]
    return [os.fsencode(one) for one in ([settings] if isinstance(settings, str) else settings)]


def whole(name: str, value: Any, least: int = 0) -> int:
    if not isinstance(value, numbers.Real) or value % 1 != 0 or not least <= float(value) < 2**63:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value // 1)


def run_options(max_cycles: int, trial_runs: int, jobs: int, skip: bool = True) -> _native.Options:
    return _native.Options(whole("max_cycles", max_cycles, 1), whole("trial_runs", trial_runs),
                           whole("jobs", jobs), bool(skip))
