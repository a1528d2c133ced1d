"""Runs atheris on each parser in turn: python -m tests.fuzz FOLDER [TARGET ...] [libFuzzer's flags]."""

import multiprocessing
import sys
from pathlib import Path

import atheris

_PARSERS = ["actors.chat", "app", "physics.locations", "protocol", "resources", "tomlkit", "tomllib", "ui.input"]

with atheris.instrument_imports(include=_PARSERS):
    from protocol.codec import declared_messages
    from tests.fuzz.targets import TARGETS

    declared_messages()

DEFAULTS = ("-max_total_time=60", "-timeout=10", "-rss_limit_mb=1024", "-max_len=16384", "-print_final_stats=1")


def fuzz(name, corpus, flags):
    corpus.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(TARGETS[name].samples()):
        (corpus / f"sample-{number}").write_bytes(sample)

    def parse(data):
        try:
            TARGETS[name].parse(data)
        except Exception:
            # libFuzzer would save it in an exit handler, which a forked process does not run.
            corpus.with_name(f"{name}-failure").write_bytes(data)
            raise

    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}-", *DEFAULTS, *flags], parse)
    atheris.Fuzz()


def main(folder="", *arguments):
    flags = [each for each in arguments if each.startswith("-")]
    names = [each for each in arguments if each not in flags] or list(TARGETS)
    if not folder or folder.startswith("-") or not TARGETS.keys() >= set(names):
        sys.exit(f"Give a folder for the inputs, then any of these targets: {', '.join(TARGETS)}.")
    failed = []
    for name in names:
        print(f"Fuzzing {name}", file=sys.stderr, flush=True)
        # libFuzzer ends the process that it runs in.
        run = multiprocessing.get_context("fork").Process(target=fuzz, args=(name, Path(folder) / name, flags))
        run.start()
        run.join()
        failed += [name] if run.exitcode else []
    sys.exit(f"These failed, and left their inputs in {folder}: {', '.join(failed)}." if failed else 0)


main(*sys.argv[1:])
