"""requirements.txt against pyproject.toml, with no network. The task test-wheels does the rest."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lock import HEADER, LOCK, PLATFORMS, PYTHONS, ROOT, pins

TEXT = LOCK.read_text("utf-8")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
RANGES = sum(PROJECT["optional-dependencies"].values(), PROJECT["dependencies"])
each_platform = pytest.mark.parametrize("platform", PLATFORMS, ids=lambda each: each.name)


def applying(lines, platform, python):
    markers = {
        "sys_platform": platform.sys_platform,
        "platform_machine": platform.machine,
        "os_name": "nt" if platform.sys_platform == "win32" else "posix",
        "python_version": python,
        "python_full_version": f"{python}.0",
    }
    for each in map(Requirement, lines):
        if each.name != PROJECT["name"] and (not each.marker or each.marker.evaluate(markers)):
            yield canonicalize_name(each.name), each.specifier


def versions(lock, platform, python):
    return {name: str(pin)[2:] for name, pin in applying(pins(lock), platform, python)}


def unmet(lock, platform, python):
    locked = versions(lock, platform, python)
    ranges = applying(RANGES, platform, python)
    return {name for name, allowed in ranges if name not in locked or locked[name] not in allowed}


@each_platform
def test_the_lock_is_within_the_ranges(platform):
    for python in platform.pythons:
        assert not unmet(TEXT, platform, python), "run: python run.py lock"


@pytest.mark.parametrize("spoiled", ["sympy==1.0", ""])
def test_a_pin_that_is_out_of_range_or_missing_is_found(spoiled):
    assert unmet(re.sub(r"(?m)^sympy==.*", spoiled, TEXT), PLATFORMS[0], PYTHONS[0]) == {"sympy"}


@each_platform
def test_every_python_gets_the_same_library_so_that_stored_outputs_agree(platform):
    for name, _ in applying(PROJECT["dependencies"], platform, PYTHONS[0]):
        assert len({versions(TEXT, platform, python)[name] for python in PYTHONS}) == 1, name


def test_the_lock_holds_names_and_versions_and_no_address():
    assert TEXT.startswith(HEADER)
    for line in TEXT.removeprefix(HEADER).splitlines():
        assert re.fullmatch(r"[a-z0-9-]+==[\w.]+( ; [^/@#]+)?", line)


def test_the_pythons_are_those_that_the_package_names():
    assert tuple(re.findall(r"Python :: (3\.\d+)", str(PROJECT["classifiers"]))) == PYTHONS
