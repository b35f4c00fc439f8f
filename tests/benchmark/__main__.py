"""python -m tests.benchmark [proofs] [engines] [transcripts] [tables]. It prints a Markdown table."""

import sys
from importlib import import_module

from tests.benchmark.unit import M

print(f"M is {M() * 10**6:.1f} microseconds.\n\n| Work | Measured | Target |\n|---|---|---|")
for part in sys.argv[1:] or ("proofs", "engines", "transcripts", "tables"):
    for row in import_module(f"tests.benchmark.{part}").rows():
        print(row, flush=True)
