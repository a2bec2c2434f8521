"""The cases in which joining files for clang-tidy must not hide a finding or invent one."""
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLEAN = "int one() { return 1; }\n"
FAULTY = "int two(int x) {\n    return x - x;\n}\n"
PRIVATE = "namespace {\nconst int kSize = 1;\n}\n"


def tidy(**texts):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for stem, text in texts.items():
            (folder / stem.replace("_", ".")).write_text(text)
        files = sorted(folder.glob("*.cpp"))
        (folder / "compile_commands.json").write_text(json.dumps([
            {"directory": str(folder), "file": str(file),
             "command": f"c++ -I{folder} -std=c++20 -o out.o -c {file}"} for file in files]))
        return subprocess.run([sys.executable, Path(__file__).with_name("tidy.py"), folder, *files],
                              capture_output=True, text=True)


class Tidy(unittest.TestCase):
    def assert_finds(self, run, pattern):
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stdout, pattern)

    def test_a_finding_names_its_own_file_and_line(self):
        self.assert_finds(tidy(a_cpp=CLEAN, b_cpp=FAULTY), r"b\.cpp:2:.*misc-redundant-expression")

    def test_a_shared_private_name_is_no_finding(self):
        run = tidy(a_cpp=PRIVATE, b_cpp=PRIVATE, c_cpp=CLEAN)
        self.assertEqual((run.returncode, run.stdout, run.stderr), (0, "", ""))

    def test_a_shared_private_name_hides_no_finding(self):
        self.assert_finds(tidy(a_cpp=PRIVATE + FAULTY, b_cpp=PRIVATE, c_cpp=CLEAN), r"a\.cpp:5:")

    def test_a_fault_in_a_header_is_found(self):
        self.assert_finds(tidy(a_cpp='#include "c.h"\n', b_cpp=CLEAN, c_h="unknown x;\n"),
                          r"c\.h:1:")

    def test_a_neighbour_does_not_make_a_using_used(self):
        run = tidy(a_cpp="namespace n {\nint f();\n}\nusing n::f;\n",
                   b_cpp="int f();\nint g() { return f(); }\n")
        self.assert_finds(run, r"a\.cpp:4:.*misc-unused-using-decls")

    def test_a_using_is_unused_though_the_joined_text_would_be_clean(self):
        run = tidy(a_cpp='#include "n.h"\nusing n::f;\n',
                   b_cpp='#include "n.h"\nusing namespace n;\nint g() { return f(); }\n',
                   n_h="#pragma once\nnamespace n {\nint f();\n}\n")
        self.assert_finds(run, r"a\.cpp:2:.*misc-unused-using-decls")

    def test_a_macro_does_not_switch_off_a_neighbours_code(self):
        run = tidy(a_cpp="#define QUIET\n", b_cpp=f"#ifndef QUIET\n{FAULTY}#endif\n")
        self.assert_finds(run, r"b\.cpp:3:.*misc-redundant-expression")


if __name__ == "__main__":
    unittest.main()
