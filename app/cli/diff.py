"""`acdream diff`: compares the classes of objects in two captures, side by side."""

import json
import shutil
import sys
from collections import Counter
from functools import partial
from itertools import zip_longest
from pathlib import Path
from textwrap import wrap

from app.capture.search.comparing import ClassProfile, Comparison, Verdict, compare, profiles_of
from app.capture.search.scanning import scan_captures
from app.capture.search.traits import Sighter, Sighting
from app.cli.progress import Reporter
from app.failures import BadInputError
from app.terminal import echo, printable, warn

_SIGNS = {Verdict.SAME: "", Verdict.DIFFERS: "!", Verdict.VARIES: "~", Verdict.UNKNOWN: "?"}
_MAX_LISTED_FIELDS = 6
_MIN_COLUMN_WIDTH, _MAX_PADDING = 20, 50


def print_differences(first: Path, second: Path, wcid: int | None, *, everything: bool, as_json: bool) -> None:
    a, b = (_profiles(path, wcid) for path in (first, second))
    if wcid is None:
        _print_classes(a, b, everything=everything, as_json=as_json)
        return
    if lacking := [str(path) for path, profiles in ((first, a), (second, b)) if wcid not in profiles]:
        raise BadInputError(f"No object of class {wcid} is described in {' or in '.join(lacking)}.")
    comparisons = compare(a[wcid], b[wcid])
    shown = [each for each in comparisons if everything or each.verdict is Verdict.DIFFERS]
    if as_json:
        for each in shown:
            echo(json.dumps({"wcid": wcid, **each._asdict()}))
        return
    for side, path, profile in (("A", first, a[wcid]), ("B", second, b[wcid])):
        seen = f"descriptions: {profile.descriptions:,}, appraisals: {profile.appraisals:,}"
        echo(f"{side}: {profile.name}, class {wcid}, in {path} ({seen})")
    echo("")
    if shown:
        _print_fields(shown)
        echo("")
    counts = Counter(each.verdict for each in comparisons)
    echo(f"Fields that differ: {counts[Verdict.DIFFERS]}. The same: {counts[Verdict.SAME]}.")
    for verdict, why in ((Verdict.VARIES, "they vary by instance"), (Verdict.UNKNOWN, "only one side shows them")):
        if counts[verdict]:
            where = f"marked {_SIGNS[verdict]}" if everything else "--all lists them"
            echo(f"Not compared, since {why}: {counts[verdict]} ({where}).")


def _profiles(path: Path, wcid: int | None) -> dict[int, ClassProfile]:
    return profiles_of(Reporter[Sighting](warn).results(scan_captures([path], partial(Sighter, wcid))))


def _print_classes(a: dict[int, ClassProfile], b: dict[int, ClassProfile], *, everything: bool, as_json: bool) -> None:
    shared, differing = sorted(a.keys() & b.keys()), 0
    for wcid in shared:
        fields = [each.field for each in compare(a[wcid], b[wcid]) if each.verdict is Verdict.DIFFERS]
        differing += bool(fields)
        if as_json and (fields or everything):
            echo(json.dumps({"wcid": wcid, "name": a[wcid].name, "fields": fields}))
        elif fields or everything:
            names = list(dict.fromkeys(each.split("[")[0] for each in fields))
            more = f" and {len(names) - _MAX_LISTED_FIELDS} more" if len(names) > _MAX_LISTED_FIELDS else ""
            echo(f"{wcid:6}  {a[wcid].name:32}  {', '.join(names[:_MAX_LISTED_FIELDS]) or 'the same'}{more}")
    if not as_json:
        alone = f"Only in A: {len(a) - len(shared):,}. Only in B: {len(b) - len(shared):,}."
        echo(f"Classes in both: {len(shared):,}, of which {differing:,} differ. {alone}")


def _print_fields(comparisons: list[Comparison]) -> None:
    """Prints a table. On a terminal, long values wrap within their columns."""
    rows = [("", "Field", "A", "B")]
    rows += [(_SIGNS[each.verdict], each.field, _cell(each.a), _cell(each.b)) for each in comparisons]
    names = max(len(row[1]) for row in rows)
    room = max((shutil.get_terminal_size()[0] - names - 7) // 2, _MIN_COLUMN_WIDTH)
    wraps = sys.stdout.isatty()
    width = min(max(len(row[2]) for row in rows), room if wraps else _MAX_PADDING)
    for sign, name, *values in rows:
        columns = [wrap(each, room) if wraps else [each] for each in values]
        for mark, label, left, right in zip_longest([sign], [name], *columns, fillvalue=""):
            echo(f"{mark:1} {label:{names}}  {left:{width}}  {right}".rstrip())


def _cell(values: list[str | None]) -> str:
    return printable(" or ".join(each or "(absent)" for each in values)) or "(not seen)"
