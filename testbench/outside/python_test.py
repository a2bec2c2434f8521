"""The Python module, against the command line and against figures that can be worked out."""
import contextlib
import doctest
import json
import os
import pickle
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas

import aiestall

ROOT = Path(__file__).resolve().parents[2]
HANG = (ROOT / "configs/examples/mlir/iron_hang.mlir").read_text()
TABLE = {"kind": "table", "bytes": 2048}
# 64 bundles with two loads from one bank each.
PAIRED = {
    "device": "vek280", "iterations": 1,
    "functions": {"f": {"ports": {"a": TABLE, "b": TABLE},
                        "program": [{"loop": 64, "do": ["load a; load b"]}]}},
    "kernels": {"k": {"function": "f", "tile": (8, 0)}},
    "place": {"k.a": {"bank": 0}, "k.b": {"bank": 0}}}


def command(*arguments, as_json=True):
    printed = subprocess.run(
        [os.environ["AIESTALL"], *arguments, *["--format=json"] * as_json],
        capture_output=True, text=True, check=False).stdout
    return json.loads(printed) if as_json else printed


class Figures(unittest.TestCase):
    def test_each_command_gives_what_the_command_line_does(self):
        design = aiestall.open("vector_add")
        self.assertEqual(design.run().summary, command("run", "vector_add"))
        self.assertEqual(str(design.run()), command("run", "vector_add", as_json=False).rstrip())
        self.assertEqual(design.check().summary, command("check", "vector_add"))
        self.assertEqual(design.place().summary, command("place", "vector_add"))
        self.assertEqual(aiestall.open("hang_broadcast").fifos().summary,
                         command("fifos", "hang_broadcast"))
        self.assertEqual(aiestall.kernel("iron_matmul.s", "matmul").summary,
                         command("kernel", "iron_matmul.s", "matmul"))
        rows = command("sweep", "vector_add", "--vary=iterations=2..4", as_json=False).splitlines()
        cycles = rows[0].split(",").index("cycles")
        self.assertEqual([row["cycles"] for row in design.sweep({"iterations": range(2, 5)})],
                         [int(row.split(",")[cycles]) for row in rows[1:]])

    def test_a_dict_is_a_design_and_its_tables_are_records(self):
        design = aiestall.open(PAIRED)
        kernels = pandas.DataFrame(design.run().kernels)
        self.assertEqual(list(kernels["stall_cycles.memory"]), [64])
        apart = design.with_settings({"place.k.b": {"bank": 1}})
        for better in (apart, design.place().design,
                       design.with_settings(design.run().advice[0]["set"])):
            self.assertEqual(better.run().kernels[0]["cycles_per_call"], 64)
        compared = design.compare({"apart": apart, "again": {"iterations": 3}})
        variants = pandas.DataFrame(compared.variants)
        self.assertEqual(list(variants["name"]), ["<dict>", "apart", "again"])
        self.assertEqual(len(pandas.DataFrame(design.check().buffers)), 3)
        nets = pandas.DataFrame(aiestall.open("hang_broadcast").fifos().nets)
        self.assertEqual(list(nets["minimum"]), [0, 80])

    def test_no_table_has_a_guess_or_the_period_of_a_hang(self):
        assumed = aiestall.open("iron_add.mlir")
        result = assumed.run()
        self.assertEqual((result.cycles, result.kernels[0]["stall_cycles.memory"]), (None, None))
        self.assertEqual(result.conflicts, [])
        for design, vary in ((assumed, {"runs": [1]}),
                             (aiestall.open("hang_broadcast"), {"iterations": [2]})):
            for record in (*design.sweep(vary), *design.compare({"same": {}}).variants):
                self.assertIsNone(record["iteration_cycles"])

    def test_an_overlay_goes_over_the_settings_before_it(self):
        with tempfile.TemporaryDirectory() as folder:
            overlay = Path(folder) / "aie.device=3.yaml"
            overlay.write_text("iterations: 3\n")
            design = aiestall.open("vector_add").with_settings({"iterations": 5})
            later = design.with_overlays(overlay)
            self.assertEqual(later.run().summary["iterations"], 3)
            self.assertEqual(later.with_settings({"iterations": 7}).run().summary["iterations"], 7)
            overlapping = {"place.add.a": {"address": 0}, "place.add.b": {"address": 0}}
            variants = design.compare({"file": str(overlay), "illegal": overlapping}).variants
        self.assertEqual([variant.get("iterations") for variant in variants], [5, 3, None])
        self.assertIn("would overlap", variants[2]["reason"])

    def test_a_design_outlasts_its_files_and_the_working_directory(self):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            Path("own.json").write_text(json.dumps(PAIRED))
            design = aiestall.open("own.json")
            Path("own.json").write_text(json.dumps(PAIRED).replace("64", "32"))
            self.assertEqual(aiestall.open("own.json").run().kernels[0]["cycles_per_call"], 64)
            self.assertEqual(design.with_settings({}).run().kernels[0]["cycles_per_call"], 128)
        cured = design.with_settings(design.run().advice[0]["set"])
        self.assertEqual(cured.run().kernels[0]["cycles_per_call"], 64)

    def test_mlir_comes_as_text_or_as_whatever_prints_it(self):
        class Module:
            def __str__(self):
                return HANG

        for source in (HANG, Module(), Path(ROOT / "configs/examples/mlir/iron_hang.mlir")):
            result = aiestall.open(source).run()
            self.assertEqual((result.status, result.iteration_cycles), ("deadlock", None))

    def test_a_notebook_gets_the_page_with_names_as_text(self):
        shown = aiestall.open("vector_add").run()._repr_html_()
        self.assertTrue(shown.startswith('<iframe srcdoc="&lt;!DOCTYPE html&gt;'))
        self.assertEqual(shown.count("<"), 2)

    def test_the_docstring_and_the_example_work(self):
        self.assertEqual(doctest.testmod(aiestall), (0, 4))
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([sys.executable, ROOT / "python/examples/explore_tiles.py"], cwd=folder,
                           check=True, capture_output=True)
            self.assertTrue((Path(folder) / "tiles.png").read_bytes().startswith(b"\x89PNG"))


class Manners(unittest.TestCase):
    def test_bad_input_raises_with_its_file_line_and_hint(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "slip.yaml"
            path.write_text("version: 1\ndevice: vck19\n")
            with self.assertRaises(aiestall.InputError) as raised:
                aiestall.open(path)
        for fault in (raised.exception, pickle.loads(pickle.dumps(raised.exception))):
            self.assertEqual((fault.file, fault.line), (str(path), 2))
            self.assertIn("vck190", fault.hint)
        with self.assertRaises(aiestall.InputError) as raised:
            aiestall.open(HANG.replace("aie.tile(0, 3)", "aie.tile(0, 33)")).run()
        self.assertEqual(Path(raised.exception.file).name, "<text>.mlir")
        self.assertRaises(aiestall.InputError, aiestall.open, {"device": "vck190", "kernel": 1})
        self.assertRaises(TypeError, aiestall.open, 3)
        self.assertRaisesRegex(ValueError, "jobs", aiestall.open("fir").run, jobs=1.5)
        with self.assertRaises(aiestall.InputError) as raised:
            aiestall.open("caf\udce9.yaml")
        self.assertEqual(raised.exception.file, "caf\udce9.yaml")

    def test_a_slip_is_warned_of_and_a_result_can_be_pickled(self):
        with self.assertWarnsRegex(aiestall.DesignWarning, "did you mean 'kernels'") as warned:
            aiestall.open("gmio").sweep({"params.kernel": [1]})
        self.assertEqual(warned.filename, __file__)
        result = pickle.loads(pickle.dumps(aiestall.open(PAIRED).run()))
        self.assertEqual(result.kernels[0]["cycles_per_call"], 128)

    def test_the_interpreter_ends_cleanly_while_daemon_threads_simulate(self):
        script = """import aiestall, itertools, threading, time
endless = aiestall.open("gmio", settings={"iterations": 10**5})
for work in (endless.run, lambda: [aiestall.open("fir").run() for _ in itertools.count()]):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.2)"""
        for _ in range(3):
            ended = subprocess.run([sys.executable, "-c", script], capture_output=True)
            self.assertEqual((ended.returncode, ended.stderr), (0, b""))

    # With no skipping, each would take minutes.
    def test_ctrl_c_interrupts_a_run_and_the_module_lives_on(self):
        endless = aiestall.open("gmio", settings={"iterations": 10**5})
        for work in (lambda: endless.run(skip=False), endless.place,
                     lambda: endless.sweep({"hardware.mhz": [1000, 1100]})):
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            self.assertRaises(KeyboardInterrupt, work)
        self.assertEqual(aiestall.open(PAIRED).run().status, "finished")

    def test_two_threads_get_what_one_does(self):
        designs = [aiestall.open(name) for name in ("gmio", "vector_add", "iron_hang.mlir")]
        alone = [design.run(trial_runs=0).summary for design in designs]
        with ThreadPoolExecutor(2) as pool:
            together = pool.map(lambda one: one.run(trial_runs=0).summary, designs * 8)
        self.assertEqual(list(together), alone * 8)

    def test_a_thousand_runs_leak_nothing(self):
        def resident_kilobytes_after(runs):
            for index in range(runs):
                design = aiestall.open("gmio" if index % 10 == 0 else PAIRED)
                design.with_settings({"iterations": 2}).run(trial_runs=0)
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            return pages * resource.getpagesize() // 1024

        warm = resident_kilobytes_after(100)
        self.assertLess(resident_kilobytes_after(1000) - warm, 512)


if __name__ == "__main__":
    unittest.main()
