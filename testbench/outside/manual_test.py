"""Runs every aiestall command in the `sh` blocks of the manual, and follows its links."""
import re
import unittest

from support import ROOT, InFolder

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Those that build, install or test have tests of their own.
RUNNABLE = re.compile(r"(scripts/)?aiestall |echo |printf ")
STATUS = re.compile(r"# .*status (\d)")


def anchors_of(text):
    return {re.sub(r"[^\w\- ]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", text, re.M)}


class Manual(InFolder):
    def test_the_commands_work(self):
        (self.folder / "testbench").symlink_to(ROOT / "testbench")
        commands = [line.removeprefix("scripts/")
                    for page in PAGES
                    for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.S)
                    for line in block.splitlines() if RUNNABLE.match(line)]
        self.assertGreater(len(commands), 20)
        for command in commands:
            status = STATUS.search(command)
            self.shell(command, int(status[1]) if status else 0)

    def test_the_readme_shows_what_its_first_command_prints(self):
        self.assertIn(self.shell("aiestall run vector_add").stdout, PAGES[0].read_text())

    def test_the_page_on_mlir_shows_what_its_commands_print(self):
        text = (ROOT / "docs" / "mlir.md").read_text()
        self.shell(re.search(r"^echo .*", text, re.M)[0])
        printed = (self.shell("aiestall run iron_add.mlir --with add.yaml").stdout
                   + self.shell("aiestall run iron_hang.mlir", 3).stdout)
        for block in re.findall(r"```text\n(.*?)```", text, re.S):
            for paragraph in block.split("\n\n"):
                self.assertIn(paragraph, printed)

    def test_the_links_lead_somewhere(self):
        for page in PAGES:
            for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / file if file else page
                self.assertTrue(target.exists(), f"{page.name}: {file}")
                if anchor:
                    self.assertIn(anchor, anchors_of(target.read_text()), page.name)


if __name__ == "__main__":
    unittest.main()
