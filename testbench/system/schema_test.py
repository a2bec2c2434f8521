#!/usr/bin/env python3
"""Holds the JSON Schema to real designs. commands_test.cpp holds its keys to the reader's."""
import json
import unittest
from pathlib import Path

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "configs/design.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)


def load_all(pattern):
    return {path.name: yaml.safe_load(path.read_text()) for path in ROOT.glob(pattern)}


class Schema(unittest.TestCase):
    def test_accepts_designs_overlays_and_the_library(self):
        VALIDATOR.check_schema(SCHEMA)
        designs = [*load_all("configs/examples/*.yaml").values(),
                   *load_all("testbench/cases/*.yaml").values(),
                   *({"hardware": file} for file in load_all("configs/devices/*.yaml").values()),
                   {"functions": load_all("kernels/*.yaml")}]
        self.assertGreater(len(designs), 15)
        for design in designs:
            VALIDATOR.validate(design)

    def test_refuses_slips(self):
        for text in ["iteration: 4", "iterations: many", "kernels: {k: {tile: [1]}}",
                     "io: {o: {kind: output_plio, file: x}}", "place: {k.a: [{bnak: 1}]}",
                     "functions: {f: {ports: {a: {kind: table, margin: 32}}}}"]:
            self.assertFalse(VALIDATOR.is_valid(yaml.safe_load(text)), text)


if __name__ == "__main__":
    unittest.main()
