"""Write requirements.txt from pyproject.toml, and check it: python run.py lock, or test-wheels.

Both need uv and a package index. uv reads each package's markers as another platform would.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
LOCK = ROOT / "requirements.txt"
HEADER = """\
# The tested versions, within the ranges of pyproject.toml. "python run.py lock" writes this file.
# Install it from the project's root.
-e .[dev]
"""
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
OLDEST_MACOS = "13.0"
# uv shares a version among platforms where it can, and so would hold all of them at Intel Macs'.
FLOORS = [
    f"{floor}; sys_platform != 'darwin' or platform_machine != 'x86_64'"
    for floor in ("argon2-cffi-bindings>=26", "nbconvert>=7.18", "numba>=0.63", "numpy>=2.4")
]


class Platform(NamedTuple):
    name: str
    target: str  # as uv names it; the number in a Linux target is its oldest glibc
    sys_platform: str
    machine: str
    pythons: Sequence[str] = PYTHONS


PLATFORMS = (
    Platform("Windows", "x86_64-pc-windows-msvc", "win32", "AMD64"),
    Platform("Apple-silicon Mac", "aarch64-apple-darwin", "darwin", "arm64"),
    Platform("Intel Mac", "x86_64-apple-darwin", "darwin", "x86_64", ("3.11", "3.12", "3.13")),
    Platform("Linux", "x86_64-manylinux_2_28", "linux", "x86_64"),
    Platform("ARM Linux", "aarch64-manylinux_2_38", "linux", "aarch64"),
)


def pins(lock: str) -> list[str]:
    return [line for line in lock.splitlines() if line and not line.startswith(("#", "-e "))]


def update(names: Sequence[str]) -> None:
    """Follow pyproject.toml, and keep every version that still fits, except those of `names`."""
    old = pins(LOCK.read_text("utf-8"))
    known = {"all", *(pin.partition("==")[0] for pin in old)}
    if unknown := [name for name in names if re.sub(r"[-_.]+", "-", name).lower() not in known]:
        sys.exit(f"Not in requirements.txt: {', '.join(unknown)}. Name its packages, or 'all'.")
    upgrades = ["--upgrade"] if "all" in names else [f"--upgrade-package={name}" for name in names]
    try:
        new = _resolve(
            "--universal",
            f"--python-version={PYTHONS[0]}",
            "--fork-strategy=fewest",  # one version for every Python, so that stored outputs agree
            "--prerelease=disallow",
            *upgrades,
            preferred=old,
            constraints=FLOORS,
        )
    except Unresolved as error:
        sys.exit(f"{error}\nrequirements.txt is unchanged.")
    LOCK.write_text(HEADER + "".join(f"{pin}\n" for pin in new), "utf-8", newline="\n")


def check_wheels() -> None:
    """Fail unless all that each platform installs is locked, and has a wheel there."""
    locked = pins(LOCK.read_text("utf-8"))
    versions = {pin.partition(" ;")[0] for pin in locked}
    failed = []
    for platform in PLATFORMS:
        for python in platform.pythons:
            name = f"{platform.name}, Python {python}"
            options = [f"--python-platform={platform.target}", f"--python-version={python}"]
            try:
                needed = _resolve(*options, "--only-binary=:all:", constraints=locked)
                if unlocked := sorted(set(needed) - versions):
                    raise Unresolved(f"not locked: {', '.join(unlocked)}")
                print(f"{name}: {len(needed)} wheels", flush=True)
            except Unresolved as error:
                print(f"{name}: {error}", flush=True)
                failed.append(name)
    if failed:
        sys.exit(f"requirements.txt does not resolve to wheels on: {'; '.join(failed)}")


class Unresolved(Exception):
    """No set of versions meets the requirements. The message says why."""


def _resolve(*options: str, constraints: Sequence[str], preferred: Sequence[str] = ()) -> list[str]:
    """The versions that the extra "dev" needs, with no URL and no comment."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.txt")
        result.write_text("\n".join(preferred), "utf-8")  # uv starts from what its output holds
        done = subprocess.run(
            [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--extra=dev"]
            + ["--quiet", "--no-header", "--no-annotate", "--constraints=-", *options]
            + [f"--output-file={result}"],
            cwd=ROOT,
            env={**os.environ, "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
            input="\n".join(constraints),
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode:
            raise Unresolved(done.stderr.strip())
        return pins(result.read_text("utf-8"))


if __name__ == "__main__":
    if sys.argv[1:] == ["--check-wheels"]:
        check_wheels()
    else:
        update(sys.argv[1:])
