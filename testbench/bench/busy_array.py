#!/usr/bin/env python3
"""Prints a benchmark design for a full VCK190.

busy_array.py cores   400 cores, three accesses a bundle, half of them in conflict, as textbook.cpp
busy_array.py tenth   the first 40 of those
busy_array.py fed     39 columns of 8-stage pipelines between PLIOs, every second hop by DMA
"""
import json
import sys
from collections.abc import Callable
from typing import Any

Design = dict[str, Any]


def cores(count: int = 400) -> Design:
    table = {"kind": "table", "bytes": 2048, "circular": True}
    design: Design = {"version": 1, "device": "vck190", "iterations": 10}
    design.update(kernels={}, place={})
    for conflict in (0, 1):  # a conflicting pass takes two cycles, so both kinds finish together
        design.setdefault("functions", {})[f"spin{conflict}"] = {
            "ports": {"a": table, "b": table, "c": table},
            "program": [{"loop": 8192 >> conflict, "do": ["load a; load b; store c"]}],
        }
    for index in range(count):
        name, conflict = f"k{index}", index % 2
        design["kernels"][name] = {"function": f"spin{conflict}", "tile": [index // 8, index % 8]}
        addresses = {"a": 0, "b": 2048 if conflict else 8192, "c": 16384, "system": 24576}
        for port, address in addresses.items():
            design["place"][f"{name}.{port}"] = {"address": address}
    return design


def fed(columns: int = 39) -> Design:
    stage = {
        "ports": {
            "in": {"kind": "input_buffer", "bytes": 2048, "circular": True},
            "taps": {"kind": "table", "bytes": 512, "circular": True},
            "out": {"kind": "output_buffer", "bytes": 2048},
        },
        "program": [
            {"loop": 64, "do": [{"loop": 7, "do": ["load in; load taps; mac"]},
                                "store out delay=2"]},
            "nop 4",
        ],
    }
    design: Design = {"version": 1, "device": "vck190", "iterations": 50}
    design.update(functions={"stage": stage}, kernels={}, io={}, nets={})
    for column in range(6, 6 + columns):
        design["io"][f"in{column}"] = {"kind": "input_plio", "column": column, "bits": 128}
        design["io"][f"out{column}"] = {"kind": "output_plio", "column": column, "bits": 128}
        source = f"in{column}"
        for row in range(8):
            name = f"k{column}_{row}"
            design["kernels"][name] = {"function": "stage", "tile": [column, row]}
            design["nets"][f"to_{name}"] = {"from": source, "to": f"{name}.in"}
            if row in (2, 4, 6):
                design["nets"][f"to_{name}"]["dma"] = True
            source = f"{name}.out"
        design["nets"][f"to_out{column}"] = {"from": source, "to": f"out{column}"}
    return design


if __name__ == "__main__":
    designs: dict[str, Callable[[], Design]] = {
        "cores": cores, "fed": fed, "tenth": lambda: cores(40)}
    if len(sys.argv) != 2 or sys.argv[1] not in designs:
        sys.exit(__doc__)
    json.dump(designs[sys.argv[1]](), sys.stdout, indent=1)
