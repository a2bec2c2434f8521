"""However a command ends, its folder holds whole files, and the user's are untouched."""
import os
import signal
import subprocess
import time
import unittest

from support import PROGRAM, InFolder


class Endings(InFolder):
    def test_a_full_disk_leaves_the_results_before(self):
        self.shell("aiestall run fir --out out")
        before = self.files("out")
        # The limit on a file's size fails a write as a full disk does.
        done = self.shell("ulimit -f 100; aiestall run vector_add --out out", 2)
        self.assertIn("report.html: error: cannot write here", done.stderr)
        self.assertEqual(self.files("out"), before)
        self.assertIn("standard output", self.shell("aiestall run fir >/dev/full", 2).stderr)

    def test_an_unwritable_folder_is_refused_before_the_run(self):
        done = self.shell("touch file; aiestall run fir --out file/out", 2)
        self.assertIn("cannot write here", done.stderr)
        self.assertEqual(done.stdout, "")

    def test_a_closed_pipe_ends_with_a_message(self):
        for command in (["run", "fir"], ["sweep", "fir", "--vary", "iterations=1..1000000"]):
            reader, writer = os.pipe()
            os.close(reader)
            done = subprocess.run([PROGRAM, *command], stdout=writer, stderr=subprocess.PIPE)
            os.close(writer)
            self.assertEqual(done.returncode, 2)
            self.assertIn(b"pipe closed", done.stderr)

    def test_ctrl_c_leaves_no_draft(self):
        self.shell("aiestall run fir --out out")
        before = self.files("out")
        child = subprocess.Popen(
            [PROGRAM, "run", "vector_add", "--set", "iterations=1e6", "--max-records", "0", "-q",
             "--trace", "events", "--out", "out"],
            cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        while child.poll() is None and not list(self.folder.glob("out/.events.txt.*")):
            time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        self.assertIn(b"interrupted", child.communicate()[1])
        self.assertEqual(child.returncode, -signal.SIGINT)
        self.assertEqual(self.files("out"), before)

    def test_stale_files_go_and_the_users_stay(self):
        self.shell("aiestall run fir --out out --trace vcd,events; echo mine >out/notes.beats.csv;"
                   "echo edited >>out/events.txt; aiestall run hang_crossed_streams --out out", 3)
        names = self.files("out").keys()
        self.assertEqual(names & {"trace.vcd", "out.beats.csv"}, set())
        self.assertLessEqual({"notes.beats.csv", "events.txt", "report.html"}, names)

    def test_a_file_that_is_not_ours_is_never_overwritten(self):
        self.shell("mkdir out; for name in summary.json report.html sweep.csv mine.svg mine.yaml;"
                   "do echo mine >out/$name; done")
        before = self.files("out")
        for command in ("run fir --out out", "check fir --out out", "place fir --out out",
                        "sweep fir --vary iterations=1 --out out", "import fir --out out/mine.yaml",
                        "sweep fir --vary iterations=1 --plot out/mine.svg"):
            self.assertIn("would replace", self.shell(f"aiestall {command}", 2).stderr)
        self.assertEqual(self.files("out"), before)

    def test_nor_is_an_input(self):
        self.shell("aiestall place copy --out out; aiestall import fir --out fir.yaml")
        for command in ("place copy --with out/placement.yaml --out out",
                        "import fir.yaml --out ./fir.yaml"):
            self.assertIn("is an input", self.shell(f"aiestall {command}", 2).stderr)
        self.shell("aiestall run copy --with out/placement.yaml --out out")
        self.assertIn("placement.aiecst", self.files("out"))


if __name__ == "__main__":
    unittest.main()
