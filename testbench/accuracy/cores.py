"""Measurements of cores on silicon: against themselves, and against a DMA."""
import statistics
from collections.abc import Iterator

from rows import Row, Simulator, conflict_cycles

IGNITE = "ignite-xdna"
EMU = "xdna-emu"
STORE = "store scratch bytes=4"
LEADS = range(8)


def against_itself(simulator: Simulator) -> Iterator[Row]:
    def call(program: str, *settings: str) -> float:
        summary = simulator.run("one_core", f"functions.probe.program=[{program}]", *settings)
        return float(summary["kernels"]["k"]["cycles_per_call"])

    def row(case: str, published: float, ours: float, source: str = IGNITE) -> Row:
        return Row(case, source, "npu1", published, ours)

    shared = "place.k.b={address: 0x4800}"
    for passes, apart, together in ((512, 5672, 6184), (4096, 45096, 49192)):
        loop = f"{{loop: {passes}, do: [load a; load b, nop 10]}}"
        yield row(f"S1 {passes} paired loads, two banks: cycles", apart, call(loop))
        yield row(f"S1 {passes} paired loads, one bank: cycles", together, call(loop, shared))
    unpaired = "{loop: 512, do: [load a, load b, load a, load b, nop 11]}"
    yield row("S1 unpaired loads, one bank: cycles a pass", 15, call(unpaired, shared) / 512)
    panel = "{loop: 1024, do: [load a; load b; mac, load b, mac 11]}"
    yield row("S2 B in A's bank: more cycles a panel", 1024, call(panel, shared) - call(panel))
    yield row("S3 288 bundles, buffers apart: cycles", 288,
              call("{loop: 288, do: [load a; load b; mac; store c]}"))
    spills = "{loop: 48, do: [load stack; store c]}"
    yield row("S4 C in the stack's bank: more cycles a call", 48.5,
              call(spills, "place.k.c={address: 0x1000}") - call(spills))
    for bundles, measured in ((9, 10.0), (32, 32.9)):
        loop = f"{{loop: 64, do: [load a; load a, nop {bundles - 1}]}}"
        yield row(f"S5 {bundles} bundles, a pair in one buffer: cycles", measured, call(loop) / 64)
    scalar = "{loop: 24, do: [load a bytes=4; store b bytes=4]}"
    yield row("S6 scalar load and store: stalls an object", 24, call(scalar, shared) - 24, EMU)


def disturbances() -> Iterator[tuple[str, str, int, int, tuple[str, ...]]]:
    """Each loop of the rig, with silicon's conflict cycles and core stalls, and its placement."""
    sparse = (f"{{loop: 1536, do: [load scratch bytes=4 step=0, load scratch bytes=4 step=0 at=16, "
              f"nop 7, {STORE}]}}")
    yield "S7 sparse, two banks", sparse, 0, 0, ("params.buffer=0x8000",)
    yield "S7 sparse, bank 0", sparse, 144, 32, ()
    yield "S7 sparse, bank 2", sparse, 149, 34, ("params={scratch: 0x8000, buffer: 0xA000}",)
    stores = f"{{loop: 1500, do: [{STORE}]}}"
    yield "S8 stores, two banks", stores, 0, 0, ("params.scratch=0x8000",)
    yield "S8 stores", stores, 1100, 19, ()
    yield "S8 loads", stores.replace("store", "load"), 1162, 24, ()
    for run, conflicts, stalls in ((8, 98, 29), (16, 141, 46), (32, 443, 136)):
        half = f"{{loop: {run}, do: [{STORE} step=0]}}"
        yield f"S9 two runs of {run}", f"{half}, move scratch by=16, {half}", conflicts, stalls, ()
    for busy, cycles, conflicts, stalls in ((1, 4, 2, 1), (1, 2, 52, 14), (2, 3, 402, 106),
                                            (3, 4, 201, 45), (5, 6, 621, 124), (9, 10, 528, 96)):
        stores = f"{{loop: {busy}, do: [{STORE}]}}"
        loop = f"{{loop: {600 // cycles}, do: [nop {cycles - busy}, {stores}]}}"
        yield f"S9 stores in {busy} of {cycles} cycles", loop, conflicts, stalls, ()


def against_dma(simulator: Simulator, policy: str) -> Iterator[Row]:
    for case, loop, conflicts, stalls, placement in disturbances():
        runs = [simulator.run("core_against_dma", f"functions.probe.program.4.do=[{loop}]",
                              f"params.lead={lead}", f"hardware.arbitration={policy}", *placement)
                for lead in LEADS]
        fitted = "the policy, and `dma_turn_losses`" if conflicts > 0 else ""
        yield Row(f"{case}: conflicts", EMU, "npu1", conflicts,
                  statistics.mean(map(conflict_cycles, runs)), fitted)
        yield Row(f"{case}: core stalls", EMU, "npu1", stalls,
                  statistics.mean(run["kernels"]["k"]["stall_cycles"]["memory"] for run in runs),
                  fitted)
