"""Ways to run the `nodealer` command: inside the test's own process, which is quick, and as a real one."""

import json
import os
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = sysconfig.get_path("scripts")
NODEALER = str(Path(SCRIPTS) / ("nodealer.exe" if sys.platform == "win32" else "nodealer"))
DOCS = Path(__file__).parents[2] / "docs"
LOCAL = ("--bind", "127.0.0.1", "--port", "0")
SHORT_SPICY = ("spicy", "--bots", "1", "--set", "worlds-end=4", "--name", "Ola", "--set", "first=Ola", *LOCAL)
PATIENCE = 60  # seconds; only a hang takes this long


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def of_type(self, kind):
        return [line for line in self.lines if line["type"] == kind]

    def complaint(self):
        """The one line that a failure writes."""
        assert self.status
        (line,) = self.err.splitlines()
        return line


def environment(home, **more):
    path = SCRIPTS + os.pathsep + os.environ.get("PATH", "")
    return os.environ | {"NODEALER_HOME": str(home), "LANGUAGE": "en", "PATH": path} | more


def start(home, *arguments, **more):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([NODEALER, *map(str, arguments)], env=environment(home, **more), **pipes)


def finish(process, typed=b""):
    try:
        out, err = process.communicate(typed, PATIENCE)
    finally:
        process.kill()
    return Result(process.returncode, *(text.decode().replace(os.linesep, "\n") for text in (out, err)))


def run_process(home, *arguments, typed=b"", **more):
    return finish(start(home, *arguments, **more), typed)


def read_until(process, kind):
    """The next JSON line of this type."""
    return next(line for line in map(json.loads, process.stdout) if line["type"] == kind)
