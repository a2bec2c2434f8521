"""What the tests share that run the program as a process."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("AIESTALL", ROOT / "build" / "aiestall")).resolve()
IS_SANITIZED = os.environ.get("AIESTALL_SANITIZE") == "ON"


class InFolder(unittest.TestCase):
    """A test with an empty folder of its own."""

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def shell(self, script: str, status: int | None = 0,
              program: Path = PROGRAM) -> subprocess.CompletedProcess[str]:
        """Runs `script` in the folder, with `program` on the path."""
        path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(["bash", "-o", "pipefail", "-ec", script], cwd=self.folder,
                              env={**os.environ, "PATH": path}, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, check=False)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{script}\n{done.stdout}{done.stderr}")
        return done

    def files(self, folder: str) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in (self.folder / folder).iterdir()}
