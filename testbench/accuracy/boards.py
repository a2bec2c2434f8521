"""Traffic to DDR through the NoC, beside boards."""
from collections.abc import Iterator

from cores import EMU, IGNITE
from rows import Row, Simulator, megabytes_a_second
from vendor import TUTORIALS

FITTED = "`gmio_outstanding`"
STRIPED = "`ddr_default_controllers`"
MIXES = ((1, 0), (1, 1), (2, 1), (3, 1), (2, 2))
# GB/s of a peak of 34.13, for each mix, by whether the banks are striped and by the vector's words.
MEMORY_WALL = {(0, 8): (8.4, 16.8, 17.1, 20.6, 25.1), (0, 16): (16.3, 32.6, 23.4, 29.5, 31.2),
               (1, 8): (8.3, 16.2, 18.9, 17.0, 17.2), (1, 16): (16.8, 23.2, 20.8, 15.1, 19.8)}


def flood_of_reads(simulator: Simulator) -> float:
    """AMD's benchmark has a read in each column with a NoC port, but leaves column 42 unrouted."""
    words = "memref<7168xi32>"
    design = simulator.folder / "flood.mlir"
    design.write_text("".join(f"""
        %shim{c} = aie.tile({c}, 0)
        %tile{c} = aie.tile({c}, 1)
        %far{c} = aie.external_buffer : {words}
        %near{c} = aie.buffer(%tile{c}) : {words}
        aie.flow(%shim{c}, DMA : 0, %tile{c}, DMA : 0)
        aie.shim_dma(%shim{c}) {{
            aie.dma(MM2S, 0) {{loop = false}} [{{ aie.dma_bd(%far{c} : {words}) }}]
        }}
        aie.mem(%tile{c}) {{ aie.dma(S2MM, 0) [{{ aie.dma_bd(%near{c} : {words}) }}] }}
        """ for c in (2, 3, 6, 7, 10, 11, 18, 19, 26, 27, 34, 35, 43, 46, 47)))
    return float(simulator.run(str(design), "hardware.mhz=1000")["cycles"])


def gmio_designs(simulator: Simulator) -> Iterator[Row]:
    for kernels, rate in ((1, 6546), (4, 11037), (16, 10958)):
        summary = simulator.run("gmio", f"params.kernels={kernels}", "iterations=512")
        yield Row(f"{kernels} GMIO kernels, in and out: MB/s", TUTORIALS, "vck190", rate,
                  megabytes_a_second(summary), FITTED if kernels == 1 else "")
    faster = simulator.run("gmio", "iterations=512", "hardware.mhz=1250")
    yield Row("4 GMIO kernels at 1.25 GHz: MB/s", TUTORIALS, "vck190", 10572,
              megabytes_a_second(faster))


def shim_transfers(simulator: Simulator) -> Iterator[Row]:
    for way, reads, writes, cycles in (("read", 1, 0, (400, 838, 5304, 17963)),
                                       ("write", 0, 1, (254, 726, 4261, 16525))):
        for words, measured in zip((64, 256, 4096, 16384), cycles):
            summary = simulator.run("shim_streams", f"params={{words: {words}, reads: {reads}, "
                                                    f"writes: {writes}}}")
            task = "a warm task" if words == 64 else "a first task"
            yield Row(f"S17 {task} {way}s {words} words: cycles", EMU, "npu1", measured,
                      summary["cycles"], FITTED if words == 16384 else "")
    for channels, rate in ((1, 6900), (2, 13550), (4, 28100)):
        summary = simulator.run("shim_streams", f"params={{words: 65536, channels: {channels}}}")
        yield Row(f"S18 {channels} each way: MB/s read", IGNITE, "npu1", rate,
                  megabytes_a_second(summary, "source"), FITTED if channels == 1 else STRIPED)
    single = simulator.run("shim_streams", "device=vck190", "hardware.mhz=1000",
                           "params={words: 4096, writes: 0}")
    yield Row("S18 one read of 4096 words: cycles", "mlir-aie", "vck190", 4437, single["cycles"])
    yield Row("S18 16 reads of 7168 words at once, beside our 15: cycles", "mlir-aie", "vck190",
              29389, flood_of_reads(simulator))


def masters(simulator: Simulator) -> Iterator[Row]:
    tutorial = "Vivado tutorials"
    for case, address_map, rate in (("channels not striped", "channel_halves", 18200),
                                    ("channels striped", "plain", 13100),
                                    ("a bank for each", "1CH-3B-16R-10C", 22300)):
        summary = simulator.run("eight_masters", f"hardware.ddr.DDR1.address_map={address_map}")
        yield Row(f"8 linear masters, {case}: MB/s", tutorial, "vck190", rate,
                  megabytes_a_second(summary))

    for unroll, mhz, rate, activity in ((32, 244, 15182, 96), (128, 185, 11885, 25)):
        port = simulator.run("unroll", f"params={{unroll: {unroll}, mhz: {mhz}}}")["io"]["lsu"]
        yield Row(f"a load unit unrolled {unroll} times: MB/s", "Altera forum", "de5net", rate,
                  port["mb_per_s"], "its bytes a pass")
        yield Row("the same: % active", "Altera forum", "de5net", activity,
                  port["activity_percent"], "its bytes a pass")
    for (striped, vector), rates in MEMORY_WALL.items():
        for (readers, writers), published in zip(MIXES, rates):
            summary = simulator.run("memory_wall",
                                    f"params={{striped: {striped}, vector: {vector}, "
                                    f"readers: {readers}, writers: {writers}}}")
            case = f"R{readers}W{writers}, vector {vector}, {'' if striped else 'not '}striped"
            yield Row(f"{case}: % of peak", "Zohouri", "de5net", 100 * published / 34.13,
                      100 * megabytes_a_second(summary) / 25600)
