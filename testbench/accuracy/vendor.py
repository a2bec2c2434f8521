"""Results that AMD and others have published for whole designs."""
from collections.abc import Iterator

from rows import Row, Simulator

TUTORIALS = "Vitis-Tutorials"
HANG = "testbench/cases/stream_and_buffer_hang.yaml"
TUNED = "--with=testbench/cases/stream_and_buffer_tuned.yaml"
GAMA_ROWS = (("int8 to int32", "m: 48, k: 240, n: 48, out_type: int32", 2990),
             ("int8 to int16", "m: 64, k: 184, n: 64, out_type: int16", 3410),
             ("int8 to int8", "m: 64, k: 224, n: 64, out_type: int8", 4000),
             ("bf16", "m: 64, k: 96, n: 64, type: bfloat16, out_type: bfloat16, macs: 128", 3410))


def rows(simulator: Simulator) -> Iterator[Row]:
    hung = simulator.run(HANG)
    yield Row("a stream beside a buffer hangs: words taken in", TUTORIALS, "vck190", 104,
              hung["io"]["source"]["bytes"] / 4)
    repaired = simulator.run(HANG, "nets.direct.fifo_depth=32", "iterations=100")
    yield Row("the same with a FIFO (2022.2, simulated): cycles", TUTORIALS, "vck190", 15414,
              repaired["cycles"], "`call_cycles`, its loops")
    yield Row("the same, compiled by 2024.1: cycles", TUTORIALS, "vck190", 12665,
              repaired["cycles"])
    for release, mhz, cycles in (("2022.2", 1000, 109435), ("2024.1", 1250, 110610)):
        yield Row(f"its tuned variant ({release}, board): cycles", TUTORIALS, "vck190", cycles,
                  simulator.run(HANG, TUNED, f"hardware.mhz={mhz}")["cycles"], "its loops")

    simulator.record("fir", "allocator=spread")
    times = [float(beat["TIME_NS"]) for beat in simulator.table("out.beats.csv")]
    yield Row("a FIR between buffers: ns from first sample to last", "XUP training", "vck190",
              5764 - 1672, times[-1] - times[0])
    yield Row("the same: ns to the first sample", "XUP training", "vck190", 1672, times[0])
    for example, case, rate in (("fir_stream", "one core", 225.40),
                                ("fir_cascade", "a cascade of four", 951.67)):
        yield Row(f"a 32-tap FIR, {case}: Msps", TUTORIALS, "vck190", rate,
                  simulator.run(example)["io"]["out"]["beat_to_beat_mb_per_s"] / 4,
                  "its pipeline's fill")

    simulator.record("memory_tile", "iterations=1")
    ends = [float(beat["TIME_NS"]) / 0.8 for beat in simulator.table("out.beats.csv")
            if beat["TLAST"] == "1"]
    yield Row("a frame from a memory tile: cycles a piece", TUTORIALS, "vek280", 8192,
              (ends[-1] - ends[1]) / (len(ends) - 2))

    for types, args, cycles in GAMA_ROWS:
        array = simulator.settle("gemm_array", f"kernels.mm_$(j)_$(k)_$(i).args={{{args}}}")
        yield Row(f"288 cores, {types}: cycles an iteration", "GAMA", "vek280", cycles,
                  array["iteration_cycles"])
