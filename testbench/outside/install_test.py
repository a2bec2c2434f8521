"""The package and the prefix, as somebody with no checkout meets them."""
import re
import sys
import unittest

from support import IS_SANITIZED, PROGRAM, ROOT, InFolder

BUILD = PROGRAM.parent
RUN_IN_PYTHON = 'import aiestall; print(aiestall.open("fir").run().status)'


class Install(InFolder):
    def test_the_deb_runs_from_anywhere_and_names_no_checkout(self):
        self.shell(f"cpack --config '{BUILD}/CPackConfig.cmake' -B . && dpkg-deb -x ./*.deb root")
        depends = self.shell("dpkg-deb -f ./*.deb Depends").stdout
        for library in ("libsystemc", "libyaml-cpp", "libfmt", "zlib1g"):
            self.assertIn(library, depends)
        program = self.folder / "moved" / "bin" / "aiestall"
        self.shell("mv root/usr moved")
        # A sanitizer's own reports name the sources, whatever the prefix map says.
        if not IS_SANITIZED:
            self.assertEqual(self.shell(f"grep -rlF '{ROOT}/' moved", 1).stdout, "")
            ran = self.shell("PYTHONPATH=moved/lib/python3/dist-packages "
                             f"{sys.executable} -c '{RUN_IN_PYTHON}'")
            self.assertEqual(ran.stdout, "finished\n")
        listed = self.shell("aiestall run gmio --out out; aiestall learn 1; aiestall list -v",
                            program=program).stdout
        self.assertIn(f"{self.folder}/moved/share/aiestall/kernels/fir.yaml", listed)
        self.assertIn("report.html", self.files("out"))

        manual = self.folder / "moved/share/doc/aiestall"
        for text in manual.rglob("*.md"):
            for link in re.findall(r"\]\((?!http)([^)#]+)", text.read_text()):
                self.assertTrue((text.parent / link).exists(), f"{text.name}: {link}")

        page = self.shell("MANWIDTH=200 man --warnings -l moved/share/man/man1/aiestall.1")
        self.assertIn("--max-records", page.stdout)
        self.assertEqual(page.stderr, "")
        for words, expected in (("pl", "place"), ("run vector", "vector_add"),
                                ("run fir --no", "--no-skip"), ("run fir --trace v", "vcd")):
            offered = self.shell(
                f"set +e; source moved/share/bash-completion/completions/aiestall;"
                f"COMP_WORDS=(aiestall {words}); COMP_CWORD={len(words.split())};"
                '_aiestall_words; echo "${COMPREPLY[@]}"').stdout
            self.assertEqual(offered.strip(), expected)

    def test_an_outside_project_builds_on_a_moved_prefix(self):
        flags = "-fsanitize=address,undefined" if IS_SANITIZED else ""
        self.shell(f"cmake --install '{BUILD}' --prefix first; mv first moved;"
                   f"cmake -S '{ROOT}/testbench/outside/project' -B build -G Ninja "
                   f"-DCMAKE_PREFIX_PATH=$PWD/moved -DCMAKE_CXX_FLAGS={flags}; cmake --build build")
        # Eight calls of 64 bundles, each with two loads from one bank, and then from two.
        self.assertEqual(self.shell("build/two_placements").stdout, "512\n0\n")
        self.assertIn("Finished in", self.shell("build/cured_hang").stdout)
        # A word takes the link's three cycles, and the port sends one every fourth.
        self.assertEqual(self.shell("build/one_link").stdout, "10 words, finished at cycle 41\n")

        def period_and_bottleneck(ready_every, latency_ns):
            printed = self.shell(f"build/own_testbench {ready_every} {latency_ns}").stdout
            self.assertRegex(printed, r"your model .* unknown")
            return (float(re.search(r"([\d,.]+) cycles an", printed)[1].replace(",", "")),
                    re.search(r"Bottleneck +(\w+)", printed)[1])

        # An iteration is 2,048 bytes: 128 beats of 4 ns, or 8 requests; a cycle is 0.8 ns.
        self.assertEqual(period_and_bottleneck(4, 1), (128 * 4 * 4 / 0.8, "out"))
        # The NoC sends a request one of its clocks, 1 ns, after the last was answered.
        self.assertEqual(period_and_bottleneck(1, 400), (8 * 401 / 0.8, "DDR0"))
        self.assertEqual(period_and_bottleneck(1, 200), (8 * 201 / 0.8, "DDR0"))
        named = re.findall(r"<(aiestall/\S+\.h)>", "".join(
            page.read_text() for page in (ROOT / "docs").glob("*.md")))
        self.assertIn("aiestall/chip.h", named)
        for header in named:
            self.assertTrue((self.folder / "moved/include" / header).exists(), header)

    @unittest.skipIf(IS_SANITIZED, "the sanitizers' build has no Python module")
    def test_pip_installs_the_module_and_the_command_from_a_wheel(self):
        self.shell(f"{sys.executable} -m venv venv; venv/bin/pip wheel --no-index '{ROOT}' "
                   f"--config-settings 'build-dir={BUILD}'; venv/bin/pip install ./*.whl")
        self.assertEqual(self.shell(f"grep -rlF '{ROOT}/' venv", 1).stdout, "")
        self.assertEqual(self.shell(f"venv/bin/python -c '{RUN_IN_PYTHON}'").stdout, "finished\n")
        listed = self.shell("venv/bin/aiestall list -v").stdout
        self.assertIn(f"{self.folder}/venv/share/aiestall/kernels/fir.yaml", listed)


if __name__ == "__main__":
    unittest.main()
