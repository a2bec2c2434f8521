"""Simulates AMD AI Engine designs, and shows where they stall and why.

>>> import aiestall
>>> design = aiestall.open("gemm")
>>> better = design.place()
>>> better.after.iteration_cycles < design.run().iteration_cycles
True
"""
import atexit as _atexit
from pathlib import Path as _Path

from . import _native
from .design import Design, Placement, kernel, open
from .errors import DesignWarning, Fault, InputError
from .results import Check, Comparison, Fifos, Report, Result

__all__ = ["Check", "Comparison", "Design", "DesignWarning", "Fault", "Fifos", "InputError",
           "Placement", "Report", "Result", "kernel", "open"]
__version__: str = _native.version

# The devices, functions and examples lie under the prefix that holds this package.
_native.set_data_folder(bytes(next(
    folder / "share" / "aiestall" for folder in _Path(__file__).resolve().parents
    if (folder / "share" / "aiestall" / "configs").is_dir())))
_atexit.register(_native.end_calls)
