"""Measurements of DMA, streams, locks and memory tiles on silicon."""
from collections.abc import Iterator

from cores import EMU, IGNITE
from rows import Row, Simulator, conflict_cycles


def visits_span(simulator: Simulator, tile: str, event: str) -> int:
    """The cycles from a memory's first request of one kind to its last."""
    cycles = [int(line["cycle"]) for line in simulator.table("events.txt", "\t")
              if line["tile"] == tile and line["event"] == event]
    return cycles[-1] - cycles[0] + 1


def rows(simulator: Simulator) -> Iterator[Row]:
    simulator.record("core_against_dma", "iterations=1", "--trace=events")
    yield Row("S7 256 words out of a tile: cycles to the last read", EMU, "npu1", 244,
              visits_span(simulator, "[0,0]", "DM_READ_REQ"), "`dma_read_fifo_words`")

    def through_memory_tile(words: int) -> float:
        return float(simulator.run("memory_tile_relay", f"params.words={words}")["cycles"])

    # Each word is written into the memory tile, and then read.
    slope = (through_memory_tile(65536) - through_memory_tile(1024)) / (65536 - 1024) / 2
    yield Row("S11 memory tile to core: cycles a word", IGNITE, "npu1", 1.000061, slope)

    simulator.record("tile_to_tile")
    acquired, filled = (
        sum(int(value) for key, value in simulator.table(name)[0].items() if "(ps)" in key.lower())
        for name in ("dma_stalls.csv", "lock_stalls.csv"))
    yield Row("S13 512 words to the next tile: cycles", "mlir-aie", "vck190", 530,
              (filled - acquired) / 1000)
    far, near = (simulator.run("tile_to_tile", f"kernels.b.tile=[{column}, 2]",
                               f"place.b.in={{tile: [{column}, 2]}}")["cycles"]
                 for column in (5, 2))
    yield Row("S13 a further switch: cycles", "mlir-aie", "vck190", 2, (far - near) / 3)

    for dims, cycles in (("[[256, 1]]", 251), ("[[256, 4]]", 258), ("[[256, 64]]", 258)):
        simulator.record("memory_tile_relay", "params.words=256", "shared_buffers.m.bytes=65536",
                         "shared_buffers.m.ports.w.dims=[[256, 1]]",
                         f"shared_buffers.m.ports.r.dims={dims}", "--trace=events")
        yield Row(f"S15 256 words, `{dims}`: cycles", EMU, "npu1", cycles,
                  visits_span(simulator, "M[0,0]", "DM_READ_REQ"))
    for offset, conflicts in ((0, 10), (32, 0)):
        summary = simulator.run(
            "memory_tile_relay", "params.words=256", "iterations=2", "shared_buffers.m.depth=2",
            "shared_buffers.m.bytes=16384", "shared_buffers.m.ports.w.dims=[[64, 64], [4, 1]]",
            f"shared_buffers.m.ports.r={{dims: [[64, 64], [4, 1]], offset: {offset}}}")
        yield Row(f"S15 two channels, {'two banks' if offset else 'one bank'}: conflicts", EMU,
                  "npu1", conflicts, conflict_cycles(summary))

    direct, relayed = (simulator.run("shim_loop", f"params.relay={relay}",
                                     "iterations=100")["cycles"]
                       for relay in (0, 1))
    yield Row("S16 through a memory tile: time against direct", IGNITE, "npu1", 0.14280 / 0.14301,
              relayed / direct)
