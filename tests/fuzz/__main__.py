"""Runs atheris on one parser: python -m tests.fuzz TARGET FOLDER [libFuzzer's flags]."""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["actors.chat", "app", "physics.locations", "protocol", "resources.dat"]):
    from protocol.codec import declared_messages
    from tests.fuzz.targets import TARGETS

    declared_messages()

LIMITS = ("-timeout=10", "-rss_limit_mb=1024", "-max_len=16384")


def main(name="", folder="", *flags):
    if name not in TARGETS or not folder:
        sys.exit(f"Give a target ({', '.join(TARGETS)}), then a folder for its inputs.")
    corpus = Path(folder) / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(TARGETS[name].samples()):
        (corpus / f"sample-{number}").write_bytes(sample)
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}-", *LIMITS, *flags], TARGETS[name].parse)
    atheris.Fuzz()


main(*sys.argv[1:])
