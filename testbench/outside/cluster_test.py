"""Sweeps as a cluster runs them: through a stand-in for sbatch, with workers that get killed."""
import unittest

from support import InFolder

SWEEP = "aiestall sweep copy --vary iterations=1..6 --out s"
# It runs the job array's two tasks one after the other.
SBATCH = """mkdir bin; cat > bin/sbatch <<'END'
#!/bin/bash
for task in 0 1; do SLURM_ARRAY_TASK_ID=$task sh "${@: -1}" || exit; done
echo 7
END
chmod +x bin/sbatch
"""
SUBMIT = f"PATH=$PWD/bin:$PATH {SWEEP} --slurm --shards 2"


class Cluster(InFolder):
    def test_a_requeued_task_goes_on_from_its_rows(self):
        self.shell(f"{SBATCH}{SUBMIT} --jobs 2")
        self.assertIn(b"#SBATCH --cpus-per-task=2\n", self.files("s")["sweep.sbatch"])
        # A row that no run would give shows that it was kept.
        self.shell("sed -i '$d; s/^1,finished,[0-9]*/1,finished,1/' s/shard-0-of-2.csv\n"
                   "SLURM_ARRAY_TASK_ID=0 sh s/sweep.sbatch")
        rows = [row.split(",") for row in self.shell(f"{SWEEP} --collect").stdout.splitlines()[1:]]
        self.assertEqual([row[0] for row in rows], list("123456"))
        self.assertEqual(rows[0][2], "1")

    def test_an_edited_script_and_the_shards_outlast_a_slip(self):
        self.shell(SBATCH + SUBMIT)
        before = self.files("s")
        self.shell(SUBMIT.replace("iterations", "iteratons"), 2)
        self.assertEqual(self.files("s"), before)
        self.shell("echo '#SBATCH --account=mine' >> s/sweep.sbatch")
        self.assertIn("sweep.sbatch", self.shell(SUBMIT, 2).stderr)
        self.assertIn(b"--account=mine", self.files("s")["sweep.sbatch"])

    def test_a_new_submission_replaces_our_own_shards(self):
        self.shell(SBATCH + SUBMIT)
        self.shell(SUBMIT.replace("1..6", "7..8"))
        self.assertEqual(len(self.files("s")["shard-0-of-2.csv"].splitlines()), 2)

    def test_a_point_whose_worker_was_killed_is_not_done(self):
        # The second point would take hours, so its worker runs into the limit on processor time.
        sweep = ("aiestall sweep copy --no-skip --max-cycles 1000000000000 --jobs 1 --out s "
                 "--vary iterations=1,1000000000,2")
        done = self.shell(f"ulimit -t 1; {sweep}", 2)
        self.assertIn("1 point is not done", done.stderr)
        saved = self.files("s")["sweep.csv"].decode().splitlines()[1:]
        self.assertEqual([row.split(",")[0] for row in saved], ["1", "2"])


if __name__ == "__main__":
    unittest.main()
