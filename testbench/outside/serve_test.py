"""The live page's server, as a process: its guards, its edits, its exports and its files."""
import http.client
import json
import signal
import subprocess
import unittest
from urllib.parse import urlsplit

from support import PROGRAM, ROOT, InFolder

VECTOR_ADD = (ROOT / "testbench/cases/vector_add.yaml").read_text()


class Serve(InFolder):
    def start(self, *arguments):
        self.server = subprocess.Popen([PROGRAM, *arguments, "-q"], cwd=self.folder,
                                       stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.server.communicate)
        self.addCleanup(self.server.kill)
        self.url = urlsplit(self.server.stdout.readline().strip())

    def request(self, path, body=None, headers=(), prefix=None):
        connection = http.client.HTTPConnection(self.url.hostname, self.url.port, timeout=60)
        self.addCleanup(connection.close)
        connection.request("GET" if body is None else "POST", (prefix or self.url.path) + path,
                           body, {"Content-Type": "application/json", **dict(headers)})
        response = connection.getresponse()
        return response.status, response.read().decode()

    def post(self, path, status=200, **members):
        answer = self.request(path, json.dumps(members))
        self.assertEqual(answer[0], status, answer[1])
        return json.loads(answer[1])

    def state_when(self, holds=lambda state: not state["isBusy"]):
        state = json.loads(self.request("state")[1])
        for _ in range(400):
            if holds(state):
                return state
            state = json.loads(self.request(f"state?after={state['lesson']}.{state['version']}")[1])
        return self.fail(state)

    def summary(self):
        self.state_when()
        return json.loads(self.request("run")[1])["data"]["runs"][0]["summary"]

    def expect_the_export_to_give_what_is_shown(self):
        shown = self.summary()
        files = {file["name"]: file["text"] for file in self.post("export")["files"]}
        (self.folder / "edits.yaml").write_text(files["edits.yaml"])
        command = files["edits.yaml"].splitlines()[0].removeprefix("# ")
        again = json.loads(self.shell(command + " --format json").stdout)
        for key in ("cycles", "iteration_cycles", "bottleneck", "conflicts"):
            self.assertEqual(again[key], shown[key], key)
        return files

    def test_it_answers_only_its_own_page_and_ends_cleanly(self):
        self.start("serve", "vector_add")
        self.assertEqual(self.url.hostname, "127.0.0.1")
        self.assertRegex(self.url.path, "^/[0-9a-f]{32}/$")
        self.assertEqual(self.request("", headers={"Host": "localhost:9000"})[0], 200)
        for status, answer in (
                (403, self.request("state", prefix="/")),
                (403, self.request("state", headers={"Host": "localhost.example"})),
                (403, self.request("undo", "{}", {"Origin": "http://other.example"})),
                (415, self.request("undo", "{}", {"Content-Type": "text/plain"})),
                (413, self.request("undo", " " * 100_000)),
                (404, self.request("../design.yaml")),
                (422, self.request("undo", "[")),
                (422, self.request("undo", '{"set": "device=mine.yaml"}')),
                (422, self.request("move-kernel", '{"name": "add", "tile": "[99,0]"}'))):
            self.assertEqual(answer[0], status, answer[1])
        taken = self.shell(f"aiestall serve vector_add --port {self.url.port}", 2)
        self.assertIn("cannot listen", taken.stderr)
        self.server.send_signal(signal.SIGINT)
        self.assertEqual(self.server.wait(30), 0)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_each_kind_of_edit_is_exported_as_it_was_shown(self):
        self.start("serve", "vector_add", "--set", "place.add.c={bank: 3}")
        self.post("move-buffer", name="add.b.ping", tile="[24,0]", bank=2)
        self.post("move-buffer", name="add.c", tile="[24,1]", bank=1)
        self.post("set-depth", name="add.a", depth=1)
        files = self.expect_the_export_to_give_what_is_shown()
        self.assertIn("single_buffer(add.in[0]);\n", files["edits.adf.h"])
        # The stack, of 0x820 bytes, is at the start of that bank.
        self.assertIn("location<buffer>(add.in[1]) = {address(24, 0, 0x4820), ",
                      files["edits.adf.h"])
        self.assertLessEqual({"placement.aiecst", "placement.adf.h"}, set(files))
        self.post("move-kernel", name="add", tile="[30,3]")
        self.assertEqual(self.summary()["kernels"]["add"]["tile"], [30, 3])
        ping = self.summary()["buffers"]["add.b"][0]
        self.assertEqual((ping["tile"], ping["address"]), ([30, 3], 0x4820))
        self.expect_the_export_to_give_what_is_shown()

    def test_a_half_that_a_dma_fills_takes_the_other_half_along(self):
        self.start("serve", "gemm")
        self.post("move-buffer", name="mm.b.ping", tile="[7,0]", bank=2)
        summary = self.summary()
        self.assertEqual([half["tile"] for half in summary["buffers"]["mm.b"]], [[7, 0], [7, 0]])
        self.assertEqual(summary["kernels"]["mm"]["stall_cycles"]["memory"], 0)

    # Every second call has 2,048 bundles that load from both a's and b's first buffer.
    def test_a_core_that_loops_for_ever_gets_its_prediction_for_one_call(self):
        self.start("serve", "iron_matmul.mlir")
        text = self.post("buffer-landings", name="b_cons_buff_0", tiles=["[0,0]"])["landings"][0]
        cycles = int(text["text"].split()[1].replace(",", ""))
        self.assertTrue(1024 <= cycles < 2048, text)

    def test_the_places_of_earlier_edits_give_way_to_a_new_depth(self):
        self.start("serve", "iron_add.mlir")
        self.post("move-buffer", name="a_cons_buff_1", tile="[0,0]", bank=3)
        for name, depth in (("a at a_cons", 1), ("b at b_cons", 1), ("b at b_cons", 3)):
            self.post("set-depth", name=name, depth=depth)
        buffers = self.summary()["buffers"]
        self.assertEqual([name in buffers for name in ("a_cons_buff_1", "b_cons_buff_2")],
                         [False, True])
        self.expect_the_export_to_give_what_is_shown()

    def test_an_iron_hang_is_cured_in_irons_terms(self):
        self.start("serve", "iron_hang.mlir")
        self.post("try-advice", run=self.state_when()["run"], advice=0)
        self.post("move-kernel", name="core_0_3.divide", tile="[0,3]")
        self.assertEqual(self.summary()["status"], "finished")
        lines = self.expect_the_export_to_give_what_is_shown()["edits.iron.txt"]
        self.assertIn("depth=", lines)
        self.assertIn("Tile(0, 5)", lines)

    def test_a_search_is_one_step_and_can_be_cancelled(self):
        self.start("serve", "gemm_tiled")
        self.post("search")
        self.assertIn("cancelled", self.post("cancel")["news"])
        self.assertEqual(self.state_when()["changes"], [])
        self.start("serve", "vector_add")
        self.post("search")
        self.assertEqual(self.summary()["kernels"]["add"]["stall_cycles"]["memory"], 0)
        self.expect_the_export_to_give_what_is_shown()
        self.assertEqual(self.post("undo")["changes"], [])

    # Eight calls of 64 bundles lose a cycle in each, until a and b are parted.
    def test_it_follows_the_file_and_keeps_the_edits_that_apply(self):
        def stalls_once(text, holds):
            (self.folder / "mine.yaml").write_text(text)
            self.state_when(holds)
            return self.summary()["kernels"]["add"]["stall_cycles"]["memory"]

        (self.folder / "mine.yaml").write_text(VECTOR_ADD)
        self.start("serve", "mine.yaml")
        self.assertEqual(self.summary()["kernels"]["add"]["stall_cycles"]["memory"], 512)
        self.post("move-buffer", name="add.b", tile="[24,1]", bank=0)
        parted = self.summary()["kernels"]["add"]["stall_cycles"]["memory"]
        self.assertLess(parted, 512)
        self.assertEqual(stalls_once("version: 1\n  x: [", lambda s: s["isFileBroken"]), parted)
        self.assertRegex(self.state_when()["findings"][0]["where"], r"^mine.yaml:\d")
        far = VECTOR_ADD.replace("[24, 0]", "[10, 0]")
        self.assertEqual(stalls_once(far, lambda s: s["changes"][0]["obstacle"]), 512)
        self.assertEqual(stalls_once(VECTOR_ADD, lambda s: not s["changes"][0]["obstacle"]), parted)
        self.assertEqual(self.files("."), {"mine.yaml": VECTOR_ADD.encode()})

    def test_every_exercise_can_be_done_on_the_page_and_handed_in(self):
        def to(name, bank, tile="[24,0]"):
            return "move-buffer", {"name": name, "tile": tile, "bank": bank}

        def depth(name, value):
            return "set-depth", {"name": name, "depth": value}

        def choice(index):
            return "choose", {"choice": index}

        answers = [
            [to("k.b", 1)], [to("south.data", 1, "[24,1]"), to("north.data", 2, "[24,1]")],
            [choice(1)], [to("k.in.pong", 1)], [to("k.system", 2)], [choice(1)],
            [to("first.out.pong", 2, "[24,1]")], [depth("data", 32)], [choice(1)], [choice(1)],
            [depth("k.in", 2)], [choice(2)], [depth("frame", 2)], [to("k.b", 2, "[0,0]")]]
        self.start("learn", "--serve")
        for number, steps in enumerate(answers, 1):
            self.post("lesson", number=number)
            self.assertFalse(self.post("check")["check"]["ok"], number)
            self.assertEqual(self.summary()["advice"], [])
            for path, members in steps:
                self.post(path, **members)
            check = self.post("check")["check"]
            self.assertTrue(check["ok"], (number, check))
            (self.folder / "answer.yaml").write_text(self.post("export")["files"][0]["text"])
            self.shell(f"aiestall learn {number} --check answer.yaml")
        self.post("search", 422)


if __name__ == "__main__":
    unittest.main()
