"""The package and the prefix, as somebody with no checkout meets them."""
import unittest

from support import IS_SANITIZED, PROGRAM, ROOT, InFolder

BUILD = PROGRAM.parent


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
        listed = self.shell("aiestall run gmio --out out; aiestall learn 1; aiestall list -v",
                            program=program).stdout
        self.assertIn(f"{self.folder}/moved/share/aiestall/kernels/fir.yaml", listed)
        self.assertIn("report.html", self.files("out"))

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


if __name__ == "__main__":
    unittest.main()
