"""Coverage-guided fuzzing: `nox -s fuzz -- reader|splice|names [SECONDS]`."""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["floodmark", "ruamel"]):
    import properties

target, seconds = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else "600"
corpus = Path(tempfile.mkdtemp(prefix=f"floodmark-fuzz-{target}-"))
for number, seed in enumerate(properties.SEEDS):
    (corpus / f"seed-{number}").write_bytes(seed)
options = [f"-max_total_time={seconds}", "-max_len=400", "-timeout=5", f"-artifact_prefix={corpus}/"]
atheris.Setup([sys.argv[0], *options, str(corpus)], properties.TARGETS[target])
atheris.Fuzz()
