"""What bad input raises, and what doubtful input warns of."""
from typing import NamedTuple


class Fault(NamedTuple):
    """One thing that is wrong. Lines and columns count from 1, and are 0 where there is none."""

    file: str
    line: int
    column: int
    problem: str
    hint: str


class InputError(Exception):
    """Bad input. Its text is what the command would print.

    `faults` has all that were found; `file`, `line`, `column`, `problem` and `hint` are the first.
    """

    def __init__(self, text: str, faults: list[tuple[str, int, int, str, str]]) -> None:
        super().__init__(text, faults)
        self.faults = [Fault(*fault) for fault in faults]
        first = self.faults[0] if self.faults else Fault("", 0, 0, text, "")
        self.file, self.line, self.column, self.problem, self.hint = first

    def __str__(self) -> str:
        return str(self.args[0]).rstrip()


class DesignWarning(UserWarning):
    """What the command would print as a warning, such as a parameter that nothing uses."""
