"""pyproject.toml gives the oldest versions that work, and constraints.txt the tested ones."""

import tomllib
from collections import defaultdict
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def declared():
    """The required dependencies, and those of every extra."""
    written = list(PROJECT["dependencies"])
    for extra in PROJECT["optional-dependencies"].values():
        written += extra
    return [Requirement(each) for each in written]


@pytest.fixture(scope="module")
def pinned_versions():
    """By package. One package may be pinned once for each platform."""
    versions = defaultdict(list)
    for line in (ROOT / "constraints.txt").read_text("utf-8").splitlines():
        if text := line.partition("#")[0].strip():
            pin = Requirement(text)
            (specifier,) = pin.specifier
            assert specifier.operator == "==", line
            versions[canonicalize_name(pin.name)].append(specifier.version)
    return versions


@pytest.mark.parametrize("dependency", declared(), ids=lambda dependency: dependency.name)
def test_every_dependency_is_pinned_within_its_bounds(dependency, pinned_versions):
    versions = pinned_versions[canonicalize_name(dependency.name)]
    assert versions, f"constraints.txt doesn't pin {dependency.name}"
    assert [version for version in versions if version not in dependency.specifier] == []


def test_the_oldest_onnxruntime_allowed_is_built_for_numpy_2():
    (onnxruntime,) = (each for each in declared() if each.name == "onnxruntime")
    (lower_bound,) = (each.version for each in onnxruntime.specifier if each.operator == ">=")
    assert Version(lower_bound) >= Version("1.19")
