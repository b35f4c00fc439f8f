"""Check that nodealer installs with no compiler on the computers that players have:

    python scripts/wheels.py

pip takes the newest release that the requirements allow, even if it must build that from source. So for each system
this finds the newest wheel of every dependency, and fails if there is none, or if a newer release has only source.
It asks the package index through pip.
"""

import json
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = ("3.11", "3.14")  # the oldest and the newest that nodealer runs on


@dataclass(frozen=True)
class System:
    title: str
    tags: tuple[str, ...]  # of the wheels that it takes
    sys_platform: str
    machine: str

    def markers(self, python: str) -> dict[str, str]:
        return {
            "sys_platform": self.sys_platform,
            "platform_system": {"win32": "Windows", "darwin": "Darwin", "linux": "Linux"}[self.sys_platform],
            "os_name": "nt" if self.sys_platform == "win32" else "posix",
            "platform_machine": self.machine,
            "python_version": python,
            "python_full_version": f"{python}.0",
            "extra": "",
        }


def linux(machine: str) -> System:
    tags = (f"manylinux2014_{machine}", *(f"manylinux_2_{minor}_{machine}" for minor in range(17, 32)))
    return System(f"Linux with glibc 2.31 on {machine}", tags, "linux", machine)


SYSTEMS = (
    System("Windows on x86-64", ("win_amd64",), "win32", "AMD64"),
    System("macOS 13 on Intel", ("macosx_13_0_x86_64",), "darwin", "x86_64"),
    System("macOS 13 on Apple silicon", ("macosx_13_0_arm64",), "darwin", "arm64"),
    linux("x86_64"),
    linux("aarch64"),
)


class NoWheel(Exception):
    pass


def pip(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def newest_wheels(wanted: Iterable[str], system: System, python: str) -> list[dict]:
    """Their metadata. pip would judge their own requirements' markers by this computer, so it is not asked to."""
    target = (*(f"--platform={tag}" for tag in system.tags), f"--python-version={python}", "--only-binary=:all:")
    done = pip("install", "-q", "--dry-run", "--no-deps", "--target=unused", "--report=-", *target, *wanted)
    if done.returncode:
        raise NoWheel(done.stderr.strip().splitlines()[-1])
    return [each["metadata"] for each in json.loads(done.stdout)["install"]]


@cache
def source_releases(name: str, python: str) -> list[Version]:
    done = pip("index", "versions", "--no-binary=:all:", f"--python-version={python}", name)
    if done.returncode and "No matching distribution" not in done.stderr:
        raise RuntimeError(done.stderr)
    return [Version(each) for each in done.stdout.partition("Available versions:")[2].split("\n")[0].split(",") if each]


def faults(dependencies: Iterable[str], system: System, python: str) -> Iterator[str]:
    allowed: dict[str, SpecifierSet] = {}
    chosen: dict[str, Version] = {}
    while True:
        for wanted in map(Requirement, dependencies):
            if not wanted.marker or wanted.marker.evaluate(system.markers(python)):
                name = canonicalize_name(wanted.name)
                allowed[name] = allowed.get(name, SpecifierSet()) & wanted.specifier
        unsettled = [
            f"{name}{each}" for name, each in allowed.items() if name not in chosen or chosen[name] not in each
        ]
        if not unsettled:
            break
        try:
            wheels = newest_wheels(unsettled, system, python)
        except NoWheel as missing:
            yield str(missing)
            return
        chosen |= {canonicalize_name(wheel["name"]): Version(wheel["version"]) for wheel in wheels}
        dependencies = [each for wheel in wheels for each in wheel.get("requires_dist", ())]
    for name, wheel in chosen.items():
        if (source := max(allowed[name].filter(source_releases(name, python)), default=wheel)) > wheel:
            yield f"pip would build {name} {source} from source. The last wheel is {wheel}."


def main() -> int:
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    targets, failed = list(product(SYSTEMS, PYTHONS)), False
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda target: list(faults(dependencies, *target)), targets)
        for (system, python), found in zip(targets, results, strict=True):
            print(
                f"{system.title}, Python {python}:",
                *(found or ["all wheels"]),
                sep="\n  " if found else " ",
                flush=True,
            )
            failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
