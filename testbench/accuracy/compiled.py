"""Kernels that Peano compiled, from the public builds that docs/accuracy.md names."""
import json
import re
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

import decoder
from hardware_trace import Call, calls_in
from rows import Row, Simulator, Summary

MULTIPLY = "333c4d33_matmul_bf16_f32"
MULTIPLY_LISTING = "objdump_fp32C_rtp_matmul_bf16_f32_333c4d33.txt"
MAIN_DESIGN = "rowmajor_4c_bf16_f32_bfp16_512x1536x384_t64x64x48"
# What the traces show between the events when nothing stalls, and when A and B share a bank.
CLEAN_CYCLES, SHARED_CYCLES = 1385, 1469
REPOSITORIES = ("Npu-Embeddings", "xdna", "mlir-aie", "gqt-aie", "lofty_Ryzen_NPU", "xdna-emu",
                "llvm-aie", "HeteroSVD", "new")
WITH_ELFS = ("mlir-aie", "gqt-aie", "lofty_Ryzen_NPU")


class Builds:
    def __init__(self, simulator: Simulator, folder: Path) -> None:
        if missing := [name for name in REPOSITORIES if not (folder / name).is_dir()]:
            sys.exit(f"{folder}: error: it lacks {', '.join(missing)}; docs/accuracy.md says where "
                     "each comes from")
        self.simulator = simulator
        self.folder = folder
        self.strix = folder / "Npu-Embeddings/experiments/m5-pretiled-gemm/artifacts"

    def study(self, file: Path, function: str, arguments: str = "") -> Summary:
        if file.suffix == ".ll":  # A test of the compiler, whose comments hold the assembly.
            lines = re.findall(r"^; CHECK[A-Z-]*:(.*)", file.read_text(), re.M)
            file = self.simulator.folder / "checked.s"
            file.write_text("\n".join(lines))
        return self.simulator.call(["kernel", str(file), function],
                                   tuple(f"--arg={argument}" for argument in arguments.split()))

    def measured_kernels(self) -> Iterator[Row]:
        def row(case: str, measured: int, ours: int) -> Row:
            return Row(case, "Npu-Embeddings", "npu2", measured, ours)

        listing = self.strix / MULTIPLY_LISTING
        apart = self.study(listing, MULTIPLY, "p0=0x8D00 p1=0xC500 p2=0xD00")
        shared = self.study(listing, MULTIPLY, "p0=0x6D00 p1=0xAD00 p2=0xD00")
        traced = next(call for call in calls_in(self.strix / f"trace_{MAIN_DESIGN}.txt")
                      if call.cycles == SHARED_CYCLES)
        yield row("bf16 multiply, A and B apart: cycles", CLEAN_CYCLES, apart["event_cycles"])
        yield row("A and B meet in a bank: cycles", traced.cycles, shared["event_cycles"])
        yield row("the same: stalls", len(traced.stalls), shared["stall_cycles"])
        yield row("the same: stalls that fall on the traced cycle", len(traced.stalls),
                  len(set(traced.stalls) & set(self.simulated_call().stalls)))
        for name, arguments, device, measured in (
                ("32x32x32_bf16_bf16_fp32", "p0=0x400 p1=0x4000 p2=0x8000", "npu1", 288),
                ("64x96x64_bfp16_bfp16_fp32", "p0=1024 p1=25856 p2=40960 p3=49152", "npu2", 804)):
            study = self.study(self.folder / f"xdna/src/tensor_kernel_{name}.s",
                               f"tensor_kernel_{name}", arguments)
            yield Row(f"`{name}`: cycles", "xdna", device, measured,
                      study["cycles"] + study["stall_cycles"])

    def simulated_call(self) -> Call:
        design = Path(__file__).with_name("designs") / "one_multiply.mlir"
        self.simulator.record(str(design), f"--code={self.strix / MULTIPLY_LISTING}",
                              "--trace=iron")
        events = json.loads((self.simulator.folder / "trace.iron.json").read_text())

        def times(name: str, phase: str) -> list[int]:
            return [one["ts"] for one in events if (one["name"], one["ph"]) == (name, phase)]

        start = times("INSTR_EVENT_0", "B")[0]
        spans = zip(times("MEMORY_STALL", "B"), times("MEMORY_STALL", "E"))
        return Call(times("INSTR_EVENT_1", "B")[0] - start,
                    [cycle - start for span in spans for cycle in range(*span)])

    def interpreted_kernels(self) -> Iterator[list[str]]:
        """Those that no board has timed, beside the figures of an independent interpreter."""
        examples = self.folder / "mlir-aie/programming_examples/basic/matrix_multiplication"
        matrix = examples / "single_core/build/aie_256x256x256_64x64x32.mlir.prj/core_0_2.elf"
        vector = examples / "matrix_vector/build/aie_288x288x1.mlir.prj/core_0_2.elf"
        tests = self.folder / "llvm-aie/llvm/test/CodeGen/AIE"
        for file, function, arguments, cycles, pairs in (
                (self.strix / "objdump_bf16C_rtp_narrow_3072_f32_bf16.txt",
                 "narrow_3072_f32_bf16", "", 297, 94),
                (self.folder / "xdna/src/bf16_mac.s", "bf16_mac", "", 19, 1),
                (matrix, "matmul_i16_i32", "p0=0x76000 p1=0x72400 p2=0x70400", 2965, 0),
                (matrix, "zero_i32", "", 778, 0),
                (vector, "matvec_scalar_i16_i32", "", 6570, None),
                (tests / "aie2/hardware-loops/nested.ll", "nested", "r0=4 r1=8", 432, None),
                (tests / "aie2/end-to-end/Mul2D.ll", "mul2d",
                 "r4=24 sp-4=0 sp-8=32 sp-12=160 sp-16=3 sp-20=2 sp-24=-608", 227, 22),
                (tests / "aie2p/end-to-end/conv2d_bfp16_convert.ll", "convert_bf16_to_bfp16",
                 "p2[0]=16 p2[1]=15 p2[2]=0 p2[3]=0", 83, None)):
            study = self.study(file, function, arguments)
            ours = sum(pair["cycles"] for pair in study["pairs"])
            yield [f"`{function}`", f"{cycles:,}", f"{study['cycles']:,}",
                   *(["", ""] if pairs is None else [str(pairs), str(ours)])]

    def whole_designs(self, policy: str) -> Iterator[Row]:
        """A call that is not its clean length and its stalls has lost packets, and is left out."""
        for design in sorted(self.strix.glob("mlir_*.mlir")):
            name, text = design.stem.removeprefix("mlir_"), design.read_text()
            tile = re.search(r"trace.config @\w+\(%tile_(\d_\d)", text)
            if MULTIPLY not in text or not tile:
                continue
            lengths = [call.cycles for call in calls_in(self.strix / f"trace_{name}.txt")
                       if call.cycles - len(call.stalls) == CLEAN_CYCLES]
            summary = self.simulator.run(str(design), f"--code={self.strix / MULTIPLY_LISTING}",
                                         f"hardware.arbitration={policy}")
            short = name.replace("_bf16_f32_bfp16", "").removesuffix("_t64x64x48")
            yield Row(f"`{short}`, {len(lengths)} calls", "Npu-Embeddings", "npu2",
                      statistics.mean(lengths),
                      summary["kernels"][f"core_{tile[1]}.{MULTIPLY}"]["event_cycles"])

    def decoded(self) -> Iterator[list[str]]:
        yield ["Npu-Embeddings, AIE2P listings",
               *decoder.against_listings(self.simulator, sorted(self.strix.glob("objdump_*.txt")),
                                         "AIE2P")]
        probe = self.folder / "xdna-emu/tools/fixtures/debug_halt_probe_objdump.txt"
        yield ["xdna-emu, an AIE2 listing",
               *decoder.against_listings(self.simulator, [probe], "AIE2")]
        for name in WITH_ELFS:
            elfs = (self.folder / name).glob("**/*.prj/**/*core_*.elf")
            yield [f"{name}, cores' ELFs", *decoder.against_elfs(self.simulator, elfs)]
