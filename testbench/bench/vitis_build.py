#!/usr/bin/env python3
"""Prints a compiler_report.json for a VCK190: vitis_build.py KERNELS, a multiple of 8 up to 400.

Each column is a pipeline of eight kernels, joined by ping-pong buffers. Its first kernel has only
an output, and its last only an input.
"""
import json
import sys
from typing import Any

Json = dict[str, Any]
ROWS = 8
BYTES = 2048
PORTS = {"pi0": {"type": "mem", "direction": "in", "varName": "x", "portName": "in[0]"},
         "po0": {"type": "mem", "direction": "out", "varName": "y", "portName": "out[0]"}}


def halves(writer: int) -> list[Json]:
    return [{"generatedName": f"buf{writer}{suffix}", "tile": "aie", "column": writer // ROWS,
             "row": writer % ROWS, "offset": offset, "size": BYTES}
            for suffix, offset in (("", 0), ("d", 8192))]


def report(kernels: int) -> Json:
    types: Json = {}
    blocks: Json = {}
    ports: Json = {}
    nets: Json = {}
    cores: Json = {}
    buffers: Json = {}
    system: list[Json] = []
    for index in range(kernels):
        block, row = f"i{index}", index % ROWS
        tile: Json = {"tile": "aie", "column": index // ROWS, "row": row}
        own = ["po0"] if row == 0 else ["pi0"] if row == ROWS - 1 else ["pi0", "po0"]
        types[f"b{row}"] = {"type": "function", "function": f"stage{row}",
                            "ports": {port: PORTS[port] for port in own}}
        blocks[block] = {"blockType": f"b{row}", "qualifiedName": f"g.k[{index}]", "fabric": "me"}
        cores[block] = {"coreInfo": {**tile, "schedule": 0}}
        system.append({**tile, "offset": 24576, "size": 2080})
        for port in own:
            ports[f"{block}_{port}"] = {
                "blockInstance": block, "port": port, "blockSize": BYTES, "margin": 0,
                "qualifiedName": f"g.k[{index}].{PORTS[port]['portName']}"}
            buffers[f"{block}_{port}"] = {"bufferInfo": halves(index - (port == "pi0"))}
        if row > 0:
            nets[f"net{index}"] = {"srcInstance": f"i{index - 1}", "srcPort": f"i{index - 1}_po0",
                                   "dstInstance": block, "dstPort": f"{block}_pi0"}
    owners = {f"{prefix}_{axis}s": [block[axis] for block in system]
              for prefix in ("core", "iteration_memory") for axis in ("column", "row")}
    owners["iteration_memory_addresses"] = [24580] * kernels
    return {"schema": "MEGraphSchema-0.4", "part": "xcvc1902", "blockTypes": types,
            "blockInstances": blocks, "portInstances": ports, "nets": nets,
            "mapping": {"blockInstanceMapping": cores, "portInstanceMapping": buffers,
                        "graphInstanceMapping": {"g": {"graphInfo": owners}},
                        "systemMemory": system},
            "aie_driver_config": {"hw_gen": 1, "num_columns": 50, "aie_tile_row_start": 1,
                                  "aie_tile_num_rows": ROWS}}


if __name__ == "__main__":
    json.dump(report(int(sys.argv[1])), sys.stdout, indent=1)
