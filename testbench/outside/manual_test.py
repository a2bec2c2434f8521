"""Runs every aiestall command in the `sh` blocks of the manual, and follows its links."""
import re
import unittest

from support import ROOT, InFolder

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES_WITH_OUTPUT = ["README.md", *(f"docs/{name}.md" for name in (
    "start-vitis", "start-iron", "start-idea", "mlir", "compiled", "throughput", "waits", "ddr",
    "results", "traces", "constraints"))]
# Those that build, install or test have tests of their own.
RUNNABLE = re.compile(r"(scripts/)?aiestall |echo |printf ")
STATUS = re.compile(r"# .*status (\d)")


def anchors_of(text):
    return {re.sub(r"[^\w\- ]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", text, re.M)}


def commands_of(text):
    return [line.removeprefix("scripts/") for block in re.findall(r"```sh\n(.*?)```", text, re.S)
            for line in block.splitlines() if RUNNABLE.match(line)]


class Manual(InFolder):
    def run_commands_of(self, text):
        printed = ""
        for command in commands_of(text):
            status = STATUS.search(command)
            printed += self.shell(command, int(status[1]) if status else 0).stdout
        return printed

    def setUp(self):
        super().setUp()
        (self.folder / "testbench").symlink_to(ROOT / "testbench")

    def test_the_commands_work(self):
        text = "\n".join(page.read_text() for page in PAGES)
        self.assertGreater(len(commands_of(text)), 20)
        self.run_commands_of(text)

    def test_the_pages_show_what_their_commands_print(self):
        for page in PAGES_WITH_OUTPUT:
            self.setUp()
            text = (ROOT / page).read_text()
            if page == "docs/start-idea.md":
                design = re.search(r"```yaml\n(.*?)```", text, re.S)[1]
                (self.folder / "weigh.yaml").write_text(design)
                text = text.replace("```bash", "```sh")
            printed = self.run_commands_of(text)
            blocks = re.findall(r"```text\n(.*?)```", text, re.S)
            self.assertTrue(blocks, page)
            for paragraph in "\n".join(blocks).split("\n\n"):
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
