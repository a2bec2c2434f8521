"""Designs as people have them: behind DDR, in long calls, recorded, and tried many times over."""
import json
import statistics
from pathlib import Path

from busy_array import fed
from timing import PLAIN, report, textbook_rate, time_ratio, timed
from whole_array import write_whole_array


def write(folder: str, name: str, text: str) -> Path:
    path = Path(folder) / name
    path.write_text(text)
    return path


def many_calls(folder: str, calls: int) -> Path:
    """A core that calls its kernel so often on one object from DDR."""
    block = "memref<512xi32>"
    return write(folder, f"calls{calls}.mlir", f"""aie.device(npu2) {{
  %shim = aie.tile(1, 0)
  %tile = aie.tile(1, 2)
  func.func private @step({block}, {block})
  aie.objectfifo @down(%shim, {{%tile}}, 1 : i32) : !aie.objectfifo<{block}>
  aie.objectfifo @up(%tile, {{%shim}}, 1 : i32) : !aie.objectfifo<{block}>
  aie.core(%tile) {{
    %in = aie.objectfifo.acquire @down(Consume, 1) : {block}
    %out = aie.objectfifo.acquire @up(Produce, 1) : {block}
    affine.for %call = 0 to {calls} {{
      func.call @step(%in, %out) : ({block}, {block}) -> ()
    }}
    aie.objectfifo.release @up(Produce, 1)
    aie.end
  }}
  aie.runtime_sequence(%x: {block}) {{
    aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 512][0, 0, 0, 1])
      {{id = 0 : i64, metadata = @down}} : {block}
    aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 512][0, 0, 0, 1])
      {{id = 1 : i64, metadata = @up}} : {block}
    aiex.npu.dma_wait {{symbol = @up}}
  }}
}}
""")


def one_loop(folder: str, passes: int) -> Path:
    table = {"kind": "table", "bytes": 2048, "circular": True}
    return write(folder, f"loop{passes}.json", json.dumps({
        "device": "vck190", "iterations": 1,
        "functions": {"spin": {"ports": {"a": table, "b": table},
                               "program": [{"loop": passes, "do": ["load a; store b"]}]}},
        "kernels": {"k": {"function": "spin", "tile": [8, 0]}}}))


def pipelines(folder: str, columns: int) -> Path:
    return write(folder, f"fed{columns}.json", json.dumps(fed(columns)))


def moves(folder: str, memories: list[str]) -> list[object]:
    """An overlay for each of `memories` and each of two banks."""
    return [write(folder, f"{memory}.{bank}.json", json.dumps({"place": {memory: {"bank": bank}}}))
            for memory in memories for bank in (1, 2)]


def share_of_a_run(program: Path, rounds: int, design: object, overlays: list[object]) -> float:
    """What each further variant adds to `compare`, against one `run`."""
    def share() -> float:
        compare: list[object] = [program, "compare", design, PLAIN, "--jobs=1"]
        extra = timed(*compare, *overlays).seconds - timed(*compare, overlays[0]).seconds
        return extra / (len(overlays) - 1) / timed(program, "run", design, PLAIN).seconds

    return statistics.median(share() for _ in range(rounds))


def measure_real(build: Path, rounds: int, folder: str) -> bool:
    program = build / "aiestall"
    run: list[object] = [program, "run"]
    product = write_whole_array(Path(folder), 1024)
    runs = [(timed(*run, product, PLAIN, "--format=json"), textbook_rate(build))
            for _ in range(rounds)]
    ratio = statistics.median(ours.tile_cycles_per_second() / theirs for ours, theirs in runs)
    seconds = statistics.median(ours.seconds for ours, _ in runs)
    calls = time_ratio(rounds, [*run, many_calls(folder, 120_000_000)],
                       [*run, many_calls(folder, 120_000)])
    loop = time_ratio(rounds, [*run, one_loop(folder, 10**8)], [*run, one_loop(folder, 10**5)])
    out: list[object] = ["--out", Path(folder) / "recorded"]
    full = time_ratio(rounds, [*run, product, PLAIN, *out, "--max-records=1000", "--window=0:9000"],
                      [*run, product, PLAIN])
    whole = time_ratio(rounds, [*run, product, PLAIN, *out], [*run, product, PLAIN])
    skipped = time_ratio(rounds, [*run, one_loop(folder, 10**9), *out, "--window=0:9000"],
                         [*run, one_loop(folder, 10**9)])
    apart = share_of_a_run(program, rounds, pipelines(folder, 36),
                           moves(folder, [f"k{column}_3.taps" for column in range(6, 10)]))
    joined = share_of_a_run(program, rounds, "gemm_array", moves(folder, ["mm_0_0_0.system"]))
    return all([
        report("a matrix product on a whole NPU", f"{seconds:.2f} s, {ratio:.1f} times",
               "40 or more", ratio >= 40),
        report("120 million calls, not 120,000", f"{calls:.1f} times", "3 or less", calls <= 3),
        report("a loop of 1e8 passes, not 1e5", f"{loop:.1f} times", "3 or less", loop <= 3),
        report("--out, with the records full", f"{full:.1f} times", "1.5 or less", full <= 1.5),
        report("--out, with every stall recorded", f"{whole:.1f} times"),
        report("--out, in skipped periods", f"{skipped:.1f} times", "1.5 or less", skipped <= 1.5),
        report("after a move, 36 pipelines", f"{apart:.2f} of a run", "0.1 or less", apart <= 0.1),
        report("after a move, gemm_array", f"{joined:.2f} of a run", "0.1 or less", joined <= 0.1),
    ])


def measure_drops(build: Path, rounds: int, folder: str) -> bool:
    script = Path(__file__).resolve().parents[2] / "web" / "test" / "measure_drop.js"
    designs: list[tuple[str, object, int]] = [
        ("gemm, one core", "gemm", 200),
        ("4 pipelines, 32 cores", pipelines(folder, 4), 200),
        ("a whole NPU, 32 cores", write_whole_array(Path(folder), 512), 200),
        ("36 pipelines, 288 cores", pipelines(folder, 36), 1000),
        ("gemm_array, 288 cores", "gemm_array", 1000)]
    verdicts = []
    for name, design, most in designs:
        drops = timed("env", f"AIESTALL={build / 'aiestall'}", "node", script, rounds, design,
                      on_all_cores=True)
        milliseconds = statistics.median(json.loads(drops.output))
        verdicts.append(report(f"a drop: {name}", f"{milliseconds:.0f} ms", f"under {most}",
                               milliseconds < most))
    return all(verdicts)


def measure_jobs(build: Path, rounds: int, folder: str) -> bool:
    works: dict[str, list[object]] = {
        "place": ["place", "gemm_tiled"],
        "compare": ["compare", "gmio", "--set=iterations=400",
                    *(write(folder, f"mhz{mhz}.json", json.dumps({"hardware": {"mhz": mhz}}))
                      for mhz in (1000, 1100, 1200))],
        "fifos": ["fifos", write_whole_array(Path(folder), 512), PLAIN],
        "run, ranking advice": ["run", pipelines(folder, 4), "--set=allocator=packed"],
    }
    verdicts = []
    for name, arguments in works.items():
        command: list[object] = [build / "aiestall", *arguments]
        pairs = [[timed(*command, f"--jobs={jobs}", on_all_cores=True) for jobs in (1, 2)]
                 for _ in range(1 if name == "fifos" else rounds)]  # That is 900 simulations.
        is_same = all(one.output == two.output for one, two in pairs)
        gain = statistics.median(one.seconds / two.seconds for one, two in pairs)
        verdicts.append(report(f"{name}, --jobs 2",
                               f"{gain:.2f} times as fast" if is_same else "ANOTHER RESULT",
                               "1.7 or more", is_same and gain >= 1.7))
    return all(verdicts)


def measure_scaling(build: Path, rounds: int, folder: str) -> bool:
    tenth, whole = pipelines(folder, 3), pipelines(folder, 30)
    commands: list[list[object]] = [
        ["run"], ["check"], ["place"], ["fifos"], ["compare", *moves(folder, ["k6_3.taps"])],
        ["sweep", "--vary=hardware.mhz=1000,1250"]]
    verdicts = []
    for name, *rest in commands:
        ratio = time_ratio(rounds, [build / "aiestall", name, whole, *rest],
                           [build / "aiestall", name, tenth, *rest])
        verdicts.append(report(f"{name}, ten times the cores", f"{ratio:.1f} times the time",
                               "12 or less", ratio <= 12))
    return all(verdicts)
