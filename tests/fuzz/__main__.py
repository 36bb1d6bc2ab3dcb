"""Coverage-guided fuzzing of one reader. Needs `pip install atheris`.

usage: python -m tests.fuzz weights|pir|desc|rules [SECONDS]

What it finds is saved under findings/, where tests/test_damaged_input.py replays it.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["migrate.formats", "migrate.checkpoints", "migrate.graph", "yaml"]):
    from tests.fuzz.readers import READERS
    from tests.fuzz.seeds import seeds

name, seconds = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else "600"
with tempfile.TemporaryDirectory() as corpus:
    for number, seed in enumerate(seeds(name)):
        Path(corpus, str(number)).write_bytes(seed)
    limits = [f"-max_total_time={seconds}", "-rss_limit_mb=1024", "-malloc_limit_mb=1024", "-timeout=20"]
    findings = Path(__file__).with_name("findings")
    findings.mkdir(exist_ok=True)
    atheris.Setup([sys.argv[0], corpus, f"-artifact_prefix={findings}/{name}-", *limits], READERS[name])
    atheris.Fuzz()
