"""Splits a filter into tokens: words, quoted texts and operator signs."""

import re
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

MAX_LENGTH = 2_000

_TOKEN = re.compile(
    r"""(?P<space>\s+)
      | "(?P<double>(?:\\.|[^"\\])*)" | '(?P<single>(?:\\.|[^'\\])*)'
      | [\u201c\u2018](?P<curly>[^\u201d\u2019]*)[\u201d\u2019]
      | (?P<sign>===?|!==?|<>|<=|>=|&&|\|\||[=<>!&|~(){},])
      | (?P<word>[\w.*?:+\-\[\]]+)""",
    re.VERBOSE | re.DOTALL,
)
_SYNONYMS = {
    "=": "==", "===": "==", "eq": "==", "!==": "!=", "<>": "!=", "ne": "!=", "lt": "<", "le": "<=", "gt": ">",
    "ge": ">=", "&&": "and", "||": "or", "!": "not", "~": "contains", "has": "contains",
}  # fmt: skip
_KEYWORDS = {"and", "or", "not", "in", "contains", "matches", *_SYNONYMS}


class TokenType(Enum):
    WORD = auto()
    QUOTED = auto()
    SIGN = auto()
    END = auto()


class Token(NamedTuple):
    type: TokenType
    text: str
    start: int
    end: int

    @property
    def operator(self) -> str | None:
        """The operator's canonical spelling, or None if the token is neither a sign nor a keyword."""
        text = self.text.lower()
        is_operator = self.type is TokenType.SIGN or (self.type is TokenType.WORD and text in _KEYWORDS)
        return _SYNONYMS.get(text, text) if is_operator else None


class FilterError(ValueError):
    """A mistake in a filter. `reason` is a sentence about the characters from `start` up to `end`.

    `near` holds what might have been meant in their place. The parser tries those, and suggests the ones that work.
    """

    def __init__(self, reason: str, start: int, end: int, near: Iterable[str] = ()) -> None:
        super().__init__(reason)
        self.reason, self.start, self.end, self.near = reason, start, end, near

    def pointing_at(self, text: str) -> str:
        """Returns the reason, followed by the filter with carets under the mistake."""
        begin = max(0, self.start - 50)
        shown = "".join(each if each.isprintable() else " " for each in text[begin : begin + 110])
        return f"{self.reason}\n  {shown}\n  {' ' * (self.start - begin)}{'^' * min(max(self.end - self.start, 1), 60)}"


def error_at(reason: str, token: Token, near: Iterable[str] = ()) -> FilterError:
    return FilterError(reason, token.start, token.end, near)


def resembling(typed: str, names: Iterable[str]) -> Iterator[str]:
    """Yields the names that resemble what was typed, closest first. Nothing is computed until one is asked for."""
    folded, wanted = {fold(name): name for name in sorted(names, reverse=True)}, fold(typed)
    partial = sorted((name for name in folded if len(wanted) > 2 and wanted in name), key=len)
    for name in dict.fromkeys([*get_close_matches(wanted, folded, 6, cutoff=0.7), *partial[:6]]):
        yield folded[name]


def with_suggestions(error: FilterError, works: Callable[[str], bool]) -> FilterError:
    """Returns the error with up to three suggestions added to its reason: those of `near` that work."""
    found = list(islice(filter(works, dict.fromkeys(error.near)), 3))
    return FilterError(error.reason + (f" Did you mean {' or '.join(found)}?" if found else ""), error.start, error.end)


def fold(name: str) -> str:
    """Normalises a name, so that `SetState`, `set_state` and `SETSTATE` compare equal."""
    return name.casefold().replace("_", "")


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise FilterError(f"A filter can have at most {MAX_LENGTH:,} characters.", MAX_LENGTH, len(text))
    tokens, position = [], 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None and text[position] in "\"'\u201c\u2018":
            raise FilterError("This quotation is never closed.", position, len(text))
        if match is None:
            raise FilterError(f"{text[position]!r} means nothing here. Put text in quotes.", position, position + 1)
        kind, position = str(match.lastgroup), match.end()
        if kind in ("sign", "word"):
            tokens.append(Token(TokenType[kind.upper()], match[0], *match.span()))
        elif kind != "space":
            tokens.append(Token(TokenType.QUOTED, re.sub(r"""\\(["'\\])""", r"\1", match[kind]), *match.span()))
    return [*tokens, Token(TokenType.END, "", position, position)]
