"""Builds the wheel for pip (PEP 517): the module, the command, and the files that both read.

`--config-settings build-dir=DIR` reuses a CMake build, which then takes seconds.
"""
from __future__ import annotations

import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERSION = re.findall(r"project\(aiestall VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
STEM = f"aiestall-{VERSION}"
METADATA = f"""Metadata-Version: 2.1
Name: aiestall
Version: {VERSION}
Summary: A stall simulator for AMD AI Engines
Requires-Python: >=3.9
"""
# Where each part of an installed prefix goes in the wheel.
PLACES = {"lib/python3/dist-packages": "", "bin": f"{STEM}.data/scripts/",
          "share/aiestall": f"{STEM}.data/data/share/aiestall/",
          "share/doc": f"{STEM}.data/data/share/doc/"}


def install(build: Path, prefix: Path) -> None:
    for arguments in (
            ["-S", ROOT, "-B", build, "-DAIESTALL_PYTHON=ON",
             f"-DPython_EXECUTABLE={os.path.realpath(sys.executable)}"],
            ["--build", build, "--parallel", os.cpu_count() or 1,
             "--target", "aiestall", "aiestall_python"],
            ["--install", build, "--prefix", prefix, "--strip"]):
        if subprocess.run(["cmake", *map(str, arguments)], check=False).returncode != 0:
            sys.exit("The build has failed. docs/python.md lists the packages that it needs.")


def build_wheel(wheel_directory: str, config_settings: dict[str, str] | None = None,
                metadata_directory: str | None = None) -> str:
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    tag = f"{python}-{python}-{re.sub(r'[-.]', '_', sysconfig.get_platform())}"
    name = f"{STEM}-{tag}.whl"
    record = []
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch) / "prefix"
        install(Path((config_settings or {}).get("build-dir", f"{scratch}/build")), prefix)
        files = {place + path.relative_to(prefix / folder).as_posix(): path.read_bytes()
                 for folder, place in PLACES.items()
                 for path in sorted((prefix / folder).rglob("*")) if path.is_file()}
    files[f"{STEM}.dist-info/METADATA"] = METADATA.encode()
    files[f"{STEM}.dist-info/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: aiestall\nRoot-Is-Purelib: false\nTag: {tag}\n").encode()
    with zipfile.ZipFile(Path(wheel_directory) / name, "w") as wheel:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if "/scripts/" in path else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            record.append(f"{path},sha256={digest.decode()},{len(content)}\n")
        listing = f"{STEM}.dist-info/RECORD"
        wheel.writestr(listing, "".join(record) + f"{listing},,\n")
    return name


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    name = f"{STEM}.tar.gz"
    subprocess.run(["git", "-C", str(ROOT), "archive", f"--prefix={STEM}/",
                    f"--add-virtual-file={STEM}/PKG-INFO:{METADATA}",
                    f"--output={Path(sdist_directory).resolve() / name}", "HEAD"], check=True)
    return name
