"""Input past each limit of docs/limits.md is refused, in a gigabyte. scripts/bench times these."""
import sys
import unittest

from support import IS_SANITIZED, ROOT, InFolder

sys.path.append(str(ROOT / "testbench" / "bench"))
from oversized import oversized_inputs  # noqa: E402


class Limits(InFolder):
    def test_each_is_a_clear_refusal(self):
        # ASan reserves terabytes of addresses.
        cap = "" if IS_SANITIZED else "ulimit -v 1000000;"
        for name, arguments, message in oversized_inputs(self.folder):
            with self.subTest(name):
                errors = self.shell(f"{cap} aiestall {' '.join(arguments)}", 2).stderr
                self.assertIn(message, errors)
                self.assertIn("hint: ", errors)

    def test_commas_in_a_text_are_not_values(self):
        text = '\\"[' + "," * 2_100_000
        (self.folder / "commas.json").write_text(f'{{"description": "{text}"}}')
        self.shell("aiestall run vector_add --with commas.json", 0)


if __name__ == "__main__":
    unittest.main()
