"""python -m tests.benchmark [proofs] [engines] [transcripts] [tables] [rooms] [homes] [phones] prints Markdown."""

import sys
from importlib import import_module
from statistics import mean

from tests.benchmark.unit import M

print(f"M is {mean(M() for _ in range(200)) * 10**6:.0f} microseconds.\n\n| Work | Measured | Target |\n|---|---|---|")
for part in sys.argv[1:] or ("proofs", "engines", "transcripts", "tables", "rooms", "homes", "phones"):
    for row in import_module(f"tests.benchmark.{part}").rows():
        print(row, flush=True)
