"""Suggestions for a name that matched nothing."""

from collections.abc import Iterable
from difflib import get_close_matches


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Returns a suggestion to append to an error, with its leading space, or "" if no known name is similar."""
    wanted = name.strip().casefold()
    names = {each.casefold(): each for each in known if each != name}
    alike = [*get_close_matches(wanted, names, cutoff=0.75), *sorted(each for each in names if wanted in each)]
    best = [repr(names[each]) for each in dict.fromkeys(alike)][:3]
    return f" Did you mean {' or '.join(best)}?" if best else ""
