"""python -m tests.fuzz TARGET SECONDS. An input that fails is saved in the working folder."""

import sys
from pathlib import Path
from tempfile import mkdtemp

import atheris

with atheris.instrument_imports(include=["cli", "crypto", "engine", "p2p"]):
    from tests.fuzz.targets import TARGETS

name, seconds = sys.argv[1:]
target, seeds = TARGETS[name]
corpus = Path(mkdtemp(prefix="nodealer-fuzz-"))
for number, seed in enumerate(seeds()):
    (corpus / str(number)).write_bytes(seed)
    target(seed)  # so that setting its tables up is not taken for a hang
limits = [f"-max_total_time={seconds}", "-rss_limit_mb=512", "-timeout=10", "-max_len=16384", "-print_final_stats=1"]
atheris.Setup([sys.argv[0], str(corpus), *limits], target)
atheris.Fuzz()
